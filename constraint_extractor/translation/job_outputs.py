"""Where a job's files are written, and keeping a file of people's translations from being lost."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..corpus.cache import Cache, digest
from ..errors import InputError, naming
from ..formats.files import File, as_list, open_bytes
from ..formats.languages import Wanted
from ..formats.memories.folders import TEMPLATE, files_in
from ..formats.memories.units import MACHINE, UNTRANSLATED
from ..formats.registry import JOBS, MEMORIES, Format, format_of
from ..formats.writing import is_stream
from ..phrasing import counted

_ANOTHER_NAME = "name another output; to go on with it, give it as --corpus"


def is_job(paths: File | Sequence[File], output: File | None = None) -> bool:
    """Whether these are XLIFF or PO files, or folders, that are to be written back as such.

    One file is, unless it goes to standard output or to a name such as `out.txt`.
    """
    paths = as_list(paths)
    if not output or not all(os.path.isdir(p) or format_of(p, JOBS) for p in paths):
        return False
    return not is_one_file(paths, output) or format_of(output, JOBS) is not None


def is_one_file(paths: Sequence[File], output: File) -> bool:
    """Whether the output is a file, and not a folder of them."""
    return len(paths) == 1 and not any(map(os.path.isdir, (paths[0], output)))


def output_names(paths: list[File], formats: Sequence[Format]) -> dict[File, Path]:
    """Each file's name inside an output folder. A template becomes a catalogue."""
    names: dict[File, Path] = {}
    for path in paths:
        if not os.path.isdir(path):
            names[path] = Path(Path(path).name)
            continue
        prefix = Path(path).resolve().name if len(paths) > 1 else ""
        for file in files_in(path, formats)[0]:
            names[file] = Path(prefix, file.relative_to(path))
    names = {f: n.with_suffix(".po") if n.suffix == TEMPLATE else n for f, n in names.items()}
    for name, count in Counter(names.values()).items():
        if count > 1:
            raise InputError(f"{count} files would be written as {name}; give their common folder")
    return names


def check_output(paths: Sequence[File], output: File, encoding: str) -> None:
    """Refuse a name that promises another format, and a file with translations that would go."""
    promised = format_of(output, MEMORIES)
    if not is_one_file(paths, output):
        if promised and not os.path.isdir(output):
            raise InputError("a folder or several files are written to a folder; name one", output)
    elif promised not in (format_of(paths[0], MEMORIES), None):
        raise InputError(f"it must be of the same format as {paths[0]}", output)
    elif os.path.isfile(output) and os.path.getsize(output) and not is_stream(output):
        _check_replaceable(output, paths[0], encoding)


def _check_replaceable(output: File, job: File, encoding: str) -> None:
    """What a machine wrote may be replaced, unless we know that it was edited afterwards."""
    written = None
    with suppress(OSError):
        written = _record_of(output).read_text()
    is_edited = written not in (None, _digest_of(output))
    form = format_of(job, MEMORIES)
    assert form

    def translations(file: File) -> Iterator[tuple[int, bool]]:
        for part in form.read(file, Wanted(), encoding):
            for unit in part.units:
                src, tgt = unit.tagged or unit[:2]
                if unit.state != UNTRANSLATED and (tgt := tgt or unit.unused):
                    yield hash((src, tgt)), unit.state == MACHINE

    try:
        work = {key for key, by_machine in translations(output) if is_edited or not by_machine}
    except InputError:
        raise InputError("it is not a job that we can read; name another output", output) from None
    with naming(job):
        lost = work.difference(key for key, _ in translations(job)) if work else ()
    if lost:
        cause = "it has been edited" if is_edited else f"it has {counted(len(lost), 'translation')}"
        raise InputError(f"{cause}, which would be lost; {_ANOTHER_NAME}", output)


def remember_written(output: File) -> None:
    """Note in the cache what a file was like, so that a later run can tell if it was edited."""
    if not is_stream(output):
        with suppress(OSError, InputError):
            record = _record_of(output)
            record.unlink(missing_ok=True)
            Cache().append(record, _digest_of(output).encode())


def _record_of(output: File) -> Path:
    return Cache().journal(digest(os.path.realpath(output)), "written")


def _digest_of(file: File) -> str:
    state = hashlib.blake2b()
    with open_bytes(file) as stream:
        for line in stream:
            state.update(line)
    return state.hexdigest()
