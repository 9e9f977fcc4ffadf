"""Sentences with their terms marked, as the page's script reads them.

A text is `{"text": ..., "marks": [[start, end, kind], ...]}`, counted in code points. A mark's kind
is the number of its term in the sentence, "repeat" or "forbidden".
"""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..checking.terms import TermUse, Wording, spellings, wording
from ..errors import InputError
from ..formats.annotations.lookup import with_spans
from ..formats.files import in_step
from ..languages.language import Language
from ..matching.matcher import Rule, holds
from ..records import Sentence, Span
from ..scoring.terminology import allowed_counts
from ..scoring.translations import TestSet

Data = dict[str, Any]


def labelled_data(sentences: Iterable[Sentence]) -> list[Data]:
    """Sentences that carry their own texts, and that no system has translated."""
    return [_pair(sentence, sentence.src or "", sentence.tgt or "") for sentence in sentences]


def sentences_data(test: TestSet, given: Mapping[str, Sequence[Sentence]]) -> list[Data]:
    """A test set's sentences, each with every system's output and the terms it was `given`."""
    if unknown := set(given) - set(test.systems):
        raise InputError(f"terms are given for {min(unknown)}, which is the name of no system")
    size, language = len(test), Language.of(test.language)
    deque(in_step(("the test set", range(size)), *given.items()), 0)
    sentences = test.constraints or [Sentence(None, None)] * size
    sources = test.sources or [""] * size
    references = test.references[0] if test.references else [""] * size
    rows = list(map(_pair, sentences, sources, references))
    for row, sentence, text, use in zip(rows, sentences, references, test.term_uses(references)):
        if sentence.tgt != text:  # else its terms have their own spans in it
            row["tgt"] = _text(text, use.spans, forbidden=use.forbidden)
    if test.glossary:  # the glossary's section lists the bans that hold for every sentence
        everywhere = {entry.tgt for entry in test.glossary.entries if not entry.src}
        for row, sentence in zip(rows, sentences):
            row["constraints"]["banned"] = [b for b in sentence.banned if b not in everywhere]
    allowed = allowed_counts(test)
    for system, outputs in test.systems.items():
        for line, (text, use) in enumerate(zip(outputs, test.term_uses(outputs))):
            output = _output(sentences[line], text, use, allowed[line], language)
            if system in given:
                output["given"] = _constraints(given[system][line])
            rows[line]["outputs"].append(output)
    return rows


def _pair(sentence: Sentence, src: str, tgt: str) -> Data:
    """The sentence's terms, located in these texts."""
    terms = tuple(
        replace(
            term,
            src_span=term.src_span if sentence.src == src else None,
            tgt_span=term.tgt_span if sentence.tgt == tgt else None,
        )
        for term in sentence.terms
    )
    placed, _ = with_spans(Sentence(src, tgt if sentence.tgt == tgt else None, terms))
    return {
        "src": _text(src, [term.src_span for term in placed.terms]),
        "tgt": _text(tgt, [term.tgt_span for term in placed.terms]),
        "constraints": _constraints(sentence),
        "outputs": [],
    }


def _constraints(sentence: Sentence) -> Data:
    terms = [[term.src, spellings(term)] for term in sentence.terms]
    return {"terms": terms, "banned": sentence.banned}


def _output(
    sentence: Sentence, text: str, use: TermUse, allowed: Counter[Wording], language: Language
) -> Data:
    """A term that was not found is inexact if it is there in another case, or inside a word."""
    missed, inexact = [], []
    for term, span in zip(sentence.terms, use.spans):
        if term.tgt and span is None:
            is_elsewhere = not term.dictionary_form and not use.counts[wording(term)]
            if is_elsewhere and holds(text, term.tgt, language, Rule.SUBSTRING):
                inexact.append(term.tgt)
            else:
                missed.append(term.tgt)
    return _text(text, use.spans, use.repeats, use.forbidden) | {
        "missed": missed,
        "inexact": inexact,
        "overused": [term[0].text for term in use.counts - allowed],
        "forbidden": [text[start:end] for start, end in use.forbidden],
    }


def _text(
    text: str,
    terms: Sequence[Span | None],
    repeats: Sequence[Span] = (),
    forbidden: Sequence[Span] = (),
) -> Data:
    marks: list[tuple[int, int, int | str]] = [(*s, k) for k, s in enumerate(terms) if s]
    marks += [(*span, "repeat") for span in repeats]
    marks += [(*span, "forbidden") for span in forbidden]
    return {"text": text, "marks": marks}
