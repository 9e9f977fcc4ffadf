"""A text may have a capital where a term has none, but a term's own capitals count."""

import re
from functools import lru_cache

from ..languages.language import Language
from ..markup.recognising import may_hold_markup
from ..markup.segments import Segment
from .folding import fold_width

_WORD = re.compile(r"[^\W_]+")
_CONTEXT = 30  # characters on each side that show whether a passage is all in capitals
_EVERYDAY = 4.2  # on the Zipf scale: "led" and "aids" are, and "cpu" is not
_WORDS_OF_A_PASSAGE = 2  # in capitals, beside the term


@lru_cache(1 << 17)
def keeps_capitals(term: str, found: str) -> bool:
    """Whether `found`, a form of the term, has a capital wherever the term has one."""
    if may_hold_markup(found):
        found = Segment.of(found).visible
    wanted, written = (_WORD.findall(fold_width(text)) for text in (term, found))
    if len(wanted) != len(written):
        wanted, written = ["".join(wanted)], ["".join(written)]
    return not any(
        ours.isupper() and theirs.islower()
        for words in zip(wanted, written)
        for ours, theirs in zip(*words)
    )


def may_be_another_word(line: str, start: int, end: int, language: Language) -> bool:
    """Whether an abbreviation may be an everyday word, as `IT` is in "YOU MUST READ IT"."""
    word = line[start:end]
    return _is_in_capitals(line, start, end) and language.frequency(word) >= _EVERYDAY


def _is_in_capitals(line: str, start: int, end: int) -> bool:
    """Whether the words just before or just after a span are all in capitals too."""
    before = line[max(start - _CONTEXT, 0) : start].split()[-_WORDS_OF_A_PASSAGE:]
    after = line[end : end + _CONTEXT].split()[:_WORDS_OF_A_PASSAGE]
    return any(
        sum(word.isupper() and word[-1] not in ",;" for word in words) >= _WORDS_OF_A_PASSAGE
        for words in (before, after, before[-1:] + after[:1])
    )
