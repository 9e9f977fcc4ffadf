"""Whether a translation looks like all of its source, and no more. It goes by the texts alone."""

import re
from collections import Counter

import regex

from ..languages.language import Language
from .negation import lost_negation
from .untranslated import copied_part

_LEAST_RATIO, _MOST_RATIO = 0.5, 2.5  # of a translation's length to the usual one
_SMOOTHING = 12  # letters that are added to both lengths, since short texts vary more
_ENDS_A_SENTENCE = re.compile(r"[.!?。！？．]\W{0,3}$")
_ENDS_A_CLAUSE = re.compile(r"[.!?,;:。！？．、，]\W{0,3}$")
_BETWEEN_SENTENCES = regex.compile(r"\p{Ll}{3}[.!?] \p{Lu}|[。！？]\w")
_UNFINISHED = re.compile(r"[\w'’(-]$")
# A model may drop the last stop of a short sentence, and nothing else.
_LEAST_RATIO_IF_UNFINISHED, _LONG_SENTENCE = 0.8, 200
_INTRODUCES = re.compile(r"[:：]\W{0,3}$")
# The end of a source whose translation may end in a colon. A placeholder may follow the mark.
_MAY_INTRODUCE = re.compile(r"[:：,;、，](?:\W{0,3}|\s*[A-Z0-9]{1,3})$")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\w+")
_LOOP_WORDS, _LOOP_TIMES = 3, 4  # a model that writes so many words so often has lost its way
_ENDING_WORDS = 3  # by so many the end of a draft is known in its repair


def length_ratio(src: str, tgt: str, languages: tuple[Language, Language]) -> float:
    """The translation's length, as a share of what is usual for this source."""
    return (languages[1].length(tgt) + _SMOOTHING) / (languages[0].length(src) + _SMOOTHING)


def doubt_about(src: str, tgt: str, languages: tuple[Language, Language]) -> str:
    """Why the translation of a sentence may be incomplete; empty if nothing shows that."""
    ratio = length_ratio(src, tgt, languages)
    if not any(map(str.isalnum, tgt)) and any(map(str.isalnum, src)):
        return "it has no words"
    if ratio < _LEAST_RATIO:
        return "it is much shorter than its source"
    lacks_its_mark = _ENDS_A_CLAUSE.search(src) and _UNFINISHED.search(tgt)
    is_cut_off = lacks_its_mark or (_ENDS_A_SENTENCE.search(src) and tgt.endswith(","))
    if is_cut_off and (ratio < _LEAST_RATIO_IF_UNFINISHED or len(tgt) > _LONG_SENTENCE):
        return "it stops in mid-sentence"
    if _INTRODUCES.search(tgt) and not _MAY_INTRODUCE.search(src):
        return "it introduces something that does not follow"
    src_words, tgt_words = (_WORD.findall(text) for text in (src, tgt))
    if ratio > _MOST_RATIO:
        return "it is much longer than its source"
    if _most_repeats(tgt_words) >= _LOOP_TIMES + _most_repeats(src_words) - 1:
        return "it repeats itself"
    if copied_part(src, tgt, languages):
        return "some of it is not translated"
    if lost_negation(src, tgt, languages):
        return "it has lost a negation"
    return ""


def doubt_about_repair(draft: str, repaired: str) -> str:
    """A search that finds no place for a term may make up a sentence or an ending to hold it."""
    before, after = (len(_BETWEEN_SENTENCES.findall(text)) for text in (draft, repaired))
    drafted, written = (_phrases(_WORD.findall(text), _ENDING_WORDS) for text in (draft, repaired))
    ending = drafted[-1] if drafted else None
    has_ending = ending is not None and written.count(ending) >= drafted.count(ending)
    goes_on = has_ending and written[-1] != ending
    return (
        "words may have been made up to hold a term or a number"
        if after > before or goes_on
        else ""
    )


def _phrases(words: list[str], size: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[k:] for k in range(size))))


def _most_repeats(words: list[str]) -> int:
    return max(Counter(_phrases(words, _LOOP_WORDS)).values(), default=1)
