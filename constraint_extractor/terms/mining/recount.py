"""The third pass: in how many segments a term has each translation, and how the two are spelt.

It follows no links, so its counts are those that a search of the corpus would give.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial, reduce

import numpy as np

from ...corpus.cache import Stored
from ...corpus.keys import KeySet, Tally, add_up, tally
from ...corpus.side import Side
from ...hashing import mix_arrays
from ...languages.grammar.base import Word
from ...languages.language import Language
from ...matching.matches import expand_ranges
from ...workers import Workers
from .candidates import Candidates
from .keys import pair_keys, split_pair_keys
from .phrases import PhraseKeys, Phrases, translation_phrases
from .text import Text

MOST_TRANSLATIONS = 8  # of a term
_EXAMPLE_LENGTH = 14  # tokens of source that make a good example
_LINE_BITS, _SHARD_BITS = 24, 24  # of an example's number; its merit is above them
_BEST_MERIT = 1000
_LEAST_LONGER = 2  # uses of a longer term, for a part of it to count as nested

Sides = Sequence[Stored[Side]]  # a shard's source, and its target if there is one


class Use(IntEnum):
    """How a segment uses a term. If it does so in several ways, the first of these counts."""

    NO_VERB = 0
    VERB = 1
    NESTED = 2  # inside a longer term, which a lookup would find in its place


@dataclass(frozen=True)
class Shortlist:
    """What is to be counted. With no target, each term has one pair, whose key is not read."""

    terms: np.ndarray  # their numbers among the candidates, sorted
    bounds: np.ndarray  # (terms + 1) the pairs of term `k` are `bounds[k]:bounds[k + 1]`
    targets: np.ndarray  # (pairs) the key of the translation

    @classmethod
    def of(cls, keys: np.ndarray) -> Shortlist:
        """From `pair_keys`, in the order of their terms."""
        numbers, targets = split_pair_keys(keys)
        terms, firsts = np.unique(numbers, return_index=True)
        return cls(terms, np.append(firsts, len(keys)), targets)


@dataclass
class Spellings:
    """How the phrases of one side are written. A phrase is known by its row in the shortlist."""

    words: dict[int, tuple[int, tuple[Word, ...]]] = field(default_factory=dict)  # row, and tokens
    genders: Counter[tuple[str, str]] = field(default_factory=Counter)

    def count(self, phrases: Phrases, rows: np.ndarray, is_plain: np.ndarray) -> Tally:
        """For the keys of `words`: uses, those inside a sentence, and those that `is_plain`."""
        keys = mix_arrays(phrases.spelling_keys(), rows)
        distinct, firsts = np.unique(keys, return_index=True)
        is_new = np.array([key not in self.words for key in distinct.tolist()], bool)
        new = firsts[is_new]
        spelt = phrases.text.words(phrases.start[new], phrases.end[new])
        self.words.update(zip(keys[new].tolist(), zip(rows[new].tolist(), spelt)))
        self.genders.update(phrases.text.genders())
        is_inside = ~phrases.text.opens_sentence[phrases.start]
        return tally(keys, np.stack([np.ones(len(keys), np.int64), is_inside, is_plain], axis=1))

    def add(self, other: Spellings) -> None:
        """Take in what another worker saw."""
        self.words.update(other.words)
        self.genders.update(other.genders)


@dataclass
class Recount:
    """The result for a corpus, or for one worker's share of it."""

    spellings: tuple[Spellings, Spellings]  # of terms, and of pairs' translations
    examples: np.ndarray  # (pairs) 0 for none
    # Segments by term, by `Use` and by the set of its translations that they hold, as a bit for
    # each; and the counts of the two sides' spellings.
    tallies: list[Tally]

    def add(self, other: Recount) -> Recount:
        """Take in another share."""
        for own, theirs in zip(self.spellings, other.spellings):
            own.add(theirs)
        examples = np.maximum(self.examples, other.examples)
        return Recount(self.spellings, examples, add_up([self.tallies, other.tallies]))

    def patterns(self) -> tuple[np.ndarray, ...]:
        """Rows of a term's place in the shortlist, a `Use`, a set of translations, and segments."""
        keys, segments = self.tallies[0]
        rest, translations = np.divmod(keys, 1 << MOST_TRANSLATIONS)
        return *np.divmod(rest, len(Use)), translations, segments[:, 0]

    def example_places(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The shard and the line of each pair's example."""
        rest, line = np.divmod(self.examples[pairs], 1 << _LINE_BITS)
        return rest % (1 << _SHARD_BITS), line


def recount(
    candidates: Candidates,
    shortlist: Shortlist,
    shards: Sequence[Sides],
    languages: Sequence[Language],
    workers: Workers,
) -> Recount:
    """Count the shortlist over the corpus."""
    task = partial(_count_share, candidates, shortlist, languages)
    shares = workers.map(task, workers.split(list(enumerate(shards))), "counting terms")
    return reduce(Recount.add, shares)


def _count_share(
    candidates: Candidates,
    shortlist: Shortlist,
    languages: Sequence[Language],
    shards: Sequence[tuple[int, Sides]],
) -> Recount:
    counter = _Counter(candidates, shortlist)
    texts = ((n, [Text(s.load(), x) for s, x in zip(sides, languages)]) for n, sides in shards)
    tallies = add_up(counter.count(number, *both) for number, both in texts)
    return Recount(counter.spellings, counter.examples, tallies)


def _kinds_of_use(phrases: Phrases, uses: np.ndarray) -> np.ndarray:
    """The `Use` of each of a text's terms. `uses` are those of the term in the corpus."""
    longer = phrases[((uses >= _LEAST_LONGER) & phrases.is_noun_phrase) | phrases.is_capitalised]
    furthest_end = np.zeros(len(phrases.text) + 1, np.int64)  # of those that start at a token
    np.maximum.at(furthest_end, longer.start, longer.end)
    from_earlier = np.append(0, np.maximum.accumulate(furthest_end))
    is_nested = furthest_end[phrases.start] > phrases.end
    is_nested |= from_earlier[phrases.start] >= phrases.end
    return np.select([is_nested, phrases.is_verb], [Use.NESTED, Use.VERB], Use.NO_VERB)


def _one_for_each_segment(terms: np.ndarray, lines: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """The rows of the uses that count."""
    places = terms << _LINE_BITS | lines
    order = np.argsort(places * len(Use) + kinds, kind="stable")
    return order[np.diff(places[order], prepend=-1) > 0]


class _Counter:
    def __init__(self, candidates: Candidates, shortlist: Shortlist) -> None:
        self._candidates = candidates
        self._shortlist = shortlist
        self._term_rows = np.full(len(candidates), -1)
        self._term_rows[shortlist.terms] = np.arange(len(shortlist.terms))
        self._targets = KeySet.of(np.unique(shortlist.targets))
        self.spellings = Spellings(), Spellings()
        self.examples = np.zeros(len(shortlist.targets), np.int64)

    def count(self, shard: int, src: Text, tgt: Text | None = None) -> list[Tally]:
        phrases, numbers = self._candidates.find(src)
        terms = self._term_rows[numbers]
        is_listed = terms >= 0
        phrases, terms = phrases[is_listed], terms[is_listed]
        kinds = _kinds_of_use(phrases, self._candidates.uses[numbers[is_listed]])
        has_plurals = src.language.has_spaces and not src.language.has_particles
        is_plain = phrases.has_plain_head & has_plurals
        spelt = [self.spellings[0].count(phrases, terms, is_plain)]

        uses = _one_for_each_segment(terms, phrases.line, kinds)
        phrases, terms, kinds, is_plain = phrases[uses], terms[uses], kinds[uses], is_plain[uses]
        bounds = self._shortlist.bounds
        use, pair = expand_ranges(bounds[terms], bounds[terms + 1])
        is_held = is_alone = np.ones(len(pair), bool)
        if tgt is not None:
            keys = PhraseKeys(tgt, is_translation=True)
            wanted = pair_keys(phrases.line[use], self._shortlist.targets[pair])
            is_alone, found = self._translations(wanted, tgt, keys)
            is_held = is_alone | self._in_compounds(wanted, tgt, keys)
            spelt.append(self.spellings[1].count(found, pair[is_alone], is_plain[use[is_alone]]))
        self._note_examples(shard, phrases[use[is_alone]], pair[is_alone])

        bits = is_held << (pair - bounds[terms][use])
        translations = np.bincount(use, bits, len(terms)).astype(np.int64)
        patterns = (terms * len(Use) + kinds) << MOST_TRANSLATIONS | translations
        return [tally(patterns, np.ones((len(terms), 1), np.int64)), *spelt]

    def _is_listed(self, keys: np.ndarray) -> np.ndarray:
        _, shortened = split_pair_keys(pair_keys(np.zeros(len(keys), np.int64), keys))
        return self._targets.find(shortened) < len(self._targets)

    def _translations(
        self, wanted: np.ndarray, tgt: Text, keys: PhraseKeys
    ) -> tuple[np.ndarray, Phrases]:
        """Which of the (line, translation) keys the target has, and where."""
        listed = [each[self._is_listed(each.key)] for each in translation_phrases(keys)]
        columns = zip(*((each.start, each.end, each.key) for each in listed))
        phrases = Phrases(tgt, *map(np.concatenate, columns))
        present, firsts = np.unique(pair_keys(phrases.line, phrases.key), return_index=True)
        places = np.searchsorted(present, wanted)
        is_present = np.append(present, -1)[places] == wanted
        return is_present, phrases[firsts[places[is_present]]]

    def _in_compounds(self, wanted: np.ndarray, tgt: Text, keys: PhraseKeys) -> np.ndarray:
        """Which of them it has as the first or the last part of a compound."""
        if not tgt.language.has_compounds:
            return np.zeros(len(wanted), bool)
        forms, parts = keys.compound_parts()
        listed = np.flatnonzero(self._is_listed(parts))
        listed = listed[np.argsort(forms[listed])]
        bounds = np.searchsorted(forms[listed], np.arange(len(tgt.lemmas) + 1))
        token, part = expand_ranges(bounds[tgt.side.tokens], bounds[tgt.side.tokens + 1])
        is_noun = tgt.is_nominal[token]
        return np.isin(wanted, pair_keys(tgt.line[token], parts[listed[part]])[is_noun])

    def _note_examples(self, shard: int, uses: Phrases, pairs: np.ndarray) -> None:
        """The best is of a handy length, and has the term outside any compound."""
        length = np.diff(uses.text.side.bounds)[uses.line].astype(np.int64)
        faults = np.abs(length - _EXAMPLE_LENGTH) + _EXAMPLE_LENGTH * ~uses.is_free
        merit = np.maximum(_BEST_MERIT - faults, 1)
        examples = (merit << _SHARD_BITS | shard) << _LINE_BITS | uses.line
        np.maximum.at(self.examples, pairs, examples)
