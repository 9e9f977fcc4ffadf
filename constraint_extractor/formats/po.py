"""Gettext catalogues."""

from collections.abc import Iterator

import polib

from ..errors import InputError
from .files import File, read_lines


def read_po(file: File, encoding: str) -> Iterator[tuple[str | None, str | None, str, str]]:
    """(None, target language, source, target) of each message. A fuzzy one has no target."""
    text = "\n".join(read_lines(file, encoding))
    try:
        # The line end keeps polib from taking the text for a path.
        catalogue = polib.pofile(text + "\n", encoding="utf-8")
    except (OSError, ValueError, IndexError) as error:
        raise InputError(f"not a PO file: {error}", file) from None
    language = catalogue.metadata.get("Language") or None
    for entry in catalogue:
        if not entry.obsolete:
            forms = [entry.msgstr_plural[k] for k in sorted(entry.msgstr_plural)] or [entry.msgstr]
            for source, target in zip((entry.msgid, entry.msgid_plural), forms):
                yield None, language, source, "" if entry.fuzzy else target
