"""Carrying a review over to a new glossary, and keeping a reviewed file from being replaced."""

import os
from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from ..formats.files import File, open_bytes
from ..formats.glossaries.reading import glossary_of, read_listing
from ..formats.glossaries.sheet import Fingerprint
from ..formats.glossaries.statuses import status_of, with_status
from ..formats.languages import Wanted
from ..formats.seal import is_intact, is_made_from
from ..records import Annotation, Entry, Glossary

Key = tuple[str, str]
_Row = tuple[Entry, Annotation]


def with_review(mined: Glossary, reviewed: Glossary) -> Glossary:
    """The mined rows with every decision, correction and note of an earlier, reviewed glossary.

    Rows that it lacks are marked as new. Those of its rows that someone wrote or decided on stay,
    at the end, even if they are no longer mined.
    """
    earlier = list(reviewed.rows())
    filled = {name for name in ("pos", "contexts") for e in reviewed.entries if getattr(e, name)}
    by_text: dict[Key, list[int]] = {}
    by_fingerprint: dict[Key, list[int]] = {}
    for number, (entry, annotation) in enumerate(earlier):
        by_text.setdefault(_folded(entry), []).append(number)
        if fingerprint := Fingerprint.parse(annotation.fingerprint):
            by_fingerprint.setdefault(_key(fingerprint), []).append(number)

    rows: list[_Row] = []
    carried: set[int] = set()
    mined_pairs = {(entry.src, entry.tgt) for entry in mined.entries}
    for entry, own_annotation in mined.rows():
        numbers = list(by_fingerprint.get(_key(Fingerprint.of(entry)), []))
        for number in by_text.get(_folded(entry), []):
            pair = _key(reviewed.entries[number])
            # A row that differs in case is this one, unless it is mined in its own right.
            if pair == _key(entry) or pair not in mined_pairs:
                numbers.append(number)
        if not numbers:
            rows.append((entry, own_annotation._replace(is_new=True)))
        for number in sorted(set(numbers) - carried):
            rows.append(_updated(*earlier[number], entry, filled))
        carried.update(numbers)
    for number, (entry, annotation) in enumerate(earlier):
        if number not in carried and _is_work(entry, annotation):
            rows.append((entry, annotation._replace(is_new=False)))

    headings = tuple(dict.fromkeys(mined.note_headings + reviewed.note_headings))
    tgt_lang = mined.tgt_lang or reviewed.tgt_lang
    return Glossary.of_rows(mined.src_lang, tgt_lang, dict.fromkeys(rows), headings)


def _key(row: Entry | Fingerprint) -> Key:
    return row.src, row.tgt


def _folded(entry: Entry) -> Key:
    return entry.src.casefold(), entry.tgt.casefold()


def _is_mined(entry: Entry) -> bool:
    """A candidate with no translation counts too."""
    return entry.is_mined or (not entry.tgt and entry.frequency is not None)


def _edits(entry: Entry, annotation: Annotation) -> dict[str, Any]:
    """The fields that a reviewer has changed, of those that mining fills anew."""
    mined, now = Fingerprint.parse(annotation.fingerprint), Fingerprint.of(entry)
    if mined is None:
        return {}
    names = ("variants", "everyday", "contexts") if mined.accuracy else ("variants",)
    return {
        name: getattr(entry, name) for name in names if getattr(mined, name) != getattr(now, name)
    }


def _has_edits(entry: Entry, annotation: Annotation) -> bool:
    """Contexts that are gone may have gone with their column."""
    return any(name != "contexts" or value for name, value in _edits(entry, annotation).items())


def _is_work(entry: Entry, annotation: Annotation) -> bool:
    """Whether someone wrote, corrected, judged or annotated the row."""
    is_marked = bool(status_of(entry) or annotation.notes)
    return is_marked or not _is_mined(entry) or _has_edits(entry, annotation)


def _updated(old: Entry, annotation: Annotation, new: Entry, filled: set[str]) -> _Row:
    """A reviewed row, with the new statistics if it still is what was mined.

    `filled` names the columns that the reviewed sheet uses. An empty cell elsewhere is no edit.
    """
    if not _is_mined(old) or not _is_mined(new):
        return old, annotation._replace(is_new=False)
    # A sheet of the first release had neither parts of speech nor fingerprints.
    pos = old.pos if "pos" in filled or annotation.fingerprint else new.pos
    edits = _edits(old, annotation)
    if "contexts" not in filled:
        edits.pop("contexts", None)
    entry = with_status(new, status_of(old))._replace(pos=pos, **edits)
    return entry, Annotation(annotation.notes, str(Fingerprint.of(new)))


def may_hold_work(glossary: Glossary) -> bool:
    """False for rows that are just as they were mined."""
    return any(_work(glossary)) or any(entry.pos for entry in glossary.entries)


def check_replaceable(file: File, glossary: Glossary, origin: str, is_export: bool) -> None:
    """Refuse to write `glossary` over a file that holds someone's work.

    `origin` names the sheets that it was made from, and `is_export` says that it is for a tool.
    """
    if not os.path.isfile(file) or not os.path.getsize(file):
        return
    remedy = "name another output, and keep its edits with --reviewed"
    with open_bytes(file) as stream:
        data = stream.read()
    is_untouched = is_intact(data)
    if is_untouched and origin and is_made_from(data, origin) and not is_export:
        return  # all of its work is still in those sheets, or was undone there
    try:
        listing = read_listing(file, Wanted())
    except InputError:
        cause = "it is not a glossary that we wrote, or it has edits"
        raise InputError(f"{cause}; {remedy}", file) from None
    old = glossary_of([listing])
    has_remarks = old.note_headings or any(map(status_of, old.entries))
    if is_export and listing.is_bare and not has_remarks:
        return  # an earlier export
    loses_work = bool(set(_work(old)) - set(_work(glossary))) or (is_export and any(_work(old)))
    is_from_a_sheet = is_untouched and not is_made_from(data, "")
    was_sealed = any(annotation.fingerprint for _, annotation in old.rows())
    is_edited = was_sealed and not is_untouched
    if loses_work or is_edited or (is_from_a_sheet and _loses_a_pos(old, glossary)):
        raise InputError(f"it has edits, which would be lost; {remedy}", file)


def _work(glossary: Glossary) -> Iterator[tuple[object, ...]]:
    for entry, annotation in glossary.rows():
        if _is_work(entry, annotation):
            yield entry.src, entry.tgt, status_of(entry), entry.variants, annotation.notes


def _loses_a_pos(old: Glossary, new: Glossary) -> bool:
    """Nothing else shows that a reviewer has changed a mined row's part of speech."""
    kept = {(entry.src, entry.tgt, entry.pos) for entry in new.entries}
    pairs = set(map(_key, new.entries))
    return any(_key(e) in pairs and (e.src, e.tgt, e.pos) not in kept for e in old.entries)
