"""Sentence records as JSON lines."""

import json
import re
from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring
from typing import Any

from ..errors import InputError, naming
from ..records import Sentence, Span, Term
from .lookup import with_spans

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def format_record(sentence: Sentence) -> str:
    """One line of JSON. What a sentence does not use is left out.

    Encoding each value alone is faster than encoding a dictionary.
    """
    terms = ", ".join(map(_format_term, sentence.terms))
    text = f'"src": {_string(sentence.src)}, "tgt": {_string(sentence.tgt)}, "terms": [{terms}]'
    if sentence.banned:
        text += f', "banned": {_encode(sentence.banned)}'
    if sentence.banned_forms:
        text += f', "banned_forms": {_encode(sentence.banned_forms)}'
    if sentence.partial:
        text += ', "partial": true'
    # Some readers end a line at these.
    text = text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
    return f"{{{text}}}"


def _format_term(term: Term) -> str:
    text = (
        f'"src": {_string(term.src)}, "tgt": {_string(term.tgt)}, '
        f'"src_span": {_span(term.src_span)}, "tgt_span": {_span(term.tgt_span)}'
    )
    if term.confidence is not None:
        text += f', "confidence": {float(term.confidence)}'
    if term.alternatives:
        text += f', "alternatives": {_encode(term.alternatives)}'
    if term.dictionary_form:
        text += ', "dictionary_form": true'
    return f"{{{text}}}"


def _string(text: str | None) -> str:
    return "null" if text is None else encode_basestring(text)


def _span(span: Span | None) -> str:
    return "null" if span is None else f"[{span[0]}, {span[1]}]"


def parse_records(lines: Iterable[str]) -> Iterator[Sentence]:
    """A sentence for each line that is not blank."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            with naming(line=number):
                yield _parse(line)


def _parse(line: str) -> Sentence:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON ({error}); write one record a line") from None
    if not isinstance(record, dict) or not isinstance(record.get("terms"), list):
        raise InputError('a record must be an object with "src", "tgt" and a list "terms"')
    src, tgt = _text(record.get("src")), _text(record.get("tgt"))
    terms = tuple(_parse_term(term, src, tgt) for term in record["terms"])
    banned, banned_forms = _texts(record.get("banned")), _texts(record.get("banned_forms"))
    banned = tuple(dict.fromkeys(banned + banned_forms)) if banned_forms else banned
    partial = _flag(record, "partial")
    sentence, absent = with_spans(Sentence(src, tgt, terms, banned, banned_forms, partial))
    if absent:
        raise InputError(f"the term '{absent[0]}' is not in its sentence")
    return sentence


def _parse_term(term: Any, src: str | None, tgt: str | None) -> Term:
    if not isinstance(term, dict):
        raise InputError('a term must be an object with "src" and "tgt"')
    src_text, src_span = _side(term, "src", src)
    tgt_text, tgt_span = _side(term, "tgt", tgt)
    confidence = term.get("confidence")
    return Term(
        src_text,
        tgt_text,
        src_span,
        tgt_span,
        confidence if isinstance(confidence, float | int) else None,
        _texts(term.get("alternatives")),
        _flag(term, "dictionary_form"),
    )


def _flag(fields: dict[str, Any], name: str) -> bool:
    value = fields.get(name)
    if value is not None and not isinstance(value, bool):
        raise InputError(f'"{name}" must be true or false, not {ascii(value)[:40]}')
    return bool(value)


def _text(value: Any) -> str | None:
    if value is not None and (not isinstance(value, str) or re.search("[\0\ud800-\udfff]", value)):
        raise InputError(f"{ascii(value)[:40]} is not text")
    return value


def _texts(values: Any) -> tuple[str, ...]:
    if values is not None and not isinstance(values, list):
        raise InputError(f"{ascii(values)[:40]} is not a list")
    return tuple(filter(None, map(_text, values or ())))


def _side(term: dict[str, Any], side: str, sentence: str | None) -> tuple[str | None, Span | None]:
    text, span = _text(term.get(side)) or None, term.get(f"{side}_span")
    if span is None or sentence is None:
        return text, None
    if not (
        isinstance(span, list)
        and [type(n) for n in span] == [int, int]
        and 0 <= span[0] < span[1] <= len(sentence)
    ):
        raise InputError(
            f"{side}_span {ascii(span)[:40]} is not a [start, end] inside the sentence"
        )
    found = sentence[span[0] : span[1]]
    if text not in (None, found):
        raise InputError(
            f"{side}_span {span} holds '{found}', not '{text}'; spans count code points, "
            "or can be left out"
        )
    return found, (span[0], span[1])
