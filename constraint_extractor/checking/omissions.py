"""Whether a part of a source has no translation, by its word links and the translation's length.

Each run of a source's words is a guess at what was left out. A guess is likely if those words lack
the links that they usually have, and if the translation is too short by about what they are worth.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from ..align.coverage import ENDS_A_SENTENCE, Coverage
from ..records import Span

_LINK_TRUST = 0.7  # the words of a run do not lose their links independently
_CLAUSE_BONUS = 2.2  # nats, for each end of a run that is the end of a clause
_LENGTH_TAILS, _LENGTH_WEIGHT = 6.0, 2.5  # Student's t, since translators vary more than by chance
_SHORTEST_RUN = 0.7  # in spreads of the shortfall
_LONGEST_RUN = 60  # tokens
_MOST_NATS = 60.0
_NO_RUN = -3.0  # the log-odds of a line that is too short to have a run
_FREE_TRANSLATION = 2.6  # spreads above a text's usual odds, that its loosest lines may reach
_LINES_TO_CALIBRATE = 100
_FEWEST_LETTERS = 15  # of a run that is reported; any translator drops a word or two
_CERTAIN = 4.0  # nats above the threshold


class Evidence(NamedTuple):
    """What speaks for an omission, with a value for each line; or the weight of each."""

    run: np.ndarray | float  # the mean likelihood ratio of the source's runs
    reworded: np.ndarray | float  # the translation's unlinked words, which a free one has too
    shortfall: np.ndarray | float  # by how much the translation is shorter than is usual
    stops: np.ndarray | float  # whether it has fewer sentences
    size: np.ndarray | float  # of the source
    constant: np.ndarray | float


# Fitted by `python -m eval.omissions --fit`. In a small text, links say less than lengths do.
SMALL, LARGE = 40, 2000  # lines
WEIGHTS_IF_SMALL = Evidence(
    run=0.26, reworded=-0.42, shortfall=1.24, stops=0.42, size=0.96, constant=-4.61
)
WEIGHTS_IF_LARGE = Evidence(
    run=0.42, reworded=-0.15, shortfall=0.78, stops=0.27, size=0.59, constant=-3.74
)


@dataclass(frozen=True)
class Omissions:
    """What each line of a text shows, and its likeliest run."""

    evidence: Evidence
    starts: np.ndarray  # in the source
    ends: np.ndarray
    letters: np.ndarray  # of English, in the run
    is_sentence: np.ndarray  # the run is a whole sentence, and the translation has one fewer

    def odds(self) -> np.ndarray:
        """(lines) in nats. Above 0 a line is reported, so a freely translated text needs more."""
        large = np.interp(np.log(len(self.starts)), np.log([SMALL, LARGE]), [0, 1])
        weights = large * np.array(WEIGHTS_IF_LARGE) + (1 - large) * np.array(WEIGHTS_IF_SMALL)
        odds = weights @ np.array(self.evidence)
        if len(odds) < _LINES_TO_CALIBRATE:
            return odds
        middle, high = np.quantile(odds, [0.5, 0.8])
        return odds - max(middle + _FREE_TRANSLATION * (high - middle), 0)

    def found(self) -> dict[int, tuple[Span, bool]]:
        """By line, the characters of the source that seem left out, and whether that is certain."""
        odds = self.odds()
        is_certain = (odds > _CERTAIN) | self.is_sentence
        is_long = self.letters >= np.where(self.is_sentence, 1, _FEWEST_LETTERS)
        lines = np.flatnonzero((odds > 0) & is_long).tolist()
        return {k: ((int(self.starts[k]), int(self.ends[k])), bool(is_certain[k])) for k in lines}


def find_omissions(coverage: Coverage) -> Omissions:
    """Weigh every line."""
    src, tgt, lengths = coverage.src, coverage.tgt, coverage.lengths
    worth = coverage.worth / lengths.spread[src.line]
    surprise = _LINK_TRUST * coverage.src_surprise
    run, first, last = _weigh_runs(surprise, worth, lengths.shortfall, src.mark > 0, src.bounds)
    src_stops, tgt_stops = (side.by_line(side.mark == ENDS_A_SENTENCE) for side in (src, tgt))
    evidence = Evidence(
        run=2 * np.sign(run) * np.sqrt(np.abs(run)),
        reworded=np.sqrt(_largest_sums(coverage.tgt_surprise, tgt.bounds)),
        shortfall=lengths.shortfall,
        stops=np.clip(src_stops - tgt_stops, -1, 1),
        size=np.log(lengths.scale),
        constant=np.ones(len(run)),
    )
    letters = np.append(0.0, np.cumsum(src.length, dtype=float))
    has_run = last > first
    is_stop = np.append(src.mark == ENDS_A_SENTENCE, True)
    opens = (first == src.bounds[:-1]) | is_stop[first - 1] | is_stop[first]
    closes = is_stop[last] | is_stop[last - 1]
    return Omissions(
        evidence,
        np.where(has_run, np.append(src.starts, 0)[first], 0),
        np.where(has_run, np.append(src.ends, 0)[last - 1], 0),
        letters[last] - letters[first],
        opens & closes & (src_stops > np.maximum(tgt_stops, 1)),
    )


@njit(cache=True)
def _weigh_runs(
    surprise: np.ndarray,
    worth: np.ndarray,
    shortfall: np.ndarray,
    is_mark: np.ndarray,
    bounds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each line: the log of its runs' mean likelihood ratio, and the likeliest run's tokens."""
    odds, firsts, lasts = np.full(len(shortfall), _NO_RUN), bounds[:-1].copy(), bounds[:-1].copy()
    for line in range(len(shortfall)):
        line_start, line_end = bounds[line], bounds[line + 1]
        total = total_prior = best = 0.0
        as_whole = np.log1p(shortfall[line] ** 2 / _LENGTH_TAILS)
        for start in range(line_start, line_end):
            opens_clause = int(start == line_start or is_mark[start - 1])
            run_surprise = run_worth = 0.0
            for end in range(start + 1, min(start + _LONGEST_RUN, line_end) + 1):
                run_surprise += surprise[end - 1]
                run_worth += worth[end - 1]
                if run_worth < _SHORTEST_RUN:
                    continue
                closes_clause = int(end == line_end or is_mark[end])
                prior = np.exp(_CLAUSE_BONUS * (opens_clause + closes_clause)) / run_worth
                without_run = np.log1p((shortfall[line] - run_worth) ** 2 / _LENGTH_TAILS)
                nats = run_surprise + _LENGTH_WEIGHT * (as_whole - without_run)
                weight = prior * np.exp(min(nats, _MOST_NATS))
                total += weight
                total_prior += prior
                if weight > best:
                    best, firsts[line], lasts[line] = weight, start, end
        if total > 0:
            odds[line] = np.log(total / total_prior)
    return odds, firsts, lasts


@njit(cache=True)
def _largest_sums(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """For each line, the largest sum of a run of its values, which may be empty."""
    sums = np.zeros(len(bounds) - 1)
    for line in range(len(sums)):
        total = 0.0
        for token in range(bounds[line], bounds[line + 1]):
            total = max(total + values[token], 0.0)
            sums[line] = max(sums[line], total)
    return sums
