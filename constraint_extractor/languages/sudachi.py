"""Japanese: Sudachi's shortest units, with POS and readings."""

import re
from collections.abc import Iterator

from sudachipy import Dictionary, SplitMode

from .tokens import Analysis

# Sudachi refuses 49,150 bytes, or 65,536 once normalised, and one character can grow to 33 bytes.
_PIECE = re.compile(r".{1,1500}\Z|.{1,1499}[。、\s]|.{1,1500}", re.DOTALL)


class Sudachi:
    def __init__(self) -> None:
        self._dictionary = Dictionary(dict="core")
        self._readings: dict[str, str] = {}
        self._tags: list[str] = []
        while pos := self._dictionary.pos_of(len(self._tags)):
            self._tags.append("-".join(level for level in pos[:4] if level != "*"))

    def reading(self, word: str) -> str:
        """How a word of already tokenised text is read."""
        if word not in self._readings:
            _, forms = next(self([word]))
            self._readings[word] = "".join(reading for _, _, reading in forms)
        return self._readings[word]

    def __call__(self, lines: list[str]) -> Iterator[Analysis]:
        # A tokenizer serves one thread at a time.
        tokenizer = self._dictionary.tokenizer(SplitMode.A, fields={"pos", "reading_form"})
        tags = self._tags
        for line in lines:
            starts, forms = [], []
            position = 0
            for piece in _PIECE.findall(line):
                for word in tokenizer.tokenize(piece):
                    surface = word.raw_surface()
                    if surface and not surface.isspace():
                        starts.append(position)
                        forms.append((surface, tags[word.part_of_speech_id()], word.reading_form()))
                    position += len(surface)
            yield starts, forms
