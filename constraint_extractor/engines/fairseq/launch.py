"""Finding fairseq and the plugin, and running their programs."""

import subprocess
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from ...children import module_command
from ...errors import InputError

PLUGIN = Path(__file__).resolve().parents[3] / "fairseq_plugin"
_GET_FAIRSEQ = (
    'this needs fairseq, which is not installed. In a checkout, run `pip install ".[fairseq]"`, '
    "or run the command as `scripts/run constraint-extractor ...`"
)


def require_fairseq() -> None:
    """Say how to get fairseq if it is not installed."""
    if not (find_spec("fairseq") and find_spec("sentencepiece")):
        raise InputError(_GET_FAIRSEQ)


def command(module: str, arguments: Iterable[object]) -> list[str]:
    """The command line that runs one of fairseq's or the plugin's programs.

    The program ends when this process does, however that ends.
    """
    require_fairseq()
    return module_command(module, arguments)


def run_logged(module: str, arguments: Iterable[object], log: Path) -> None:
    """Run such a program with its output in `log`. If it fails, the error is its last line."""
    with log.open("ab") as stream:
        status = subprocess.call(
            command(module, arguments), stdin=subprocess.DEVNULL, stdout=stream, stderr=stream
        )
    if status < 0:
        raise InputError(f"{module} was killed by signal {-status}, perhaps for lack of memory")
    if status:
        last = log.read_text(encoding="utf-8", errors="replace").strip().rsplit("\n", 1)[-1]
        raise InputError(f"{module} failed: {last.removeprefix('error: ')}")
