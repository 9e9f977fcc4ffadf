"""The one place that recognises markup: tags, placeholders, code, addresses and access keys.

Such parts of a text are *protected*: no term is found inside them, and a translation keeps them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from . import printf


class Kind(Enum):
    """What a protected part is."""

    TAG = "tag"  # marks up text and stands for none: `<b>`, `</b>`, the brackets of a link
    BREAK = "break"  # a tag that also parts two words: `<br/>`, `<li>`, `<x id="1"/>`
    ACCESS_KEY = "access key"  # the `&` of `&Open`, or all of the `(_O)` in `開く(_O)`
    PLACEHOLDER = "placeholder"  # `%s`, `{name}`, `&nbsp;`
    CODE = "code"  # ``ls -l``, `auth_token`, `/etc/hosts`
    ADDRESS = "address"  # a URL or an e-mail address
    NUMBER = "number"  # a long code of digits, such as a telephone number
    RUBY = "ruby"  # the tags of HTML's ruby, and the reading that it writes above a word
    SIGN = "sign"  # a sign that is no word of its sentence, such as an emoji


STANDS_FOR_A_WORD = (Kind.PLACEHOLDER, Kind.CODE, Kind.ADDRESS)


class Protected(NamedTuple):
    """The characters `start:end` of a segment's text."""

    start: int
    end: int
    kind: Kind
    partner: int | None = None  # of a tag in a pair, the other's index in `Segment.protected`


# Every repeat has a bound, so that a long line takes time in proportion to its length.
_ATTRIBUTE = r"""\s+[\w:.-]{1,60}\s*=\s*(?:"[^"]{0,2000}"|'[^']{0,2000}'|[^\s"'<>]{1,200})"""
_BOOLEAN_ATTRIBUTE = (
    r"\s+(?:async|autofocus|autoplay|checked|controls|defer|disabled|download|hidden|loop|multiple"
    r"|muted|novalidate|readonly|required|selected)"
)
_ATTRIBUTES = rf"(?:{_ATTRIBUTE}|{_BOOLEAN_ATTRIBUTE}){{1,30}}(?:\s+[a-z-]{{1,30}}){{0,3}}"
_NOT_TO_TRANSLATE = r"""\s(?:translate=["']?no\b|class=["'][^"'<>]{0,200}\bnotranslate\b)"""
_URL_CHARACTER = r"[A-Za-z0-9._~:/?#@!$&*+,;=%{}-]|\([A-Za-z0-9._~%-]{0,100}\)"
_NAME = r"[A-Za-z0-9_]"
_FOLDER = r"[A-Za-z0-9_.*-]{1,99}(?: [A-Z0-9(][A-Za-z0-9_.()-]{0,30}){0,3}"  # `Program Files`
_LETTER = r"[^\W\d_\u3040-\u9fff\uac00-\ud7af]"  # of a script that marks access keys inside words
_DIGIT_CODE = (
    r"(?<![0-9.,-])(?:[0-9]{1,9}(?:-[0-9]{1,9}){2,9}|[0-9]{7,99}|[0-9]{1,3}(?:\.[0-9]{1,3}){3})"
    r"(?<!\.000)(?![0-9])"
)
_PATTERNS = {
    # An inline code of XLIFF or TMX holds the original format's markup.
    "inline_code": rf"<(?P<inline>bpt|ept|ph|it|ut){_ATTRIBUTES}\s*>[^<]{{0,2000}}</(?P=inline)>",
    "code_element": (
        rf"<(?P<element>code|pre|samp|tt)(?:{_ATTRIBUTES})?>[^<]{{0,2000}}</(?P=element)>"
    ),
    "untranslated_element": (
        rf"<(?P<kept>[A-Za-z][\w:-]{{0,60}})(?=[^<>]{{0,2000}}{_NOT_TO_TRANSLATE})[^<>]{{1,2000}}"
        r"(?<!/)>(?:(?!</?(?P=kept)\b)[\s\S]|<(?P=kept)\b[\s\S]{0,500}?</(?P=kept)>){0,2000}"
        r"</(?P=kept)>"
    ),
    "ruby": r"<(?P<reading>r[tp])>[^<]{0,200}</(?P=reading)>|</?(?:ruby|rb)>",
    "tag": rf"</?(?:[A-Za-z][A-Za-z0-9_:.-]{{0,60}}|[0-9]{{1,3}})(?:{_ATTRIBUTES})?\s*/?>",
    # Whatever its attributes look like, it is a tag if it is closed: `<color=red>…</color>`.
    "closed_tag": (
        r"<(?P<closed>[A-Za-z][\w:.-]{0,60})[\s=][^<>]{0,500}>(?=[\s\S]{0,2000}?</(?P=closed)>)"
    ),
    "phrase_tag": r"\{(?:[0-9]{1,3}|[biu_^]{1,3})>|<(?:[0-9]{1,3}|[biu_^]{1,3})\}",
    "comment": r"<!--[^<>]{0,2000}-->",
    "literal": r"```[^`]{1,2000}```|``[^`\s][^`]{0,2000}``",
    "role": r"(?P<role_name>:[a-z][a-z:-]{0,30}:)`(?P<role_text>[^`]{1,500})`",
    "rest_link": r"`(?P<link_text>[^`]{1,500})`__?",
    "backticks": r"`[^`\s](?:[^`]{0,500}[^`\s])?`",
    "markdown_link": r"!?\[(?P<label>[^\[\]]{1,300})\]\((?=[^\s()]{0,300}[/.#])[!-'*-~]{1,2000}\)",
    "url": (
        rf"(?:(?:https?|s?ftp|file)://|mailto:|(?<!{_NAME})www\.)"
        rf"(?:{_URL_CHARACTER})+(?<![.,;:!?*])"
    ),
    "email": (
        rf"(?<![A-Za-z0-9._+-]){_NAME}[A-Za-z0-9._+-]{{0,63}}@"
        r"[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,9}"
    ),
    "path": (
        r"(?:(?<![^\s(\"'=:\u3000-\u30ff])[~.]{0,2}(?:/[A-Za-z0-9_.*-]{1,99}){2,30}/?"
        rf"|(?<![A-Za-z])[A-Z]:(?:\\{_FOLDER}(?=\\)){{0,30}}"
        r"\\[A-Za-z0-9_.*-]{1,99})(?<!\.)"
    ),
    "printf": (
        r"%[A-Z][A-Z_]{2,40}%?|(?<![0-9])%[A-Za-z_]{3,40}%(?![A-Za-z0-9%])|%%"
        rf"|(?<![0-9])(?:{printf.IN_TEXT}|%L?n(?![A-Za-z]))|%L?[1-9](?![0-9])"
    ),
    "braces": (
        r"\{\{[^{}]{1,100}\}\}|\{%[^{}]{1,200}%\}|[$%#]?\{\$?[A-Za-z0-9_.\[\]-]{0,60}"
        r"(?:![rsa])?(?::[^{}\s]{0,30}|, ?(?:number|date|time)[^{}]{0,30})?\}"
    ),
    "variable": rf"\$(?:\({_NAME}{{1,40}}\)|\[{_NAME}{{1,40}}\]|[A-Z][A-Z0-9_]{{1,40}}\$?)",
    "hashed_name": rf"#[A-Za-z]{_NAME}{{1,40}}#",  # as in `#Target# is stunned`
    "entity": r"&(?:[A-Za-z][A-Za-z0-9.]{1,30}|#[0-9]{1,7}|#x[0-9A-Fa-f]{1,6});|&&",
    "escape": r"\\[nt](?![a-z]{2,30}\{)",  # but not TeX's `\textbf{`
    "escaped_identifier": rf"(?<!{_NAME}){_NAME}{{0,60}}(?:\\_[A-Za-z0-9]{{1,60}}){{1,20}}",
    "appended_key": r"[(（][&_~][A-Za-z0-9][)）]",
    # A word with `&`, `~` or `_` in it, which may mark an access key; not `R&amp;D`.
    "marked_word": (
        rf"(?<!{_LETTER})(?<![0-9_&~])(?:{_LETTER}|[0-9]){{0,60}}"
        rf"(?:(?!&(?:#|[A-Za-z]{{2,6}};))[&~_](?:{_LETTER}|[0-9]){{0,60}}){{1,20}}"
    ),
    "number": _DIGIT_CODE,
}
# Every part begins so. Testing this first spares most characters the patterns above.
_POSSIBLE_START = r"(?=[<%{$#`&_~\\/(（:!\[.0-9]|www\.|https?:|(?<![A-Za-z])[\w.+-]{1,64}[@&~_\\:])"
_ALTERNATIVES = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items())
_MARKUP = re.compile(f"{_POSSIBLE_START}(?:{_ALTERNATIVES})")
_SIGN_OF_DIGIT_CODE = re.compile(r"[0-9][0-9.-]{4}")
_SIGN_OF_MARKUP = re.compile(r"[<%{$#`&_~@\\/\]]")
_KINDS = {
    **dict.fromkeys(["tag", "closed_tag", "phrase_tag", "inline_code", "comment"], Kind.TAG),
    "ruby": Kind.RUBY,
    "appended_key": Kind.ACCESS_KEY,
    "escape": Kind.BREAK,
    "number": Kind.NUMBER,
    **dict.fromkeys(["url", "email"], Kind.ADDRESS),
    **dict.fromkeys(["printf", "braces", "variable", "hashed_name", "entity"], Kind.PLACEHOLDER),
}

_TAG_NAME = re.compile(r"</?([\w:.-]+)")
_PHRASE_TAG = re.compile(r"(?=\{.*>|<.*\}).([\w^]+).")  # `{1>` or `<1}`
# XLIFF and TMX may write a pair as two elements with one number. Each half, with its opening one:
_HALVES = {"bpt": "bpt", "ept": "bpt", "bx": "bx", "ex": "bx", "sc": "sc", "ec": "sc"}
_PAIR_NUMBER = re.compile(r"""\s(rid|startRef|id?)\s*=\s*["']([^"']*)""")
_BREAKING_TAGS = frozenset(
    "br hr p div li ul ol dl dt dd table tr td th h1 h2 h3 h4 h5 h6 img title option".split()
)
# These do not part words even when their other half is a tag of another name, or is elsewhere.
_INLINE_TAGS = frozenset("a b i u s em strong span font sub sup g bx ex bpt ept sc ec sm".split())
# The reST roles whose content is words to translate. That of any other role is code.
_TEXT_ROLES = frozenset(
    ":term: :guilabel: :menuselection: :abbr: :dfn: :emphasis: :strong: :title:".split()
)
_LINK_TARGET = re.compile(r"\s?<[^<>]+>\Z")
_BEFORE_A_WORD = re.compile(r"[\s\"'’„“«(\[>-]")
KEY_MARK = re.compile("[&~_]")
_SHORTEST_IDENTIFIER_PART = 3  # letters: `Data_range` is two words, and `Cu_t` is one

_Found = tuple[int, int, Kind]


def may_hold_markup(text: str) -> bool:
    """A quick test: if False, the text has no protected part, unless it is a number."""
    return _SIGN_OF_MARKUP.search(text) is not None or "www." in text


def protected_parts(text: str) -> tuple[Protected, ...]:
    """The parts of the text that are not language, in order."""
    if not may_hold_markup(text) and not _SIGN_OF_DIGIT_CODE.search(text):
        return ()
    found = list(_recognise(text))
    return _paired(text, found) if found else ()


def _recognise(text: str) -> Iterator[_Found]:
    """The protected parts in order. A tag is still a TAG, whether or not it parts words."""
    closings: list[_Found] = []  # of the link or role whose words are being read
    position = 0
    while True:
        limit = closings[-1][0] if closings else len(text)
        match = _MARKUP.search(text, position, limit)
        if match is None and not closings:
            return
        if match is None:
            position = closings[-1][1]
            yield closings.pop()
        elif words := _enclosed_words(match):
            yield match.start(), words[0], Kind.TAG
            closings.append((words[1], match.end(), Kind.TAG))
            position = words[0]
        else:
            yield from _whole(match)
            position = match.end()


def _enclosed_words(match: re.Match[str]) -> tuple[int, int] | None:
    """The span of the words that a link or a role marks up, if it has any."""
    if match.lastgroup == "markdown_link":
        return match.span("label")
    group = {"role": "role_text", "rest_link": "link_text"}.get(match.lastgroup or "")
    if group is None:
        return None
    start, end = match.span(group)
    if target := _LINK_TARGET.search(match[group]):
        return (start, start + target.start()) if target.start() else None
    is_words = group == "link_text" or match["role_name"] in _TEXT_ROLES
    return (start, end) if is_words else None


def _whole(match: re.Match[str]) -> Iterator[_Found]:
    name = match.lastgroup or ""
    if name == "marked_word":
        yield from _key_or_identifier(match)
    else:
        yield *match.span(), _KINDS.get(name, Kind.CODE)


def _key_or_identifier(match: re.Match[str]) -> Iterator[_Found]:
    """`E&xit` has an access key, `auth_token` is code, and `R&D` and `_this_` are neither."""
    word = match[0]
    before, *after = KEY_MARK.split(word)
    if len(after) == 1 and _marks_key(before, word[len(before)], after[0]):
        mark = match.start() + len(before)
        is_emphasis = word[0] == "_" and re.search(r"\w_(?!\w)", match.string[mark : mark + 300])
        is_attached = not before and mark > 0 and not _BEFORE_A_WORD.match(match.string, mark - 1)
        if not is_emphasis and not is_attached:
            yield mark, mark + 1, Kind.ACCESS_KEY
    elif word.isascii() and ("_" in word.strip("_") or re.fullmatch(r"__[a-z]+__", word)):
        yield *match.span(), Kind.CODE


def _marks_key(before: str, mark: str, after: str) -> bool:
    if not after.isalpha() and not (after[:1].isalpha() and not before):
        return False
    if not before:
        return True
    if not before.isalpha() or not after[0].islower() or len(before) == len(after) == 1:
        return False
    if mark == "~":
        return True
    if all(len(part) >= _SHORTEST_IDENTIFIER_PART and _is_word(part) for part in (before, after)):
        return _is_word(before + after) and before.istitle()
    return (
        mark == "&"
        or before.istitle()
        or not (before + after).isascii()
        or _is_word(before + after)
    )


def _is_word(text: str) -> bool:
    """Whether it is an English word, as the parts of identifiers are in every language."""
    import simplemma

    return simplemma.is_known(text.lower(), "en")


def _paired(text: str, found: list[_Found]) -> tuple[Protected, ...]:
    """The parts, with each tag's partner, and with the kind that a tag turns out to have."""
    partners: dict[int, int] = {}
    unclosed: defaultdict[str, list[int]] = defaultdict(list)
    for index, (start, end, kind) in enumerate(found):
        if kind is not Kind.TAG:
            continue
        name, opens, closes = _tag_shape(text[start:end], unclosed[""])
        if opens:
            unclosed[name].append(index)
        elif closes and unclosed[name]:
            opening = unclosed[name].pop()
            partners[opening], partners[index] = index, opening
    parts = []
    for index, (start, end, kind) in enumerate(found):
        if kind is Kind.TAG:
            kind = _kind_of_tag(text[start:end], index in partners)
        parts.append(Protected(start, end, kind, partners.get(index)))
    return tuple(parts)


def _tag_shape(tag: str, open_links: list[int]) -> tuple[str, bool, bool]:
    """The tag's name, whether it opens, and whether it closes. Links and roles have no name."""
    if phrase_tag := _PHRASE_TAG.fullmatch(tag):
        return "{" + phrase_tag[1], tag.startswith("{"), tag.endswith("}")
    if not tag.endswith(">"):
        return "", not open_links, bool(open_links)
    name = _TAG_NAME.match(tag)
    if name and name[1] in _HALVES:
        opening = _HALVES[name[1]]
        numbers = dict(_PAIR_NUMBER.findall(tag.partition(">")[0]))
        number = next(
            (numbers[key] for key in ("rid", "startRef", "i", "id") if key in numbers), ""
        )
        return f"{opening} {number}", name[1] == opening, name[1] != opening
    if name is None or tag.endswith("/>") or tag.count("<") > 1:
        return "", False, False
    closes = tag.startswith("</")
    return name[1].lower(), not closes, closes


def _kind_of_tag(tag: str, has_partner: bool) -> Kind:
    name = _TAG_NAME.match(tag) if tag.endswith(">") else None
    if name is None:
        return Kind.TAG
    if name[1].lower() in _BREAKING_TAGS:
        return Kind.BREAK
    if has_partner or name[1].lower() in _INLINE_TAGS:
        return Kind.TAG
    is_bare = tag == f"<{name[1]}>"  # as in "Press <Enter>"
    return Kind.PLACEHOLDER if is_bare else Kind.BREAK
