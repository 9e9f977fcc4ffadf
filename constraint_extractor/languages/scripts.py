"""What scripts look like, and telling from a sample of text what language it may be in."""

import re
from collections import Counter
from collections.abc import Iterable

from .function_words import LISTED_LANGUAGES, listed_function_words

OTHER = "und"  # a language that cannot be named, but is neither Japanese nor English
LONG_FINAL_VOWEL = re.compile(r"(?<=[ァ-ヶー]{2}[ァ-ヶ])ー$")  # as in サーバー
_SAMPLED = 1000  # characters of each line
_LETTER = re.compile(r"[^\W\d_]")
_KANA = re.compile(r"[\u3041-\u30fa\uff66-\uff9f]")
_HAN = re.compile(r"[\u3400-\u9fff\U00020000-\U0003ffff]")
_HANGUL = re.compile(r"[가-힣]")
_THAI = re.compile(r"[\u0e00-\u0e7f]")
_WORD = re.compile(r"[a-zà-žа-яё]+")
_CHINESE_GRAMMAR = re.compile("[的是了在这這们們吗嗎个個为為请請您]")
_NOT_ENGLISH_LETTER = re.compile(r"(?![āīūēōâîûêô])[^\W\d_a-zA-Z]")  # romanised Japanese has those

_LEAST_SCRIPT = 0.15  # of the letters, for a script to be the text's own
_LEAST_KANA = 0.05  # of the Japanese or Chinese characters
_LEAST_CHINESE_GRAMMAR = 0.03
_LEAST_NOT_JAPANESE = 0.1  # characters that Shift_JIS lacks, as it does most simplified ones
_LEAST_FOREIGN_LETTERS = 0.02
_LEAST_ENGLISH_GRAMMAR = 0.08  # of the words of running text
_RUNNING_TEXT = 8  # words a line
_LEAST_EVIDENCE = 3  # words or characters


def guess(lines: Iterable[str]) -> str | None:
    """A tag, `OTHER`, or None if there are no letters to tell by.

    "ja" and "en" mean that the text *can* be in that language: a list of kanji terms gives "ja",
    and one of unaccented nouns "en".
    """
    sample = [line[:_SAMPLED] for line in lines if line]
    text = "\n".join(sample)
    letters = len(_LETTER.findall(text))
    if not letters:
        return None
    for code, script in (("ko", _HANGUL), ("th", _THAI)):
        if len(script.findall(text)) > _LEAST_SCRIPT * letters:
            return code
    kana, han = len(_KANA.findall(text)), "".join(_HAN.findall(text))
    if kana + len(han) > _LEAST_SCRIPT * letters:
        return "zh" if kana < _LEAST_KANA * len(han) and _is_chinese(han) else "ja"
    return _spaced_language(_KANA.sub("", _HAN.sub("", text)), letters, len(sample))


def _is_chinese(han: str) -> bool:
    not_japanese = len(han) - len(han.encode("cp932", "ignore")) // 2
    grammar = len(_CHINESE_GRAMMAR.findall(han))
    has_grammar = grammar >= max(_LEAST_CHINESE_GRAMMAR * len(han), _LEAST_EVIDENCE)
    return has_grammar or not_japanese > _LEAST_NOT_JAPANESE * len(han)


def _spaced_language(text: str, letters: int, lines: int) -> str:
    words = Counter(_WORD.findall(text.lower()))
    english = listed_function_words("en")
    english_count = sum(words[word] for word in english)
    others = {
        code: sum(words[word] for word in listed_function_words(code) - english)
        for code in LISTED_LANGUAGES
    }
    likeliest = max(others, key=others.__getitem__)
    is_running_text = words.total() > max(_RUNNING_TEXT * lines, 10 * _RUNNING_TEXT)
    enough = max(_LEAST_EVIDENCE, _LEAST_ENGLISH_GRAMMAR * words.total())
    if others[likeliest] > english_count and others[likeliest] >= enough:
        return likeliest
    if english_count >= enough:
        return "en"
    foreign_letters = len(_NOT_ENGLISH_LETTER.findall(text.lower()))
    return OTHER if is_running_text or foreign_letters > _LEAST_FOREIGN_LETTERS * letters else "en"
