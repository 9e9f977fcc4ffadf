"""Language codes as files and flags give them, and which of a file's languages to read."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..errors import InputError

_ALIASES = {
    **dict.fromkeys(["jp", "jpn", "japanese", "日本語", "和文", "和訳"], "ja"),
    **dict.fromkeys(["eng", "english", "英語", "英文", "英訳"], "en"),
    **{"german": "de", "french": "fr", "spanish": "es", "chinese": "zh", "korean": "ko"},
}
# Codes that a header can hardly mean otherwise; `id` and `no` are not among them.
_COMMON = set(
    """ar bg ca cs da de el en es et fa fi fr he hi hr hu it ja ko lt lv ms nb nl pl
    pt ro ru sk sl sr sv th tr uk vi zh""".split()
)
UNNAMED = ("src", "tgt")  # the codes of languages that nothing names
_UNSPACED = {"ja", "zh", "th", "lo", "km", "my", "bo", "yue"}
_JAPANESE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0003ffff]")
_LETTER = re.compile(r"[^\W\d_]")


def primary(code: str) -> str:
    """`ja` for `ja-JP`, `JA_jp` and `Japanese (Japan)`."""
    name = re.split(r"[-_(（]", code.lower())[0].strip()
    return _ALIASES.get(name, name)


def has_spaces(code: str) -> bool:
    """Whether the language is written with spaces between its words."""
    return primary(code) not in _UNSPACED


def looks_japanese(lines: Iterable[str]) -> bool | None:
    """None if there are no letters to tell by."""
    text = "".join(line[:1000] for line in lines)
    letters = len(_LETTER.findall(text))
    return len(_JAPANESE.findall(text)) > 0.15 * letters if letters else None


@dataclass(frozen=True)
class Wanted:
    """The languages that the user named, if any, and whether their source text looks Japanese."""

    src: str | None = None
    tgt: str | None = None
    japanese_source: bool | None = None

    def is_code(self, text: str) -> bool:
        named = {primary(code) for code in (self.src, self.tgt) if code}
        shaped = re.fullmatch(r"[^\W\d_]+([-_]([A-Za-z]{2}|Han[st]|\d{3}))*( ?[(（].*[)）])?", text)
        return bool(shaped) and primary(text) in _COMMON | named

    def choose(self, available: Sequence[str]) -> tuple[str, str]:
        """The source and the target among a file's languages, which come in the file's order."""
        codes = list(dict.fromkeys(map(primary, available)))
        src, tgt = self.src, self.tgt
        if not src and not tgt and "ja" in codes and self.japanese_source is not None:
            src, tgt = ("ja", None) if self.japanese_source else (None, "ja")
        named = {primary(code) for code in (src, tgt) if code}
        rest = [code for code in codes if code not in named]
        if len(named) + len(rest) > 2 and {"ja", "en"} <= set(codes) and named <= {"ja", "en"}:
            rest = [code for code in rest if code in ("ja", "en")]
        missing = (not src) + (not tgt)
        if not named <= set(codes) or (missing and len(rest) != missing):
            found = ", ".join(dict.fromkeys(available)) or "none"
            raise InputError(f"its languages are {found}; name two with --src-lang and --tgt-lang")
        return src or rest.pop(0), tgt or rest.pop(0)


def best_match(code: str, available: Iterable[str]) -> str | None:
    """The code itself among `available`, or else the first with its primary language."""
    same = [each for each in available if primary(each) == primary(code)]
    exact = (
        each for each in same if each.lower().replace("_", "-") == code.lower().replace("_", "-")
    )
    return next(exact, same[0] if same else None)
