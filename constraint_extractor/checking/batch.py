"""What a worker does with a batch of translated units."""

import uuid
from dataclasses import dataclass, field
from typing import NamedTuple

from ..corpus.analysed import Analysed
from ..corpus.cache import Stored
from ..corpus.shards import Shard
from ..corpus.side import Side, side_of
from ..formats.memories.parallel import Unit
from ..languages.language import Language
from ..records import Glossary
from ..trust import Trust
from .findings import Fault
from .glossary import GlossaryChecker, Use
from .kinds import MISALIGNED, OMISSION
from .readable import readable
from .rules import unit_faults

_checkers: dict[str, GlossaryChecker] = {}  # the last that this process made, by its task's name


class Checked(NamedTuple):
    """Lines count from the start of the batch."""

    faults: list[tuple[int, Fault]]
    uses: list[Use]
    terms_found: set[str]
    terms_listed: int
    shard: Shard | None  # if word links are wanted


@dataclass(frozen=True)
class BatchCheck:
    """It prepares the glossary once in each process, and not once a batch."""

    glossary: Glossary | None
    trust: Trust | None
    languages: tuple[Language, Language]
    analysers: tuple[str, str]
    skip: frozenset[str]
    each_occurrence: bool
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __call__(self, units: list[Unit]) -> Checked:
        """All the rules that need no other batch."""
        pairs = [readable(*unit) for unit in units]
        faults = [
            (line, fault)
            for line, (unit, texts) in enumerate(zip(units, pairs))
            if texts[1].strip()
            for fault in unit_faults(unit, texts, self.languages, self.skip)
        ]
        # Text that is analysed may hold no NUL.
        sources, targets = ([pair[k].replace("\0", " ") for pair in pairs] for k in (0, 1))
        needs_links = not self.skip.issuperset((OMISSION, MISALIGNED))
        if not needs_links and not self.glossary:
            return Checked(faults, [], set(), 0, None)
        src, tgt = Analysed.of(self.analysers[0], sources), Analysed.of(self.analysers[1], targets)
        shard = None
        if needs_links:
            shard = Shard(*(Stored(Side, uuid.uuid4().hex, side_of(each)) for each in (src, tgt)))
        if not self.glossary:
            return Checked(faults, [], set(), 0, shard)
        checker = self._checker(self.glossary)
        of_terms, uses = checker.judge(src, tgt)
        return Checked(faults + of_terms, uses, checker.usage.found, checker.usage.total, shard)

    def forget(self) -> None:
        """Free what this process has prepared."""
        _checkers.pop(self.name, None)

    def _checker(self, glossary: Glossary) -> GlossaryChecker:
        checker = _checkers.get(self.name)
        if checker is None:
            _checkers.clear()
            checker = GlossaryChecker(glossary, self.trust, self.each_occurrence)
            _checkers[self.name] = checker
        return checker
