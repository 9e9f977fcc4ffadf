"""The memories that a folder holds."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...errors import InputError
from ...languages.language import Language
from ..files import File, suffix
from ..registry import Format, format_of

TEMPLATE = ".pot"


def files_in(folder: File, formats: Sequence[Format]) -> tuple[list[Path], int]:
    """The files of these formats at any depth, in order; and how many others there are.

    Hidden files do not count. Beside catalogues, a template only repeats their sources.
    """
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    usable = sorted(path for path in found if format_of(path, formats))
    if any(suffix(path) == ".po" for path in usable):
        usable = [path for path in usable if suffix(path) != TEMPLATE]
    if not usable:
        endings = ", ".join(ending for each in formats for ending in each.suffixes)
        raise InputError(f"the folder has no file that ends in {endings}", folder)
    return usable, len(found) - len(usable)


def language_by_path(file: File) -> str | None:
    """What a name such as `de.po`, `app.de.po` or `de/LC_MESSAGES/app.po` says of a catalogue.

    In a folder, it keeps one whose header names no language apart from the other languages'.
    """
    path = Path(file)
    if path.suffix != ".po":
        return None
    folder = path.parent.parent if path.parent.name == "LC_MESSAGES" else path.parent
    names = path.stem.rpartition(".")[2], folder.name
    if folder != path.parent:
        names = names[::-1]
    return next(filter(Language.named, names), None)


def _raise(error: OSError) -> None:
    raise error
