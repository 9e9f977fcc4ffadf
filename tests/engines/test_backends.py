"""The contract of docs/search.md, on a small model of every kind."""

import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("sentencepiece")

import small_models
from small_models import ARCHITECTURES, FAMILIES, ODD_TERMS, SENTENCES, SOURCE
from word_for_word import pipeline_of

from constraint_extractor.languages.language import Language
from constraint_extractor.matching.matcher import Rule, holds, occurrences
from constraint_extractor.records import Sentence, Term
from constraint_extractor.search.backend import Backend
from constraint_extractor.translation.results import Outcome
from constraint_extractor.translation.translator import Translator

MODELS = [*(name for name in ARCHITECTURES if name != "pre-norm"), *FAMILIES]
NOT_FAST = ("lstm", "fconv", "lightconv", "gpt2")
EXACTLY = Language.of("en"), Rule.LETTER_FOR_LETTER
LINES = ["\t".join([s.src, *(term.tgt for term in s.terms)]) for s in SENTENCES[:9]]


@pytest.fixture(scope="module")
def translator(tmp_path_factory):
    @cache
    def folder(name):
        pytest.importorskip("transformers" if name in FAMILIES else "fairseq")
        make = small_models.hugging_face_folder if name in FAMILIES else small_models.fairseq_folder
        return make(tmp_path_factory.mktemp(name), name)

    return cache(
        lambda name, *flags: Translator(
            folder(name),
            "-s",
            "ja",
            "-t",
            "en",
            "--max-len-b",
            8,
            "--beam",
            3,
            "--no-check",
            *flags,
        )
    )


def with_settings(translator, **settings):
    return pipeline_of(translator.backend, ("ja", "en"), max_length_margin=6, **settings)


@pytest.mark.parametrize("name", MODELS)
def test_terms_come_out_as_typed(translator, name):
    lines = [f"{SOURCE}\t{term}\tvalve" for term in ODD_TERMS]
    for term, text in zip(ODD_TERMS, translator(name).translate_all(lines)):
        assert holds(text, term, *EXACTLY) and holds(text, "valve", *EXACTLY), text


@pytest.mark.parametrize("name", MODELS)
def test_any_terms_and_bans_at_any_beam(translator, name):
    chance = random.Random(name)
    own = [text.split() for text in translator(name).translate_all([s.src for s in SENTENCES[:4]])]
    words = sorted({term.tgt for sentence in SENTENCES[:30] for term in sentence.terms})
    sentences = []
    for sentence, written in zip(SENTENCES, own):
        terms = chance.choices(words, k=chance.randint(0, 2)) + ["pump"] * chance.randint(0, 2)
        banned = [
            w for w in written[:2] if w.isalpha() and w.lower() not in " ".join(terms).lower()
        ]
        sentences.append(
            Sentence(sentence.src, None, tuple(Term(None, t) for t in terms), tuple(banned))
        )
    for beam, nbest in ((1, 1), (4, 3)):
        found = with_settings(translator(name), beam=beam, nbest=nbest).translate(sentences)
        for sentence, translation in zip(sentences, found):
            assert translation.outcome is Outcome.TRANSLATED
            assert len(set(translation.texts)) == len(translation.texts) <= nbest
            terms = [term.tgt for term in sentence.terms]
            for text in translation.texts:
                assert "\n" not in text and not any(
                    holds(text, b, *EXACTLY) for b in sentence.banned
                )
                assert all(len(occurrences(text, t, *EXACTLY)) >= terms.count(t) for t in terms), (
                    text
                )


@pytest.mark.parametrize("name", MODELS)
def test_a_line_does_not_depend_on_its_batch(translator, name):
    translate = translator(name).translate_all
    assert translate(LINES[:4]) == [translate([line])[0] for line in LINES[:4]]


@pytest.mark.parametrize("name", MODELS)
def test_the_fast_path_gives_the_general_path_s_translations(translator, name):
    assert translator(name).backend.network.is_fast == (name not in NOT_FAST)
    if name not in NOT_FAST:
        general = translator(name, "--no-fast-path")
        assert not general.backend.network.is_fast
        assert translator(name).translate_all(LINES[:5]) == general.translate_all(LINES[:5])


@pytest.mark.parametrize("name", MODELS)
def test_a_whole_target_scores_as_it_does_step_by_step(translator, name):
    for each in [translator(name)] + [
        translator(name, "--no-fast-path") for _ in {name} - {*NOT_FAST}
    ]:
        backend = each.backend
        sources = [backend.encode(sentence.src * 2) for sentence in (*SENTENCES[:2], SENTENCES[0])]
        targets = [[40, 41, 42] * length + [backend.vocabulary.eos] for length in (9, 0, 1)]
        [[at_once, stepwise]] = backend.run(
            lambda s, b=backend, t=targets: [b.score(s, t), Backend.score(b, s, t)], [sources]
        )
        np.testing.assert_allclose(np.concatenate(at_once), np.concatenate(stepwise), atol=2e-3)


@pytest.mark.parametrize("name", ["post-norm", "nllb", "t5", "llama"])
@pytest.mark.parametrize("flag", ["--fast", "--fp16"])
def test_less_precision_keeps_the_terms(translator, name, flag):
    for sentence, text in zip(SENTENCES, translator(name, flag).translate_all(LINES[:3])):
        assert all(holds(text, term.tgt, *EXACTLY) for term in sentence.terms)


@pytest.mark.parametrize("name", ["post-norm", "lstm", "m2m-100", "llama"])
@pytest.mark.parametrize("flags", [(), ("--batch-size", 2)])
def test_several_threads_get_what_one_does(translator, name, flags, monkeypatch):
    expected, tested = translator(name).translate_all(LINES), translator(name, *flags)
    monkeypatch.setattr(tested.backend, "threads", 2)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(tested.translate_all, [LINES] * 3)) == [expected] * 3


@pytest.mark.parametrize("name", ["post-norm", "marian", "t5", "llama"])
def test_a_line_that_cannot_be_satisfied_costs_no_other(translator, name, capsys):
    lines = [f'{SOURCE}\tvalve\t{{"not": ["valve"]}}', "弁の" * 3000, "", f"{SOURCE}\tvalve"]
    *refused, last = translator(name).translate_all(lines)
    assert refused == [""] * 3 and holds(last, "valve", *EXACTLY)
    messages = [line for line in capsys.readouterr().err.splitlines() if line.startswith("line")]
    assert [message[:6] for message in messages] == ["line 1", "line 2"]
