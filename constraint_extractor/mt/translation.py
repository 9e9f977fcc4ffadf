"""Translating with a fairseq model through the plugin."""

import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from ..formats.constraints import format_line
from ..formats.files import File
from ..formats.outputs import parse_fairseq
from ..formats.writing import write_lines
from ..records import Sentence
from .folder import fairseq_arguments
from .launch import PLUGIN, command, require_fairseq


def translate(
    folder: File, lines: Iterable[str | Sentence] | None, flags: Sequence[str] = ()
) -> Iterator[str]:
    """A translation for each line of the `fairseq` format; with no `lines`, of standard input."""
    require_fairseq()
    fairseq_arguments(folder, list(flags))  # a wrong folder is told before torch starts
    return _run(command("fairseq_plugin.translate", [folder, *flags]), lines)


def run_interactive(
    folder: File, lines: Iterable[str | Sentence], flags: Sequence[str] = ()
) -> list[str]:
    """The same through the real `fairseq-interactive`."""
    arguments = [*fairseq_arguments(folder, list(flags)), "--user-dir", PLUGIN]
    numbered = parse_fairseq(_run(command("fairseq_cli.interactive", arguments), lines))
    return [numbered[k] for k in sorted(numbered)]


def _run(program: list[str], lines: Iterable[str | Sentence] | None) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        if lines is not None:
            write_lines(
                Path(folder) / "input", (x if isinstance(x, str) else format_line(x) for x in lines)
            )
            program = [*program, "--input", str(Path(folder) / "input")]
        with subprocess.Popen(program, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            relay = threading.Thread(target=_relay_messages, args=(process.stderr,))
            relay.start()
            try:
                yield from (line.decode().removesuffix("\n") for line in process.stdout or ())
            except BaseException:
                process.kill()
                raise
            finally:
                relay.join()
        if process.returncode:
            raise InputError("fairseq stopped, for the reason above")


def _relay_messages(stream: Iterable[bytes]) -> None:
    """All but fairseq's running commentary, which it has no setting to silence."""
    for line in stream:
        if b" | INFO | " not in line and not line.startswith((b"INFO:", b"DEBUG:")):
            print(line.decode(errors="replace"), end="", file=sys.stderr)
