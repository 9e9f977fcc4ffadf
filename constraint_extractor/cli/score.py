"""Score extracted terms, word alignments or translations."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..formats.writing import write_lines
from . import options
from .tables import table

if TYPE_CHECKING:
    from ..scoring.translations import Score, Scores, TestSet


def add_arguments(parser: ArgumentParser) -> None:
    """A subcommand for each thing to score."""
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
    translations.add_argument(
        "--spans",
        type=options.Output,
        metavar="FILE",
        help="also write where each output has each term, as JSON lines",
    )
    for each, score in ((terms, _terms), (links, _alignments), (translations, _translations)):
        each.add_argument("--json", action="store_true")
        options.add_output(each)
        options.add_encoding(each)
        each.set_defaults(score=score)


def add_test_set(parser: ArgumentParser, required: bool) -> None:
    """The options that `test_set.read_test_set` reads. `required` is whether --hyp is."""
    options.add_systems(
        parser, "text, fairseq's output, XLIFF or PO; the first is the baseline", required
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
    options.add_corpus_paths(parser, "the source and a reference, in files or folders")
    parser.add_argument(
        "--terms",
        type=options.Input,
        metavar="FILE",
        help="each sentence's terms: jsonl, fairseq or wat",
    )
    options.add_glossary(parser)
    options.add_coverage(parser)
    options.add_threads(parser)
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
    """Write the scores as a table or as JSON."""
    result, lines = arguments.score(arguments)
    write_lines(
        arguments.output,
        [json.dumps(result, indent=1, ensure_ascii=False)] if arguments.json else lines,
    )


def _terms(arguments: Namespace) -> tuple[Any, list[str]]:
    from ..formats.annotations.labelled import read_labelled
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
    from ..formats.annotations.pharaoh import read_alignments
    from ..scoring.alignments import score_alignments

    result = score_alignments(
        read_alignments(arguments.gold), (a.possible for a in read_alignments(arguments.pred))
    )
    return result, table(list(result), [list(result.values())])


def _translations(arguments: Namespace) -> tuple[Any, list[str]]:
    from ..scoring.bootstrap import RESAMPLES
    from ..scoring.translations import chosen_metrics
    from .test_set import read_test_set

    metrics = chosen_metrics(arguments.metrics)
    test = read_test_set(arguments)
    needs = [f"{kind.name} needs {kind.lacks(test)}" for kind in metrics if kind.lacks(test)]
    if arguments.metrics and len(needs) == len(metrics):
        raise InputError(needs[0])
    if arguments.metrics and needs:
        print(f"left out: {'; '.join(needs)}", file=sys.stderr)
    if len(needs) == len(metrics):
        raise InputError(
            "give references with --ref or --corpus, or terms with --glossary or --terms"
        )
    resamples = arguments.bootstrap
    if resamples is None:
        resamples = RESAMPLES if len(test.systems) > 1 else 0
    workers = options.local_workers(arguments)
    scores = test.score(metrics=arguments.metrics, resamples=resamples, workers=workers)
    if not any(scores.values()) and not arguments.metrics:
        raise InputError("there is nothing to score: no reference, and no term in any sentence")
    if arguments.spans:
        write_lines(arguments.spans, _span_records(test))
    result = {
        system: {
            name: {key: value for key, value in asdict(score).items() if value not in (None, "")}
            for name, score in each.items()
        }
        for system, each in scores.items()
    }
    return result, describe_scores(scores)


def _span_records(test: TestSet) -> Iterator[str]:
    """A JSON line for each system and sentence."""
    for system, outputs in test.systems.items():
        rows = zip(test.constraints or (), outputs, test.term_uses(outputs))
        for line, (sentence, output, use) in enumerate(rows, 1):
            terms = [
                {"src": term.src, "src_span": term.src_span, "tgt": term.tgt, "span": span}
                for term, span in zip(sentence.terms, use.spans)
                if term.tgt
            ]
            record = {"system": system, "line": line, "output": output, "terms": terms}
            places = {"repeats": use.repeats, "forbidden": use.forbidden}
            yield json.dumps(record | places, ensure_ascii=False)


def describe_scores(scores: Scores) -> list[str]:
    """A table with a column for each system, and then the signatures."""
    from ..scoring.translations import METRICS

    def cell(name: str, score: Score | None) -> str:
        if score is None:
            return "-"
        parts = [f"{score.score:.0f}" if METRICS[name].is_count else f"{score.score:.2f}"]
        if score.interval:
            parts.append("[{:.1f}, {:.1f}]".format(*score.interval))
        if score.p_value:
            parts.append(f"p={score.p_value:.3f}")
        return " ".join(parts)

    signatures = {name: score.signature for each in scores.values() for name, score in each.items()}
    names = [name for name in METRICS if name in signatures]
    rows = ([name, *(cell(name, each.get(name)) for each in scores.values())] for name in names)
    notes = [f"{name}: {signatures[name]}" for name in names if signatures[name]]
    return [*table(["", *scores], rows), "", *notes]
