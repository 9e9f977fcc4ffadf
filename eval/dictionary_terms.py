"""What a glossary of dictionary forms does to translations, at beam 5.

`wmt` is WMT25's en-de terminology task with T5, `kyoto` is Kyoto's test set with its gold
terms and three glossaries, and `chat` is a sample of WMT25 with SmolLM2. `aware` is Kyoto with a
term-aware `--model`.

A line *doubles* a term
if it has the term more often than both its source and its translation without terms. A *run-on* is
over twice as long as its reference. The translations are written to eval/work.
"""

import argparse
import json
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from constraint_extractor import (
    Glossary,
    Sentence,
    Term,
    Wanted,
    constrain,
    extract_from_source,
    read_glossary,
    score_translations,
)
from constraint_extractor.checking.terms import term_uses
from constraint_extractor.formats.files import read_lines
from constraint_extractor.formats.writing import write_lines
from constraint_extractor.languages.language import Language
from constraint_extractor.matching.matcher import holds
from constraint_extractor.translation.requests import Request, with_places
from constraint_extractor.translation.translator import Translator

from .checking import meets_wmt_rule
from .data import KYOTO, PLAIN_MODEL, SHARED, WORK, kyoto_model, show, split

TERMS = SHARED / "data" / "dictionary-terms"
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
EN_DE = ("--src-lang", "en", "--tgt-lang", "de")
_METRICS = {"chrf++": "chrF++", "bleu": "BLEU", "ter": "TER", "ribes": "RIBES"}


class Run(NamedTuple):
    """A system's translations, and the CPU time that they took."""

    lines: list[str]
    seconds: float


def with_dictionary_terms(name: str) -> list[Sentence]:
    """The en-de set `ats` or `wmt25`."""
    return [
        Sentence(
            row["src"],
            row["tgt"],
            tuple(Term(term["src"], term["tgt"], dictionary_form=True) for term in row["terms"]),
        )
        for row in map(json.loads, read_lines(TERMS / f"{name}.en-de.jsonl"))
    ]


def with_glossary(sentences: Sequence[Sentence], glossary: Glossary) -> list[Sentence]:
    """The sentences with the glossary's terms in place of their own."""
    found = constrain(glossary, [sentence.src or "" for sentence in sentences])
    return [replace(terms, tgt=sentence.tgt) for terms, sentence in zip(found, sentences)]


def without_terms(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sources and references alone."""
    return [Sentence(sentence.src, sentence.tgt) for sentence in sentences]


def run(translator: Translator, sentences: Sequence[Sentence]) -> Run:
    """Translate, after the kernels and dictionaries have been loaded."""
    translator.translate_all([sentence for sentence in sentences if sentence.terms][:3])
    start = time.process_time()
    return Run(translator.translate_all(sentences), time.process_time() - start)


def doubles(sentence: Sentence, line: str, plain: str, language: Language) -> bool:
    """Whether the line has a term more often than both the source and the plain translation."""
    placed = with_places(Request.of(sentence), Language.of("en" if language.code == "de" else "ja"))
    use, plain_use = term_uses([placed.sentence] * 2, [line, plain], language)
    return use.doubled(placed.terms, plain_use) > 0


def terms_met(sentences: Sequence[Sentence], lines: Sequence[str], language: Language) -> float:
    """The percentage of terms that are there: by WMT25's rule in German, else by the Matcher."""
    has = meets_wmt_rule if language.code == "de" else partial(holds, language=language)
    met = [
        any(has(line, name) for name in (term.tgt, *term.alternatives))
        for sentence, line in zip(sentences, lines)
        for term in sentence.terms
    ]
    return 100 * sum(met) / len(met)


def compare(title: str, sentences: Sequence[Sentence], tag: str, runs: dict[str, Run]) -> None:
    """The first run has no terms. Shares of lines are of those that have terms."""
    systems = {name: lines for name, (lines, _) in runs.items()}
    references = [[sentence.tgt or "" for sentence in sentences]]
    scores = score_translations(systems, references, tag, metrics=list(_METRICS))
    plain, language = next(iter(systems.values())), Language.of(tag)
    having = [k for k, sentence in enumerate(sentences) if sentence.terms]
    rows = []
    for name, (lines, seconds) in runs.items():
        doubled = sum(doubles(sentences[k], lines[k], plain[k], language) for k in having)
        changed = sum(lines[k] != plain[k] for k in having)
        shares = [100 * count / len(having) for count in (doubled, changed)]
        run_ons = sum(
            len(line.split()) > 2 * len(reference.split())
            for line, reference in zip(lines, references[0])
        )
        met = terms_met(sentences, lines, language)
        row = [scores[name][metric].score for metric in _METRICS]
        rows.append([name, *row, met, *shares, run_ons, seconds])
    header = [
        "",
        *_METRICS.values(),
        "terms met, %",
        "doubled, %",
        "changed, %",
        "run-ons",
        "CPU s",
    ]
    show(f"{title}: {len(sentences):,} lines, {len(having):,} with terms", header, rows)
    write_lines(WORK / f"{title.replace('/', ' ')}.tsv", map("\t".join, zip(*systems.values())))


def wmt(model: str, every: int) -> None:
    """WMT25 with its terms as dictionary forms."""
    sentences = with_dictionary_terms("wmt25")[::every]
    translator = Translator(model, *EN_DE)
    runs = {
        "no terms": run(translator, without_terms(sentences)),
        "dictionary forms": run(translator, sentences),
    }
    compare(f"WMT25, {model}", sentences, "de", runs)


def chat(every: int) -> None:
    """A chat model that is only asked for the terms, and one that is held to them."""
    sentences = with_dictionary_terms("wmt25")[::every]
    translator = Translator(CHAT_MODEL, *EN_DE)
    runs = {
        "no terms": run(translator, without_terms(sentences)),
        "the prompt alone": run(Translator(CHAT_MODEL, *EN_DE, "--append-only"), sentences),
        "the prompt and the search": run(translator, sentences),
    }
    compare("WMT25, SmolLM2", sentences, "de", runs)


def kyoto(every: int, mined: str | None) -> None:
    """Kyoto's test set: with its gold terms, which see the reference, and with three glossaries."""
    gold, translator = split("test")[::every], Translator(PLAIN_MODEL)
    plain = run(translator, without_terms(gold))
    bare = [replace(each, terms=tuple(Term(None, t.tgt) for t in each.terms)) for each in gold]
    compare("Kyoto, gold", bare, "en", {"no terms": plain, "bare terms": run(translator, bare)})
    files = {"kyoto-30.csv": TERMS / "kyoto-30.csv", "lexicon-half.tsv": KYOTO / "lexicon-half.tsv"}
    for name, file in (files | {"mined": mined}).items():
        if file:
            sentences = with_glossary(gold, read_glossary(file, Wanted("ja", "en")))
        else:
            found = extract_from_source(kyoto_model(), [sentence.src or "" for sentence in gold])
            sentences = [replace(terms, tgt=each.tgt) for terms, each in zip(found, gold)]
        runs = {"no terms": plain, "the glossary": run(translator, sentences)}
        compare(f"Kyoto, {name}", sentences, "en", runs)


def aware(every: int, model: str) -> None:
    """A model from `train-mt --term-aware`, with the terms only appended and with the search."""
    gold, translator = split("test")[::every], Translator(model)
    appending, plain = Translator(model, "--append-only"), run(translator, without_terms(gold))
    glossary = read_glossary(TERMS / "kyoto-30.csv", Wanted("ja", "en"))
    for name, sentences in (("gold", gold), ("kyoto-30.csv", with_glossary(gold, glossary))):
        runs = {
            "no terms": plain,
            "appended only": run(appending, sentences),
            "with the search": run(translator, sentences),
        }
        compare(f"Term-aware, {name}", sentences, "en", runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["wmt", "kyoto", "chat", "aware"])
    parser.add_argument("--every", type=int, help="take every n-th line (default: 1; chat: 10)")
    parser.add_argument("--model", default="google-t5/t5-small", help="for wmt and aware")
    parser.add_argument("--mined", metavar="GLOSSARY", help="for kyoto; default: train and mine")
    arguments = parser.parse_args()
    if arguments.part == "wmt":
        wmt(arguments.model, arguments.every or 1)
    elif arguments.part == "kyoto":
        kyoto(arguments.every or 1, arguments.mined)
    elif arguments.part == "aware":
        aware(arguments.every or 1, arguments.model)
    else:
        chat(arguments.every or 10)


if __name__ == "__main__":
    main()
