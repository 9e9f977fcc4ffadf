"""Learn the terms of a translation memory, or with --src alone of a text; it needs no labels."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from ..errors import InputError
from . import options
from .outputs import OutputFolder

if TYPE_CHECKING:
    from ..formats.memories.parallel import Corpus
    from ..records import Glossary
    from ..terms.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    """The corpus, what is known of its terms, and the method."""
    parser.add_argument(
        "-o", "--output", type=OutputFolder, required=True, metavar="MODEL", help="a folder"
    )
    options.add_glossary(parser)
    labelled = "sentences with their terms marked: JSON lines; CoNLL; or text and WAT term lists"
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
    """Train, save, and say what was read, skipped and found."""
    from ..formats.annotations.labelled import read_labelled
    from ..formats.languages import Wanted
    from ..terms.storage import check_destination
    from ..terms.training import train, train_from_source
    from . import inputs

    check_destination(arguments.output)
    _check_options(arguments)
    corpus, glossary = _corpus_and_glossary(arguments)
    settings = _settings(arguments, corpus)
    languages = Wanted(corpus.src_lang, corpus.tgt_lang or None)
    seed, dev = (
        read_labelled(files, languages, arguments.encoding) if files else None
        for files in (arguments.seed_data, arguments.dev_data)
    )
    with options.machine(arguments) as (workers, cache):
        if inputs.is_source_only(arguments):
            lines = (src for src, _ in corpus.pairs)
            model = train_from_source(
                lines, seed, settings, glossary=glossary, workers=workers, cache=cache
            )
        else:
            model = train(
                corpus.pairs,
                seed,
                dev,
                settings,
                glossary=glossary,
                workers=workers,
                cache=cache,
                giza_folder=arguments.giza_dir,
            )
    model.save(arguments.output)
    read = [] if inputs.is_source_only(arguments) else [str(corpus.tally)]
    folder = shlex.quote(arguments.output)
    advice = f"to see them: constraint-extractor glossary {folder} -o terms.xlsx"
    print(*read, *model.history["summary"], advice, sep="\n", file=sys.stderr)


def _check_options(arguments: Namespace) -> None:
    from . import inputs

    if arguments.paper_recipe and arguments.method == "joint":
        raise InputError(
            "--paper-recipe needs one of the paper's methods, such as --method hmm-aligned"
        )
    needs_target = arguments.method != "joint" or arguments.aligner == "giza" or arguments.dev_data
    if needs_target and inputs.is_source_only(arguments):
        raise InputError("--method, --aligner and --dev-data need translations; give --tgt too")


def _corpus_and_glossary(arguments: Namespace) -> tuple[Corpus, Glossary | None]:
    """A known term needs no translation."""
    from ..formats.glossaries.reading import read_glossary
    from ..formats.languages import Wanted
    from . import inputs

    is_source_only = inputs.is_source_only(arguments)
    corpus = inputs.open_source_text(arguments) if is_source_only else inputs.open_corpus(arguments)
    if not arguments.glossary:
        return corpus, None
    languages = replace(Wanted.of(corpus.src_lang, corpus.tgt_lang), sample=corpus.sample)
    encoding = arguments.glossary_encoding or arguments.encoding
    glossary = read_glossary(
        arguments.glossary,
        languages,
        encoding,
        columns=arguments.glossary_columns,
        keep_untranslated=True,
    )
    tgt_lang = corpus.tgt_lang and (glossary.tgt_lang or corpus.tgt_lang)
    return replace(corpus, src_lang=glossary.src_lang, tgt_lang=tgt_lang), glossary


def _settings(arguments: Namespace, corpus: Corpus) -> Settings:
    from ..terms.settings import PAPER, HmmRecipe, Settings
    from . import inputs

    if not corpus.tgt_lang:
        return Settings(corpus.src_lang, "", inputs.analyser(arguments, "src", corpus.src_lang))
    recipe = replace(
        PAPER if arguments.paper_recipe else HmmRecipe(),
        epochs=arguments.epochs,
        rounds=arguments.rounds,
        masking=arguments.masking,
    )
    languages, analysers = (corpus.src_lang, corpus.tgt_lang), inputs.analysers(arguments, corpus)
    return Settings(*languages, *analysers, arguments.method, arguments.aligner, recipe)
