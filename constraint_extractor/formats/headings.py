"""What the heading of a glossary's column says that the column holds."""

import re
from enum import Enum, auto
from typing import NamedTuple
from unicodedata import normalize

from .sheet import FINGERPRINT, OWN_HEADINGS
from .tags import heading_language


class Holds(Enum):
    """What a column holds."""

    SOURCE = auto()
    TARGET = auto()
    STATUS = auto()
    USAGE = auto()  # a status, or any other remark
    FORBIDDEN = auto()  # yes or no, or the forbidden terms themselves
    POS = auto()
    REMARK = auto()
    OTHER = auto()


# Where a table has several for one side, the earliest here holds the terms.
_WORDS = {
    Holds.SOURCE: "source_term 原語 term terms 用語 source src source_text 原文",
    Holds.TARGET: "target_term 訳語 translation target tgt target_text 訳文 訳",
    Holds.STATUS: "status term_status usage_status administrative_status 状態 ステータス",
    Holds.USAGE: "usage flags term_info",
    Holds.FORBIDDEN: """forbidden banned deprecated prohibited do_not_use is_forbidden
        forbidden_term forbidden_terms forbidden_translation forbidden_translations
        禁止 禁止語 禁止訳 禁止用語 使用禁止""",
    Holds.POS: "pos part_of_speech partofspeech word_class 品詞 wortart",
    Holds.REMARK: """note notes comment comments remark remarks description definition def context
        example domain reading 備考 説明 定義 コメント 読み 分野""",
}
_HOLDS = {word: holds for holds, words in _WORDS.items() for word in words.split()}
_ABOUT_A_TERM = (Holds.STATUS, Holds.USAGE, Holds.FORBIDDEN, Holds.POS)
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
        """Whether the column gives a status or a part of speech."""
        return self.holds in _ABOUT_A_TERM

    @property
    def names_language(self) -> bool:
        """Whether the column holds the terms of a language that the heading names."""
        return self.language is not None and not self.is_about_a_term

    @property
    def is_over_terms(self) -> bool:
        """Whether the column holds terms, in whatever language."""
        return self.names_language or self.holds in _SIDES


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
    return _HOLDS.get(_word(text))


def _word(text: str) -> str:
    return _JOINT.sub("_", normalize("NFKC", text).lower())


def precedence(heading: Heading) -> int:
    """The lower, the likelier to hold the terms: `Term` comes before `Source`."""
    words, word = list(_HOLDS), _word(heading.text)
    return words.index(word) if word in words else -1


def _qualified(cell: str, word: str, rest: str) -> Heading | None:
    """A heading that is a known word, with a language or a side."""
    holds = Holds.SOURCE if word.lower() == "text" else _holds(word)
    if holds is None:
        return None
    language = heading_language(rest)
    if language and holds is Holds.REMARK:
        return Heading(cell, holds)
    if language:
        is_neutral = word.lower() in ("term", "terms", "text")
        return Heading(cell, Holds.OTHER if is_neutral else holds, language)
    if holds in _ABOUT_A_TERM and _holds(rest) in _SIDES:
        return Heading(cell, holds, side=_holds(rest))
    return None
