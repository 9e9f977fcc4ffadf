"""The options that several commands share, and what they stand for."""

import argparse
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..corpus.cache import Cache
    from ..workers import Workers


class Input(str):
    """A path that a command reads."""


class Output(str):
    """A path that a command writes."""


def number(kind: type, least: float, most: float = float("inf")) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        if not least <= (value := kind(text)) <= most:
            raise argparse.ArgumentTypeError(
                f"must be at least {least}" + f" and at most {most}" * (most < 1e99)
            )
        return value

    parse.__name__ = kind.__name__
    return parse


SHARE, POSITIVE = number(float, 0, 1), number(int, 1)


def named_file(text: str) -> tuple[str, Input]:
    """NAME=FILE, or FILE alone."""
    name, equals, path = text.partition("=")
    return (name, Input(path)) if equals and not os.path.exists(text) else (text, Input(text))


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Output, metavar="FILE", help="default: standard output"
    )


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", default="utf-8", help="of the text files read (default: %(default)s)"
    )


def add_corpus(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("text (.gz and .xz too; - is standard input)")
    group.add_argument("--src", type=Input, metavar="FILE", help="source text, a sentence a line")
    group.add_argument("--tgt", type=Input, metavar="FILE", help="its translation, line for line")
    group.add_argument(
        "--corpus",
        type=Input,
        metavar="FILE",
        help="both in one file: TSV, |||, ASPEC, TMX, XLIFF or PO",
    )
    group.add_argument(
        "--corpus-format",
        choices=("tsv", "pipes", "tmx", "xliff", "po"),
        help="default: by name and content",
    )
    add_encoding(parser)


def add_languages(parser: ArgumentParser, analysers: bool = True) -> None:
    group = parser.add_argument_group("languages (default: Japanese and English, told by the text)")
    for side in ("src", "tgt"):
        group.add_argument(f"--{side}-lang", metavar="CODE")
    if analysers:
        for side in ("src", "tgt"):
            group.add_argument(
                f"--{side}-analyser",
                metavar="NAME",
                help="sudachi, english, moses, tokenized or spacy:PIPELINE",
            )
        group.add_argument(
            "--tokenized", action="store_true", help="the text is tokens between spaces"
        )


def add_machine(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("machine")
    group.add_argument("--threads", type=POSITIVE, metavar="N", help="default: all cores")
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    group.add_argument(
        "--cache-dir", type=Path, metavar="DIR", help="default: ~/.cache/constraint-extractor"
    )


def add_glossary(parser: ArgumentParser, required: bool = False) -> None:
    parser.add_argument(
        "--glossary",
        type=Input,
        required=required,
        metavar="FILE",
        help="TSV, CSV, XLSX, TBX or UTX",
    )
    parser.add_argument(
        "--glossary-encoding", metavar="ENCODING", help="if it differs from --encoding"
    )


def add_systems(parser: ArgumentParser, description: str, required: bool = False) -> None:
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
    parser.add_argument("--aligner", choices=("builtin", "giza"), default="builtin")
    parser.add_argument(
        "--giza-dir", type=Path, metavar="DIR", help="where GIZA++ is (default: on PATH)"
    )


@contextmanager
def machine(arguments: Namespace) -> Iterator[tuple["Workers", "Cache"]]:
    from ..corpus.cache import Cache
    from ..workers import Workers, available_cores, cluster

    local = Workers(arguments.threads or available_cores())
    with cluster(arguments.scheduler) if arguments.scheduler else nullcontext(local) as workers:
        yield workers, Cache(arguments.cache_dir) if arguments.cache_dir else Cache()
