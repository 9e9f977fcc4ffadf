"""Results on disk, named by a digest of everything that they were made from.

So a changed input never meets a stale result, and an interrupted run finds what it had finished.
The cache holds users' text, so only its owner can read it.
"""

import atexit
import functools
import hashlib
import math
import os
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .. import __version__
from ..cache_folders import FOLDER_NAME, OWNER_ONLY, default_folder
from ..errors import InputError
from ..formats.arrays import DAMAGE, flatten, restore
from ..formats.writing import write_bytes
from ..scratch import locks_in, remove_leftovers, scratch_path

DEFAULT_GIGABYTES = 10
_SIZE_VARIABLE = "CONSTRAINT_EXTRACTOR_CACHE_GB"
_MARKER = ".constraint-extractor-cache"  # in each folder of entries; no other folder is pruned
_ENTRY_NAME = re.compile(r"[0-9a-f]{32}\.(?:npz|jsonl)")


def digest(*parts: object) -> str:
    """A name for strings, numbers and dataclasses of them."""
    state = hashlib.blake2b(digest_size=16)
    for part in (__version__, *parts):
        data = (part if isinstance(part, str) else repr(part)).encode()
        state.update(len(data).to_bytes(8, "little") + data)
    return state.hexdigest()


@dataclass(frozen=True)
class Stored[T]:
    """A dataclass of arrays, on disk or, if small, in hand. Cheap to send to a worker."""

    kind: type[T]
    key: str
    place: Path | T

    def load(self) -> T:
        """The result itself."""
        if not isinstance(self.place, Path):
            return self.place
        try:
            with self.place.open("rb") as stream, np.load(stream) as arrays:
                return restore(self.kind, arrays)
        except (OSError, *DAMAGE):
            message = "this cache entry was damaged or deleted during the run; run again"
            raise InputError(message, self.place) from None


@dataclass(frozen=True)
class Cache:
    """A folder of results. With no folder, results are held in memory.

    The folder is pruned when the process that made this object ends.
    """

    folder: Path | None = field(default_factory=default_folder)
    _process: int = field(default_factory=os.getpid, init=False, repr=False, compare=False)

    def has(self, kind: type, key: str) -> bool:
        """Whether there is a result named `key`. It may be damaged."""
        path = self._path(kind, key)
        return path is not None and path.is_file()

    def find[T](self, kind: type[T], key: str) -> Stored[T] | None:
        """The result named `key`, if it is there and whole."""
        path = self._path(kind, key)
        return Stored(kind, key, path) if path and self.recall(kind, key) is not None else None

    def recall[T](self, kind: type[T], key: str) -> T | None:
        """The same, loaded."""
        path = self._path(kind, key)
        if path is None or not path.is_file():
            return None
        with suppress(OSError):  # a cache that cannot be written can still be read
            self._start_using()
            path.touch()  # pruning goes by the time of the last use
        try:
            return Stored(kind, key, path).load()  # a zip archive has a checksum for each array
        except InputError:
            return None

    def get[T](self, kind: type[T], key: str, make: Callable[[], T]) -> Stored[T]:
        """The result named `key`, made now if it is absent or damaged."""
        path = self._path(kind, key)
        if path is None:
            return Stored(kind, key, make())
        self._start_using()
        _make_entry_folder(path.parent)
        if not self.find(kind, key):
            arrays = flatten(make())
            with write_bytes(path, private=True) as stream:
                np.savez(stream, allow_pickle=False, **arrays)
        return Stored(kind, key, path)

    def journal(self, key: str, kind: str = "journal") -> Path:
        """The file named `key` to which a run adds its results as it goes. It may not exist."""
        return Path(self.folder or default_folder()).resolve() / kind / f"{key}.jsonl"

    def append(self, journal: Path, data: bytes) -> None:
        """Add to a journal."""
        self._start_using()
        _make_entry_folder(journal.parent)
        journal.touch(0o600)
        with journal.open("ab") as stream:
            stream.write(data)

    def __getstate__(self) -> dict[str, Any]:
        """A worker is about to fill the cache on behalf of this process."""
        with suppress(OSError):
            self._start_using()
        return vars(self)

    def _start_using(self) -> None:
        if self.folder and self._process == os.getpid():
            _hold_until_exit(Path(self.folder).resolve())

    def _path(self, kind: type, key: str) -> Path | None:
        return self.folder and Path(self.folder).resolve() / kind.__name__.lower() / f"{key}.npz"


def is_cache(folder: Path) -> bool:
    """Whether a cache has been kept in this folder."""
    return any(folder.glob(f"*/{_MARKER}")) or bool(locks_in(folder))


def prune(folder: Path, limit: float) -> None:
    """Delete the entries that were used longest ago, until `limit` bytes are left.

    Those that were used since a run that is still going began are spared.
    """
    remove_leftovers(folder)
    in_use_since = min((lock.stat().st_mtime for lock in locks_in(folder)), default=math.inf)
    entries = []
    for marker in folder.glob(f"*/{_MARKER}"):
        remove_leftovers(marker.parent)
        files = (file for file in marker.parent.iterdir() if _ENTRY_NAME.fullmatch(file.name))
        entries += [(file, file.stat()) for file in files]
    size = sum(status.st_size for _, status in entries)
    for file, status in sorted(entries, key=lambda entry: entry[1].st_mtime):
        if size <= limit or status.st_mtime >= in_use_since:
            break
        file.unlink(missing_ok=True)
        size -= status.st_size


@functools.cache
def _hold_until_exit(folder: Path) -> None:
    """Keep a lock in `folder`, whose time tells other runs what to spare; then prune."""
    limit = _size_limit()
    folder.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
    if folder.name == FOLDER_NAME and folder.parent.name == ".cache":
        folder.chmod(OWNER_ONLY)  # any other folder may be one that the user shares on purpose
    stack = ExitStack()
    stack.enter_context(scratch_path(folder))

    def leave() -> None:
        with suppress(OSError):  # the folder may be gone, or another run may be pruning it
            stack.close()
            prune(folder, limit)

    atexit.register(leave)


def _size_limit() -> float:
    text = os.environ.get(_SIZE_VARIABLE) or DEFAULT_GIGABYTES
    try:
        return float(text) * 1e9
    except ValueError:
        raise InputError(f"{_SIZE_VARIABLE} must be a number of gigabytes, not {text}") from None


def _make_entry_folder(folder: Path) -> None:
    if not (folder / _MARKER).exists():
        folder.parent.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
        folder.mkdir(OWNER_ONLY, exist_ok=True)
        folder.chmod(OWNER_ONLY)  # it may hold entries of the first release, which were public
        (folder / _MARKER).touch(0o600)
