import json
import random

import pytest
import sacrebleu
from sacrebleu.metrics.lib_ter import translation_edit_rate

from constraint_extractor import Sentence, Term, score_translations
from constraint_extractor.scoring.edits import edit_script
from constraint_extractor.scoring.ribes import ribes

REFERENCES = [
    "The old temple stands on a green hill today.",
    "We met the monk at noon.",
    "It rained all day long.",
]
OUTPUTS = [
    "The old Temple stands on a hill today.",
    "We met the priest at noon.",
    "It rained all day.",
]


def scores(outputs, references, terms=None, language="en", **settings):
    terms = terms and [Sentence(None, None, tuple(Term(None, t) for t in each)) for each in terms]
    return {
        name: s.score
        for name, s in score_translations({"": outputs}, references, language, terms, **settings)[
            ""
        ].items()
    }


def test_sacrebleu_s_own_figures_with_several_references():
    references = [REFERENCES, ["A temple.", "We met the priest.", "Rain."]]
    ours = scores(OUTPUTS, references)
    for name, function in (
        ("bleu", sacrebleu.corpus_bleu),
        ("chrf", sacrebleu.corpus_chrf),
        ("ter", sacrebleu.corpus_ter),
    ):
        assert ours[name] == pytest.approx(function(OUTPUTS, references).score)
    assert scores(OUTPUTS, references, metrics=["ter_sacrebleu"]) == {"ter_sacrebleu": ours["ter"]}


def test_wat_s_scores():
    ours = scores(OUTPUTS, [REFERENCES], [["temple", "hill"], ["monk"], []])
    assert ours["term_recall"] == ours["consistency"] == pytest.approx(200 / 3)
    assert ours["final_score"] == pytest.approx(
        sacrebleu.corpus_bleu([OUTPUTS[0], "", OUTPUTS[2]], [REFERENCES]).score
    )
    # temple keeps all of "the old | stands on", hill two of "a green | today"; monk is missing
    assert ours["window_overlap"] == pytest.approx(100 * ((1 + 2 / 3) / 2 + 0) / 2)


def test_a_term_is_text_and_not_a_pattern():
    assert (
        scores(["a.c [x", "abc"], [["", ""]], [["a.c", "[x"], ["a.c", "ab*"]])["term_recall"] == 50
    )


def test_japanese_is_cut_into_words():
    ours = scores(
        ["私は昨日大きな寺に行きました。"], [["私は昨日大きな神社に行きました。"]], language="ja"
    )
    assert ours["ter"] == 10 and ours["bleu"] > 50


@pytest.mark.parametrize(
    ("hypothesis", "reference", "expected"),
    [
        ("a b c", "a b c", 1),
        ("c b a", "a b c", 0),
        ("a c b", "a b c", 2 / 3),
        ("a", "a", 1),
        ("", "a", 0),
        ("a b a c", "a c a b", 1 / 3),
    ],
)
def test_ribes(hypothesis, reference, expected):
    assert ribes(hypothesis.split(), reference.split()) == pytest.approx(expected)


def test_ribes_and_ter_match_their_authors_programs(shared):
    rows = (shared / "data/metrics/ribes-ter.tsv").read_text(encoding="utf-8").split("\n")[1:-1]
    assert len(rows) == 508
    for _, hypothesis, reference, expected, edits, length in (row.split("\t") for row in rows):
        ours = scores([hypothesis], [[reference]], tokenized=True, metrics=["ribes", "ter"])
        assert ours == pytest.approx(
            {"ribes": 100 * float(expected), "ter": 100 * float(edits) / float(length)}, abs=1e-3
        )


def test_the_edit_script_is_ter_s():
    generator = random.Random(0)
    for _ in range(100):
        output, reference = (
            generator.choices("abcdef", k=generator.randint(0, 12)) for _ in range(2)
        )
        script = edit_script(output, reference)
        assert len(script) == translation_edit_rate(output, reference)[0]
        removed, added = (
            [word for word in side if word] for side in zip(*script.edits, (None, None))
        )
        assert sorted(output + added) == sorted(reference + removed)


def test_the_paired_bootstrap():
    results = score_translations(
        {"old": OUTPUTS * 20, "same": OUTPUTS * 20, "new": REFERENCES * 20},
        [REFERENCES * 20],
        metrics=["bleu"],
        resamples=200,
    )
    old, same, new = (each["bleu"] for each in results.values())
    assert old.interval[0] < old.score < old.interval[1] and old.p_value is None
    assert (
        (same.difference, same.p_value) == ((0, 0), 1)
        and new.difference[0] > 0
        and new.p_value < 0.01
    )


def test_glossary_consistency(run, write):
    output = write("out", "a temple\nthe Temple\na tera\na tera\nnothing\n")
    flags = [
        "--hyp",
        f"x={output}",
        "--ref",
        output,
        "--src",
        write("src", "寺だ\n" * 5),
        "--glossary",
        write("g.tsv", "寺\ttemple\n寺\ttera\n"),
        "--json",
    ]

    def score(*more):
        return json.loads("".join(run("score", "translations", *flags, *more)))["x"][
            "glossary_consistency"
        ]["score"]

    assert score() == 20 and score("--documents", write("documents", "1\n1\n2\n2\n3\n")) == 100


def test_score_alignments(run, write):
    flags = [
        "--gold",
        write("gold", "0-0 1-1 2?2\n\n"),
        "--pred",
        write("pred", "0-0 2-2 3-3\n\n"),
        "--json",
    ]
    assert json.loads("".join(run("score", "alignments", *flags))) == pytest.approx(
        {"aer": 40, "precision": 200 / 3, "recall": 50}
    )


def test_score_terms(run, write):
    def record(*pairs):
        return json.dumps(
            {"src": "a b", "tgt": "x y", "terms": [{"src": s, "tgt": t} for s, t in pairs]}
        )

    flags = [
        "--gold",
        write("g.jsonl", record(("a", "x"), ("b", "y"))),
        "--pred",
        write("p.jsonl", record(("a", "y"), ("b", None))),
        "--json",
    ]
    result = json.loads("".join(run("score", "terms", *flags)))
    assert [result[kind]["f1"] for kind in ("src", "tgt", "pair")] == pytest.approx(
        [100, 200 / 3, 0]
    )


def test_unequal_lengths_are_refused(run, write):
    assert "has 2" in run(
        "score",
        "translations",
        "--hyp",
        write("a", "a\nb\n"),
        "--ref",
        write("b", "a\n"),
        fails=True,
    )
