"""Translating a stream of lines: in this process, or through the real `fairseq-interactive`."""

import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..engines.fairseq.folder import fairseq_arguments
from ..engines.fairseq.launch import PLUGIN, command
from ..engines.options import Options
from ..errors import STATUS_INCOMPLETE, InputError
from ..formats.annotations.constraints import format_line
from ..formats.annotations.outputs import parse_fairseq
from ..formats.files import File
from ..records import Sentence
from .progress import Progress
from .results import Tally
from .translator import Translator

ANY_LENGTH = sys.maxsize - 3  # for `read_lines`: a line that is too long fails alone, later
BUFFER = 2000  # lines that are sorted by length together


def translate(
    folder: File, lines: Iterable[str | Sentence], flags: Sequence[object] = ()
) -> Iterator[str]:
    """A translation for each line of the `fairseq` format, with a model that `Translator` takes."""
    translator = Translator(folder, *flags)
    return translated(translator, lines, translator.options.buffer_size or BUFFER, Tally())


def translated(
    translator: Translator,
    lines: Iterable[str | Sentence],
    buffer_size: int,
    tally: Tally,
    progress: Progress | None = None,
) -> Iterator[str]:
    """Each line's translations, between tabs. `tally` is told what became of them."""
    for translations in translator.buffers(lines, buffer_size, progress):
        if progress:
            progress.clear()
        tally.add(translations)
        yield from ("\t".join(translation.texts) for translation in translations)


def run_interactive(
    folder: File, lines: Iterable[str | Sentence], flags: Sequence[str] = ()
) -> list[str]:
    """The same through `fairseq-interactive` and the plugin, for a folder made by `train-mt`."""
    arguments = fairseq_arguments(Path(folder), Options(fairseq_flags=flags), trained={})
    text = "".join(f"{line if isinstance(line, str) else format_line(line)}\n" for line in lines)
    program = command("fairseq_cli.interactive", [*arguments, "--user-dir", PLUGIN])
    done = subprocess.run(program, input=text.encode(), capture_output=True)
    for line in done.stderr.decode(errors="replace").splitlines():
        # fairseq has no setting to silence its running commentary.
        if " | INFO | " not in line and not line.startswith(("INFO:", "DEBUG:")):
            print(line, file=sys.stderr)
    if done.returncode not in (0, STATUS_INCOMPLETE):
        raise InputError("fairseq stopped, for the reason above")
    numbered = parse_fairseq(done.stdout.decode().split("\n"))
    return [numbered[k] for k in sorted(numbered)]
