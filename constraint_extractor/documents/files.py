"""Which files translate each other, and what languages they are in."""

import os
import re
import stat
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from ..errors import InputError, report_skipped
from ..formats.files import COMPRESSED, File
from ..formats.languages import ASK_FOR_LANGUAGES, SAMPLED, UNNAMED, Wanted
from ..formats.memories.folders import files_in
from ..formats.prose.reading import DOCUMENTS
from ..formats.sides import are_swapped, orient
from ..formats.tags import fit, short_tag
from ..languages.language import Language
from ..languages.scripts import guess

_LOCK_FILE = "~$"  # how the name starts that Word gives one, beside an open document
_LAST_TAG = re.compile(r"[-_. (]+([A-Za-z]{2}(?:[-_](?:[A-Z]{2}|[A-Za-z]{4}))?)\)?$")
_COUNTRIES = ("jp", "cn", "tw", "kr")  # which people write for their languages
_SURE_FIT = 2  # what `fit` gives for text that is in the language


def pair_files(src: File, tgt: File) -> tuple[list[tuple[File, File]], int]:
    """The two files, or the documents of two folders by name; and how many are of other kinds.

    A document that has no partner is reported.
    """
    if os.path.realpath(src) == os.path.realpath(tgt):
        raise InputError("the source and the target are the same; give each language its own", src)
    if not (os.path.isdir(src) or os.path.isdir(tgt)):
        return [(src, tgt)], 0
    for path in (src, tgt):
        if not stat.S_ISDIR(os.stat(path).st_mode):
            raise InputError("it is a file, and the other is a folder; give two of a kind", path)
    (sources, src_others), (targets, tgt_others) = _documents(src, tgt), _documents(tgt, src)
    pairs = []
    for key in (str, _without_suffix, _without_language):
        src_names, tgt_names = _only_ones(sources, key), _only_ones(targets, key)
        for shared in src_names.keys() & tgt_names.keys():
            pairs.append((src_names[shared], tgt_names[shared]))
            sources.remove(src_names[shared])
            targets.remove(tgt_names[shared])
    if not pairs:
        raise InputError(f"no document of {os.fspath(src)} has the name of one of {os.fspath(tgt)}")
    for folder, other, names in ((src, tgt, sources), (tgt, src, targets)):
        for name in sorted(names):
            cause = f"{os.fspath(other)} has no document of that name, or has several"
            report_skipped(InputError(cause, folder / name))
    return [(src / one, tgt / other) for one, other in sorted(pairs)], src_others + tgt_others


def name_languages(
    wanted: Wanted, paths: Sequence[File], texts: Sequence[Sequence[str]]
) -> tuple[str, str]:
    """By the flags; or else by names such as `report.de.md` and `de/`; or else by the text."""
    guesses = [guess(lines[:: len(lines) // SAMPLED + 1]) for lines in texts]
    if are_swapped(wanted, guesses):
        pair = f"{wanted.src or '…'}-{wanted.tgt or '…'}"
        raise InputError(f"the documents are not {pair}: --src and --tgt seem to be swapped")
    by_name = map(_language_by_name, paths, guesses)
    src, tgt = (flag or named for flag, named in zip((wanted.src, wanted.tgt), by_name))
    if not (src and tgt):
        (src, tgt), _ = orient(Wanted(), (src, tgt), guesses)
    if src in UNNAMED or tgt in UNNAMED:
        raise InputError(f"the text is not Japanese and English; {ASK_FOR_LANGUAGES}")
    if short_tag(src) == short_tag(tgt):
        raise InputError(f"both documents would be in {src}; {ASK_FOR_LANGUAGES}")
    return short_tag(src), short_tag(tgt)


def _documents(folder: File, other: File) -> tuple[set[Path], int]:
    """Their paths inside the folder. The other language's folder may lie in it, as `docs/ja/`."""
    files, others = files_in(folder, DOCUMENTS)
    names = {file.relative_to(folder) for file in files if not file.name.startswith(_LOCK_FILE)}
    root, inner = Path(folder).resolve(), Path(other).resolve()
    if inner.is_relative_to(root):
        names = {name for name in names if not (root / name).is_relative_to(inner)}
    return names, others


def _only_ones(names: set[Path], key: Callable[[Path], str]) -> dict[str, Path]:
    """Those that share their key with no other, by their keys."""
    by_key = defaultdict(list)
    for name in names:
        by_key[unicodedata.normalize("NFC", key(name)).casefold()].append(name)
    return {each: found[0] for each, found in by_key.items() if len(found) == 1}


def _without_suffix(path: Path) -> str:
    unpacked = path.with_suffix("") if path.suffix.lower() in COMPRESSED else path
    return str(unpacked.with_suffix(""))


def _without_language(path: Path) -> str:
    name = _without_suffix(path)
    tag = _LAST_TAG.search(name)
    is_language = tag and (Language.named(tag[1]) or tag[1].lower() in _COUNTRIES)
    return name[: tag.start()] if tag and is_language else name


def _language_by_name(path: File, guessed: str | None) -> str | None:
    """A name may look like a tag by chance, so the text must bear it out."""
    name = Path(path).name
    for ending in (name, name.rpartition(".")[0]):
        tag = _LAST_TAG.search(f".{ending}")
        if tag and Language.named(tag[1]) and fit(tag[1], guessed) == _SURE_FIT:
            return tag[1]
    return None
