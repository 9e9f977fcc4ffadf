"""The one exception for a user's mistake, and how a command ends."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STATUS_MISTAKE = 1
STATUS_INCOMPLETE = 3  # the command ran, and some lines failed or have findings
is_incomplete = threading.Event()  # set once the running command is to end with that status


class InputError(Exception):
    """Input that cannot be used. It prints as `file, line N: cause; remedy`."""

    def __init__(
        self, message: str, file: str | os.PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(message, file, line)
        self.message, self.file, self.line = message, file, line

    @classmethod
    def of(cls, error: InputError | OSError, file: str | os.PathLike[str] | None) -> InputError:
        """Either kind of error as one of ours, about this file unless it names another."""
        if isinstance(error, InputError):
            return cls(error.message, error.file or file, error.line)
        return cls(error.strerror or str(error), error.filename or file)

    def __str__(self) -> str:
        place = [os.fspath(self.file)] if self.file is not None else []
        place += [f"line {self.line}"] if self.line is not None else []
        return f"{', '.join(place)}: {self.message}" if place else self.message


class ServerError(InputError):
    """A chat server cannot be used, so the whole run stops."""


def mark_incomplete() -> None:
    """Have the command end with status 3, even if the reader of its output goes away."""
    is_incomplete.set()


def report_skipped(error: InputError) -> None:
    """Say that the work goes on without a file."""
    logging.getLogger(__name__).warning("skipped %s", error)
    mark_incomplete()


@contextmanager
def naming(file: str | os.PathLike[str] | None = None, line: int | None = None) -> Iterator[None]:
    """Give an error from inside the place that it does not know."""
    try:
        yield
    except InputError as error:
        raise type(error)(error.message, error.file or file, error.line or line) from None
