"""What a check reports."""

from dataclasses import dataclass
from typing import NamedTuple

from ..formats.memories.parallel import Unit
from ..markup.segments import Origin
from .kinds import ERROR, WARNING

BETWEEN_ALTERNATIVES = " | "


class Fault(NamedTuple):
    """What one rule says of one unit. The fields are those of `Finding`."""

    kind: str
    message: str
    term: str = ""
    expected: str = ""
    found: str = ""
    is_certain: bool = True
    times: int = 1


@dataclass(frozen=True)
class Finding:
    """One fault of one unit."""

    kind: str  # one of KINDS
    file: str
    unit: str  # its id, or its line number
    src: str
    tgt: str
    term: str  # the glossary's source term, or the part of the source that it is about
    expected: str  # what the translation should have; alternatives stand between " | "
    found: str = ""  # what it has instead, where that is known
    times: int = 1  # of a missing term that the translation has too seldom, how often it is needed
    severity: str = ERROR
    message: str = ""  # the fault in a few words

    @classmethod
    def of(cls, fault: Fault, unit: Unit) -> Finding:
        """A finding in the file of the unit's translation."""
        file, name, _ = unit.tgt.origin or unit.src.origin or Origin()
        return cls(
            kind=fault.kind,
            file=file,
            unit=name,
            src=unit.src.text,
            tgt=unit.tgt.text,
            term=fault.term,
            expected=fault.expected,
            found=fault.found,
            times=fault.times,
            severity=ERROR if fault.is_certain else WARNING,
            message=fault.message,
        )
