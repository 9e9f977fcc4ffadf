"""Finding a word in a compound of German, Dutch or a Scandinavian language.

A word is part of a compound if what stands before it and after it could be words too.
"""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Protocol

from .morphology import CompoundPart

_SHORTEST_PART = 3  # letters
_SURE_PART = 6  # so long a word is hardly inside another by chance, even beside an unknown word
_SHORTEST_UNKNOWN = 4
_SHORTEST_COMPOUND, _LONGEST_COMPOUND = 6, 64


@dataclass(frozen=True)
class Compounding:
    """How a language joins words. Each field is words between spaces."""

    links: str  # what may follow a part that is not the last: the `s` of `Arbeitsspeicher`
    dropped: str  # the endings that such a part may lose: the `e` of `Farbe` in `Farbcode`
    prefixes: str  # they look like words, and make a new word rather than a compound
    suffixes: str  # the same, by how they begin
    infixes: str = ""  # what a verb puts after its prefix: the `ge` of `angezeigt`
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
        prefixes="""ab an auf aus bei dar durch ein ent emp fort gegen her hin hinter miss mit nach
            nie über um ver vor weg wider wieder zer zu zurück zusammen""",
        suffixes="""bar chen end ern ers haft heit ier ig isch isier keit lein lich los nis sam
            schaft ste ten tet tion tum ung""",
        infixes="ge zu",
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


class Lexicon(Protocol):
    """What is known of single words. All are in lower case."""

    def lemmas(self, word: str) -> list[str]:
        """The lemmas that the dictionary gives for it."""

    def stems(self, word: str) -> list[str]:
        """What it may be a regular form of."""

    def is_word(self, word: str) -> bool:
        """Whether it is known at all, if only as a loanword."""


class Compounds:
    """Takes one language's compounds apart."""

    def __init__(self, compounding: Compounding, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._links = ["", *compounding.links.split()]
        self._dropped = compounding.dropped.split()
        self._short_words = compounding.short_words.split()
        self._suffixes = compounding.suffixes.split()
        prefixes = compounding.prefixes.split()
        infixes = ["", *compounding.infixes.split()]
        self._prefixes = {prefix + infix for prefix in prefixes for infix in infixes}

    def parts(self, compound: str, words: Container[str]) -> Iterator[CompoundPart]:
        """Which of the `words` the compound is made of. Both are in lower case."""
        size = len(compound)
        if not _SHORTEST_COMPOUND <= size <= _LONGEST_COMPOUND or not compound.isalpha():
            return
        for start in (0, *range(_SHORTEST_PART - 1, size - _SHORTEST_PART + 1)):
            candidates = self._last_parts(compound, start, words) if start else []
            candidates += self._inner_parts(compound, start, words)
            found = set()
            for part in candidates:
                before, after = compound[:start], compound[part.end :]
                is_sure = len(part.word) >= _SURE_PART and part.end - start >= len(part.word)
                if part.word in found or part.word in self._prefixes:
                    continue
                if self._may_begin(before, is_sure, words) and self._may_end(after, is_sure, words):
                    found.add(part.word)
                    yield part

    def joints(self, compound: str) -> list[int]:
        """Where a compound in lower case may be cut into two words, the most even cut first."""
        size = len(compound)
        cuts = [
            cut
            for cut in range(_SHORTEST_UNKNOWN, min(size, _LONGEST_COMPOUND) - _SHORTEST_PART + 1)
            if self._lexicon.is_word(compound[cut:]) and not self._is_suffix(compound[cut:])
            if self._may_begin(compound[:cut], False, ())
        ]
        return sorted(cuts, key=lambda cut: abs(2 * cut - size))

    def _inner_parts(self, compound: str, start: int, words: Container[str]) -> list[CompoundPart]:
        """The words that stand from `start` to before the end, the longest first."""
        parts = []
        for end in range(len(compound) - _SHORTEST_PART, start + _SHORTEST_PART - 1, -1):
            stem = compound[start:end]
            if stem in words:
                parts.append(CompoundPart(start, end, stem))
            for ending in self._dropped if len(stem) > _SHORTEST_PART else ():
                # The `Druck` of `Druckventil` is a word itself, not what is left of `drucken`.
                if stem + ending in words and stem not in self._lexicon.lemmas(stem):
                    parts.append(CompoundPart(start, end, stem + ending))
        return parts

    def _last_parts(self, compound: str, start: int, words: Container[str]) -> list[CompoundPart]:
        """The last part inflects, and a compound's lemma ends with that of its last part."""
        last = compound[start:]
        bases = dict.fromkeys((last, *self._lexicon.lemmas(last), *self._lexicon.stems(last)))
        parts = [CompoundPart(start, len(compound), base) for base in bases if base in words]
        lemmas = self._lexicon.lemmas(compound) if parts else []
        if lemmas and not any(lemma.endswith(tuple(bases)) for lemma in lemmas):
            return []  # `folgenden` is no kind of `Ende`
        return parts

    def _may_begin(self, before: str, is_sure: bool, words: Container[str]) -> bool:
        """Whether a compound may begin so: with nothing, or with a word and its link."""
        if not before or before in self._short_words:
            return True
        if before in self._prefixes:
            return False
        if is_sure and len(before) >= _SHORTEST_UNKNOWN:
            return True
        stems = [before.removesuffix(link) for link in self._links if before.endswith(link)]
        restored = [before + ending for ending in self._dropped if len(before) > _SHORTEST_PART]
        return any(self._is_word(stem, words) for stem in (*stems, *restored))

    def _may_end(self, after: str, is_sure: bool, words: Container[str]) -> bool:
        """Whether a compound may end so: with nothing, or with a link and a word."""
        if not after:
            return True
        if self._is_suffix(after):
            return False
        if is_sure and len(after) > _SHORTEST_UNKNOWN:
            return True
        rests = [after.removeprefix(link) for link in self._links if after.startswith(link)]
        return any(self._is_word(rest, words) and not self._is_suffix(rest) for rest in rests)

    def _is_suffix(self, rest: str) -> bool:
        """Whether it only derives a word, as in `Speicherung`, or in `Speicherungsort`."""
        if rest not in self._suffixes and rest in self._lexicon.lemmas(rest):
            return False  # the `Ende` of `Blockende`
        for suffix in self._suffixes:
            if rest.startswith(suffix):
                is_short = len(rest) <= len(suffix) + _LONGEST_INFLECTION
                if is_short or not self._lexicon.is_word(rest):
                    return True
        return False

    def _is_word(self, text: str, words: Container[str]) -> bool:
        """Whether it is a word, or two of them."""
        is_word = self._lexicon.is_word
        if len(text) >= _SHORTEST_PART and (text in words or is_word(text)):
            return True
        return any(
            is_word(text[:middle]) and is_word(text[middle:])
            for middle in range(_SHORTEST_UNKNOWN, len(text) - _SHORTEST_UNKNOWN + 1)
        )
