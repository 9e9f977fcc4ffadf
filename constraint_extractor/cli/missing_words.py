"""Find the target words that have no source word, and count each system's errors on them."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from . import options
from .tables import table

if TYPE_CHECKING:
    from ..missing.analysis import MissingWords


def add_arguments(parser: ArgumentParser) -> None:
    options.add_output(parser)
    parser.add_argument(
        "--json", action="store_true", help="in full, as `report --missing-words` takes it"
    )
    parser.add_argument(
        "--top",
        type=options.POSITIVE,
        default=100,
        metavar="N",
        help="candidates (default: %(default)s)",
    )
    parser.add_argument(
        "--sentences",
        type=options.Output,
        metavar="FILE",
        help="write each pair's missing words, as JSON lines",
    )
    parser.add_argument(
        "--test-src",
        type=options.Input,
        metavar="FILE",
        help="a test set, aligned together with the corpus",
    )
    parser.add_argument(
        "--ref", type=options.Input, metavar="FILE", help="its reference translation"
    )
    options.add_systems(parser, "translations of the test set (default: of the corpus)")
    parser.add_argument(
        "--attention",
        type=options.Input,
        nargs=2,
        metavar=("L2R_DIR", "R2L_DIR"),
        help="two fairseq models, the second writing right to left",
    )
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    from pathlib import Path

    from ..errors import InputError
    from ..formats.languages import Wanted
    from ..formats.parallel import read_two_files
    from ..formats.writing import write_lines
    from ..missing.analysis import missing_words
    from . import inputs

    corpus, test = inputs.open_corpus(arguments), []
    if bool(arguments.test_src) != bool(arguments.ref):
        raise InputError("--test-src and --ref go together")
    if arguments.ref:
        languages = Wanted(corpus.src_lang, corpus.tgt_lang)
        test = list(
            read_two_files(arguments.test_src, arguments.ref, languages, arguments.encoding).pairs
        )
    elif arguments.hyp or arguments.attention:
        test = list(corpus.pairs)
    with options.machine(arguments) as (workers, cache):
        found, pairs = missing_words(
            corpus.pairs,
            inputs.analysers(arguments, corpus),
            corpus.tgt_lang,
            test=test,
            systems=inputs.read_systems(arguments.hyp, arguments.encoding),
            attention_models=arguments.attention
            and (Path(arguments.attention[0]), Path(arguments.attention[1])),
            top=arguments.top,
            workers=workers,
            cache=cache,
        )
        if arguments.sentences:
            records = (
                {**vars(pair), "words": [pair.tgt[j] for j in pair.missing]} for pair in pairs
            )
            write_lines(
                arguments.sentences, (json.dumps(record, ensure_ascii=False) for record in records)
            )
    write_lines(
        arguments.output,
        [json.dumps(asdict(found), ensure_ascii=False)] if arguments.json else describe(found),
    )


def describe(found: "MissingWords") -> Iterator[str]:
    yield from table(
        ["word", "score", "unlinked"],
        ([c.word, f"{c.score:.5f}", c.unlinked] for c in found.candidates),
    )
    if found.systems:
        columns = [system.rows() for system in found.systems.values()]
        yield ""
        yield from table(
            ["", *found.systems], ([name, *(rows[name] for rows in columns)] for name in columns[0])
        )
    for name, system in found.systems.items():
        shown = (f"{c.output or '∅'} → {c.reference or '∅'} ({c.count})" for c in system.confusions)
        yield f"\n{name}: {', '.join(shown)}"
    if found.attention:
        rows = (
            [name, f"{c.missing:.3f}", f"{c.other:.3f}", "[{:+.3f}, {:+.3f}]".format(*c.difference)]
            for name, c in found.attention.measures.items()
        )
        yield ""
        yield from table(["attention", "missing words", "other words", "difference, 95%"], rows)
