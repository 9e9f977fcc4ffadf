"""What the seed says about a pair, its two phrases, and their first and last words."""

import numpy as np

from ...corpus.keys import tally
from ...hashing import mix_arrays
from ..hmm.labels import labels_of
from ..spans import TermSpans
from .candidates import Candidates
from .statistics import Table

_WELL_ALIGNED = 0.5  # consistency
_UNSEEN_SHARE = 0.2  # of terms, for a key that the seed lacks
_OVERLAPPING = 0.3  # how much a pair counts against its keys if it overlaps a term
KINDS = (
    "pair",
    *(
        f"{side} {part}"
        for side in ("src", "tgt")
        for part in ("phrase", "first", "last", "ending")
    ),
    "heads",
)


def memory_keys(found: Candidates) -> np.ndarray:
    """(pairs, KINDS) the keys under which each pair is remembered."""
    columns = [found.keys]
    for tokens, spans, rows in zip(found.tokens, found.spans, found.members):
        first, last = spans.start[rows], spans.end[rows] - 1
        alone = first == last
        columns += [
            spans.key[rows],
            tokens.word[first] + alone,
            tokens.word[last] + alone,
            tokens.ending[last] * 2 + alone,
        ]
    # A Japanese compound's head is its last character, and an English one's its last word.
    heads = (columns[KINDS.index(kind)] for kind in ("src ending", "tgt last"))
    columns.append(mix_arrays(*heads))
    kinds = np.tile(np.arange(len(KINDS)), len(found.keys))
    return mix_arrays(np.stack(columns, axis=1).ravel(), kinds).reshape(-1, len(KINDS))


def verdicts(found: Candidates, terms: TermSpans) -> np.ndarray:
    """(pairs, 3): a true term; a well aligned pair in no term; one that overlaps a term."""
    true = found.pairs.among(terms)
    overlaps = np.zeros(len(true), bool)
    for k, (spans, side) in enumerate(zip((terms.src, terms.tgt), found.sides)):
        running = np.r_[0, np.cumsum(labels_of(spans, len(side.tokens)) > 0)]
        overlaps |= np.diff(running[found.places[:, 2 * k : 2 * k + 2]])[:, 0] > 0
    passed_over = ~true & (found.consistency > _WELL_ALIGNED)
    columns = [true, passed_over & ~overlaps, passed_over & overlaps]
    return np.stack(columns, axis=1).astype(np.int32)


def remember(keys: np.ndarray, seen: np.ndarray) -> Table:
    """From rows of `memory_keys` and of `verdicts`."""
    told = seen.any(axis=1)
    return Table.of(*tally(keys[told].ravel(), np.repeat(seen[told], len(KINDS), axis=0)))


def recall(memory: Table, keys: np.ndarray) -> dict[str, np.ndarray]:
    """The features for rows of `memory_keys`: how often each key was that of a term."""
    features = {}
    for kind, column in zip(KINDS, np.ascontiguousarray(keys.T)):
        true, free, overlapping = memory[column].astype(np.float32).T
        seen = true + free + _OVERLAPPING * overlapping
        features[f"seed: {kind} share"] = (true + _UNSEEN_SHARE) / (seen + 1)
        if kind.endswith(("pair", "phrase")):
            features[f"seed: {kind} true"], features[f"seed: {kind} false"] = true, free
    return features
