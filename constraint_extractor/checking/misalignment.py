"""Runs of lines whose two sides are out of step, as they are after one side has lost a line."""

from collections.abc import Iterator

import numpy as np

from ..align.coverage import Coverage, Tokens

_MOST_NATS = 4.0  # that one line says, by one kind of evidence
_NATS_TO_START = 10.0  # that a run must gather
_SHORTEST_RUN = 3  # lines
_FALLEN = 0.62  # of the links that a text's good lines have
_LINK_SLOPE = 4.0  # nats for the whole of that, and for a line of one word
_BLOCK, _GOOD_BLOCKS = 25, 0.9  # the lines of a block, and the quantile of blocks that are good
_LINES_TO_TRUST_LINKS = 100
_NO_TRANSLATIONS = 0.35  # a share of linked words that any text of twice as many lines passes
_OWN_SPREAD = 1.6  # of a length's difference, at most; see `Lengths.scale`
_TAILS = 5.0  # the degrees of freedom of Student's t
_SHIFTS = (1, -1, 2, -2)  # lines, by which a translation may stand beside its source
_DOUBTFUL_GAP = -2.0  # nats a line; lines that are plainly in step have fewer
_RARE_WORD = 3  # uses
_SHORTEST_ANCHOR = 2  # letters or digits
_ANCHOR_KEPT, _ANCHOR_LOST = -1.5, 0.7  # nats


def misaligned_runs(coverage: Coverage) -> list[range]:
    """The runs in order."""
    src, lengths = coverage.src, coverage.lengths
    lines, is_word = len(src.bounds) - 1, src.length > 0
    if lines < _SHORTEST_RUN or not is_word.any():
        return []
    linked = _good_level(src.by_line(src.linked * is_word), src.by_line(is_word))
    if lines >= 2 * _LINES_TO_TRUST_LINKS and 0 < linked < _NO_TRANSLATIONS:
        return [range(lines)]
    by_links = _by_links(coverage)
    by_words = by_links + _limited(_by_anchors(src, coverage.tgt))
    is_out_of_step = np.zeros(lines, bool)
    all_nats = [by_words + _limited(by_length) for by_length in _by_lengths(coverage, by_links)]
    # Translations that are all too short are omissions. Out of step, some are too long.
    excess = (lengths.written - lengths.expected) / lengths.scale
    for nats in all_nats:
        for run in _runs(nats.tolist()):
            if len(run) >= _SHORTEST_RUN and excess[run].max() > 1 and excess[run].min() < -1:
                is_out_of_step[run] = True
    return _merged(is_out_of_step, np.array(all_nats))


def as_runs(is_marked: np.ndarray) -> list[range]:
    """The runs of lines that a mask marks."""
    edges = np.flatnonzero(np.diff(is_marked, prepend=False, append=False)).tolist()
    return list(map(range, edges[::2], edges[1::2]))


def _limited(nats: np.ndarray) -> np.ndarray:
    return np.clip(nats, -_MOST_NATS, _MOST_NATS)


def _by_links(coverage: Coverage) -> np.ndarray:
    """Out of step, both sides have about a third of the links that their words usually have."""
    src, tgt = coverage.src, coverage.tgt
    lines = len(src.bounds) - 1
    if not src.linked.any():
        return np.zeros(lines)
    shares = _link_share(src, coverage.src_rate), _link_share(tgt, coverage.tgt_rate)
    words = src.by_line(coverage.src_rate * (src.length > 0))
    trust = lines / (lines + _LINES_TO_TRUST_LINKS)
    return _limited(trust * _LINK_SLOPE * (_FALLEN - np.maximum(*shares)) * np.sqrt(words))


def _link_share(side: Tokens, rates: np.ndarray) -> np.ndarray:
    """Each line's links, as a share of those that its words have in the text's good lines."""
    rates = rates * (side.length > 0)
    found, usual = side.by_line(side.linked * rates), side.by_line(rates**2) + 1e-6
    return found / usual / max(_good_level(found, usual), 1e-6)


def _good_level(parts: np.ndarray, wholes: np.ndarray) -> float:
    """The ratio of the two in the blocks of lines where it is high."""
    starts = np.arange(0, len(parts), _BLOCK)
    blocks = np.add.reduceat(parts, starts) / (np.add.reduceat(wholes, starts) + 1e-6)
    return float(np.quantile(blocks, _GOOD_BLOCKS))


def _by_lengths(coverage: Coverage, by_links: np.ndarray) -> Iterator[np.ndarray]:
    """How much better than its own a line's length fits any translation; then, each neighbour's."""
    expected, written, scale, spread, _ = coverage.lengths
    own = np.minimum(spread, _OWN_SPREAD * scale)
    in_step = _log_t(expected - written, own)
    by_chance = np.sqrt(np.mean(((expected - np.roll(written, 1)) / scale) ** 2)) * scale
    # An odd length says nothing of a line that is well linked: it is an omission or an addition.
    odd = _log_t(expected - written, np.maximum(by_chance, own)) - in_step
    yield np.where(by_links < -1, np.minimum(odd, 0), odd)
    for shift in _SHIFTS:
        yield _log_t(expected - np.roll(written, shift), own) - in_step


def _log_t(values: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return -np.log(spread) - (_TAILS + 1) / 2 * np.log1p((values / spread) ** 2 / _TAILS)


def _merged(is_out_of_step: np.ndarray, nats: np.ndarray) -> list[range]:
    """The marked lines as runs. A short gap that is not plainly in step does not part two."""
    runs: list[range] = []
    for run in as_runs(is_out_of_step):
        start, end = run.start, run.stop
        if len(is_out_of_step) - end < _SHORTEST_RUN:  # too few to show that it is in step again
            end = len(is_out_of_step)
        while runs and start - runs[-1].stop < len(runs[-1]) + end - start:
            if nats[:, runs[-1].stop : start].mean(axis=1).max() < _DOUBTFUL_GAP:
                break
            start = runs.pop().start
        runs.append(range(start, end))
    return runs


def _by_anchors(src: Tokens, tgt: Tokens) -> np.ndarray:
    """A rare word that both sides have, such as a number or a name, belongs in the same line."""
    words, uses = np.unique(tgt.word[tgt.length >= _SHORTEST_ANCHOR], return_counts=True)
    is_anchor = np.isin(src.word, words[uses <= _RARE_WORD])
    src_keys, tgt_keys = (side.word + side.line.astype(side.word.dtype) for side in (src, tgt))
    is_kept = np.isin(src_keys[is_anchor], tgt_keys[np.isin(tgt.word, src.word[is_anchor])])
    nats = np.where(is_kept, _ANCHOR_KEPT, _ANCHOR_LOST)
    return np.bincount(src.line[is_anchor], nats, len(src.bounds) - 1)


def _runs(nats: list[float]) -> list[range]:
    """The runs with the largest sum of nats, less a cost for each: Viterbi over two states."""
    in_step, out_of_step = 0.0, -np.inf
    has_started, has_ended = [], []  # just before each line, on the best path into each state
    for value in nats:
        has_started.append(in_step - _NATS_TO_START > out_of_step)
        has_ended.append(out_of_step > in_step)
        in_step, out_of_step = (
            max(in_step, out_of_step),
            max(out_of_step, in_step - _NATS_TO_START) + value,
        )
    runs, end = [], len(nats) if out_of_step > in_step else None
    for line in reversed(range(len(nats))):
        if end is None:
            end = line if has_ended[line] else None
        elif has_started[line]:
            runs.append(range(line, end))
            end = None
    return runs[::-1]
