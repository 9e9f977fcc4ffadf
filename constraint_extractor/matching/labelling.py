"""Seed data from a glossary: the entries whose two sides both occur in a sentence pair."""

from collections.abc import Iterable, Iterator

from ..corpus.analysers import default_analyser, load_analyser
from ..formats.languages import primary
from ..formats.records import Glossary, Sentence, Term
from ..workers import Workers, batches
from .folding import fold
from .spotting import Spotter


class Labeller:
    def __init__(self, glossary: Glossary, analysers: tuple[str, str]) -> None:
        entries = [entry for entry in glossary.entries if not entry.banned]
        pairs = [(entry.src, tgt) for entry in entries for tgt in (entry.tgt, *entry.variants)]
        self._pairs = {(fold(src), fold(tgt)) for src, tgt in pairs}
        self._spotters = [
            Spotter(dict.fromkeys(pair[k] for pair in pairs), primary(language) == "en")
            for k, language in enumerate((glossary.src_lang, glossary.tgt_lang))
        ]
        self._analysers = analysers

    def __call__(self, pairs: list[tuple[str, ...]]) -> list[Sentence]:
        spots = []
        for lines, spotter, analyser in zip(zip(*pairs), self._spotters, self._analysers):
            found = map(spotter.spot_all, lines, load_analyser(analyser)(list(lines)))
            spots.append([[(span, fold(term)) for span, term in each] for each in found])
        sentences = []
        for (src, tgt), sources, targets in zip(pairs, *spots):
            matches = [(s, t) for s, a in sources for t, b in targets if (a, b) in self._pairs]
            matches.sort(key=lambda match: [start - end for start, end in match])
            taken, terms = (bytearray(len(src)), bytearray(len(tgt))), []
            for (a, b), (c, d) in matches:
                if not any(taken[0][a:b]) and not any(taken[1][c:d]):
                    taken[0][a:b], taken[1][c:d] = b"\1" * (b - a), b"\1" * (d - c)
                    terms.append(Term(src[a:b], tgt[c:d], (a, b), (c, d)))
            sentences.append(
                Sentence(src, tgt, tuple(sorted(terms, key=lambda t: t.src_span or ())))
            )
        return sentences


def label(
    glossary: Glossary,
    pairs: Iterable[tuple[str, str]],
    analysers: tuple[str, str] | None = None,
    *,
    workers: Workers | None = None,
) -> Iterator[Sentence]:
    """Each pair with the glossary's terms in it, the longest first."""
    analysers = analysers or (
        default_analyser(glossary.src_lang),
        default_analyser(glossary.tgt_lang),
    )
    labeller = Labeller(glossary, analysers)
    for sentences in (workers or Workers()).map(
        labeller, batches(pairs), "labelling", needs_gil=True
    ):
        yield from sentences
