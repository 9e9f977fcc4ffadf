"""Write one self-contained HTML page of findings, scores and terms. Every part is optional."""

import json
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from . import options, score

if TYPE_CHECKING:
    from ..records import Sentence


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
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
    parser.add_argument(
        "--changes", type=options.Input, metavar="F.xlsx", help="from `fix --changes`"
    )
    parser.add_argument(
        "--examples",
        action="store_true",
        help="include sentences of the training corpus: an example for each term, and alignments",
    )
    parser.add_argument(
        "--given",
        type=options.named_file,
        action="append",
        default=[],
        metavar="NAME=FILE",
        help="the terms that the system NAME was given, to show beside its output",
    )
    score.add_test_set(parser, required=False)
    parser.add_argument(
        "--tgt", type=options.Input, metavar="FILE", help="a translation to check, as `check` does"
    )
    options.add_encoding(parser)
    parser.set_defaults(corpus_format=None)


def run(arguments: Namespace) -> None:
    """Read each part that was given, and write the page."""
    from ..formats.annotations.labelled import read_constraints
    from ..report.page import write_report
    from . import inputs
    from .test_set import read_test_set

    trust, workers = options.trust(arguments), options.local_workers(arguments)
    parts: dict[str, Any] = {}
    is_comparison = arguments.hyp or arguments.ref or arguments.terms
    if arguments.tgt and is_comparison:
        raise InputError("--tgt is for checking alone; give it as --hyp or --ref")
    is_for_model = arguments.model and not (arguments.glossary or arguments.tgt)
    if (arguments.corpus or arguments.tgt) and not is_comparison and not is_for_model:
        from ..checking.audit import check

        corpus, glossary, analysers = inputs.text_to_check(arguments, trust)
        tags = corpus.src_lang, corpus.tgt_lang
        findings = check(glossary, corpus.units, analysers, trust, languages=tags, workers=workers)
        parts |= {"glossary": glossary, "findings": findings, "languages": tags}
    elif arguments.hyp or arguments.ref or arguments.corpus or arguments.src:
        parts["test"] = read_test_set(arguments)
    else:
        if arguments.terms:
            parts["sentences"] = read_constraints(arguments.terms, arguments.encoding)
        if arguments.glossary:
            parts["glossary"] = inputs.open_glossary(arguments, trust=trust)
    if arguments.missing_words:
        parts["missing"] = _read_missing_words(arguments.missing_words)
    if arguments.changes:
        from ..translation.fixing.changes import read_changes

        parts["changes"] = read_changes(arguments.changes)
    if arguments.model:
        from ..terms.model import TermModel

        parts["model"] = TermModel.load(arguments.model)
    if not any(parts.values()) and not arguments.changes:
        raise InputError(
            "there is nothing to report; give a model, a glossary, a test set or missing words"
        )
    if arguments.bootstrap is not None:
        parts["resamples"] = arguments.bootstrap
    given = _read_given(arguments)
    write_report(
        arguments.output,
        arguments.title,
        given=given,
        examples=arguments.examples,
        trust=trust,
        workers=workers,
        **parts,
    )


def _read_given(arguments: Namespace) -> dict[str, list[Sentence]]:
    from ..formats.annotations.labelled import read_constraints

    return {name: read_constraints(file, arguments.encoding) for name, file in arguments.given}


def _read_missing_words(file: str) -> dict[str, Any]:
    from ..formats.files import open_bytes

    try:
        with open_bytes(file) as stream:
            found = json.load(stream)
        return {key: found[key] for key in ("candidates", "systems", "alignments", "attention")}
    except ValueError, KeyError, TypeError:
        raise InputError("not the output of `missing-words --json`", file) from None
