"""Write one self-contained HTML page of scores, terms and missing words. Every part is optional."""

import json
from argparse import ArgumentParser, Namespace

from . import options, score


def add_arguments(parser: ArgumentParser) -> None:
    options.add_output(parser)
    parser.add_argument("--title", default="Terminology report")
    parser.add_argument(
        "--model",
        type=options.Input,
        help="a term model: its curves, its glossary, and its terms if there is no --terms",
    )
    parser.add_argument(
        "--missing-words", type=options.Input, metavar="FILE", help="from `missing-words --json`"
    )
    score.add_test_set(parser, required=False)
    options.add_encoding(parser)


def run(arguments: Namespace) -> None:
    from ..errors import InputError
    from ..formats.files import open_bytes
    from ..formats.labelled import read_constraints
    from ..report.page import write_report
    from ..terms.model import TermModel
    from . import inputs
    from .test_set import read_test_set

    test, glossary, sentences, missing = None, None, None, None
    if arguments.hyp or arguments.ref or arguments.corpus:
        test, glossary = read_test_set(arguments)
    elif arguments.terms:
        sentences = read_constraints(arguments.terms, arguments.encoding)
    if arguments.glossary and not glossary:
        glossary, _ = inputs.glossary_for(arguments, iter(()))
    if arguments.missing_words:
        try:
            with open_bytes(arguments.missing_words) as stream:
                missing = json.load(stream)
            missing = {
                key: missing[key] for key in ("candidates", "systems", "alignments", "attention")
            }
        except (ValueError, KeyError, TypeError):
            raise InputError(
                "not the output of `missing-words --json`", arguments.missing_words
            ) from None
    model = arguments.model and TermModel.load(arguments.model)
    if not (test or glossary or sentences or missing or model):
        raise InputError(
            "there is nothing to report; give a model, a glossary, a test set or missing words"
        )
    resamples = 1000 if arguments.bootstrap is None else arguments.bootstrap
    write_report(
        arguments.output,
        arguments.title,
        model=model,
        glossary=glossary,
        test=test,
        sentences=sentences,
        missing=missing,
        resamples=resamples,
    )
