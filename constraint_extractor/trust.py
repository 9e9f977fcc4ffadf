"""Which rows of a glossary are enforced."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .records import Entry


@dataclass(frozen=True)
class Trust:
    """What a mined entry needs to be enforced. One that a person wrote or approved always is."""

    coverage: float = 0.6  # of all of a term's enforced translations together
    confidence: float = 0.1
    frequency: int = 2
    alternative: float = 0.1  # the coverage that a second translation needs

    @classmethod
    def at_coverage(cls, coverage: float | None) -> Trust:
        """What `--min-coverage` asks for. At 0 every entry is enforced."""
        if coverage == 0:
            return cls(coverage=0, confidence=0, frequency=0)
        return cls(coverage=coverage or cls.coverage)

    def enforced(self, entries: Sequence[Entry]) -> list[Entry]:
        """Of all of one source term's entries, the banned ones too, those to use, the best first.

        Where a person wrote or approved a translation, no other mined one is used.
        """
        usable = _not_overruled(entries)
        written = [entry for entry in usable if not entry.is_mined]
        mined = sorted((entry for entry in usable if entry.is_mined), key=_rank)
        decided = written + [entry for entry in mined if entry.approved]
        if decided or not mined:
            return decided
        best, *others = mined
        if best.confidence is not None and best.confidence < self.confidence:
            return []
        if best.frequency is not None and best.frequency < self.frequency:
            return []
        kept = [best, *(entry for entry in others if _coverage(entry) >= self.alternative)]
        return kept if sum(map(_coverage, kept)) >= self.coverage else []

    def by_source(self, entries: Iterable[Entry]) -> dict[str, list[Entry]]:
        """Each enforced source term of a whole glossary with its entries, the best first."""
        groups: dict[str, list[Entry]] = {}
        for entry in entries:
            groups.setdefault(entry.src, []).append(entry)
        return {src: kept for src, group in groups.items() if (kept := self.enforced(group))}


def _not_overruled(entries: Sequence[Entry]) -> list[Entry]:
    """The entries with both sides that no forbidden or rejected row speaks against."""
    refused = {entry.tgt for entry in entries if entry.banned or entry.rejected}
    usable = [e for e in entries if e.src and e.tgt and not e.banned and not e.rejected]
    if not refused:
        return usable
    in_any_case = {text.casefold() for text in refused}
    kept = []
    for entry in usable:
        is_refused = entry.tgt.casefold() in in_any_case if entry.is_mined else entry.tgt in refused
        if entry.approved or not is_refused:
            variants = tuple(text for text in entry.variants if text not in refused)
            kept.append(entry._replace(variants=variants))
    return kept


def _rank(entry: Entry) -> tuple[float, float, str]:
    """The more finds and the surer, the earlier. The order of a sheet's rows plays no part."""
    weight = (entry.frequency or 1) * (entry.confidence or 1.0)
    return -weight, -_coverage(entry), entry.tgt


def _coverage(entry: Entry) -> float:
    """In a sheet that has lost its coverage, the share is the nearest thing."""
    return (entry.share if entry.coverage is None else entry.coverage) or 0.0
