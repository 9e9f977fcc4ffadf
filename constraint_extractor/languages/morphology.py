"""What a language can be asked about the forms of its words."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple


class CompoundPart(NamedTuple):
    """The characters `start:end` of a compound are a form of `word`."""

    start: int
    end: int
    word: str


class Morphology:
    """A language whose words have one form each. Other languages override what differs.

    A text holds a term if its words, each as written or as one of its `bases`, spell the term or
    one of the term's `variants`.
    """

    has_compounds = False
    capitalises_nouns = False
    has_bare_imperatives = False  # a sentence may open with a verb that looks like a noun
    separable_prefixes: frozenset[str] = frozenset()  # the `an` of "legen Sie es an"
    light_verbs: frozenset[str] = frozenset()  # they make a verb of the noun before them

    def lemma(self, word: str, pos: str = "") -> str:
        """The word's likeliest dictionary form."""
        return word

    def bases(self, word: str, pos: str, lemma: str) -> list[str]:
        """All that a word of a text may be a form of. `pos` and `lemma` are an analyser's."""
        return [lemma]

    def variants(self, term: str) -> list[str]:
        """Other spellings under which a term is to be looked for."""
        return []

    def forms(self, word: str) -> list[str]:
        """The forms of a word in dictionary form, itself first."""
        return [word]

    def phrase_forms(self, words: Sequence[str]) -> list[list[str]]:
        """For each word of a term, the forms that it may take in a sentence, itself first."""
        return [self.forms(word) for word in words]

    def plurals(self, noun: str) -> list[str]:
        """The forms that may be a noun's plural; none if it may well look like the singular."""
        return []

    def may_be_verb(self, term: str) -> bool:
        """False if a term in dictionary form is surely not a verb."""
        return True

    def compound_parts(self, compound: str, words: Container[str]) -> Iterator[CompoundPart]:
        """Which of the `words` the compound is made of. Both are in lower case."""
        return iter(())

    def joints(self, compound: str) -> list[int]:
        """Where a word may be cut into two, the most even cut first."""
        return []

    def recompounded(self, compound: str, noun: str) -> list[str]:
        """The compound with a noun in place of its last part, or of its first."""
        return []

    def runs_on(self, pair: str) -> bool:
        """Whether two characters side by side surely belong to one word."""
        return len(pair) == 2 and pair.isascii() and pair.isalnum()

    def is_common_word(self, word: str) -> bool:
        """Whether the dictionary has the word in just this case."""
        return False


def parts_by_length(
    compound: str, words: Container[str], shortest_part: int, shortest_rest: int
) -> Iterator[CompoundPart]:
    """The `words` in a compound that leave, on each side, nothing or enough for another word."""
    size = len(compound)
    for start in (0, *range(shortest_rest, size - shortest_part + 1)):
        for end in (*range(start + shortest_part, size - shortest_rest + 1), size):
            if shortest_part <= end - start < size and compound[start:end] in words:
                yield CompoundPart(start, end, compound[start:end])
