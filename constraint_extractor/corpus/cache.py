"""Results on disk, named by a digest of everything that they were made from.

So a changed input never meets a stale result, and an interrupted run finds what it had finished.
"""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from .. import __version__
from ..formats.arrays import flatten, restore
from ..formats.writing import write_bytes

T = TypeVar("T")


def digest(*parts: object) -> str:
    """A name for strings, numbers and dataclasses of them."""
    state = hashlib.blake2b(digest_size=16)
    for part in (__version__, *parts):
        data = (part if isinstance(part, str) else repr(part)).encode()
        state.update(len(data).to_bytes(8, "little") + data)
    return state.hexdigest()


def default_folder() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("CONSTRAINT_EXTRACTOR_CACHE") or base / "constraint-extractor")


@dataclass(frozen=True)
class Stored(Generic[T]):
    """A dataclass of arrays, on disk or, if small, in hand. Cheap to send to a worker."""

    kind: type[T]
    key: str
    place: Path | T

    def load(self) -> T:
        if not isinstance(self.place, Path):
            return self.place
        with np.load(self.place) as arrays:
            return restore(self.kind, arrays)


@dataclass(frozen=True)
class Cache:
    """A folder of results. With no folder, results are held in memory."""

    folder: Path | None = field(default_factory=default_folder)

    def find(self, kind: type[T], key: str) -> Stored[T] | None:
        path = self._path(kind, key)
        return Stored(kind, key, path) if path and path.exists() else None

    def get(self, kind: type[T], key: str, make: Callable[[], T]) -> Stored[T]:
        """The result named `key`, made now if it is not there."""
        path = self._path(kind, key)
        if path is None:
            return Stored(kind, key, make())
        if not path.exists():
            arrays = flatten(make())
            path.parent.mkdir(parents=True, exist_ok=True)
            with write_bytes(path) as stream:
                np.savez(stream, allow_pickle=False, **arrays)
        return Stored(kind, key, path)

    def _path(self, kind: type, key: str) -> Path | None:
        return self.folder and self.folder.resolve() / kind.__name__.lower() / f"{key}.npz"
