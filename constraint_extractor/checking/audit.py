"""Checking a delivery, or a whole memory, against a glossary."""

import uuid
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..formats.memories.parallel import Unit
from ..languages.analysers import default_analyser
from ..markup.segments import Origin, Segment
from ..matching.usage import Usage
from ..records import Glossary
from ..trust import Trust
from ..workers import Workers, batches
from .findings import INCONSISTENT, MARKUP, Finding
from .glossary import USED, GlossaryChecker, Use
from .markup import markup_faults

_checkers: dict[
    str, GlossaryChecker
] = {}  # the one that this process made last, by its task's name


@dataclass(frozen=True)
class _Task:
    """What a worker does with a batch. It prepares the glossary once, not once a batch."""

    glossary: Glossary
    trust: Trust | None
    analysers: tuple[str, str]
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __call__(self, pairs: list[tuple[str, ...]]) -> tuple[list[Use], Usage]:
        checker = _checkers.get(self.name)
        if checker is None:
            _checkers.clear()
            checker = _checkers[self.name] = GlossaryChecker(
                self.glossary, self.trust, self.analysers
            )
        return checker.uses(pairs), checker.usage


def check(
    glossary: Glossary,
    units: Iterable[Unit | tuple[str, str]],
    analysers: tuple[str, str] | None = None,
    trust: Trust | None = None,
    *,
    workers: Workers | None = None,
) -> list[Finding]:
    """The findings, in the order of the units. A unit with no translation is passed over.

    `units` are a corpus's `units`, or (source, target) lines, which are numbered from 1.
    """
    analysers = analysers or (
        default_analyser(glossary.src_lang),
        default_analyser(glossary.tgt_lang),
    )
    checked: list[Unit] = []
    firsts: deque[int] = deque()  # of each batch that is under way, its first row in `checked`
    findings: list[tuple[int, Finding]] = []

    def pairs() -> Iterator[tuple[str, str]]:
        for unit in _translated(units):
            for expected, found in markup_faults(*unit):
                findings.append((len(checked), Finding.of(MARKUP, unit, expected, expected, found)))
            checked.append(unit)
            yield unit.src.text, unit.tgt.text

    def numbered_batches() -> Iterator[list[tuple[str, ...]]]:
        for batch in batches(pairs()):
            firsts.append(len(checked) - len(batch))
            yield batch

    # For each source term and each of its translations, the rows that use it.
    rows_using: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(
        lambda: defaultdict(list)
    )
    task = _Task(glossary, trust, analysers)
    results = (workers or Workers()).map(task, numbered_batches(), "checking", needs_gil=True)
    usage = Usage(0)
    for uses, so_far in results:
        usage = Usage(so_far.total, usage.found | so_far.found)
        first = firsts.popleft()
        for line, verdict, term, expected, found, times in uses:
            row = first + line
            if verdict == USED:
                rows_using[term][found].append(row)
            else:
                finding = Finding.of(verdict, checked[row], term, expected, found)
                findings.append((row, replace(finding, times=times)))
    _checkers.clear()
    usage.log()

    for term, rows_by_translation in rows_using.items():
        findings += _inconsistencies(term, rows_by_translation, checked)
    return [finding for _, finding in sorted(findings, key=lambda numbered: numbered[0])]


def _translated(units: Iterable[Unit | tuple[str, str]]) -> Iterator[Unit]:
    for number, unit in enumerate(units, 1):
        if not isinstance(unit, Unit):
            origin = Origin(unit=str(number))
            unit = Unit(Segment.of(unit[0], origin), Segment.of(unit[1], origin))
        if unit.src.text.strip() and unit.tgt.text.strip():
            yield unit


def _inconsistencies(
    term: str, rows_by_translation: dict[str, list[int]], units: list[Unit]
) -> Iterator[tuple[int, Finding]]:
    """Each use of a translation other than the commonest; of equals, than the first."""
    counts = Counter({text: len(rows) for text, rows in rows_by_translation.items()})
    (usual, _), *others = counts.most_common()
    for translation, _ in others:
        for row in rows_by_translation[translation]:
            yield row, Finding.of(INCONSISTENT, units[row], term, usual, translation)
