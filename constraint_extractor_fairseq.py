"""Lets fairseq, whose last release is of 2022, be imported with today's Python and torch.

`import fairseq` fails before a plugin can be loaded. So `constraint_extractor_fairseq.pth` has
Python import this module as it starts. It does nothing more until fairseq is imported.
"""

import sys

_FIRST_TO_FAIL = "fairseq.dataclass.utils"


class _Finder:
    """Finds that one module as Python would, and mends things once it has run."""

    def find_spec(self, name: str, path: list[str] | None, target: object = None) -> object:
        if name != _FIRST_TO_FAIL:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_mend(module: object) -> None:
                run(module)  # type: ignore[arg-type]
                _read_optional_types(vars(module))
                _do_without_torchscript()
                _start_processes_by_forking()

            spec.loader.exec_module = run_and_mend  # type: ignore[method-assign]
        return spec


def _read_optional_types(names: dict) -> None:
    """fairseq tells `Optional[int]` by how it prints, and it now prints as `int | None`."""
    from types import NoneType
    from typing import get_args

    interpret = names["interpret_dc_type"]

    def interpret_dc_type(field_type: object) -> object:
        members = get_args(field_type)
        return members[0] if NoneType in members else interpret(field_type)

    names["interpret_dc_type"] = interpret_dc_type


def _do_without_torchscript() -> None:
    """fairseq decorates five functions with `torch.jit.script`, which is gone and is not needed."""
    import torch

    vars(torch.jit).setdefault("script", lambda function: function)


def _start_processes_by_forking() -> None:
    """As Python did on Linux. Otherwise fairseq's import starts a process to watch over a lock."""
    import multiprocessing

    if sys.platform == "linux" and multiprocessing.get_start_method(allow_none=True) is None:
        multiprocessing.set_start_method("fork")


sys.meta_path.insert(0, _Finder())  # type: ignore[arg-type]
