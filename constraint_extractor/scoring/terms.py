"""Exact-span precision, recall and F1 of terms."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import InputError
from ..formats.files import in_step
from ..records import Sentence


@dataclass(frozen=True)
class Counts:
    right: int
    found: int
    true: int

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.true, 1)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.found + self.true, 1)


def score_terms(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> dict[str, Counts]:
    """The counts for "src", "tgt" and "pair"."""
    totals = {kind: [0, 0, 0] for kind in ("src", "tgt", "pair")}
    for line, (true, found) in enumerate(
        in_step(("the gold", gold), ("the prediction", predicted)), 1
    ):
        if any(
            None not in texts and texts[0] != texts[1]
            for texts in ((true.src, found.src), (true.tgt, found.tgt))
        ):
            raise InputError("the gold and the prediction are about different sentences", line=line)
        for total, a, b in zip(totals.values(), _spans(found), _spans(true)):
            total[:] = total[0] + len(a & b), total[1] + len(a), total[2] + len(b)
    return {kind: Counts(*total) for kind, total in totals.items()}


def _spans(sentence: Sentence) -> list[set[object]]:
    pairs = [(term.src_span, term.tgt_span) for term in sentence.terms]
    return [{s for s, _ in pairs if s}, {t for _, t in pairs if t}, {p for p in pairs if all(p)}]
