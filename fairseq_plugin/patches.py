"""Every change that the plugin makes to fairseq, each with its reason."""

import argparse
import collections
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import torch
from fairseq import options
from fairseq.data import Dictionary
from fairseq.logging import meters

from constraint_extractor.formats.files import read_lines

TASK = "constrained_translation"


def apply() -> None:
    # Since torch 2.6 a checkpoint may hold only listed types. These hold data and run no code.
    if hasattr(torch.serialization, "add_safe_globals"):
        kept = [meters.AverageMeter, meters.StopwatchMeter, meters.TimeMeter, Dictionary]
        torch.serialization.add_safe_globals([argparse.Namespace, collections.defaultdict, *kept])
    # fairseq uses parts of Hydra that warn, at length, of their own age.
    warnings.filterwarnings("ignore", module=r"hydra\..*")
    warnings.filterwarnings("ignore", message=r"\s*'config' is validated against ConfigStore")
    # Importing fairseq-fixed sets the root logger to DEBUG, at which numba prints all it compiles.
    logging.getLogger("numba").setLevel(logging.WARNING)
    options.add_generation_args = _with_our_defaults(options.add_generation_args)


def _with_our_defaults(add_generation_args: Callable[..., Any]) -> Callable[..., Any]:
    """Make `--user-dir` alone select our search, for generation and never for training."""

    def add(parser: argparse.ArgumentParser) -> Any:
        group = add_generation_args(parser)
        chooser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        chooser.add_argument("--task", default=TASK)
        if (task := chooser.parse_known_args()[0].task) != TASK:
            print(f"--task {task}: fairseq's own search runs, not the plugin's", file=sys.stderr)
            return group
        parser.set_defaults(task=TASK)
        # fairseq's bare flag means "ordered", which ruins a list that is not in target order.
        parser._option_string_actions["--constraints"].const = "unordered"
        return group

    return add


def take_over_input(make_batches: Callable[..., Any], reporting: Callable[..., Any]) -> bool:
    """Have `fairseq-interactive` read and batch its input our way. False in any other program.

    Its reader strips a leading tab and ends a line at a lone CR. Its batcher cuts terms with the
    source's subword model, crashes on an empty one, and drops lines that are too long.
    """
    program: Any = sys.modules.get("fairseq_cli.interactive") or sys.modules["__main__"]
    if not hasattr(program, "buffered_read"):
        return False

    def buffered_read(file: str, size: int) -> Iterator[list[str]]:
        lines = read_lines(file, limit=sys.maxsize - 3)
        with reporting():
            while buffer := list(islice(lines, size)):
                yield buffer
                sys.stdout.flush()

    program.buffered_read = buffered_read
    program.make_batches = lambda lines, cfg, *_: map(program.Batch._make, make_batches(lines, cfg))
    # It warns that constraints assume one subword vocabulary, which ours do not.
    logging.getLogger("fairseq_cli.interactive").addFilter(
        lambda r: "shared subword" not in str(r.msg)
    )
    return True
