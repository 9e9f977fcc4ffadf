"""From raw parallel text to a term model."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..align.giza import find_giza
from ..corpus.cache import Cache, digest
from ..corpus.dictionaries import dictionary_versions
from ..corpus.shards import Shard, analyse_corpus
from ..errors import InputError
from ..records import Sentence
from ..workers import Workers
from .hmm.training import train_stages
from .job import Job
from .joint.training import collect_evidence, train_joint
from .mining import Extractor, Mined, mine
from .model import TermModel
from .settings import Settings
from .spans import Labelled, precision_and_recall

MAX_SEED = 10_000  # sentences that are used of a seed or dev set
_SAMPLE = 2_000  # sentences of the corpus whose terms are guessed when there is no seed


def train(
    pairs: Iterable[tuple[str, str]],
    seed: Sequence[Sentence] | None = None,
    dev: Sequence[Sentence] | None = None,
    settings: Settings | None = None,
    *,
    workers: Workers | None = None,
    cache: Cache | None = None,
    giza_folder: Path | None = None,
) -> TermModel:
    """Train a term model on (source, target) lines and, if there are any, labelled sentences."""
    settings = (settings or Settings()).resolved()
    workers = workers or Workers()
    cache = cache or Cache()
    if settings.aligner == "giza":
        find_giza(giza_folder)
    for name, sentences in (("seed", seed), ("dev", dev)):
        if sentences is not None and not any(sentence.terms for sentence in sentences):
            raise InputError(f"the {name} data has no terms")
    shards = analyse_corpus(pairs, settings.analysers, workers, cache)
    if not any(all(len(side.tokens) for side in shard.load()) for shard in shards):
        raise InputError("the corpus has no text on one side or on both")
    job = Job(shards, workers, cache, settings.aligner == "giza", giza_folder)
    extractor, history = train_extractor(job, seed, dev, settings)
    languages = settings.src_lang, settings.tgt_lang
    key = digest(job.key, settings, seed, dev)
    mined = cache.get(Mined, key, lambda: mine(extractor, shards, languages, workers)).load()
    return TermModel(settings, extractor, mined, history, dictionary_versions(settings.analysers))


def train_extractor(
    job: Job, seed: Sequence[Sentence] | None, dev: Sequence[Sentence] | None, settings: Settings
) -> tuple[Extractor, dict[str, Any]]:
    def analysed(sentences: Sequence[Sentence]) -> Labelled:
        return Labelled.of(_spread(sentences, MAX_SEED), settings.analysers, job.cache)

    dev_data = analysed(dev) if dev else None
    extractor: Extractor
    step = "trees of the second round"
    curve: list[list[float]] = []
    if settings.method == "joint":
        extractor = train_joint(job, analysed(seed or _sample(job.shards)), dev_data, bool(seed))
        curve, points = extractor.scorer.curve.tolist(), extractor.scorer.precision_recall.tolist()
        if not (seed or dev):  # they would show only how well the guesses were learnt
            curve, points = [], []
    else:
        if not seed:
            guessed = collect_evidence(job, analysed(_sample(job.shards)), labelled=False).seed
            seed = list(guessed.terms.sentences(*guessed.found.sides))
        if not dev_data:
            kept = len(seed) - len(seed) // 5
            seed, dev_data = seed[:kept], analysed(seed[kept:] or seed)
        for stage in train_stages(job, analysed(seed), dev_data, settings.hmm):
            extractor, step = stage.extractor, "steps of EM, through all rounds"
            curve += [[k, *scores] for k, scores in enumerate(stage.curve.tolist(), len(curve))]
            if stage.name == settings.method:
                break
        points = precision_and_recall(
            extractor.find(*dev_data.shard.load()).pairs, dev_data.terms.pairs
        ).tolist()
    return extractor, {"step": step, "f1": curve, "precision_recall": points}


def _spread(sentences: Sequence[Sentence], most: int) -> Sequence[Sentence]:
    return sentences[:: -(-len(sentences) // most) or 1]


def _sample(shards: Sequence[Shard]) -> list[Sentence]:
    chosen = shards[:: len(shards) // 100 + 1]
    return [
        sentence
        for src, tgt in (shard.load() for shard in chosen)
        for sentence in _spread(list(map(Sentence, src.lines, tgt.lines)), _SAMPLE // len(chosen))
    ]
