"""What is done around the engine."""

from dataclasses import dataclass
from enum import Enum


class Splitting(Enum):
    """Which lines are translated a sentence at a time."""

    ALL = "all"
    WITH_MARKUP = "with markup"  # for fairseq's programs and `generate`, which take sentences
    NONE = "none"


@dataclass(frozen=True)
class PipelineSettings:
    """The defaults are those of `translate`."""

    splitting: Splitting = Splitting.ALL
    check: bool = True  # otherwise a translation is held only to its terms and markup
    nbest: int = 1
    ordered: bool = False  # the terms come in the order given
    enforce: bool = True  # otherwise an engine that reads terms is only shown them
