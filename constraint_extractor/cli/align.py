"""Align words; or with --documents, the sentences of documents and their translations.

For words it writes Pharaoh links, 0-based and source first, one line for every input line.
For documents it writes a TMX memory.
"""

import sys
from argparse import ArgumentParser, Namespace

from ..errors import InputError
from ..formats.files import suffix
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
_FOR_WORDS_ONLY = (
    *("corpus", "corpus_format", "save", "load", "a3", "tokens", "giza_dir", "scheduler"),
    *("src_analyser", "tgt_analyser", "tokenized"),
)


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    options.add_output(parser, "tmx")
    parser.add_argument(
        "--documents",
        action="store_true",
        help="--src and --tgt are plain text, Markdown or DOCX files, or two folders of them",
    )
    parser.add_argument(
        "--no-split", action="store_true", help="each line of the documents is one sentence"
    )
    parser.add_argument(
        "--symmetrize", choices=_METHODS, default=_METHODS[0], help="default: %(default)s"
    )
    parser.add_argument(
        "--threshold",
        type=options.number(float, 0.02, 1),
        metavar="P",
        help="for posterior decoding, which it selects (default: 0.4); "
        "with --documents, the least confidence of a pair (default: 0.3)",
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
    """Align the documents or the corpus, or only convert GIZA++'s files."""
    if arguments.documents:
        _align_documents(arguments)
        return
    if arguments.no_split or suffix(arguments.output or "") == ".tmx":
        raise InputError("--no-split and TMX output are for --documents")
    if (arguments.aligner == "giza" or arguments.a3) and (arguments.save or arguments.load):
        raise InputError("--save and --load are for the built-in aligner")
    method = "posterior" if arguments.threshold else arguments.symmetrize
    if arguments.a3:
        _convert(arguments, method)
    else:
        _align(arguments, method)


def _align_documents(arguments: Namespace) -> None:
    from ..documents.aligning import align_documents
    from ..documents.pairing import LEAST_CONFIDENCE
    from ..formats.languages import Wanted

    unused = [name for name in _FOR_WORDS_ONLY if getattr(arguments, name)]
    unused += ["aligner"] * (arguments.aligner == "giza")
    unused += ["symmetrize"] * (arguments.symmetrize != _METHODS[0])
    if unused:
        raise InputError(f"--{unused[0].replace('_', '-')} cannot be used with --documents")
    if not (arguments.src and arguments.tgt):
        raise InputError("give the documents as --src and --tgt: two files, or two folders")
    if suffix(arguments.output or "") not in ("", ".tmx"):
        raise InputError("--documents writes TMX; give the output a name that ends in .tmx")
    aligned = align_documents(
        arguments.src,
        arguments.tgt,
        Wanted(arguments.src_lang, arguments.tgt_lang),
        arguments.encoding,
        split=not arguments.no_split,
        least_confidence=arguments.threshold or LEAST_CONFIDENCE,
    )
    if not aligned.pairs:
        raise InputError("no sentence has a translation in the other document")
    aligned.write(arguments.output)
    print(*aligned.summary(), sep="\n", file=sys.stderr)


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
