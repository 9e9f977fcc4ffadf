"""Translating with a fairseq model through the plugin."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from ..formats.constraints import format_line
from ..formats.files import File, write_lines
from ..formats.outputs import parse_fairseq
from ..formats.records import Sentence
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
) -> tuple[list[str], str]:
    """The same through the real `fairseq-interactive`; and all that it printed."""
    arguments = [*fairseq_arguments(folder, list(flags)), "--user-dir", PLUGIN]
    printed = list(_run(command("fairseq_cli.interactive", arguments), lines))
    numbered = parse_fairseq(printed)
    return [numbered[k] for k in sorted(numbered)], "\n".join(printed)


def _run(program: list[str], lines: Iterable[str | Sentence] | None) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        if lines is not None:
            write_lines(
                Path(folder) / "input", (x if isinstance(x, str) else format_line(x) for x in lines)
            )
            program = [*program, "--input", str(Path(folder) / "input")]
        with subprocess.Popen(
            program, stdout=subprocess.PIPE, env={"LOGLEVEL": "ERROR", **os.environ}
        ) as process:
            try:
                yield from (line.decode().removesuffix("\n") for line in process.stdout or ())
            except BaseException:
                process.kill()
                raise
        if process.returncode:
            raise InputError("fairseq stopped, for the reason above")
