"""Window overlap, of WMT21's terminology task (Alam et al. 2021): is a term in the right place?"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from ..checking.terms import spellings
from ..matching.forms import accepted_forms
from ..records import Term
from .metric import Metric
from .texts import Texts
from .wat import TermRecall

WINDOW = 2  # words on each side of a term, not counting punctuation
Words = tuple[str, ...]

# (shared words, words in the reference's window), from the best overlap down.
_OVERLAPS = sorted(
    ((shared, size) for size in range(1, 2 * WINDOW + 1) for shared in range(1, size + 1)),
    key=lambda pair: (-pair[0] / pair[1], -pair[1]),
)


class WindowOverlap(Metric):
    """The mean over the sentences of the mean over the reference's terms. A missing one gets 0."""

    name, title = "window_overlap", "Window overlap"
    meaning = (
        "Of the two words on each side of a term in the reference, the share that are beside it "
        "in the output too (WMT21). A missing term counts as 0."
    )

    @classmethod
    def lacks(cls, test: Texts) -> str:
        """It needs terms and a reference."""
        return TermRecall.lacks(test) or super().lacks(test)

    def statistics(self, outputs: Sequence[str]) -> np.ndarray:
        """The overlap with the best reference, and whether any reference has a term."""
        rows = []
        for sentence, *lines in zip(self.test.terms or (), outputs, *self.test.references):
            terms = {self._phrases(term) for term in sentence.terms if term.tgt}
            ours, *references = (_Text(self.lower_case_words(line)) for line in lines)
            means = []
            for reference in references:
                windows = [(reference.windows(term), ours.windows(term)) for term in terms]
                if count := sum(len(theirs) for theirs, _ in windows):
                    means.append(sum(summed_overlap(*pair) for pair in windows) / count)
            rows.append((max(means, default=0), bool(means)))
        return np.array(rows)

    @property
    def signature(self) -> str:
        """The tokens and the window."""
        return f"case:lc|tok:{self.tokenizer.signature()}|window:{WINDOW}"

    def _phrases(self, term: Term) -> frozenset[Words]:
        texts: Iterable[str] = spellings(term)
        if term.dictionary_form:
            texts = [form for text in texts for form in accepted_forms(text, self.language)]
        return frozenset(filter(None, (tuple(self.lower_case_words(text)) for text in texts)))


class _Text:
    """A sentence's words, indexed so that a term's windows cost only what they hold."""

    def __init__(self, words: list[str]) -> None:
        self._words = words
        self._starts: defaultdict[str, list[int]] = defaultdict(list)
        self._content: list[str] = []  # without the punctuation
        self._content_before = [0]  # for each position
        for position, word in enumerate(words):
            self._starts[word].append(position)
            if any(map(str.isalnum, word)):
                self._content.append(word)
            self._content_before.append(len(self._content))

    def windows(self, phrases: Iterable[Words]) -> list[Words]:
        """The sorted words around each place of any of the phrases, if there are any."""
        ends = {}
        for phrase in sorted(phrases, key=len):  # so that the longest at a place is kept
            for start in self._starts.get(phrase[0], ()):
                if tuple(self._words[start : start + len(phrase)]) == phrase:
                    ends[start] = start + len(phrase)
        windows = []
        for start, end in sorted(ends.items()):
            left, right = self._content_before[start], self._content_before[end]
            before = self._content[max(left - WINDOW, 0) : left]
            windows.append(tuple(sorted(before + self._content[right : right + WINDOW])))
        return list(filter(None, windows))


def summed_overlap(references: list[Words], outputs: list[Words]) -> float:
    """Pair one term's windows in the reference with those in the output, the best pair first.

    A pair scores the share of the reference's window that the output's has. Windows are looked up
    by the words that they hold, so that no time goes on the pairs that are not taken.
    """
    holders: defaultdict[Words, deque[int]] = defaultdict(deque)
    for number, window in enumerate(outputs):
        for shared in range(1, len(window) + 1):
            for part in _parts(window, shared):
                holders[part].append(number)
    taken: set[int] = set()

    def first_free(part: Words) -> int:
        queue = holders.get(part)
        while queue and queue[0] in taken:
            queue.popleft()
        return queue[0] if queue else len(outputs)

    total, waiting = 0.0, dict(enumerate(references))
    for shared, size in _OVERLAPS:
        for number, window in list(waiting.items()):
            if len(window) == size:
                partner = min(map(first_free, _parts(window, shared)))
                if partner < len(outputs):
                    taken.add(partner)
                    del waiting[number]
                    total += shared / size
    return total


@lru_cache(1 << 10)
def _parts(window: Words, size: int) -> set[Words]:
    return set(combinations(window, size))
