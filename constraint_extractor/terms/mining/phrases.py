"""The runs of tokens that could be a term or a translation, and the keys that they are known by."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap

import numpy as np

from ...hashing import hash_strings
from .keys import Pieces, RunKeys, as_keys, character_runs
from .layout import running_total
from .text import Role, Text

LONGEST_TERM = 6  # tokens
LONGEST_TRANSLATION = 8
_LONGEST_LABEL, _LONGEST_NAME = 3, 10
_MOST_LINKS = 2  # "barre de la formule"
_SHORTEST_PART, _SHORTEST_REST = 4, 3  # letters of a compound
_IGNORED_IN_A_TRANSLATION = re.compile(r"[-‐・·'’\u0302\u0304]")  # Tōkyō is Tôkyô and Tokyo


@dataclass(frozen=True)
class Phrases:
    """Runs of the tokens of a text, one row each."""

    text: Text
    start: np.ndarray
    end: np.ndarray
    key: np.ndarray

    def __len__(self) -> int:
        return len(self.key)

    def __getitem__(self, rows: np.ndarray) -> Phrases:
        return Phrases(self.text, self.start[rows], self.end[rows], self.key[rows])

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum of a value of each token, over each phrase."""
        running = running_total(values)
        return running[self.end] - running[self.start]

    def mean(self, values: np.ndarray) -> np.ndarray:
        """The same as a mean, over the words that carry meaning."""
        is_content = self.text.is_content
        return self.total(values * is_content) / np.maximum(self.total(is_content), 1)

    @property
    def line(self) -> np.ndarray:
        """The line that each is in."""
        return self.text.line[self.start]

    @cached_property
    def is_free(self) -> np.ndarray:
        """Whether each is no part of a longer compound."""
        return self.text.is_edge[self.start] & self.text.is_edge[self.end]

    @cached_property
    def is_noun_phrase(self) -> np.ndarray:
        """Whether each is nouns with what describes them, by the tags."""
        may_start, may_hold, may_finish = self.text.in_noun_phrases
        has_edges = may_start[self.start] & may_finish[self.end - 1]
        has_few_links = self.total(self.text.role == Role.LINK) <= _MOST_LINKS
        return has_edges & has_few_links & (self.total(~may_hold) == 0)

    @cached_property
    def is_capitalised(self) -> np.ndarray:
        """Whether each has a capital on its first word, its last, and all that carry meaning."""
        has_capital = self.text.is_capitalised
        has_edges = has_capital[self.start] & has_capital[self.end - 1]
        return has_edges & (self.total(self.text.is_content & ~has_capital) == 0)

    @property
    def is_long_name(self) -> np.ndarray:
        """Whether each is capitalised, and longer than a label."""
        return self.is_capitalised & (self.end - self.start > _LONGEST_LABEL)

    @cached_property
    def is_heading(self) -> np.ndarray:
        """Whether each is all the words of its line, with no full stop, as a heading is."""
        is_word = self.text.role != Role.BREAK
        of_lines = np.diff(running_total(is_word)[self.text.side.bounds])
        ends_sentence = np.append(self.text.is_stop, False)[self.end]
        return (self.total(is_word) == of_lines[self.line]) & ~ends_sentence

    @property
    def is_verb(self) -> np.ndarray:
        """Whether each is one verb, or ends in a noun that the next word makes a verb."""
        last = self.end - 1
        return self.text.is_verb[last] & ((self.start == last) | self.text.is_nominal[last])

    @property
    def has_plain_head(self) -> np.ndarray:
        """Whether the last word is uninflected, and any before a link: as in `letters patent`."""
        text = self.text
        is_before_link = np.append(text.role[1:] == Role.LINK, False)
        is_inflected = text.is_inflected & text.is_content
        return ~is_inflected[self.end - 1] & (self.total(is_inflected & is_before_link) == 0)

    def spelling_keys(self) -> np.ndarray:
        """The same for phrases that are written and analysed alike."""
        text, forms = self.text, self.text.side.forms
        written = (forms.surface * 3 + forms.tag + hash_strings(text.lemmas))[text.side.tokens]
        runs = RunKeys(Pieces.uniform(written + text.follows_space[1:]))
        last = written[self.end - 1].view(np.uint64)
        return as_keys(runs.followed_by(self.start, self.end - 1, last))


class PhraseKeys:
    """Gives runs their keys, the same for all forms: `Safety Valves` is `safety valve`.

    A participle before the last word keeps its form: `floating IP` is not `float IP`. Translations
    are the same even if their hyphens and spaces differ; terms, which must be spotted, are not.
    """

    def __init__(self, text: Text, *, is_translation: bool) -> None:
        self.text = text
        self._stems, surfaces = _stems(text), _folded(text.side.surfaces)
        if is_translation:
            self._stems, surfaces = (
                _IGNORED_IN_A_TRANSLATION.sub("", unicodedata.normalize("NFD", joined))
                for joined in (self._stems, surfaces)
            )
        joined = self._stems + surfaces
        if text.language.has_spaces and not is_translation:
            joined = joined.replace("\0", " \0")
        pieces = Pieces.of(joined)
        forms = text.side.tokens
        keeps_form = (text.role == Role.PARTICIPLE) & (not text.grammar.participles_agree)
        keeps_form[:-1] |= text.is_bound[1:-1]
        self._runs = RunKeys(pieces[forms + len(text.lemmas) * keeps_form])
        self._last = pieces.value[forms]

    def phrases(self, start: np.ndarray, end: np.ndarray) -> Phrases:
        """The runs `start:end`, none of them empty."""
        sums = self._runs.followed_by(start, end - 1, self._last[end - 1])
        return Phrases(self.text, start, end, as_keys(sums))

    def compound_parts(self) -> tuple[np.ndarray, np.ndarray]:
        """Each way in which a form could start or end with a word: the form, and the word's key."""
        characters, starts, ends = character_runs(self._stems)
        forms, sums = [], []
        for length in range(_SHORTEST_PART, (ends - starts).max(initial=0) - _SHORTEST_REST + 1):
            long = np.flatnonzero(ends - starts >= length + _SHORTEST_REST)
            for start in (starts[long], ends[long] - length):
                forms.append(long)
                sums.append(characters.sums(start, start + length))
        nothing = np.zeros(0, np.uint64)
        return np.concatenate([nothing.view(np.int64), *forms]), as_keys(
            np.concatenate([nothing, *sums])
        )


def _stems(text: Text) -> str:
    """What all the forms of a word have in common, even if the lemmatiser does not know it."""
    if not text.grammar.regular_ending:
        return _folded(text.lemmas)
    ending = re.compile(f"(?:{text.grammar.regular_ending})$")
    forms = zip(text.lemmas, text.classes)
    return _folded([lemma if pos == "VERB" else ending.sub("", lemma) for lemma, pos in forms])


def _folded(words: list[str]) -> str:
    return unicodedata.normalize("NFKC", "\0".join([*words, ""])).casefold()


def term_phrases(text: Text, *, with_short_runs: bool = False) -> Phrases:
    """Every word that carries meaning, every noun phrase, and every label.

    A label, such as `Paste Special`, is a short run that stands alone or has capitals throughout.
    Its other uses are found only `with_short_runs`, which adds every run that is as short.
    """
    may_start, may_hold, may_finish = text.in_noun_phrases
    words = np.flatnonzero((text.role <= Role.ADVERB) & ~text.is_piece & ~text.is_letter)
    spans = [(words, words + 1)]
    is_word = text.role != Role.BREAK
    opens_label = is_word & ~text.is_article
    for start, end in _runs(text, opens_label, is_word, is_word, range(2, _LONGEST_LABEL + 1)):
        runs = Phrases(text, start, end, start)
        kept = runs.total(text.is_content) > 0
        if not with_short_runs:
            kept &= runs.is_noun_phrase | runs.is_heading | runs.is_capitalised
        spans.append((start[kept], end[kept]))
    longer = range(_LONGEST_LABEL + 1, LONGEST_TERM + 1)
    for start, end in _runs(text, may_start, may_hold, may_finish, longer):
        kept = Phrases(text, start, end, start).is_noun_phrase
        spans.append((start[kept], end[kept]))
    spans.append(_long_names(text))
    return PhraseKeys(text, is_translation=False).phrases(*map(np.concatenate, zip(*spans)))


def _long_names(text: Text) -> tuple[np.ndarray, np.ndarray]:
    """The starts and ends of whole names that are too long for a label and are no noun phrase.

    A name is words with capitals, and a few function words: `Bank for International Settlements`.
    """
    has_capital = text.is_content & text.is_capitalised
    words = np.flatnonzero(has_capital)
    barriers = running_total(~has_capital & ~text.joins_names)
    goes_on = (np.diff(barriers[words]) == 0) & (np.diff(text.line[words]) == 0)
    goes_on &= np.diff(words) <= _MOST_LINKS + 1
    start = words[np.append(True, ~goes_on)[: len(words)]]
    end = words[np.append(~goes_on, True)[: len(words)]] + 1
    names, length = Phrases(text, start, end, start), end - start
    is_listed = (length <= _LONGEST_LABEL) | (names.is_noun_phrase & (length <= LONGEST_TERM))
    kept = ~is_listed & (length <= _LONGEST_NAME) & text.may_cut[start] & text.may_cut[end]
    return start[kept], end[kept]


def translation_phrases(keys: PhraseKeys) -> Iterator[Phrases]:
    """For each length, the runs with no punctuation."""
    is_word = keys.text.role != Role.BREAK
    lengths = range(1, LONGEST_TRANSLATION + 1)
    return starmap(keys.phrases, _runs(keys.text, is_word, is_word, is_word, lengths))


def _runs(
    text: Text, may_start: np.ndarray, may_hold: np.ndarray, may_finish: np.ndarray, lengths: range
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each length, the starts and ends of the runs whose tokens are of these kinds."""
    goes_on = np.append(may_hold, False) & ~text.opens_line
    may_end = np.append(False, may_finish) & text.may_cut
    start = np.flatnonzero(may_start & text.may_cut[:-1])
    for length in range(1, lengths.stop):
        if length in lengths:
            finished = start[may_end[start + length]]
            yield finished, finished + length
        start = start[goes_on[start + length]]
