"""From a glossary and source text to the constraints of each sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ..corpus.analysed import Analysed
from ..corpus.cache import Cache
from ..corpus.streaming import stream_analysed
from ..formats.languages import has_spaces, primary
from ..languages.analysers import default_analyser
from ..records import Entry, Glossary, Sentence, Term
from ..workers import Workers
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
    def __init__(self, glossary: Glossary, trust: Trust | None = None) -> None:
        by_source: dict[str, list[Entry]] = {}
        banned: dict[str, list[str]] = {}
        for entry in glossary.entries:
            if entry.banned:
                banned.setdefault(fold_width(entry.src), []).append(entry.tgt)
            else:
                by_source.setdefault(fold_width(entry.src), []).append(entry)
        enforced = (trust or Trust()).enforced
        required = {src: kept for src, each in by_source.items() if (kept := enforced(each))}
        self._required = [_translation(entries) for entries in required.values()]
        self._banned_everywhere = banned.pop("", [])
        self._banned = list(banned.values())
        english = primary(glossary.src_lang) == "en"
        self._spotter, self._ban_spotter = Spotter(required, english), Spotter(banned, english)
        self._spaced = has_spaces(glossary.tgt_lang)

    def sentences(self, text: Analysed) -> Iterator[Sentence]:
        spots, bans = self._spotter.spot(text), self._ban_spotter.spot(text)
        rows, ban_rows = spots.rows(), bans.rows()
        for line, size, ban_size in zip(text.lines, spots.line_sizes(text), bans.line_sizes(text)):
            terms = []
            for _, start, end, number in islice(rows, size):
                best, confidence, others = self._required[number]
                terms.append(Term(line[start:end], best, (start, end), None, confidence, others))
            banned = self._banned_everywhere.copy()
            for *_, number in islice(ban_rows, ban_size):
                banned += self._banned[number]
            yield Sentence(line, None, tuple(terms), self._free(banned, terms) if banned else ())

    def _free(self, banned: list[str], terms: list[Term]) -> tuple[str, ...]:
        """What one entry bans, another may need: the need wins, as it is the more specific."""
        return tuple(
            phrase
            for phrase in dict.fromkeys(banned)
            if not any(holds(term.tgt or "", phrase, self._spaced) for term in terms)
        )


def _translation(entries: list[Entry]) -> tuple[str, float | None, tuple[str, ...]]:
    """The best spelling, its confidence, and the other spellings."""
    best, *others = dict.fromkeys(text for e in entries for text in (e.tgt, *e.variants))
    return best, entries[0].confidence, tuple(others)


def constrain(
    glossary: Glossary,
    lines: Iterable[str],
    analyser: str = "",
    trust: Trust | None = None,
    *,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> Iterator[Sentence]:
    """Each source line with the terms that its translation must hold, and those it must not."""
    constrainer = Constrainer(glossary, trust)
    analysers = (analyser or default_analyser(glossary.src_lang),)
    for text in stream_analysed(zip(lines), analysers, workers or Workers(), cache or Cache()):
        yield from constrainer.sentences(text)
