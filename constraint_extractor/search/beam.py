"""Beam search over a batch, for any model that scores the next token."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .allowed import FIRST_PROPOSAL, wanted_tokens
from .automaton import state_width
from .backend import Query, Scorer
from .constraints import Constraints
from .guide import Guide, compile_guides
from .hypotheses import Beam, Lines, Offers, Rules, new_beam
from .patterns import alphabet_of, compile_patterns
from .settings import SearchSettings
from .step import constrained_step, plain_step
from .vocabulary import Vocabulary
from .weights import SearchWeights

_LEAST_OFFERS = 8  # of the model's best tokens, so that terms and bans leave some at a small beam
_OFFERS_PER_BAN = 2
_MOST_OFFERS_FOR_BANS = 32

# What a step is told of the model's answers, and what it gives: see `step.py`.
Ask = Callable[[np.ndarray, int], tuple[np.ndarray, np.ndarray, np.ndarray]]
Step = Callable[[Beam, int, Ask], tuple[Beam, int, Beam, int]]


@dataclass(frozen=True)
class Hypothesis:
    """A finished translation."""

    tokens: list[int]  # with the stop token
    token_scores: list[float]  # the model's log-probabilities
    score: float  # what it is ranked by


def plain_search(
    scorer: Scorer, max_lengths: Sequence[int], vocabulary: Vocabulary, settings: SearchSettings
) -> list[list[Hypothesis]]:
    """Each line's hypotheses, best first, as fairseq's beam search finds them.

    `max_lengths` leave out the stop token.
    """
    rules, lines = _rules(vocabulary, settings), _lines(max_lengths)
    top = min(settings.beam + 1, vocabulary.size)

    def step(beam: Beam, length: int, ask: Ask) -> tuple[Beam, int, Beam, int]:
        wanted = np.full((len(beam.line), 1), vocabulary.eos)
        return plain_step(rules, lines, beam, Offers(*ask(wanted, top), top, 0))

    return _run(scorer, step, lines, 0, vocabulary, settings)


def constrained_search(
    scorer: Scorer,
    batch: Sequence[Constraints],
    max_lengths: Sequence[int],
    vocabulary: Vocabulary,
    settings: SearchSettings,
    guides: Sequence[Guide] | None = None,
) -> list[list[Hypothesis]]:
    """Each line's hypotheses that meet its constraints, best first.

    A line has none only if its length leaves no room for its terms, or if its bans block all
    that the model offers.
    """
    patterns = compile_patterns(batch, vocabulary)
    alphabet = alphabet_of(vocabulary, settings.elides)
    compiled = compile_guides(guides or [Guide()] * len(batch))
    rules, lines = _rules(vocabulary, settings), _lines(max_lengths)
    weights = SearchWeights._make(map(float, settings.weights))
    if settings.nbest > 1:  # nothing is dropped for being far behind the best
        weights = weights._replace(window=np.inf, patience=np.inf)
    offered = np.array([_offers(constraints, settings) for constraints in batch])
    top = min(int(offered.max()), vocabulary.size)

    def step(beam: Beam, length: int, ask: Ask) -> tuple[Beam, int, Beam, int]:
        wanted = wanted_tokens(patterns, alphabet, compiled, beam, length, vocabulary.eos)
        prefixes, tokens, scores = ask(wanted, top)
        if offered.min() < top:  # a line's result must not depend on the others in its batch
            scores[:, :top][np.arange(top) >= offered[beam.line, None]] = -np.inf
        offers = Offers(prefixes, tokens, scores, top, top + FIRST_PROPOSAL)
        return constrained_step(patterns, alphabet, compiled, weights, rules, lines, beam, offers)

    return _run(scorer, step, lines, state_width(patterns), vocabulary, settings)


def _offers(constraints: Constraints, settings: SearchSettings) -> int:
    """How many of the model's best tokens each hypothesis of a line tries."""
    bans = len(constraints.banned) + len(constraints.banned_in_any_case)
    for_bans = min(_OFFERS_PER_BAN * bans, _MOST_OFFERS_FOR_BANS)
    return max(settings.beam + 1, _LEAST_OFFERS) + for_bans + settings.extra_offers


def _rules(vocabulary: Vocabulary, settings: SearchSettings) -> Rules:
    prunes = settings.fast and settings.nbest == 1
    return Rules(
        settings.beam,
        settings.nbest,
        settings.min_length,
        float(settings.length_power),
        float(settings.weights.fast_window if prunes else np.inf),
        int(vocabulary.eos),
        -1 if settings.marks_unknown else int(vocabulary.unk),
    )


def _lines(max_lengths: Sequence[int]) -> Lines:
    size = len(max_lengths)
    return Lines(
        max_length=np.array(max_lengths, np.int64),
        finished=np.zeros(size, np.int64),
        best=np.full(size, -np.inf),
    )


def _run(
    scorer: Scorer,
    step: Step,
    lines: Lines,
    width: int,
    vocabulary: Vocabulary,
    settings: SearchSettings,
) -> list[list[Hypothesis]]:
    """Take steps until no hypothesis goes on."""
    size = len(lines.finished)
    beam = new_beam(size, width)
    beam.line[:] = beam.parent[:] = np.arange(size)
    prefixes = np.full((size, 1), vocabulary.eos)  # (rows, 1 + length) as in `Query`
    scores = np.zeros((size, 0), np.float32)  # (rows, length) those of the tokens
    results: list[list[Hypothesis]] = [[] for _ in range(size)]

    def ask(wanted: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The `prefixes`, `tokens` and `scores` of this step's `Offers`."""
        shown = vocabulary.shown(prefixes)
        blocked = _repeats(shown, settings.no_repeat)
        query = Query(beam.line, beam.parent, shown, vocabulary.shown(wanted), blocked, top)
        best, best_scores, wanted_scores = scorer(query)
        tokens = np.concatenate((best, wanted), axis=1)
        offered = np.concatenate((best_scores, wanted_scores), axis=1, dtype=np.float32)
        return prefixes[:, 1:].copy(), np.ascontiguousarray(tokens), np.ascontiguousarray(offered)

    while len(beam.line):
        length = prefixes.shape[1] - 1
        going, n_going, ended, n_ended = step(beam, length, ask)
        for k in range(n_ended):
            line, parent = ended.line[k], ended.parent[k]
            tokens = [*prefixes[parent, 1:].tolist(), vocabulary.eos]
            token_scores = [*scores[parent].tolist(), float(ended.score[k] - beam.score[parent])]
            total = float(ended.score[k]) + float(ended.credit[k])
            rank = total / (length + 1 + settings.hidden_tokens) ** settings.length_power
            results[line].append(Hypothesis(tokens, token_scores, rank))
        earlier, beam = beam, Beam._make([column[:n_going] for column in going])
        latest = beam.score - earlier.score[beam.parent]
        prefixes = np.concatenate((prefixes[beam.parent], beam.token[:, None]), axis=1)
        scores = np.concatenate((scores[beam.parent], latest[:, None]), axis=1)
    return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in results]


def _repeats(prefixes: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray] | None:
    """The (row, token) pairs that would repeat an n-gram of this size."""
    if not 0 < size < prefixes.shape[1]:
        return None
    grams = np.lib.stride_tricks.sliding_window_view(prefixes[:, 1:], size, axis=1)
    latest = prefixes[:, None, prefixes.shape[1] - size + 1 :]  # (rows, 1, size - 1)
    rows, places = np.nonzero((grams[:, :, :-1] == latest).all(axis=2))
    return rows, grams[rows, places, -1]
