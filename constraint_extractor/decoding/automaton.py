"""How far a hypothesis has come with its terms, judged on the characters that it has written.

A state is a row of integers: the header below, how often each group has been met, and how many
characters of each pattern the text ends with. A pattern that is matched in full is *pending*
until the next character, or the end, shows that the word is over.
"""

from typing import NamedTuple

import numpy as np

from ..simd import inlined_kernel
from .demands import BANNED, Patterns

LAST, PARTIAL_CODE, BYTES_DUE, TEXT_HASH, HEADER = range(5)
# What was written last. Spaces before the first character are not part of the text.
NOTHING, ONLY_SPACE, SPACE, OPENING, MARK, LETTER = range(6)
_OPENINGS = tuple(map(ord, '([{"“‘«-/'))


class Standing(NamedTuple):
    met: int  # terms
    progress: float  # the same, with those pending, and the written share of the one begun
    longest: int  # characters of the longest match under way
    needed: int  # tokens that are enough to meet the rest
    near_ban: bool  # a banned phrase is pending


@inlined_kernel
def _is_open(patterns: Patterns, line: int, state: np.ndarray, group: int) -> bool:
    """Whether the group is still to be met, and may be now."""
    first = patterns.line_groups[line]
    waiting = patterns.ordered[line] and group > 0 and state[HEADER + group - 1] == 0
    return state[HEADER + group] < patterns.times[first + group] and not waiting


@inlined_kernel
def close_word(patterns: Patterns, line: int, state: np.ndarray) -> bool:
    """Count the pending matches. False if one is banned."""
    first, last = patterns.line_patterns[line], patterns.line_patterns[line + 1]
    base = HEADER + patterns.line_groups[line + 1] - patterns.line_groups[line] - first
    for p in range(first, last):
        if state[base + p] == patterns.first[p + 1] - patterns.first[p] - 2:
            if patterns.group[p] == BANNED:
                return False
            state[HEADER + patterns.group[p]] += 1
            for sibling in range(first, last):
                if patterns.group[sibling] == patterns.group[p]:
                    state[base + sibling] = 0
    return True


@inlined_kernel
def _read(patterns: Patterns, line: int, state: np.ndarray, code: int) -> bool:
    if code == 32 and state[LAST] <= ONLY_SPACE:
        state[LAST] = ONLY_SPACE
        return True
    letter = patterns.word_characters[code]
    if not letter and not close_word(patterns, line, state):
        return False
    first, last = patterns.line_patterns[line], patterns.line_patterns[line + 1]
    base = HEADER + patterns.line_groups[line + 1] - patterns.line_groups[line] - first
    for p in range(first, last):
        k, start = state[base + p], patterns.first[p]
        while k and patterns.characters[start + k] != code:
            k = 0 if patterns.initial[p] else patterns.border[start + k]
        if k:
            k += 1
        elif patterns.characters[start] == code and state[LAST] <= (
            ONLY_SPACE if patterns.initial[p] else MARK
        ):
            k = patterns.group[p] == BANNED or _is_open(patterns, line, state, patterns.group[p])
        state[base + p] = k
    state[LAST] = LETTER if letter else SPACE if code == 32 else MARK - (code in _OPENINGS)
    state[TEXT_HASH] = (state[TEXT_HASH] * 1000003 + code) & 0x7FFFFFFF
    return patterns.spaced or close_word(patterns, line, state)


@inlined_kernel
def write(patterns: Patterns, line: int, state: np.ndarray, token: int) -> bool:
    """Advance `state` over a token. False if that writes a banned phrase or broken UTF-8."""
    for k in range(patterns.code_bounds[token], patterns.code_bounds[token + 1]):
        code = np.int64(patterns.codes[k])
        byte = -1 - code
        if (state[BYTES_DUE] > 0) != (0x80 <= byte < 0xC0):
            return False
        if state[BYTES_DUE]:
            state[BYTES_DUE] -= 1
            code = state[PARTIAL_CODE] = state[PARTIAL_CODE] << 6 | byte & 0x3F
        elif byte >= 0xC0:
            state[BYTES_DUE] = 1 + (byte >= 0xE0) + (byte >= 0xF0)
            state[PARTIAL_CODE] = byte & 0x3F >> state[BYTES_DUE]
        elif byte >= 0:
            code = byte
        if not state[BYTES_DUE] and (
            code >= len(patterns.word_characters) or not _read(patterns, line, state, code)
        ):
            return False
    return True


@inlined_kernel
def _position(patterns: Patterns, state: np.ndarray, matched: int) -> int:
    """Where in ` term ` the text stands: see Vocabulary.spell."""
    if matched:
        return matched + 1
    if state[LAST] == NOTHING:
        return 0 if patterns.space_first else 1
    return 1 if state[LAST] <= SPACE or not patterns.spaced else 0


@inlined_kernel
def assess(patterns: Patterns, line: int, state: np.ndarray) -> Standing:
    groups, first = patterns.line_groups[line], patterns.line_patterns[line]
    size = patterns.line_groups[line + 1] - groups
    met = needed = saved = pending = longest = 0
    for group in range(size):
        met += state[HEADER + group]
        needed += (patterns.times[groups + group] - state[HEADER + group]) * patterns.cost[
            groups + group
        ]
    begun, last_pending, near_ban = 0.0, -1, False
    for p in range(first, patterns.line_patterns[line + 1]):
        k, group, start = state[HEADER + size + p - first], patterns.group[p], patterns.first[p]
        length = patterns.first[p + 1] - start - 2
        if group == BANNED:
            near_ban |= k == length
        elif k or (not patterns.initial[p] and _is_open(patterns, line, state, group)):
            saved = max(
                saved,
                patterns.cost[groups + group]
                - patterns.left[start + _position(patterns, state, k)],
            )
            longest = max(longest, k)
            if k == length:
                pending, last_pending = pending + (group != last_pending), group
            else:
                begun = max(begun, k / length)
    needed += 9 * state[BYTES_DUE] - saved
    return Standing(met, met + pending + begun, longest, needed, near_ban)


@inlined_kernel
def propose(patterns: Patterns, line: int, state: np.ndarray, tokens: np.ndarray) -> int:
    """Put in `tokens` those that begin or continue an unmet term; return their number."""
    first, size = patterns.line_patterns[line], 0
    base = HEADER + patterns.line_groups[line + 1] - patterns.line_groups[line] - first
    for p in range(first, patterns.line_patterns[line + 1]):
        k, group = state[base + p], patterns.group[p]
        possible = not patterns.initial[p] or state[LAST] <= ONLY_SPACE
        if group != BANNED and (k or (possible and _is_open(patterns, line, state, group))):
            position = _position(patterns, state, k)
            # After a bracket or a quotation mark a term may also start with no space.
            for place in range(position, position + 1 + (position == 0 and state[LAST] == OPENING)):
                tokens[size], other = patterns.following[patterns.first[p] + place], 0
                while tokens[other] != tokens[size]:
                    other += 1
                size += other == size
    return size
