"""Scoring systems' translations of a test set, with intervals and a paired test."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..errors import InputError
from ..records import Glossary, Sentence
from ..workers import Workers
from .bootstrap import interval, p_value, resampled_sums
from .metric import Metric
from .standard import Bleu, Chrf, ChrfPlusPlus, Ribes, SacrebleuTer, Ter
from .terminology import ForbiddenTerms, GlossaryConsistency, OverusedTerms, TermAccuracy
from .texts import Texts
from .wat import Consistency, FinalScore, TermRecall
from .windows import WindowOverlap

_IN_ORDER: tuple[type[Metric], ...] = (
    *(Bleu, Chrf, ChrfPlusPlus, Ter, SacrebleuTer, Ribes),
    *(TermAccuracy, ForbiddenTerms, OverusedTerms, GlossaryConsistency),
    *(TermRecall, Consistency, FinalScore, WindowOverlap),
)
METRICS = {metric.name: metric for metric in _IN_ORDER}
_PART = 500  # sentences for one worker at a time
_WORTH_PROCESSES = 20_000  # translations


@dataclass(frozen=True)
class Score:
    """One system's score on one metric."""

    score: float
    signature: str = ""
    interval: tuple[float, float] | None = None  # 95%, by the bootstrap
    difference: tuple[float, float] | None = None  # the same for the score less the first system's
    p_value: float | None = None  # two-sided, of that difference


Scores = dict[str, dict[str, Score]]  # by system, then by metric
_Tables = dict[tuple[str, str], np.ndarray]  # by system and metric


@dataclass(frozen=True)
class TestSet(Texts):
    """Systems' translations, with all that they are scored against, ready to be scored."""

    def score(
        self,
        *,
        metrics: Collection[str] | None = None,
        resamples: int = 0,
        workers: Workers | None = None,
    ) -> Scores:
        """Each system's scores on those of `metrics` that the test set has the input for."""
        if not len(self):
            raise InputError("there are no sentences to score")
        chosen = {kind.name: kind(self) for kind in chosen_metrics(metrics) if not kind.lacks(self)}
        tables = self._statistics(list(chosen.values()), workers or Workers())
        draws = _resample(tables, resamples)
        scores: Scores = {system: {} for system in self.systems}
        for name, metric in chosen.items():
            baseline = None
            for system in self.systems:
                sums = tables[system, name].sum(axis=0)
                if not metric.is_defined(sums):
                    continue
                score = Score(metric.aggregate(sums), metric.signature)
                if resamples:
                    samples = np.array(list(map(metric.aggregate, draws[system, name])))
                    score = _with_spread(score, samples, baseline)
                    if system == next(iter(self.systems)):
                        baseline = samples
                scores[system][name] = score
        return scores

    def _statistics(self, metrics: list[Metric], workers: Workers) -> _Tables:
        shared = [type(metric) for metric in metrics if metric.in_parts]
        if SacrebleuTer not in shared and len(self) * len(self.systems) < _WORTH_PROCESSES:
            workers = replace(workers, count=1)
        task = partial(_statistics_of_part, shared)
        parts = (
            list(workers.map(task, self._parts(), "scoring", needs_gil=True)) if shared else [{}]
        )
        tables = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
        return tables | _tables(self, [metric for metric in metrics if not metric.in_parts])

    def _parts(self) -> Iterator[TestSet]:
        for start in range(0, len(self), _PART):
            part = slice(start, start + _PART)
            systems = {name: lines[part] for name, lines in self.systems.items()}
            references = [lines[part] for lines in self.references]
            yield TestSet(
                systems, references, self.language, tokenized=self.tokenized, first_line=start + 1
            )


def score_translations(
    systems: Mapping[str, Sequence[str]],
    references: Sequence[Sequence[str]] = (),
    language: str = "",
    terms: Sequence[Sentence] | None = None,
    *,
    glossary: Glossary | None = None,
    sources: Sequence[str] | None = None,
    metrics: Collection[str] | None = None,
    tokenized: bool = False,
    resamples: int = 0,
    workers: Workers | None = None,
) -> Scores:
    """Each system's scores. `references` is a list of reference sets; see `TestSet` for more."""
    test = TestSet(systems, references, language, sources, terms, glossary, tokenized)
    return test.score(metrics=metrics, resamples=resamples, workers=workers)


def chosen_metrics(names: Collection[str] | None) -> list[type[Metric]]:
    """The metrics of these names, or the default ones."""
    if names is None:
        return [metric for metric in METRICS.values() if metric.is_default]
    if unknown := sorted(set(names) - set(METRICS)):
        raise InputError(f"unknown metric {unknown[0]}; choose from {', '.join(METRICS)}")
    return [metric for metric in METRICS.values() if metric.name in names]


def _statistics_of_part(kinds: list[type[Metric]], part: TestSet) -> _Tables:
    return _tables(part, [kind(part) for kind in kinds])


def _tables(test: TestSet, metrics: list[Metric]) -> _Tables:
    return {
        (system, metric.name): metric.statistics(outputs).astype(float)
        for metric in metrics
        for system, outputs in test.systems.items()
    }


def _resample(tables: _Tables, resamples: int) -> _Tables:
    """Each table's resampled sums. Tables of one length are drawn from together, to save time."""
    by_length: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for key, table in tables.items():
        by_length[len(table)].append(key)
    draws: _Tables = {}
    for keys in by_length.values():
        sums = resampled_sums(np.hstack([tables[key] for key in keys]), resamples)
        ends = np.cumsum([tables[key].shape[1] for key in keys])
        draws.update(zip(keys, np.hsplit(sums, ends[:-1])))
    return draws


def _with_spread(score: Score, samples: np.ndarray, baseline: np.ndarray | None) -> Score:
    score = replace(score, interval=interval(samples))
    if baseline is None:
        return score
    gains = samples - baseline
    return replace(score, difference=interval(gains), p_value=p_value(gains))
