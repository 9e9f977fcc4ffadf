"""XLIFF 1.2 and 2."""

from collections.abc import Iterator

from .files import File
from .xml import plain_text, records


def read_xliff(file: File) -> Iterator[tuple[str | None, str | None, str, str]]:
    """(source language, target language, source, target) of each segment."""
    for unit in records(file, ("xliff",), "trans-unit", "segment"):
        languages = (
            next((code for a in unit.iterancestors() if (code := a.get(old) or a.get(new))), None)
            for old, new in (("source-language", "srcLang"), ("target-language", "trgLang"))
        )
        source, target = plain_text(unit.find("{*}source")), plain_text(unit.find("{*}target"))
        yield next(languages), next(languages), source, target
