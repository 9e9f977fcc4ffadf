"""The versions of the dictionaries that a stored model was trained with."""

import logging
from collections.abc import Iterable, Mapping

from ..formats.files import File
from ..languages.analysers import signature


def dictionary_versions(analysers: Iterable[str]) -> dict[str, str]:
    """For each analyser, the installed versions of all that shapes its tokens."""
    return {name: signature(name) for name in analysers}


def warn_of_other_versions(recorded: Mapping[str, str], model: File) -> None:
    """Say so if the analysers may now cut text otherwise than when `model` was trained."""
    for name, installed in dictionary_versions(recorded).items():
        if installed != recorded[name]:
            logging.getLogger(__name__).warning(
                f"warning: {model} was trained with {recorded[name]}, and this is {installed}; "
                "some words may be cut differently, so retrain it or install those versions"
            )
