"""What becomes of a line, and of a run's lines."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import count

from ..engines.engine import Output
from ..errors import mark_incomplete
from ..phrasing import counted


class Outcome(Enum):
    """What became of a line, from the best to the worst."""

    TRANSLATED = "translated"
    DOUBTFUL = "doubtful"  # the text is there, but it may be incomplete or is too long
    FELL_BACK = "fell back"  # the text of a sentence is its terms alone
    FAILED = "failed"  # the text is empty

    @property
    def badness(self) -> int:
        """Its place in that order."""
        return list(Outcome).index(self)


@dataclass(frozen=True, slots=True)
class Translation:
    """A line's translations, best first: at least one, and no two with the same text."""

    outputs: Sequence[Output] = field(repr=False)
    outcome: Outcome = Outcome.TRANSLATED
    cause: str = ""  # of any other outcome

    @classmethod
    def failed(cls, cause: object) -> Translation:
        """No text."""
        return cls([Output("")], Outcome.FAILED, str(cause))

    def too_long(self, length: int, limit: int) -> Translation:
        """The same, to be checked because of its length."""
        cause = f"it has {length} characters, and may have {limit}"
        return Translation(self.outputs, Outcome.DOUBTFUL, cause)

    @property
    def texts(self) -> list[str]:
        """The text of each."""
        return [output.text for output in self.outputs]

    @property
    def problem(self) -> str:
        """A whole message, unless the line was simply translated."""
        return _MESSAGES[self.outcome].format(self.cause)


_MESSAGES = {
    Outcome.TRANSLATED: "",
    Outcome.DOUBTFUL: "check this translation: {}",
    Outcome.FELL_BACK: "{}; the terms stand alone",
    Outcome.FAILED: "{}; its translation is left empty",
}


def joined(parts: Sequence[Translation], texts: Sequence[str]) -> Translation:
    """The translation that has these texts, which were made from those of some parts.

    It has the worst of the parts' outcomes, and the mean of their scores.
    """
    worst = max(parts, key=lambda part: part.outcome.badness, default=Translation(()))
    if worst.outcome is Outcome.FAILED:
        return worst
    outputs: dict[str, Output] = {}
    for rank, text in enumerate(texts):
        own = [nth(part.outputs, rank) for part in parts]
        if [output.text for output in own] == [text]:
            outputs.setdefault(text, own[0])
        token_scores = [score for output in own for score in output.token_scores]
        score = sum(output.score for output in own) / max(len(own), 1)
        outputs.setdefault(text, Output(text, token_scores=token_scores, score=score))
    return Translation(list(outputs.values()), worst.outcome, worst.cause)


def nth_texts(parts: Sequence[Translation]) -> list[list[str]]:
    """For each place of an n-best list, every part's text of that place, or else its last."""
    size = max((len(part.outputs) for part in parts), default=1)
    return [[nth(part.outputs, rank).text for part in parts] for rank in range(size)]


def nth(outputs: Sequence[Output], rank: int) -> Output:
    """The output of this rank, or the last if there are fewer."""
    return outputs[min(rank, len(outputs) - 1)]


class Tally(Counter[Outcome]):
    """What has become of a run's lines."""

    def add(self, translations: Sequence[Translation], numbers: Iterable[int] = ()) -> None:
        """Count these, and print their problems. Without `numbers` they follow those before."""
        for number, translation in zip(numbers or count(self.total() + 1), translations):
            self[translation.outcome] += 1
            if translation.outcome is not Outcome.TRANSLATED:
                mark_incomplete()
                print(f"line {number}: {translation.problem}", file=sys.stderr)

    @property
    def incomplete(self) -> int:
        """How many failed, fell back to their terms alone, or are to be checked."""
        return self.total() - self[Outcome.TRANSLATED]

    def __str__(self) -> str:
        lines, sentences = counted(self.total(), "line"), []
        counts = {
            "failed": self[Outcome.FAILED],
            "fell back to the terms alone": self[Outcome.FELL_BACK],
        }
        if lost := sum(counts.values()):
            causes = ", and ".join(f"{count:,} {cause}" for cause, count in counts.items() if count)
            sentences.append(f"{lost:,} of {lines} could not be translated: {causes}")
        if doubtful := self[Outcome.DOUBTFUL]:
            sentences.append(f"{doubtful:,} of {lines} must be checked")
        return "; ".join(sentences) or f"translated {lines}"
