"""The options that several commands share, and what they stand for."""

import argparse
import math
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..formats.registry import MEMORIES

if TYPE_CHECKING:
    from ..corpus.cache import Cache
    from ..trust import Trust
    from ..workers import Workers


class Input(str):
    """A path that a command reads."""


class Output(str):
    """A path that a command writes."""

    formats: tuple[str, ...] = ()  # those of the registry that its name may promise


def output_of(*names: str, base: type[Output] = Output) -> type[Output]:
    """An option's type: an output that may be in the formats that the registry names so."""
    return type(base.__name__, (base,), {"formats": names})


def number(kind: type, least: float, most: float = math.inf) -> Callable[[str], Any]:
    """An option's type: a number of this kind within these bounds."""

    def parse(text: str) -> Any:
        if not least <= (value := kind(text)) <= most:
            upper = f" and at most {most}" if math.isfinite(most) else ""
            raise argparse.ArgumentTypeError(f"must be at least {least}{upper}")
        return value

    parse.__name__ = kind.__name__
    return parse


SHARE, POSITIVE = number(float, 0, 1), number(int, 1)


def named_file(text: str) -> tuple[str, Input]:
    """NAME=FILE, or FILE alone."""
    name, equals, path = text.partition("=")
    return (name, Input(path)) if equals and not os.path.exists(text) else (text, Input(text))


def add_output(parser: ArgumentParser, *formats: str) -> None:
    """`-o`, for a file."""
    parser.add_argument(
        "-o", "--output", type=output_of(*formats), metavar="FILE", help="default: standard output"
    )


def add_encoding(parser: ArgumentParser) -> None:
    """`--encoding`."""
    parser.add_argument(
        "--encoding", default="utf-8", help="of the text files read (default: %(default)s)"
    )


def add_corpus_paths(parser: argparse._ActionsContainer, description: str) -> None:
    """`--corpus`, as a list of all the paths that were given, or None."""
    parser.add_argument(
        "--corpus", type=Input, nargs="+", action="extend", metavar="PATH", help=description
    )


def add_corpus(parser: ArgumentParser) -> None:
    """Parallel text, in two files or in any number of memories."""
    group = parser.add_argument_group("text (.gz and .xz too; - is standard input)")
    group.add_argument("--src", type=Input, metavar="FILE", help="source text, a sentence a line")
    group.add_argument("--tgt", type=Input, metavar="FILE", help="its translation, line for line")
    add_corpus_paths(group, "both together: TSV, |||, ASPEC, TMX, XLIFF or PO files, or folders")
    group.add_argument(
        "--corpus-format",
        choices=[each.name for each in MEMORIES],
        help="default: by name and content",
    )
    add_encoding(parser)


def add_languages(parser: ArgumentParser, analysers: bool = True) -> None:
    """The two languages and, with `analysers`, how their text is cut into words."""
    group = parser.add_argument_group(
        "languages (needed unless the files name them, or the text is Japanese and English)"
    )
    for side in ("src", "tgt"):
        group.add_argument(f"--{side}-lang", metavar="TAG", help="such as ja, de or zh-TW")
    if analysers:
        for side in ("src", "tgt"):
            group.add_argument(
                f"--{side}-analyser",
                metavar="NAME",
                help="in place of the language's own: moses, tokenized or spacy:PIPELINE",
            )
        group.add_argument(
            "--tokenized", action="store_true", help="the text is tokens between spaces"
        )


def add_threads(parser: argparse._ActionsContainer) -> None:
    """`--threads`."""
    parser.add_argument("--threads", type=POSITIVE, metavar="N", help="default: all cores")


def add_machine(parser: ArgumentParser) -> None:
    """Where the work runs, and where it is cached."""
    group = parser.add_argument_group("machine")
    add_threads(group)
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    group.add_argument(
        "--cache-dir", type=Path, metavar="DIR", help="default: ~/.cache/constraint-extractor"
    )


def add_glossary(parser: ArgumentParser, required: bool = False) -> None:
    """`--glossary`, as a list of all the files that were given, or None."""
    parser.add_argument(
        "--glossary",
        type=Input,
        action="append",
        required=required,
        metavar="FILE",
        help="TSV, CSV, XLSX, TBX, UTX, MultiTerm's XML or TMX; repeat it for several",
    )
    add_glossary_layout(parser)


def add_coverage(parser: ArgumentParser) -> None:
    """The options that say which rows are enforced."""
    parser.add_argument(
        "--min-coverage",
        type=SHARE,
        metavar="P",
        help="enforce a mined term if the corpus translates it so this often; "
        "0 enforces every entry",
    )
    parser.add_argument(
        "--approved-only", action="store_true", help="enforce only rows whose status is approved"
    )


def trust(arguments: Namespace) -> Trust:
    """What those options ask for."""
    from ..trust import Trust

    return Trust.at_coverage(arguments.min_coverage, arguments.approved_only)


def add_glossary_layout(parser: ArgumentParser) -> None:
    """For a glossary whose columns or encoding it does not show itself."""
    parser.add_argument(
        "--glossary-columns",
        type=lambda text: tuple(text.split(",")),
        default=(),
        metavar="SOURCE,TARGET",
        help="a table's two columns of terms, by heading, letter or number",
    )
    parser.add_argument(
        "--glossary-encoding", metavar="ENCODING", help="if it differs from --encoding"
    )


def add_systems(parser: ArgumentParser, description: str, required: bool = False) -> None:
    """`--hyp`, as a list of (name, file)."""
    parser.add_argument(
        "--hyp",
        "--system",
        type=named_file,
        nargs="+",
        action="extend",
        default=[],
        required=required,
        metavar="[NAME=]FILE",
        help=description,
    )


def add_aligner(parser: ArgumentParser) -> None:
    """Which program aligns the words."""
    parser.add_argument("--aligner", choices=("builtin", "giza"), default="builtin")
    parser.add_argument(
        "--giza-dir", type=Path, metavar="DIR", help="where GIZA++ is (default: on PATH)"
    )


def local_workers(arguments: Namespace) -> Workers:
    """As many as `--threads` asks for."""
    from ..workers import Workers, available_cores

    return Workers(arguments.threads or available_cores())


@contextmanager
def machine(arguments: Namespace) -> Iterator[tuple[Workers, Cache]]:
    """The workers and the cache that `add_machine`'s options ask for."""
    from ..corpus.cache import Cache
    from ..workers import cluster

    local = local_workers(arguments)
    with cluster(arguments.scheduler) if arguments.scheduler else nullcontext(local) as workers:
        yield workers, Cache(arguments.cache_dir) if arguments.cache_dir else Cache()
