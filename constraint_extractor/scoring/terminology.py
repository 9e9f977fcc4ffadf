"""How a translation treats its terms: whether they are there, where, and how steadily."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import comb

from ..corpus.analysed import Analysed
from ..formats.languages import has_spaces, primary
from ..matching.folding import fold
from ..matching.holding import holds
from ..matching.spotting import Spotter
from ..records import Glossary, Sentence, Term

WINDOW = 2  # content words on each side of a term


def is_present(term: Term, translation: str) -> bool:
    """WAT's test: a substring, in any case."""
    return any(
        text.lower() in translation.lower() for text in (term.tgt, *term.alternatives) if text
    )


def recalled(sentence: Sentence, translation: str) -> tuple[int, int]:
    """How many of the sentence's target terms are present, and how many it has."""
    terms = [term for term in sentence.terms if term.tgt]
    return sum(is_present(term, translation) for term in terms), len(terms)


def window_overlap(
    terms: list[list[str]], output: list[str], reference: list[str], stop: set[str]
) -> tuple[float, int]:
    """WMT21's measure (Alam et al. 2021): the summed overlap, and the number of terms in it.

    For each term that both texts have, the share of the content words around it in the reference
    that are around it in the output too. Of several occurrences, the best pairs are taken.
    """
    total, count = 0.0, 0
    for term in map(list, dict.fromkeys(map(tuple, terms))):
        ours = _windows(term, output, stop)
        theirs = [w for w in _windows(term, reference, stop) if w]
        pairs = [
            ((a & b).total() / b.total(), i, j)
            for i, a in enumerate(ours)
            for j, b in enumerate(theirs)
        ]
        while pairs:
            overlap, i, j = max(pairs)
            total, count = total + overlap, count + 1
            pairs = [pair for pair in pairs if pair[1] != i and pair[2] != j]
    return total, count


def _windows(term: list[str], words: list[str], stop: set[str]) -> list[Counter[str]]:
    def content(part: list[str]) -> list[str]:
        return [word for word in part if word not in stop and any(map(str.isalnum, word))]

    starts = (k for k in range(len(words)) if term and words[k : k + len(term)] == term)
    return [
        Counter(content(words[:k])[-WINDOW:] + content(words[k + len(term) :])[:WINDOW])
        for k in starts
    ]


class GlossaryUse:
    """Where a glossary's source terms recur within each document of a test set."""

    def __init__(
        self, glossary: Glossary, analyser: str, sources: list[str], documents: Sequence[str] | None
    ) -> None:
        self._spaced = has_spaces(glossary.tgt_lang)
        self._translations: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for entry in glossary.entries:
            if entry.src:
                self._translations[entry.src] += [
                    (fold(t), fold(entry.tgt)) for t in (entry.tgt, *entry.variants)
                ]
        spotter = Spotter(self._translations, primary(glossary.src_lang) == "en")
        self._lines: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for line, _, _, number in spotter.spot(Analysed.of(analyser, sources)).rows():
            self._lines[documents[line] if documents else "", spotter.terms[number]].add(line)

    def agreement(self, translations: Sequence[str]) -> list[tuple[int, int]]:
        """For each recurring term: its pairs of sentences that translate it alike, and all pairs.

        A sentence's translation is the longest listed one that it holds. Two sentences that both
        hold none are not compared.
        """
        folded, counts = list(map(fold, translations)), []
        for (_, term), lines in self._lines.items():
            if len(lines) > 1:
                listed = sorted(self._translations[term], key=lambda pair: -len(pair[0]))
                used = Counter(
                    next(
                        (name for text, name in listed if holds(folded[k], text, self._spaced)),
                        None,
                    )
                    for k in lines
                )
                unknown = used.pop(None, 0)
                counts.append(
                    (sum(comb(n, 2) for n in used.values()), comb(len(lines), 2) - comb(unknown, 2))
                )
        return counts
