"""Align words. Writes Pharaoh links, 0-based and source first, one line for every input line."""

from argparse import ArgumentParser, Namespace

from ..errors import InputError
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
    """The command's options."""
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
    """Align the corpus, or only convert GIZA++'s files."""
    if (arguments.aligner == "giza" or arguments.a3) and (arguments.save or arguments.load):
        raise InputError("--save and --load are for the built-in aligner")
    method = "posterior" if arguments.threshold else arguments.symmetrize
    if arguments.a3:
        _convert(arguments, method)
    else:
        _align(arguments, method)


def _convert(arguments: Namespace, method: str) -> None:
    from ..align.giza import symmetrise_a3
    from ..formats.annotations.pharaoh import format_links
    from ..formats.writing import write_lines

    forward, *others = arguments.a3
    if len(others) > 1:
        raise InputError("--a3 takes one file, or two")
    links = symmetrise_a3(forward, others[0] if others else None, method, arguments.encoding)
    write_lines(arguments.output, map(format_links, links))


def _align(arguments: Namespace, method: str) -> None:
    from ..align.corpus import align_corpus
    from ..align.links import POSTERIOR_THRESHOLD
    from ..align.saved import SavedAligner
    from ..formats.writing import write_lines
    from ..languages.analysers import is_tokenized
    from . import inputs

    saved = SavedAligner.load(arguments.load) if arguments.load else None
    corpus = inputs.open_corpus(arguments)
    analysers = saved.analysers if saved else inputs.analysers(arguments, corpus)
    if arguments.tokenized and not all(map(is_tokenized, analysers)):
        names = " and ".join(analysers)
        raise InputError(f"--tokenized contradicts the analysers, which are {names}")
    with options.machine(arguments) as (workers, cache):
        aligned = align_corpus(
            corpus.pairs,
            analysers,
            saved=saved,
            giza=arguments.aligner == "giza",
            giza_folder=arguments.giza_dir,
            workers=workers,
            cache=cache,
        )
        if arguments.save:
            if not aligned.aligner:
                raise InputError("the corpus is empty, so there is no aligner to save")
            (saved or SavedAligner(aligned.aligner, analysers)).save(arguments.save)
        threshold = arguments.threshold or POSTERIOR_THRESHOLD
        write_lines(arguments.output, aligned.pharaoh(method, threshold))
        if arguments.tokens:
            write_lines(arguments.tokens, aligned.tokens())
