"""The features of a candidate pair. A name starts with its group: `group: feature`.

A model stores the names of the features that its trees read, so a name never changes.
"""

import numpy as np

from ...corpus.forms import CAPITALISED_SHAPES
from ...simd import exact_kernel
from .candidates import CONSISTENCY_WEIGHT, Candidates
from .sounds import compare_sounds
from .statistics import PAIR_COLUMNS, PHRASE_COLUMNS, Statistics
from .tokens import EDGE, NOMINAL, Tokens

Features = dict[str, np.ndarray]  # each has a value for each pair
_SIDES = ("src", "tgt")
_NO_SHAPE, _NO_POS = 0, 20  # of what lies beyond the line
_PRIOR_COUNT = 0.5  # added to a count before it divides another
_PRIOR_MASS = 0.05  # and to the strength of a span's links
_GROUPS = {  # of the corpus's shares for a phrase; the others are in the group "corpus"
    **dict.fromkeys(["free left", "free right", "free"], "termhood"),
    **dict.fromkeys(["heading", "opening", "before bracket", "enclosed", "capitalised"], "layout"),
}
_SUMMARIES = 7
_CHARACTERS, _CAPITALS, _NON_NOMINALS, _RAREST, _COMMONEST, _MASS, _WEAKEST = range(_SUMMARIES)


def describe_pairs(found: Candidates, statistics: Statistics) -> Features:
    """All the features but those of the seed's memory."""
    *phrase_sums, pair_sums = statistics.look_up(found)
    pair = dict(zip(PAIR_COLUMNS, pair_sums))
    features = {
        "links: shared": found.shared,
        "links: consistency": found.consistency,
        "corpus: pair count": pair["count"],
        "layout: pair heading": pair["heading"],
        "corpus: pair preferred": pair["preferred"] / (pair["count"] + _PRIOR_COUNT),
        "corpus: pair consistency": pair["consistency"] / (pair["count"] + _PRIOR_COUNT),
    }
    src, tgt = sides = [
        _describe_side(found, side, dict(zip(PHRASE_COLUMNS, sums)), pair)
        for side, sums in enumerate(phrase_sums)
    ]
    for side, described in zip(_SIDES, sides):
        features |= {f"{name} ({side})": values for name, values in described.items()}

    src_count, tgt_count = src["corpus: count"], tgt["corpus: count"]
    logits = src["span: logit"] + tgt["span: logit"]
    features |= {
        "corpus: Dice": 2 * pair["count"] / (src_count + tgt_count + 1),
        "corpus: count ratio": (src_count + 1) / (tgt_count + 1),
        "span: logits": logits,
        "span: token difference": src["span: tokens"] - tgt["span: tokens"],
        "links: proposal": logits + CONSISTENCY_WEIGHT * found.consistency,
    }
    return features | compare_sounds(*found.tokens, found.places)


def stack(features: Features) -> np.ndarray:
    """The features as one table (features, pairs)."""
    return np.array(list(features.values()), np.float32)


def _describe_side(found: Candidates, side: int, phrase: Features, pair: Features) -> Features:
    """The features of one side's span. `phrase` and `pair` are the corpus's sums."""
    features = _describe_spans(found, side)
    count = phrase["count"] + _PRIOR_COUNT
    features["corpus: count"] = phrase["count"]
    for column in PHRASE_COLUMNS[1:]:
        features[f"{_GROUPS.get(column, 'corpus')}: {column}"] = phrase[column] / count
    return features | {
        "layout: headings": phrase["heading"],
        "termhood: C-value": np.log2(features["span: tokens"] + 1) * phrase["free"],
        "links: precision": found.shared / (features["links: mass"] + _PRIOR_MASS),
        "corpus: pair share": pair["count"] / count,
        "corpus: preferred share": pair["preferred"] / (phrase["free"] + 1),
    }


def _describe_spans(found: Candidates, side: int) -> Features:
    """What the line itself says about one side's span."""
    tokens, spans, rows = found.tokens[side], found.spans[side], found.members[side]
    mass = found.token_mass[side].astype(np.float32)
    first, last = spans.start[rows].astype(np.intp), spans.end[rows].astype(np.intp) - 1
    length = (last + 1 - first).astype(np.float32)
    summary = np.empty((_SUMMARIES, len(rows)), np.float32)
    _summarise(tokens, found.token_mass[side], first, last, summary)
    return {
        "span: tokens": length,
        "span: characters": summary[_CHARACTERS],
        "span: first POS": tokens.pos.take(first),
        "span: last POS": tokens.pos.take(last),
        "span: first shape": tokens.shape.take(first),
        "span: last shape": tokens.shape.take(last),
        "span: capitals": summary[_CAPITALS] / length,
        "span: non-nominals": summary[_NON_NOMINALS],
        "span: role before": tokens.before(tokens.role, EDGE).take(first),
        "span: role after": tokens.after(tokens.role, EDGE).take(last),
        "span: shape before": tokens.before(tokens.shape, _NO_SHAPE).take(first),
        "span: shape after": tokens.after(tokens.shape, _NO_SHAPE).take(last),
        "span: POS before": tokens.before(tokens.pos, _NO_POS).take(first),
        "span: POS after": tokens.after(tokens.pos, _NO_POS).take(last),
        "span: line tokens": np.diff(tokens.bounds).take(found.line),
        "corpus: rarest word": summary[_RAREST],
        "corpus: commonest word": summary[_COMMONEST],
        "corpus: last word": tokens.rarity.take(last),
        "links: mass": summary[_MASS],
        "links: weakest token": summary[_WEAKEST],
        "links: first token": mass.take(first),
        "links: last token": mass.take(last),
        "span: logit": spans.logit.take(rows),
    }


@exact_kernel
def _summarise(
    tokens: Tokens, mass: np.ndarray, first: np.ndarray, last: np.ndarray, summary: np.ndarray
) -> None:
    """Fill `summary` (_SUMMARIES, spans) with sums and extremes over each span's tokens."""
    for k in range(np.uint64(len(first))):
        characters = capitals = non_nominals = 0
        total_mass, weakest = 0.0, np.inf
        rarest, commonest = np.float32(0), np.float32(np.inf)
        for t in range(np.uint64(first[k]), np.uint64(last[k] + 1)):
            characters += tokens.length[t]
            capitals += CAPITALISED_SHAPES[tokens.shape[t]]
            non_nominals += tokens.role[t] != NOMINAL
            rarest, commonest = max(rarest, tokens.rarity[t]), min(commonest, tokens.rarity[t])
            total_mass, weakest = total_mass + mass[t], min(weakest, mass[t])
        summary[_CHARACTERS, k] = characters
        summary[_CAPITALS, k] = capitals
        summary[_NON_NOMINALS, k] = non_nominals
        summary[_RAREST, k], summary[_COMMONEST, k] = rarest, commonest
        summary[_MASS, k], summary[_WEAKEST, k] = total_mass, weakest
