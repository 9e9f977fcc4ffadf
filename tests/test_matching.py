import json
import random
import re
from itertools import product

import pytest

from constraint_extractor import Cache, Entry, Glossary, Trust, Workers, constrain, label, workers
from constraint_extractor.corpus import shards
from constraint_extractor.corpus.analysed import Analysed
from constraint_extractor.matching.folding import fold
from constraint_extractor.matching.holding import holds
from constraint_extractor.matching.spotting import Spotter


@pytest.mark.parametrize(
    ("text", "term", "held"),
    [
        ("a party", "art", False),
        ("Kojiki's tale", "Kojiki", True),
        ("Temple of X", "temple", True),
        ("the Temple", "temple", False),
        ("C++11", "C++", False),
        ("cafe\u0301", "cafe", False),
    ],
)
def test_holds(text, term, held):
    assert holds(text, term) == held


@pytest.mark.parametrize(
    ("language", "terms", "line", "spotted"),
    [
        ("ja", ["京都", "東京都"], "東京都と京都", ["東京都", "京都"]),
        ("ja", ["京都"], "東京都に行く", []),
        ("ja", ["GPUサーバー"], "ＧＰＵ ｻｰﾊﾞｰを使う", ["ＧＰＵ ｻｰﾊﾞｰ"]),
        ("ja", ["圧力制御", "制御装置本体"], "圧力制御装置本体", ["制御装置本体"]),
        (
            "en",
            ["battery", "degree of freedom", "matrix"],
            "Batteries, degrees of freedom, matrices.",
            ["Batteries", "degrees of freedom", "matrices"],
        ),
        ("en", ["install", "stop"], "They installed it and stopped.", ["installed", "stopped"]),
        ("en", ["art", "new", "a cross", "hat"], "The party news hates running across.", []),
        ("en", ["IT", "GPU"], "It is IT, and it has GPUs.", ["IT", "GPUs"]),
        ("en", ["Ohm's law [2] & co."], "See Ohm’s law [2] & co. here", ["Ohm’s law [2] & co."]),
    ],
)
def test_spotting(language, terms, line, spotted):
    (sentence,) = constrain(Glossary(language, "xx", [Entry(term, "x") for term in terms]), [line])
    assert [term.src for term in sentence.terms] == spotted


def phrases(generator, count, most):
    words = ["a", "ab", "b", "Ab", "ｂ", "寺", "山寺", "-"]
    return [" ".join(generator.choices(words, k=generator.randint(0, most))) for _ in range(count)]


def every_match(line, terms):
    """Each run of whole words that is a term, with what it folds to; fewer words first."""
    words, keys = list(re.finditer(r"\S+", line)), set(map(fold, terms))
    spans = [(a.start(), b.end()) for n in range(len(words)) for a, b in zip(words, words[n:])]
    return [((a, b), fold(line[a:b])) for a, b in spans if fold(line[a:b]) in keys]


def longest_first(matches):
    chosen = []
    for match in sorted(matches, key=lambda match: [a - b for a, b in match]):
        if all(b <= c or d <= a for other in chosen for (a, b), (c, d) in zip(match, other)):
            chosen.append(match)
    return sorted(chosen)


@pytest.mark.parametrize("seed", range(20))
def test_the_spotter_against_every_span(seed):
    generator = random.Random(seed)
    terms, lines = phrases(generator, seed, 3), phrases(generator, 20, 12)
    spotter, text = Spotter(terms, False), Analysed.of("tokenized", lines)
    expected = [every_match(line, terms) for line in lines]
    assert sorted(
        (n, (a, b), fold(terms[k])) for n, a, b, k in spotter.spot_all(text).rows()
    ) == sorted((n, *match) for n, each in enumerate(expected) for match in each)
    assert [(n, (a, b)) for n, a, b, _ in spotter.spot(text).rows()] == [
        (n, span)
        for n, each in enumerate(expected)
        for (span,) in longest_first([(span,) for span, _ in each])
    ]


@pytest.mark.parametrize("seed", range(20))
def test_labels_against_every_pair_of_spans(seed):
    generator = random.Random(seed)
    columns = phrases(generator, 3 * seed, 2), phrases(generator, 3 * seed, 2)
    listed = {(fold(src), fold(tgt)) for src, tgt in zip(*columns)}
    pairs = list(zip(phrases(generator, 20, 12), phrases(generator, 20, 12)))
    glossary = Glossary("xx", "yy", list(map(Entry, *columns)))
    for pair, sentence in zip(pairs, label(glossary, pairs, ("tokenized",) * 2), strict=True):
        matches = product(*map(every_match, pair, columns))
        assert [(term.src_span, term.tgt_span) for term in sentence.terms] == longest_first(
            (s, t) for (s, a), (t, b) in matches if (a, b) in listed
        )


def test_many_batches_give_the_same_as_one_with_or_without_the_cache(sample, monkeypatch, tmp_path):
    pairs = [(s.src, s.tgt) for s in sample.sentences[:90]]
    entries = [Entry(t.src, t.tgt) for s in sample.sentences[:40] for t in s.terms]
    glossary = Glossary("ja", "en", entries)
    machine = {"workers": Workers(1), "cache": Cache(tmp_path)}

    def both():
        sources = [src for src, _ in pairs]
        return [*label(glossary, pairs, **machine), *constrain(glossary, sources, **machine)]

    whole = both()
    monkeypatch.setattr(workers, "BATCH_LINES", 40)
    monkeypatch.setattr(shards, "MIN_CACHED_LINES", 1)
    assert whole[0].terms and both() == whole and not any(tmp_path.iterdir())
    shards.analyse_corpus(pairs, ("sudachi", "english"), **machine)
    monkeypatch.setattr(Analysed, "of", lambda *_: pytest.fail("analysed again"))
    assert both() == whole


def test_only_trusted_mined_entries_are_enforced():
    entries = [
        Entry("寺", "temple", False, 9, 0.9, 0.6, 0.5),
        Entry("寺", "tera", False, 4, 0.9, 0.3, 0.3),
        Entry("寺", "hall", False, 2, 0.9, 0.1, 0.02),
        Entry("人", "man", False, 9, 0.9, 1.0, 0.2),
        Entry("山", "mountain"),
    ]

    def enforced(trust):
        (sentence,) = constrain(Glossary("ja", "en", entries), ["人と山と寺"], trust=trust)
        return [(term.tgt, *term.alternatives) for term in sentence.terms]

    assert enforced(None) == [("mountain",), ("temple", "tera")]
    assert enforced(Trust(0, 0, 0))[0] == ("man",)


def test_forbidden_entries_become_bans(run, write):
    glossary = write(
        "g.csv", "ja,en,status\n寺,temple,\n寺,church,forbidden\n,stuff,deprecated\n教会,church,\n"
    )
    text = ["--glossary", glossary, "--src", write("ja", "寺です。\n山です。\n寺と教会\n")]
    fields = [line.split("\t")[1:] for line in run("constrain", *text)]
    assert [[*row[:-1], json.loads(row[-1])["not"]] for row in fields] == [
        ["temple", ["stuff", "church"]],
        [["stuff"]],
        ["temple", "church", ["stuff"]],
    ]
    assert run("constrain", *text, "--plain")[0] == "寺です。\ttemple"


def test_a_glossary_is_turned_to_fit_the_text(run, write):
    glossary = write("g.tsv", "ja\ten\n寺\ttemple\n")
    assert run("constrain", "--glossary", glossary, "--src", write("en", "Two temples.")) == [
        "Two temples.\t寺"
    ]
