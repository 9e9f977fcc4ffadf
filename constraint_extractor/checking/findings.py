"""What a check reports."""

from dataclasses import dataclass

from ..formats.parallel import Unit
from ..segments import Origin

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

    @classmethod
    def of(cls, kind: str, unit: Unit, term: str, expected: str, found: str = "") -> "Finding":
        """A finding in the file of the unit's translation."""
        file, name, _ = unit.tgt.origin or unit.src.origin or Origin()
        return cls(kind, file, name, unit.src.text, unit.tgt.text, term, expected, found)

    @property
    def message(self) -> str:
        """The fault in a few words."""
        if self.kind == MISSING:
            return f"'{self.term}' should be '{self.expected}'"
        if self.kind == FORBIDDEN:
            for_term = f" for '{self.term}'" if self.term else ""
            remedy = f"; use '{self.expected}'" if self.expected else ""
            return f"'{self.found}' must not be used{for_term}{remedy}"
        if self.kind == INCONSISTENT:
            return f"'{self.term}' is '{self.found}' here, and '{self.expected}' elsewhere"
        if self.expected and self.found:
            return f"'{self.found}' is out of order, or crosses another pair of tags"
        return (
            f"'{self.expected}' is lost"
            if self.expected
            else f"'{self.found}' is not in the source"
        )
