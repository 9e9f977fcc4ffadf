"""Sentence records as JSON lines."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...errors import InputError, naming
from ...records import Sentence, Span, Term
from .lookup import with_spans

# Some readers end a line at these.
_LINE_SEPARATORS = re.compile("[\u2028\u2029\x85]")


def format_record(sentence: Sentence) -> str:
    """One line of JSON. What a sentence does not use is left out."""
    record = {"src": sentence.src, "tgt": sentence.tgt, "terms": list(map(_fields, sentence.terms))}
    optional = {
        "banned": sentence.banned,
        "banned_forms": sentence.banned_forms,
        "partial": sentence.partial,
    }
    text = json.dumps(record | _used(optional), ensure_ascii=False)
    return _LINE_SEPARATORS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _fields(term: Term) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "src": term.src,
        "tgt": term.tgt,
        "src_span": term.src_span,
        "tgt_span": term.tgt_span,
    }
    if term.confidence is not None:
        fields["confidence"] = float(term.confidence)
    optional = {"alternatives": term.alternatives, "dictionary_form": term.dictionary_form}
    return fields | _used(optional)


def _used(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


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
