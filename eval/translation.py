"""What constraints do to translations of `test`, at beam 5.

The term-aware rows need the model that this makes in eval/work/kyoto-aware:

    scripts/train-mt --src train.ja.xz --tgt train.en.xz --model TERMS -o ...

TERMS is the default term model of the same corpus, with `seed` and `dev`.
"""

import argparse
import random
from dataclasses import replace

from constraint_extractor import (
    Sentence,
    Term,
    Trust,
    extract,
    extract_from_source,
    score_translations,
)
from constraint_extractor.formats.annotations.jsonl import format_record
from constraint_extractor.formats.writing import write_lines
from constraint_extractor.languages.english import tokenize
from constraint_extractor.translation.translator import Translator

from .data import PLAIN_MODEL, WORK, kyoto_model, pairs_of, show, split
from .stock import ours, stock

AWARE_MODEL = WORK / "kyoto-aware"


def random_phrases(sentence: Sentence, generator: random.Random) -> Sentence:
    """As many phrases of the reference as it has terms, each as long as one, none overlapping."""
    starts, words = tokenize(sentence.tgt)
    free, phrases = {k for k, word in enumerate(words) if word[0].isalnum()}, []
    for size in (len(tokenize(term.tgt)[1]) for term in sentence.terms):
        if places := [k for k in sorted(free) if free.issuperset(range(k, k + size))]:
            last = (first := generator.choice(places)) + size - 1
            free -= set(range(first, last + 1))
            phrases.append(
                Term(None, sentence.tgt[starts[first] : starts[last] + len(words[last])])
            )
    return replace(sentence, terms=tuple(phrases))


def table(
    title: str, gold: list[Sentence], runs: dict[str, tuple[list[Sentence], list[str]]]
) -> None:
    references = [[s.tgt for s in gold]]
    systems = {name: lines for name, (_, lines) in runs.items()}
    metrics = ["bleu", "term_recall", "consistency", "final_score"]
    scores = score_translations(systems, references, terms=gold, metrics=metrics, resamples=1000)
    rows = []
    for name, (given, lines) in runs.items():
        own = score_translations({name: lines}, references, terms=given, metrics=["consistency"])[
            name
        ]
        gain = scores[name]["bleu"].difference
        long = sum(len(line.split()) > 2 * len(s.tgt.split()) for line, s in zip(lines, gold))
        bleu, *others = (scores[name][metric].score for metric in metrics)
        rows.append(
            [
                name,
                bleu,
                "[{:+.1f}, {:+.1f}]".format(*gain) if gain else "",
                *others,
                own["consistency"].score,
                long,
            ]
        )
    header = ["", "BLEU", "gain, 95%", "recall", "consistency", "final", "own terms", "run-ons"]
    show(title, header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--trust", action="store_true", help="compare thresholds for mined terms on dev"
    )
    parser.add_argument("--every", type=int, default=1, help="take every n-th line")
    parser.add_argument("--no-stock", action="store_true", help="leave out the slowest row")
    arguments = parser.parse_args()
    gold = split("dev" if arguments.trust else "test")[:: arguments.every]
    model = kyoto_model()
    plain = Translator(PLAIN_MODEL)
    bare, sources = [replace(s, terms=()) for s in gold], [s.src for s in gold]

    def run(
        sentences: list[Sentence], translator: Translator = plain, search=ours
    ) -> tuple[list[Sentence], list[str]]:
        return sentences, search(translator, sentences).lines

    runs = {"no constraints": run(bare)}
    if arguments.trust:
        for coverage in (0.4, 0.6, 0.75):
            runs[f"coverage {coverage}"] = run(
                list(extract_from_source(model, sources, Trust(coverage)))
            )
        return table("Constraints from the source alone, on dev", gold, runs)
    mined = list(extract_from_source(model, sources))
    extracted = list(extract(model, pairs_of(gold)))
    generator = random.Random(0)
    runs["mined glossary (source only)"] = run(mined)
    runs["extracted terms (see the reference)"] = run(extracted)
    runs["random phrases (see the reference)"] = run(
        [random_phrases(s, generator) for s in extracted]
    )
    if not arguments.no_stock:
        runs["gold terms, stock fairseq"] = run(gold, search=stock)
    runs["gold terms"] = run(gold)
    write_lines(WORK / "test.terms.jsonl", map(format_record, gold))
    for name, key in (("plain", "no constraints"), ("mined", "mined glossary (source only)")):
        write_lines(WORK / f"test.{name}.en", runs[key][1])
    if (AWARE_MODEL / "model.pt").exists():
        aware = Translator(AWARE_MODEL)
        runs["term-aware: no terms"] = run(bare, aware)
        runs["term-aware: mined glossary, with the search"] = run(mined, aware)
        runs["term-aware: gold terms, appended only"] = run(
            gold, Translator(AWARE_MODEL, "--append-only")
        )
        runs["term-aware: gold terms, with the search"] = run(gold, aware)
    table(f"{len(gold):,} lines of test; gains are over the first row", gold, runs)


if __name__ == "__main__":
    main()
