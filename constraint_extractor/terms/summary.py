"""The account of a run that `train` ends with."""

import numpy as np

from ..formats.arrays import unpack_strings
from ..phrasing import counted
from .mining.table import Mined


def describe_glossary(mined: Mined, least_frequency: int) -> str:
    """What was found, as `glossary` would count it."""
    sources = np.array(unpack_strings(mined.src), object)
    is_first = np.append(True, sources[1:] != sources[:-1])[: len(sources)]
    terms = is_first & (mined.frequency >= least_frequency)
    found = counted(int(terms.sum()), "source term")
    if least_frequency > 1:
        found += f" in {least_frequency} segments or more"
    if untranslated := int((terms & mined.untranslated).sum()):
        found += f", of which {untranslated:,} stay untranslated"
    return f"found {found}"
