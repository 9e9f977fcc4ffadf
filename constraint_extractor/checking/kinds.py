"""The kinds of finding, and their severities."""

MISSING, FORBIDDEN, INCONSISTENT, MARKUP = "missing", "forbidden", "inconsistent", "markup"
NUMBER, OMISSION, UNTRANSLATED = "number", "omission", "untranslated"
MISALIGNED, LENGTH = "misaligned", "length"
KINDS = (
    *(MISSING, FORBIDDEN, INCONSISTENT, MARKUP),
    *(NUMBER, OMISSION, UNTRANSLATED, MISALIGNED, LENGTH),
)
ERROR, WARNING = "error", "warning"  # a fault that is certain, and one that a person must judge
