"""Every change that the plugin makes to fairseq, each with its reason."""

import argparse
import collections
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from itertools import islice
from typing import Any

import torch
from fairseq import checkpoint_utils, options
from fairseq.data import Dictionary
from fairseq.logging import meters

from constraint_extractor.engines.fairseq.folder import MBART_TASK, MULTILINGUAL_TASK, TASKS
from constraint_extractor.engines.options import FlagParser
from constraint_extractor.errors import STATUS_INCOMPLETE, InputError
from constraint_extractor.formats.files import read_lines
from constraint_extractor.translation.lines import ANY_LENGTH
from constraint_extractor.translation.results import Tally

from . import checkpoints

_PROGRAMS = ("fairseq_cli.interactive", "fairseq_cli.generate")
tally = Tally()  # of the program that is running
last_words: list[Callable[[], None]] = []  # what it has to say when it ends


def apply() -> None:
    """Called once, when the plugin is imported."""
    # For fairseq's own loader, in training and with its own search. These types only hold data.
    if hasattr(torch.serialization, "add_safe_globals"):
        kept = [meters.AverageMeter, meters.StopwatchMeter, meters.TimeMeter, Dictionary]
        torch.serialization.add_safe_globals([argparse.Namespace, collections.defaultdict, *kept])
    # fairseq uses parts of Hydra that warn, at length, of their own age.
    warnings.filterwarnings("ignore", module=r"hydra\..*")
    warnings.filterwarnings("ignore", message=r"\s*'config' is validated against ConfigStore")
    # Importing fairseq-fixed sets the root logger to DEBUG, at which numba prints all it compiles.
    logging.getLogger("numba").setLevel(logging.WARNING)
    options.add_generation_args = _choosing_our_tasks(options.add_generation_args)
    checkpoint_utils.load_model_ensemble = _loading_safely(checkpoint_utils.load_model_ensemble)
    for program in filter(None, map(_running, _PROGRAMS)):
        program.main = _with_our_status(program.main)


@contextmanager
def reporting() -> Iterator[None]:
    """End the program with one line for a user's mistake."""
    try:
        yield
    except InputError as error:
        sys.exit(f"error: {error}")
    except FileNotFoundError as error:
        sys.exit(f"error: {InputError(error.strerror or str(error), error.filename)}")


def _running(name: str) -> Any:
    """The module of one of fairseq's programs, if this process has it."""
    main = sys.modules["__main__"]
    is_main = getattr(getattr(main, "__spec__", None), "name", None) == name
    is_script = name.replace(".", "/") in getattr(main, "__file__", "")
    module = main if is_main or is_script else sys.modules.get(name)
    return module if hasattr(module, "main") else None


def _with_our_status(main: Callable[..., Any]) -> Callable[..., Any]:
    """A mistake is one line, and a run in which some lines failed ends with status 3."""

    @wraps(main)
    def run(*arguments: Any, **settings: Any) -> Any:
        tally.clear()
        with reporting():
            result = main(*arguments, **settings)
        while last_words:
            last_words.pop()()
        if tally.incomplete:
            print(tally, file=sys.stderr)
            sys.exit(STATUS_INCOMPLETE)
        return result

    return run


def _choosing_our_tasks(add_generation_args: Callable[..., Any]) -> Callable[..., Any]:
    """Make `--user-dir` alone select our search, for generation and never for training.

    So does the task of a published multilingual model. Any other task gets fairseq's own search.
    """
    ours = {name: TASKS[name] for name in (MBART_TASK, MULTILINGUAL_TASK)}

    def add(parser: Any) -> Any:
        group, parse = add_generation_args(parser), parser.parse_known_args
        parser.set_defaults(task=TASKS["translation"])
        parser._option_string_actions["--task"].type = lambda name: ours.get(name, name)
        constraints = parser._option_string_actions["--constraints"]

        def parse_first(words: Any = None, namespace: Any = None) -> Any:
            del parser.parse_known_args  # fairseq parses twice
            chooser = FlagParser()
            chooser.add_argument("--task", nargs="?")
            task = chooser.parse_known_args(words)[0].task
            if task in (None, *ours, *TASKS.values()):
                # fairseq's bare flag means "ordered", which ruins a list not in the target's order.
                constraints.const = "unordered"
            else:
                print(f"--task {task}: fairseq's own search runs, not ours", file=sys.stderr)
            return parse(words, namespace)

        parser.parse_known_args = parse_first
        return group

    return add


def _loading_safely(load_model_ensemble: Callable[..., Any]) -> Callable[..., Any]:
    """Our tasks read their checkpoints through `checkpoints`."""

    @wraps(load_model_ensemble)
    def load(filenames: Any, arg_overrides: Any = None, task: Any = None, *a: Any, **k: Any) -> Any:
        if hasattr(task, "frame"):
            return checkpoints.load_models(filenames, task, arg_overrides)
        checkpoints.require_safe_torch()
        return load_model_ensemble(filenames, arg_overrides, task, *a, **k)

    return load


def take_over_input(make_batches: Callable[..., Any]) -> bool:
    """Have `fairseq-interactive` read and batch its input our way. False in any other program.

    Its reader strips a leading tab and ends a line at a lone CR. Its batcher cuts terms with the
    source's subword model, crashes on an empty one, and drops lines that are too long.
    """
    if not (program := _running("fairseq_cli.interactive")):
        return False

    def buffered_read(file: str, size: int) -> Iterator[list[str]]:
        lines = read_lines(file, limit=ANY_LENGTH)
        while buffer := list(islice(lines, size)):
            yield buffer
            sys.stdout.flush()

    program.buffered_read = buffered_read
    program.make_batches = lambda lines, *_: map(program.Batch._make, make_batches(lines))
    # It warns that constraints assume one subword vocabulary, which ours do not.
    program.logger.addFilter(lambda record: "shared subword" not in str(record.msg))
    return True
