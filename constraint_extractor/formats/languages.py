"""Language codes as files and flags give them."""

_ALIASES = {
    **dict.fromkeys(["jp", "jpn", "japanese", "日本語", "和文", "和訳"], "ja"),
    **dict.fromkeys(["eng", "english", "英語", "英文", "英訳"], "en"),
}
_UNSPACED = {"ja", "zh", "th", "lo", "km", "my", "bo", "yue"}


def primary(code: str) -> str:
    """`ja` for `ja-JP`, `JA_jp` and `Japanese (Japan)`."""
    name = code.lower().replace("_", "-").replace("(", "-").split("-")[0].strip()
    return _ALIASES.get(name, name)


def has_spaces(code: str) -> bool:
    """Whether the language is written with spaces between its words."""
    return primary(code) not in _UNSPACED
