"""How far a hypothesis has come with its terms, judged on the characters that it has written.

A state is a row of integers: the header below, how often each term has occurred, and how many
characters of each pattern the text ends with. A pattern that is matched in full is *pending*
until the next character, or the end, shows that the word is over.
"""

import sys
from typing import NamedTuple

import numpy as np

from ..simd import inlined_kernel, inner_kernel
from .patterns import ANY_CASE, BANNED, INITIAL, OPEN_END, OPEN_START, Alphabet, Patterns
from .vocabulary import NO_TOKEN

# The header. A character that is not yet whole has some bytes read and some due.
LAST, PARTIAL_CODE, BYTES_READ, BYTES_DUE, TEXT_HASH, HEADER = range(6)
# What was written LAST. Spaces before the first character are not part of the text. A term may
# start after anything up to a MARK; JOINING is an apostrophe that follows a letter.
NOTHING, ONLY_SPACE, SPACE, OPENING, MARK, JOINING, LETTER = range(7)

_SPACE = ord(" ")
_OPENINGS = tuple(map(ord, '([{"“„‘«「（'))
_HYPHENS = tuple(map(ord, "-/"))
_APOSTROPHES = tuple(map(ord, "'’"))
_HASH_FACTOR, _HASH_MASK = 1_000_003, 0x7FFFFFFF
_LEAST_CODE = (0, 0, 0x80, 0x800, 0x10000)  # by its number of bytes: a shorter form would do below
_FIRST_SURROGATE, _LAST_SURROGATE, _LAST_CODE = 0xD800, 0xDFFF, sys.maxunicode
_STRAY_BYTE_COST = 9  # tokens set aside for a byte that is due and that no term will supply
_ASTRAY = -1  # as a position: the bytes read so far are not the pattern's


class ConstraintProgress(NamedTuple):
    """Where a hypothesis stands with its terms and bans."""

    met: int  # required occurrences that are complete
    progress: float  # the same, with those pending, and the written share of the one begun
    surplus: int  # occurrences that are too many, complete or pending
    longest: int  # bytes of the longest match under way
    needed: int  # tokens that are enough to meet the rest
    near_ban: bool  # a banned phrase is pending
    in_character: bool  # the text ends inside a character, and no term accounts for that


def state_width(patterns: Patterns) -> int:
    """The integers in a state that suits every line of the batch."""
    return HEADER + int((np.diff(patterns.line_terms) + np.diff(patterns.line_patterns)).max())


@inlined_kernel
def required(patterns: Patterns, line: int) -> int:
    """How many occurrences of terms the line needs in all."""
    total = 0
    for term in range(patterns.line_terms[line], patterns.line_terms[line + 1]):
        total += patterns.times[term]
    return total


@inlined_kernel
def _match_base(patterns: Patterns, line: int) -> int:
    """`state[base + p]` is the number of characters matched of pattern `p`."""
    terms = patterns.line_terms[line + 1] - patterns.line_terms[line]
    return HEADER + terms - patterns.line_patterns[line]


@inlined_kernel
def _length(patterns: Patterns, p: int) -> int:
    return patterns.first[p + 1] - patterns.first[p] - 1


@inlined_kernel
def _is_open(patterns: Patterns, line: int, state: np.ndarray, term: int) -> bool:
    """Whether the term is still to be met, and may be now."""
    index = patterns.line_terms[line] + term
    waiting = patterns.ordered[index] and term > 0 and state[HEADER + term - 1] == 0
    return state[HEADER + term] < patterns.times[index] and not waiting


@inlined_kernel
def count_pending(patterns: Patterns, line: int, state: np.ndarray, word_ends: bool) -> bool:
    """Count the pending matches: inside a word, only the open-ended. False if one is banned."""
    first, last = patterns.line_patterns[line], patterns.line_patterns[line + 1]
    base = _match_base(patterns, line)
    for p in range(first, last):
        if state[base + p] == _length(patterns, p) and (word_ends or patterns.flags[p] & OPEN_END):
            term = patterns.term[p]
            if term == BANNED:
                return False
            state[HEADER + term] += 1
            for sibling in range(first, last):  # two occurrences of a term may not overlap
                if patterns.term[sibling] == term:
                    state[base + sibling] = 0
    return True


@inlined_kernel
def _may_start(patterns: Patterns, line: int, state: np.ndarray, p: int) -> bool:
    """Whether a match of pattern `p` may begin with the next character."""
    term, flags = patterns.term[p], patterns.flags[p]
    is_ordered = term != BANNED and patterns.ordered[patterns.line_terms[line] + term]
    if is_ordered and not _is_open(patterns, line, state, term):
        return False
    if flags & INITIAL:
        return state[LAST] <= ONLY_SPACE
    if flags & OPEN_START:
        return state[LAST] == LETTER
    return state[LAST] <= (JOINING if term == BANNED else MARK)


@inlined_kernel
def _kind_of(alphabet: Alphabet, code: int, last: int) -> int:
    if alphabet.is_letter[code]:
        return LETTER
    if code == _SPACE:
        return SPACE
    if code in _APOSTROPHES and last == LETTER:
        return OPENING if alphabet.elides else JOINING
    joins_words = code in _HYPHENS and last in (LETTER, MARK)
    return OPENING if joins_words or code in _OPENINGS else MARK


@inlined_kernel
def _read(patterns: Patterns, alphabet: Alphabet, line: int, state: np.ndarray, code: int) -> bool:
    """Advance `state` over a character. False if that completes a banned phrase."""
    if code == _SPACE and state[LAST] <= ONLY_SPACE:
        state[LAST] = ONLY_SPACE
        return True
    if not count_pending(patterns, line, state, not alphabet.is_letter[code]):
        return False
    small = code
    if state[LAST] != LETTER and code < len(alphabet.small):
        small = int(alphabet.small[code])
    base = _match_base(patterns, line)
    for p in range(patterns.line_patterns[line], patterns.line_patterns[line + 1]):
        matched, start = state[base + p], patterns.first[p]
        twin = small if patterns.flags[p] & ANY_CASE else code
        while matched and patterns.characters[start + matched] not in (code, twin):
            matched = 0 if patterns.flags[p] & INITIAL else patterns.border[start + matched]
        if matched:
            matched += 1
        elif patterns.characters[start] == code or patterns.characters[start] == twin:
            matched = 1 if _may_start(patterns, line, state, p) else 0
        state[base + p] = matched
    state[LAST] = _kind_of(alphabet, code, state[LAST])
    state[TEXT_HASH] = (state[TEXT_HASH] * _HASH_FACTOR + code) & _HASH_MASK
    return alphabet.spaced or count_pending(patterns, line, state, True)


@inlined_kernel
def _read_byte(state: np.ndarray, byte: int) -> bool:
    """Add a byte to the character under way, PARTIAL_CODE. False if that is not UTF-8."""
    continues = 0x80 <= byte < 0xC0
    if continues != (state[BYTES_DUE] > 0) or byte > 0xF4:
        return False
    if continues:
        state[PARTIAL_CODE] = (state[PARTIAL_CODE] << 6) | (byte & 0x3F)
        state[BYTES_READ] += 1
        state[BYTES_DUE] -= 1
    else:
        due = (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0)
        state[PARTIAL_CODE] = byte & (0x3F >> due) if due else byte
        state[BYTES_READ] = 1
        state[BYTES_DUE] = due
    # The lowest and highest characters that these bytes can become.
    low = state[PARTIAL_CODE] << (6 * state[BYTES_DUE])
    high = low + (1 << (6 * state[BYTES_DUE])) - 1
    surrogate = low >= _FIRST_SURROGATE and high <= _LAST_SURROGATE
    overlong = high < _LEAST_CODE[state[BYTES_READ] + state[BYTES_DUE]]
    return not (surrogate or overlong or low > _LAST_CODE)


@inner_kernel
def write(patterns: Patterns, alphabet: Alphabet, line: int, state: np.ndarray, token: int) -> bool:
    """Advance `state` over a token. False if that writes a banned phrase or broken UTF-8."""
    for k in range(alphabet.token_bounds[token], alphabet.token_bounds[token + 1]):
        if not _read_byte(state, np.int64(alphabet.token_bytes[k])):
            return False
        if state[BYTES_DUE] == 0:
            code = np.int64(state[PARTIAL_CODE])
            state[PARTIAL_CODE] = state[BYTES_READ] = 0
            if not _read(patterns, alphabet, line, state, code):
                return False
    return True


@inlined_kernel
def _position(patterns: Patterns, alphabet: Alphabet, line: int, state: np.ndarray, p: int) -> int:
    """The byte of ` term ` that pattern `p` needs next, or _ASTRAY if it is not to be written."""
    term = patterns.term[p]
    if (
        term == BANNED
        or patterns.flags[p] & OPEN_START
        or not _is_open(patterns, line, state, term)
    ):
        return _ASTRAY
    matched = state[_match_base(patterns, line) + p]
    at = patterns.first[p] + matched
    if state[BYTES_DUE]:
        size = state[BYTES_READ] + state[BYTES_DUE]
        agrees = (
            patterns.characters[at] >> (6 * state[BYTES_DUE]) == state[PARTIAL_CODE]
            and patterns.offset[at + 1] - patterns.offset[at] == size
            and (matched > 0 or _may_start(patterns, line, state, p))
        )
        return 1 + patterns.offset[at] + state[BYTES_READ] if agrees else _ASTRAY
    if matched:
        return 1 + patterns.offset[at]
    if patterns.flags[p] & INITIAL and state[LAST] > ONLY_SPACE:
        return _ASTRAY
    if state[LAST] == NOTHING:
        return 0 if alphabet.opens_with_space else 1
    return 1 if state[LAST] <= SPACE or not alphabet.spaced else 0


@inner_kernel
def assess(
    patterns: Patterns, alphabet: Alphabet, line: int, state: np.ndarray
) -> ConstraintProgress:
    """Sum up a state."""
    terms = patterns.line_terms[line]
    met = needed = surplus = 0
    for term in range(patterns.line_terms[line + 1] - terms):
        count, times = state[HEADER + term], patterns.times[terms + term]
        met += min(count, times)
        needed += max(times - count, 0) * patterns.cost[terms + term]
        surplus += max(count - patterns.most[terms + term], 0)

    base = _match_base(patterns, line)
    pending = longest = saved = 0
    last_pending = begun_term = -1
    begun, near_ban = 0.0, False
    for p in range(patterns.line_patterns[line], patterns.line_patterns[line + 1]):
        term = patterns.term[p]
        is_pending = state[base + p] == _length(patterns, p)
        if is_pending and term == BANNED:
            near_ban = True
        elif is_pending and term != last_pending:
            last_pending = term
            pending += _is_open(patterns, line, state, term)
            surplus += state[HEADER + term] >= patterns.most[terms + term]
            if term == begun_term:  # a longer spelling of it
                begun = 0.0
        position = _position(patterns, alphabet, line, state, p)
        if position == _ASTRAY:
            continue
        tokens_left = patterns.tokens_left[patterns.first_byte[p] + position]
        saved = max(saved, patterns.cost[terms + term] - tokens_left)
        written, size = position - 1, patterns.offset[patterns.first[p + 1] - 1]
        longest = max(longest, written)
        if term != last_pending and written / size > begun:
            begun, begun_term = written / size, term

    in_character = state[BYTES_DUE] > 0 and longest == 0
    needed -= saved
    if in_character:
        needed += _STRAY_BYTE_COST * state[BYTES_DUE]
    progress = met + pending + begun
    return ConstraintProgress(met, progress, surplus, longest, needed, near_ban, in_character)


@inner_kernel
def propose(
    patterns: Patterns, alphabet: Alphabet, line: int, state: np.ndarray, tokens: np.ndarray
) -> int:
    """Put in `tokens` those that begin or continue an unmet term; return their number.

    The first is on the shortest way to meet the terms. `tokens` has room for two a pattern.
    """
    size = 0
    most_saved = np.iinfo(np.int32).min
    for p in range(patterns.line_patterns[line], patterns.line_patterns[line + 1]):
        position = _position(patterns, alphabet, line, state, p)
        if position == _ASTRAY:
            continue
        at = patterns.first_byte[p] + position
        # After a bracket or a quotation mark a term may also start with no space.
        choices = 2 if position == 0 and state[LAST] == OPENING else 1
        for choice in range(choices):
            token = patterns.next_token[at + choice]
            if token == NO_TOKEN:
                continue
            if size == 0 or token not in (tokens[0], tokens[size - 1]):
                tokens[size] = token
                size += 1
            cost = patterns.cost[patterns.line_terms[line] + patterns.term[p]]
            if choice == 0 and cost - patterns.tokens_left[at] > most_saved:
                most_saved = cost - patterns.tokens_left[at]
                if token != tokens[0]:
                    tokens[size - 1], tokens[0] = tokens[0], token
    return size
