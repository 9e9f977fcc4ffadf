"""What it gains to decide for each occurrence whether an unreviewed row is forced.

own      four fifths of a memory are mined, and the other fifth is constrained, as in `held_out`
other    the same glossary constrains the held-out fifth of another field's memory
kyoto    the first 100,000 pairs are mined, and dev is constrained; recall is of its labelled terms

The control forces the same rows wherever their terms stand.
"""

import argparse
from collections.abc import Sequence
from functools import cache
from itertools import permutations
from unittest.mock import patch

import numpy as np

from constraint_extractor import Glossary, Sentence, constrain, mine_glossary, train
from constraint_extractor.matching.senses import Senses

from .data import kyoto_pairs, pairs_of, show, split
from .glossary import Memory
from .held_out import MEMORIES, Split, key

FIELDS = {"fr": ("bank-act", "tico19", "libreoffice"), "ja": ("tome", "openstack")}
_KYOTO_PAIRS = 100_000
Pairs = Sequence[tuple[str, str]]


@cache
def mined(memory: Memory) -> tuple[Split, Glossary]:
    parts = Split(memory)
    return parts, parts.mine()


def both_ways(glossary: Glossary, pairs: Pairs) -> list[list[Sentence]]:
    """The sources with the control's constraints, and with ours."""
    sources = [src for src, _ in pairs]
    with patch.object(Senses, "fit", lambda _, text, matches: np.ones(len(matches.term), bool)):
        control = list(constrain(glossary, sources))
    return [control, list(constrain(glossary, sources))]


def confirmations(sentences: list[Sentence], pairs: Pairs, language: str) -> list[bool]:
    """For each constraint, whether the reference has it."""
    return [
        any(key(text, language) in key(tgt, language) for text in (term.tgt, *term.alternatives))
        for sentence, (_, tgt) in zip(sentences, pairs, strict=True)
        for term in sentence.terms
    ]


def show_own() -> None:
    rows = []
    for memory in MEMORIES:
        parts, glossary = mined(memory)
        control, ours = (parts.scores(glossary, s) for s in both_ways(glossary, parts.held_out))
        rows.append([memory, control.precision, ours.precision, control.recall, ours.recall])
    show("In its own field, %", ["", "Precision, control", "ours", "Recall, control", "ours"], rows)


def show_other() -> None:
    rows = []
    for language, names in FIELDS.items():
        for first, second in permutations((Memory(name, language) for name in names), 2):
            pairs = mined(second)[0].held_out
            marks = (confirmations(s, pairs, language) for s in both_ways(mined(first)[1], pairs))
            rows.append([first, second, *(f"{m.count(False)} of {len(m)}" for m in marks)])
    show("Constraints that the reference lacks", ["Mined", "Text", "Control", "Ours"], rows)


def show_kyoto() -> None:
    dev, rows = split("dev"), []
    glossary = mine_glossary(train(kyoto_pairs(_KYOTO_PAIRS)))
    for name, sentences in zip(("Control", "Ours"), both_ways(glossary, pairs_of(dev))):
        asked = [
            any(key(gold.tgt, "en") in key(term.tgt, "en") for term in sentence.terms)
            for labelled, sentence in zip(dev, sentences)
            for gold in labelled.terms
        ]
        confirmed = confirmations(sentences, pairs_of(dev), "en")
        rows.append([name, 100 * float(np.mean(confirmed)), 100 * float(np.mean(asked))])
    show("Kyoto's dev, %", ["", "Precision", "Recall"], rows)


def main() -> None:
    tables = {"own": show_own, "other": show_other, "kyoto": show_kyoto}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", choices=tables, help="default: all")
    for name in parser.parse_args().tables or tables:
        tables[name]()


if __name__ == "__main__":
    main()
