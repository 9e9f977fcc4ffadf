"""The `fairseq` format: `source<TAB>term<TAB>term`.

A field is a term, letter for letter, unless it is one of two JSON objects:
`{"any": ["a", "b"]}` for a term with several spellings, `{"not": ["a"]}` for banned phrases.
"""

import json
import re
from functools import lru_cache

from ..errors import InputError
from ..records import Sentence, Term

MAX_TERM = 500  # characters
MAX_TERMS = 200  # on a line, spellings and banned phrases included
_OBJECT = re.compile(r'\{\s*"(any|not)"\s*:\s*\[.*\]\s*\}')


def format_line(sentence: Sentence) -> str:
    fields = [_one_field(sentence.src or "")]
    fields += [_term_field(term.tgt, *term.alternatives) for term in sentence.terms if term.tgt]
    if sentence.banned:
        fields.append(json.dumps({"not": sentence.banned}, ensure_ascii=False))
    return "\t".join(fields)


@lru_cache(1 << 16)
def _term_field(*spellings: str) -> str:
    if len(spellings) > 1 or _OBJECT.fullmatch(spellings[0]):
        return json.dumps({"any": spellings}, ensure_ascii=False)
    return _one_field(spellings[0])


def _one_field(text: str) -> str:
    return text.replace("\t", " ").replace("\r", " ").replace("\n", " ")


def parse_line(line: str) -> Sentence:
    source, *fields = line.split("\t")
    terms: list[Term] = []
    banned: list[str] = []
    for field in filter(None, map(str.strip, fields)):
        kind, phrases = _parse_object(field) if _OBJECT.fullmatch(field) else ("any", [field])
        if kind == "not":
            banned += phrases
        elif phrases:
            terms.append(Term(None, phrases[0], alternatives=tuple(phrases[1:])))
    return Sentence(source.strip(), None, tuple(terms), tuple(banned))


def _parse_object(field: str) -> tuple[str, list[str]]:
    try:
        ((kind, phrases),) = json.loads(field).items()
        "".join(phrases).encode()
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{field[:60]} is not a JSON object with one list of strings") from None
    return kind, [text for phrase in phrases if (text := _one_field(phrase).strip())]
