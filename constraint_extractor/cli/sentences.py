"""Writing sentences with their terms, for `extract`, `constrain` and `label`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from ..formats.annotations import conll, constraints, jsonl, wat
from ..formats.writing import write_lines
from ..records import Sentence
from . import options

_CONLL_BATCH = 2000  # sentences that are analysed at once


def add_arguments(parser: ArgumentParser, *formats: str) -> None:
    """The output, and the formats to choose from, the first being the default."""
    parser.add_argument(
        "--format", choices=formats, default=formats[0], help="default: %(default)s"
    )
    options.add_output(parser)


def add_trust(parser: ArgumentParser) -> None:
    """Which mined rows are enforced, and how the constraints are written."""
    options.add_coverage(parser)
    parser.add_argument(
        "--plain",
        action="store_true",
        help="write bare terms, with no alternatives or bans, for other decoders",
    )


def write(arguments: Namespace, sentences: Iterable[Sentence], analysers: dict[str, str]) -> None:
    """`analysers` has "src", and "tgt" if there is a target."""
    if getattr(arguments, "plain", False):
        sentences = (
            Sentence(
                s.src,
                s.tgt,
                tuple(replace(t, alternatives=(), dictionary_form=False) for t in s.terms),
            )
            for s in sentences
        )
    lines: Iterable[str]
    if arguments.format == "wat":
        lines = (line for sentence in sentences for line in wat.block_lines(sentence))
    elif arguments.format == "conll":
        lines = _conll_lines(iter(sentences), analysers)
    else:
        lines = map(
            jsonl.format_record if arguments.format == "jsonl" else constraints.format_line,
            sentences,
        )
    write_lines(arguments.output, lines)


def _conll_lines(sentences: Iterator[Sentence], analysers: dict[str, str]) -> Iterator[str]:
    from ..corpus.analysed import Analysed

    while batch := list(islice(sentences, _CONLL_BATCH)):
        texts = {
            side: Analysed.of(name, [getattr(sentence, side) for sentence in batch])
            for side, name in analysers.items()
        }
        for line, sentence in enumerate(batch):
            tokens = {
                side: [
                    ((start, end), text.tags[form]) for start, end, form in text.line_tokens(line)
                ]
                for side, text in texts.items()
            }
            yield from conll.record_lines(sentence, {**tokens})
