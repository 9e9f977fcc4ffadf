"""How many of a glossary's terms a text has. Few or none is the sign of a misread glossary."""

import logging
from dataclasses import dataclass, field

from ..phrasing import counted

_log = logging.getLogger(__name__)


@dataclass
class Usage:
    """The source terms that have been found so far, out of how many."""

    total: int
    found: set[str] = field(default_factory=set)

    def log(self) -> None:
        """Say it in one line, which the commands show."""
        terms = counted(self.total, "term")
        advice = "" if self.found or not self.total else "; are its columns and direction right?"
        _log.info(
            "found %s of the glossary's %s in the text%s", f"{len(self.found):,}", terms, advice
        )
