"""One self-contained page. The data goes in as JSON, and the scripts show it only as text."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..checking.findings import Finding
from ..formats.files import File
from ..formats.writing import write_lines
from ..records import Glossary, Sentence
from ..scoring.bootstrap import RESAMPLES
from ..scoring.translations import METRICS, TestSet
from ..trust import Trust
from ..workers import Workers
from .findings import findings_data, findings_of
from .glossary import glossary_data
from .sentences import labelled_data, sentences_data

if TYPE_CHECKING:
    from ..terms.model import TermModel
    from ..translation.fixing.changes import Revision

_SCRIPTS = (
    "elements",
    "lists",
    "scores",
    "findings",
    "changes",
    "sentences",
    "glossary",
    "plots",
    "missing",
)


def write_report(
    file: File | None,
    title: str = "Terminology report",
    *,
    model: TermModel | None = None,
    glossary: Glossary | None = None,
    test: TestSet | None = None,
    sentences: Sequence[Sentence] | None = None,
    given: Mapping[str, Sequence[Sentence]] | None = None,
    findings: Sequence[Finding] | None = None,
    languages: tuple[str, str] | None = None,
    changes: Sequence[Revision] | None = None,
    missing: dict[str, Any] | None = None,
    examples: bool = False,
    resamples: int = RESAMPLES,
    trust: Trust | None = None,
    workers: Workers | None = None,
) -> None:
    """Write the page. A part with no input is left out.

    `given` has the terms that some of the test set's systems were given. `findings` are those of
    `check`; by default the test set is checked against the glossary. `languages` are those of
    findings that come with no glossary. `missing` is what `missing-words --json` prints. Only with
    `examples` does the page hold training sentences.
    """
    glossary = glossary or (test.glossary if test else None)
    if test and test.glossary is None and glossary and test.sources is not None:
        test = replace(test, glossary=glossary)
    if test and findings is None:
        findings = findings_of(test, workers)
    if model:
        from ..terms.extraction import mine_glossary

        glossary = glossary or mine_glossary(model)
        test = test and _with_terms_of(model, test)
    data = {
        "languages": languages
        or [glossary and glossary.src_lang, _target_language(test, glossary)],
        "scores": _scores_data(test, resamples, workers) if test and test.systems else None,
        "findings": None if findings is None else findings_data(findings),
        "changes": None if changes is None else [each._asdict() for each in changes],
        "systems": list(test.systems) if test else [],
        "sentences": sentences_data(test, given or {}) if test else labelled_data(sentences or ()),
        "glossary": glossary and glossary_data(glossary, examples, trust or Trust()),
        "history": model and model.history,
        "missing": missing and _missing_data(missing, examples),
    }
    write_lines(file, [_page(title, data)])


def _page(title: str, data: dict[str, Any]) -> str:
    def source(name: str) -> str:
        return Path(__file__).with_name(name).read_text(encoding="utf-8")

    parts = {
        "title": html.escape(title),
        "css": source("page.css"),
        "js": "\n".join(source(f"{name}.js") for name in (*_SCRIPTS, "page")),
        "data": json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(r"\$(\w+)", lambda match: parts[match[1]], source("page.html"))


def _target_language(test: TestSet | None, glossary: Glossary | None) -> str | None:
    if test:
        return test.language
    return glossary.tgt_lang if glossary else None


def _with_terms_of(model: TermModel, test: TestSet) -> TestSet:
    """A test set that has no terms gets those that the model finds in its first reference."""
    from ..terms.extraction import extract

    if test.terms is not None or test.glossary or not (test.sources and test.references):
        return test
    return replace(test, terms=list(extract(model, zip(test.sources, test.references[0]))))


def _scores_data(test: TestSet, resamples: int, workers: Workers | None) -> list[dict[str, Any]]:
    """For each metric that any system has: what it is, and each system's score."""
    by_system = test.score(resamples=resamples, workers=workers).values()
    return [
        {
            "title": metric.title,
            "meaning": metric.meaning,
            "lowerIsBetter": metric.lower_is_better,
            "digits": 0 if metric.is_count else 1,
            "scores": [asdict(scores[name]) if name in scores else None for scores in by_system],
        }
        for name, metric in METRICS.items()
        if any(name in scores for scores in by_system)
    ]


def _missing_data(missing: dict[str, Any], examples: bool) -> dict[str, Any]:
    """The alignments are of the training corpus, unless the analysis had a test set."""
    had_test_set = missing["systems"] or missing["attention"]
    return missing if examples or had_test_set else missing | {"alignments": []}
