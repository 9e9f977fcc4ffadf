"""What a command may write to, checked before it starts."""

import os
from argparse import Namespace
from pathlib import Path

from ..errors import InputError
from .options import Input, Output


def check_outputs(arguments: Namespace) -> None:
    """Refuse, before any work, an output that has no folder or that would replace an input."""
    values = [
        v
        for value in vars(arguments).values()
        for v in (value if isinstance(value, list) else [value])
    ]
    paths = [
        v for value in values for v in (value if isinstance(value, tuple) else [value]) if v != "-"
    ]
    inputs = [path for path in paths if isinstance(path, Input) and os.path.exists(path)]
    inputs += [
        Input(item) for path in inputs if os.path.isdir(path) for item in Path(path).iterdir()
    ]
    outputs = [path for path in paths if isinstance(path, Output)]
    if len({Path(path).resolve() for path in outputs}) < len(outputs):
        raise InputError("two outputs have the same name")
    for output in outputs:
        if os.path.isfile(output) and any(
            os.path.exists(p) and os.path.samefile(output, p) for p in inputs
        ):
            raise InputError("the output would replace an input; give it another name", output)
        if not Path(output).resolve().parent.is_dir():
            raise InputError("its folder does not exist", output)


class OutputFolder(Output):
    """A path that a command writes, and that may be a folder."""
