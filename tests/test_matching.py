import json
import random

import pytest

from constraint_extractor import Entry, Glossary, Trust, constrain
from constraint_extractor.corpus.analysers import load_analyser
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


def test_the_spotter_against_every_span():
    generator = random.Random(0)
    for _ in range(100):
        terms = {
            " ".join(generator.choices(["a", "ab", "b"], k=generator.randint(1, 3)))
            for _ in range(5)
        }
        line = " ".join(generator.choices(["a", "ab", "b"], k=10))
        analysis = starts, forms = next(iter(load_analyser("tokenized")([line])))
        spans = {(a, b + len(form[0])) for a in starts for b, form in zip(starts, forms)}
        assert {spot.span for spot in Spotter(terms, False).spot_all(line, analysis)} == {
            (a, b) for a, b in spans if line[a:b] in terms
        }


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
