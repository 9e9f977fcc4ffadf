"""One blank of a job: the segments that are translated for it, and writing what comes back."""

from collections.abc import Mapping
from dataclasses import replace

from ..formats.memories.inline import Piece, plain_text, tagged_text
from ..formats.memories.jobs import Blank
from ..languages.language import Language
from ..markup.segments import Origin, Segment
from ..matching.letters import capitalised
from .passages import passages_of, with_source_codes
from .results import Outcome, Translation


class Filling:
    """A blank, cut into passages."""

    def __init__(self, blank: Blank, origin: Origin, language: Language) -> None:
        self.origin, self._blank = origin, blank
        # For each form its passages, each with its segment if it has words to translate.
        self._forms: list[list[tuple[list[Piece], Segment | None]]] = []
        for form in blank.forms:
            passages = list(passages_of(form.pieces, language))
            limit = blank.max_length if len(passages) == 1 else None
            segments = (
                replace(Segment.of(tagged_text(passage)), examples=form.examples, max_length=limit)
                for passage in passages
            )
            worded = (each if any(map(str.isalpha, each.plain)) else None for each in segments)
            self._forms.append(list(zip(passages, worded)))

    @property
    def segments(self) -> list[Segment]:
        """What has to be translated."""
        return [segment for form in self._forms for _, segment in form if segment]

    def fill(self, found: Mapping[Segment, Translation], languages: tuple[str, str]) -> Translation:
        """Write the translations into the blank. The result has their outcome, and no text."""
        translations = [found[segment] for segment in self.segments]
        worst = max(translations, key=lambda each: each.outcome.badness, default=Translation(()))
        if (
            worst.outcome.badness > Outcome.DOUBTFUL.badness
        ):  # bare terms are no use to a translator
            return Translation.failed(worst.cause)
        targets = []
        for form in self._forms:
            target: list[Piece] = []
            for passage, segment in form:
                text = found[segment].texts[0] if segment else ""
                pieces = with_source_codes(text, passage) if segment else _as_it_is(passage)
                if pieces is None:
                    return Translation.failed("the translation is empty, or has broken a code")
                target += pieces
            targets.append(target)
        length, limit = max(len(plain_text(target)) for target in targets), self._blank.max_length
        if limit is not None and length > limit and worst.outcome is Outcome.TRANSLATED:
            worst = worst.too_long(length, limit)
        if not self._blank.fill(targets, languages, capitalised(worst.problem)):
            return Translation.failed("the file's format does not allow the translation")
        return worst


def _as_it_is(passage: list[Piece]) -> list[Piece] | None:
    text = tagged_text(passage)
    return with_source_codes(text, passage) if text.strip() else passage
