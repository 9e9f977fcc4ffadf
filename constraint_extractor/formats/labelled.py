"""Sentences with their terms, from whichever files hold them."""

import logging
from collections.abc import Sequence
from typing import cast

from ..errors import InputError, naming
from ..records import Sentence, Term
from . import conll, constraints, jsonl, wat
from .files import MAX_LINE, File, in_step, read_lines, suffix
from .languages import Wanted, looks_japanese
from .lookup import with_spans
from .parallel import read_corpus, read_two_files

_log = logging.getLogger(__name__)


def read_labelled(
    files: File | Sequence[File], wanted: Wanted | None = None, encoding: str = "utf-8"
) -> list[Sentence]:
    """One file: JSON lines or our CoNLL. Two: CoNLL for the source and for the target.

    Three or four: a corpus, in one file or two, then WAT's lists for the source and the target.
    """
    files = files if isinstance(files, list | tuple) else [cast(File, files)]
    if len(files) == 1:
        lines = list(read_lines(files[0], encoding, any_end=True, limit=10 * MAX_LINE))
        with naming(files[0]):
            return list(
                jsonl.parse_records(lines)
                if _is_json(files[0], lines)
                else conll.parse_records(lines)
            )
    if len(files) == 2:
        sides = []
        for file, side in zip(files, ("src", "tgt")):
            with naming(file):
                sides.append(
                    (
                        file,
                        list(conll.parse_records(read_lines(file, encoding, any_end=True), side)),
                    )
                )
        return [Sentence(s.src, t.tgt, s.terms + t.terms) for s, t in in_step(*sides)]
    if len(files) > 4:
        raise InputError("labelled data is one to four files; see the formats page of the docs")
    wanted = wanted or Wanted()
    corpus = (
        read_corpus(files[0], wanted, encoding)
        if len(files) == 3
        else read_two_files(files[0], files[1], wanted, encoding)
    )
    lists = ((file, wat.parse_blocks(read_lines(file, encoding))) for file in files[-2:])
    sentences, skipped = [], 0
    for (src, tgt), sources, targets in in_step((files[0], corpus.pairs), *lists):
        terms = (*(Term(s, None) for s in sources), *(Term(None, t) for t in targets))
        sentence, absent = with_spans(Sentence(src, tgt, terms))
        sentences.append(
            Sentence(src, tgt, tuple(t for t in sentence.terms if t.src_span or t.tgt_span))
        )
        skipped += len(absent)
    if skipped:
        _log.warning(
            "%s: skipped %d listed terms that are not in their sentences", files[0], skipped
        )
    return sentences


def _is_json(file: File, lines: list[str]) -> bool:
    first = next((line.lstrip() for line in lines if line.strip()), "{")
    return suffix(file) in (".jsonl", ".json") or (
        first.startswith(("{", "[")) and "\t" not in first
    )


def read_constraints(file: File, encoding: str = "utf-8") -> list[Sentence]:
    """Each sentence's target terms, from JSON lines, the `fairseq` format or a WAT list."""
    lines = list(read_lines(file, encoding, limit=10 * MAX_LINE))
    with naming(file):
        if suffix(file) in (".jsonl", ".json") or any(
            line.startswith('{"') and line.rstrip().endswith("}") and "\t" not in line
            for line in lines[:1]
        ):
            return list(jsonl.parse_records(lines))
        if suffix(file) != ".tsv" and "" in lines and not any("\t" in line for line in lines):
            return [
                Sentence(None, None, tuple(Term(None, t) for t in block))
                for block in wat.parse_blocks(lines)
            ]
        sentences = []
        for number, line in enumerate(lines, 1):
            with naming(line=number):
                sentences.append(constraints.parse_line(line))
        return sentences


def oriented(sentences: list[Sentence], japanese_source: bool) -> list[Sentence]:
    """Japanese-English records, turned round if the other language is their source."""
    scripts = [
        looks_japanese(getattr(s, side) or "" for s in sentences[:200]) for side in ("src", "tgt")
    ]
    if scripts != [not japanese_source, japanese_source]:
        return sentences
    return [
        Sentence(s.tgt, s.src, tuple(Term(t.tgt, t.src, t.tgt_span, t.src_span) for t in s.terms))
        for s in sentences
    ]
