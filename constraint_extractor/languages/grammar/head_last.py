"""Languages whose noun phrases end in their head, and whose modifiers do not agree with it."""

from collections.abc import Sequence
from typing import ClassVar

from .base import Genders, Grammar, Word, before_function_word


class HeadLast(Grammar):
    """Only the last word inflects."""

    modifiers_may_follow = False
    participles_agree = False
    declines_nouns = False

    def refine(
        self, words: list[str], lemmas: list[str], classes: list[str]
    ) -> tuple[list[str], list[str]]:
        """These languages have taggers."""
        return lemmas, classes

    def _of_phrase(self, words: Sequence[Word], genders: Genders) -> list[str]:
        return [*(word.surface for word in words[:-1]), words[-1].lemma]


class English(HeadLast):
    """The head comes before `of`."""

    inner_words = "of and"
    words_in_names = "of and for on the"
    vague_words = """other such same many several more most few own following certain various much
        less least only further respective corresponding different particular including"""
    regular_ending = r"(?<=[A-Z]{2})s"
    gerund_ending = "ing"
    adverb_ending = "ly"
    finite_ending = "s"

    def _of_phrase(self, words: Sequence[Word], genders: Genders) -> list[str]:
        """`points of view`, `headers and footers`; but `floating IP` and `turned off` stay."""
        texts = [word.surface for word in words]
        size = before_function_word(words)
        heads = [size - 1, -1] if size < len(words) and texts[size] == "and" else [size - 1]
        for head in heads:
            if words[head].pos != "VERB" or texts[head].endswith("s"):
                texts[head] = words[head].lemma
        return texts


class Japanese(HeadLast):
    """Sudachi's shortest units include prefixes and suffixes."""

    inner_words = "の"
    completions: ClassVar = {"VERB": ("に", "する"), "ADV": ("に",)}  # 有効にする, 常に
    bound_tags = (
        ("接頭辞",),
        tuple(
            f"接尾辞-{kind}"
            for kind in ("名詞的-一般", "名詞的-サ変可能", "名詞的-助数詞", "形状詞的")
        ),
    )


class Chinese(HeadLast):
    """Nothing inflects."""

    inner_words = "的"


class Korean(HeadLast):
    """A verb becomes a noun with an ending."""

    inner_words = "의"
    completions: ClassVar = {"VERB": ("기",), "NOUN": ("기",)}  # 바꾸기

    def dictionary_form(self, words: Sequence[Word], pos: str, genders: Genders) -> list[str]:
        """The noun 모음 stays, though it is also a form of the verb 모으다."""
        last = words[-1]
        if pos == "NOUN" and not last.lemma.startswith(last.surface):
            return [word.surface for word in words]
        return super().dictionary_form(words, pos, genders)
