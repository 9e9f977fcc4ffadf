"""Sentences with their terms, from whichever files hold them."""

import logging
from collections.abc import Sequence

from ...errors import InputError, naming
from ...records import Sentence, Term
from ..files import MAX_LINE, File, as_list, in_step, read_lines, suffix
from ..languages import SAMPLED, Wanted
from ..memories.parallel import read_corpus, read_two_files
from ..sides import are_swapped, guess_sides
from . import conll, constraints, jsonl, wat
from .lookup import with_spans

_MAX_RECORD = 10 * MAX_LINE  # characters: two sides, and their terms
_log = logging.getLogger(__name__)


def read_labelled(
    files: File | Sequence[File], wanted: Wanted | None = None, encoding: str = "utf-8"
) -> list[Sentence]:
    """One file: JSON lines or our CoNLL. Two: CoNLL for the source and for the target.

    Three or four: a corpus, in one file or two, then WAT's lists for the source and the target.
    Records whose text plainly runs against the `wanted` direction are turned round.
    """
    files, wanted = as_list(files), wanted or Wanted()
    if len(files) == 1:
        return _in_direction(_read_records(files[0], encoding), wanted)
    if len(files) == 2:
        sources = _read_conll_side(files[0], "src", encoding)
        targets = _read_conll_side(files[1], "tgt", encoding)
        pairs = in_step((files[0], sources), (files[1], targets))
        return _in_direction([Sentence(s.src, t.tgt, s.terms + t.terms) for s, t in pairs], wanted)
    if len(files) not in (3, 4):
        raise InputError("labelled data is one to four files; see the formats page of the docs")
    return _read_listed(files, wanted, encoding)


def _read_records(file: File, encoding: str) -> list[Sentence]:
    lines = list(read_lines(file, encoding, any_end=True, limit=_MAX_RECORD))
    with naming(file):
        if _is_json(file, lines):
            return list(jsonl.parse_records(lines))
        return list(conll.parse_records(lines))


def _read_conll_side(file: File, side: str, encoding: str) -> list[Sentence]:
    with naming(file):
        return list(conll.parse_records(read_lines(file, encoding, any_end=True), side))


def _in_direction(sentences: list[Sentence], wanted: Wanted) -> list[Sentence]:
    sample = ((s.src or "", s.tgt or "") for s in sentences[:SAMPLED])
    if not are_swapped(wanted, guess_sides(sample)):
        return sentences
    turned = []
    for sentence in sentences:
        terms = tuple(Term(t.tgt, t.src, t.tgt_span, t.src_span) for t in sentence.terms)
        turned.append(Sentence(sentence.tgt, sentence.src, terms, partial=sentence.partial))
    return turned


def _read_listed(files: list[File], wanted: Wanted, encoding: str) -> list[Sentence]:
    """A corpus, and a WAT list of terms for each of its sides."""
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
    lines = list(read_lines(file, encoding, limit=_MAX_RECORD))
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
