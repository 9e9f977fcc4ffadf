"""Print the folder to give fairseq's --user-dir."""

from argparse import ArgumentParser, Namespace

from ..engines.fairseq.launch import PLUGIN


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def run(arguments: Namespace) -> None:
    """Print it."""
    print(PLUGIN)
