"""Align words. Writes Pharaoh links, 0-based and source first, one line for every input line."""

from argparse import ArgumentParser, Namespace

from . import options

_METHODS = (
    "grow-posterior",
    "grow-diag-final-and",
    "intersection",
    "union",
    "posterior",
    "forward",
    "backward",
)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_output(parser)
    parser.add_argument(
        "--symmetrize", choices=_METHODS, default=_METHODS[0], help="default: %(default)s"
    )
    parser.add_argument(
        "--threshold",
        type=options.number(float, 0.02, 1),
        metavar="P",
        help="for posterior decoding, which it selects (default: 0.4)",
    )
    options.add_aligner(parser)
    parser.add_argument(
        "--save", type=options.Output, metavar="FILE", help="keep the trained aligner"
    )
    parser.add_argument(
        "--load", type=options.Input, metavar="FILE", help="use a saved aligner, and train none"
    )
    parser.add_argument(
        "--a3",
        type=options.Input,
        nargs="+",
        metavar="FILE",
        help="only convert GIZA++'s output: source to target, then optionally its opposite",
    )
    parser.add_argument(
        "--tokens",
        type=options.Output,
        metavar="FILE",
        help="also write the tokens that the links count, as source ||| target",
    )
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    from ..align.corpus import SavedAligner, align_corpus, symmetrise_a3
    from ..align.links import POSTERIOR_THRESHOLD
    from ..errors import InputError
    from ..formats.pharaoh import format_links
    from ..formats.writing import write_lines
    from . import inputs

    method = "posterior" if arguments.threshold else arguments.symmetrize
    giza = arguments.aligner == "giza"
    if (giza or arguments.a3) and (arguments.save or arguments.load):
        raise InputError("--save and --load are for the built-in aligner")
    if files := arguments.a3:
        if len(files) > 2:
            raise InputError("--a3 takes one file, or two")
        links = symmetrise_a3(files[0], files[1] if files[1:] else None, method, arguments.encoding)
        return write_lines(arguments.output, map(format_links, links))
    saved = arguments.load and SavedAligner.load(arguments.load)
    corpus = inputs.open_corpus(arguments)
    analysers = saved.analysers if saved else inputs.analysers(arguments, corpus)
    if arguments.tokenized and not all(name.startswith("tokenized") for name in analysers):
        raise InputError(
            "--tokenized contradicts the analysers, which are " + " and ".join(analysers)
        )
    with options.machine(arguments) as (workers, cache):
        aligned = align_corpus(
            corpus.pairs,
            analysers,
            saved=saved,
            giza=giza,
            giza_folder=arguments.giza_dir,
            workers=workers,
            cache=cache,
        )
        if arguments.save:
            if not aligned.aligner:
                raise InputError("the corpus is empty, so there is no aligner to save")
            SavedAligner(aligned.aligner, analysers).save(arguments.save)
        write_lines(
            arguments.output, aligned.pharaoh(method, arguments.threshold or POSTERIOR_THRESHOLD)
        )
        if arguments.tokens:
            shards = (part.shard.load() for part in aligned.parts)
            lines = (
                [" ".join(side.words(k)) for side in sides]
                for sides in shards
                for k in range(len(sides[0]))
            )
            write_lines(arguments.tokens, map(" ||| ".join, lines))
