"""The glossary of a whole corpus: every pair that was found, with how it was used."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np

from ..corpus.shards import Shard
from ..corpus.side import Side
from ..formats.arrays import pack_strings, unpack_strings
from ..formats.languages import has_spaces, primary
from ..matching.folding import fold, singulars, spelling_key
from ..matching.holding import holds
from ..matching.spotting import Spotter
from ..records import Entry
from ..workers import Workers
from .hmm.extractor import HmmExtractor
from .joint.extractor import JointExtractor

Extractor = JointExtractor | HmmExtractor
_LEAST_FIND = 0.05  # confidence
_LEAST_SINGLE = 0.3  # of a pair that was found once
_LEAST_VARIANT = 0.05  # share of a translation's finds
_CHECKED = 5  # translations of a term whose coverage is measured
_EXAMPLE_LENGTH = 40  # characters of source that make a good example


@dataclass(frozen=True)
class Mined:
    """Ranked entries as columns; a source term's translations are together, the best first."""

    src: np.ndarray  # packed strings
    tgt: np.ndarray  # packed strings: the spellings of each, the commonest first, between tabs
    frequency: np.ndarray
    confidence: np.ndarray
    share: np.ndarray
    coverage: np.ndarray
    example: np.ndarray  # the row of `example_src` and `example_tgt`
    example_src: np.ndarray  # packed strings
    example_tgt: np.ndarray

    def entries(self, rows: np.ndarray, examples: bool = True) -> list[Entry]:
        src, tgt = unpack_strings(self.src), unpack_strings(self.tgt)
        texts = (
            [unpack_strings(t) for t in (self.example_src, self.example_tgt)] if examples else []
        )
        shares = (
            column[rows].astype(float).round(3)
            for column in (self.confidence, self.share, self.coverage)
        )
        numbers = zip(self.frequency[rows].tolist(), *(column.tolist() for column in shares))
        entries = []
        for row, example, (frequency, confidence, share, coverage) in zip(
            rows.tolist(), self.example[rows].tolist(), numbers
        ):
            best, *variants = tgt[row].split("\t")
            shown = (text[example] for text in texts)
            entries.append(
                Entry(
                    src[row],
                    best,
                    False,
                    frequency,
                    confidence,
                    share,
                    coverage,
                    tuple(variants),
                    *shown,
                )
            )
        return entries


@dataclass(slots=True)
class _Use:
    """The finds of one pair of spellings."""

    count: int
    confidence: float  # summed
    example: tuple[float, int, int]  # its merit, shard and line

    def add(self, other: "_Use") -> None:
        self.count += other.count
        self.confidence += other.confidence
        self.example = max(self.example, other.example)


@dataclass(slots=True)
class _Translation:
    use: _Use
    spellings: list[str]


def mine(
    extractor: Extractor, shards: Sequence[Shard], languages: tuple[str, str], workers: Workers
) -> Mined:
    uses: dict[tuple[str, str], _Use] = {}
    for found in workers.map(partial(_find, extractor), list(enumerate(shards)), "finding terms"):
        for pair, use in found.items():
            if uses.setdefault(pair, use) is not use:
                uses[pair].add(use)
    terms = _group(uses, languages)
    del uses
    wanted = {
        src: [t.spellings for t in each] for src, each in terms.items() if each[0].use.count > 1
    }
    held: Counter[tuple[str, int]] = Counter()
    task = partial(_count_held, wanted, languages)
    for counts in workers.map(
        task, workers.split(shards), "checking terms", needs_gil=True, heavy=True
    ):
        held.update(counts)

    rows = [
        (src, k, t) for src, each in terms.items() for k, t in enumerate(each) if _is_kept(t.use)
    ]
    totals = {src: sum(t.use.count for t in each) for src, each in terms.items()}
    places = sorted({t.use.example[1:] for _, _, t in rows})
    place_rows = {place: row for row, place in enumerate(places)}
    return Mined(
        pack_strings([src for src, _, _ in rows]),
        pack_strings(["\t".join(t.spellings) for _, _, t in rows]),
        np.array([t.use.count for _, _, t in rows], np.int64),
        np.array([t.use.confidence / t.use.count for _, _, t in rows], np.float32),
        np.array([t.use.count / totals[src] for src, _, t in rows], np.float32),
        np.array([held[src, k] / (held[src, -1] + 0.5) for src, k, _ in rows], np.float32),
        np.array([place_rows[t.use.example[1:]] for _, _, t in rows], np.int64),
        *_examples(shards, places),
    )


def _is_kept(use: _Use) -> bool:
    return use.count > 1 or use.confidence >= _LEAST_SINGLE


def _find(extractor: Extractor, numbered: tuple[int, Shard]) -> dict[tuple[str, str], _Use]:
    number, (src, tgt) = numbered[0], numbered[1].load()
    finds = extractor.find(src, tgt, _LEAST_FIND).pairs
    lines = src.line_of(finds.src[:, 0])
    lengths = np.array([len(line) for line in src.lines])[lines]
    merits = finds.confidence - np.abs(np.log(lengths / _EXAMPLE_LENGTH))
    uses: dict[tuple[str, str], _Use] = {}
    pairs = zip(_texts(src, lines, finds.src), _texts(tgt, lines, finds.tgt))
    for pair, confidence, merit, line in zip(
        pairs, finds.confidence.tolist(), merits.tolist(), lines.tolist()
    ):
        use = _Use(1, confidence, (merit, number, line))
        if uses.setdefault(pair, use) is not use:
            uses[pair].add(use)
    return uses


def _texts(side: Side, lines: np.ndarray, spans: np.ndarray) -> list[str]:
    places = zip(
        lines.tolist(), side.starts[spans[:, 0]].tolist(), side.ends[spans[:, 1] - 1].tolist()
    )
    return [" ".join(side.lines[line][start:end].split()) for line, start, end in places]


def _group(
    uses: dict[tuple[str, str], _Use], languages: tuple[str, str]
) -> dict[str, list[_Translation]]:
    """Each source term's translations, with variants joined; in both, the best first."""
    by_source: defaultdict[str, list[tuple[str, _Use]]] = defaultdict(list)
    for (src, tgt), use in uses.items():
        by_source[src].append((tgt, use))
    sizes = {src: sum(use.count for _, use in each) for src, each in by_source.items()}
    terms = {}
    for sources in _variants(sizes, fold, languages[0]):
        spellings: dict[str, _Use] = {}
        for tgt, use in (item for src in sources for item in by_source[src]):
            if spellings.setdefault(tgt, use) is not use:
                spellings[tgt].add(use)
        counts, translations = {tgt: use.count for tgt, use in spellings.items()}, []
        for best, *others in _variants(counts, spelling_key, languages[1]):
            for other in others:
                spellings[best].add(spellings[other])
            common = [t for t in others if counts[t] >= _LEAST_VARIANT * spellings[best].count]
            translations.append(_Translation(spellings[best], [best, *common]))
        terms[sources[0]] = sorted(translations, key=lambda t: -t.use.confidence)

    def merit(src: str) -> float:
        use = terms[src][0].use
        return use.confidence / use.count * np.log1p(use.count)

    return {src: terms[src] for src in sorted(terms, key=merit, reverse=True)}


def _variants(counts: dict[str, int], key: Callable[[str], str], language: str) -> list[list[str]]:
    """Group spellings, the commonest first; but a plural comes after its singular."""
    if len(counts) == 1:
        return [list(counts)]
    keys = {text: key(text) for text in sorted(counts, key=lambda text: -counts[text])}
    known, english = set(keys.values()), primary(language) == "en"
    groups: dict[str, list[str]] = {own: [] for own in keys.values()}
    plurals = []
    for text, own in keys.items():
        singular = (
            next((k for k in map(key, singulars(text)) if k in known), own) if english else own
        )
        if singular == own:
            groups[own].append(text)
        else:
            plurals.append((singular, text))
    for singular, text in plurals:
        groups[singular].append(text)
    return [group for group in groups.values() if group]


def _count_held(
    terms: dict[str, list[list[str]]], languages: tuple[str, str], shards: Sequence[Shard]
) -> Counter[tuple[str, int]]:
    """How often each term is spotted (-1), and how often its k-th translation is the one there."""
    spotter, spaced = Spotter(terms, primary(languages[0]) == "en"), has_spaces(languages[1])
    counts: Counter[tuple[str, int]] = Counter()
    for shard in shards:
        src, tgt = shard.load()
        for line, _, _, number in spotter.spot(src.analysed()).rows():
            term, target = spotter.terms[number], tgt.lines[line]
            counts[term, -1] += 1
            for k, spellings in enumerate(terms[term][:_CHECKED]):
                if any(text in target and holds(target, text, spaced) for text in spellings):
                    counts[term, k] += 1
                    break
    return counts


def _examples(shards: Sequence[Shard], places: list[tuple[int, int]]) -> list[np.ndarray]:
    columns: list[list[np.ndarray]] = [[pack_strings([])], [pack_strings([])]]
    for number, group in groupby(places, key=lambda place: place[0]):
        lines = [line for _, line in group]
        for column, side in zip(columns, shards[number].load()):
            column.append(pack_strings([side.lines[line] for line in lines]))
    return [np.concatenate(column) for column in columns]
