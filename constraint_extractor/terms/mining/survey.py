"""The second pass: how each candidate is used, and which translation each use is linked to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ...align.aligner import Aligner
from ...align.words import Part
from ...corpus.cache import Stored
from ...corpus.keys import Tally, add_up
from ...corpus.side import Side
from ...languages.language import Language
from ...workers import Workers
from .candidates import Candidates
from .cues import (
    is_abbreviated,
    is_date_or_country,
    is_inside_a_name,
    is_marked_as_a_name,
    is_numbered,
    is_quoted,
)
from .keys import pair_keys, split_pair_keys
from .phrases import LONGEST_TRANSLATION, Phrases
from .projection import Projection, project
from .sums import USES, Columns, means, sum_by_key, take
from .text import Role, Text

SOURCE_COLUMNS = (
    *("words", "free", "nested", "heading", "capitalised", "links", "participles"),
    *("no noun phrase", "common modifier", "general frequency", "keyness", "cohesion"),
    *("noun", "verb", "modifier", "opens with an adjective"),
    *("date or country", "number", "quoted", "abbreviated", "acronym", "in a name"),
)
PAIR_COLUMNS = (
    *("vote", "consistency", "heading", "capitalised", "noun", "verb", "adjective", "adverb"),
    *("target noun", "target verb", "target function words", "target general frequency"),
    *("target marked", "set off", "missing words"),
)
_COMMON_WORD = 5.0  # Zipf: about the thousand commonest words
UNSEEN_VOTES = 0.5  # each term keeps these for translations that have not been seen
_SHARPNESS = 3  # a use votes with its consistency to this power
_LEAST_VOTE = 0.02  # less would be rounded to none
_HEADING_VOTE, _NESTED_VOTE = 2.0, 0.4  # of a use that is a whole line, and of one in a compound


@dataclass(frozen=True)
class Votes:
    """The pairs of a candidate and a translation that the links gave, in the order of `keys`."""

    keys: np.ndarray  # `pair_keys`
    term: np.ndarray  # the number of the candidate
    # The means of `PAIR_COLUMNS`; the "weight", or sum of votes; and its "share" of the term's.
    columns: Columns

    @classmethod
    def of(cls, keys: np.ndarray, columns: Columns) -> Votes:
        """From the means."""
        term = split_pair_keys(keys)[0]
        weight = columns[USES] * columns["vote"]
        share = weight / (np.bincount(term, weight)[term] + UNSEEN_VOTES).astype(np.float32)
        return cls(keys, term, columns | {"weight": weight, "share": share})

    @cached_property
    def ranking(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows by term and then by falling weight; and the rank of each within its term."""
        order = np.lexsort((-self.columns["weight"], self.term))
        return order, np.arange(len(order)) - np.searchsorted(self.term, self.term)

    def best_of_each(self, candidates: int) -> Columns:
        """The columns of each candidate's best translation, with NaN if it has none."""
        order, rank = self.ranking
        rows = order[rank == 0]
        best = {name: np.full(candidates, np.nan, np.float32) for name in self.columns}
        for name, values in self.columns.items():
            best[name][self.term[rows]] = values[rows]
        return best


def survey_source(
    candidates: Candidates, sides: Sequence[Stored[Side]], language: Language, workers: Workers
) -> Columns:
    """The means of `SOURCE_COLUMNS` for each candidate."""
    task = partial(_survey_side, candidates, language)
    ((_, sums),) = add_up(workers.map(task, sides, "looking at phrases"))
    return means(sums, SOURCE_COLUMNS)


def _survey_side(candidates: Candidates, language: Language, side: Stored[Side]) -> list[Tally]:
    phrases, numbers = candidates.find(Text(side.load(), language))
    return [sum_by_key(numbers, observe_source(phrases, numbers, candidates), SOURCE_COLUMNS)]


def survey_pairs(
    candidates: Candidates,
    aligner: Aligner,
    parts: Sequence[Part],
    languages: tuple[Language, Language],
    workers: Workers,
) -> tuple[Columns, Votes]:
    """The same, and the votes."""
    task = partial(_survey_part, candidates, aligner, languages)
    (_, source), (keys, pairs) = add_up(workers.map(task, parts, "linking phrases"))
    return means(source, SOURCE_COLUMNS), Votes.of(keys, means(pairs, PAIR_COLUMNS))


def _survey_part(
    candidates: Candidates, aligner: Aligner, languages: tuple[Language, Language], part: Part
) -> list[Tally]:
    src, tgt = map(Text, part.shard.load(), languages)
    links = aligner.links(part)
    phrases, numbers = candidates.find(src)
    source = observe_source(phrases, numbers, candidates)
    projection = project(phrases, tgt, links)
    keys = pair_keys(numbers[projection.rows], projection.targets.key)
    return [
        sum_by_key(numbers, source, SOURCE_COLUMNS),
        sum_by_key(keys, observe_pairs(phrases, source, projection), PAIR_COLUMNS),
    ]


def observe_source(phrases: Phrases, numbers: np.ndarray, candidates: Candidates) -> Columns:
    """`SOURCE_COLUMNS` for each use. `numbers` are those of the phrases among the candidates."""
    text, start = phrases.text, phrases.start
    is_word = phrases.end - start == 1
    role = text.role[start]
    uses = np.maximum(candidates.uses[numbers], 1)
    word_uses = np.ones(len(text))
    word_uses[start[is_word]] = uses[is_word]
    corpus_frequency = np.log10(word_uses / max(candidates.tokens, 1)) + 9  # on the Zipf scale
    is_nominal = phrases.is_noun_phrase | phrases.is_long_name
    is_common_modifier = (
        ~text.is_nominal & text.is_content & (text.general_frequency > _COMMON_WORD)
    )
    return {
        "words": phrases.total(text.is_content),
        "free": phrases.is_free,
        "nested": _uses_of_longer(phrases, uses) / uses,
        "heading": phrases.is_heading,
        "capitalised": phrases.is_capitalised,
        "links": phrases.total(text.role == Role.LINK) * ~phrases.is_long_name,
        "participles": phrases.total(text.role == Role.PARTICIPLE) * ~is_word,
        "no noun phrase": np.where(is_word, text.is_vague[start], ~is_nominal),
        "common modifier": (phrases.total(is_common_modifier) > 0) & ~is_word,
        "general frequency": phrases.mean(text.general_frequency),
        "keyness": phrases.mean(corpus_frequency - text.general_frequency),
        "cohesion": np.log10(uses) - phrases.mean(np.log10(word_uses)),
        "noun": (phrases.total(text.role == Role.NOUN) > 0) & ~(is_word & text.is_verb[start]),
        "verb": phrases.is_verb,
        "modifier": is_word & ((role == Role.ADJECTIVE) | (role == Role.ADVERB)),
        "opens with an adjective": (role == Role.ADJECTIVE) & ~is_word,
        "date or country": is_date_or_country(phrases),
        "number": is_numbered(phrases),
        "quoted": is_quoted(phrases),
        "abbreviated": is_abbreviated(phrases),
        "in a name": is_inside_a_name(phrases),
        "acronym": phrases.mean(text.is_in_capitals),
    }


def _uses_of_longer(phrases: Phrases, uses: np.ndarray) -> np.ndarray:
    """For each use, the uses of the commonest longer phrase that starts or ends with it there."""
    by_start, by_end = np.zeros((2, len(phrases.text) + 1), np.int64)
    longer = np.zeros(len(phrases), np.int64)
    lengths = phrases.end - phrases.start
    for length in range(lengths.max(initial=0), 0, -1):
        rows = np.flatnonzero(lengths == length)
        start, end = phrases.start[rows], phrases.end[rows]
        longer[rows] = np.maximum(by_start[start], by_end[end])
        by_start[start] = np.maximum(by_start[start], uses[rows])
        by_end[end] = np.maximum(by_end[end], uses[rows])
    return np.minimum(longer, uses)


def observe_pairs(phrases: Phrases, source: Columns, projection: Projection) -> Columns:
    """`PAIR_COLUMNS` for each use that has a translation. `source` is of all the `phrases`."""
    terms, source = phrases[projection.rows], take(source, projection.rows)
    targets = projection.targets
    tgt = targets.text
    role = terms.text.role[terms.start]
    ends_in_verb = tgt.is_verb[targets.end - 1]
    is_heading = source["heading"] & targets.is_heading
    is_name = is_marked_as_a_name(targets)
    clarity = np.select([is_heading, source["free"]], [_HEADING_VOTE, 1], _NESTED_VOTE)
    return {
        "vote": np.maximum(projection.consistency**_SHARPNESS * clarity, _LEAST_VOTE),
        "consistency": projection.consistency,
        "heading": is_heading,
        "capitalised": source["capitalised"],
        "noun": source["noun"],
        "verb": source["verb"],
        "adjective": source["modifier"] & (role == Role.ADJECTIVE),
        "adverb": source["modifier"] & (role == Role.ADVERB),
        "target noun": (targets.total(tgt.is_nominal) > 0) & ~ends_in_verb,
        "target verb": ends_in_verb,
        "target function words": targets.total(tgt.role == Role.FUNCTION),
        "target general frequency": targets.mean(tgt.general_frequency),
        "target marked": is_name,
        "set off": is_heading | is_name | source["quoted"] | source["abbreviated"],
        "missing words": _missing_words(source["words"], targets),
    }


def _missing_words(words: np.ndarray, targets: Phrases) -> np.ndarray:
    """How many fewer words each translation has than its term. One compound may hold them all.

    One of the greatest length may have had more.
    """
    is_cut_off = targets.end - targets.start >= LONGEST_TRANSLATION
    if targets.text.language.has_compounds:
        return is_cut_off
    return np.maximum(words - targets.total(targets.text.is_content), is_cut_off)
