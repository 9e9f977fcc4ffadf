"""The records that cross folders."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

Span = tuple[int, int]  # start and end, end exclusive


@dataclass(frozen=True)
class Term:
    """A term in a sentence pair. Spans count code points; an unknown side is None."""

    src: str | None
    tgt: str | None
    src_span: Span | None = None
    tgt_span: Span | None = None
    confidence: float | None = None
    alternatives: tuple[str, ...] = ()  # other translations that would do as well as `tgt`
    dictionary_form: bool = False  # any form of `tgt` will do; otherwise it is letter for letter


@dataclass(frozen=True)
class Sentence:
    """A source line, its translation, and their terms. An unknown side is None."""

    src: str | None
    tgt: str | None
    terms: tuple[Term, ...] = ()
    banned: tuple[str, ...] = ()  # phrases that a translation must not hold
    banned_forms: tuple[str, ...] = ()  # those of `banned` whose other forms are banned too
    partial: bool = False  # the terms are a sample: what is unmarked is unknown, not wrong


class Entry(NamedTuple):
    """A row of a glossary. Only a mined one has the statistics."""

    src: str
    tgt: str
    banned: bool = False  # `tgt` must not be used; with an empty `src`, in any sentence
    frequency: int | None = None  # how often the pair was found
    confidence: float | None = None  # the mean probability of those finds
    share: float | None = None  # of the finds of `src`, the part with this translation
    coverage: float | None = None  # of the corpus's uses of `src`, the part found with it
    variants: tuple[str, ...] = ()  # other spellings of `tgt`
    example_src: str = ""
    example_tgt: str = ""
    pos: str = ""  # the source term's part of speech: a Universal tag such as NOUN, or as typed
    untranslated: bool = False  # the corpus leaves the source term as it is
    approved: bool = False  # enforced whatever its statistics say
    rejected: bool = False  # neither enforced nor banned, and remembered
    accuracy: float | None = None  # how often forcing it should be right; older rows have none
    everyday: bool = False  # the source is a common word or a date, which is left to the translator
    contexts: str = ""  # what the corpus shows of where this translation holds

    @property
    def is_mined(self) -> bool:
        """Whether it has statistics to be judged by."""
        return self.coverage is not None or self.share is not None


class Annotation(NamedTuple):
    """What a sheet holds about an entry that has no bearing on a translation."""

    notes: tuple[tuple[str, str], ...] = ()  # (heading, text) in the columns that people added
    fingerprint: str = ""  # of the row as it was mined, before any correction
    is_new: bool = False  # the reviewed sheet did not have it


@dataclass(frozen=True)
class Glossary:
    """Terms and their translations. With no `tgt_lang`, they are candidates that have none yet."""

    src_lang: str
    tgt_lang: str
    entries: list[Entry]
    # For each pair of terms, an annotation for each of its rows.
    annotations: dict[tuple[str, str], list[Annotation]] = field(
        default_factory=dict, compare=False
    )
    note_headings: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def of_rows(
        cls,
        src_lang: str,
        tgt_lang: str,
        rows: Iterable[tuple[Entry, Annotation]],
        note_headings: tuple[str, ...] = (),
    ) -> Glossary:
        """The inverse of `rows`."""
        glossary = cls(src_lang, tgt_lang, [], {}, note_headings)
        for entry, annotation in rows:
            glossary.entries.append(entry)
            glossary.annotations.setdefault((entry.src, entry.tgt), []).append(annotation)
        return glossary

    def rows(self) -> Iterator[tuple[Entry, Annotation]]:
        """Each entry, with what its sheet held beside it."""
        seen: Counter[tuple[str, str]] = Counter()
        for entry in self.entries:
            pair = entry.src, entry.tgt
            own, repeat = self.annotations.get(pair, ()), seen[pair]
            seen[pair] += 1
            yield entry, own[repeat] if repeat < len(own) else _NO_ANNOTATION


_NO_ANNOTATION = Annotation()
