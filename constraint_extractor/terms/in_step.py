"""Leaving out of training the runs of pairs whose two sides are out of step."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from ..align.aligner import Aligner
from ..align.coverage import Coverage, tokens_of
from ..align.words import Part
from ..checking.misalignment import as_runs, misaligned_runs
from ..corpus.cache import Cache, digest
from ..corpus.shards import Shard, analyse_whole
from ..languages.language import Language
from .job import Job
from .settings import Settings
from .translated import Screen

_QUOTED = 60  # characters of a line
_MOST_WARNINGS = 10
_ADVICE = "check whether a line is missing from one side, or was split in two"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OutOfStep:
    """Of one shard."""

    lines: np.ndarray  # (lines) true in a run


def in_step(job: Job, settings: Settings, screen: Screen) -> tuple[Job, int]:
    """The job without such runs, and how many pairs they had. Each run gets a warning."""
    aligner, parts = job.align()
    languages = Language.of(settings.src_lang), Language.of(settings.tgt_lang)
    task = partial(_cached, aligner.load(), languages, job.cache, job.key)
    masks = list(job.workers.map(task, job.linked(aligner, parts), "comparing the sides"))
    out_of_step = np.concatenate(masks)
    if out_of_step.all():
        _log.warning(f"warning: the two sides seem out of step throughout; {_ADVICE}")
    if out_of_step.all() or not out_of_step.any():
        return job, 0
    longest = sorted(as_runs(out_of_step), key=len, reverse=True)[:_MOST_WARNINGS]
    for run in sorted(longest, key=min):
        last = "the end" if run.stop == screen.pieces else f"pair {screen.number(run[-1])}"
        _log.warning(
            f"warning: the two sides seem out of step from about pair {screen.number(run[0])} "
            f"('{_source_line(job.shards, masks, run[0])[:_QUOTED]}') to {last}, "
            f"so those are left out; {_ADVICE}"
        )
    shards = list(_without(job, masks, settings.analysers))
    return replace(job, shards=shards, aligned_on=job.shards), int(out_of_step.sum())


def _cached(
    aligner: Aligner, languages: tuple[Language, Language], cache: Cache, corpus: str, part: Part
) -> np.ndarray:
    key = digest(corpus, part.key)
    return cache.get(OutOfStep, key, partial(_judge, aligner, languages, part)).load().lines


def _judge(aligner: Aligner, languages: tuple[Language, Language], part: Part) -> OutOfStep:
    src, tgt = part.shard.load()
    lines = np.zeros(len(src), bool)
    for run in misaligned_runs(Coverage.of([tokens_of(src, tgt, aligner.links(part), languages)])):
        lines[run] = True
    return OutOfStep(lines)


def _without(job: Job, masks: list[np.ndarray], analysers: tuple[str, str]) -> Iterator[Shard]:
    for shard, is_out in zip(job.shards, masks):
        if not is_out.any():
            yield shard
        elif not is_out.all():
            src, tgt = shard.load()
            pairs = list(compress(zip(src.lines, tgt.lines), ~is_out))
            yield analyse_whole(pairs, analysers, job.cache)


def _source_line(shards: Sequence[Shard], masks: list[np.ndarray], number: int) -> str:
    for shard, mask in zip(shards, masks):
        if number < len(mask):
            return shard.src.load().lines[number]
        number -= len(mask)
    return ""
