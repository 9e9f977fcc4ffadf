"""Translate with a fairseq model, enforcing terms. Prints one plain translation for each line.

A line may have terms after tabs. Flags that are not listed go to fairseq, such as --beam 10.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from . import options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        type=options.Input,
        metavar="MT_DIR",
        help="with the checkpoint, the dictionaries and the subword models",
    )
    options.add_glossary(parser)
    options.add_output(parser)
    parser.add_argument(
        "--src", "--input", type=options.Input, metavar="FILE", help="default: standard input"
    )
    parser.add_argument(
        "--corpus",
        type=options.Input,
        metavar="FILE",
        help="translate the source side of this file",
    )
    options.add_encoding(parser)
    parser.set_defaults(fairseq_flags=[], tgt=None, corpus_format=None)


def run(arguments: Namespace) -> None:
    import sys
    from pathlib import Path

    from ..formats.files import read_lines
    from ..formats.languages import Wanted
    from ..formats.parallel import holds_both_sides
    from ..formats.writing import write_lines
    from ..mt.folder import read_settings
    from ..mt.launch import require_fairseq
    from ..mt.translation import translate
    from ..records import Sentence
    from . import inputs

    require_fairseq()
    flags, file = arguments.fairseq_flags, arguments.src or "-"
    if arguments.glossary:
        flags += [
            "--glossary",
            arguments.glossary,
            "--glossary-encoding",
            arguments.glossary_encoding or arguments.encoding,
        ]
    lines: Iterable[str | Sentence] | None = None
    if arguments.corpus or holds_both_sides(file):
        settings = read_settings(Path(arguments.folder), flags)
        sources = inputs.open_source(arguments, Wanted(settings["src_lang"], settings["tgt_lang"]))
        lines = (Sentence(source, None) for source in sources)
    elif file != "-" or arguments.encoding != "utf-8":
        lines = read_lines(file, arguments.encoding, limit=sys.maxsize - 3)
    write_lines(
        arguments.output, translate(arguments.folder, lines, flags), flush=not arguments.output
    )
