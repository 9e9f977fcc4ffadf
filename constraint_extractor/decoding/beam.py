"""Beam search over a batch, for any model that scores the next token."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .allocation import Lines, Policy, Rows, Rules, advance, new_rows, wanted_tokens
from .automaton import HEADER
from .backend import Query, Scorer
from .demands import Demands, compile_patterns
from .vocabulary import Vocabulary

_LEAST_OFFERS = 8  # best tokens for each row, so that bans leave some at a small beam


@dataclass(frozen=True)
class SearchSettings:
    beam: int = 5
    nbest: int = 1
    min_length: int = 1
    length_power: float = 1.0
    no_repeat: int = 0
    policy: Policy = Policy()


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]  # with the final EOS
    token_scores: list[float]
    score: float  # what it is ranked by


def tokens_needed(demands: Demands, vocabulary: Vocabulary) -> int:
    """Enough to write the terms alone."""
    return sum(
        min(max(s[0], s[1] + 1) for _, s in map(vocabulary.spell, term)) for term in demands.terms
    )


def search(
    scorer: Scorer,
    batch: Sequence[Demands],
    max_lengths: Sequence[int],
    vocabulary: Vocabulary,
    settings: SearchSettings,
) -> list[list[Hypothesis]]:
    """Each line's hypotheses, best first. `max_lengths` leave out the EOS.

    A line has none only if its length leaves no room for its terms or its bans block every path.
    """
    patterns, size = compile_patterns(batch, vocabulary), len(batch)
    policy = Policy._make(map(float, settings.policy))
    if settings.nbest > 1:  # nothing is dropped for being far behind the best
        policy = policy._replace(window=np.inf, patience=np.inf)
    rules = Rules(
        settings.beam,
        settings.nbest,
        settings.min_length,
        float(settings.length_power),
        vocabulary.eos,
        vocabulary.unk,
        policy,
    )
    unknown = np.full(size, np.inf)
    lines = Lines(np.array(max_lengths, np.int64), unknown, np.zeros(size, np.int64), -unknown)
    rows = new_rows(
        size, HEADER + (np.diff(patterns.line_groups) + np.diff(patterns.line_patterns)).max()
    )
    rows.line[:] = rows.parent[:] = np.arange(size)
    prefixes, sums = np.full((size, 1), vocabulary.eos), np.zeros((size, 1), np.float32)
    top = min(max(settings.beam + 1, _LEAST_OFFERS), vocabulary.size)
    results: list[list[Hypothesis]] = [[] for _ in batch]

    def shown(tokens: np.ndarray) -> np.ndarray:
        return np.where(tokens < vocabulary.size, tokens, vocabulary.unk)

    while len(rows.line):
        step = prefixes.shape[1] - 1
        wanted = wanted_tokens(patterns, rows, vocabulary.eos)
        seen = shown(prefixes)
        query = Query(
            rows.line, rows.parent, seen, shown(wanted), _repeats(seen, settings.no_repeat), top
        )
        best, best_scores, wanted_scores = scorer(query)
        tokens = np.concatenate((best, wanted), 1)
        scores = np.concatenate((best_scores, wanted_scores), 1)
        going, count, ended, done = advance(
            patterns, rules, lines, rows, prefixes, tokens, scores, top
        )
        for k in range(done):
            parent, total = ended.parent[k], ended.score[k]
            token_scores = np.diff(sums[parent], append=total).tolist()
            length = min(step + 1, lines.natural_length[ended.line[k]])
            score = float(total) / length**settings.length_power
            results[ended.line[k]].append(
                Hypothesis([*prefixes[parent, 1:].tolist(), vocabulary.eos], token_scores, score)
            )
        rows = Rows._make(column[:count] for column in going)
        prefixes = np.concatenate((prefixes[rows.parent], rows.token[:, None]), 1)
        sums = np.concatenate((sums[rows.parent], rows.score[:, None]), 1)
    return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in results]


def _repeats(prefixes: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray] | None:
    """The (row, token) pairs that would repeat an n-gram of this size."""
    if not 0 < size < prefixes.shape[1]:
        return None
    grams = np.lib.stride_tricks.sliding_window_view(prefixes[:, 1:], size, axis=1)
    rows, places = np.nonzero(
        (grams[:, :, :-1] == prefixes[:, None, prefixes.shape[1] - size + 1 :]).all(axis=2)
    )
    return rows, grams[rows, places, -1]
