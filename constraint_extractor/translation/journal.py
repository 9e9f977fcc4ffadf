"""What a long run has translated, on disk, so that the next run can go on where it was stopped."""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..corpus.cache import Cache, digest
from ..engines.engine import Output
from ..engines.options import Options
from ..errors import InputError
from .requests import Request
from .results import Outcome, Translation

_QUIET_SECONDS = 1.0  # a run that ends sooner writes nothing


def run_name(model: str, revision: str, options: Options) -> str:
    """A name for all that a translation depends on, but its line."""
    named = [model, *options.glossary, *options.fairseq_flags]
    paths = [
        Path(part) for text in map(os.fspath, named) for part in text.replace("=", ":").split(":")
    ]
    files = []
    for path in paths:
        with suppress(OSError):
            for file in sorted(path.iterdir()) if path == Path(model) and path.is_dir() else [path]:
                if file.is_file():
                    files.append((file.resolve(), file.stat().st_size, file.stat().st_mtime_ns))
    # These change how fast a run is, and not what it gives.
    speeds = dict.fromkeys(["threads", "batch_size", "max_tokens", "buffer_size"])
    return digest(model, revision, replace(options, **speeds), files)  # type: ignore[arg-type]


class Journal:
    """A file in the cache, with a line of JSON for each translation. It is deleted at the end.

    A run goes on without it if the cache cannot be written.
    """

    def __init__(self, name: str) -> None:
        self._name, self._started = name, time.monotonic()
        self._file: Path | None = None  # known once the run's first line is
        self._known: dict[str, Translation] = {}
        self._unwritten: list[str] = []

    def recall(self, requests: Sequence[Request]) -> dict[int, Translation]:
        """Those that an earlier run has translated, by their index."""
        if self._file is None:
            with suppress(OSError):
                self._file = Cache().journal(digest(self._name, _key(requests[0])))
                self._known = _read(self._file)
        keys = map(_key, requests) if self._known else ()
        return {k: self._known[key] for k, key in enumerate(keys) if key in self._known}

    def record(self, requests: Sequence[Request], translations: Sequence[Translation]) -> None:
        """Add these, in one write."""
        for request, each in zip(requests, translations):
            self._unwritten.append(
                json.dumps([_key(request), each.texts, each.outcome.name, each.cause])
            )
        if self._file and time.monotonic() - self._started > _QUIET_SECONDS:
            # The first line break ends a line that a killed run left unfinished.
            data = "".join(f"\n{line}" for line in self._unwritten).encode()
            self._unwritten.clear()
            with suppress(OSError, InputError):
                Cache().append(self._file, data)

    def finish(self) -> None:
        """The run is over, so nothing is left to go on with."""
        if self._file:
            with suppress(OSError):
                self._file.unlink()


def _key(request: Request) -> str:
    return digest(ascii(replace(request, segment=replace(request.segment, origin=None))))


def _read(file: Path) -> dict[str, Translation]:
    known = {}
    for line in file.read_bytes().splitlines():
        with suppress(ValueError, KeyError, TypeError):  # it was being written at the kill
            key, texts, outcome, cause = json.loads(line)
            known[key] = Translation(list(map(Output, texts)), Outcome[outcome], cause)
    return known
