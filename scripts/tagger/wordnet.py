"""What WordNet says about English words, and its example sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from constraint_extractor.languages.language import Language

_FILES = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
_SENSE_TYPES = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
_ENGLISH = Language.of("en")


class WordNet:
    """Read from its folder of database files. Words are in lower case."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # The Penn tags that each form may have, and how often it is attested in each class.
        self.tags: defaultdict[str, set[str]] = defaultdict(set)
        self.uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for name, pos in _FILES.items():
            for word, *_ in map(str.split, self._lines(f"index.{name}")):
                for form, tag in _forms(word, pos) if word.isalpha() else ():
                    self.tags[form].add(tag)
        for name, tag in (("noun", "NNS"), ("verb", "VBN"), ("adj", "JJ")):
            for form, *_ in map(str.split, self._lines(f"{name}.exc")):
                self.tags[form].add(_verb_tag(form) if name == "verb" else tag)
        for sense, _, count in map(str.split, self._lines("cntlist.rev")):
            word, _, key = sense.partition("%")
            self.uses[word][_SENSE_TYPES[key[0]]] += int(count)

    def may_be(self, word: str, *tags: str) -> bool:
        return not self.tags.get(word.lower(), set()).isdisjoint(tags)

    def compounds(self) -> Iterator[list[str]]:
        """The words of each noun that has several."""
        words = (line.split()[0] for line in self._lines("index.noun"))
        return (word.split("_") for word in words if "_" in word)

    def examples(self) -> Iterator[str]:
        """The quoted examples, as they would open a line. Many are phrases, or commands."""
        for name in _FILES:
            for line in self._lines(f"data.{name}"):
                yield from map(_capitalised, re.findall(r'"([^"]+)"', line))

    def commands(self) -> Iterator[str]:
        """The definitions of verbs, which read as commands: "Cause to move forward."."""
        for line in self._lines("data.verb"):
            definition = re.split(r'[;:"]', line.partition("| ")[2])[0].strip()
            if definition and self.may_be(definition.split()[0], "VB"):
                yield _capitalised(definition) + "."

    def _lines(self, name: str) -> list[str]:
        """Without the licence, whose lines are indented."""
        lines = (self._folder / name).read_text().splitlines()
        return [line for line in lines if not line.startswith(" ")]


def _forms(word: str, pos: str) -> list[tuple[str, str]]:
    """The word and its regular forms, with their Penn tags."""
    with_s = _ENGLISH.morphology.plurals(word)
    if pos == "NOUN":
        return [(word, "NN"), *((form, "NNS") for form in with_s)]
    if pos == "VERB":
        stem = word.removesuffix("e")
        forms = [(word, "VB"), (stem + "ed", "VBN"), (stem + "ing", "VBG"), (word + "ing", "VBG")]
        return forms + [(form, "VBZ") for form in with_s]
    return [(word, "JJ" if pos == "ADJ" else "RB")]


def _verb_tag(form: str) -> str:
    return "VBG" if form.endswith("ing") else "VBZ" if form.endswith("s") else "VBN"


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
