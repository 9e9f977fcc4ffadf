"""From raw text to a term model."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..align.giza import find_giza
from ..corpus.cache import Cache, digest
from ..corpus.dictionaries import dictionary_versions
from ..corpus.shards import Shard, analyse_columns, shards_of
from ..errors import InputError
from ..languages.assuming import assuming_japanese_english
from ..languages.language import Language
from ..phrasing import counted
from ..records import Glossary, Sentence, Term
from ..workers import Workers, batches
from .hmm.training import train_stages
from .in_step import in_step
from .job import Job
from .joint.training import train_joint
from .mining.examples import Examples
from .mining.extractor import PairExtractor, SourceExtractor
from .mining.miner import Mining, mine_pairs, mine_source
from .model import Extractor, TermModel
from .paragraphs import in_sentences
from .settings import Settings
from .spans import Labelled, precision_and_recall
from .summary import describe_glossary
from .translated import Screen

MAX_SEED = 10_000  # sentences that are used of a seed or dev set
_GUESSED = 2_000  # sentences of the corpus that the HMMs learn from when there is no seed
_GUESSED_SHARDS = 100  # at most, that those come from
_HELD_OUT = 5  # one part in so many of the seed stands in for dev data

_NAME_LANGUAGES = 'as in settings=Settings("en", "de")'
_log = logging.getLogger(__name__)

History = dict[str, Any]


def train(
    pairs: Iterable[tuple[str, str]],
    seed: Sequence[Sentence] | None = None,
    dev: Sequence[Sentence] | None = None,
    settings: Settings | None = None,
    *,
    glossary: Glossary | None = None,
    workers: Workers | None = None,
    cache: Cache | None = None,
    giza_folder: Path | None = None,
) -> TermModel:
    """Train a term model on (source, target) lines. It needs no labels.

    The terms of a `glossary`, and of `partial` sentences, are a sample of the corpus's terms.
    In any other sentence of `seed` or `dev`, what is not marked is no term.
    """
    settings = settings or Settings()
    if settings.has_default_languages:
        pairs = assuming_japanese_english(pairs, _NAME_LANGUAGES)
    settings = settings.resolved()
    workers, cache = workers or Workers(), cache or Cache()
    if settings.aligner == "giza":
        find_giza(giza_folder)
    examples, labelled, held_out = _examples(seed, dev, glossary, settings, cache)
    screen = Screen()
    batched = batches(screen.translated(pairs))
    # What learns from a seed must see the rows as `extract` will.
    if settings.method == "joint" and not labelled:
        languages = Language.of(settings.src_lang), Language.of(settings.tgt_lang)
        batched = in_sentences(batched, languages, screen, cache)
    shards = list(shards_of(batched, settings.analysers, workers, cache))
    if not any(all(len(side.tokens) for side in shard.load()) for shard in shards):
        if screen.copied:
            raise InputError("the corpus has no translations: each target repeats its source")
        raise InputError("the corpus has no text on one side or on both")

    job = Job(shards, workers, cache, settings.aligner == "giza", giza_folder)
    job, out_of_step = in_step(job, settings, screen)
    trained = train_extractor(job, labelled, held_out, settings) if labelled else None
    mining = mine(job, settings, examples)
    if not (trained or len(mining.mined.frequency)):
        raise InputError("no term was found; give a larger corpus")
    extractor, history = trained or _without_labels(job, mining, held_out, settings)

    summary = [f"learnt from {counted(screen.pieces - out_of_step, 'translated pair')}"]
    if screen.cut:
        summary[0] += f", after cutting {counted(screen.cut, 'paragraph')} into sentences"
    if out_of_step:
        summary[0] += f"; left out {out_of_step:,} that are out of step"
    if screen.copied:
        summary[0] += f"; skipped {screen.copied:,} whose target repeats the source"
    summary += [*_describe_examples(mining), describe_glossary(mining.mined, 2)]
    versions = dictionary_versions(settings.analysers)
    return TermModel(settings, extractor, mining.mined, history | {"summary": summary}, versions)


def train_from_source(
    lines: Iterable[str],
    seed: Sequence[Sentence] | None = None,
    settings: Settings | None = None,
    *,
    glossary: Glossary | None = None,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> TermModel:
    """Train a term model on text that has no translation: its glossary lists term candidates."""
    if settings is None or settings.has_default_languages:
        lines = (line for (line,) in assuming_japanese_english(zip(lines), _NAME_LANGUAGES))
    settings = replace(settings or Settings(), tgt_lang="", tgt_analyser="tokenized").resolved()
    workers, cache = workers or Workers(), cache or Cache()
    examples, _, _ = _examples(seed, None, glossary, settings, cache)
    sides = list(analyse_columns(batches(zip(lines)), settings.analysers[:1], workers, cache))
    if not any(len(side.load().tokens) for side in sides):
        raise InputError("the source has no text")

    language = Language.of(settings.src_lang)
    key = digest(language.tag, examples.key, *(side.key for side in sides))
    mining = cache.get(Mining, key, lambda: mine_source(sides, language, examples, workers)).load()
    if not len(mining.mined.frequency):
        raise InputError("no term was found; give a larger text")
    history = {"summary": [*_describe_examples(mining), describe_glossary(mining.mined, 1)]}
    versions = dictionary_versions(settings.analysers[:1])
    return TermModel(settings, SourceExtractor(mining.lexicon), mining.mined, history, versions)


def mine(job: Job, settings: Settings, examples: Examples) -> Mining:
    """The corpus's glossary, from the cache if it is there."""
    languages = Language.of(settings.src_lang), Language.of(settings.tgt_lang)
    key = digest(job.key, settings.src_lang, settings.tgt_lang, examples.key)
    return job.cache.get(Mining, key, lambda: mine_pairs(job, languages, examples)).load()


def _examples(
    seed: Sequence[Sentence] | None,
    dev: Sequence[Sentence] | None,
    glossary: Glossary | None,
    settings: Settings,
    cache: Cache,
) -> tuple[Examples, list[Sentence], list[Sentence]]:
    """What mining learns from; and the fully labelled sentences of the seed, and of dev."""
    for name, sentences in (("seed", seed), ("dev", dev)):
        if sentences is not None and not any(sentence.terms for sentence in sentences):
            raise InputError(f"the {name} data has no terms")
    labelled, held_out = ([s for s in given or () if not s.partial] for given in (seed, dev))
    if not any(sentence.terms for sentence in labelled):
        labelled = []
    known = [
        term.src
        for sentence in (*(seed or ()), *(dev or ()))
        for term in sentence.terms
        if sentence.partial and term.src
    ]
    known += [e.src for e in (glossary.entries if glossary else ()) if e.src and not e.rejected]
    sample = [Sentence(t, None, (Term(t, None, (0, len(t))),)) for t in dict.fromkeys(known)]
    examples = Examples(
        _analysed(labelled, settings, cache) if labelled else None,
        Labelled.of(sample, settings.analysers, cache) if sample else None,
    )
    return examples, labelled, held_out


def _describe_examples(mining: Mining) -> list[str]:
    lines = []
    if mining.known >= 0:
        lines.append(f"{mining.known:,} of the known terms occur in the corpus")
    if mining.seed_is_sample:
        lines.append(
            "the seed repeats a few terms and leaves most others unmarked, so the glossary takes "
            "it as a sample; `extract` will too if you make it again with `label`"
        )
    return lines


def train_extractor(
    job: Job, seed: Sequence[Sentence], dev: Sequence[Sentence] | None, settings: Settings
) -> tuple[Extractor, History]:
    """What finds terms like those of a fully labelled seed, and its held-out scores."""
    dev_data = _analysed(dev, settings, job.cache) if dev else None
    if settings.method != "joint":
        return _train_hmms(job, seed, dev_data, settings)
    joint = train_joint(job, _analysed(seed, settings, job.cache), dev_data)
    curve, points = joint.scorer.curve.tolist(), joint.scorer.precision_recall.tolist()
    return joint, _history("trees of the second round", curve, points)


def _without_labels(
    job: Job, mining: Mining, dev: Sequence[Sentence], settings: Settings
) -> tuple[Extractor, History]:
    """Mining's own extractor; or the paper's HMMs, with what that finds as their seed."""
    extractor = PairExtractor(mining.lexicon, job.align()[0].load())
    if settings.method == "joint":
        return _with_threshold(extractor, _analysed(dev, settings, job.cache) if dev else None)
    sides = _analysed(_sample(job.shards), settings, job.cache).shard.load()
    return train_extractor(job, list(extractor.find(*sides).sentences(*sides)), dev, settings)


def _with_threshold(extractor: PairExtractor, dev: Labelled | None) -> tuple[Extractor, History]:
    """With the threshold that has the best F1 on `dev`."""
    if dev is None:
        return extractor, _history("", [], [])
    found = extractor.find(*dev.shard.load(), 0)
    points = precision_and_recall(found, dev.terms.pairs).tolist()
    f1 = {threshold: p * r / (p + r) for threshold, p, r in points if p}
    best = max(f1, key=f1.__getitem__, default=extractor.threshold)
    return replace(extractor, threshold=best), _history("", [], points)


def _train_hmms(
    job: Job, seed: Sequence[Sentence], dev: Labelled | None, settings: Settings
) -> tuple[Extractor, History]:
    if dev is None:
        kept = len(seed) - len(seed) // _HELD_OUT
        seed, dev = seed[:kept], _analysed(seed[kept:] or seed, settings, job.cache)
    curve: list[list[float]] = []
    for stage in train_stages(job, _analysed(seed, settings, job.cache), dev, settings.hmm):
        curve += [[k, *scores] for k, scores in enumerate(stage.curve.tolist(), len(curve))]
        if stage.name == settings.method:
            break
    found = stage.extractor.find(*dev.shard.load()).pairs
    points = precision_and_recall(found, dev.terms.pairs).tolist()
    return stage.extractor, _history("steps of EM, through all rounds", curve, points)


def _history(step: str, curve: list, points: list) -> History:
    return {"step": step, "f1": curve, "precision_recall": points}


def _analysed(sentences: Sequence[Sentence], settings: Settings, cache: Cache) -> Labelled:
    return Labelled.of(_spread(sentences, MAX_SEED), settings.analysers, cache)


def _spread(sentences: Sequence[Sentence], most: int) -> Sequence[Sentence]:
    """At most so many, taken evenly."""
    step = -(-len(sentences) // most)
    return sentences[:: max(step, 1)]


def _sample(shards: Sequence[Shard]) -> list[Sentence]:
    chosen = shards[:: len(shards) // _GUESSED_SHARDS + 1]
    return [
        sentence
        for src, tgt in (shard.load() for shard in chosen)
        for sentence in _spread(list(map(Sentence, src.lines, tgt.lines)), _GUESSED // len(chosen))
    ]
