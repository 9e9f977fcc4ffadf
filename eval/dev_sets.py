"""The dev data on which the search and the ranker are set: sentences with dictionary forms.

None of it is under a non-commercial licence, since weights that ship are fitted on it.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from constraint_extractor import Language, Segment, Sentence, Wanted, read_corpus, read_glossary
from constraint_extractor.matching.matcher import holds
from constraint_extractor.translation.translator import Translator

from .data import PLAIN_MODEL, SHARED, split
from .dictionary_terms import TERMS, with_dictionary_terms, with_glossary

MEMORIES = SHARED / "data" / "memories"
T5 = "google-t5/t5-small"
_SAMPLED = 3000  # lines of a memory, in which terms are looked for


class DevSet(NamedTuple):
    name: str
    translator: Translator
    sentences: list[Sentence]
    language: str  # of the references


def memory(name: str, language: str) -> list[Sentence]:
    """An English memory's pairs, in order."""
    pairs = read_corpus(MEMORIES / f"{name}.en-{language}.tsv.xz", Wanted("en", language)).pairs
    return [Sentence(src, tgt) for src, tgt in pairs]


def with_attested_terms(name: str, language: str, sentences: list[Sentence]) -> list[Sentence]:
    """The plain sentences, with those terms of the memory's term base that the reference uses."""
    plain = [
        each
        for each in sentences
        if 6 <= len(each.src.split()) <= 30 and ". " not in each.src
        if each.src.endswith(".") and not Segment.of(each.src).protected
    ]
    sample = random.Random(0).sample(plain, min(_SAMPLED, len(plain)))
    file = next(MEMORIES.glob(f"{name}-terms.en-{language}.tsv*"))
    labels = read_glossary(file, Wanted("en", language))
    entries = [entry._replace(src=entry.src.lower()) for entry in labels.entries]
    english, target = Language.of("en"), Language.of(language)
    found = []
    for sentence in with_glossary(sample, replace(labels, entries=entries)):
        terms = (
            replace(term, tgt=_in_running_text(term.tgt, target), alternatives=())
            for term in sentence.terms
            if term.src not in english.function_words
        )
        used = tuple(term for term in terms if holds(sentence.tgt, term.tgt, target))
        found.append(replace(sentence, terms=used))
    return [sentence for sentence in found if sentence.terms]


def _in_running_text(label: str, language: Language) -> str:
    """An interface's label has a capital that a French sentence does not give it."""
    return label if language.morphology.capitalises_nouns else label[0].lower() + label[1:]


def kyoto() -> list[Sentence]:
    """Dev with the small glossary, and with its labelled terms as dictionary forms."""
    dev = split("dev")
    labelled = [
        replace(each, terms=tuple(replace(term, dictionary_form=True) for term in each.terms))
        for each in dev[::3]
    ]
    small = with_glossary(dev, read_glossary(TERMS / "kyoto-30.csv", Wanted("ja", "en")))
    return [sentence for sentence in small + labelled if sentence.terms]


def dev_sets(lines: int, flags: list[str]) -> Iterator[DevSet]:
    """Each with at most so many lines. Of the Bank Act only the even rows are dev."""
    german, french = (Translator(T5, "-s", "en", "-t", code, *flags) for code in ("de", "fr"))
    yield DevSet("automotive", german, with_dictionary_terms("ats")[:lines], "de")
    for name, translator, code in (("libreoffice", german, "de"), ("openstack", german, "de")):
        sentences = with_attested_terms(name, code, memory(name, code))
        yield DevSet(name, translator, sentences[:lines], code)
    statute = with_attested_terms("bank-act", "fr", memory("bank-act", "fr")[::2])
    yield DevSet("bank-act", french, statute[:lines], "fr")
    yield DevSet("kyoto", Translator(PLAIN_MODEL, *flags), kyoto()[: 2 * lines], "en")
