"""From a glossary and source text to the constraints of each sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..corpus.analysers import default_analyser, load_analyser
from ..formats.languages import has_spaces, primary
from ..formats.records import Entry, Glossary, Sentence, Term
from ..workers import Workers, batches
from .folding import fold_width
from .holding import holds
from .spotting import Spotter


@dataclass(frozen=True)
class Trust:
    """Which mined entries are enforced. An entry without statistics always is."""

    coverage: float = 0.6  # of all of a term's enforced translations together
    confidence: float = 0.1
    frequency: int = 2
    alternative: float = 0.1  # the coverage that a second translation needs

    def enforced(self, entries: Sequence[Entry]) -> list[Entry]:
        """Of one source term's entries, the best first."""
        written = [entry for entry in entries if entry.coverage is None]
        if written or not entries:
            return written
        best = entries[0]
        kept = [best, *(e for e in entries[1:] if (e.coverage or 0) >= self.alternative)]
        sure = (best.confidence or 0) >= self.confidence and (best.frequency or 0) >= self.frequency
        return kept if sure and sum(entry.coverage or 0 for entry in kept) >= self.coverage else []


class Constrainer:
    def __init__(self, glossary: Glossary, analyser: str, trust: Trust | None = None) -> None:
        by_source: dict[str, list[Entry]] = {}
        self._banned: dict[str, list[str]] = {}
        for entry in glossary.entries:
            if entry.banned:
                self._banned.setdefault(fold_width(entry.src), []).append(entry.tgt)
            else:
                by_source.setdefault(fold_width(entry.src), []).append(entry)
        enforced = (trust or Trust()).enforced
        self._required = {src: kept for src, each in by_source.items() if (kept := enforced(each))}
        self._banned_everywhere = self._banned.pop("", [])
        english = primary(glossary.src_lang) == "en"
        self._spotter, self._ban_spotter = (
            Spotter(terms, english) for terms in (self._required, self._banned)
        )
        self._analyser, self._spaced = analyser, has_spaces(glossary.tgt_lang)

    def __call__(self, rows: list[tuple[str, ...]]) -> list[Sentence]:
        return list(self.sentences([line for (line,) in rows]))

    def sentences(self, lines: list[str]) -> Iterator[Sentence]:
        for line, analysis in zip(lines, load_analyser(self._analyser)(lines)):
            terms = []
            for (start, end), source in self._spotter.spot(line, analysis):
                entries = self._required[source]
                best, *others = dict.fromkeys(t for e in entries for t in (e.tgt, *e.variants))
                terms.append(
                    Term(
                        line[start:end],
                        best,
                        (start, end),
                        None,
                        entries[0].confidence,
                        tuple(others),
                    )
                )
            spots = self._ban_spotter.spot(line, analysis) if self._banned else []
            banned = [
                *self._banned_everywhere,
                *(t for spot in spots for t in self._banned[spot.term]),
            ]
            # What one entry bans, another may need: the need wins, as it is the more specific.
            needed = [term.tgt or "" for term in terms]
            free = (
                b
                for b in dict.fromkeys(banned)
                if not any(holds(t, b, self._spaced) for t in needed)
            )
            yield Sentence(line, None, tuple(terms), tuple(free))


def constrain(
    glossary: Glossary,
    lines: Iterable[str],
    analyser: str = "",
    trust: Trust | None = None,
    *,
    workers: Workers | None = None,
) -> Iterator[Sentence]:
    """Each source line with the terms that its translation must hold, and those it must not."""
    constrainer = Constrainer(glossary, analyser or default_analyser(glossary.src_lang), trust)
    parts = batches((line,) for line in lines)
    for sentences in (workers or Workers()).map(constrainer, parts, "spotting", needs_gil=True):
        yield from sentences
