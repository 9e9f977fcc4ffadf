"""Which rows of a glossary are enforced."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from functools import cached_property

from .records import Entry

LIKE_A_TERM = 0.1  # confidence
_OTHERS_ERRORS = 0.7  # what is not like a term may be wrong only so often, beside a term
_ALTERNATIVE = 0.05  # the accuracy that a second translation needs


class Enforcement(StrEnum):
    """Whether a row is enforced, and why, in the words of a sheet."""

    APPROVED = "yes: approved"
    WRITTEN = "yes: written by a person"
    STEADY = "yes: a steady translation"
    ALTERNATIVE = "yes: an accepted alternative"
    UNSTEADY = "no: the translation is unsure"
    EVERYDAY = "no: everyday language"
    NO_TERM = "no: not like a term"
    RARE = "no: too rare"
    NOT_APPROVED = "no: not approved"
    OVERRULED = "no: another row overrules it"
    REFUSED = "no: forbidden or rejected"
    INCOMPLETE = "no: a side is missing"


@dataclass(frozen=True)
class Trust:
    """What a mined entry needs to be enforced. One that a person wrote or approved always is.

    Its translation must be accurate, and its source must not be everyday language. A `confidence`
    replaces that second test with a threshold, and a `frequency` adds a third. An entry that is
    too old to have an accuracy is judged by its coverage, and by the defaults of its time.
    With `approved_only`, no entry is enforced unless its status is `approved`.
    """

    coverage: float = 0.6  # the accuracy of all of a term's enforced translations together
    confidence: float | None = None
    frequency: int | None = None
    alternative: float | None = None  # the accuracy that a second translation needs
    approved_only: bool = False

    @classmethod
    def at_coverage(cls, coverage: float | None, approved_only: bool = False) -> Trust:
        """What `--min-coverage` and `--approved-only` ask for. At 0 every entry is enforced."""
        if coverage == 0:
            return cls(coverage=0, confidence=0, frequency=0, approved_only=approved_only)
        return cls(coverage=coverage or cls.coverage, approved_only=approved_only)

    def enforced(self, entries: Sequence[Entry]) -> list[Entry]:
        """Of all of one source term's entries, the banned ones too, those to use, the best first.

        Where a person wrote or approved a translation, no other mined one is used.
        """
        return self._decide(_not_overruled(entries))[0]

    def by_source(self, entries: Iterable[Entry]) -> dict[str, list[Entry]]:
        """Each enforced source term of a whole glossary with its entries, the best first."""
        groups = _by_source(entries).items()
        return {src: kept for src, group in groups if (kept := self.enforced(group))}

    def explain(self, entries: Sequence[Entry]) -> list[Enforcement]:
        """For each entry of a whole glossary, whether it is enforced and why."""
        reasons: dict[Entry, Enforcement] = {}  # for an entry without its variants
        for group in _by_source(entries).values():
            usable = _not_overruled(group)
            kept, why_not = self._decide(usable)
            reasons.update((_bare(entry), why_not) for entry in usable)
            reasons.update((_bare(entry), _why(entry, kept[0])) for entry in kept)
        return [reasons.get(_bare(entry)) or _why_unusable(entry) for entry in entries]

    def _decide(self, usable: list[Entry]) -> tuple[list[Entry], Enforcement]:
        """Those of a term's usable entries that are enforced, and why the others are not."""
        written = [entry for entry in usable if not entry.is_mined]
        mined = sorted((entry for entry in usable if entry.is_mined), key=_rank)
        if self.approved_only:
            return [entry for entry in written + mined if entry.approved], Enforcement.NOT_APPROVED
        decided = written + [entry for entry in mined if entry.approved]
        if decided or not mined:
            return decided, Enforcement.OVERRULED
        best, *others = mined
        trust = self if best.accuracy is not None else self._for_older_entries
        least = _ALTERNATIVE if trust.alternative is None else trust.alternative
        kept = [best, *(entry for entry in others if _accuracy(entry) >= least)]
        objection = trust._objection(best, sum(map(_accuracy, kept)))
        return ([], objection) if objection else (kept, Enforcement.UNSTEADY)

    @cached_property
    def _for_older_entries(self) -> Trust:
        """With the thresholds that were the defaults before entries had accuracies."""
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return replace(Trust(confidence=0.1, frequency=2, alternative=0.1), **given)

    def _objection(self, best: Entry, accuracy: float) -> Enforcement | None:
        """What speaks against a mined term whose translations have this accuracy together."""
        confidence = 1.0 if best.confidence is None else best.confidence
        if self.confidence is None and best.everyday:
            return Enforcement.EVERYDAY
        if best.frequency is not None and best.frequency < (self.frequency or 0):
            return Enforcement.RARE
        if accuracy < self.coverage:
            return Enforcement.UNSTEADY
        if self.confidence is not None:
            return Enforcement.NO_TERM if confidence < self.confidence else None
        is_very_steady = 1 - accuracy <= _OTHERS_ERRORS * (1 - self.coverage)
        return None if confidence >= LIKE_A_TERM or is_very_steady else Enforcement.UNSTEADY


def _by_source(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.src, []).append(entry)
    return groups


def _bare(entry: Entry) -> Entry:
    return entry._replace(variants=()) if entry.variants else entry


def _why(entry: Entry, best: Entry) -> Enforcement:
    """Of an enforced entry."""
    if entry.approved:
        return Enforcement.APPROVED
    if not entry.is_mined:
        return Enforcement.WRITTEN
    return Enforcement.STEADY if entry is best else Enforcement.ALTERNATIVE


def _why_unusable(entry: Entry) -> Enforcement:
    if entry.banned or entry.rejected:
        return Enforcement.REFUSED
    return Enforcement.OVERRULED if entry.src and entry.tgt else Enforcement.INCOMPLETE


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


def _accuracy(entry: Entry) -> float:
    """A row of an earlier release has none, and is judged by its coverage."""
    return _coverage(entry) if entry.accuracy is None else entry.accuracy


def _coverage(entry: Entry) -> float:
    """In a sheet that has lost its coverage, the share is the nearest thing."""
    return (entry.share if entry.coverage is None else entry.coverage) or 0.0
