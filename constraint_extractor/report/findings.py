"""The findings of `check`, as the page's script reads them."""

from collections.abc import Sequence
from dataclasses import replace

from ..checking.audit import check
from ..checking.findings import Finding
from ..languages.analysers import default_analyser
from ..scoring.translations import TestSet
from ..workers import Workers


def findings_of(test: TestSet, workers: Workers | None = None) -> list[Finding] | None:
    """Those of each system, under its name; with no system, those of the first reference."""
    translations = test.systems or dict(zip(["reference"], test.references))
    if test.glossary is None or test.sources is None or not translations:
        return None
    src = test.analysers[0] or default_analyser(test.glossary.src_lang, test.tokenized)
    tgt = test.analysers[1] or default_analyser(test.language, test.tokenized)
    return [
        replace(finding, file=name)
        for name, lines in translations.items()
        for finding in check(
            test.glossary, zip(test.sources, lines), (src, tgt), test.trust, workers=workers
        )
    ]


def findings_data(findings: Sequence[Finding]) -> list[list[str]]:
    """Rows of kind, file, unit, message, both texts, and what to mark in each."""
    return [[f.kind, f.file, f.unit, f.message, f.src, f.tgt, f.term, f.found] for f in findings]
