"""The settings of a search."""

from dataclasses import dataclass

from ..errors import InputError
from .weights import SearchWeights


@dataclass(frozen=True)
class SearchSettings:
    """The first group is the user's to choose. The rest come from the model and the language."""

    beam: int = 5
    nbest: int = 1
    min_length: int = 1
    length_power: float = 1.0  # a score is divided by its length to this power
    no_repeat: int = 0  # no n-gram of this size occurs twice
    max_length_ratio: float = 0.0  # a translation has at most ratio * source + margin tokens,
    max_length_margin: int = 200  # and those that its terms need
    batch_size: int | None = 32  # lines
    batch_tokens: int | None = None  # source tokens, padding included
    fast: bool = False  # a little quality may be given up for speed

    weights: SearchWeights = SearchWeights()
    elides: bool = False  # see `Alphabet`
    hidden_tokens: int = 0  # see `Backend`
    marks_unknown: bool = False  # `unk` may be written, and the text shows where it was
    extra_offers: int = 0  # more of the model's best tokens are tried than usual

    def __post_init__(self) -> None:
        if min(self.beam, self.nbest) < 1 or self.nbest > self.beam:
            raise InputError("--beam and --nbest must be positive, and --nbest at most --beam")

    def max_length(self, source_length: int) -> int:
        """The most tokens that a translation without terms may have."""
        length = int(self.max_length_ratio * source_length) + self.max_length_margin
        return max(length, self.min_length)
