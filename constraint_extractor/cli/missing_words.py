"""Find the target words that have no source word, and count each system's errors on them."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from . import options
from .tables import table

if TYPE_CHECKING:
    from ..formats.memories.parallel import Corpus
    from ..missing.analysis import MissingWords
    from ..missing.detection import LinkedPair


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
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
    """Analyse the corpus, and write the findings."""
    from ..formats.writing import write_lines
    from ..missing.analysis import missing_words
    from . import inputs

    corpus = inputs.open_corpus(arguments)
    pairs, test = _corpus_and_test_set(arguments, corpus)
    models = arguments.attention
    with options.machine(arguments) as (workers, cache):
        found, marked = missing_words(
            pairs,
            inputs.analysers(arguments, corpus),
            corpus.tgt_lang,
            test=test,
            systems=inputs.read_systems(arguments.hyp, arguments.encoding),
            attention_models=(Path(models[0]), Path(models[1])) if models else None,
            top=arguments.top,
            workers=workers,
            cache=cache,
        )
        if arguments.sentences:
            write_lines(arguments.sentences, map(_as_json, marked))
    if arguments.json:
        write_lines(arguments.output, [json.dumps(asdict(found), ensure_ascii=False)])
    else:
        write_lines(arguments.output, describe(found))


def _corpus_and_test_set(
    arguments: Namespace, corpus: Corpus
) -> tuple[Iterable[tuple[str, str]], list[tuple[str, str]]]:
    """If systems come with no test set, the whole corpus is that."""
    from ..formats.languages import Wanted
    from ..formats.memories.parallel import read_two_files

    if bool(arguments.test_src) != bool(arguments.ref):
        raise InputError("--test-src and --ref go together")
    if arguments.ref:
        languages = Wanted.of(corpus.src_lang, corpus.tgt_lang)
        test = read_two_files(arguments.test_src, arguments.ref, languages, arguments.encoding)
        return corpus.pairs, list(test.pairs)
    if arguments.hyp or arguments.attention:
        return [], list(corpus.pairs)
    return corpus.pairs, []


def _as_json(pair: LinkedPair) -> str:
    words = [pair.tgt[position] for position in pair.missing]
    return json.dumps({**vars(pair), "words": words}, ensure_ascii=False)


def describe(found: MissingWords) -> Iterator[str]:
    """The findings as tables for a terminal."""
    words = ([each.word, f"{each.score:.5f}", each.unlinked] for each in found.candidates)
    yield from table(["word", "score", "unlinked"], words)
    if found.systems:
        columns = [system.rows() for system in found.systems.values()]
        rows = ([name, *(column[name] for column in columns)] for name in columns[0])
        yield ""
        yield from table(["", *found.systems], rows)
    for name, system in found.systems.items():
        confusions = (
            f"{each.output or '∅'} → {each.reference or '∅'} ({each.count})"
            for each in system.confusions
        )
        yield f"\n{name}: {', '.join(confusions)}"
    if found.attention:
        contrasts = []
        for name, contrast in found.attention.measures.items():
            low, high = contrast.difference
            means = f"{contrast.missing:.3f}", f"{contrast.other:.3f}"
            contrasts.append([name, *means, f"[{low:+.3f}, {high:+.3f}]"])
        yield ""
        yield from table(
            ["attention", "missing words", "other words", "difference, 95%"], contrasts
        )
