"""Filling the empty messages of a gettext catalogue, or revising its translations."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import IO

from ...markup import printf
from ...markup.recognising import protected_parts
from ..files import File
from .inline import Piece, tagged_text
from .jobs import Blank, Form, Translated
from .plurals import count_of, counted_by, serves_many, singular_form, usual_plural_forms
from .po import (
    ESCAPED,
    FIXED_COMMENT,
    MACHINE_COMMENT,
    NUMBERED_FORMATS,
    PRINTF_FORMATS,
    Message,
    read_catalogue,
    sources_of,
)

_ESCAPES = str.maketrans(
    {"\\": "\\\\", '"': '\\"', **{value: f"\\{letter}" for letter, value in ESCAPED.items()}}
)
_APOSTROPHES = re.compile("'{1,2}")
_FOR_PEOPLE = ("translator-credits", "translator_credits", "Your names", "Your emails")
_UTF8 = "text/plain; charset=UTF-8"


class PoJob:
    """A `Job` and a `Delivery` for a PO or POT file."""

    def __init__(self, file: File, encoding: str) -> None:
        self._catalogue = catalogue = read_catalogue(file, encoding)
        self._line_end = "\r\n" if catalogue.lines[0].endswith("\r") else "\n"
        self._replaced: dict[int, tuple[int, str]] = {}  # by first line: the end, the new lines
        self._fields: dict[str, str] = {}  # of the header, to be set once anything is filled
        self.languages = Counter(catalogue.languages for _ in catalogue.messages())

    def blanks(self, tgt_lang: str) -> Iterator[Blank]:
        """The messages with no translation at all, each with the forms that the language has."""
        catalogue = self._catalogue
        if not catalogue.languages[1]:
            self._fields["Language"] = tgt_lang.replace("-", "_")
        plural_forms = catalogue.field("Plural-Forms")
        for message in catalogue.messages():
            if any(message.translations) or message.strings["msgid"] in ("", *_FOR_PEOPLE):
                continue
            if (plural_forms or message.has_plural) and not count_of(plural_forms):
                plural_forms = usual_plural_forms(tgt_lang, catalogue.file)
                self._fields["Plural-Forms"] = plural_forms
            sources = _sources(message, plural_forms)
            line, fill = str(message.starts["msgid"] + 1), partial(self._fill, message, sources)
            forms = [Form([text]) for text in sources]
            if message.has_plural:
                forms = [
                    Form([text], counted_by(text, plural_forms, k))
                    for k, text in enumerate(sources)
                ]
            yield Blank(line, catalogue.languages, forms, fill, message.max_length)

    def _fill(
        self,
        message: Message,
        sources: list[str],
        translations: list[list[Piece]],
        _: object,
        note: str,
    ) -> bool:
        lines = []
        for form, (source, pieces) in enumerate(zip(sources, translations)):
            text = _with_sound_directives(tagged_text(pieces), source, message.flags)
            if text is None:
                return False
            if "java-format" in message.flags and "'{" not in source.replace("''", ""):
                text = _APOSTROPHES.sub("''", text)  # a single one would begin a quotation
            lines += _string_lines(f"msgstr[{form}]" if message.has_plural else "msgstr", text)
        opening = self._catalogue.lines[message.first_line : message.translation_line]
        opening = _marked_as_fuzzy([line.removesuffix("\r") for line in opening], message)
        opening = opening if MACHINE_COMMENT in opening else [MACHINE_COMMENT, *opening]
        if note:
            opening.insert(opening.index(MACHINE_COMMENT) + 1, f"# {' '.join(note.split())}")
        self._replaced[message.first_line] = message.end_line, self._ended(opening + lines)
        return True

    def translated(self, languages: tuple[str, str]) -> Iterator[Translated]:
        """The messages that have a translation, even a fuzzy one."""
        catalogue = self._catalogue
        for message in catalogue.messages():
            texts = message.translations
            if any(texts) and message.strings["msgid"] not in _FOR_PEOPLE:
                forms = zip(sources_of(message, len(texts), catalogue.field("Plural-Forms")), texts)
                yield Translated(
                    str(message.starts["msgid"] + 1),
                    catalogue.languages,
                    list(forms),
                    partial(self._revise, message),
                    "read-only" in message.flags,  # Weblate's flag
                    message.max_length,
                )

    def _revise(self, message: Message, texts: list[str], note: str) -> bool:
        lines = []
        for form, text in enumerate(texts):
            if "java-format" in message.flags and "'{" not in text.replace("''", ""):
                text = _APOSTROPHES.sub("''", text)
            lines += _string_lines(f"msgstr[{form}]" if message.has_plural else "msgstr", text)
        opening = self._catalogue.lines[message.first_line : message.translation_line]
        opening = _marked_as_fuzzy([line.removesuffix("\r") for line in opening], message)
        comment = f"{FIXED_COMMENT} {' '.join(note.split())}"
        self._replaced[message.first_line] = (
            message.end_line,
            self._ended([comment, *opening, *lines]),
        )
        return True

    def write(self, stream: IO[bytes]) -> None:
        """In the file's own encoding or, if that cannot hold the translations, in UTF-8."""
        catalogue, codec = self._catalogue, self._catalogue.codec
        fields = self._fields if self._replaced else {}
        if self._replaced and not (catalogue.charset and self._fits_its_encoding()):
            fields, codec = {**fields, "Content-Type": _UTF8}, codecs.lookup("utf-8")
        else:
            stream.write(catalogue.mark)
        stream.writelines(codecs.iterencode(self._texts(fields), codec.name))

    def _fits_its_encoding(self) -> bool:
        try:
            for _, text in self._replaced.values():
                self._catalogue.codec.encode(text)
        except UnicodeEncodeError:
            return False
        return True

    def _texts(self, fields: dict[str, str]) -> Iterator[str]:
        """The file in parts."""
        lines, header, replaced = self._catalogue.lines, self._catalogue.header, self._replaced
        if fields and header:
            new = _string_lines("msgstr", _with_fields(header.translations[0], fields))
            replaced = {**replaced, header.translation_line: (header.end_line, self._ended(new))}
        elif fields:
            yield self._ended(['msgid ""', *_string_lines("msgstr", _with_fields("", fields)), ""])
        position = 0
        for start in sorted(replaced):
            yield from (f"{line}\n" for line in lines[position:start])
            position, text = replaced[start]
            yield text
        yield from (f"{line}\n" for line in islice(lines, position, len(lines) - 1))
        yield from lines[max(position, len(lines) - 1) :]

    def _ended(self, lines: Iterable[str]) -> str:
        return "".join(line + self._line_end for line in lines)


def _sources(message: Message, plural_forms: str) -> list[str]:
    """What to translate for each form. Russian's form for 1 is also 21's, so it needs the `%d`."""
    singular = message.strings["msgid"]
    if not message.has_plural:
        return [singular]
    plural, count = message.strings["msgid_plural"], count_of(plural_forms)
    sources = [plural] * count
    form = singular_form(plural_forms)
    has_number = len(protected_parts(singular)) >= len(protected_parts(plural))
    if count > 1 and form < count and (has_number or not serves_many(plural_forms, form)):
        sources[form] = singular
    return sources


def _with_sound_directives(text: str, source: str, flags: set[str]) -> str | None:
    """The text with its `%` directives numbered if they moved; None if printf would misread it."""
    if not flags & PRINTF_FORMATS:
        return text
    wanted, found = (printf.IN_FORMAT_STRING.findall(each) for each in (source, text))
    if sorted(wanted) != sorted(found):
        return None
    wanted, found = (
        [d for d in each if not printf.names_its_argument(d)] for each in (wanted, found)
    )
    if wanted == found:
        return text
    if not flags & NUMBERED_FORMATS or "*" in "".join(wanted):
        return None
    unused = list(enumerate(wanted, 1))

    def numbered(directive: re.Match[str]) -> str:
        for number, spelling in unused:
            if spelling == directive[0]:
                unused.remove((number, spelling))
                return f"%{number}${spelling[1:]}"
        return directive[0]

    return printf.IN_FORMAT_STRING.sub(numbered, text)


def _string_lines(keyword: str, text: str) -> list[str]:
    """A keyword and its string, which starts a new line after each line break, as gettext's do."""
    parts = [f'"{part.translate(_ESCAPES)}"' for part in re.findall(r".+\n?|\n", text)]
    return [f"{keyword} {parts[0]}"] if len(parts) == 1 else [f'{keyword} ""', *parts]


def _marked_as_fuzzy(lines: list[str], message: Message) -> list[str]:
    """A message's lines up to its translation, with the flag `fuzzy`."""
    if "fuzzy" not in message.flags:
        # The flags come after the other comments, and before the previous msgid.
        at = next(k for k, line in enumerate(lines) if re.match(r"\s*(#,|#\||msg)", line))
        if lines[at].startswith("#,"):
            lines[at] = "#, fuzzy," + lines[at][2:]
        else:
            lines.insert(at, "#, fuzzy")
    return lines


def _with_fields(header: str, fields: dict[str, str]) -> str:
    lines = header.removesuffix("\n").split("\n") if header else []
    for key, value in fields.items():
        places = [k for k, line in enumerate(lines) if line.lower().startswith(f"{key.lower()}:")]
        at = places[0] if places else len(lines)
        lines[at : at + 1] = [f"{key}: {value}"]
    return "".join(f"{line}\n" for line in lines)
