"""How lines are translated."""

from dataclasses import dataclass

from ..errors import InputError


@dataclass(frozen=True)
class DecodingSettings:
    """What a user may choose."""

    beam: int = 5
    nbest: int = 1
    min_length: int = 1
    length_power: float = 1.0  # a score is divided by its length to this power
    no_repeat: int = 0  # no n-gram of this size occurs twice
    max_length_ratio: float = 0.0  # a translation has at most ratio * source + margin tokens,
    max_length_margin: int = 200  # and those that its terms need
    batch_size: int | None = 32  # lines
    batch_tokens: int | None = None  # source tokens, padding included
    ordered: bool = False  # the terms come in the order given
    enforce: bool = True  # otherwise a Backend that reads terms is only shown them
    fast: bool = False  # a little quality may be given up for speed

    def __post_init__(self) -> None:
        if min(self.beam, self.nbest) < 1 or self.nbest > self.beam:
            raise InputError("--beam and --nbest must be positive, and --nbest at most --beam")
