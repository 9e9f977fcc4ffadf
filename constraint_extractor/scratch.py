"""Locks on outputs, and scratch files and folders that do not outlive their run.

Each is a hidden `.constraint-extractor-ID.lock` file, which its run keeps locked, and for scratch
a `.constraint-extractor-ID.partial` beside it. The system frees a lock however a process ends, so
a lock file that can be locked is what a killed run left, and the next run removes it.
"""

import hashlib
import os
import re
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import InputError

if sys.platform != "win32":
    import fcntl

_ID_BYTES = 8
_ATTEMPTS, _PAUSE_SECONDS = 3, 0.05  # a run that looks for leftovers holds a lock for an instant
_SCRATCH_NAME = re.compile(r"\.constraint-extractor-[0-9a-f]{16}\.(lock|partial)")
_holders: dict[Path, int] = {}  # for each lock file that this process holds, the thread that does
_swept: set[Path] = set()


def is_scratch(path: Path) -> bool:
    """Whether this is a lock or a piece of scratch, of this run or another."""
    return bool(_SCRATCH_NAME.fullmatch(path.name))


@contextmanager
def scratch_path(parent: Path) -> Iterator[Path]:
    """An unused path in `parent`. The file or folder that is there at the end is removed."""
    if parent not in _swept:  # once, or writing n files would list the folder n times
        _swept.add(parent)
        remove_leftovers(parent)
    while True:
        lock = _lock_file(parent, os.urandom(_ID_BYTES).hex())
        with _holding(lock, mode=0o600) as held:
            if held:  # it is not if another run's sweep has met it in this instant
                yield lock.with_suffix(".partial")
                return


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """An empty folder that only its owner can read, by default among the temporary files."""
    with scratch_path(parent or Path(tempfile.gettempdir())) as folder:
        folder.mkdir(mode=0o700)
        yield folder


@contextmanager
def reserved(output: Path, lock_folder: Path) -> Iterator[None]:
    """Keep other runs and threads from `output`, or refuse if one of them has it already."""
    lock_folder = lock_folder.resolve()
    name = os.path.relpath(output.resolve(), lock_folder)
    identifier = hashlib.blake2b(os.fsencode(name), digest_size=_ID_BYTES).hexdigest()
    lock = _lock_file(lock_folder, identifier)
    if _holders.get(lock) == threading.get_ident():
        yield
        return
    attempts = 0 if lock in _holders else _ATTEMPTS  # on NFS, threads share their locks
    for _ in range(attempts):
        with _holding(lock) as held:
            if held:
                remove_leftovers(lock_folder)
                yield
                return
        time.sleep(_PAUSE_SECONDS)
    raise InputError("another run is writing this; wait, or name another output", output)


def remove_leftovers(folder: Path) -> None:
    """Remove the locks and the scratch that killed runs have left in `folder`."""
    for lock in locks_in(folder):
        if lock not in _holders:
            # Letting go of a lock removes it. Another user's cannot be opened, and stays.
            with suppress(OSError), _holding(lock, without_support=False):
                pass


def locks_in(folder: Path) -> list[Path]:
    """The lock files in `folder`, held or left over."""
    return list(filter(is_scratch, folder.absolute().glob(".constraint-extractor-*.lock")))


def _lock_file(folder: Path, identifier: str) -> Path:
    return folder.absolute() / f".constraint-extractor-{identifier}.lock"


@contextmanager
def _holding(lock: Path, mode: int = 0o666, without_support: bool = True) -> Iterator[bool]:
    """Yields whether the lock could be had, and if so removes it and its scratch afterwards.

    Where the file system has no locks, the answer is `without_support`.
    """
    descriptor = os.open(lock, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), mode)
    with open(descriptor, "rb") as file:
        if not (_acquire(descriptor, without_support) and _is_still_named(descriptor, lock)):
            yield False
            return
        _holders[lock] = threading.get_ident()
        try:
            yield True
        finally:
            del _holders[lock]
            _remove(lock.with_suffix(".partial"))
            if sys.platform == "win32":
                file.close()  # an open file cannot be removed there
            lock.unlink(missing_ok=True)


def _acquire(descriptor: int, without_support: bool) -> bool:
    if sys.platform == "win32":
        return without_support
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        return without_support
    return True


def _is_still_named(descriptor: int, lock: Path) -> bool:
    """The holder before us may have removed the file since we opened it."""
    try:
        return os.path.samestat(os.fstat(descriptor), lock.stat())
    except FileNotFoundError:
        return False


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
