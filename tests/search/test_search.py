"""The search on toy models, against a plain string check and against exhaustive search."""

import random
import re
import zlib
from itertools import product

import numpy as np
import pytest

from constraint_extractor.search.beam import constrained_search, plain_search
from constraint_extractor.search.constraints import Constraints, Requirement
from constraint_extractor.search.guide import Guide
from constraint_extractor.search.settings import SearchSettings
from constraint_extractor.search.vocabulary import Vocabulary
from constraint_extractor.search.weights import SearchWeights

EOS, UNK = 0, 1
STYLES = {
    "pieces": [" a", " b", " c", "a", "b", " ab", " A", ' "', "'", ".", " ", "ba"],
    "bpe": ["a ", "b ", "c ", "a", "b", "ab ", "A ", '"', "' ", ". ", "ba"],
    "words": ["a ", "b ", "c ", "ab ", "A ", "a.b ", ". "],
    "bytes": [" a", " b", "a", " ", b"\xc3", b"\xa9", b"b", "."],
    "byte-level": [" a", " b", "a", "b", "c", " ", b" \xc3", b"\xc3", b"\xa9", b"\xa9a", b"\xa8"],
}
EXHAUSTIVE = SearchWeights(
    spelling_share=1,
    repeat_penalty=0,
    novelty_penalty=0,
    surplus_penalty=0,
    window=np.inf,
    patience=np.inf,
)


def vocabulary_of(texts, style="pieces", spaced=True):
    return Vocabulary(
        ["", "<unk>", *texts],
        [0, 0, *[1] * len(texts)],
        EOS,
        UNK,
        style not in ("bpe", "words"),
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


def satisfies(text, constraints, spaced=True):
    def in_turn(terms):
        position = 0
        for term in terms:
            found = places(text, term.spellings, spaced)
            position = next((end for end, start in found if start >= position), np.inf)
        return position < np.inf

    if any(term.ordered for term in constraints.required):
        met = in_turn(constraints.required)
    else:
        met = all(in_turn([term] * term.times) for term in constraints.required)
    return met and not places(text, constraints.banned, spaced)


def requiring(*terms, banned=(), ordered=False):
    spellings = ((term,) if isinstance(term, str) else term for term in terms)
    return Constraints(tuple(Requirement(each, ordered=ordered) for each in spellings), banned)


def random_constraints(generator, spaced, most=4, units=("a", "b", "c", "ab", "a.", "é", "'")):
    def phrase():
        joint = generator.choice([" ", " ", ""])
        return joint.join(generator.choices(units, k=generator.choice([1, 1, 2, 3])))

    while True:
        ordered = generator.random() < 0.3
        terms = [
            Requirement(
                (phrase(), phrase())[: 1 + (generator.random() < 0.2)],
                times=1 + (not ordered and generator.random() < 0.1),
                ordered=ordered,
            )
            for _ in range(generator.randint(1, most))
        ]
        banned = (phrase(),) * (generator.random() < 0.3)
        if not any(places(text, banned, spaced) for term in terms for text in term.spellings):
            return Constraints(tuple(terms), banned)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(30))
def test_every_hypothesis_meets_its_constraints_in_any_batch(style, seed):
    generator, spaced = random.Random(seed), seed % 4 > 0
    vocabulary = vocabulary_of(STYLES[style], style, spaced)
    batch = [random_constraints(generator, spaced) for _ in range(5)]
    lengths = [
        generator.choice([1, 3, 12]) + constraints.tokens_needed(vocabulary)
        for constraints in batch
    ]
    beam = generator.choice([1, 2, 5])
    settings = SearchSettings(
        beam,
        generator.choice([1, beam]),
        no_repeat=generator.choice([0, 0, 2]),
    )
    results = constrained_search(
        scorer_of(random_model(vocabulary.size, range(6))), batch, lengths, vocabulary, settings
    )
    for line, (constraints, length, hypotheses) in enumerate(zip(batch, lengths, results)):
        assert hypotheses or constraints.banned
        for hypothesis in hypotheses:
            assert satisfies(text_of(vocabulary, hypothesis.tokens), constraints, spaced)
            assert len(hypothesis.tokens) <= length + 1 and UNK not in hypothesis.tokens
        assert constrained_search(
            scorer_of(random_model(vocabulary.size, [line])),
            [constraints],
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
        constraints = random_constraints(generator, True, 2, ("a", "b", "c"))
        valid = [tokens for tokens in every if satisfies(text_of(vocabulary, tokens), constraints)]

    def cut_short(line, prefix):  # to what is enumerated: five of the model's own tokens
        return model(line, prefix) - 50 * (len(prefix) > 5) - 50 * (np.arange(6) == UNK)

    best = max(
        np.mean([model(0, tokens[:k])[token] for k, token in enumerate(tokens)]) for tokens in valid
    )
    length = 6 + constraints.tokens_needed(vocabulary)
    settings = SearchSettings(3000, weights=EXHAUSTIVE)
    (found,) = constrained_search(
        scorer_of(cut_short), [constraints], [length], vocabulary, settings
    )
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
    ("pieces", "constraints"),
    [
        ("_a _a _a _b", requiring("a a b")),
        ("_a _b _d _a _b _c", requiring("a b c", "b d")),
        ("_a _b _c", requiring("a b c", "b")),
        ("_a _b _c", requiring("a b", "b c")),
        ("_a _b _x _b _c", requiring("a", "b c", ordered=True)),
        ("_a _b _c _e", requiring(("a b c d", "b c e"))),
        ("_x _\" Ko jiki 's", requiring("Kojiki")),
        ("_A _b", requiring("a b")),
        ("_x _x _a _b _c _d _x", requiring("a b c d")),
        ("_party", requiring(banned=("art",))),
    ],
)
def test_what_is_already_there_is_not_forced(pieces, constraints, beam):
    (found,) = constrained_search(wanting(pieces), [constraints], [20], WORDS, SearchSettings(beam))
    assert text_of(WORDS, found[0].tokens) == pieces.replace(" ", "").replace("_", " ").strip()


def test_a_term_inside_a_word_does_not_count():
    (found,) = constrained_search(
        wanting("_party"), [requiring("art")], [20], WORDS, SearchSettings()
    )
    assert sorted(text_of(WORDS, found[0].tokens).split()) == ["art", "party"]


def test_unwanted_terms_do_not_make_the_text_run_on():
    constraints = requiring(*(f"{a} {b}" for a in "abcd" for b in "abc"), ordered=True)
    (found,) = constrained_search(wanting("_x _x"), [constraints], [500], WORDS, SearchSettings())
    assert len(found[0].tokens) < constraints.tokens_needed(WORDS) + 12


def test_terms_override_the_ban_on_repeats():
    (found,) = constrained_search(
        wanting("_x _e _x _e"), [requiring("a a a a")], [20], WORDS, SearchSettings(no_repeat=2)
    )
    text = text_of(WORDS, found[0].tokens)
    assert "a a a a" in text and text.count("x e") <= 1


def simple_beam_search(model, beam, max_length, window):
    """fairseq's rules, slowly: the finished hypotheses, best first."""
    alive, finished = [((), 0.0)], []
    for step in range(max_length + 1):
        grown = [
            ((*tokens, token), total + score)
            for tokens, total in alive
            for token, score in enumerate(model(0, tokens))
            if (token == EOS and step > 0) or (token != EOS and step < max_length)
        ]
        grown.sort(key=lambda each: -each[1])
        grown = [each for n, each in enumerate(grown) if n * (grown[0][1] - each[1]) <= window]
        finished += [each for each in grown[:beam] if each[0][-1] == EOS]
        alive = [each for each in grown if each[0][-1] != EOS][:beam]
        if len(finished) >= beam:
            break
    ranked = sorted(finished[:beam], key=lambda each: -each[1] / len(each[0]))
    return [list(tokens) for tokens, _ in ranked]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("window", [np.inf, 2])
def test_the_plain_search_follows_fairseq_s_rules(seed, window):
    model, beam, length = random_model(WORDS.size, [seed]), 1 + seed % 5, 2 + seed % 7
    settings = SearchSettings(beam, fast=True, weights=SearchWeights(fast_window=window))
    (found,) = plain_search(scorer_of(model), [length], WORDS, settings)
    assert [each.tokens for each in found] == simple_beam_search(model, beam, length, window)


@pytest.mark.parametrize(
    ("draft", "length", "kept"),
    [
        ([2, 3, 2, 3, 2, EOS], 12, 4),
        ([2, 3, 2, 3, 2, EOS], 5, 2),  # the term needs the rest of the room
        ([2, UNK, 2, 3, 2, EOS], 12, 1),
    ],
)
@pytest.mark.parametrize("seed", range(5))
def test_the_start_of_a_draft_is_kept_while_it_can_be(draft, length, kept, seed):
    vocabulary = vocabulary_of([" a", " b", " c"])
    scorer, rows = scorer_of(random_model(vocabulary.size, [seed])), []

    def counting(query):
        rows.append(len(query.lines))
        return scorer(query)

    batch, guides = [requiring("c c")], [Guide(draft, kept=4)]
    (found,) = constrained_search(counting, batch, [length], vocabulary, SearchSettings(), guides)
    assert found and rows[: kept + 1] == [1] * (kept + 1)
    for hypothesis in found:
        assert hypothesis.tokens[:kept] == draft[:kept] and UNK not in hypothesis.tokens
        assert satisfies(text_of(vocabulary, hypothesis.tokens), batch[0])


@pytest.mark.parametrize("term", ["é", "aé éa", "日本", "😀b"])
def test_a_term_is_spelt_over_bytes_where_there_are_some(term):
    texts = [" a", "b", b" \xe6", b"\x97\xa5\xe6", *(bytes([byte]) for byte in range(256))]
    vocabulary = vocabulary_of(texts)
    scorer = scorer_of(random_model(vocabulary.size, [0]))
    (found,) = constrained_search(scorer, [requiring(term)], [20], vocabulary, SearchSettings(1))
    assert satisfies(text_of(vocabulary, found[0].tokens), requiring(term))
    assert len(vocabulary.texts) == vocabulary.size  # no literal was needed


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(10))
def test_bans_alone_leave_a_translation_even_at_beam_1(style, seed):
    vocabulary = vocabulary_of(STYLES[style], style)
    constraints = requiring(banned=("a", "b", "c", "ba"))
    scorer = scorer_of(random_model(vocabulary.size, [seed]))
    (found,) = constrained_search(scorer, [constraints], [8], vocabulary, SearchSettings(1))
    assert found and satisfies(text_of(vocabulary, found[0].tokens), constraints)
