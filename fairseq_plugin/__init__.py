"""Constrained beam search for fairseq. Give this folder to `--user-dir`, or use `Translator`."""

from constraint_extractor.translation.translator import Translator

from . import patches, task  # noqa: F401  (importing the tasks registers them)

patches.apply()

__all__ = ["Translator"]
