"""The one exception for a user's mistake, and how a command ends."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

STATUS_MISTAKE = 1
STATUS_INCOMPLETE = 3  # the command ran, and some lines failed or have findings


class InputError(Exception):
    """Input that cannot be used. It prints as `file, line N: cause; remedy`."""

    def __init__(
        self, message: str, file: str | os.PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(message, file, line)
        self.message, self.file, self.line = message, file, line

    def __str__(self) -> str:
        place = [os.fspath(self.file)] if self.file is not None else []
        place += [f"line {self.line}"] if self.line is not None else []
        return f"{', '.join(place)}: {self.message}" if place else self.message


@contextmanager
def naming(file: str | os.PathLike[str] | None = None, line: int | None = None) -> Iterator[None]:
    """Give an error from inside the place that it does not know."""
    try:
        yield
    except InputError as error:
        raise type(error)(error.message, error.file or file, error.line or line) from None
