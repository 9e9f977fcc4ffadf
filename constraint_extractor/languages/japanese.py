"""Japanese: Sudachi's shortest units with their tags and readings, and the forms of words."""

import re
import threading
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from typing import Any

from sudachipy import Dictionary, SplitMode

from .morphology import CompoundPart, Morphology, parts_by_length
from .scripts import LONG_FINAL_VOWEL
from .tokens import Analysis, Form

# Sudachi refuses 49,150 bytes, or 65,536 once normalised, and one character can grow to 33 bytes.
_PIECE = re.compile(r".{1,1500}\Z|.{1,1499}[。、\s]|.{1,1500}", re.DOTALL)
_LONGEST_PIECE = 1500
_CONJUGATION_TYPE = 4  # its place among Sudachi's levels of a part of speech
_HAS_VARIANTS = re.compile(r"[ァ-ヶ\uff66-\uff9f\u3400-\u9fff]")  # hiragana alone is too ambiguous
_KATAKANA = re.compile(r"[ァ-ヶー]{7,40}")
_TWO_KATAKANA = re.compile(r"[ァ-ヶー]{2}")
_SHORTEST_LOANWORD, _SHORTEST_REST = 4, 3  # of the katakana in a compound
_FORMS_OF_SURU = ("する", "できる", "いたす")
_MIDDLE_DOT = "・"

# The stems and endings of a verb or an adjective, by the end of its dictionary form.
_GODAN_STEMS = {
    **{"う": "いわっえお", "く": "きかいけこ", "ぐ": "ぎがいげご", "す": "しさせそ"},
    **{"つ": "ちたってと", "ぬ": "になんねの", "ぶ": "びばんべぼ", "む": "みまんめも"},
    "る": "りらっれろ",
}
_SURU_FORMS = ("し", "され", "させ", "すれ", "せず", "でき")
_ADJECTIVE_ENDINGS = ("く", "かっ", "けれ")


@cache
def _dictionary() -> Dictionary:
    return Dictionary(dict="core")


class Sudachi:
    """The analyser."""

    def __init__(self) -> None:
        self._readings: dict[str, str] = {}
        self._tags: list[str] = []
        self._conjugates: list[bool] = []
        while pos := _dictionary().pos_of(len(self._tags)):
            self._tags.append("-".join(level for level in pos[:_CONJUGATION_TYPE] if level != "*"))
            self._conjugates.append(pos[_CONJUGATION_TYPE] != "*")

    def reading(self, word: str) -> str:
        """How a word of already tokenised text is read."""
        if word not in self._readings:
            _, forms = next(self([word]))
            self._readings[word] = "".join(reading for _, _, reading, _ in forms)
        return self._readings[word]

    def __call__(self, lines: list[str]) -> Iterator[Analysis]:
        """Each line's tokens."""
        # A tokenizer serves one thread at a time.
        fields: Any = {"pos", "reading_form", "dictionary_form"}
        tokenizer = _dictionary().tokenizer(SplitMode.A, fields=fields)
        tags, conjugates = self._tags, self._conjugates
        for line in lines:
            starts: list[int] = []
            forms: list[Form] = []
            position = 0
            for piece in _PIECE.findall(line):
                for word in tokenizer.tokenize(piece):
                    surface = word.raw_surface()
                    if surface and not surface.isspace():
                        pos = word.part_of_speech_id()
                        lemma = word.dictionary_form() if conjugates[pos] else surface
                        starts.append(position)
                        forms.append((surface, tags[pos], word.reading_form(), lemma))
                    position += len(surface)
            yield starts, forms


class JapaneseMorphology(Morphology):
    """Conjugation, and spellings such as サーバ and サーバー, or 取扱 and 取り扱い."""

    has_compounds = True
    light_verbs = frozenset(_FORMS_OF_SURU)

    def __init__(self) -> None:
        fields: Any = {"pos", "dictionary_form", "normalized_form"}
        self._tokenizer = _dictionary().tokenizer(SplitMode.A, fields=fields)
        self._lock = threading.Lock()
        self._respelled = lru_cache(1 << 18)(self._respell)

    def _words(self, text: str) -> Any:
        with self._lock:
            return self._tokenizer.tokenize(text) if len(text) <= _LONGEST_PIECE else []

    def lemma(self, word: str, pos: str = "") -> str:
        """A verb or an adjective as a dictionary lists it; any other word as it is."""
        words = self._words(word)
        if not words or pos in ("NOUN", "PROPN") or not _conjugates(words[-1]):
            return word
        return word[: words[-1].begin()] + words[-1].dictionary_form()

    def bases(self, word: str, pos: str, lemma: str) -> list[str]:
        """Its dictionary form, as written and in the standard spelling."""
        if word == _MIDDLE_DOT:
            return [""]
        if pos == "X":  # tokenised text comes with no lemmas
            lemma = self.lemma(word)
        if lemma in _FORMS_OF_SURU:
            return [lemma, _FORMS_OF_SURU[0]]
        return [lemma, self._respelled(lemma)]

    def variants(self, term: str) -> list[str]:
        """The term in the standard spelling."""
        return [self._respell(term)]

    def _respell(self, text: str) -> str:
        if not _HAS_VARIANTS.search(text):
            return text
        standard = "".join(map(_standard_spelling, self._words(text)))
        return standard.replace(_MIDDLE_DOT, "") or text

    def forms(self, word: str) -> list[str]:
        """A verb's or an adjective's stems, which auxiliaries follow: 開き and 開い for 開く."""
        words = self._words(word)
        if not words or not _conjugates(words[-1]) or self.lemma(word) != word:
            return [word]
        kind = words[-1].part_of_speech()[_CONJUGATION_TYPE]
        if word.endswith("する"):
            forms = [word[:-2] + form for form in _SURU_FORMS]
        elif kind.startswith("五段"):
            forms = [word[:-1] + stem for stem in _GODAN_STEMS.get(word[-1], "")]
        elif "一段" in kind:
            forms = [word[:-1] + ending for ending in ("ま", "た", "て", "ら", "な", "れ")]
        elif kind == "形容詞":
            forms = [word[:-1] + ending for ending in _ADJECTIVE_ENDINGS]
        else:
            forms = []
        return [word, *forms]

    def compound_parts(self, compound: str, words: Container[str]) -> Iterator[CompoundPart]:
        """Sudachi leaves a run of loanwords whole if it does not know one of them."""
        if not _KATAKANA.fullmatch(compound):
            return iter(())
        return parts_by_length(compound, words, _SHORTEST_LOANWORD, _SHORTEST_REST)

    def runs_on(self, pair: str) -> bool:
        """Katakana do, as in the ログ of カタログ."""
        return bool(_TWO_KATAKANA.fullmatch(pair)) or super().runs_on(pair)


def _standard_spelling(word: Any) -> str:
    surface, standard = word.raw_surface(), word.normalized_form()
    if not surface:  # one character, such as …, can make several words
        return ""
    if standard != surface:
        is_conjugated = _conjugates(word) and surface != word.dictionary_form()
        # Sudachi also equates 年 with 歳, and drops a reading that follows in brackets.
        is_other_word = surface[-1] in ")）" or (
            len(surface) == 1 and not standard.startswith(surface)
        )
        if is_conjugated or is_other_word or not _HAS_VARIANTS.search(surface):
            return surface
    return LONG_FINAL_VOWEL.sub("", standard) if standard.endswith("ー") else standard


def _conjugates(word: Any) -> bool:
    return word.part_of_speech()[_CONJUGATION_TYPE] != "*"
