"""Which words of the target translate a phrase of the source, by the word links."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from ...align.links import Links
from .phrases import LONGEST_TRANSLATION, PhraseKeys, Phrases
from .text import Role, Text, running_total

# What a token weighs if its links weigh less, and what it costs to end a translation inside a
# compound. So a noun with no links joins its neighbour, and any other word with none stays out.
_SOURCE_WORD, _TARGET_WORD = 0.5, 0.15
_LINKING_WORD, _FUNCTION_WORD = 0.03, 0.15
_CUT_IN_A_COMPOUND, _CUT_AT_AN_AFFIX = 0.22, 0.6
_WHOLE_FOR_WHOLE = 1.5  # times the cost of a cut, if the source is a whole compound
_HEADING = 0.8  # the least consistency of two lines that are linked at all
_LEAST_CONSISTENCY = 0.3
_LEAST_IN_A_COMPOUND = 0.45  # less is often the translation of the whole compound


@dataclass(frozen=True)
class Projection:
    """Phrases of the source that have a translation, one row each."""

    rows: np.ndarray  # among the phrases that were projected
    targets: Phrases
    consistency: np.ndarray  # how near the two come to being linked to each other alone, up to 1


def project(phrases: Phrases, tgt: Text, links: Links) -> Projection:
    """Links to function words are left out: `the` goes with any noun, and belongs to none."""
    src = phrases.text
    kept = src.is_content[links.src] & tgt.is_content[links.tgt]
    link_src, link_tgt = links.src[kept], links.tgt[kept].astype(np.int64)
    strength = links.strength[kept].astype(np.float64)
    first_link = running_total(np.bincount(link_src, minlength=len(src)))

    src_weight = np.maximum(np.bincount(link_src, strength, len(src)), _SOURCE_WORD)
    tgt_weight = np.maximum(np.bincount(link_tgt, strength, len(tgt)), _TARGET_WORD)
    tgt_weight[~tgt.is_content] = _LINKING_WORD
    tgt_weight[tgt.role == Role.FUNCTION] = _FUNCTION_WORD

    cut_cost = np.where(tgt.is_edge, 0.0, _CUT_IN_A_COMPOUND)
    cut_cost[tgt.is_bound & ~tgt.opens_line] = _CUT_AT_AN_AFFIX
    cut_cost[~tgt.may_cut] = np.inf
    may_hold = tgt.role != Role.BREAK

    is_free = phrases.is_free
    spans = np.zeros((2, len(phrases)), np.int64)
    consistency = np.zeros(len(phrases))
    _best_spans(
        first_link[phrases.start],
        first_link[phrases.end],
        phrases.total(src_weight * src.is_content),
        np.where(is_free, _WHOLE_FOR_WHOLE, 1.0),
        link_tgt,
        strength,
        tgt_weight,
        np.where(tgt.is_content, cut_cost[:-1], np.inf),
        np.where(tgt.is_content, cut_cost[1:], np.inf),
        np.append(False, may_hold) & np.append(may_hold, False) & ~tgt.opens_line,
        np.zeros(len(tgt)),
        spans,
        consistency,
    )
    _pair_headings(phrases, tgt, spans, consistency)
    least = np.where(is_free, _LEAST_CONSISTENCY, _LEAST_IN_A_COMPOUND)
    rows = np.flatnonzero(consistency >= least)
    rows = rows[(spans[1, rows] - spans[0, rows] > 1) | ~tgt.is_letter[spans[0, rows]]]
    targets = PhraseKeys(tgt, is_translation=True).phrases(*spans[:, rows])
    return Projection(rows, targets, consistency[rows])


def _pair_headings(phrases: Phrases, tgt: Text, spans: np.ndarray, consistency: np.ndarray) -> None:
    """A phrase that is a whole line is translated by the whole line, if that is one short run."""
    rows = np.flatnonzero(phrases.is_heading & (consistency > 0))
    words = np.flatnonzero(tgt.role != Role.BREAK)
    lines = phrases.line[rows]
    first, past = (np.searchsorted(words, tgt.side.bounds[n]) for n in (lines, lines + 1))
    start, end = words[first], words[past - 1] + 1
    is_run = (end - start == past - first) & (end - start <= LONGEST_TRANSLATION)
    kept = is_run & (end - start <= 2 * (phrases.end - phrases.start)[rows] + 2)
    spans[:, rows[kept]] = start[kept], end[kept]
    consistency[rows[kept]] = np.maximum(consistency[rows[kept]], _HEADING)


@njit(cache=True, nogil=True, error_model="numpy")
def _best_spans(
    first_link: np.ndarray,  # (phrases) each one's links are `first_link:last_link`
    last_link: np.ndarray,
    phrase_weight: np.ndarray,  # (phrases)
    cost_factor: np.ndarray,  # (phrases)
    link_tgt: np.ndarray,  # (links)
    strength: np.ndarray,  # (links)
    weight: np.ndarray,  # (target tokens)
    start_cost: np.ndarray,  # (target tokens) of a span that starts with it; inf if none may
    end_cost: np.ndarray,  # (target tokens) of a span that ends with it
    joins_last: np.ndarray,  # (target tokens + 1) whether a span may hold it and the one before
    pulled: np.ndarray,  # (target tokens) zeros, to work in
    spans: np.ndarray,  # out: (2, phrases) start and end
    consistency: np.ndarray,  # out: (phrases)
) -> None:
    """Of the spans around each phrase's most strongly linked token, the most consistent.

    consistency = shared / (phrase's weight + span's weight + costs - shared), where `shared` is
    the strength of the links between the two.
    """
    for phrase in range(len(first_link)):
        anchor = -1
        for link in range(first_link[phrase], last_link[phrase]):
            token = link_tgt[link]
            pulled[token] += strength[link]
            if anchor < 0 or pulled[token] > pulled[anchor]:
                anchor = token
        start = anchor
        while start >= 0 and anchor - start < LONGEST_TRANSLATION:
            shared = 0.0
            total = phrase_weight[phrase] + cost_factor[phrase] * start_cost[start]
            for last in range(start, start + LONGEST_TRANSLATION):
                shared += pulled[last]
                total += weight[last]
                score = shared / (total + cost_factor[phrase] * end_cost[last] - shared)
                if last >= anchor and score > consistency[phrase]:
                    consistency[phrase] = score
                    spans[0, phrase] = start
                    spans[1, phrase] = last + 1
                if not joins_last[last + 1]:
                    break
            if not joins_last[start]:
                break
            start -= 1
        for link in range(first_link[phrase], last_link[phrase]):
            pulled[link_tgt[link]] = 0.0
