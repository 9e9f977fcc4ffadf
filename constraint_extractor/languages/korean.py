"""Korean: MeCab's morphemes, which part a noun from its particles and a verb from its endings."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache

import mecab_ko
from anyascii import anyascii

from .morphology import CompoundPart, Morphology, parts_by_length
from .tokens import Analysis, Form
from .words import split_words, tag_by_shape

# By how a tag of the Sejong corpus begins; the first that fits.
_CLASSES = {
    **{"NNB": "PART", "NNP": "PROPN", "NN": "NOUN", "NR": "NUM", "NP": "PRON"},
    **{"VV": "VERB", "VA": "ADJ", "V": "AUX", "XSV": "AUX", "XSA": "AUX", "X": "NOUN"},
    **{"MM": "DET", "MAJ": "CCONJ", "MAG": "ADV", "IC": "INTJ", "J": "ADP", "E": "PART"},
}
_CONJUGATING = ("V", "XSV", "XSA")
_NOMINAL = ("NOUN", "PROPN", "X")
_PLURAL = "들"
_HANGUL = re.compile(r"[가-힣]+")
_PARTICLE = re.compile(
    r"(?<=[가-힣])들?(?:(?:에서|에게|으로|까지|부터|보다|처럼|[에로와과])[는도의만]?|[이가을를은는의도만])$"
)
_LIGHT_VERBS = ("하다", "되다", "시키다")
_FORMS_OF_HADA = ("하", "합", "해", "했", "한", "할", "함", "되", "됩", "된", "될", "됐")
_SHORTEST_WORD = 2  # syllables, of a part of a compound
_LONGEST_COMPOUND = 20


class MecabKo:
    """The analyser. Nouns that are written together make one token."""

    def __call__(self, lines: list[str]) -> Iterator[Analysis]:
        """Each line's tokens."""
        tagger = mecab_ko.Tagger()  # it serves one thread at a time
        for line in lines:
            starts: list[int] = []
            forms: list[Form] = []
            morphemes = _morphemes(tagger, line)
            for start, word in zip(*split_words(line)):
                for form in _forms_of(word, start, morphemes):
                    starts.append(start)
                    forms.append(form)
                    start += len(form[0])
            yield starts, forms


def _morphemes(tagger: mecab_ko.Tagger, line: str) -> dict[int, Form]:
    """The line's morphemes that are in Hangul, by where they start."""
    morphemes, position = {}, 0
    for row in tagger.parse(line.replace("\0", " ")).split("\n"):
        surface, _, features = row.partition("\t")
        if _HANGUL.fullmatch(surface):
            position = line.index(surface, position)
            morphemes[position] = _form(surface, features)
            position += len(surface)
    return morphemes


def _forms_of(word: str, start: int, morphemes: dict[int, Form]) -> list[Form]:
    """The morphemes that spell the word. MeCab cuts a loanword that it lacks into bits."""
    forms: list[Form] = []
    position, end = start, start + len(word)
    while position < end:
        form = morphemes.get(position)
        if form is None or position + len(form[0]) > end:
            form = _other_form(word[position - start :])
        position += len(form[0])
        if forms and _joins(forms[-1], form):
            joined = forms.pop()[0] + form[0]
            form = joined, "NOUN", anyascii(joined), joined
        forms.append(form)
    return forms


def _joins(first: Form, second: Form) -> bool:
    """No verb, adverb or interjection is written straight before a noun."""
    return second[1] in _NOMINAL and first[1] not in ("ADP", "PART", "AUX")


@lru_cache(1 << 16)
def _form(surface: str, features: str) -> Form:
    tag, *_, structure = features.split(",")
    pos = next((name for start, name in _CLASSES.items() if tag.startswith(start)), "X")
    lemma = surface
    if tag.startswith(_CONJUGATING):
        stem = structure.partition("/")[0] if "+" in tag else surface
        lemma = stem + "다"
    return surface, "PART" if surface == _PLURAL else pos, anyascii(surface), lemma


def _other_form(word: str) -> Form:
    return word, tag_by_shape(word), "", word


class KoreanMorphology(Morphology):
    """Verbs by their stems, and nouns without their particles."""

    has_compounds = True
    light_verbs = frozenset(_LIGHT_VERBS)

    def bases(self, word: str, pos: str, lemma: str) -> list[str]:
        """Its dictionary form; and without a particle, which MeCab may take for part of a noun."""
        if lemma in _LIGHT_VERBS:
            return [lemma, _LIGHT_VERBS[0]]
        is_long = len(word) > _SHORTEST_WORD + 1 or pos == "X"
        return [lemma, _PARTICLE.sub("", word)] if is_long and pos in _NOMINAL else [lemma]

    def forms(self, word: str) -> list[str]:
        """A verb's stems, which endings follow."""
        if word.endswith(_LIGHT_VERBS[0]):
            return [word, *(word[:-2] + form for form in _FORMS_OF_HADA)]
        return [word]

    def compound_parts(self, compound: str, words: Container[str]) -> Iterator[CompoundPart]:
        """밸브 in 안전밸브 (safety valve), but not 사용 in 사용자 (user)."""
        if not _HANGUL.fullmatch(compound) or len(compound) > _LONGEST_COMPOUND:
            return iter(())
        return parts_by_length(compound, words, _SHORTEST_WORD, _SHORTEST_WORD)
