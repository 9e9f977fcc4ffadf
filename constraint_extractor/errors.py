"""The one exception for a user's mistake."""

import os


class InputError(Exception):
    """Input that cannot be used. The message reads `file, line N: cause; remedy`."""

    def __init__(
        self, message: str, file: str | os.PathLike[str] | None = None, line: int | None = None
    ) -> None:
        place = [os.fspath(file)] if file is not None else []
        place += [f"line {line}"] if line is not None else []
        super().__init__(f"{', '.join(place)}: {message}" if place else message)
