"""What a line's draft tells the constrained search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

NONE = -1  # no token


@dataclass(frozen=True)
class Guide:
    """A draft for the search to stay near. The default is no guide at all."""

    draft: Sequence[int] = ()  # with NONE for each token that has to go
    kept: int = 0  # the search starts with so many of the draft's tokens


class Guides(NamedTuple):
    """A batch's guides as arrays."""

    draft: np.ndarray  # (lines, tokens) padded with NONE
    kept: np.ndarray  # (lines) the search sets it to 0 when a line leaves its draft


def compile_guides(batch: Sequence[Guide]) -> Guides:
    """The arrays for a batch."""
    draft = np.full((len(batch), max(len(guide.draft) for guide in batch)), NONE)
    for line, guide in enumerate(batch):
        draft[line, : len(guide.draft)] = guide.draft
    return Guides(draft, np.array([guide.kept for guide in batch]))
