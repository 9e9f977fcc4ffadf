"""The flags that `translate` and `Translator` take with any model. Most have fairseq's names."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, NoReturn

from ..errors import InputError
from ..trust import Trust

if TYPE_CHECKING:
    from ..search.settings import SearchSettings

_LINES_IN_A_BATCH = 32
_TOKENS_A_LINE = 64  # on average, at most: a search's memory grows with lines times their length


@dataclass(frozen=True)
class Options:
    """The flags' values. One that is None is left to the model."""

    src_lang: str = ""
    tgt_lang: str = ""
    beam: int = 5
    nbest: int = 1
    prompt: str | None = None
    system: str | None = None
    remote_model: str = ""
    api_key_env: str = ""
    fix_with: str = ""
    fast: bool = False
    threads: int | None = None
    trust_remote_code: bool = False
    glossary: Sequence[str] = ()
    glossary_encoding: str = "utf-8"
    glossary_columns: Sequence[str] = ()
    min_coverage: float | None = None
    approved_only: bool = False
    source_analyser: str = ""
    constraints: str = "unordered"
    append_only: bool = False
    no_split: bool = False
    no_check: bool = False
    lenpen: float = 1.0
    unnormalized: bool = False
    min_len: int = 1
    max_len_a: float | None = None
    max_len_b: int | None = None
    no_repeat_ngram_size: int | None = None
    batch_size: int | None = None
    max_tokens: int | None = None
    buffer_size: int | None = None
    fp16: bool = False
    cpu: bool = False
    no_fast_path: bool = False
    fairseq_flags: Sequence[str] = ()  # all others

    @classmethod
    def parse(cls, flags: Iterable[object]) -> Options:
        """From the words of a command line."""
        parser = FlagParser()
        add_model_arguments(parser)
        parser.add_argument("--glossary", action="append")
        parser.add_argument("--glossary-encoding")
        parser.add_argument("--glossary-columns", type=lambda text: tuple(text.split(",")))
        parser.add_argument("--min-coverage", type=float)
        parser.add_argument("--approved-only", action="store_true")
        given, others = parser.parse_known_args(list(map(str, flags)))
        return cls.of(given, fairseq_flags=others)

    @classmethod
    def of(cls, *sources: Any, **values: Any) -> Options:
        """From `values`, and from the attributes of `sources` that have our names and are set."""
        for source in sources:
            for field in fields(cls):
                if (value := getattr(source, field.name, None)) is not None:
                    values.setdefault(field.name, value)
        return cls(**values)

    def __post_init__(self) -> None:
        for name in ("threads", "batch_size", "max_tokens"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise InputError(f"--{name.replace('_', '-')} must be at least 1")
        for name in ("buffer_size", "min_len", "max_len_a", "max_len_b", "no_repeat_ngram_size"):
            if (getattr(self, name) or 0) < 0:
                raise InputError(f"--{name.replace('_', '-')} cannot be negative")
        if not 0 <= (self.min_coverage or 0) <= 1:
            raise InputError("--min-coverage must be between 0 and 1")
        if self.constraints == "ordered" and self.glossary:
            raise InputError(
                "--constraints ordered cannot go with --glossary, "
                "whose terms come in the source's order"
            )

    def trust(self) -> Trust:
        """Which rows of the glossary are enforced."""
        return Trust.at_coverage(self.min_coverage, self.approved_only)

    def settings(self) -> SearchSettings:
        """What the search is told."""
        from ..search.settings import SearchSettings

        margin = SearchSettings.max_length_margin if self.max_len_b is None else self.max_len_b
        if self.min_len > margin and not self.max_len_a:
            raise InputError("--min-len is larger than --max-len-b")
        return SearchSettings(
            beam=self.beam,
            nbest=self.nbest,
            min_length=self.min_len,
            length_power=0.0 if self.unnormalized else self.lenpen,
            no_repeat=self.no_repeat_ngram_size or 0,
            max_length_ratio=self.max_len_a or 0.0,
            max_length_margin=margin,
            batch_size=self.batch_size or (None if self.max_tokens else _LINES_IN_A_BATCH),
            batch_tokens=self.max_tokens
            or max(self.batch_size or 0, _LINES_IN_A_BATCH) * _TOKENS_A_LINE,
            fast=self.fast,
        )


class FlagParser(argparse.ArgumentParser):
    """A parser for flags that come from a program: a mistake raises `InputError`."""

    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        """In place of printing the usage and ending the program."""
        raise InputError(message)


def add_model_arguments(
    parser: argparse.ArgumentParser, for_searching: bool = True, with_key: bool = True
) -> None:
    """The flags of `Options`, but for the glossary's."""
    add = parser.add_argument_group("the model").add_argument
    add("--src-lang", "--source-lang", "-s", metavar="CODE", help="default: the model's own")
    add("--tgt-lang", "--target-lang", "-t", metavar="CODE", help="default: the model's own")
    add(
        "--prompt",
        metavar="TEMPLATE",
        help="what the model reads, with {source}, {terms}, {src_lang} and {tgt_lang}",
    )
    add("--system", metavar="TEXT", help="a chat model's system message")
    add("--fast", action="store_true", help="int8 and a narrower search: slightly worse")
    add("--threads", type=int, metavar="N", help="default: all cores")
    add("--fp16", action="store_true", help="half precision, for a GPU")
    add("--cpu", action="store_true", help="use no GPU")
    add("--no-fast-path", action="store_true", help="run the model through its own library")
    add("--trust-remote-code", action="store_true", help="run the code that comes with the model")
    if not for_searching:
        return

    add = parser.add_argument_group("a chat server").add_argument
    add("--remote-model", metavar="NAME", help="needed if it has several")
    if with_key:
        add("--api-key-env", metavar="VAR", help="the environment variable that holds its key")
    add(
        "--fix-with",
        metavar="MODEL",
        help="a local model that puts in the terms that it leaves out",
    )

    add = parser.add_argument_group("the text").add_argument
    add("--no-split", action="store_true", help="take each line as one sentence")
    add("--no-check", action="store_true", help="hold a translation only to its terms and markup")

    add = parser.add_argument_group("the search").add_argument
    add("--beam", type=int, metavar="N", help=f"default: {Options.beam}")
    add("--nbest", type=int, metavar="N", help="translations for each line, between tabs")
    add(
        "--constraints",
        nargs="?",
        const="unordered",
        choices=("unordered", "ordered"),
        help="ordered: a line's terms must come in the order given",
    )
    add("--append-only", action="store_true", help="show the terms to the model; enforce none")
    add("--source-analyser", metavar="NAME", help="how the source is cut up for the glossary")
    add("--lenpen", type=float, metavar="X", help="scores are divided by length to this power")
    add("--unnormalized", action="store_true", help="the same as --lenpen 0")
    add("--min-len", type=int, metavar="N", help="in tokens")
    add("--max-len-a", type=float, metavar="A", help="at most A * source tokens + B tokens")
    add("--max-len-b", type=int, metavar="B")
    add("--no-repeat-ngram-size", type=int, metavar="N", help="no N tokens in a row occur twice")
    add(
        "--batch-size",
        "--max-sentences",
        type=int,
        metavar="N",
        help=f"lines (default: {_LINES_IN_A_BATCH})",
    )
    add(
        "--max-tokens",
        type=int,
        metavar="N",
        help=f"source tokens in a batch (default: {_TOKENS_A_LINE} times its lines)",
    )
    add("--buffer-size", type=int, metavar="N", help="lines that are read before any is written")
