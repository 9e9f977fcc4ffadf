"""Floors under the quality of translations with terms. The sentences are model-written.

The floors are a little below today's figures, so that a change which harms the search or the
ranker fails here.
"""

from pathlib import Path

import pytest

from constraint_extractor import Language, Sentence, Term, score_translations
from constraint_extractor.checking.terms import term_uses

ROWS = (Path(__file__).parent.parent / "data" / "quality.en-de.tsv").read_text().splitlines()[1:]
SENTENCES = [
    Sentence(
        src, tgt, tuple(Term(*term.split("="), dictionary_form=True) for term in terms.split(";"))
    )
    for src, tgt, terms in (row.split("\t") for row in ROWS)
]


def scores(lines):
    found = score_translations(
        {"": lines}, [[s.tgt for s in SENTENCES]], "de", metrics=["chrf++", "ter"]
    )
    return found[""]["chrf++"].score, found[""]["ter"].score


@pytest.mark.parametrize(
    ("flags", "least_chrf", "most_ter"), [((), 91, 10.5), (("--fast",), 90.5, 11)]
)
def test_the_floors(t5, flags, least_chrf, most_ter):
    lines = t5("de", *flags).translate_all(SENTENCES)
    chrf, ter = scores(lines)
    assert chrf >= least_chrf and ter <= most_ter
    german = Language.of("de")
    ours, references = (
        term_uses(SENTENCES, texts, german) for texts in (lines, [s.tgt for s in SENTENCES])
    )
    assert all(use.is_right for use in ours)
    assert [
        line for line, own, right in zip(lines, ours, references) if own.counts - right.counts
    ] == []


def test_a_paragraph_is_as_good_as_its_sentences(t5):
    sources = [sentence.src for sentence in SENTENCES[:12]]
    assert t5("de").translate(" ".join(sources)) == " ".join(t5("de").translate_all(sources))
