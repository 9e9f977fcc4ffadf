"""The Matcher and `check` on WMT25's terms, and `check`'s speed on a large memory."""

import argparse
import json
import re
from dataclasses import dataclass
from itertools import cycle, islice

from constraint_extractor import Entry, Glossary, Language, Matcher, Translator, check
from constraint_extractor.formats.files import read_lines
from constraint_extractor.formats.writing import write_lines

from .data import SHARED, WORK, show
from .timing import COMMAND, timed

GERMAN = Language.of("de")
_NO_LINKS = ("omission", "misaligned")
SEGMENTS, TERMS = 100_000, 10_000


@dataclass(frozen=True)
class Line:
    src: str
    tgt: str
    terms: list[tuple[str, str]]


def read_set(name: str) -> list[Line]:
    records = map(json.loads, read_lines(SHARED / f"data/dictionary-terms/{name}.en-de.jsonl"))
    return [Line(r["src"], r["tgt"], [(t["src"], t["tgt"]) for t in r["terms"]]) for r in records]


def has_whole_word(text: str, term: str) -> bool:
    """In any case, as in Weblate."""
    return bool(re.search(rf"(?<!\w){re.escape(term)}(?!\w)", text, re.IGNORECASE))


def meets_wmt_rule(text: str, term: str) -> bool:
    """WMT25's test: a substring in any case, or lemmas that are a substring of the lemmas."""
    import simplemma

    def lemmas(phrase: str) -> str:
        return " ".join(simplemma.text_lemmatizer(phrase, "de")).lower()

    return term.lower() in text.lower() or lemmas(term) in lemmas(text)


def percent(flags: list[bool]) -> str:
    return f"{100 * sum(flags) / len(flags):.2f} ({sum(flags):,} of {len(flags):,})"


def matching(lines: list[Line]) -> list[list[str]]:
    """A line does not use a term if it does not list it, and its source lacks the source term."""
    pairs = sorted({pair for line in lines for pair in line.terms})
    matcher = Matcher(sorted({tgt for _, tgt in pairs}), GERMAN)
    matches = matcher.find_all([line.tgt for line in lines])
    found = {(number, matcher.terms[term]) for number, _, _, term in matches.rows()}
    own = [(k, tgt) for k, line in enumerate(lines) for _, tgt in line.terms]
    meant = {
        (k, tgt)
        for k, line in enumerate(lines)
        for src, tgt in pairs
        if src.lower() in line.src.lower()
    }
    others = {(k, tgt) for k in range(len(lines)) for tgt in matcher.terms} - meant - set(own)
    rules = {
        "Dictionary form": lambda k, term: (k, term) in found,
        "Whole word": lambda k, term: has_whole_word(lines[k].tgt, term),
        "Substring": lambda k, term: term.lower() in lines[k].tgt.lower(),
    }
    return [
        [name, *(percent([rule(*each) for each in asked]) for asked in (own, others))]
        for name, rule in rules.items()
    ]


def is_reported(line: Line, term: tuple[str, str], translation: str) -> bool:
    findings = check(
        Glossary("en", "de", [Entry(*term)]), [(line.src, translation)], skip=_NO_LINKS
    )
    return any(finding.kind == "missing" for finding in findings)


def checking(lines: list[Line]) -> list[list[str]]:
    translator = Translator("google-t5/t5-small", "--src-lang", "en", "--tgt-lang", "de")
    outputs = translator.translate_all([line.src for line in lines])
    terms = [(line, term, output) for line, output in zip(lines, outputs) for term in line.terms]
    misses = [(line, term, text) for line, term, text in terms if not meets_wmt_rule(text, term[1])]
    return [
        [
            "`check`",
            percent([is_reported(line, term, line.tgt) for line, term, _ in terms]),
            percent([is_reported(*miss) for miss in misses]),
        ],
        [
            "Whole word",
            percent([not has_whole_word(line.tgt, term[1]) for line, term, _ in terms]),
            percent([not has_whole_word(text, term[1]) for _, term, text in misses]),
        ],
    ]


def speed(language: str) -> list[object]:
    """The memory, repeated, against its interface's labels and then pairs of its own words."""
    memories = SHARED / "data" / "memories"
    header, *rows = read_lines(memories / f"libreoffice.en-{language}.tsv.xz")
    _, *labels = read_lines(memories / f"libreoffice-terms.en-{language}.tsv.xz")
    sides = [label.split("\t") for label in labels]
    longer = (f"{a} {c}\t{b} {d}" for (a, b), (c, d) in zip(sides, sides[1:] + sides[:1]))
    corpus, glossary = WORK / "check-corpus.tsv", WORK / "check-glossary.tsv"
    write_lines(corpus, [header, *islice(cycle(rows), SEGMENTS)])
    write_lines(glossary, [header, *islice([*labels, *longer], TERMS)])
    given = ["check", "--corpus", corpus, "--glossary", glossary]
    cost = timed(*COMMAND, *given, statuses=(0, 3))
    return [f"en-{language}", cost.wall, cost.cpu, cost.memory]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=("wmt25", "ats"), default="wmt25", help="ats is dev")
    parts = ("matching", "checking", "speed")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    lines = read_set(arguments.set)
    if "matching" in arguments.parts:
        header = ["", "In their own references", "In references that do not use them"]
        show("Terms found, %", header, matching(lines))
    if "checking" in arguments.parts:
        header = ["", "In the human references", "Of t5-small's real misses"]
        show("Terms reported missing, %", header, checking(lines))
    if "speed" in arguments.parts:
        title = f"`check`: {SEGMENTS:,} segments, {TERMS:,} terms"
        show(title, ["", "Wall s", "CPU s", "GB"], [speed("de"), speed("ja")])


if __name__ == "__main__":
    main()
