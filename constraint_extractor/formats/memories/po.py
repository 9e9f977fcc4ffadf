"""Gettext catalogues: PO and POT files."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ...errors import InputError, naming
from ..files import DEFAULT_ENCODING, File, byte_order_mark, decode, read_bytes
from ..languages import ENGLISH, Declared, Wanted
from .jobs import MAX_JOB_BYTES
from .plurals import counted_by, serves_many, singular_form
from .units import FUZZY, MACHINE, TRANSLATED, Conditions, Part, RawUnit

USUAL_SOURCE = ENGLISH  # by custom, a msgid is English
MACHINE_COMMENT = "# Machine translation"  # with the flag `fuzzy`, it marks what we filled in
FIXED_COMMENT = (
    "# Terms fixed:"  # with that flag, it opens our note on a translation that we changed
)
NUMBERED_FORMATS = {"c-format", "objc-format", "php-format", "awk-format"}  # these have `%2$s`
PRINTF_FORMATS = NUMBERED_FORMATS | {
    f"{language}-format" for language in ("python", "perl", "javascript", "ruby", "lua")
}
_MAX_LENGTH = re.compile(r"max-length: ?([0-9]{1,6})")  # Weblate's flag
_CHARSET = re.compile(
    rb'^(?:msgstr )?"[^\n]*Content-Type:[^\n"]*charset= ?([\w.:-]+)', re.MULTILINE
)
_NO_CHARSET = {"charset", "ascii", "us-ascii"}  # what templates declare
_STRING = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"')
# As gettext has it, a keyword's strings may stand beside it, or on the lines that follow, or both.
_LINE = re.compile(
    r"(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d{1,2}\s*\])?)?"
    rf"(?P<strings>(?:\s*{_STRING.pattern})*)\s*(?:(?<=[\"\s])#.*)?"
)
_ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\(.)")
ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}


@dataclass
class Message:
    """An entry of a catalogue. Lines count from 0."""

    first_line: int  # with its comments
    strings: dict[str, str] = field(default_factory=dict)  # by keyword, such as `msgstr[0]`
    starts: dict[str, int] = field(default_factory=dict)  # the line of each keyword
    end_line: int = 0  # the one after its last
    comments: list[str] = field(default_factory=list)

    @property
    def translations(self) -> list[str]:
        """Its `msgstr`, or each plural form."""
        return [text for keyword, text in self.strings.items() if keyword.startswith("msgstr")]

    @property
    def is_header(self) -> bool:
        """Whether this is the entry that describes the file."""
        return not self.strings["msgid"] and "msgctxt" not in self.strings

    @property
    def has_plural(self) -> bool:
        """Whether it has a form for each number."""
        return "msgid_plural" in self.strings

    @property
    def translation_line(self) -> int:
        """The line of its first `msgstr`."""
        return min(line for keyword, line in self.starts.items() if keyword.startswith("msgstr"))

    @property
    def flags(self) -> set[str]:
        """Such as `c-format`, and `fuzzy` for a translation that gettext does not yet use."""
        lines = (line[2:] for line in self.comments if line.startswith("#,"))
        return {flag.strip() for line in lines for flag in line.split(",")}

    @property
    def max_length(self) -> int | None:
        """The most characters that its translation may have."""
        return next((int(m[1]) for m in map(_MAX_LENGTH.fullmatch, self.flags) if m), None)


@dataclass(frozen=True)
class Catalogue:
    """A PO file, with all that is needed to write it again as it was."""

    lines: list[str]  # each with its CR, if it has one
    codec: codecs.CodecInfo
    mark: bytes  # its byte-order mark, if it has one
    charset: str  # the header's, if the file was read in that
    file: File

    @cached_property
    def header(self) -> Message | None:
        """The first entry, if it describes the file."""
        first = next(_parse(self.lines, self.codec.name, self.file), None)
        return first if first and first.is_header else None

    def messages(self) -> Iterator[Message]:
        """The entries, without the header and the obsolete ones."""
        return (m for m in _parse(self.lines, self.codec.name, self.file) if not m.is_header)

    def field(self, key: str) -> str:
        """A value of the header, such as that of `Language`; empty if it has none."""
        text = self.header.translations[0] if self.header else ""
        found = re.search(rf"^{key}:(.*)", text, re.MULTILINE | re.IGNORECASE)
        return found[1].strip() if found else ""

    @cached_property
    def languages(self) -> Declared:
        """Those of `msgid` and of `msgstr`, as far as the header names them."""
        src, tgt = self.field("X-Source-Language"), self.field("Language")
        return (src if src not in ("", "C") else None), (
            tgt if tgt not in ("", "LANGUAGE") else None
        )


def read_catalogue(file: File, encoding: str) -> Catalogue:
    """The encoding is the one that the header declares, unless the user names another."""
    data = read_bytes(file, MAX_JOB_BYTES, "a PO file")
    found = _CHARSET.search(data)
    charset = found[1].decode() if found else ""
    if charset.lower() in _NO_CHARSET or encoding != DEFAULT_ENCODING:
        charset = ""
    with naming(file):
        texts, codec = decode([data], charset or encoding, file)
        lines = "".join(texts).split("\n")
    return Catalogue(lines, codec, byte_order_mark(data), charset, file)


def _parse(lines: list[str], encoding: str, file: File) -> Iterator[Message]:
    message: Message | None = None
    keyword = ""
    for number, whole in enumerate(lines):
        if not (line := whole.strip(" \t\r\ufeff")):
            continue
        found = _LINE.fullmatch(line)
        starts_entry = found["keyword"] in ("msgctxt", "msgid") if found else line.startswith("#")
        if message and starts_entry and keyword.startswith("msgstr"):
            yield message
            message, keyword = None, ""
        message = message or Message(number)
        if line.startswith("#~") and not keyword:  # obsolete, and so are the comments above it
            message = None
        elif line.startswith("#"):
            message.comments.append(line)
        elif found and _may_follow(own := "".join((found["keyword"] or "").split()), message):
            if own:
                keyword = own
                message.strings[keyword], message.starts[keyword] = "", number
            for string in _STRING.findall(found["strings"]):
                message.strings[keyword] += _unescape(string, encoding)
            message.end_line = number + 1
        else:
            raise InputError(f"not a PO file: {line[:40]!r} cannot stand here", file, number + 1)
    if message and keyword.startswith("msgstr"):
        yield message
    elif keyword:
        raise InputError("not a PO file: its last message has no msgstr", file)


def _may_follow(keyword: str, message: Message) -> bool:
    """Whether a line with this keyword, or with none, can come next."""
    if not keyword:
        return bool(message.strings)
    if keyword in message.strings:
        return False
    return ("msgid" in message.strings) != (keyword in ("msgctxt", "msgid"))


def _unescape(text: str, encoding: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if not escape[1]:
            return ESCAPED.get(escape[2], escape[2])
        numbers = escape[1].split("\\")[1:]
        values = (int(n[1:], 16) if n[0] == "x" else int(n, 8) % 256 for n in numbers)
        return bytes(values).decode(encoding, "replace")

    return _ESCAPE.sub(character, text) if "\\" in text else text


def sources_of(message: Message, count: int, plural_forms: str) -> list[str]:
    """The source of each of a message's `count` forms. A language's only form is a plural."""
    singular, plural = message.strings["msgid"], message.strings.get("msgid_plural")
    if plural is None:
        return [singular]
    form_of_one = singular_form(plural_forms) if count > 1 else None
    return [singular if form == form_of_one else plural for form in range(count)]


def read_po(file: File, wanted: Wanted, encoding: str) -> list[Part]:
    """A unit for each form of each message, named by the line of its `msgid`."""
    catalogue = read_catalogue(file, encoding)
    return [Part(catalogue.languages, _raw_units(catalogue), by_role=True)]


def _raw_units(catalogue: Catalogue) -> Iterator[RawUnit]:
    plural_forms = catalogue.field("Plural-Forms")
    for message in catalogue.messages():
        line, translations = message.starts["msgid"] + 1, message.translations
        is_fixed = any(comment.startswith(FIXED_COMMENT) for comment in message.comments)
        is_fuzzy = "fuzzy" in message.flags and (
            MACHINE_COMMENT in message.comments or not is_fixed
        )
        sources = sources_of(message, len(translations), plural_forms)
        for form, (src, tgt) in enumerate(zip(sources, translations)):
            src, tgt = src.replace("\n", " "), tgt.replace("\n", " ")
            conditions = _conditions(message, src, plural_forms, form)
            if not is_fuzzy or not tgt:
                yield RawUnit(src, tgt, line, TRANSLATED, conditions=conditions)
            elif MACHINE_COMMENT in message.comments:  # to be checked, but not to be learnt from
                yield RawUnit(src, "", line, MACHINE, (src, tgt), tgt, conditions)
            else:
                yield RawUnit(src, "", line, FUZZY, unused=tgt)


def _conditions(message: Message, src: str, plural_forms: str, form: int) -> Conditions | None:
    flags, context = message.flags, message.strings.get("msgctxt", "")
    if not (flags or context or message.has_plural):
        return None
    is_printf = True if flags & PRINTF_FORMATS else False if "no-c-format" in flags else None
    conditions = Conditions((), message.max_length, context, is_printf)
    if not message.has_plural:
        return conditions
    count = () if serves_many(plural_forms, form) else counted_by(src, plural_forms, form)
    return conditions._replace(examples=count, context=f"{context}[{form}]")
