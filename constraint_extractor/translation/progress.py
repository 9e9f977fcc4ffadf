"""Taking a long job in steps, and showing how far it has come."""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence

from tqdm import tqdm

from ..phrasing import counted

_FIRST_STEP = 4000  # characters
_STEP_SECONDS = 8.0  # about the most work that an interruption loses
_MOST_GROWTH = 8  # of a step, beside the one before
_QUIET_SECONDS = 3.0  # a run that ends sooner shows nothing
_LOG_SECONDS = 30.0  # between two lines of a log


class _Bar(tqdm):
    """tqdm's own lock is for processes. It would start one, which complains if we are killed."""

    _lock = threading.RLock()


def in_steps[Item](
    items: Sequence[Item], size_of: Callable[[Item], int]
) -> Iterator[Sequence[Item]]:
    """The items in runs that each take some seconds, judging by how long the last one took."""
    start, allowed = 0, float(_FIRST_STEP)
    while start < len(items):
        end, size = start, 0
        while end < len(items) and size < allowed:
            size += size_of(items[end]) + 1
            end += 1
        if len(items) - end < (end - start) // 2:  # too few would be left for a full step
            end = len(items)
        began = time.monotonic()
        yield items[start:end]
        growth = min(_STEP_SECONDS / max(time.monotonic() - began, 1e-3), _MOST_GROWTH)
        start, allowed = end, max(size * growth, _FIRST_STEP)


class Progress:
    """A bar on a terminal, and a line now and then in a log. `total` is None if it is not known."""

    def __init__(
        self,
        total: int | None = None,
        unit: str = "line",
        is_shown: bool = True,
        activity: str = "translating",
    ) -> None:
        self.total, self._unit, self._is_shown, self._activity = total, unit, is_shown, activity
        self._done = self._begun = self._recalled = 0
        self._started = time.monotonic()
        self._next_line = self._started + _QUIET_SECONDS
        self._bar = None
        if is_shown and sys.stderr.isatty():
            self._bar = _Bar(None, activity, total, False, unit=unit, delay=_QUIET_SECONDS)

    @property
    def is_long(self) -> bool:
        """Whether the run deserves a summary."""
        return self._is_shown and (self._recalled > 0 or self.seconds > _QUIET_SECONDS)

    @property
    def seconds(self) -> float:
        """Since it began."""
        return time.monotonic() - self._started

    def begin(self, count: int, recalled: int, is_last: bool) -> None:
        """So many more are to be translated, of which an earlier run has finished some."""
        self._begun += count
        if is_last:
            self.total = self._begun
        if recalled and self._is_shown and not self._recalled:
            self.say("going on from where an earlier run was stopped")
        self._recalled += recalled
        self.advance(recalled)

    def advance(self, count: int) -> None:
        """So many more are finished."""
        self._done += count
        if self._bar is not None:
            self._bar.total = self.total
            self._bar.update(count)
        elif self._is_shown and count and time.monotonic() > self._next_line:
            self._next_line = time.monotonic() + _LOG_SECONDS
            if self.total is None:
                self.say(f"{self._activity}: {counted(self._done, self._unit)} so far")
            elif self._done < self.total:
                self.say(f"{self._activity}: {self._done:,} of {counted(self.total, self._unit)}")

    def say(self, message: str) -> None:
        """Print a line, without breaking the bar."""
        _Bar.write(message, sys.stderr)

    def clear(self) -> None:
        """Take the bar off the screen, until it next advances."""
        if self._bar is not None:
            self._bar.clear()

    def close(self) -> str:
        """Remove the bar. Returns what a summary says of the run, in brackets."""
        if self._bar is not None:
            self._bar.close()
        earlier = f", {self._recalled:,} of them in an earlier run" if self._recalled else ""
        return f" ({self.seconds:,.0f} s{earlier})" if self.is_long else ""
