"""The features of a candidate pair. A name starts with its group: `group: feature`."""

import numpy as np
from numba import njit

from ...corpus.forms import SHAPES
from ...simd import inner_kernel
from .candidates import Candidates
from .proposer import Spans
from .statistics import PAIR_COLUMNS, PHRASE_COLUMNS, Statistics
from .tokens import EDGE, NOMINAL, Tokens

Features = dict[str, np.ndarray]
_SPAN_FEATURES = (
    *("span: tokens", "span: characters", "span: first POS", "span: last POS", "span: first shape"),
    *("span: last shape", "span: capitals", "span: non-nominals", "span: role before"),
    *("span: role after", "span: shape before", "span: shape after", "span: POS before"),
    *("span: POS after", "span: line tokens", "corpus: rarest word", "corpus: commonest word"),
    *("corpus: last word", "links: mass", "links: weakest token", "links: first token"),
    "links: last token",
)
_CAPITALS = (SHAPES.index("title"), SHAPES.index("upper"))
_TERMHOOD = ("free left", "free right", "free")
_LAYOUT = ("heading", "opening", "before bracket", "enclosed", "capitalised")


def describe_pairs(found: Candidates, statistics: Statistics) -> Features:
    *phrase_sums, pair_sums = statistics.look_up(found)
    pair = dict(zip(PAIR_COLUMNS, pair_sums.T))
    features = {
        "links: shared": found.shared,
        "links: consistency": found.consistency,
        "corpus: pair count": pair["count"],
        "layout: pair heading": pair["heading"],
        "corpus: pair preferred": pair["preferred"] / (pair["count"] + 0.5),
        "corpus: pair consistency": pair["consistency"] / (pair["count"] + 0.5),
    }
    for k, name in enumerate(("src", "tgt")):
        tokens, spans, rows = found.tokens[k], found.spans[k], found.members[k]
        own = dict(zip(_SPAN_FEATURES, _describe_spans(tokens, spans, found.token_mass[k], rows)))
        phrase = dict(zip(PHRASE_COLUMNS, np.take(phrase_sums[k], rows, axis=0).T))
        own["span: logit"], own["corpus: count"] = spans.logit[rows], phrase["count"]
        for column in PHRASE_COLUMNS[1:]:
            group = (
                "termhood" if column in _TERMHOOD else "layout" if column in _LAYOUT else "corpus"
            )
            own[f"{group}: {column}"] = phrase[column] / (phrase["count"] + 0.5)
        own["layout: headings"] = phrase["heading"]
        own["termhood: C-value"] = np.log2(own["span: tokens"] + 1) * phrase["free"]
        own["links: precision"] = found.shared / (own["links: mass"] + 0.05)
        own["corpus: pair share"] = pair["count"] / (phrase["count"] + 0.5)
        own["corpus: preferred share"] = pair["preferred"] / (phrase["free"] + 1)
        features |= {f"{feature} ({name})": values for feature, values in own.items()}

    def both(feature: str) -> tuple[np.ndarray, np.ndarray]:
        return features[f"{feature} (src)"], features[f"{feature} (tgt)"]

    features["corpus: Dice"] = 2 * pair["count"] / (np.add(*both("corpus: count")) + 1)
    features["corpus: count ratio"] = np.divide(*(count + 1 for count in both("corpus: count")))
    features["span: logits"] = np.add(*both("span: logit"))
    features["span: token difference"] = np.subtract(*both("span: tokens"))
    features["links: proposal"] = features["span: logits"] + 8 * found.consistency
    names = ("sound: src covered", "sound: tgt covered", "sound: consonants")
    return features | dict(zip(names, _compare_sounds(*found.tokens, found.places)))


def stack(features: Features) -> np.ndarray:
    """(features, pairs)"""
    return np.array(list(features.values()), np.float32)


@njit(cache=True, nogil=True, error_model="numpy")
def _describe_spans(tokens: Tokens, spans: Spans, mass: np.ndarray, rows: np.ndarray) -> np.ndarray:
    table = np.empty((len(_SPAN_FEATURES), len(rows)), np.float32)
    pos, shape, role, rarity = tokens.pos, tokens.shape, tokens.role, tokens.rarity
    line = 0
    for k, row in enumerate(rows):
        while row >= spans.bounds[line + 1]:
            line += 1
        start = spans.start[row]
        end = spans.end[row]
        first = tokens.bounds[line]
        last = tokens.bounds[line + 1]
        characters = capitals = others = total = rarest = 0.0
        commonest = weakest = 99.0
        for t in range(start, end):
            characters, total = characters + tokens.length[t], total + mass[t]
            capitals, others = capitals + (shape[t] in _CAPITALS), others + (role[t] != NOMINAL)
            rarest, commonest = max(rarest, rarity[t]), min(commonest, rarity[t])
            weakest = min(weakest, mass[t])
        left, right = start > first, end < last
        column = table[:, k]
        column[0], column[1], column[2], column[3] = (
            end - start,
            characters,
            pos[start],
            pos[end - 1],
        )
        column[4], column[5], column[6] = shape[start], shape[end - 1], capitals / (end - start)
        column[7], column[8], column[9] = (
            others,
            role[start - 1] if left else EDGE,
            role[end] if right else EDGE,
        )
        column[10], column[11] = shape[start - 1] if left else 0, shape[end] if right else 0
        column[12], column[13] = pos[start - 1] if left else 20, pos[end] if right else 20
        column[14], column[15], column[16], column[17] = (
            last - first,
            rarest,
            commonest,
            rarity[end - 1],
        )
        column[18], column[19], column[20], column[21] = total, weakest, mass[start], mass[end - 1]
    return table


@njit(cache=True, nogil=True, error_model="numpy")
def _compare_sounds(src: Tokens, tgt: Tokens, places: np.ndarray) -> np.ndarray:
    """How alike the two spans sound, whatever the order of their words.

    Shared letter pairs catch romanised words; shared consonant pairs catch katakana loans.
    """
    table = np.empty((3, len(places)), np.float32)
    last_seen = np.full((2, 1 << 14), -1, np.int32)
    tally = np.zeros((3, 2))  # rows: source, target, shared; columns: letters, consonants
    for k in range(len(places)):
        tally[:] = 0
        _letter_pairs(src, places[k, 0], places[k, 1], 0, k, last_seen, tally)
        _letter_pairs(tgt, places[k, 2], places[k, 3], 1, k, last_seen, tally)
        table[0, k], table[1, k] = tally[2, 0] / (tally[0, 0] + 1), tally[2, 0] / (tally[1, 0] + 1)
        table[2, k] = 2 * tally[2, 1] / (tally[0, 1] + tally[1, 1] + 1)
    return table


# The sounds that Japanese borrows as one; vowels and glides are dropped.
_CONSONANTS = np.frombuffer(
    bytes(range(128)).translate(bytes(128).maketrans(b"lvcqxjfaeiouyw", b"rbkkkzh" + bytes(7))),
    np.uint8,
)


@inner_kernel
def _letter_pairs(
    tokens: Tokens,
    start: int,
    end: int,
    side: int,
    pair: int,
    last_seen: np.ndarray,
    tally: np.ndarray,
) -> None:
    letter = consonant = 0
    for t in range(start, end):
        for k in range(tokens.sound_start[t], tokens.sound_end[t]):
            following = tokens.sound[k]
            for kind, first, second in (
                (0, letter, following),
                (1, consonant, _CONSONANTS[following]),
            ):
                if first and second:
                    cell = np.uint64(first * 128 + second)
                    tally[side, kind] += 1
                    tally[2, kind] += side and last_seen[kind, cell] == pair
                    last_seen[kind, cell] = -1 if side else pair
            letter, consonant = following, _CONSONANTS[following] or consonant
