"""The mined glossary as a model stores it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ...formats.arrays import pack_strings, unpack_strings
from ...languages.tokens import UNIVERSAL
from ...records import Entry

_DIGITS = 3  # of a share or a probability


@dataclass(frozen=True)
class Mined:
    """Ranked entries as columns; a source term's translations are together, the best first."""

    src: np.ndarray  # packed strings
    tgt: np.ndarray  # packed strings: the spellings of each, the commonest first, between tabs
    frequency: np.ndarray
    confidence: np.ndarray
    share: np.ndarray
    coverage: np.ndarray
    example: np.ndarray  # the row of `example_src` and `example_tgt`
    example_src: np.ndarray  # packed strings
    example_tgt: np.ndarray
    # Format 1 has neither of these. Part of speech 0 is none.
    pos: np.ndarray = field(default_factory=partial(np.zeros, 0, np.uint8))
    untranslated: np.ndarray = field(default_factory=partial(np.zeros, 0, bool))
    # Formats 1 and 2 have none of these.
    accuracy: np.ndarray = field(default_factory=partial(np.zeros, 0, np.float32))
    everyday: np.ndarray = field(default_factory=partial(np.zeros, 0, bool))
    contexts: np.ndarray = field(default_factory=partial(np.zeros, 0, np.uint8))  # packed strings

    @classmethod
    def of(
        cls, entries: Sequence[Entry], example: np.ndarray, texts: Sequence[np.ndarray]
    ) -> Mined:
        """`example` gives each entry's row in the two columns of packed `texts`."""
        return cls(
            src=pack_strings([entry.src for entry in entries]),
            tgt=pack_strings(["\t".join([entry.tgt, *entry.variants]) for entry in entries]),
            frequency=np.array([entry.frequency for entry in entries], np.int64),
            confidence=np.array([entry.confidence for entry in entries], np.float32),
            share=np.array([entry.share or 0 for entry in entries], np.float32),
            coverage=np.array([entry.coverage or 0 for entry in entries], np.float32),
            example=example,
            example_src=texts[0],
            example_tgt=texts[1],
            pos=np.array([UNIVERSAL.index(entry.pos or "X") for entry in entries], np.uint8),
            untranslated=np.array([entry.untranslated for entry in entries], bool),
            accuracy=np.array([entry.accuracy or 0 for entry in entries], np.float32),
            everyday=np.array([entry.everyday for entry in entries], bool),
            contexts=pack_strings([entry.contexts for entry in entries]),
        )

    def entries(self, rows: np.ndarray, examples: bool = True) -> list[Entry]:
        """The chosen rows. One with no translation has no share, coverage or accuracy."""
        src, tgt = unpack_strings(self.src), unpack_strings(self.tgt)
        contexts = unpack_strings(self.contexts)
        texts = [unpack_strings(t) for t in (self.example_src, self.example_tgt) if examples]
        shares = (self.confidence, self.share, self.coverage, self.accuracy)
        others = (self.example, self.frequency, self.pos, self.untranslated, self.everyday)
        columns = [
            *(_chosen(column, rows) for column in others),
            *(_chosen(column.astype(float).round(_DIGITS), rows) for column in shares),
        ]
        entries = []
        for row, example, frequency, pos, *values in zip(rows.tolist(), *columns):
            untranslated, everyday, confidence, share, coverage, accuracy = values
            best, *variants = tgt[row].split("\t")
            entry = Entry(
                src[row],
                best,
                frequency=frequency,
                confidence=confidence,
                share=share if best else None,
                coverage=coverage if best else None,
                variants=tuple(variants),
                example_src=texts[0][example] if examples else "",
                example_tgt=texts[1][example] if examples else "",
                pos=UNIVERSAL[pos] if pos else "",
                untranslated=bool(untranslated),
                accuracy=accuracy if best else None,
                everyday=bool(everyday),
                contexts=contexts[row] if contexts else "",
            )
            entries.append(entry)
        return entries


def _chosen(column: np.ndarray, rows: np.ndarray) -> list:
    """The rows' values; or None for each, if the model is too old to have the column."""
    return column[rows].tolist() if len(column) else [None] * len(rows)
