"""Korean: the particle after a noun depends on whether the noun ends in a consonant."""

import re

from .slot import Edit, Rewrite, Slot

# Each particle after a consonant, and after a vowel.
_PARTICLES = [
    pair.split("|") for pair in "을|를 은|는 이|가 과|와 으로|로 이나|나 이라|라 이며|며".split()
]
_LONGEST_FIRST = sorted((each for pair in _PARTICLES for each in pair), key=len, reverse=True)
_PARTICLE = re.compile(f"(?:{'|'.join(_LONGEST_FIRST)})(?=[는도의서써고]?(?![가-힣]))")
_FIRST_SYLLABLE, _FINALS, _FINAL_L = ord("가"), 28, 8


def rewrite(slot: Slot) -> Rewrite:
    """After a term in other letters the particle stays, since it goes by how they are read."""
    edit, particle = slot.filled(slot.term), _PARTICLE.match(slot.text, slot.end)
    if not particle or not "가" <= slot.term[-1] <= "힣":
        return (edit,)
    final = (ord(slot.term[-1]) - _FIRST_SYLLABLE) % _FINALS
    pair = next(pair for pair in _PARTICLES if particle[0] in pair)
    is_like_a_vowel = not final or (final == _FINAL_L and pair[1] == "로")
    return edit, Edit(*particle.span(), pair[is_like_a_vowel])
