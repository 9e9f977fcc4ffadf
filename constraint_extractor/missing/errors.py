"""The paper's Table 3: TER's edits, sorted by the class of the missing word that they involve."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..languages.function_words import word_classes
from ..scoring.edits import Edit, edit_script

OPERATIONS = ("insertion", "substitution", "deletion")
_CONFUSIONS, _EXAMPLES = 8, 2


@dataclass(frozen=True)
class Confusion:
    output: str | None  # None: the reference's word has to be inserted
    reference: str | None  # None: the output's word has to be deleted
    count: int
    examples: list[dict[str, str]]


@dataclass(frozen=True)
class ErrorAnalysis:
    """`edits` = `shifts` + `without_candidate` + all of `classes`."""

    ter: float
    edits: int
    shifts: int
    without_candidate: int
    classes: dict[str, dict[str, int]]
    confusions: list[Confusion]  # the commonest substitutions, then insertions and deletions

    def rows(self) -> dict[str, float]:
        by_class = {
            f"{name}: {operation}": n
            for name, each in self.classes.items()
            for operation, n in each.items()
        }
        rest = {"without a candidate": self.without_candidate, "shifts": self.shifts}
        return by_class | rest | {"all edits": self.edits, "TER": self.ter}


def analyse_errors(
    outputs: Sequence[list[str]],
    references: Sequence[list[str]],
    candidates: Collection[str],
    language: str,
) -> ErrorAnalysis:
    """From lower-case tokens.

    A substitution takes the class of the reference's word if that is a candidate.
    """
    scripts = list(map(edit_script, outputs, references))
    known = word_classes(language)
    classes = {
        name: dict.fromkeys(OPERATIONS, 0) for name in (*dict.fromkeys(known.values()), "other")
    }
    confusions: Counter[Edit] = Counter()
    for ours, theirs in (edit for script in scripts for edit in script.edits):
        if word := next((word for word in (theirs, ours) if word in candidates), None):
            operation = (
                "insertion" if ours is None else "deletion" if theirs is None else "substitution"
            )
            classes[known.get(word, "other")][operation] += 1
            confusions[ours, theirs] += 1
    closest = sorted(range(len(scripts)), key=lambda line: len(scripts[line]))

    def examples(edit: Edit) -> list[dict[str, str]]:
        lines = [line for line in closest if edit in scripts[line].edits][:_EXAMPLES]
        return [
            {"output": " ".join(outputs[k]), "reference": " ".join(references[k])} for k in lines
        ]

    edits, shifts = sum(map(len, scripts)), sum(script.shifts for script in scripts)
    ranked = [edit for edit, _ in confusions.most_common()]
    substitutions, others = [e for e in ranked if all(e)], [e for e in ranked if not all(e)]
    shown = substitutions[:_CONFUSIONS] + others[:_CONFUSIONS]
    commonest = [Confusion(*edit, confusions[edit], examples(edit)) for edit in shown]
    ter = 100 * edits / max(sum(map(len, references)), 1)
    return ErrorAnalysis(
        ter, edits, shifts, edits - shifts - confusions.total(), classes, commonest
    )
