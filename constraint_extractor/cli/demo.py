"""Run the whole chain, on a small built-in sample or on your own corpus and fairseq model."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import count
from pathlib import Path

from ..errors import InputError
from ..formats.constraints import format_line
from ..formats.writing import write_lines
from ..records import Sentence
from . import options
from .outputs import OutputFolder

_HELD_OUT = 200  # pairs of a user's corpus to translate, at most


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=OutputFolder,
        metavar="DIR",
        help="a new folder (default: demo-output, then demo-output-2, ...)",
    )
    parser.add_argument("--seed-data", type=options.Input, nargs="+", metavar="FILE")
    parser.add_argument(
        "--mt-dir",
        type=options.Input,
        metavar="DIR",
        help="your fairseq model (default: train a tiny one)",
    )
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    from ..formats.glossary import write_glossary
    from ..formats.labelled import oriented, read_labelled
    from ..formats.languages import primary
    from ..formats.parallel import Corpus
    from ..missing.analysis import missing_words
    from ..mt.launch import require_fairseq
    from ..mt.training import Recipe, train_translation_model
    from ..mt.translation import run_interactive
    from ..report.page import write_report
    from ..sample import make_sample
    from ..scoring.translations import TestSet
    from ..terms.extraction import extract, extract_from_source, mine_glossary
    from ..terms.settings import Settings
    from ..terms.training import train
    from . import inputs
    from .score import describe_scores

    require_fairseq()
    own = arguments.src or arguments.tgt or arguments.corpus
    if own:
        corpus = inputs.open_corpus(arguments)
        seed = arguments.seed_data and read_labelled(arguments.seed_data, None, arguments.encoding)
        seed = seed and oriented(seed, primary(corpus.src_lang) == "ja")
    else:
        sample = make_sample()
        corpus = Corpus("ja", "en", ((s.src or "", s.tgt or "") for s in sample))
        seed = sample[:150]
    pairs = list(corpus.pairs)
    held_out = min(_HELD_OUT, len(pairs) // 10)
    if not held_out:
        raise InputError("the corpus is too small: the demo needs at least 10 pairs")
    pairs, test = pairs[:-held_out], pairs[-held_out:]
    sources, references = [src for src, _ in test], [tgt for _, tgt in test]
    folder = _new_folder(arguments.output)
    settings = Settings(corpus.src_lang, corpus.tgt_lang, *inputs.analysers(arguments, corpus))

    with options.machine(arguments) as (workers, cache), ThreadPoolExecutor(1) as background:
        mt_dir = Path(arguments.mt_dir or folder / "mt")
        _say(
            f"Training a term model on {len(pairs):,} pairs"
            + ("" if arguments.mt_dir else ", and a tiny fairseq model")
        )
        recipe = Recipe(
            primary(corpus.src_lang),
            primary(corpus.tgt_lang),
            "tiny",
            4000 if own else 600,
            1500 if own else 300,
        )
        mt = (
            None
            if arguments.mt_dir
            else background.submit(train_translation_model, pairs, mt_dir, recipe)
        )
        model = train(pairs, seed, None, settings, workers=workers, cache=cache)
        model.save(folder / "terms")
        write_glossary(folder / "glossary.tsv", mine_glossary(model))
        terms = (
            list(extract(model, test, workers=workers, cache=cache)) if own else sample[-held_out:]
        )
        constrained = list(extract_from_source(model, sources, workers=workers, cache=cache))
        if mt:
            mt.result()
        _say(
            f"Translating {len(test)} other sentences with fairseq-interactive, "
            "without and with constraints"
        )
        bare = [Sentence(source, None) for source in sources]
        lines = run_interactive(
            mt_dir, bare + constrained, ["--buffer-size", "1000", "--batch-size", "32"]
        )
        systems = {"no constraints": lines[: len(test)], "mined glossary": lines[len(test) :]}
        missing, _ = missing_words(
            pairs,
            settings.analysers,
            corpus.tgt_lang,
            test=test,
            systems=systems,
            workers=workers,
            cache=cache,
        )

    test_set = TestSet(
        systems, [references], corpus.tgt_lang, sources, terms, tokenized=arguments.tokenized
    )
    write_lines(folder / "constraints.tsv", map(format_line, constrained))
    write_report(
        folder / "report.html", "Demo", model=model, test=test_set, missing=asdict(missing)
    )
    write_lines(None, [*_example(sources, *systems.values()), *describe_scores(test_set.score())])
    _say(f"The constraints came from the source alone. The report is {folder / 'report.html'}")


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def _new_folder(name: str | None) -> Path:
    numbered = (Path("demo-output" + f"-{k}" * (k > 1)) for k in count(1))
    folder = Path(name) if name else next(path for path in numbered if not path.exists())
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError("it is not an empty folder; name a new one", folder)
    folder.mkdir(exist_ok=True)
    return folder


def _example(sources: Sequence[str], plain: Sequence[str], constrained: Sequence[str]) -> list[str]:
    changed = (
        [f"source:  {s}", f"without: {a}", f"with:    {b}", ""]
        for s, a, b in zip(sources, plain, constrained)
        if a != b
    )
    return next(changed, [])
