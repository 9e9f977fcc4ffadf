"""What a check reports."""

from dataclasses import dataclass

from ..formats.memories.parallel import Unit
from ..markup.segments import Origin
from .markup import MarkupFault

MISSING, FORBIDDEN, INCONSISTENT, MARKUP = KINDS = (
    "missing",
    "forbidden",
    "inconsistent",
    "markup",
)


@dataclass(frozen=True)
class Finding:
    """One fault of one unit."""

    kind: str  # one of KINDS
    file: str
    unit: str  # its id, or its line number
    src: str
    tgt: str
    term: str  # the glossary's source term; for markup, the source's part
    expected: str  # what the translation should have; alternatives stand between " | "
    found: str = ""  # what it has instead, where that is known
    times: int = 1  # of a missing term that the translation has too seldom, how often it is needed

    @classmethod
    def of(cls, kind: str, unit: Unit, term: str, expected: str, found: str = "") -> Finding:
        """A finding in the file of the unit's translation."""
        file, name, _ = unit.tgt.origin or unit.src.origin or Origin()
        return cls(kind, file, name, unit.src.text, unit.tgt.text, term, expected, found)

    @property
    def message(self) -> str:
        """The fault in a few words."""
        if self.kind == MISSING:
            each_time = f" each of the {self.times} times" if self.times > 1 else ""
            return f"'{self.term}' should be '{self.expected}'{each_time}"
        if self.kind == FORBIDDEN:
            for_term = f" for '{self.term}'" if self.term else ""
            remedy = f"; use '{self.expected}'" if self.expected else ""
            return f"'{self.found}' must not be used{for_term}{remedy}"
        if self.kind == INCONSISTENT:
            return f"'{self.term}' is '{self.found}' here, and '{self.expected}' elsewhere"
        return MarkupFault(self.expected, self.found).message
