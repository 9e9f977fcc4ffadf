"""Finding a word in a compound of German, Dutch or a Scandinavian language.

A word is part of a compound if what stands before it and after it could be words too.
"""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from .morphology import CompoundPart

_SHORTEST_PART = 3  # letters
_SURE_PART = 6  # so long a word is hardly inside another by chance, even beside an unknown word
_SHORTEST_UNKNOWN = 4
_LONGEST_COMPOUND = 64


@dataclass(frozen=True)
class Compounding:
    """How a language joins words. Each field is words between spaces."""

    links: str  # what may follow a part that is not the last: the `s` of `Arbeitsspeicher`
    dropped: str  # the endings that such a part may lose: the `e` of `Farbe` in `Farbcode`
    prefixes: str  # they look like words, and make a new word rather than a compound
    suffixes: str  # the same, by how they begin
    short_words: str = ""  # of two letters, that begin compounds


_SCANDINAVIAN = Compounding(
    links="s e",
    dropped="a e",
    prefixes="an av be er for för fram frem från gen inn ind med mot opp til till upp ved vid åter",
    suffixes="ande ende bar else het hed ing isk lig ning skab skap",
)
COMPOUNDING = {
    "de": Compounding(
        links="s es n en e er ens",
        dropped="e en n",
        prefixes="""auf aus bei dar durch ein ent emp gegen her hin hinter miss mit nach über ver
            vor weg wider wieder zer zu zurück zusammen""",
        suffixes="""bar chen end ern ers haft heit ier ig isch isier keit lein lich los nis sam
            schaft ste ten tet tion tum ung""",
        short_words="öl",
    ),
    "nl": Compounding(
        links="s e en",
        dropped="e en",
        prefixes="aan bij door her mee ont over toe uit ver voor",
        suffixes="baar end heid ing isch lijk loos schap sel",
    ),
    **dict.fromkeys(["sv", "da", "nb", "nn"], _SCANDINAVIAN),
}
_LONGEST_INFLECTION = 3  # letters after a suffix: the `en` of `-ungen`


class Compounds:
    """`lemmas` gives the dictionary's lemmas of a word, and `stems` its regular stems."""

    def __init__(
        self,
        compounding: Compounding,
        lemmas: Callable[[str], list[str]],
        stems: Callable[[str], list[str]],
    ) -> None:
        self._lemmas, self._stems = lemmas, stems
        self._links = ["", *compounding.links.split()]
        self._dropped = compounding.dropped.split()
        self._prefixes = frozenset(compounding.prefixes.split())
        self._short_words = compounding.short_words.split()
        self._suffixes = compounding.suffixes.split()

    def parts(self, compound: str, words: Container[str]) -> Iterator[CompoundPart]:
        """Which of the `words` the compound is made of. Both are in lower case."""
        size = len(compound)
        if not 2 * _SHORTEST_PART <= size <= _LONGEST_COMPOUND or not compound.isalpha():
            return
        for start in (0, *range(_SHORTEST_PART - 1, size - _SHORTEST_PART + 1)):
            candidates = list(self._inner_parts(compound, start, words))
            if start:
                candidates += self._last_parts(compound, start, words)
            for part in candidates:
                is_sure = len(part.word) >= _SURE_PART
                if self._may_begin(compound[:start], is_sure, words) and self._may_end(
                    compound[part.end :], is_sure, words
                ):
                    yield part

    def _inner_parts(
        self, compound: str, start: int, words: Container[str]
    ) -> Iterator[CompoundPart]:
        for end in range(start + _SHORTEST_PART, len(compound) - _SHORTEST_PART + 1):
            stem = compound[start:end]
            if stem in words:
                yield CompoundPart(start, end, stem)
            elif len(stem) > _SHORTEST_PART:
                for ending in self._dropped:
                    if stem + ending in words:
                        yield CompoundPart(start, end, stem + ending)

    def _last_parts(self, compound: str, start: int, words: Container[str]) -> list[CompoundPart]:
        last = compound[start:]
        bases = dict.fromkeys(map(str.lower, (last, *self._lemmas(last), *self._stems(last))))
        return [CompoundPart(start, len(compound), base) for base in bases if base in words]

    def _may_begin(self, before: str, is_sure: bool, words: Container[str]) -> bool:
        """Whether a compound may begin so: with nothing, or with a word and its link."""
        if not before:
            return True
        if before in self._prefixes:
            return False
        if before in self._short_words or (is_sure and len(before) >= _SHORTEST_UNKNOWN):
            return True
        stems = [before.removesuffix(link) for link in self._links if before.endswith(link)]
        restored = [before + ending for ending in self._dropped if len(before) > _SHORTEST_PART]
        return any(self._is_word(stem, words) for stem in (*stems, *restored))

    def _may_end(self, after: str, is_sure: bool, words: Container[str]) -> bool:
        """Whether a compound may end so: with nothing, or with a link and a word."""
        if not after:
            return True
        rests = [after.removeprefix(link) for link in self._links if after.startswith(link)]
        if self._is_suffix(after):
            return False
        if is_sure and len(after) > _SHORTEST_UNKNOWN:
            return True
        return any(self._is_word(rest, words) and not self._is_suffix(rest) for rest in rests)

    def _is_suffix(self, rest: str) -> bool:
        """Whether it only derives a word, as in `Speicherung`, or in `Speicherungsort`."""
        for suffix in self._suffixes:
            if rest.startswith(suffix):
                is_short = len(rest) <= len(suffix) + _LONGEST_INFLECTION
                if is_short or not self._lemmas(rest):
                    return True
        return False

    def _is_word(self, text: str, words: Container[str]) -> bool:
        return len(text) >= _SHORTEST_PART and (text in words or bool(self._lemmas(text)))
