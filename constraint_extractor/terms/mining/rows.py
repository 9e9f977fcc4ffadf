"""From the counts to the rows of the glossary, in their order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ...formats.arrays import pack_strings
from ...languages.language import Language
from ...records import Entry
from ..contexts import with_contexts
from ..logistic import sigmoid
from .nesting import with_nesting_judged, without_run_ons
from .recount import Recount, Shortlist, Sides
from .spelling import Speller
from .sums import Columns
from .table import Mined
from .translations import LEAST_CONFIDENCE, Row, Segments, Term, Translations

# So many are chosen for being terms of the field. After them common words catch up; and names and
# labels, whose logits get a bonus if they ever have capitals.
_FIRST_TERMS, _NAME_BONUS = 350, 1.0
_UNTRANSLATED_DELAY = 20  # places by which a term that stays as it is moves down
_MANY_SEGMENTS = 20  # until then, frequency says little of a candidate with no translation
# A pair may recur in so many segments without being a term. One that does not counts this much.
_BY_CHANCE, _LEAST_WEIGHT = 1.5, 0.2


class _Merit(NamedTuple):
    """A way to rank terms: by their termhood, times a power of their frequency."""

    benefit: float  # added to termhood's logit, so that among likely terms the frequency decides
    power: float

    def order(self, logits: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
        """The places of the terms, the best first."""
        merits = sigmoid(logits + self.benefit) * frequencies**self.power
        return np.argsort(-merits, kind="stable")


_OF_CANDIDATES, _OF_FIRST_TERMS, _OF_OTHERS = _Merit(1.2, 0.45), _Merit(1.2, 0.4), _Merit(1.0, 0.7)


@dataclass(frozen=True)
class Findings:
    """All that is known of the shortlist. Arrays have a row for each of its terms."""

    shortlist: Shortlist
    source: Columns
    logits: np.ndarray  # of termhood
    confidence: np.ndarray  # as a probability; high for a known term, which needs no higher rank
    is_everyday: np.ndarray
    recount: Recount
    pairs: Columns | None  # the columns of `Votes`, with a row for each of its pairs


def write_rows(findings: Findings, shards: Sequence[Sides], languages: Sequence[Language]) -> Mined:
    """The terms by their merit, each with its translations."""
    terms = _without_repeats(_terms(findings, languages))
    if findings.pairs:
        terms = with_nesting_judged(without_run_ons(terms), languages)
    order = _ranking([term[0] for term in terms], findings)
    rows = [row for k in order.tolist() for row in terms[k]]
    shard, line = findings.recount.example_places(np.array([row.pair for row in rows], np.int64))
    places, example = np.unique(np.stack([shard, line]), axis=1, return_inverse=True)
    entries = [row.entry for row in rows]
    if findings.pairs:
        entries = with_contexts(entries, shards, languages)
    return Mined.of(entries, example, _examples(shards, places))


def _terms(findings: Findings, languages: Sequence[Language]) -> Iterator[list[Row]]:
    """Each term's rows, the best first."""
    counted, source = findings.recount, findings.source
    sides = zip(languages, counted.spellings, counted.tallies[1:])
    spellers = [Speller(*side, len(findings.shortlist.targets)) for side in sides]
    translations = Translations(findings.pairs, *spellers) if findings.pairs else None
    bounds = findings.shortlist.bounds.tolist()
    confidence = np.maximum(findings.confidence, LEAST_CONFIDENCE).tolist()
    is_name = (source["capitalised"] > 0.5).tolist()
    is_everyday = findings.is_everyday.tolist()
    classes = np.select([source["noun"] > 0.5, source["verb"] > 0.5], ["NOUN", "VERB"], "").tolist()

    patterns = zip(*(column.tolist() for column in counted.patterns()))
    for k, group in groupby(patterns, key=itemgetter(0)):
        segments = [Segments(use, pattern, count) for _, use, pattern, count in group]
        pairs = range(bounds[k], bounds[k + 1])
        term = Term(k, pairs, segments, confidence[k], is_name[k], is_everyday[k])
        rows = translations.rows(term) if translations else [_bare(term, classes[k], spellers[0])]
        if rows:
            yield rows


def _bare(term: Term, pos: str, speller: Speller) -> Row:
    """The row of a term that has no translation yet.

    Nothing shows whether `human rights` has a singular, so a plural stays if the text has none.
    """
    keeps_form = term.is_name or (pos == "NOUN" and speller.inflects_only_for_number)
    spellings = speller.attested(term.number)
    src = speller.spell(spellings, pos, is_translation=False, is_name=keeps_form)[0]
    frequency = sum(each.size for each in term.segments)
    return Row(
        Entry(src, "", frequency=frequency, confidence=term.confidence, pos=pos), term.number
    )


def _ranking(best: list[Row], findings: Findings) -> np.ndarray:
    """The places of the terms in the sheet's order. `best` has the first row of each."""
    pairs = np.array([row.pair for row in best], np.int64)
    terms = findings.shortlist.bounds.searchsorted(pairs, side="right") - 1
    logits = findings.logits[terms]
    frequencies = np.array([row.entry.frequency for row in best], float)
    if not findings.pairs:
        return _OF_CANDIDATES.order(logits, 1 + frequencies / _MANY_SEGMENTS)
    frequencies = np.maximum(frequencies - _BY_CHANCE, _LEAST_WEIGHT)
    first, others = np.split(_OF_FIRST_TERMS.order(logits, frequencies), [_FIRST_TERMS])
    logits += _NAME_BONUS * (findings.source["capitalised"][terms] > 0)
    order = np.append(first, others[_OF_OTHERS.order(logits[others], frequencies[others])])
    delays = _UNTRANSLATED_DELAY * np.array([row.entry.untranslated for row in best])
    return order[np.argsort(np.arange(len(order)) + delays[order], kind="stable")]


def _without_repeats(terms: Iterable[list[Row]]) -> list[list[Row]]:
    """Two candidates come to one spelling if a word was tagged wrongly. The commoner one stays."""
    kept: dict[str, list[Row]] = {}
    for term in terms:
        entry = term[0].entry
        other = kept.setdefault(entry.src.casefold(), term)
        if (entry.frequency or 0) > (other[0].entry.frequency or 0):
            kept[entry.src.casefold()] = term
    return list(kept.values())


def _examples(shards: Sequence[Sides], places: np.ndarray) -> list[np.ndarray]:
    """The two sides' texts, packed, at the sorted (shard, line) `places`."""
    columns: list[list[np.ndarray]] = [[pack_strings([])], [pack_strings([])]]
    for number in np.unique(places[0]).tolist():
        chosen = places[1, places[0] == number].tolist()
        sides = (side.load().lines for side in shards[number])
        texts = [[lines[line] for line in chosen] for lines in sides]
        for column, of_side in zip(columns, [*texts, [""] * len(chosen)]):
            column.append(pack_strings(of_side))
    return [np.concatenate(column) for column in columns]
