"""Run the whole chain, on a small built-in sample or on your own corpus and model."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..formats.annotations.constraints import format_line
from ..formats.writing import contents, write_folder, write_lines
from ..records import Sentence
from . import options
from .outputs import OutputFolder

if TYPE_CHECKING:
    from ..corpus.cache import Cache
    from ..workers import Workers

_HELD_OUT = 200  # pairs of a user's corpus to translate, at most
_FEWEST_PAIRS = 10  # and one in so many is held out
_SAMPLE_SEED = 150  # sentences of the sample whose labels are used
_SAMPLE_MODEL, _OWN_MODEL = (600, 300), (4000, 1500)  # pieces and updates
_PLAIN, _CONSTRAINED = "no constraints", "mined glossary"


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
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
        help="a model that `translate` takes (default: train a tiny one)",
    )
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    """Fill a new folder, and print an example and the scores."""
    from ..engines.fairseq.launch import require_fairseq

    if not arguments.mt_dir:
        require_fairseq()
    numbered = (f"demo-output-{k}" if k > 1 else "demo-output" for k in count(1))
    name = arguments.output or next(name for name in numbered if not os.path.lexists(name))
    with write_folder(name) as folder:
        if contents(folder):
            raise InputError("it is not an empty folder; name a new one", folder)
        text = _own_text(arguments) if _has_own_text(arguments) else _sample_text()
        with options.machine(arguments) as (workers, cache):
            _demonstrate(text, folder, arguments, workers, cache)
    _say(f"The constraints came from the source alone. The report is {folder / 'report.html'}")


@dataclass(frozen=True)
class _Text:
    """A corpus whose last pairs are held out."""

    languages: tuple[str, str]
    pairs: list[tuple[str, str]]
    seed: list[Sentence] | None
    labelled: list[Sentence] | None = None  # all the pairs with their true terms, if they are known

    @property
    def cut(self) -> int:
        """The number of pairs to train on."""
        return len(self.pairs) - min(_HELD_OUT, len(self.pairs) // _FEWEST_PAIRS)


def _has_own_text(arguments: Namespace) -> bool:
    return bool(arguments.src or arguments.tgt or arguments.corpus)


def _sample_text() -> _Text:
    from ..sample import make_sample

    sample = make_sample()
    pairs = [(sentence.src or "", sentence.tgt or "") for sentence in sample]
    return _Text(("ja", "en"), pairs, sample[:_SAMPLE_SEED], sample)


def _own_text(arguments: Namespace) -> _Text:
    from ..formats.annotations.labelled import read_labelled
    from ..formats.languages import Wanted
    from . import inputs

    corpus = inputs.open_corpus(arguments)
    languages, seed = (corpus.src_lang, corpus.tgt_lang), None
    pairs = [pair for pair in corpus.pairs if all(side.strip() for side in pair)]
    if len(pairs) < _FEWEST_PAIRS:
        raise InputError(f"the corpus is too small: the demo needs at least {_FEWEST_PAIRS} pairs")
    if arguments.seed_data:
        seed = read_labelled(arguments.seed_data, Wanted.of(*languages), arguments.encoding)
    return _Text(languages, pairs, seed)


def _demonstrate(
    text: _Text, folder: Path, arguments: Namespace, workers: Workers, cache: Cache
) -> None:
    from ..engines.fairseq.training import Recipe, language_codes, train_translation_model
    from ..formats.glossaries.writing import write_glossary
    from ..missing.analysis import missing_words
    from ..report.page import write_report
    from ..scoring.translations import TestSet
    from ..terms.extraction import extract, extract_from_source, mine_glossary
    from ..terms.settings import Settings
    from ..terms.training import train
    from . import inputs
    from .score import describe_scores

    pairs, test = text.pairs[: text.cut], text.pairs[text.cut :]
    sources, references = [src for src, _ in test], [tgt for _, tgt in test]
    src_lang, tgt_lang = text.languages
    analysers = (
        inputs.analyser(arguments, "src", src_lang),
        inputs.analyser(arguments, "tgt", tgt_lang),
    )
    machine: dict[str, Any] = {"workers": workers, "cache": cache}
    mt_dir = arguments.mt_dir or os.fspath(folder / "mt")

    _say(f"Training a term model on {len(pairs):,} pairs")
    with ThreadPoolExecutor(1) as background:
        mt = None
        if not arguments.mt_dir:
            _say("Training a tiny fairseq model meanwhile")
            pieces, updates = _OWN_MODEL if _has_own_text(arguments) else _SAMPLE_MODEL
            recipe = Recipe(*language_codes(src_lang, tgt_lang), "tiny", pieces, updates)
            mt = background.submit(train_translation_model, pairs, mt_dir, recipe)
        model = train(pairs, text.seed, None, Settings(*text.languages, *analysers), **machine)
        model.save(folder / "terms")
        write_glossary(folder / "glossary.tsv", mine_glossary(model))
        terms = (
            text.labelled[text.cut :] if text.labelled else list(extract(model, test, **machine))
        )
        constrained = list(extract_from_source(model, sources, **machine))
        write_lines(folder / "constraints.tsv", map(format_line, constrained))
        if mt:
            mt.result()

    _say(f"Translating {len(test)} other sentences, without and with constraints")
    bare = [Sentence(source, None) for source in sources]
    lines = _translate(bare + constrained, mt_dir, text.languages, not arguments.mt_dir)
    systems = {_PLAIN: lines[: len(test)], _CONSTRAINED: lines[len(test) :]}
    missing, _ = missing_words(pairs, analysers, tgt_lang, test=test, systems=systems, **machine)
    scored = TestSet(systems, [references], tgt_lang, sources, terms, tokenized=arguments.tokenized)
    write_report(
        folder / "report.html",
        "Demo",
        model=model,
        test=scored,
        given={_CONSTRAINED: constrained},
        missing=asdict(missing),
        examples=not _has_own_text(arguments),
    )
    example = _example(sources, references, *systems.values())
    write_lines(None, [*example, *describe_scores(scored.score())])


def _translate(
    sentences: list[Sentence], model: str, languages: tuple[str, str], is_our_model: bool
) -> list[str]:
    """The demo's own model goes through `fairseq-interactive`, to show the plugin at work."""
    from ..engines.language_codes import LanguagesNeededError
    from ..translation.lines import run_interactive, translate

    if is_our_model:
        return run_interactive(model, sentences, ["--buffer-size", "1000", "--batch-size", "32"])
    try:
        return list(translate(model, sentences))
    except LanguagesNeededError:
        flags = ["--src-lang", languages[0], "--tgt-lang", languages[1]]
        return list(translate(model, sentences, flags))


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def _example(*columns: Sequence[str]) -> list[str]:
    """Of (source, reference, without, with) lines that differ, preferably one that came right."""
    changed = [row for row in zip(*columns) if row[2] != row[3]]
    if not changed:
        return []
    source, _, plain, constrained = min(changed, key=lambda row: row[3] != row[1])
    return [f"source:  {source}", f"without: {plain}", f"with:    {constrained}", ""]
