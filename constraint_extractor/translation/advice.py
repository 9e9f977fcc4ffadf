"""What is wrong with a chat model's reply, in words that it can act on."""

from collections.abc import Iterator

from ..checking.markup import markup_faults
from ..checking.terms import spellings
from ..markup.segments import Segment
from .line import Line
from .verdicts import Verdict

NO_TRANSLATION = "Write the translation alone, with no other words"


def advice_for(line: Line, reply: str, verdict: Verdict) -> str:
    """Nothing if it has no fault."""
    return "; ".join(dict.fromkeys(_faults(line, reply, verdict))) if reply else NO_TRANSLATION


def _faults(line: Line, reply: str, verdict: Verdict) -> Iterator[str]:
    for term, span in zip(line.sentence.terms, verdict.use.spans):
        names = " or ".join(f"'{name}'" for name in spellings(term))
        if not span:
            yield f"each '{term.src}' must be {names}" if term.src else f"it must have {names}"
    for start, end in verdict.use.forbidden:
        yield f"'{reply[start:end]}' must not be used"
    yield from (fault.message for fault in verdict.numbers)
    source = Segment.of(line.source.text)
    yield from (fault.message for fault in markup_faults(source, Segment.of(reply)))
    if verdict.is_out_of_order:
        yield "the terms must come in the order given"
    if verdict.doubt:
        yield verdict.doubt
    if verdict.is_too_long:
        yield f"it may have at most {line.max_length} characters"
