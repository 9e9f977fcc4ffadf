"""The paper's Table 3: TER's edits, sorted by the class of the missing word that they involve."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from ..languages.language import Language
from ..scoring.edits import Edit, Script, edit_script

OPERATIONS = ("insertion", "substitution", "deletion")
_OTHER_CLASS = "other"
_CONFUSIONS = 8  # that are listed of the substitutions, and of the other edits
_EXAMPLES = 2  # of each


@dataclass(frozen=True)
class Confusion:
    """One edit that a system often needs."""

    output: str | None  # None: the reference's word has to be inserted
    reference: str | None  # None: the output's word has to be deleted
    count: int
    examples: list[dict[str, str]]


@dataclass(frozen=True)
class ErrorAnalysis:
    """`edits` = `shifts` + `without_candidate` + all of `classes`."""

    ter: float  # edits per 100 tokens of the analyser, which are not those of `score`
    edits: int
    shifts: int
    without_candidate: int
    classes: dict[str, dict[str, int]]
    confusions: list[Confusion]  # the commonest substitutions, then insertions and deletions

    def rows(self) -> dict[str, float]:
        """The figures by name, as a table shows them."""
        by_class = {
            f"{name}: {operation}": count
            for name, operations in self.classes.items()
            for operation, count in operations.items()
        }
        return by_class | {
            "without a candidate": self.without_candidate,
            "shifts": self.shifts,
            "all edits": self.edits,
            "edits per 100 tokens": self.ter,
        }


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
    class_of = Language.of(language).word_classes
    names = dict.fromkeys([*class_of.values(), _OTHER_CLASS])
    classes = {name: dict.fromkeys(OPERATIONS, 0) for name in names}
    counts: Counter[Edit] = Counter()
    for script in scripts:
        for output, reference in script.edits:
            word = reference if reference in candidates else output
            if word and word in candidates:
                classes[class_of.get(word, _OTHER_CLASS)][_operation(output, reference)] += 1
                counts[output, reference] += 1

    edits = sum(map(len, scripts))
    shifts = sum(script.shifts for script in scripts)
    return ErrorAnalysis(
        ter=100 * edits / max(sum(map(len, references)), 1),
        edits=edits,
        shifts=shifts,
        without_candidate=edits - shifts - counts.total(),
        classes=classes,
        confusions=_commonest(counts, scripts, outputs, references),
    )


def _operation(output: str | None, reference: str | None) -> str:
    if output is None:
        return "insertion"
    return "deletion" if reference is None else "substitution"


def _commonest(
    counts: Counter[Edit],
    scripts: list[Script],
    outputs: Sequence[list[str]],
    references: Sequence[list[str]],
) -> list[Confusion]:
    """Each with its examples, from the lines that need the fewest other edits."""
    ranked = [edit for edit, _ in counts.most_common()]
    substitutions = [edit for edit in ranked if None not in edit]
    others = [edit for edit in ranked if None in edit]
    closest_first = sorted(range(len(scripts)), key=lambda line: len(scripts[line]))
    confusions = []
    for edit in substitutions[:_CONFUSIONS] + others[:_CONFUSIONS]:
        lines = (line for line in closest_first if edit in scripts[line].edits)
        examples = [
            {"output": " ".join(outputs[line]), "reference": " ".join(references[line])}
            for line in islice(lines, _EXAMPLES)
        ]
        confusions.append(Confusion(*edit, counts[edit], examples))
    return confusions
