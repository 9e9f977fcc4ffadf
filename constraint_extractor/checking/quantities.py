"""Which faults of numbers are worth a reviewer's time, where a person may have translated.

A translator may rightly drop a cross-reference or write `2 つ` for "dual", so a number that is only
lost or added counts only if it measures something.
"""

import re
from collections import Counter
from collections.abc import Iterator

from ..languages.cues import may_compare
from ..languages.language import Language
from ..languages.numerals import Quantity, reads_number_words
from ..languages.spelt_numbers import can_spell
from ..languages.units import DURATIONS
from ..markup.non_words import at_usual_width
from .numbers import NumberFault, number_faults, swapped_number

_NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")
_COMPARISON = re.compile(r"(?:[<>≤≥≦≧]=?|±)(?= ?[-−]?\d)")
_SAME_SIGNS = {"≦": "≤", "≧": "≥", "<=": "≤", ">=": "≥"}
_LEAST_COUNT = 2  # `1` is an article in many languages, and nothing in others


def changed_quantities(
    src: str, tgt: str, languages: tuple[Language, Language]
) -> list[tuple[NumberFault, bool]]:
    """Each fault, and whether it is certain. Markup is to be taken out of both texts first."""
    comparisons = list(_changed_comparisons(src, tgt, languages[1]))
    wanted, written = _NUMERAL.findall(src), _NUMERAL.findall(tgt)
    faults = [fault for fault in number_faults(src, tgt, languages) if fault.quantity]
    found = []
    for fault in faults:
        assert fault.quantity
        if fault.src_span and fault.tgt_span:
            found.append((fault, fault.quantity.in_digits))
        elif _is_measure(fault.quantity):
            found.append((fault, bool(fault.src_span)))
        elif fault.src_span and _is_count(fault.quantity, languages[1]):
            found.append((fault, False))
    may_be_swapped = wanted and written and sorted(wanted) != sorted(written)
    if may_be_swapped and not found and (swapped := swapped_number(src, tgt, languages)):
        found.append((swapped, False))
    return found + comparisons


def _is_measure(quantity: Quantity) -> bool:
    has_unit = bool(quantity.units) and not quantity.units[0] & DURATIONS
    return has_unit or (bool(quantity.values[0] % 1) and not quantity.parts)


def _is_count(quantity: Quantity, language: Language) -> bool:
    """As in `3 tablets` or `30 days`, if we would have seen it in words."""
    would_be_seen = reads_number_words(language) or can_spell(language)
    is_of_something = quantity.counts_a_noun or bool(quantity.units)
    return would_be_seen and is_of_something and quantity.values[0] >= _LEAST_COUNT


def _changed_comparisons(
    src: str, tgt: str, language: Language
) -> Iterator[tuple[NumberFault, bool]]:
    """A sign such as `≥` may become words, but not another sign."""
    wanted = _comparisons(src)
    if not wanted:
        return
    written = _comparisons(tgt)
    others = list((written - wanted).elements())
    for sign in (wanted - written).elements():
        if others:
            yield NumberFault(None, None, sign, others.pop(0)), True
        elif sign not in at_usual_width(tgt) and not may_compare(tgt, language):
            yield NumberFault(None, None, sign, ""), False


def _comparisons(text: str) -> Counter[str]:
    text = text if text.isascii() else at_usual_width(text)
    return Counter(_SAME_SIGNS.get(sign, sign) for sign in _COMPARISON.findall(text))
