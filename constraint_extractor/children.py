"""Child processes that end with their parent, even if that is killed with signal 9.

Run as a program, this module is the first thing in such a child.
"""

import ctypes
import os
import runpy
import signal
import sys
import threading
import time
from collections.abc import Iterable

_POLL_SECONDS = 0.2
_PR_SET_PDEATHSIG = 1  # from Linux's prctl.h


def module_command(module: str, arguments: Iterable[object]) -> list[str]:
    """The command line for `python -m MODULE ARGUMENTS`, as a child of this process."""
    return _command("module", [module, *arguments])


def program_command(arguments: Iterable[object]) -> list[str]:
    """The same for any other program. The thread that starts it must also wait for it."""
    if sys.platform != "linux":
        return list(map(str, arguments))
    return _command("program", arguments)


def end_with(parent: int) -> None:
    """From now on, end this process soon after the process `parent` does."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        os.kill(os.getpid(), signal.SIGKILL)

    # Linux's own signal would also come when the parent's thread ends, and that is too early.
    if sys.platform != "win32":
        threading.Thread(target=watch, name="watching the parent", daemon=True).start()


def _command(kind: str, arguments: Iterable[object]) -> list[str]:
    # By file, so that it is found from any working folder.
    start = "import runpy, sys; runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    python = [sys.executable, "-X", "utf8", "-c", start, __file__]
    return [*python, kind, str(os.getpid()), *map(str, arguments)]


def _main(kind: str, parent: str, *arguments: str) -> None:
    if kind == "module":
        end_with(int(parent))
        sys.argv = list(arguments)
        runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
        return
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() == int(parent):
        os.execvp(arguments[0], arguments)


if __name__ == "__main__":
    _main(*sys.argv[1:])
