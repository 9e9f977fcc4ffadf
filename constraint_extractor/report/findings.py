"""The findings of `check`, as the page's script reads them."""

from collections.abc import Sequence
from dataclasses import replace

from ..checking.audit import Auditor
from ..checking.findings import Finding
from ..languages.analysers import checking_analyser
from ..scoring.translations import TestSet
from ..workers import Workers


def findings_of(test: TestSet, workers: Workers | None = None) -> list[Finding] | None:
    """Those of each system, under its name; with no system, those of the first reference."""
    translations = test.systems or dict(zip(["reference"], test.references))
    if test.glossary is None or test.sources is None or not translations:
        return None
    tags = test.glossary.src_lang, test.language
    src, tgt = (
        named or checking_analyser(tag, test.tokenized) for named, tag in zip(test.analysers, tags)
    )
    auditor = Auditor(
        test.glossary,
        tags,
        (src, tgt),
        test.trust,
        skip=frozenset(),
        workers=workers or Workers(),
        each_occurrence=True,
    )
    return [
        replace(finding, file=name)
        for name, lines in translations.items()
        for finding in auditor.audit(zip(test.sources, lines)).findings
    ]


def findings_data(findings: Sequence[Finding]) -> list[list[str]]:
    """Rows of kind, file, unit, message, both texts, what to mark in each, and severity."""
    return [
        [f.kind, f.file, f.unit, f.message, f.src, f.tgt, f.term, f.found, f.severity]
        for f in findings
    ]
