"""Constrained beam search for fairseq. Give this folder to `--user-dir`, or use `Translator`."""

from . import patches, task  # noqa: F401  (importing the task registers it)
from .translator import Translator

patches.apply()

__all__ = ["Translator"]
