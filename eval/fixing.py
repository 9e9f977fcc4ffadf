"""What `fix` makes of translations that lack their terms.

`sap` is raw MT against its post-edits (dev), `wmt` the outputs of WMT25's systems (test), and
`kyoto` the small model's own output with the 30 rows. *Moved* is TER against the given text. The
*splice* puts the dictionary form in place of the words that occlusion finds, as `translate` does
for one of its candidates. The lines are written to eval/work, to be read.
"""

import argparse
import json
import time
from dataclasses import replace

from constraint_extractor import (
    Language,
    Sentence,
    Term,
    Translator,
    Wanted,
    read_glossary,
    score_translations,
)
from constraint_extractor.engines.engine import Source
from constraint_extractor.formats.files import read_lines
from constraint_extractor.formats.writing import write_lines
from constraint_extractor.translation.draft import Draft
from constraint_extractor.translation.line import Line
from constraint_extractor.translation.repairs import plan_repairs
from constraint_extractor.translation.requests import Request
from constraint_extractor.translation.verdicts import verdicts

from .data import PLAIN_MODEL, WORK, show, split
from .dictionary_terms import TERMS, terms_met, with_dictionary_terms, with_glossary, without_terms

HEADER = ["", "chrF++", "TER", "terms met, %", "same as the reference, %", "moved", "CPU s"]


def spliced(translator: Translator, sentences: list[Sentence], given: list[str]) -> list[str]:
    pipeline = translator.pipeline
    engine, requests = pipeline.engine, pipeline.with_terms(list(map(Request.of, sentences)))
    lines = [Line(Source(each.segment.text), each.sentence) for each in requests]
    outputs = list(map(engine.output_of, given))
    scores = engine.score([(line.source, output) for line, output in zip(lines, outputs)])
    drafts = [Draft(replace(o, token_scores=s.tolist()), True) for o, s in zip(outputs, scores)]
    judged = verdicts(list(zip(lines, given)), pipeline.languages, check=False)
    repairs = plan_repairs(engine, list(zip(lines, drafts, judged)), pipeline.languages)
    return [repair.edited([each.term.tgt for each in repair.replacements]) for repair in repairs]


def rows_for(
    title: str, translator: Translator, sentences: list[Sentence], given: list[str], peers: bool
) -> list[list[object]]:
    tag, references = translator.options.tgt_lang, [each.tgt for each in sentences]
    translator.fix_all(list(zip(sentences, given))[:3])
    start = time.process_time()
    fixed = translator.fix_all(zip(sentences, given))
    runs = {
        "as given": (given, ""),
        "fixed": ([f.text for f in fixed], time.process_time() - start),
    }
    if peers:
        runs["the splice"] = spliced(translator, sentences, given), ""
        start = time.process_time()
        runs["translated afresh"] = translator.translate_all(sentences), time.process_time() - start
    write_lines(
        WORK / f"fixed {title}.jsonl",
        (
            json.dumps(
                [s.src, [(t.src, t.tgt) for t in s.terms], old, f.text, s.tgt, f.problem],
                ensure_ascii=False,
            )
            for s, old, f in zip(sentences, given, fixed)
        ),
    )
    systems = {name: lines for name, (lines, _) in runs.items()}
    scores = score_translations(systems, [references], tag, metrics=["chrf++", "ter"])
    moved = score_translations(systems, [given], tag, metrics=["ter"])
    return [
        [
            f"{title}, {name}",
            *(scores[name][metric].score for metric in ("chrf++", "ter")),
            terms_met(sentences, lines, Language.of(tag)),
            100 * sum(map(str.__eq__, lines, references)) / len(lines),
            moved[name]["ter"].score,
            seconds,
        ]
        for name, (lines, seconds) in runs.items()
    ]


def sap(model: str, tag: str, peers: bool) -> list[list[object]]:
    records = list(map(json.loads, read_lines(TERMS / f"sap.en-{tag}.jsonl")))
    sentences = [
        Sentence(
            record["src"],
            record["tgt"],
            tuple(Term(term["src"], term["tgt"], dictionary_form=True) for term in record["terms"]),
        )
        for record in records
    ]
    translator = Translator(model, "-s", "en", "-t", tag)
    return rows_for(f"SAP {tag}", translator, sentences, [each["mt"] for each in records], peers)


def wmt(model: str, every: int) -> list[list[object]]:
    names, *lines = (line.split("\t") for line in read_lines(TERMS / "wmt25-systems.en-de.tsv"))
    translator, sentences = (
        Translator(model, "-s", "en", "-t", "de"),
        with_dictionary_terms("wmt25"),
    )
    return [
        row
        for name, given in zip(names, zip(*lines))
        if name in ("o3, no terms", "command-a, prompted", "gpt-4.1-nano, prompted")
        for row in rows_for(name, translator, sentences[::every], list(given)[::every], False)
    ]


def kyoto(name: str, peers: bool) -> list[list[object]]:
    glossary = read_glossary(TERMS / "kyoto-30.csv", Wanted("ja", "en"))
    sentences = [each for each in with_glossary(split(name), glossary) if each.terms]
    translator = Translator(PLAIN_MODEL)
    given = translator.translate_all(without_terms(sentences))
    return rows_for("Kyoto", translator, sentences, given, peers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["sap", "wmt", "kyoto"])
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--every", type=int, default=1, help="for wmt, take every n-th line")
    parser.add_argument("--split", default="test", help="for kyoto")
    parser.add_argument("--peers", action="store_true", help="also splice, and translate afresh")
    arguments = parser.parse_args()
    if arguments.part == "sap":
        rows = [row for tag in ("de", "fr") for row in sap(arguments.model, tag, arguments.peers)]
    elif arguments.part == "wmt":
        rows = wmt(arguments.model, arguments.every)
    else:
        rows = kyoto(arguments.split, arguments.peers)
    show("Fixing", HEADER, rows)


if __name__ == "__main__":
    main()
