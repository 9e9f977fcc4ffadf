"""How the search's numbers fare on dev data: each is halved and doubled, with two models.

t5-small translates the automotive test suite and LibreOffice's help, and kyoto-plain translates
Kyoto's dev set. Only lines whose plain translation misses a term are used, as no other changes.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from constraint_extractor.translation.strategy import Strategy

from constraint_extractor import Sentence, Wanted, read_corpus, read_glossary, score_translations
from constraint_extractor.languages.language import Language
from constraint_extractor.markup.segments import Segment
from constraint_extractor.matching.matcher import holds
from constraint_extractor.search.costs import Policy
from constraint_extractor.translation.translator import Translator

from .data import PLAIN_MODEL, SHARED, show, split
from .dictionary_terms import EN_DE, TERMS, with_dictionary_terms, with_glossary, without_terms

_METRICS = {"chrf++": "chrF++", "bleu": "BLEU", "ter": "TER"}
_LIBREOFFICE_LINES = 3000
_DRAFTS_PER_LINE = 3  # so many lines are translated for each that is wanted


def libreoffice() -> list[Sentence]:
    """Sentences of the help, with those of the interface's labels that the reference uses."""
    memories, wanted = SHARED / "data" / "memories", Wanted("en", "de")
    pairs = read_corpus(memories / "libreoffice.en-de.tsv.xz", wanted).pairs
    sentences = [
        Sentence(src, tgt)
        for src, tgt in pairs
        if 8 <= len(src.split()) <= 25 and src.endswith(".") and not Segment.of(src).protected
    ]
    labels = read_glossary(memories / "libreoffice-terms.en-de.tsv.xz", wanted)
    entries = [entry._replace(src=entry.src.lower()) for entry in labels.entries]
    sample = random.Random(0).sample(sentences, _LIBREOFFICE_LINES)
    german, english = Language.of("de"), Language.of("en")
    found = []
    for sentence in with_glossary(sample, replace(labels, entries=entries)):
        terms = (
            replace(term, alternatives=())
            for term in sentence.terms
            if term.src not in english.function_words and holds(sentence.tgt, term.tgt, german)
        )
        found.append(replace(sentence, terms=tuple(terms)))
    return found


def kyoto() -> list[Sentence]:
    """Dev with the small glossary, and with its labelled terms as dictionary forms."""
    dev = split("dev")
    labelled = [
        replace(each, terms=tuple(replace(term, dictionary_form=True) for term in each.terms))
        for each in dev[::4]
    ]
    return with_glossary(dev, read_glossary(TERMS / "kyoto-30.csv", Wanted("ja", "en"))) + labelled


def missed(translator: Translator, sentences: Sequence[Sentence], count: int) -> list[Sentence]:
    """Up to `count` sentences, chosen at random, whose plain translation misses a term."""
    having = [sentence for sentence in sentences if sentence.terms]
    sample = random.Random(0).sample(having, min(_DRAFTS_PER_LINE * count, len(having)))
    drafts = translator.translate_all(without_terms(sample))
    terms = (translator.decoder.request(sentence).line.terms for sentence in sample)
    return [each for each, draft, own in zip(sample, drafts, terms) if not own.are_met(draft)][
        :count
    ]


def trials(names: Sequence[str]) -> Iterator[tuple[str, Policy, Strategy]]:
    """The defaults; then each named number halved, and doubled."""
    yield "the defaults", Policy(), Strategy()
    for name in names:
        default = getattr(Policy() if name in Policy._fields else Strategy(), name)
        for value in (type(default)(default / 2), 2 * default):
            if name in Policy._fields:
                yield f"{name} {value}", Policy()._replace(**{name: value}), Strategy()
            else:
                yield f"{name} {value}", Policy(), Strategy()._replace(**{name: value})


def main() -> None:
    names = [*Policy._fields, *Strategy._fields]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: {', '.join(names)}")
    parser.add_argument("--lines", type=int, default=150, help="of each of the three sets")
    parser.add_argument("--fast", action="store_true", help="some numbers count only with it")
    arguments = parser.parse_args()
    flags = ["--fast"] if arguments.fast else []
    t5 = Translator("google-t5/t5-small", *EN_DE, *flags)
    sets = {
        "automotive": (t5, with_dictionary_terms("ats"), "de"),
        "LibreOffice": (t5, libreoffice(), "de"),
        "Kyoto": (Translator(PLAIN_MODEL, *flags), kyoto(), "en"),
    }
    for title, (translator, sentences, language) in sets.items():
        sentences = missed(translator, sentences, arguments.lines)
        systems = {"no terms": translator.translate_all(without_terms(sentences))}
        reviser = translator.decoder.reviser
        for name, policy, strategy in trials(arguments.names or names):
            reviser.settings, reviser.strategy = replace(reviser.settings, policy=policy), strategy
            systems[name] = translator.translate_all(sentences)
        references = [[sentence.tgt or "" for sentence in sentences]]
        scores = score_translations(systems, references, language, metrics=list(_METRICS))
        rows = [[name, *(scores[name][metric].score for metric in _METRICS)] for name in systems]
        show(f"{title}: {len(sentences)} lines", ["", *_METRICS.values()], rows)


if __name__ == "__main__":
    main()
