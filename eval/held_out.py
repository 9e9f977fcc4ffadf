"""What an unreviewed glossary does on new text: mine four fifths of a memory, constrain the rest.

precision  of the constraints, those that the reference confirms
recall     of the uses of the term base's terms that the reference confirms, those asked for
ceiling    of those uses, the ones whose term is attested in the mined part
first      of the term base's terms that the mined part attests three times, those among the
           glossary's first 300 source terms

The tables:

scores    those four, with default options and no labels
known     `first` with 20 of its terms given to `train`, scored on its other terms
first     the first 100 rows, to read
enforced  100 enforced rows, drawn at random, to read
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache
from statistics import mean
from typing import NamedTuple

import simplemma

from constraint_extractor import (
    Entry,
    Glossary,
    Sentence,
    Settings,
    Trust,
    constrain,
    mine_glossary,
    train,
)
from constraint_extractor.formats.files import read_lines

from .data import show
from .glossary import Memory

MEMORIES = [
    Memory("tico19", "fr"),
    Memory("tico19", "zh"),
    Memory("bank-act", "fr"),
    Memory("hkma", "zh-Hant"),
    Memory("tome", "ja"),
    Memory("openstack", "de"),
    Memory("openstack", "ja"),
]
_BLOCK, _FOLDS = 50, 5  # every fifth block of so many pairs is held out
_FIRST_TERMS = 300
_LEAST_PAIRS = 3  # that attest a term which should be among them
_KNOWN_TERMS, _DRAWS = 20, 3
_ROWS_TO_READ = 100


class Scores(NamedTuple):
    """Per cent."""

    precision: float
    recall: float
    ceiling: float
    first: float


@cache
def key(text: str, language: str) -> str:
    """A text holds a term if its key holds the term's. It owes nothing to our own Matcher."""
    if language[:2] in ("zh", "ja"):
        return re.sub(r"\s", "", text.casefold())
    words = re.findall(r"\w+", text.casefold())
    return f" {' '.join(simplemma.lemmatize(word, language).casefold() for word in words)} "


class Split:
    """A memory's two parts, and what its term base says of them."""

    def __init__(self, memory: Memory) -> None:
        self.language = memory.language
        pairs, terms = ([line.split("\t") for line in read_lines(f)][1:] for f in memory.files)
        self.mined: list[tuple[str, str]] = []
        self.held_out: list[tuple[str, str]] = []
        for number, (src, tgt) in enumerate(pairs):
            is_held_out = number // _BLOCK % _FOLDS == _FOLDS - 1
            (self.held_out if is_held_out else self.mined).append((src, tgt))

        self.entries: dict[str, Entry] = {}  # the term base's first row for each term's key
        self._listed: dict[str, set[str]] = {}
        for src, tgt in terms:
            if key(src, "en").strip() and key(tgt, self.language).strip():
                self.entries.setdefault(key(src, "en"), Entry(src, tgt))
                self._listed.setdefault(key(src, "en"), set()).add(key(tgt, self.language))
        self.attested = Counter(term for pair in self.mined for term in self._uses(*pair))
        self.recurring = sorted(t for t, count in self.attested.items() if count >= _LEAST_PAIRS)
        self.uses = [self._uses(*pair) for pair in self.held_out]

    def _uses(self, src: str, tgt: str) -> dict[str, set[str]]:
        """The listed terms of a pair, each with its listed translations that the target has."""
        source, target = key(src, "en"), key(tgt, self.language)
        present = (term for term in self._listed if term in source)
        used = {term: {text for text in self._listed[term] if text in target} for term in present}
        return {term: texts for term, texts in used.items() if texts}

    def mine(self, known: Iterable[str] = ()) -> Glossary:
        """What `train` and `glossary` give by default, with the term base's `known` terms."""
        given = Glossary("en", self.language, [self.entries[term] for term in known])
        model = train(self.mined, settings=Settings("en", self.language), glossary=given)
        return mine_glossary(model)

    def scores(self, glossary: Glossary, sentences: Iterable[Sentence]) -> Scores:
        """`sentences` are the held-out sources with the glossary's constraints."""
        confirmed, asked, attested = [], [], []
        for (_, tgt), uses, sentence in zip(self.held_out, self.uses, sentences, strict=True):
            reference = key(tgt, self.language)
            constraints = [
                [key(text, self.language) for text in (term.tgt, *term.alternatives)]
                for term in sentence.terms
            ]
            confirmed += [any(text in reference for text in texts) for texts in constraints]
            for term, used in uses.items():
                asked.append(any(text in best for text in used for best, *_ in constraints))
                attested.append(term in self.attested)
        shares = (100 * mean(marks) for marks in (confirmed, asked, attested))
        return Scores(*shares, self.first(glossary))

    def first(self, glossary: Glossary, left_out: Collection[str] = ()) -> float:
        """The score `first`. Terms that are `left_out` are not scored, and take no places."""
        sources = dict.fromkeys(key(entry.src, "en") for entry in glossary.entries)
        leading = [term for term in sources if term not in left_out][:_FIRST_TERMS]
        return 100 * mean(term in leading for term in self.recurring if term not in left_out)


def show_scores(memories: list[Memory]) -> None:
    """The four scores of each memory."""
    rows = []
    for memory in memories:
        split = Split(memory)
        glossary = split.mine()
        sentences = list(constrain(glossary, (src for src, _ in split.held_out)))
        per_line = mean(len(sentence.terms) for sentence in sentences)
        rows.append([memory, *split.scores(glossary, sentences), float(per_line)])
    show("On the held-out fifth, %", ["", *Scores._fields, "constraints a line"], rows)


def show_known(memories: list[Memory]) -> None:
    """With known terms and with none, on the same other terms; means of a few draws."""
    rows = []
    for memory in memories:
        split, figures = Split(memory), []
        with_none = split.mine()
        for draw in map(random.Random, range(_DRAWS)):
            known = draw.sample(split.recurring, _KNOWN_TERMS)
            figures.append([split.first(each, known) for each in (split.mine(known), with_none)])
        rows.append([memory, *map(mean, zip(*figures))])
    show("`first` of the other terms, %", ["", f"with {_KNOWN_TERMS} terms", "with none"], rows)


def show_first(memories: list[Memory]) -> None:
    """For a reader to say which are terms of the field."""
    for memory in memories:
        _show_rows(memory, Split(memory).mine().entries[:_ROWS_TO_READ])


def show_enforced(memories: list[Memory]) -> None:
    """For a reader to say which are wrong."""
    for memory in memories:
        by_source = Trust().by_source(Split(memory).mine().entries)
        rows = [entry for entries in by_source.values() for entry in entries]
        _show_rows(memory, random.Random(0).sample(rows, _ROWS_TO_READ))


def _show_rows(memory: Memory, entries: list[Entry]) -> None:
    rows = [[entry.src, entry.tgt, entry.frequency] for entry in entries]
    show(str(memory), ["en", memory.language, "frequency"], rows)


def main() -> None:
    """Print the tables that are asked for."""
    tables = {
        "scores": show_scores,
        "known": show_known,
        "first": show_first,
        "enforced": show_enforced,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", choices=tables, help="default: scores and known")
    names = list(map(str, MEMORIES))
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="NAME")
    arguments = parser.parse_args()
    for name in arguments.tables or ("scores", "known"):
        tables[name]([memory for memory in MEMORIES if str(memory) in arguments.only])


if __name__ == "__main__":
    main()
