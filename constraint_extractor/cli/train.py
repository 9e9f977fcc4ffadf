"""Learn a term model from a parallel corpus and, if there are any, labelled sentences."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from . import options
from .outputs import OutputFolder


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=OutputFolder, required=True, metavar="MODEL", help="a folder"
    )
    labelled = "JSON lines; CoNLL; or text and WAT term lists"
    parser.add_argument("--seed-data", type=options.Input, nargs="+", metavar="FILE", help=labelled)
    parser.add_argument(
        "--dev-data",
        type=options.Input,
        nargs="+",
        metavar="FILE",
        help="default: part of the seed",
    )
    parser.add_argument(
        "--method", choices=("joint", "hmm-aligned", "hmm", "supervised"), default="joint"
    )
    options.add_aligner(parser)
    group = parser.add_argument_group("the HMM methods")
    group.add_argument(
        "--paper-recipe", action="store_true", help="train exactly as Sawada and Oda (2022)"
    )
    group.add_argument(
        "--epochs", type=options.POSITIVE, default=4, help="of EM (default: %(default)s)"
    )
    group.add_argument(
        "--rounds", type=options.POSITIVE, default=2, help="of aligning (default: %(default)s)"
    )
    group.add_argument(
        "--masking",
        choices=("after", "inside", "none"),
        default="after",
        help="where Algorithm 1 masks",
    )
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    from ..errors import InputError
    from ..formats.labelled import oriented, read_labelled
    from ..formats.languages import Wanted, primary
    from ..terms.settings import PAPER, HmmRecipe, Settings
    from ..terms.storage import check_destination
    from ..terms.training import train
    from . import inputs

    check_destination(arguments.output)
    if arguments.paper_recipe and arguments.method == "joint":
        raise InputError(
            "--paper-recipe needs one of the paper's methods, such as --method hmm-aligned"
        )
    corpus = inputs.open_corpus(arguments)
    languages = corpus.src_lang, corpus.tgt_lang
    recipe = PAPER if arguments.paper_recipe else HmmRecipe()
    recipe = replace(
        recipe, epochs=arguments.epochs, rounds=arguments.rounds, masking=arguments.masking
    )
    analysers = inputs.analysers(arguments, corpus)
    settings = Settings(*languages, *analysers, arguments.method, arguments.aligner, recipe)
    seed, dev = (
        files
        and oriented(
            read_labelled(files, Wanted(*languages), arguments.encoding),
            primary(languages[0]) == "ja",
        )
        for files in (arguments.seed_data, arguments.dev_data)
    )
    with options.machine(arguments) as (workers, cache):
        model = train(
            corpus.pairs,
            seed,
            dev,
            settings,
            workers=workers,
            cache=cache,
            giza_folder=arguments.giza_dir,
        )
    model.save(arguments.output)
