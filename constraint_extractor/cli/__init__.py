"""The command line: one thin module a command, each with `add_arguments` and `run`.

A command imports what is heavy inside `run`, so that `--help` answers at once.
"""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..errors import STATUS_INCOMPLETE, STATUS_MISTAKE, InputError, is_incomplete
from ..workers import collect_garbage_seldom, switch_threads_soon
from .outputs import guarding_outputs

_EVERYDAY = ("train", "glossary", "translate", "fix", "check", "report", "serve", "align", "demo")
_FOR_RESEARCH = ("extract", "constrain", "label", "augment", "train-mt", "score", "missing-words")
COMMANDS = (*_EVERYDAY, *_FOR_RESEARCH, "plugin-path")
_STATUS_INTERRUPTED = 130


def build_parser() -> argparse.ArgumentParser:
    """The parser of every command."""
    parser = argparse.ArgumentParser(
        "constraint-extractor",
        description="Find term pairs in a parallel corpus and make machine translation use them.",
        epilog=f"The commands from {_FOR_RESEARCH[0]} on are for research.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f".{name.replace('-', '_')}", __name__)
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(
            name, help=summary, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status. A user's mistake is printed as one line."""
    parser = build_parser()
    arguments, rest = parser.parse_known_args(argv)
    if hasattr(arguments, "fairseq_flags"):
        arguments.fairseq_flags += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    collect_garbage_seldom()
    switch_threads_soon()
    logging.basicConfig(format="%(message)s")
    logging.getLogger(__package__.partition(".")[0]).setLevel(logging.INFO)
    is_incomplete.clear()
    try:
        with guarding_outputs(arguments):
            arguments.run(arguments)
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _STATUS_INTERRUPTED
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return STATUS_MISTAKE
    except MemoryError:
        print("error: out of memory; use fewer --threads, or a larger machine", file=sys.stderr)
        return STATUS_MISTAKE
    except OSError as error:
        print(f"error: {InputError.of(error, None)}", file=sys.stderr)
        return STATUS_MISTAKE
    return STATUS_INCOMPLETE if is_incomplete.is_set() else 0
