"""Score extracted terms, word alignments or translations."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ..formats.writing import write_lines
from . import options
from .tables import table

if TYPE_CHECKING:
    from ..scoring.translations import Score


def add_arguments(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(required=True, metavar="terms|alignments|translations")
    terms = kinds.add_parser("terms", help="exact-span precision, recall and F1")
    links = kinds.add_parser("alignments", help="alignment error rate")
    for each, count in ((terms, "+"), (links, None)):
        each.add_argument(
            "--gold", "--ref", type=options.Input, nargs=count, required=True, metavar="FILE"
        )
        each.add_argument(
            "--pred", "--hyp", type=options.Input, nargs=count, required=True, metavar="FILE"
        )
    translations = kinds.add_parser(
        "translations", help="BLEU, chrF, TER, RIBES and the term scores"
    )
    add_test_set(translations, required=True)
    translations.add_argument(
        "--metrics", nargs="+", metavar="NAME", help="default: all that the input allows"
    )
    for each, score in ((terms, _terms), (links, _alignments), (translations, _translations)):
        each.add_argument("--json", action="store_true")
        options.add_output(each)
        options.add_encoding(each)
        each.set_defaults(score=score)


def add_test_set(parser: ArgumentParser, required: bool) -> None:
    options.add_systems(
        parser, "plain text or fairseq's output; the first is the baseline", required
    )
    parser.add_argument(
        "--ref",
        type=options.Input,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="one or more references",
    )
    parser.add_argument("--src", type=options.Input, metavar="FILE", help="the source text")
    parser.add_argument(
        "--corpus", type=options.Input, metavar="FILE", help="source and reference in one file"
    )
    parser.add_argument(
        "--terms",
        type=options.Input,
        metavar="FILE",
        help="each sentence's terms: jsonl, fairseq or wat",
    )
    options.add_glossary(parser)
    parser.add_argument(
        "--documents",
        type=options.Input,
        metavar="FILE",
        help="each line's document, for glossary consistency (default: one)",
    )
    parser.add_argument(
        "--bootstrap",
        type=options.number(int, 0),
        metavar="N",
        help="resamples for intervals (default: 1000 when comparing)",
    )
    options.add_languages(parser)


def run(arguments: Namespace) -> None:
    result, lines = arguments.score(arguments)
    write_lines(
        arguments.output,
        [json.dumps(result, indent=1, ensure_ascii=False)] if arguments.json else lines,
    )


def _terms(arguments: Namespace) -> tuple[Any, list[str]]:
    from ..formats.labelled import read_labelled
    from ..scoring.terms import score_terms

    counts = score_terms(
        *(
            read_labelled(files, None, arguments.encoding)
            for files in (arguments.gold, arguments.pred)
        )
    )
    result = {
        side: {"precision": c.precision, "recall": c.recall, "f1": c.f1, **asdict(c)}
        for side, c in counts.items()
    }
    return result, table(
        ["", *result["src"]], ([side, *row.values()] for side, row in result.items())
    )


def _alignments(arguments: Namespace) -> tuple[Any, list[str]]:
    from ..formats.pharaoh import read_alignments
    from ..scoring.alignments import score_alignments

    result = score_alignments(
        read_alignments(arguments.gold), (a.possible for a in read_alignments(arguments.pred))
    )
    return result, table(list(result), [list(result.values())])


def _translations(arguments: Namespace) -> tuple[Any, list[str]]:
    from ..errors import InputError
    from ..scoring.translations import METRICS, OPTIONAL_METRICS
    from .test_set import read_test_set

    if unknown := set(arguments.metrics or ()) - {*METRICS, *OPTIONAL_METRICS}:
        raise InputError(
            f"unknown metric {unknown.pop()}; choose from {', '.join(METRICS + OPTIONAL_METRICS)}"
        )
    resamples = (
        1000 * (len(arguments.hyp) > 1) if arguments.bootstrap is None else arguments.bootstrap
    )
    scores = read_test_set(arguments)[0].score(
        metrics=arguments.metrics or METRICS, resamples=resamples
    )
    result = {
        system: {
            name: {k: v for k, v in asdict(score).items() if v not in (None, "")}
            for name, score in each.items()
        }
        for system, each in scores.items()
    }
    return result, describe_scores(scores)


def describe_scores(scores: dict[str, dict[str, "Score"]]) -> list[str]:
    def cell(score: "Score | None") -> str:
        if score is None:
            return "-"
        interval = " [{:.1f}, {:.1f}]".format(*score.interval) if score.interval else ""
        return f"{score.score:.2f}{interval}" + (f" p={score.p_value:.3f}" if score.p_value else "")

    signatures = {name: score.signature for each in scores.values() for name, score in each.items()}
    rows = ([name, *(cell(each.get(name)) for each in scores.values())] for name in signatures)
    return [
        *table(["", *scores], rows),
        "",
        *(f"{name}: {text}" for name, text in signatures.items() if text),
    ]
