"""What can be chosen about a term model. A model records its settings."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import InputError
from ..languages.analysers import default_analyser
from ..languages.assuming import ASSUMED_SOURCE, ASSUMED_TARGET, Assumed

METHODS = ("joint", "hmm-aligned", "hmm", "supervised")
ALIGNERS = ("builtin", "giza")


@dataclass(frozen=True)
class HmmRecipe:
    """How the HMM methods are trained. `PAPER` follows Sawada and Oda (2022)."""

    epochs: int = 4
    rounds: int = 2
    anchored: bool = True  # EM starts from the supervised model and keeps the seed's counts
    free_pos: bool = False  # a word may take any POS that it was seen with
    masking: str = "after"  # or "inside" the recursion, or "none"
    unaligned_free: bool = True  # see gamma.mask
    boundary_free: bool = True
    weighted: bool = True  # gamma also weighs the labels, in training and in decoding


PAPER = HmmRecipe(
    anchored=False, free_pos=True, unaligned_free=False, boundary_free=False, weighted=False
)


@dataclass(frozen=True)
class Settings:
    """The languages, their analysers and the method. With no `tgt_lang` there is no target."""

    src_lang: str = ASSUMED_SOURCE
    tgt_lang: str = ASSUMED_TARGET
    src_analyser: str = ""  # the language's default if empty
    tgt_analyser: str = ""
    method: str = "joint"
    aligner: str = "builtin"
    hmm: HmmRecipe = field(default_factory=HmmRecipe)

    def __post_init__(self) -> None:
        if self.method not in METHODS or self.aligner not in ALIGNERS:
            raise InputError(f"the method must be one of {METHODS}, the aligner one of {ALIGNERS}")

    @property
    def analysers(self) -> tuple[str, str]:
        """The names of the source's analyser and the target's."""
        src = self.src_analyser or default_analyser(self.src_lang)
        return src, self.tgt_analyser or default_analyser(self.tgt_lang)

    @property
    def has_default_languages(self) -> bool:
        """Whether neither the source's language nor its analyser was chosen."""
        return isinstance(self.src_lang, Assumed) and not self.src_analyser

    def resolved(self) -> Settings:
        """With both analysers named, so that a later default cannot change them."""
        return replace(self, src_analyser=self.analysers[0], tgt_analyser=self.analysers[1])

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Settings:
        """The inverse of `dataclasses.asdict`."""
        return replace(cls(**values), hmm=HmmRecipe(**values["hmm"]))
