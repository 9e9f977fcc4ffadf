"""One self-contained page. The data goes in as JSON, and the script shows it only as text."""

import html
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ..formats.files import File
from ..formats.lookup import with_spans
from ..formats.writing import write_lines
from ..records import Glossary, Sentence, Span, Term
from ..scoring.terminology import is_present
from ..scoring.translations import TestSet
from ..terms.extraction import extract, mine_glossary
from ..terms.model import TermModel


def write_report(
    file: File | None,
    title: str = "Terminology report",
    *,
    model: TermModel | None = None,
    glossary: Glossary | None = None,
    test: TestSet | None = None,
    sentences: Sequence[Sentence] | None = None,
    missing: dict[str, Any] | None = None,
    resamples: int = 1000,
) -> None:
    """`missing` is what `missing-words --json` prints. A part with no input is left out."""
    glossary = glossary or (mine_glossary(model) if model else None)
    if test and test.sources and test.terms is None and model:
        test = replace(test, terms=list(extract(model, zip(test.sources, test.references[0]))))
    scores = test.score(resamples=resamples) if test and test.systems else {}
    if test:
        given = test.terms or [Sentence(None, None)] * len(test.references[0])
        rows = zip(given, test.sources or [""] * len(given), test.references[0])
        sentences = [_placed(sentence, src, tgt) for sentence, src, tgt in rows]
    systems = test.systems if test else {}
    data = {
        "scores": [
            [system, {name: asdict(s) for name, s in each.items()}]
            for system, each in scores.items()
        ],
        "history": model and model.history,
        "glossary": glossary and _glossary(glossary),
        "systems": list(systems),
        "sentences": [
            _sentence(s, [lines[k] for lines in systems.values()])
            for k, s in enumerate(sentences or ())
        ],
        "missing": missing,
    }
    parts = {
        name: Path(__file__).with_name(f"page.{name}").read_text(encoding="utf-8")
        for name in ("html", "css", "js")
    }
    parts |= {
        "title": html.escape(title),
        "data": json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    }
    write_lines(file, [re.sub(r"\$(\w+)", lambda match: parts[match[1]], parts["html"])])


def _glossary(glossary: Glossary) -> dict[str, Any]:
    rows = [
        [
            e.src,
            " | ".join((e.tgt, *e.variants)),
            e.frequency,
            e.confidence,
            e.share,
            e.example_src,
            e.example_tgt,
            e.banned,
        ]
        for e in glossary.entries
    ]
    return {"languages": [glossary.src_lang, glossary.tgt_lang], "rows": rows}


def _placed(sentence: Sentence, src: str, tgt: str) -> Sentence:
    """The sentence's terms, located in these texts."""
    terms = (
        replace(
            t,
            src_span=t.src_span if sentence.src == src else None,
            tgt_span=t.tgt_span if sentence.tgt == tgt else None,
        )
        for t in sentence.terms
    )
    return with_spans(Sentence(src, tgt, tuple(terms)))[0]


def _sentence(sentence: Sentence, outputs: list[str]) -> dict[str, Any]:
    def output(text: str) -> dict[str, Any]:
        spelled = (
            next((s for s in (t.tgt, *t.alternatives) if s and s.lower() in text.lower()), None)
            for t in sentence.terms
        )
        placed = with_spans(Sentence(None, text, tuple(Term(None, s) for s in spelled)))[0]
        missed = [term.tgt for term in sentence.terms if term.tgt and not is_present(term, text)]
        return {"text": _pieces(text, [term.tgt_span for term in placed.terms]), "missed": missed}

    return {
        "src": _pieces(sentence.src or "", [term.src_span for term in sentence.terms]),
        "tgt": _pieces(sentence.tgt or "", [term.tgt_span for term in sentence.terms]),
        "outputs": list(map(output, outputs)),
    }


def _pieces(text: str, spans: list[Span | None]) -> list[tuple[str, int]]:
    """The text cut at its terms: (piece, the term's number or -1)."""
    pieces, position = [], 0
    for (start, end), number in sorted((span, k) for k, span in enumerate(spans) if span):
        if start >= position:
            pieces += [(text[position:start], -1), (text[start:end], number)]
            position = end
    return [*pieces, (text[position:], -1)]
