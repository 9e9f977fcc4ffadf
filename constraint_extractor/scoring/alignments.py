"""Alignment error rate (Och and Ney 2003)."""

from collections.abc import Iterable

from ..formats.annotations.pharaoh import Alignment, Link
from ..formats.files import in_step


def score_alignments(
    gold: Iterable[Alignment], predicted: Iterable[Iterable[Link]]
) -> dict[str, float]:
    """AER, precision and recall, in percent."""
    found = sure = found_sure = found_possible = 0
    for true, links in in_step(("the gold", gold), ("the prediction", map(set, predicted))):
        found, sure = found + len(links), sure + len(true.sure)
        found_sure += len(links & true.sure)
        found_possible += len(links & true.possible)
    return {
        "aer": 100 * (found + sure - found_sure - found_possible) / max(found + sure, 1),
        "precision": 100 * found_possible / max(found, 1),
        "recall": 100 * found_sure / max(sure, 1),
    }
