"""The languages of a text's two sides, where its file does not name them both."""

from collections.abc import Iterable, Sequence

from ..languages.scripts import OTHER, guess
from .languages import DEFAULT_PAIR, ENGLISH, JAPANESE, UNNAMED, Declared, Wanted
from .tags import best_match, fit, same

Guesses = Sequence[str | None]  # for each side, what `guess` makes of its text


def guess_sides(pairs: Iterable[Sequence[str]]) -> list[str | None]:
    """What `guess` makes of each side of some pairs, apart from those that are copies."""
    translated = [pair for pair in pairs if pair[0] != pair[1]]
    return [guess(pair[side] for pair in translated) for side in (0, 1)]


def orient(
    wanted: Wanted, declared: Declared, guesses: Guesses, by_role: bool = False
) -> tuple[tuple[str, str], bool]:
    """The source's and the target's language, and whether the second side is the source.

    `by_role` says that the sides are a source and a target, as `msgid` and `msgstr` are.
    """
    if by_role and not declared[0]:
        if guesses[0] in (OTHER, None):  # by custom, gettext's sources are English
            guesses = [ENGLISH, guesses[1]]
        if not declared[1] and not wanted.named and guesses[0] in DEFAULT_PAIR:
            declared = guesses[0], None
    sides = _name_sides(wanted, declared, guesses)
    languages = wanted.choose(sides)
    return languages, best_match(languages[0], sides) != sides[0]


def are_swapped(wanted: Wanted, guesses: Guesses) -> bool:
    """Whether two sides of text are plainly the target and the source, in that order."""
    as_given = [fit(wanted.src, guesses[0]), fit(wanted.tgt, guesses[1])]
    turned = [fit(wanted.tgt, guesses[0]), fit(wanted.src, guesses[1])]
    both_gain = all(new > old for new, old in zip(turned, as_given))
    return both_gain or (not all(as_given) and all(turned) and None not in guesses)


def _name_sides(wanted: Wanted, declared: Declared, guesses: Guesses) -> tuple[str, str]:
    """In the file's own order: by the file's word, then by the flags, and then by the text."""
    first, second = declared
    if first and second:
        return first, second
    if first:
        return first, _other_side(first, wanted.tgt, wanted.src, guesses[1]) or UNNAMED[1]
    if second:
        return _other_side(second, wanted.src, wanted.tgt, guesses[0]) or UNNAMED[0], second
    if wanted.named:
        flags = wanted.src, wanted.tgt
        return _name_sides(
            Wanted(), flags[::-1] if are_swapped(wanted, guesses) else flags, guesses
        )
    for pair in ((JAPANESE, ENGLISH), (ENGLISH, JAPANESE)):
        if all(text in (tag, None) for tag, text in zip(pair, guesses)):
            return pair
    return UNNAMED


def _other_side(known: str, flag: str | None, other_flag: str | None, text: str | None) -> str:
    """The language of the side that is not named, which has this `flag` and this `text`."""
    if flag and not same(flag, known):
        return flag
    if flag and other_flag and (text is None or fit(other_flag, text) > fit(known, text)):
        return other_flag  # the file is read from its target to its source
    flags_disagree = flag or (other_flag and not same(other_flag, known))
    if text in DEFAULT_PAIR and (flags_disagree or not same(known, text)):
        return text
    return ""
