"""Telling a translation from whatever else a chat model may say."""

import re

from ...languages.cues import may_be_negative
from ...languages.language import Language

_REASONING = re.compile(r"\A(?:\s*<think>)?.*?</think>", re.DOTALL)
_QUOTES = {'"': '"', "“": "”", "„": "“", "«": "»", "「": "」", "'": "'"}
_PREAMBLE = re.compile(
    r"(?i)\W*(?:sure|certainly|of course|okay|here(?:'s|’s| is| are)\b[^:]*"
    r"|(?:the )?(?:\w+ )?translation[^:]{0,40})\W*[:!,]"
)
_REFUSAL = re.compile(
    r"(?i)\W*(?:(?:i(?:'m|’m| am) )?sorry\W+)?(?:but )?"
    r"(?:i (?:can(?:not|'t|’t)|won't|will not)|i(?:'m|’m| am) (?:unable|not able) to|as an ai)"
    r"[^.]{0,30}\b(?:assist|help|translat|comply|fulfil|provide|model)"
)
_REMARK = re.compile(r"(?i)[(\[]\W*(?:note|translation|translated|literally)\b")


def translation_in(reply: str, source: str, languages: tuple[Language, Language]) -> str:
    """The reply without its reasoning and its quotes; nothing if it is no bare translation."""
    text = _REASONING.sub("", reply).strip()
    for opening, closing in _QUOTES.items():
        is_quoted = text.startswith(opening) and text.endswith(closing) and len(text) > 2
        if is_quoted and source[:1] not in _QUOTES and opening not in text[1:-1]:
            text = text[1:-1].strip()
    has_more_lines = len(text.splitlines()) > len(source.strip().splitlines())
    has_markup = any(mark in text and mark not in source for mark in ("```", "<think>"))
    has_preamble = _PREAMBLE.match(text) and text.count(":") > sum(map(source.count, ":："))
    has_remark = _REMARK.search(text) and not re.search(r"[(\[（]", source)
    may_be_meant = "the" in languages[1].function_words and may_be_negative(source, languages[0])
    is_refusal = _REFUSAL.match(text) and not may_be_meant  # an English target may have to say so
    return "" if has_more_lines or has_markup or has_preamble or has_remark or is_refusal else text
