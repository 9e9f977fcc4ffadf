"""From the counts to the rows of the glossary, in their order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ...formats.arrays import pack_strings
from ...languages.language import Language
from ...matching.folding import spelling_key
from ...records import Entry
from .recount import Recount, Shortlist, Sides
from .spelling import Speller
from .sums import USES, Columns
from .survey import UNSEEN_VOTES
from .table import Mined

_WHOLE_WHEN_PRESENT = 0.8  # of a part's segments: with these it gives way to the whole
_VOTES_OF_A_WHOLE = 0.25  # of the part's
_UNTRANSLATED_ODDS = 0.6
_VOTES_OF_A_RIVAL = 0.15  # for each of its segments
_LEAST_UNTRANSLATED = 0.2
_LEAST_CONFIDENCE = 0.001
F0 = 20
H, N, C, S, FP, UP, LB, FW, FA = 0.7, 0.5, 0.7, 0.5, 0.5, 0.5, 0, 0.5, 0


@dataclass(frozen=True)
class Findings:
    """All that is known of the shortlist. Arrays have a row for each of its terms or pairs."""

    shortlist: Shortlist
    source: Columns
    termhood: np.ndarray  # of each term, as a probability
    confidence: np.ndarray  # the same, but high for a known term: that has no need of a higher rank
    recount: Recount
    pairs: Columns | None = None  # `PAIR_COLUMNS`, with "weight" and "share" of the votes


class _Row(NamedTuple):
    entry: Entry
    pair: int  # in the shortlist


def write_rows(findings: Findings, shards: Sequence[Sides], languages: Sequence[Language]) -> Mined:
    """The terms by their merit, each with its translations."""
    writer = _Writer(findings, languages)
    terms = _without_repeats(
        [rows for _, rows in sorted(writer.terms(), key=itemgetter(0), reverse=True)]
    )
    rows = [row for term in terms for row in term]
    shard, line = findings.recount.example_places(np.array([row.pair for row in rows], np.int64))
    places, example = np.unique(np.stack([shard, line]), axis=1, return_inverse=True)
    return Mined.of([row.entry for row in rows], example, _examples(shards, places))


def _merit(entry: Entry, termhood: float) -> float:
    """A term that stays as it is needs one decision however common it is, so that counts less."""
    frequency = entry.frequency or 0
    if entry.untranslated:
        frequency = frequency**UP
    return termhood * (1 + frequency / F0) ** FP


def _without_repeats(terms: list[list[_Row]]) -> list[list[_Row]]:
    """Two candidates come to one spelling if some of a word's uses were tagged wrongly."""
    kept: dict[str, list[_Row]] = {}
    for term in terms:
        entry = term[0].entry
        other = kept.setdefault(entry.src.casefold(), term)
        if (entry.frequency or 0) > (other[0].entry.frequency or 0):
            kept[entry.src.casefold()] = term
    return list(kept.values())


class _Writer:
    def __init__(self, findings: Findings, languages: Sequence[Language]) -> None:
        self._findings = findings
        counted = findings.recount
        self._spellers = list(map(Speller, languages, counted.spellings, counted.tallies[1:]))
        self._bounds = findings.shortlist.bounds.tolist()
        self._confidence = np.maximum(findings.confidence, _LEAST_CONFIDENCE).tolist()
        source = findings.source
        self._is_name = (source["capitalised"] > 0.5).tolist()
        self._term_pos = _parts_of_speech(source, None, languages[0])
        self._has_example = (counted.examples > 0).tolist()
        if (pairs := findings.pairs) is not None:
            self._pair_pos = _parts_of_speech(source, pairs, languages[0])
            self._weights = pairs["weight"].tolist()
            self._vote_shares = pairs["share"].tolist()
            self._odds = _odds(pairs).tolist()

    def terms(self) -> Iterator[tuple[float, list[_Row]]]:
        """Each term's merit, and its rows."""
        termhood = self._findings.termhood.tolist()
        columns = (column.tolist() for column in self._findings.recount.patterns())
        for term, group in groupby(zip(*columns), key=lambda row: row[0]):
            segments = {pattern: count for _, pattern, count in group}
            if self._findings.pairs is None:
                rows = [self._candidate(term, sum(segments.values()))]
            else:
                rows = self._translations(term, segments)
            if rows:
                yield _merit(rows[0].entry, termhood[term]), rows

    def _candidate(self, term: int, segments: int) -> _Row:
        pos = self._term_pos[term]
        text = self._spellers[0].spell(term, pos, is_translation=False, is_name=self._is_name[term])
        entry = Entry(text[0], "", frequency=segments, confidence=self._confidence[term], pos=pos)
        return _Row(entry, term)

    def _translations(self, term: int, segments: dict[int, int]) -> list[_Row]:
        """`segments` counts the term's by the set of its translations that they hold."""
        first = self._bounds[term]
        pairs = [p for p in range(first, self._bounds[term + 1]) if self._has_example[p]]
        if not pairs:
            return []
        src_speller, tgt_speller = self._spellers
        attested = src_speller.attested(term)
        as_written = set(map(spelling_key, attested))
        written = {pair: spelling_key(tgt_speller.attested(pair)[0]) for pair in pairs}
        frequencies = self._share_out(segments, first, written)

        def odds(pair: int) -> float:
            steadiness = min(self._weights[pair] / frequencies[pair], 1)
            kind = _UNTRANSLATED_ODDS if written[pair] in as_written else 1
            return self._odds[pair] * steadiness**S * kind * frequencies[pair] ** -FA

        best = max(frequencies, key=lambda pair: frequencies[pair] * odds(pair))
        is_name = self._is_name[term] or written[best] == spelling_key(attested[0])
        src = src_speller.spell(term, self._pair_pos[best], is_translation=False, is_name=is_name)[
            0
        ]
        as_written.add(spelling_key(src))
        listed = sum(self._weights[pair] for pair in pairs)
        unlisted = self._weights[first] / self._vote_shares[first] - UNSEEN_VOTES - listed
        with_any = min(sum(frequencies.values()) + max(unlisted, 0), sum(segments.values()))
        rows: dict[str, _Row] = {}
        for pair, frequency in frequencies.items():
            votes = self._weights[pair]
            is_weak = votes < _VOTES_OF_A_RIVAL * frequency
            is_name = written[pair] in as_written and self._vote_shares[pair] < _LEAST_UNTRANSLATED
            if pair != best and (is_weak or is_name):
                continue
            pos = self._pair_pos[pair]
            is_name = written[pair] in as_written
            tgt, *variants = tgt_speller.spell(pair, pos, is_translation=True, is_name=is_name)
            confidence = self._confidence[term] * min(odds(pair) / odds(best), 1)
            entry = Entry(
                src,
                tgt,
                frequency=frequency,
                confidence=round(max(confidence, _LEAST_CONFIDENCE), 3),
                share=frequency / with_any,
                coverage=frequency / (sum(segments.values()) + 0.5),
                variants=tuple(variants),
                pos=pos,
                untranslated=spelling_key(tgt) in as_written,
            )
            _add(rows, _Row(entry, pair))
        return sorted(rows.values(), key=_precedence)

    def _share_out(
        self, segments: dict[int, int], first: int, written: dict[int, str]
    ) -> dict[int, int]:
        """Each segment goes to one translation: of those that it holds, the one with most votes.

        But a whole comes before a part that is seldom without it: 管理者 before 管理.
        """

        def held(pair: int) -> int:
            return sum(n for pattern, n in segments.items() if pattern >> (pair - first) & 1)

        def precedence(whole: int) -> tuple[float, int]:
            weights = self._weights
            outdone = [
                weights[part]
                for part in written
                if written[part] in written[whole]
                and weights[whole] >= _VOTES_OF_A_WHOLE * weights[part]
                and held(whole) >= _WHOLE_WHEN_PRESENT * held(part)
            ]
            return max(outdone), len(written[whole])

        order = sorted(written, key=precedence, reverse=True) if len(written) > 1 else written
        frequencies: defaultdict[int, int] = defaultdict(int)
        for pattern, count in segments.items():
            for pair in order:
                if pattern >> (pair - first) & 1:
                    frequencies[pair] += count
                    break
        return frequencies


def _add(rows: dict[str, _Row], row: _Row) -> None:
    """Two translations come to one spelling if the lemmatiser kept their forms apart."""
    new = row.entry
    old, pair = rows.setdefault(new.tgt.casefold(), row)
    if old is not new:
        summed = {n: getattr(old, n) + getattr(new, n) for n in ("frequency", "share", "coverage")}
        larger = max(old, new, key=lambda entry: entry.frequency or 0)
        rows[new.tgt.casefold()] = _Row(larger._replace(**summed), pair)


def _precedence(row: _Row) -> tuple[float, float, str]:
    entry = row.entry
    return -(entry.frequency or 1) * (entry.confidence or 1), -(entry.coverage or 0), entry.tgt


def _odds(pairs: Columns) -> np.ndarray:
    """How much more a glossary wants a translation than its frequency alone says.

    It lists what a term is called where it stands alone, and a noun before a verb.
    """
    headings = pairs["heading"] * pairs[USES]
    labels = pairs["capitalised"] * pairs[USES]
    return (
        (1 + headings) ** H
        * (1 + labels) ** LB
        * np.exp(
            N * pairs["target noun"]
            + C * pairs["capitalised"]
            - FW * pairs["target function words"]
        )
    )


def _parts_of_speech(source: Columns, pairs: Columns | None, language: Language) -> list[str]:
    """Of each term, or of each pair: what most uses were tagged as, on either side."""
    if pairs is None:
        is_noun = source["noun"] > 0.5
        tests = [is_noun, source["verb"] > 0.5]
        return np.select(tests, ["NOUN", "VERB"], "").tolist()
    untagged = 1 - pairs["noun"] - pairs["verb"] - pairs["adjective"] - pairs["adverb"]
    shares = {
        "NOUN": pairs["noun"] + untagged * pairs["target noun"],
        "VERB": pairs["verb"] + untagged * pairs["target verb"],
        "ADJ": pairs["adjective"],
        "ADV": pairs["adverb"],
    }
    return np.select([share > 0.5 for share in shares.values()], list(shares), "").tolist()


def _examples(shards: Sequence[Sides], places: np.ndarray) -> list[np.ndarray]:
    """The two sides' texts, packed, at the sorted (shard, line) `places`."""
    columns: list[list[np.ndarray]] = [[pack_strings([])], [pack_strings([])]]
    for number in np.unique(places[0]).tolist():
        lines = places[1, places[0] == number].tolist()
        sides = [side.load().lines for side in shards[number]]
        for k, column in enumerate(columns):
            column.append(
                pack_strings([sides[k][line] if k < len(sides) else "" for line in lines])
            )
    return [np.concatenate(column) for column in columns]
