"""Which words of the target translate a phrase of the source, by the word links."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from ...align.links import Links
from .companions import bound_function_words, with_unlinked_neighbours
from .layout import on_both_sides, running_total
from .phrases import LONGEST_TRANSLATION, PhraseKeys, Phrases
from .text import Role, Text

# What a token weighs if its links weigh less, and what it costs to end a translation inside a
# compound. So a noun with no links joins its neighbour, and any other word with none stays out.
_SOURCE_WORD, _TARGET_WORD = 0.5, 0.2
_LINKING_WORD, _FUNCTION_WORD = 0.03, 0.15
_CUT_IN_A_COMPOUND, _CUT_AT_AN_AFFIX = 0.18, 0.6
_WHOLE_FOR_WHOLE = 1.2  # times the cost of a cut, if the source is a whole compound
_HEADING = 0.8  # the least consistency of two lines that are linked at all
# The least consistency. Under it a phrase often has the translation of only one of its words, and
# a part of a compound has that of the whole.
_LEAST_OF_A_WORD, _LEAST_OF_A_PHRASE, _LEAST_OF_A_PART = 0.3, 0.45, 0.35


@dataclass(frozen=True)
class Projection:
    """Phrases of the source that have a translation, one row each."""

    rows: np.ndarray  # among the phrases that were projected
    targets: Phrases
    consistency: np.ndarray  # how near the two come to being linked to each other alone, up to 1


def project(phrases: Phrases, tgt: Text, links: Links) -> Projection:
    """The translations of those phrases that have one of their own."""
    linker = _Linker(phrases.text, tgt, links)
    is_free = phrases.is_free
    spans, consistency = linker.best_spans(phrases.start, phrases.end, is_free)
    _pair_headings(phrases, tgt, spans, consistency)
    is_phrase = phrases.total(phrases.text.is_content) > 1
    least = np.select(
        [is_phrase, is_free], [_LEAST_OF_A_PHRASE, _LEAST_OF_A_WORD], _LEAST_OF_A_PART
    )
    kept = consistency >= least

    # `Sicherheitsgruppe` is no translation of `group` if `security group` has it too.
    src = phrases.text
    words_meet = on_both_sides(src.is_content) & ~src.opens_line
    for before, after, gap in ((1, 0, phrases.start), (0, 1, phrases.end)):
        rows = np.flatnonzero(words_meet[gap] & kept)
        longer = phrases.start[rows] - before, phrases.end[rows] + after
        of_longer, its_consistency = linker.best_spans(*longer, is_free[rows])
        may_be_joined = ~src.is_edge[gap[rows]] & tgt.language.has_compounds
        is_as_good = (its_consistency > consistency[rows]) | may_be_joined
        rows = rows[(of_longer == spans[:, rows]).all(axis=0) & is_as_good]
        kept[rows] = _is_quoted(phrases[rows], tgt, spans[0, rows])

    rows = np.flatnonzero(kept)
    rows = rows[(spans[1, rows] - spans[0, rows] > 1) | ~tgt.is_letter[spans[0, rows]]]
    start, end = spans[:, rows]
    start, end = start - tgt.needs_preposition[start], _completed(phrases[rows], tgt, end)
    targets = PhraseKeys(tgt, is_translation=True).phrases(start, end)
    return Projection(rows, targets, consistency[rows])


class _Linker:
    """Links to function words are left out: `the` goes with any noun, and belongs to none."""

    def __init__(self, src: Text, tgt: Text, links: Links) -> None:
        links = with_unlinked_neighbours(src, tgt, links)
        may_start = tgt.is_content | bound_function_words(src, tgt, links)
        kept = src.is_content[links.src] & may_start[links.tgt]
        link_src, link_tgt = links.src[kept], links.tgt[kept].astype(np.int64)
        strength = links.strength[kept].astype(np.float64)
        self._first_link = running_total(np.bincount(link_src, minlength=len(src)))
        self._links = link_tgt, strength

        src_weight = np.maximum(np.bincount(link_src, strength, len(src)), _SOURCE_WORD)
        self._src_total = running_total(src_weight * src.is_content)
        weight = np.maximum(np.bincount(link_tgt, strength, len(tgt)), _TARGET_WORD)
        weight[~may_start] = _LINKING_WORD
        weight[~may_start & (tgt.role == Role.FUNCTION)] = _FUNCTION_WORD

        cut_cost = np.where(tgt.is_edge, 0.0, _CUT_IN_A_COMPOUND)
        cut_cost[tgt.is_bound & ~tgt.opens_line] = _CUT_AT_AN_AFFIX
        cut_cost[~tgt.may_cut] = np.inf
        start_cost = np.where(may_start, cut_cost[:-1], np.inf)
        end_cost = np.where(tgt.is_content, cut_cost[1:], np.inf)
        for cost, is_affix in zip((end_cost, start_cost), tgt.affixes):
            cost[is_affix] = np.maximum(cost[is_affix], _CUT_AT_AN_AFFIX)
        joins_last = on_both_sides(tgt.role != Role.BREAK) & ~tgt.opens_line
        self._target = weight, start_cost, end_cost, joins_last, np.zeros(len(tgt))

    def best_spans(
        self, start: np.ndarray, end: np.ndarray, is_free: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each run of the source, its span of the target (2, runs) and their consistency."""
        spans, consistency = np.zeros((2, len(start)), np.int64), np.zeros(len(start))
        _best_spans(
            self._first_link[start],
            self._first_link[end],
            self._src_total[end] - self._src_total[start],
            np.where(is_free, _WHOLE_FOR_WHOLE, 1.0),
            *self._links,
            *self._target,
            spans,
            consistency,
        )
        return spans, consistency


def _is_quoted(phrases: Phrases, tgt: Text, tokens: np.ndarray) -> np.ndarray:
    """Whether each phrase is a word that its token has untranslated, as `XML-Datei` has `XML`."""
    is_quoted = np.zeros(len(phrases), bool)
    if tgt.language.has_compounds:
        rows = np.flatnonzero(phrases.end - phrases.start == 1)
        src = phrases.text.side
        forms = zip(
            src.tokens[phrases.start[rows]].tolist(), tgt.side.tokens[tokens[rows]].tolist()
        )
        is_quoted[rows] = [bool(quotation(src.surfaces[a], tgt.side.surfaces[b])) for a, b in forms]
    return is_quoted


def quotation(term: str, compound: str) -> str:
    """The start of a compound with hyphens, if that is the term as it stands; or else nothing."""
    start, rest = compound[: len(term)], compound[len(term) :]
    return start if rest.startswith("-") and start.casefold() == term.casefold() else ""


def _completed(phrases: Phrases, tgt: Text, end: np.ndarray) -> np.ndarray:
    """The ends, past the function words that belong to a span: 常 is `always` only with に."""
    src, last = phrases.text, phrases.end - 1
    kinds = {"VERB": src.is_verb, "ADV": src.role == Role.ADVERB, "NOUN": src.is_nominal}
    completed = end.copy()
    for pos, words in tgt.grammar.completions.items():
        follows = kinds[pos][last]
        for offset, word in enumerate(words):
            is_word = tgt.is_one_of({word}) | tgt.is_written(word)
            is_next = np.append(is_word & ~tgt.opens_line[:-1], False)
            follows &= is_next[np.minimum(end + offset, len(tgt))]
        completed[follows] = end[follows] + len(words)
    return completed


def _pair_headings(phrases: Phrases, tgt: Text, spans: np.ndarray, consistency: np.ndarray) -> None:
    """A phrase that is a whole line is translated by the whole line, if that is one short run."""
    rows = np.flatnonzero(phrases.is_heading & (consistency > 0))
    words = np.flatnonzero(tgt.role != Role.BREAK)
    lines = phrases.line[rows]
    first, past = (np.searchsorted(words, tgt.side.bounds[n]) for n in (lines, lines + 1))
    start, end = words[first], words[past - 1] + 1
    start += (
        tgt.is_article[start] & phrases.text.is_content[phrases.start[rows]] & (past - first > 1)
    )
    is_run = (words[past - 1] - words[first] < past - first) & (end - start <= LONGEST_TRANSLATION)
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
