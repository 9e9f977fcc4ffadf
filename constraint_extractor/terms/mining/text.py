"""One side of a shard as mining reads it: the role of each token, and where phrases may end."""

import re
from collections import Counter
from collections.abc import Collection
from enum import IntEnum
from functools import cached_property

import numpy as np

from ...corpus.forms import SHAPES
from ...corpus.side import Side
from ...formats.arrays import unpack_strings
from ...hashing import hash_strings
from ...languages.grammar import grammar_of
from ...languages.grammar.base import Word
from ...languages.language import Language
from ...languages.tokens import FIRST_FUNCTION_CLASS, UNIVERSAL
from ...matching.matches import expand_ranges
from .layout import Layout, on_both_sides, running_total


class Role(IntEnum):
    """What a token can be in a term. Those up to NUMBER carry meaning of their own."""

    NOUN = 0
    UNTAGGED = 1
    ADJECTIVE = 2
    PARTICIPLE = 3  # or any other verb that is not in its dictionary form
    VERB = 4
    ADVERB = 5
    NUMBER = 6
    JOINT = 7  # a hyphen or the like, between two words
    LINK = 8  # a function word that a term may hold
    FUNCTION = 9
    BREAK = 10  # punctuation, markup and code, which nothing holds


_ROLES = {
    **dict.fromkeys(["X", "INTJ", "SYM"], Role.UNTAGGED),
    **dict.fromkeys(["NOUN", "PROPN"], Role.NOUN),
    **{"ADJ": Role.ADJECTIVE, "NUM": Role.NUMBER, "VERB": Role.VERB, "ADV": Role.ADVERB},
    **dict.fromkeys(UNIVERSAL[FIRST_FUNCTION_CLASS:], Role.FUNCTION),
}
_JOINTS = frozenset("-‐・·")
# Code that no markup has set apart, such as --flag or nova.conf; and initials.
_CODE = re.compile(r"^[-.]|[_=\\/@$#<>|{}]|[a-z]\.[a-z]|^\w\.\d*$")
_TITLE, _UPPER = SHAPES.index("title"), SHAPES.index("upper")
_KANJI = SHAPES.index("kanji")
_VERB, _AUX = UNIVERSAL.index("VERB"), UNIVERSAL.index("AUX")
_NOUNS = [UNIVERSAL.index(pos) for pos in ("NOUN", "PROPN")]
_AFTER_A_NOUN_PHRASE = [UNIVERSAL.index(pos) for pos in ("PUNCT", "AUX", "CCONJ")]
_LEAST_NOUN_SHARE = 0.4  # of a gerund's uses
# With no list of them, a function word has this share of the tokens, and these uses and letters.
_FUNCTION_WORD_SHARE, _FUNCTION_WORD_USES, _FUNCTION_WORD_LENGTH = 0.005, 20, 3
_FIXED_SHARE, _FIXED_USES = 0.9, 20  # of a word, after its preposition
_HYPHEN = 1.5  # Zipf, by which a word with a hyphen is taken to be rarer than its rarest part
_RAREST = 1.5  # Zipf: a word that the general list lacks is taken to be this common
_LONGEST_WORD = 80  # characters
_ADJECTIVES_BEFORE_A_NOUN = 2


class Text(Layout):
    """Arrays have a row for each token. Those marked (tokens + 1) speak of the gap before it."""

    def __init__(self, side: Side, language: Language) -> None:
        super().__init__(side, language)
        self.grammar = grammar_of(language)
        # The lemma and the Universal part of speech of each form.
        self.lemmas, self.classes = self.grammar.refine(
            side.surfaces,
            unpack_strings(side.forms.lemmas),
            [UNIVERSAL[pos] for pos in side.forms.pos.tolist()],
        )
        if self.grammar.gerund_ending:
            for form in self._gerunds().tolist():
                self.classes[form], self.lemmas[form] = "NOUN", side.surfaces[form]

    def is_one_of(self, lemmas: Collection[str]) -> np.ndarray:
        """Whether its lemma is among these."""
        if not lemmas:
            return np.zeros(len(self), bool)
        return self._of_tokens([lemma in lemmas for lemma in self.lemmas])

    @cached_property
    def lemma_keys(self) -> np.ndarray:
        """A number that is the same for all the forms of a word."""
        return hash_strings([lemma.lower() for lemma in self.lemmas])[self.side.tokens]

    @cached_property
    def affixes(self) -> list[np.ndarray]:
        """Whether it is tagged as a prefix, and whether as a suffix."""
        tags = (hash_strings(list(tags)) for tags in self.grammar.bound_tags)
        return [np.isin(self.side.forms.tag, hashes)[self.side.tokens] for hashes in tags]

    @cached_property
    def is_bound(self) -> np.ndarray:
        """(tokens + 1) whether a prefix stands before the gap, or a suffix after it."""
        prefix, suffix = self.affixes
        has_affix = np.append(False, prefix) | np.append(suffix, False)
        return has_affix & on_both_sides(self.is_content)

    @cached_property
    def is_edge(self) -> np.ndarray:
        """(tokens + 1) whether no compound goes on across the gap."""
        is_hyphen = (self.role == Role.JOINT) & ~self._parts_a_list()
        goes_on = on_both_sides(self.is_nominal | is_hyphen) | self.is_bound
        goes_on[1:] |= self._modifies_an_adjective
        return (~goes_on & self.may_cut) | self.opens_line

    @cached_property
    def _modifies_an_adjective(self) -> np.ndarray:
        """Whether it is an adverb such as the first word of `widely held bank`."""
        ending = self.grammar.adverb_ending
        if not ending:
            return np.zeros(len(self), bool)
        has_ending = self._of_tokens([word.endswith(ending) for word in self.side.surfaces])
        is_adjective = (self.role == Role.ADJECTIVE) | (self.role == Role.PARTICIPLE)
        fits = np.roll(is_adjective, -1) & np.roll(self.is_nominal, -2) & ~self.opens_line[1:]
        return has_ending & (self.role == Role.ADVERB) & fits & ~self.is_vague

    def _parts_a_list(self) -> np.ndarray:
        """Whether it is a middle dot beside a kanji. Between loanwords the dot is a hyphen."""
        is_kanji = (self.side.forms.shape == _KANJI)[self.side.tokens]
        return self.is_one_of({"・"}) & (np.roll(is_kanji, 1) | np.roll(is_kanji, -1))

    def _gerunds(self) -> np.ndarray:
        """The forms that are tagged as verbs but used as nouns, as in `load balancing`."""
        tokens, forms = self.side.tokens, self.side.forms
        ending = self.grammar.gerund_ending
        has_ending = np.array([word.endswith(ending) for word in self.side.surfaces], bool)
        pos = forms.pos[tokens]
        is_last = self.opens_line[1:] | np.isin(np.roll(pos, -1), _AFTER_A_NOUN_PHRASE)
        is_noun = np.isin(pos, _NOUNS) | self.is_capitalised | (is_last & (np.roll(pos, 1) != _AUX))
        word = self._word_numbers
        nouns = np.bincount(word[tokens], is_noun - _LEAST_NOUN_SHARE, len(word))
        return np.flatnonzero(has_ending & (forms.pos == _VERB) & (nouns[word] > 0))

    @cached_property
    def role(self) -> np.ndarray:
        """Its `Role`."""
        role = self._of_tokens(self._roles_of_forms(), np.uint8)
        is_loose = self.follows_space[:-1] | self.follows_space[1:]
        role[(role == Role.JOINT) & is_loose] = Role.BREAK
        role[self.is_piece & ~np.isin(role, (Role.NUMBER, Role.JOINT, Role.BREAK))] = Role.NOUN
        prefix, suffix = self.affixes
        role[(prefix | suffix) & (role == Role.FUNCTION)] = Role.NOUN  # さ is a particle too
        return role

    def _roles_of_forms(self) -> list[int]:
        links = frozenset(self.grammar.linking_words())
        function_words = self.language.function_words or self._commonest_short_words()
        finite_ending = self.grammar.finite_ending
        roles = []
        for word, lemma, pos in zip(self.side.surfaces, self.lemmas, self.classes):
            role = _ROLES[pos]
            if not word.isalpha() or len(word) > _LONGEST_WORD:
                role = _role_by_shape(word, pos)
            if role == Role.FUNCTION or (lemma in function_words and pos != "PROPN"):
                role = Role.LINK if word.lower() in links else max(role, Role.FUNCTION)
            elif role == Role.VERB and word.lower() != lemma.lower():
                is_finite = finite_ending and word.endswith(finite_ending)
                role = Role.VERB if is_finite else Role.PARTICIPLE
            roles.append(int(role))
        return roles

    def _commonest_short_words(self) -> frozenset[str]:
        """They stand in for the function words of a language of which nothing is known."""
        uses = np.bincount(self.side.tokens, minlength=len(self.lemmas))
        is_common = uses > max(_FUNCTION_WORD_SHARE * len(self), _FUNCTION_WORD_USES)
        forms = np.flatnonzero(is_common & (self.side.forms.length <= _FUNCTION_WORD_LENGTH))
        return frozenset(self.lemmas[form] for form in forms.tolist())

    @cached_property
    def is_nominal(self) -> np.ndarray:
        """Whether it may be a noun."""
        return self.role <= Role.UNTAGGED

    @cached_property
    def is_content(self) -> np.ndarray:
        """Whether it carries meaning of its own."""
        return self.role <= Role.NUMBER

    @cached_property
    def in_noun_phrases(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Whether a noun phrase may start with it, may hold it, and may finish with it."""
        role = self.role
        is_number = role == Role.NUMBER
        is_numeral = is_number & (self.is_piece | ~self.follows_space[1:])  # the 五 of 五重塔
        may_start = ((role <= Role.PARTICIPLE) & ~self.is_vague) | is_numeral
        may_start |= self._modifies_an_adjective
        may_finish = self.is_nominal | (is_number & self.is_piece)
        if self.grammar.modifiers_may_follow:
            may_finish |= (role == Role.ADJECTIVE) & ~self.is_vague
        may_hold = may_start | may_finish | (role == Role.JOINT) | (role == Role.LINK)
        return may_start, may_hold, may_finish

    @cached_property
    def is_verb(self) -> np.ndarray:
        """Whether it is a verb, or a noun that the next word makes one, as in 選択する."""
        is_light = self.is_one_of(self.language.morphology.light_verbs)
        is_verb = (self.role == Role.VERB) | (self.role == Role.PARTICIPLE)
        is_verb[:-1] |= is_light[1:] & self.is_nominal[:-1]
        return is_verb

    @cached_property
    def is_article(self) -> np.ndarray:
        """Whether it is a determiner."""
        return self._of_tokens([pos == "DET" for pos in self.classes])

    @cached_property
    def needs_preposition(self) -> np.ndarray:
        """Whether it follows a preposition that its word is all but never without: `par défaut`."""
        if not self.grammar.fixed_preposition:
            return np.zeros(len(self), bool)
        is_preposition = self.is_one_of({self.grammar.fixed_preposition})
        follows = np.append(False, is_preposition)[:-1] & ~self.opens_line[:-1]
        word = self._word_numbers[self.side.tokens]
        least = np.maximum(_FIXED_SHARE * np.bincount(word), _FIXED_USES)
        return follows & (np.bincount(word, follows) >= least)[word] & self.is_nominal

    @cached_property
    def is_vague(self) -> np.ndarray:
        """Whether it is a word such as `other`."""
        words = self.grammar.vague_words.split()
        return self.is_one_of({*words, *map(str.capitalize, words)})

    @cached_property
    def is_capitalised(self) -> np.ndarray:
        """Whether it has a capital that the rules of spelling do not ask for."""
        return self.has_capital & ~self.opens_sentence

    @cached_property
    def has_capital(self) -> np.ndarray:
        """The same, or one that it may owe to opening a sentence."""
        shapes = [_UPPER] if self.grammar.capitalises_nouns else [_TITLE, _UPPER]
        return np.isin(self.side.forms.shape, shapes)[self.side.tokens]

    @cached_property
    def joins_names(self) -> np.ndarray:
        """Whether it is a function word that a name may hold."""
        return self.is_written(*self.grammar.words_in_names.split())

    @cached_property
    def is_in_capitals(self) -> np.ndarray:
        """Whether it is written as an acronym is, or as its plural: `API`, `APIs`, `MoU`."""
        return self._of_tokens([_has_capitals(word) for word in self.side.surfaces])

    @cached_property
    def is_inflected(self) -> np.ndarray:
        """Whether it differs from its dictionary form by more than capitals."""
        forms = zip(self.side.surfaces, self.lemmas)
        return self._of_tokens([word.lower() != lemma.lower() for word, lemma in forms])

    @cached_property
    def general_frequency(self) -> np.ndarray:
        """How common its lemma is in general language, on the Zipf scale."""
        frequency = self.language.frequency
        frequencies = [
            min(map(frequency, lemma.split("-"))) - _HYPHEN if "-" in lemma else frequency(lemma)
            for lemma in self.lemmas
        ]
        return np.maximum(self._of_tokens(frequencies, np.float64), _RAREST)

    def words(self, starts: np.ndarray, ends: np.ndarray) -> list[tuple[Word, ...]]:
        """The tokens of each run. Equal tokens are one object."""
        first = running_total(ends - starts)
        _, tokens = expand_ranges(starts, ends)
        follows_space = self.follows_space[tokens]
        follows_space[first[:-1]] = False
        form_and_space = self.side.tokens[tokens] * 2 + follows_space
        kinds, of_tokens = np.unique(form_and_space, return_inverse=True)
        distinct = [
            Word(self.side.surfaces[form], self.lemmas[form], self.classes[form], bool(spaced))
            for form, spaced in (divmod(kind, 2) for kind in kinds.tolist())
        ]
        words = [distinct[kind] for kind in of_tokens.tolist()]
        return [tuple(words[a:b]) for a, b in zip(first.tolist(), first[1:].tolist())]

    def genders(self) -> Counter[tuple[str, str]]:
        """How often an article shows each noun to have each gender."""
        cues = self.grammar.gender_cues
        if not cues:
            return Counter()
        article = np.flatnonzero(self._of_tokens([w.lower() in cues for w in self.side.surfaces]))
        role = np.append(self.role, [Role.BREAK] * (_ADJECTIVES_BEFORE_A_NOUN + 1))
        noun = article + 1
        for _ in range(_ADJECTIVES_BEFORE_A_NOUN):
            noun += np.isin(role[noun], (Role.ADJECTIVE, Role.PARTICIPLE))
        is_noun = role[noun] == Role.NOUN
        article, noun = article[is_noun], noun[is_noun]
        kept = ~self.is_inflected[noun] & self.is_edge[noun + 1]
        surfaces, forms = self.side.surfaces, self.side.tokens
        pairs = zip(forms[noun[kept]].tolist(), forms[article[kept]].tolist())
        return Counter((surfaces[a].lower(), cues[surfaces[b].lower()]) for a, b in pairs)


def _has_capitals(word: str) -> bool:
    return not word.islower() and sum(map(str.isupper, word)) > 1


def _role_by_shape(word: str, pos: str) -> Role:
    """Of a token that has more than letters."""
    if word in _JOINTS:
        return Role.JOINT
    is_word = len(word) <= _LONGEST_WORD and any(map(str.isalnum, word))
    if pos == "PUNCT" or not is_word or _CODE.search(word):
        return Role.BREAK
    return _ROLES[pos] if any(map(str.isalpha, word)) else Role.NUMBER
