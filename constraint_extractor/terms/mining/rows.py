"""From the counts to the rows of the glossary, in their order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np

from ...formats.arrays import pack_strings
from ...languages.language import Language
from ...records import Entry
from ..logistic import sigmoid
from .nesting import with_own_coverage
from .recount import Recount, Shortlist, Sides
from .spelling import Speller
from .sums import Columns
from .table import Mined
from .translations import LEAST_CONFIDENCE, Row, Term, Translations

# A term's merit is its termhood times a power of its frequency. Each further segment makes a
# translation surer, but says little more of a bare candidate until there are many.
_FREQUENCY_POWER = 0.45
# Added to the logit of termhood, so that among likely terms the frequency decides.
_BENEFIT_WITH_TRANSLATIONS, _BENEFIT_ALONE = 2.2, 1.2
_MANY_SEGMENTS = 20
_UNTRANSLATED_DELAY = 200  # places by which a term that stays as it is moves down


@dataclass(frozen=True)
class Findings:
    """All that is known of the shortlist. Arrays have a row for each of its terms."""

    shortlist: Shortlist
    source: Columns
    logits: np.ndarray  # of termhood
    confidence: np.ndarray  # as a probability; high for a known term, which needs no higher rank
    recount: Recount
    pairs: Columns | None  # the columns of `Votes`, with a row for each of its pairs


def write_rows(findings: Findings, shards: Sequence[Sides], languages: Sequence[Language]) -> Mined:
    """The terms by their merit, each with its translations."""
    ranked = sorted(_terms(findings, languages), key=itemgetter(0), reverse=True)
    terms = with_own_coverage(_without_repeats([term for _, term in ranked]))
    ranks = [k + _UNTRANSLATED_DELAY * term[0].entry.untranslated for k, term in enumerate(terms)]
    rows = [row for k in np.argsort(ranks, kind="stable").tolist() for row in terms[k]]
    shard, line = findings.recount.example_places(np.array([row.pair for row in rows], np.int64))
    places, example = np.unique(np.stack([shard, line]), axis=1, return_inverse=True)
    return Mined.of([row.entry for row in rows], example, _examples(shards, places))


def _terms(findings: Findings, languages: Sequence[Language]) -> Iterator[tuple[float, list[Row]]]:
    """Each term's merit, and its rows."""
    counted, source = findings.recount, findings.source
    spellers = list(map(Speller, languages, counted.spellings, counted.tallies[1:]))
    translations = Translations(findings.pairs, *spellers) if findings.pairs else None
    bounds = findings.shortlist.bounds.tolist()
    benefit = _BENEFIT_WITH_TRANSLATIONS if translations else _BENEFIT_ALONE
    termhood = sigmoid(findings.logits + benefit).tolist()
    confidence = np.maximum(findings.confidence, LEAST_CONFIDENCE).tolist()
    is_name = (source["capitalised"] > 0.5).tolist()
    classes = np.select([source["noun"] > 0.5, source["verb"] > 0.5], ["NOUN", "VERB"], "").tolist()

    patterns = zip(*(column.tolist() for column in counted.patterns()))
    for k, group in groupby(patterns, key=itemgetter(0)):
        segments = {pattern: count for _, pattern, count in group}
        term = Term(k, range(bounds[k], bounds[k + 1]), segments, confidence[k], is_name[k])
        rows = translations.rows(term) if translations else [_bare(term, classes[k], spellers[0])]
        if rows:
            yield termhood[k] * _weight_of_frequency(rows[0].entry), rows


def _bare(term: Term, pos: str, speller: Speller) -> Row:
    """The row of a term that has no translation yet.

    Nothing shows whether `human rights` has a singular, so a plural stays if the text has none.
    """
    keeps_form = term.is_name or (pos == "NOUN" and speller.inflects_only_for_number)
    spellings = speller.attested(term.number)
    src = speller.spell(spellings, pos, is_translation=False, is_name=keeps_form)[0]
    frequency = sum(term.segments.values())
    return Row(
        Entry(src, "", frequency=frequency, confidence=term.confidence, pos=pos), term.number
    )


def _weight_of_frequency(entry: Entry) -> float:
    frequency = entry.frequency or 0
    if not entry.tgt:
        return (1 + frequency / _MANY_SEGMENTS) ** _FREQUENCY_POWER
    return frequency**_FREQUENCY_POWER


def _without_repeats(terms: list[list[Row]]) -> list[list[Row]]:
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
