"""Scores of translations. A metric is statistics for each sentence and a function of their sum."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER

from ..errors import InputError
from ..formats.files import in_step
from ..formats.languages import has_spaces, primary
from ..languages.function_words import stop_words
from ..records import Sentence
from ..workers import Workers
from .edits import edit_script
from .ribes import ribes
from .terminology import WINDOW, GlossaryUse, recalled, window_overlap

METRICS = (
    "bleu",
    "chrf",
    "ter",
    "ribes",
    "term_recall",
    "consistency",
    "final_score",
    "window_overlap",
    "glossary_consistency",
)
OPTIONAL_METRICS = ("ter_sacrebleu",)  # slow, and on a few long sentences other than tercom's
_NEED_TERMS = METRICS[4:8]
_MANY_PARTS = 50  # from here on, processes are worth starting
_PART = 400  # sentences for one worker at a time


@dataclass(frozen=True)
class Score:
    score: float
    signature: str = ""
    interval: tuple[float, float] | None = None  # 95%, by the bootstrap
    difference: tuple[float, float] | None = None  # the same for the score less the first system's
    p_value: float | None = None  # two-sided, of that difference


@dataclass(frozen=True)
class TestSet:
    """Systems' translations, with all that they are scored against."""

    systems: Mapping[str, Sequence[str]]
    references: Sequence[Sequence[str]]
    language: str = "en"
    sources: Sequence[str] | None = None
    terms: Sequence[Sentence] | None = None
    glossary_use: GlossaryUse | None = None
    tokenized: bool = False

    def score(self, **settings: Any) -> dict[str, dict[str, Score]]:
        given = self.systems, self.references, self.language, self.terms, self.glossary_use
        return score_translations(*given, tokenized=self.tokenized, **settings)


def score_translations(
    systems: Mapping[str, Sequence[str]],
    references: Sequence[Sequence[str]],
    language: str = "en",
    terms: Sequence[Sentence] | None = None,
    glossary_use: GlossaryUse | None = None,
    *,
    metrics: Collection[str] = METRICS,
    tokenized: bool = False,
    resamples: int = 0,
    workers: Workers | None = None,
) -> dict[str, dict[str, Score]]:
    """Each system's scores.

    `references` is a list of reference sets; the first system is the baseline.
    """
    named = [
        *((f"reference {k}", lines) for k, lines in enumerate(references, 1)),
        *systems.items(),
    ]
    if not sum(1 for _ in in_step(*named, *([("the terms", terms)] if terms is not None else []))):
        raise InputError("there are no sentences to score")
    absent = [
        *(_NEED_TERMS if terms is None else ()),
        *(() if glossary_use else ("glossary_consistency",)),
    ]
    names = [
        name for name in (*METRICS, *OPTIONAL_METRICS) if name in metrics and name not in absent
    ]
    meter = _Meter(language, tokenized, len(references))
    rows = list(zip(zip(*references), terms or [Sentence(None, None)] * len(references[0])))
    parts = [
        list(zip(lines[k : k + _PART], rows[k : k + _PART]))
        for lines in systems.values()
        for k in range(0, len(rows), _PART)
    ]
    task = partial(
        _statistics, language, tokenized, [name for name in names if name != "glossary_consistency"]
    )
    measured = chain.from_iterable(
        (workers or Workers()).map(
            task, parts, "scoring", needs_gil="ter_sacrebleu" in names or len(parts) > _MANY_PARTS
        )
    )
    results: dict[str, dict[str, Score]] = {}
    baseline: dict[str, np.ndarray] = {}
    for system, lines in systems.items():
        sentences, results[system] = [next(measured) for _ in rows], {}
        for name in names:
            by_term = name == "glossary_consistency" and glossary_use
            table = np.array(
                by_term.agreement(lines) or [(0, 0)] if by_term else [s[name] for s in sentences],
                float,
            )
            aggregate, signature = meter.aggregate(name)
            if not table[:, -1].any() and name in (
                "term_recall",
                "window_overlap",
                "glossary_consistency",
            ):
                continue  # a share of nothing
            samples = _resample(table, aggregate, resamples)
            results[system][name] = _score(
                aggregate(table.sum(axis=0)), signature, samples, baseline.setdefault(name, samples)
            )
    return results


def _resample(
    table: np.ndarray, aggregate: Callable[[np.ndarray], float], count: int
) -> np.ndarray:
    """The bootstrap (Koehn 2004). The fixed seed gives every system the same samples."""
    random, size = np.random.default_rng(0), len(table)
    return np.array(
        [
            aggregate(np.bincount(random.integers(size, size=size), minlength=size) @ table)
            for _ in range(count)
        ]
    )


def _score(value: float, signature: str, samples: np.ndarray, baseline: np.ndarray) -> Score:
    def interval(values: np.ndarray) -> tuple[float, float]:
        return float(np.percentile(values, 2.5)), float(np.percentile(values, 97.5))

    if not len(samples):
        return Score(value, signature)
    if samples is baseline:
        return Score(value, signature, interval(samples))
    gains = samples - baseline
    p_value = min(
        1.0, 2 * (int(min(np.sum(gains <= 0), np.sum(gains >= 0))) + 1) / (len(gains) + 1)
    )
    return Score(value, signature, interval(samples), interval(gains), p_value)


class _Meter:
    def __init__(self, language: str, tokenized: bool, references: int) -> None:
        self._stop = stop_words(language)
        by_language = {"ja": "ja-mecab", "zh": "zh"}.get(
            primary(language), "13a" if has_spaces(language) else "char"
        )
        self._bleu = BLEU(tokenize="none" if tokenized else by_language, force=True)
        self._chrf = CHRF()
        self._ter = TER()
        self._splits_for_ter = not (
            tokenized or has_spaces(language)
        )  # TER itself knows only spaces
        for metric in (self._bleu, self._chrf, self._ter):
            metric.num_refs = references

    def words(self, text: str) -> list[str]:
        return self._bleu.tokenizer(text).lower().split()

    def measure(
        self, name: str, output: str, references: Sequence[str], sentence: Sentence
    ) -> Sequence[float]:
        present, terms = recalled(sentence, output)
        if name == "term_recall":
            return present, terms
        if name == "consistency":
            return present == terms, 1
        if name == "ribes":
            return max(ribes(self.words(output), self.words(text)) for text in references), 1
        if name == "window_overlap":
            listed = [
                self.words(text)
                for term in sentence.terms
                for text in (term.tgt, *term.alternatives)
                if text
            ]
            return max(
                window_overlap(listed, self.words(output), self.words(text), self._stop)
                for text in references
            )
        if name == "final_score" and present < terms:
            output = ""
        if name.startswith("ter") and self._splits_for_ter:
            output, *references = map(self._bleu.tokenizer, (output, *references))
        if name == "ter":
            ours, *theirs = (
                self._ter._preprocess_segment(text).split() for text in (output, *references)
            )
            return min(len(edit_script(ours, words)) for words in theirs), sum(
                map(len, theirs)
            ) / len(theirs)
        return self._sacrebleu(name)._extract_corpus_statistics(
            [output], [[text] for text in references]
        )[0]

    def aggregate(self, name: str) -> tuple[Callable[[np.ndarray], float], str]:
        """The function of the summed statistics, and the metric's signature."""
        tokens = f"tok:{self._bleu.tokenizer_signature}"
        if name not in ("bleu", "chrf", "ter", "ter_sacrebleu", "final_score"):
            signature = {
                "ribes": f"case:lc|{tokens}|alpha:0.25|beta:0.10",
                "window_overlap": f"case:lc|{tokens}|window:{WINDOW}",
            }
            return lambda sums: float(100 * sums[0] / max(sums[1], 1)), signature.get(name, "")
        metric = self._sacrebleu(name)
        split = f"|pre-{tokens}" * (name.startswith("ter") and self._splits_for_ter)
        split += "|search:tercom" * (name == "ter")
        return (
            lambda sums: metric._compute_score_from_stats(sums.tolist()).score,
            f"{metric.get_signature()}{split}",
        )

    def _sacrebleu(self, name: str) -> Any:
        return {"chrf": self._chrf, "ter": self._ter, "ter_sacrebleu": self._ter}.get(
            name, self._bleu
        )


def _statistics(
    language: str,
    tokenized: bool,
    names: list[str],
    part: list[tuple[str, tuple[tuple[str, ...], Sentence]]],
) -> list[dict[str, Sequence[float]]]:
    meter = _Meter(language, tokenized, len(part[0][1][0]))
    return [{name: meter.measure(name, output, *row) for name in names} for output, row in part]
