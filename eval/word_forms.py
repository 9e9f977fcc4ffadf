"""Terms that `check` calls missing in real catalogues, beside a match that allows six more letters.

FOLDER has a folder of PO files for each language, named by its tag. The glossary is each
catalogue's own one-word labels for everyday nouns of software. An alarm counts as false if the
translation holds the term's stem: all but its last two letters, and at least four. As a control,
terms are also looked for in the translations of messages that do not have them.
"""

import argparse
import re
import unicodedata
from pathlib import Path

from constraint_extractor import (
    Entry,
    Glossary,
    Language,
    Matcher,
    Segment,
    Wanted,
    check,
    read_corpus,
)

from .data import show

NOUNS = """address application bookmark button color column connection device directory document
    error file folder font format icon image keyboard label language layout list location menu
    message name network number page paper password position printer property server size style
    text theme title type user value version width height window""".split()
_MORE_LETTERS = 6
_LEAST_STEM = 4


def plain(text: str) -> str:
    letters = unicodedata.normalize("NFD", Segment.of(text).plain.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def holds_stem(text: str, term: str) -> bool:
    words = (word.removeprefix("ال") for word in plain(term).split())
    return all(word[: max(len(word) - 2, _LEAST_STEM)] in plain(text) for word in words)


def with_more_letters(text: str, term: str) -> bool:
    words = (re.escape(word) + rf"\w{{0,{_MORE_LETTERS}}}" for word in term.split())
    return bool(re.search(r"(?<!\w)" + " ".join(words) + r"(?!\w)", Segment.of(text).plain, re.I))


def row(folder: Path) -> list[object]:
    corpus = read_corpus(folder, Wanted("en", folder.name))
    pairs = list(dict.fromkeys((s, t) for s, t in corpus.pairs if t and s != t))
    labels = [[Segment.of(text).plain.strip(" :") for text in pair] for pair in pairs]
    terms = {
        src.lower(): (
            tgt.replace("I", "ı").replace("İ", "i") if folder.name == "tr" else tgt
        ).lower()
        for src, tgt in reversed(labels)
        if src.lower() in NOUNS and tgt != src
    }
    glossary = Glossary("en", folder.name, [Entry(*term) for term in terms.items()])
    missing = [f for f in check(glossary, pairs) if f.kind == "missing" and f.times == 1]
    sources = Matcher(terms, Language.of("en")).find([src for src, _ in pairs])
    wanted = list(terms.values())
    uses = {(line, term) for line, _, _, term in sources.rows()}
    by_peer = [(pairs[k][1], wanted[term]) for k, term in uses]
    by_peer = [each for each in by_peer if not with_more_letters(*each)]

    others = {
        (line, term)
        for term, word in enumerate(terms)
        for line, (src, _) in enumerate(pairs)
        if word[:-1] not in src.lower()
    }
    matches = Matcher(wanted, Language.of(folder.name)).find_all([tgt for _, tgt in pairs])
    found = {(line, term) for line, _, _, term in matches.rows()}
    alike = (each for each in others if wanted[each[1]][:3] in pairs[each[0]][1].lower())
    return [
        folder.name,
        len(uses),
        f"{sum(holds_stem(f.tgt, f.expected) for f in missing)} of {len(missing)}",
        f"{sum(holds_stem(*each) for each in by_peer)} of {len(by_peer)}",
        len(found & others),
        sum(with_more_letters(pairs[line][1], wanted[term]) for line, term in alike),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", default="fi hu tr cs pl ar he".split())
    arguments = parser.parse_args()
    header = [
        "",
        "Uses",
        "False alarms, ours",
        "six letters",
        "Found elsewhere, ours",
        "six letters",
    ]
    show("Terms", header, [row(arguments.folder / tag) for tag in arguments.only])


if __name__ == "__main__":
    main()
