"""The search on toy models, against a plain string check and against exhaustive search."""

import random
import re
import zlib
from collections import Counter
from itertools import product

import numpy as np
import pytest

from constraint_extractor import InputError, Sentence, Term
from constraint_extractor.decoding.allocation import EXHAUSTIVE, TERM_AWARE, Policy
from constraint_extractor.decoding.beam import SearchSettings, search, tokens_needed
from constraint_extractor.decoding.demands import Demands
from constraint_extractor.decoding.vocabulary import Vocabulary

EOS, UNK = 0, 1
STYLES = {
    "pieces": [" a", " b", " c", "a", "b", " ab", " A", ' "', "'", ".", " ", "ba"],
    "bpe": ["a ", "b ", "c ", "a", "b", "ab ", "A ", '"', "' ", ". ", "ba"],
    "words": ["a ", "b ", "c ", "ab ", "A ", "a.b ", ". "],
    "bytes": [" a", " b", "a", " ", b"\xc3", b"\xa9", b"b", "."],
}


def vocabulary_of(texts, style="pieces", spaced=True):
    return Vocabulary(
        ["", "<unk>", *texts],
        [0, 0, *[1] * len(texts)],
        EOS,
        UNK,
        style in ("pieces", "bytes"),
        style == "words",
        spaced,
    )


def text_of(vocabulary, tokens):
    return (
        b"".join(t if isinstance(t := vocabulary.texts[k], bytes) else t.encode() for k in tokens)
        .decode()
        .strip()
    )


def scorer_of(model):
    """`model(line, prefix)` gives the log-probabilities of the next token."""

    def scorer(query):
        scores = np.array(
            [
                model(line, tuple(prefix[1:]))
                for line, prefix in zip(query.lines.tolist(), query.prefixes.tolist())
            ],
            np.float32,
        )
        wanted = np.take_along_axis(scores, query.wanted, 1)
        if query.blocked:
            scores[query.blocked] = -np.inf
        best = np.argsort(-scores, 1, kind="stable")[:, : query.top]
        return np.ascontiguousarray(best), np.take_along_axis(scores, best, 1), wanted

    return scorer


def random_model(size, seeds):
    def model(line, prefix):
        logits = (
            np.random.default_rng(zlib.crc32(repr((seeds[line], prefix)).encode())).normal(
                size=size
            )
            * 2
        )
        return logits - np.log(np.exp(logits).sum())

    return model


def places(text, spellings, spaced):
    """Every (end, start) at which one of the spellings stands."""
    before, after = (r"(?<![^\W_])", r"(?![^\W_])") if spaced else ("", "")
    forms = [
        *map(re.escape, spellings),
        *("^" + re.escape(s[0].upper() + s[1:]) for s in spellings),
    ]
    return sorted(
        m.span(1)[::-1] for form in forms for m in re.finditer(f"{before}(?=({form}){after})", text)
    )


def satisfies(text, demands, spaced=True):
    def in_turn(terms):
        position = 0
        for term in terms:
            position = next(
                (end for end, start in places(text, term, spaced) if start >= position), np.inf
            )
        return position < np.inf

    counted = Counter(map(frozenset, demands.terms))
    met = (
        in_turn(demands.terms)
        if demands.ordered
        else all(in_turn([term] * n) for term, n in counted.items())
    )
    return met and not places(text, demands.banned, spaced)


def random_demands(generator, spaced, most=4, units=("a", "b", "c", "ab", "a.", "é", "'")):
    def phrase():
        return generator.choice([" ", " ", ""]).join(
            generator.choices(units, k=generator.choice([1, 1, 2, 3]))
        )

    while True:
        terms = [
            Term(None, phrase(), alternatives=(phrase(),) * (generator.random() < 0.2))
            for _ in range(generator.randint(1, most))
        ]
        terms += terms[:1] * (generator.random() < 0.2)
        try:
            return Demands.of(
                Sentence("", None, tuple(terms), (phrase(),) * (generator.random() < 0.3)),
                spaced,
                generator.random() < 0.3,
            )
        except InputError:
            continue


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(30))
def test_every_hypothesis_meets_its_demands_in_any_batch(style, seed):
    generator, spaced = random.Random(seed), seed % 4 > 0
    vocabulary = vocabulary_of(STYLES[style], style, spaced)
    batch = [random_demands(generator, spaced) for _ in range(5)] + [Demands()]
    lengths = [
        generator.choice([1, 3, 12]) + tokens_needed(demands, vocabulary) for demands in batch
    ]
    beam = generator.choice([1, 2, 5])
    settings = SearchSettings(
        beam,
        generator.choice([1, beam]),
        no_repeat=generator.choice([0, 0, 2]),
        policy=TERM_AWARE if seed % 3 == 0 else Policy(),
    )
    results = search(
        scorer_of(random_model(vocabulary.size, range(6))), batch, lengths, vocabulary, settings
    )
    for line, (demands, length, hypotheses) in enumerate(zip(batch, lengths, results)):
        assert hypotheses or demands.banned or style == "bytes"  # else the terms alone are written
        for hypothesis in hypotheses if demands else ():
            assert satisfies(text_of(vocabulary, hypothesis.tokens), demands, spaced)
            assert len(hypothesis.tokens) <= length + 1 and UNK not in hypothesis.tokens
        assert search(
            scorer_of(random_model(vocabulary.size, [line])),
            [demands],
            [length],
            vocabulary,
            settings,
        ) == [hypotheses]


@pytest.mark.parametrize("seed", range(25))
def test_a_wide_beam_finds_what_exhaustive_search_finds(seed):
    generator, vocabulary = random.Random(seed), vocabulary_of([" a", " b", " c", " a."])
    model, valid = random_model(6, [seed]), []
    every = [(*tokens, EOS) for n in range(1, 6) for tokens in product(range(2, 6), repeat=n)]
    while not valid:
        demands = random_demands(generator, True, 2, ("a", "b", "c"))
        valid = [tokens for tokens in every if satisfies(text_of(vocabulary, tokens), demands)]

    def cut_short(line, prefix):  # to what is enumerated: five of the model's own tokens
        return model(line, prefix) - 50 * (len(prefix) > 5) - 50 * (np.arange(6) == UNK)

    best = max(
        np.mean([model(0, tokens[:k])[token] for k, token in enumerate(tokens)]) for tokens in valid
    )
    length = 6 + tokens_needed(demands, vocabulary)
    settings = SearchSettings(3000, policy=EXHAUSTIVE)
    (found,) = search(scorer_of(cut_short), [demands], [length], vocabulary, settings)
    assert found[0].score == pytest.approx(best, abs=1e-5)


WORDS = vocabulary_of(
    [
        *(f" {letter}" for letter in "abcdex"),
        " Ko",
        ' "',
        "Ko",
        "jiki",
        "'s",
        " party",
        " art",
        " A",
    ]
)


def wanting(text):
    """A model that writes `text`, and after a detour takes it up again."""
    wanted = [WORDS.texts.index(piece.replace("_", " ")) for piece in text.split()] + [EOS]

    def model(_, prefix):
        done = 0
        for token in prefix:
            done += token == wanted[done]
        return np.where(
            np.arange(WORDS.size) == wanted[done], -0.01, -9 - np.arange(WORDS.size) / 10
        )

    return scorer_of(model)


@pytest.mark.parametrize("beam", [2, 5])
@pytest.mark.parametrize(
    ("pieces", "demands"),
    [
        ("_a _a _a _b", Demands((("a a b",),))),
        ("_a _b _d _a _b _c", Demands((("a b c",), ("b d",)))),
        ("_a _b _c", Demands((("a b c",), ("b",)))),
        ("_a _b _c", Demands((("a b",), ("b c",)))),
        ("_a _b _x _b _c", Demands((("a",), ("b c",)), ordered=True)),
        ("_a _b _c _e", Demands((("a b c d", "b c e"),))),
        ("_x _\" Ko jiki 's", Demands((("Kojiki",),))),
        ("_A _b", Demands((("a b",),))),
        ("_x _x _a _b _c _d _x", Demands((("a b c d",),))),
        ("_party", Demands(banned=("art",))),
    ],
)
def test_what_is_already_there_is_not_forced(pieces, demands, beam):
    (found,) = search(wanting(pieces), [demands], [20], WORDS, SearchSettings(beam))
    assert text_of(WORDS, found[0].tokens) == pieces.replace(" ", "").replace("_", " ").strip()


def test_a_term_inside_a_word_does_not_count():
    (found,) = search(wanting("_party"), [Demands((("art",),))], [20], WORDS, SearchSettings())
    assert sorted(text_of(WORDS, found[0].tokens).split()) == ["art", "party"]


def test_unwanted_terms_do_not_make_the_text_run_on():
    demands = Demands(tuple((f"{a} {b}",) for a in "abcd" for b in "abc"), ordered=True)
    (found,) = search(wanting("_x _x"), [demands], [500], WORDS, SearchSettings())
    assert len(found[0].tokens) < tokens_needed(demands, WORDS) + 12


def test_terms_override_the_ban_on_repeats():
    (found,) = search(
        wanting("_x _e _x _e"), [Demands((("a a a a",),))], [20], WORDS, SearchSettings(no_repeat=2)
    )
    text = text_of(WORDS, found[0].tokens)
    assert "a a a a" in text and text.count("x e") <= 1
