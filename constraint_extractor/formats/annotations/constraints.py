"""The `fairseq` format: `source<TAB>term<TAB>term`.

A field is a term, letter for letter, unless it is one of these JSON objects:

    {"any": ["a", "b"]}               a term with several spellings, letter for letter
    {"term": "a", "source": "s"}      a dictionary form; or a list of them; `source` is optional
    {"not": ["a", "b"]}               banned phrases, letter for letter
    {"not": ["a"], "forms": true}     banned phrases with all their forms
"""

import json
import re
from functools import lru_cache
from typing import Any

from ...errors import InputError
from ...records import Sentence, Term

MAX_TERM = 500  # characters
MAX_TERMS = 200  # on a line, each spelling counted
MAX_BANS = 10_000  # on a line
_OBJECT = re.compile(r'\{\s*"(?:(?:any|not)"\s*:\s*\[|(?:term|source|forms)"\s*:).*\}')
_OPTIONS: dict[str, dict[str, tuple[type, ...]]] = {  # the other members of each kind of object
    "any": {},
    "term": {"source": (str, type(None))},
    "not": {"forms": (bool,)},
}


def format_line(sentence: Sentence) -> str:
    """The source, its terms and its bans as one line."""
    fields = [_one_field(sentence.src or "")]
    for term in sentence.terms:
        if term.tgt and term.dictionary_form:
            fields.append(_dictionary_field(term.src, term.tgt, *term.alternatives))
        elif term.tgt:
            fields.append(_literal_field(term.tgt, *term.alternatives))
    with_forms = set(sentence.banned_forms)
    if literal := [phrase for phrase in sentence.banned if phrase not in with_forms]:
        fields.append(_json({"not": literal}))
    if with_forms:
        fields.append(_json({"not": sentence.banned_forms, "forms": True}))
    return "\t".join(fields)


def parse_line(line: str) -> Sentence:
    """The sentence of a line. Blank fields are ignored."""
    source, *fields = line.split("\t")
    terms: list[Term] = []
    banned: list[str] = []
    banned_forms: list[str] = []
    for field in filter(None, map(str.strip, fields)):
        if not _OBJECT.fullmatch(field):
            terms.append(Term(None, field))
            continue
        kind, phrases, options = _parse_object(field)
        if kind == "not":
            banned += phrases
            if options.get("forms"):
                banned_forms += phrases
        elif phrases:
            src = _one_field(options.get("source") or "").strip() or None
            others, inflects = tuple(phrases[1:]), kind == "term"
            terms.append(Term(src, phrases[0], alternatives=others, dictionary_form=inflects))
    return Sentence(source.strip(), None, tuple(terms), tuple(banned), tuple(banned_forms))


@lru_cache(1 << 16)
def _literal_field(*spellings: str) -> str:
    if len(spellings) > 1 or _OBJECT.fullmatch(spellings[0]):
        return _json({"any": spellings})
    return _one_field(spellings[0])


@lru_cache(1 << 16)
def _dictionary_field(source: str | None, *spellings: str) -> str:
    fields = {"term": spellings if len(spellings) > 1 else spellings[0]}
    return _json(fields | {"source": source} if source else fields)


def _json(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False)


def _one_field(text: str) -> str:
    return text.replace("\t", " ").replace("\r", " ").replace("\n", " ")


def _parse_object(field: str) -> tuple[str, list[str], dict[str, Any]]:
    """Its kind, which is "any", "term" or "not"; its phrases; and its other members."""
    try:
        options = json.loads(field)
        (kind,) = options.keys() & _OPTIONS.keys()
        phrases = options.pop(kind)
        if kind == "term" and isinstance(phrases, str):
            phrases = [phrases]
        "".join([*phrases, options.get("source") or ""]).encode()
        valid = isinstance(phrases, list) and all(
            isinstance(value, _OPTIONS[kind].get(name, ())) for name, value in options.items()
        )
    except ValueError, TypeError, RecursionError:
        valid = False
    if not valid:
        raise InputError(
            f"{field[:60]} is not a JSON object with one list of strings, "
            'nor like {"term": "Speicher", "source": "storage"}'
        )
    return kind, [text for phrase in phrases if (text := _one_field(phrase).strip())], options
