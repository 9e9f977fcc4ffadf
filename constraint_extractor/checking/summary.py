"""The account that `check` ends with."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..phrasing import counted
from .findings import Finding
from .kinds import ERROR, FORBIDDEN, MISSING

_MOST_TERMS = 10
_LEAST_USES, _NEARLY_ALWAYS = 5, 0.8  # of a row that the translators depart from


def summary(findings: Sequence[Finding], followed: Counter[str], accepted: int) -> Iterator[str]:
    """Counts by kind and by term, and the glossary's rows that may be wrong."""
    kinds = Counter(finding.kind for finding in findings)
    errors = sum(finding.severity == ERROR for finding in findings)
    severities = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
    listed = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
    quiet = f"; {accepted:,} accepted earlier" if accepted else ""
    yield (f"findings: {listed} ({severities})" if findings else "no findings") + quiet

    terms = Counter(f.term or f.found for f in findings if f.kind in (MISSING, FORBIDDEN))
    if terms:
        listed = ", ".join(f"{count:,} '{term}'" for term, count in terms.most_common(_MOST_TERMS))
        rest = f", and {len(terms) - _MOST_TERMS:,} more" if len(terms) > _MOST_TERMS else ""
        yield f"by term: {listed}{rest}"

    missing = Counter((f.term, f.expected) for f in findings if f.kind == MISSING and f.times == 1)
    for (term, expected), count in missing.most_common():
        uses = count + followed[term]
        if is_departed_from(count, uses):
            yield (
                f"'{term}' is not '{expected}' in {count:,} of its {uses:,} units; "
                "is the glossary's row right?"
            )


def is_departed_from(missing: int, uses: int) -> bool:
    """Whether the translators nearly always write something else for a term."""
    return uses >= _LEAST_USES and missing >= _NEARLY_ALWAYS * uses
