"""All that the product knows about a language, from its BCP 47 tag."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module

import langcodes

from ..errors import InputError
from .function_words import listed_function_words, word_classes
from .morphology import Morphology
from .names import SCRIPTS_BY_NAME, TAGS_BY_NAME

UNNAMED = ("src", "tgt", "source", "target", "input", "output", "und", "")  # tags that name none
_UNSPACED_SCRIPTS = frozenset("Jpan Hans Hant Hani Hira Kana Thai Laoo Khmr Mymr Tibt".split())
_THREE_LETTER_TAGS = frozenset("ast ceb ckb fil haw kab yue".split())  # others may be any word
_SAME_LANGUAGE = {"no": "nb", "cmn": "zh"}
_TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_](?:[A-Za-z]{2}|[A-Za-z]{4}|[0-9]{3}))*")
_NAME_AND_REMARK = re.compile(r"(.*?)\s*(?:[(（](.*)[)）])?", re.DOTALL)
_HAN, _KANA = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff々", "\u3041-\u30ff"
_HANGUL, _THAI = "\uac00-\ud7a3", "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # and its like
# The letters of the scripts that put no space between a word of their own and a foreign one.
_JOINING_LETTERS = {
    **dict.fromkeys(["Jpan", "Hans", "Hant", "Hani"], _HAN + _KANA),
    **dict.fromkeys(["Kore", "Hang"], _HANGUL),
    **dict.fromkeys(["Thai", "Laoo", "Tibt", "Mymr", "Khmr"], _THAI),
    "": _HAN + _KANA + _HANGUL + _THAI,  # of a language that is not known
}
# How many letters of English a character is worth, and a text's usual length beside English.
_WORTH = {re.compile(f"[{c}]"): worth for c, worth in ((_HAN, 3.8), (_KANA, 1.2), (_HANGUL, 2.4))}
_EXPANSION = dict.fromkeys(["de", "fr", "es", "it", "pt", "nl"], 1.15) | {"ar": 0.9, "he": 0.8}
_COMMONEST_WORDS = 50  # stand in for the function words of a language that has no list


@dataclass(frozen=True)
class _Tools:
    """What serves a language that needs more than spaces and a table of lemmas."""

    analyser: str
    morphology: str  # a module of this folder, and a class in it
    bleu_tokenizer: str = "13a"
    tokenized_analyser: str = "tokenized"


_TOOLS = {
    "en": _Tools("english", "english_forms.EnglishMorphology"),
    "ja": _Tools("sudachi", "japanese.JapaneseMorphology", "ja-mecab", "tokenized-ja"),
    "ko": _Tools("mecab-ko", "korean.KoreanMorphology", "ko-mecab"),
    **dict.fromkeys(["zh", "yue"], _Tools("jieba", "chinese.ChineseMorphology", "zh")),
}


@dataclass(frozen=True)
class Language:
    """Made by `Language.of("de-CH")`. Its dictionaries load when they are first needed."""

    tag: str  # as it was given
    code: str  # the language alone: "ja" for `ja-JP`, `jpn_Jpan` and `Japanese`
    script: str  # ISO 15924, such as "Latn" or "Hans"; "" if unknown
    names_script: bool = False  # the tag says which script, as `zh-TW` does and `zh` does not
    region: str = ""  # such as "BR" or "419", if the tag has one

    @staticmethod
    @cache
    def of(tag: str) -> Language:
        """A tag that is not understood gives a language with spaces and no dictionary."""
        parsed = _parse(tag)
        if parsed is None or not parsed.language:
            return Language(tag, re.split(r"[-_]", tag.lower())[0], "")
        parsed = parsed.prefer_macrolanguage()
        code = _SAME_LANGUAGE.get(parsed.language or "", parsed.language or "")
        names_script = bool(parsed.script or parsed.territory)
        return Language(
            tag, code, parsed.maximize().script or "", names_script, parsed.territory or ""
        )

    @staticmethod
    def named(text: str) -> Language | None:
        """The language that a heading such as `ja`, `en_US` or `German` names, if it names one."""
        name, _ = _name_and_remark(text)
        if name not in TAGS_BY_NAME and not _TAG.fullmatch(name):
            return None
        language = Language.of(text)
        is_common = len(language.code) == 2 or language.code in _THREE_LETTER_TAGS
        is_language = language.script and (is_common or language.names_script)
        return language if is_language else None

    def same_as(self, other: Language) -> bool:
        """`en` is the same as `en-GB`, and `zh` as `zh-TW`; but `zh-CN` is not `zh-TW`."""
        scripts_differ = self.names_script and other.names_script and self.script != other.script
        return self.code == other.code and not scripts_differ

    @property
    def usual_region(self) -> str:
        """Where most of its speakers live."""
        parsed = _parse(self.tag)
        return (parsed.maximize().territory or "") if parsed else ""

    @property
    def is_named(self) -> bool:
        """False for a stand-in such as `src`."""
        return bool(self.script)

    @property
    def has_spaces(self) -> bool:
        """Whether it is written with spaces between its words."""
        return self.script not in _UNSPACED_SCRIPTS

    @property
    def has_particles(self) -> bool:
        """Whether, in spite of its spaces, particles are written straight after a noun."""
        return self.script in ("Kore", "Hang")

    @property
    def joining_letters(self) -> str:
        """Its letters as the inside of a regular class, if they may touch a foreign word."""
        return _JOINING_LETTERS.get(self.script, "")

    def length(self, text: str) -> float:
        """About how many letters and digits the text would have in English."""
        length = float(sum(map(str.isalnum, text)))
        if not text.isascii():
            length += sum(len(kind.findall(text)) * (worth - 1) for kind, worth in _WORTH.items())
        return length / _EXPANSION.get(self.code, 1.0)

    @property
    def elides(self) -> bool:
        """Whether a word may follow an apostrophe, as in `l'école`."""
        return self.code in ("fr", "it", "ca", "oc")

    @property
    def has_compounds(self) -> bool:
        """Whether it joins words into one between two spaces, as German does."""
        return self.has_spaces and not self.has_particles and self.morphology.has_compounds

    @property
    def has_analyser(self) -> bool:
        """False for Thai and the like, which must come already cut into tokens."""
        return self.code in _TOOLS or self.has_spaces

    @property
    def analyser(self) -> str:
        """The name of its built-in analyser."""
        if self.code in _TOOLS:
            return _TOOLS[self.code].analyser
        if not self.has_analyser:
            raise InputError(
                f"'{self.tag}' is written without spaces, and has no built-in analyser; "
                "put spaces between its words and give --tokenized, or name a spaCy pipeline with "
                "--src-analyser or --tgt-analyser spacy:PIPELINE"
            )
        return f"words:{self.code}"

    @property
    def tokenized_analyser(self) -> str:
        """The name of the analyser for text that is already cut into tokens."""
        return _TOOLS[self.code].tokenized_analyser if self.code in _TOOLS else "tokenized"

    @property
    def bleu_tokenizer(self) -> str:
        """sacrebleu's name for the tokeniser that suits it."""
        if self.code in _TOOLS:
            return _TOOLS[self.code].bleu_tokenizer
        return "13a" if self.has_spaces else "char"

    @cached_property
    def morphology(self) -> Morphology:
        """How its words inflect and join."""
        return _morphology(self.code)

    def lemma(self, word: str, pos: str = "") -> str:
        """The word's dictionary form. `pos` is its Universal part of speech, if that is known."""
        return self.morphology.lemma(word, pos)

    def forms(self, word: str) -> list[str]:
        """The forms of a word in dictionary form, itself first."""
        return self.morphology.forms(word)

    def is_plural(self, word: str) -> bool:
        """Whether a noun is known to be in the plural."""
        singular = self.lemma(word, "NOUN")
        return singular != word and word in self.morphology.plurals(singular)

    def frequency(self, word: str) -> float:
        """How common the word is in general language: 7.7 for "the", 0 if it is not listed.

        This is the Zipf scale, the logarithm to base 10 of the uses in a billion words.
        """
        share = _frequencies(self.code).get(word.casefold())
        return math.log10(share) + 9 if share else 0.0

    @property
    def listed_words(self) -> Iterable[str]:
        """Its words in lower case, the commonest first."""
        return _frequencies(self.code).keys()

    @cached_property
    def function_words(self) -> frozenset[str]:
        """Its articles, prepositions, pronouns and the like, in lower case."""
        if listed := listed_function_words(self.code):
            return listed
        by_frequency = iter(_frequencies(self.code))
        return frozenset(word for word, _ in zip(by_frequency, range(_COMMONEST_WORDS)))

    @property
    def word_classes(self) -> Mapping[str, str]:
        """The class, such as "pronoun", of the function words that tend to go missing."""
        return word_classes(self.code)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker gets the tag, not the dictionaries."""
        return Language.of, (self.tag,)


def _name_and_remark(text: str) -> tuple[str, str]:
    """("chinese", "taiwan") for `Chinese (Taiwan)`."""
    match = _NAME_AND_REMARK.fullmatch(text.strip().lower())
    return (match[1], match[2] or "") if match else (text, "")


def _parse(tag: str) -> langcodes.Language | None:
    name, remark = _name_and_remark(tag)
    name, _, variant = name.partition("@")  # gettext's sr@latin
    first, *rest = re.split(r"[-_]", name.partition(".")[0])
    if first in UNNAMED:
        return None
    first = TAGS_BY_NAME.get(first, first)
    if script := SCRIPTS_BY_NAME.get(remark or variant):
        rest = [script]
    for subtags in ([first, *rest], [first]):  # mBART's ja_XX has no valid region
        if langcodes.tag_is_valid("-".join(subtags)):
            return langcodes.Language.get("-".join(subtags))
    return None


@cache
def _morphology(code: str) -> Morphology:
    if code not in _TOOLS:
        from .affixes import morphology_for

        return morphology_for(code)
    module, _, name = _TOOLS[code].morphology.partition(".")
    return getattr(import_module(f".{module}", __package__), name)()


@cache
def _frequencies(code: str) -> Mapping[str, float]:
    """Each listed word's share of running text, the commonest first."""
    import wordfreq

    return wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}
