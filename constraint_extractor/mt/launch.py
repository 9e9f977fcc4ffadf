"""Finding fairseq and the plugin, and running their programs."""

import subprocess
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from ..errors import InputError

PLUGIN = Path(__file__).resolve().parents[2] / "fairseq_plugin"
_GET_FAIRSEQ = (
    "this needs fairseq, which is not installed. Either run it from a checkout as "
    "`scripts/run constraint-extractor ...`, or install this package into an environment made by "
    "`conda create -n mt -c conda-forge python=3.10 fairseq=0.12.3 pytorch-cpu sentencepiece`, or "
    "on Python 3.12 run `pip install fairseq-fixed==0.12.3.1 sentencepiece`"
)


def require_fairseq() -> None:
    if not (find_spec("fairseq") and find_spec("sentencepiece")):
        raise InputError(_GET_FAIRSEQ)


def command(module: str, arguments: Iterable[object]) -> list[str]:
    """The command line that runs one of fairseq's or the plugin's programs."""
    require_fairseq()
    return [sys.executable, "-X", "utf8", "-m", module, *map(str, arguments)]


def run_logged(module: str, arguments: Iterable[object], log: Path) -> None:
    with log.open("ab") as stream:
        status = subprocess.call(command(module, arguments), stdout=stream, stderr=stream)
    if status:
        last = log.read_text(encoding="utf-8", errors="replace").strip().rsplit("\n", 1)[-1]
        raise InputError(f"{module} failed: {last}", log if log.suffix else None)
