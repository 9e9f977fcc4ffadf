"""What the heading of a glossary's column, or the name of a term's field, says that it holds."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from ..tags import heading_language
from .sheet import FINGERPRINT, OWN_HEADINGS
from .statuses import key


class Holds(Enum):
    """What a column holds."""

    SOURCE = auto()
    TARGET = auto()
    SOURCE_LANGUAGE = auto()  # of each row
    TARGET_LANGUAGE = auto()
    STATUS = auto()
    USAGE = auto()  # a status, another tool's flags, or any other remark
    FORBIDDEN = auto()  # yes or no, or the forbidden terms themselves
    POS = auto()
    TRANSLATABLE = auto()  # no, if the term is to stay as it is
    UNTRANSLATABLE = auto()  # yes, for the same
    CASE_SENSITIVE = auto()
    REMARK = auto()
    OTHER = auto()


# Spelt as `key` gives them. Where a table has several for one side, the earliest holds the terms.
_WORDS = {
    Holds.SOURCE: "sourceterm 原語 term terms 用語 sourcestring source src sourcetext 原文",
    Holds.TARGET: "targetterm 訳語 translation targetstring target tgt targettext 訳文 訳",
    Holds.SOURCE_LANGUAGE: "sourcelanguage sourcelang sourcelocale srclang srclng",
    Holds.TARGET_LANGUAGE: """targetlanguage targetlang targetlocale tgtlang tgtlng trglang
        language lang locale""",
    Holds.STATUS: """status termstatus usagestatus administrativestatus normativeauthorization
        状態 ステータス""",
    Holds.USAGE: "usage flags weblateflags terminfo",
    Holds.FORBIDDEN: """forbidden banned deprecated prohibited donotuse isforbidden
        forbiddenterm forbiddenterms forbiddentranslation forbiddentranslations
        禁止 禁止語 禁止訳 禁止用語 使用禁止""",
    Holds.POS: "pos partofspeech wordclass 品詞 wortart",
    Holds.TRANSLATABLE: "translatable translationneeded",
    Holds.UNTRANSLATABLE: "untranslatable nontranslatable donottranslate dnt readonly 翻訳不要",
    Holds.CASE_SENSITIVE: "casesensitive",
    Holds.REMARK: """note notes comment comments remark remarks description definition def context
        example domain reading 備考 説明 定義 コメント 読み 分野""",
}
_HOLDS = {word: holds for holds, words in _WORDS.items() for word in words.split()}
_ABOUT_A_TERM = (
    *(Holds.STATUS, Holds.USAGE, Holds.FORBIDDEN, Holds.POS),
    *(Holds.TRANSLATABLE, Holds.UNTRANSLATABLE),
)
_SIDES = (Holds.SOURCE, Holds.TARGET)
_JOINT = re.compile(r"[ _:(\[-]+")
_LONGEST = 80  # characters
_AFTER_LANGUAGE = re.compile(r"(.+?)(?:用語|名)")  # as in 英語名


class Heading(NamedTuple):
    """A column's heading, understood."""

    text: str
    holds: Holds = Holds.OTHER
    language: str | None = None  # of its terms, or of the terms that it is about
    side: Holds | None = None  # SOURCE or TARGET, if it is about the terms of that side
    own: str = ""  # which of our own headings it is

    @property
    def is_about_a_term(self) -> bool:
        """Whether the column says how a term is to be used."""
        return self.holds in _ABOUT_A_TERM

    @property
    def names_language(self) -> bool:
        """Whether the column holds the terms of a language that the heading names."""
        return self.language is not None and not self.is_about_a_term

    @property
    def is_over_terms(self) -> bool:
        """Whether the column holds terms, in whatever language."""
        return self.names_language or self.holds in _SIDES


@lru_cache(1 << 10)
def read_heading(cell: str) -> Heading:
    """Such as `ja`, `Japanese term`, `Source (ja)`, `status`, `term status:ja` and `src:pos`."""
    text = normalize("NFKC", cell)
    if not text or len(text) > _LONGEST:
        return Heading(cell)
    lower = text.lower()
    own = FINGERPRINT if lower.startswith(f"{FINGERPRINT} (") else lower
    own = own if own in OWN_HEADINGS else ""
    if own or _holds(text):
        return Heading(cell, _holds(text) or Holds.OTHER, own=own)
    for joint in _JOINT.finditer(text):
        before, after = text[: joint.start()], text[joint.end() :]
        after = after[:-1] if joint[0][-1] in "([" else after
        for word, rest in ((before, after), (after, before)):
            if heading := _qualified(cell, word, rest):
                return heading
    found = _AFTER_LANGUAGE.fullmatch(text)
    return Heading(cell, language=heading_language(found[1] if found else text))


def _holds(text: str) -> Holds | None:
    """`Term #` and `Source?` are not the words themselves."""
    return _HOLDS.get(key(text)) if text[-1:].isalpha() else None


def precedence(heading: Heading) -> int:
    """The lower, the likelier to hold the terms: `Term` comes before `Source`."""
    words, word = list(_HOLDS), key(heading.text)
    return words.index(word) if word in words else -1


def _qualified(cell: str, word: str, rest: str) -> Heading | None:
    """A heading that is a known word, with a language or a side."""
    holds = Holds.SOURCE if word.lower() == "text" else _holds(word)
    if holds is None:
        return None
    language = heading_language(rest)
    if language and holds not in (*_SIDES, *_ABOUT_A_TERM):
        return Heading(cell, Holds.REMARK)
    if language:
        is_neutral = word.lower() in ("term", "terms", "text")
        return Heading(cell, Holds.OTHER if is_neutral else holds, language)
    if holds in _ABOUT_A_TERM and _holds(rest) in _SIDES:
        return Heading(cell, holds, side=_holds(rest))
    return None
