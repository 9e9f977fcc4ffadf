"""Checking a delivery, or a whole memory, by all the rules."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

from ..corpus.cache import Cache
from ..corpus.shards import Shard, analyse_corpus
from ..errors import InputError
from ..formats.memories.parallel import Unit
from ..languages.analysers import checking_analyser
from ..languages.language import Language
from ..markup.segments import Origin, Segment
from ..matching.usage import Usage
from ..records import Glossary
from ..trust import Trust
from ..workers import Workers
from .batch import BatchCheck
from .consistency import inconsistent_spellings, inconsistent_units
from .findings import Fault, Finding
from .glossary import Use
from .kinds import FORBIDDEN, INCONSISTENT, KINDS, MISALIGNED, MISSING, OMISSION, UNTRANSLATED
from .linking import coverage_of, omission_faults
from .misalignment import misaligned_runs
from .rules import without_translation

BATCH_UNITS = 5000
_SURE_RUN = 10  # units that are out of step


@dataclass(frozen=True)
class Audit:
    """What a check found."""

    findings: list[Finding]
    followed: Counter[str]  # for each source term, the units that have its translation


def check(
    glossary: Glossary | None,
    units: Iterable[Unit | tuple[str, str]],
    analysers: tuple[str, str] | None = None,
    trust: Trust | None = None,
    *,
    languages: tuple[str, str] | None = None,
    memory: Iterable[tuple[str, str]] = (),
    skip: Collection[str] = (),
    workers: Workers | None = None,
) -> list[Finding]:
    """The findings, in the order of the units.

    `units` are a corpus's `units`, or (source, target) lines, which are numbered from 1. With no
    glossary, give the two `languages`. The pairs of a `memory` help to find omissions. `skip` has
    the kinds of finding that are not wanted.
    """
    tags = languages or (glossary and (glossary.src_lang, glossary.tgt_lang))
    if not tags:
        raise InputError('with no glossary, name the languages as in languages=("en", "de")')
    analysers = analysers or (checking_analyser(tags[0]), checking_analyser(tags[1]))
    auditor = Auditor(glossary, tags, analysers, trust, frozenset(skip), workers or Workers())
    return auditor.audit(units, memory).findings


@dataclass(frozen=True)
class Auditor:
    """With `each_occurrence`, terms are counted as the scores count them."""

    glossary: Glossary | None
    tags: tuple[str, str]
    analysers: tuple[str, str]
    trust: Trust | None
    skip: frozenset[str]
    workers: Workers
    each_occurrence: bool = False
    cache: Cache = Cache(None)  # for the analysis of a memory

    def __post_init__(self) -> None:
        if unknown := self.skip.difference(KINDS):
            raise InputError(f"'{min(unknown)}' is no kind of finding; they are {', '.join(KINDS)}")

    @property
    def _languages(self) -> tuple[Language, Language]:
        return Language.of(self.tags[0]), Language.of(self.tags[1])

    def audit(
        self, given: Iterable[Unit | tuple[str, str]], memory: Iterable[tuple[str, str]] = ()
    ) -> Audit:
        """As `check`."""
        units = list(_with_a_source(given))
        translated = [row for row, unit in enumerate(units) if _is_translated(unit)]
        others = sorted(set(range(len(units))).difference(translated))
        faults, uses, shards = self._in_batches(units, translated)
        faults += self._untranslated(units, others)
        runs: list[Sequence[int]] = []
        if shards:
            runs, omissions = self._by_links(shards, memory, translated)
            faults += omissions
        # In a run that is surely out of step, every other finding would only say so again.
        out_of_step = {row for run in runs if len(run) >= _SURE_RUN for row in run}
        uses = [use for use in uses if use.line not in out_of_step]
        if INCONSISTENT not in self.skip:
            faults += inconsistent_spellings(uses)
            faults += inconsistent_units(units, (r for r in translated if r not in out_of_step))
        faults = [
            (row, fault)
            for row, fault in faults
            if row not in out_of_step
            or (self.each_occurrence and fault.kind in (MISSING, FORBIDDEN))
        ]
        faults += [(run[0], _misalignment(units, run)) for run in runs]
        faults.sort(key=lambda numbered: numbered[0])
        wanted = (Finding.of(f, units[row]) for row, f in faults if f.kind not in self.skip)
        return Audit(list(wanted), Counter(use.term for use in uses))

    def _in_batches(
        self, units: list[Unit], rows: list[int], skip: Collection[str] = ()
    ) -> tuple[list[tuple[int, Fault]], list[Use], list[Shard]]:
        """The faults and the uses of terms, by row; and the rows' analysis."""
        task = BatchCheck(
            self.glossary,
            self.trust,
            self._languages,
            self.analysers,
            self.skip.union(skip),
            self.each_occurrence,
        )
        batches = list(batched(rows, BATCH_UNITS, strict=False))
        jobs = ([units[row] for row in batch] for batch in batches)
        faults, uses, shards, usage = [], [], [], Usage(0)
        for checked, batch in zip(
            self.workers.map(task, jobs, "checking", needs_gil=True), batches
        ):
            faults += [(batch[line], fault) for line, fault in checked.faults]
            uses += [use._replace(line=batch[use.line]) for use in checked.uses]
            shards += [checked.shard] if checked.shard else []
            usage = Usage(checked.terms_listed, usage.found | checked.terms_found)
        task.forget()
        if self.glossary and not skip:
            usage.log()
        return faults, uses, shards

    def _untranslated(self, units: list[Unit], rows: list[int]) -> list[tuple[int, Fault]]:
        """A copy that may be right, such as a name, must still have its terms."""
        found = {row: without_translation(units[row], self._languages) for row in rows}
        faults = [(row, fault) for row, fault in found.items() if fault]
        is_reported = UNTRANSLATED not in self.skip
        judged = [
            row
            for row, fault in found.items()
            if self.each_occurrence
            or (units[row].tgt.text.strip() and not (fault and fault.is_certain and is_reported))
        ]
        if judged and self.glossary:
            faults += self._in_batches(units, judged, set(KINDS) - {MISSING, FORBIDDEN})[0]
        return faults

    def _by_links(
        self, shards: list[Shard], memory: Iterable[tuple[str, str]], rows: list[int]
    ) -> tuple[list[Sequence[int]], list[tuple[int, Fault]]]:
        """The rows of each run that is out of step, and the omissions."""
        sources = [line for shard in shards for line in shard.src.load().lines]
        pairs = ((src, tgt) for src, tgt in memory if src and tgt and src != tgt)
        of_memory = analyse_corpus(pairs, self.analysers, self.workers, self.cache)
        coverage = coverage_of([*shards, *of_memory], self._languages, self.workers)
        if coverage is None:
            return [], []
        found = misaligned_runs(coverage) if MISALIGNED not in self.skip else []
        runs: list[Sequence[int]] = [rows[r.start : r.stop] for r in found if r.start < len(rows)]
        omissions = omission_faults(coverage, sources) if OMISSION not in self.skip else ()
        in_runs = {row for run in runs for row in run}
        return runs, [(rows[line], fault) for line, fault in omissions if rows[line] not in in_runs]


def _with_a_source(units: Iterable[Unit | tuple[str, str]]) -> Iterator[Unit]:
    for number, unit in enumerate(units, 1):
        if not isinstance(unit, Unit):
            origin = Origin(unit=str(number))
            unit = Unit(Segment.of(unit[0], origin), Segment.of(unit[1], origin))
        if unit.src.text.strip():
            yield unit


def _is_translated(unit: Unit) -> bool:
    return bool(unit.tgt.text.strip()) and unit.src.text.split() != unit.tgt.text.split()


def _misalignment(units: list[Unit], run: Sequence[int]) -> Fault:
    last = (units[run[-1]].tgt.origin or Origin()).unit
    message = (
        f"source and translation seem out of step from here to unit {last} ({len(run):,} units)"
    )
    return Fault(MISALIGNED, message, found=last, is_certain=len(run) >= _SURE_RUN)
