import json
import random
from collections import Counter

import pytest
import sacrebleu
from sacrebleu.metrics.lib_ter import translation_edit_rate

from constraint_extractor import Entry, Glossary, Sentence, Term, score_translations
from constraint_extractor.scoring.edits import edit_script
from constraint_extractor.scoring.ribes import reference_positions, ribes
from constraint_extractor.scoring.windows import summed_overlap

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


@pytest.mark.parametrize("references", [1, 3])
def test_the_n_gram_counts_are_sacrebleu_s(references):
    generator = random.Random(references)
    words = ["a", "b", "ab", "a.", "(b", "寺", "𠮷", " "]
    outputs, *others = (
        [" ".join(generator.choices(words, k=generator.randint(0, 9))) for _ in range(600)]
        for _ in range(references + 1)
    )
    assert scores(outputs, others, metrics=["bleu", "chrf", "chrf++"]) == pytest.approx(
        {
            "bleu": sacrebleu.corpus_bleu(outputs, others).score,
            "chrf": sacrebleu.corpus_chrf(outputs, others).score,
            "chrf++": sacrebleu.corpus_chrf(outputs, others, word_order=2).score,
        }
    )


def test_outputs_that_are_all_empty():
    ours = scores(["", ""], [["a b", ""]], [["a"], []])
    assert (ours["bleu"], ours["chrf++"], ours["ter"], ours["window_overlap"]) == (0, 0, 100, 0)


def test_wat_lower_cases_english_only():
    japanese = scores(["このdnaを調べる。"], [["このDNAを調べる。"]], [["DNA"]], "ja")
    english = scores(["We test this dna now."], [["We test this DNA now."]], [["DNA"]])
    assert (japanese["consistency"], japanese["final_score"], english["consistency"]) == (0, 0, 100)


def test_a_missing_term_has_no_window_overlap():
    reference = "the old temple stands on a hill where one monk lives alone"
    ours = scores([reference.replace("monk", "man")], [[reference]], [["temple", "monk"]])
    assert ours["window_overlap"] == 50


def test_windows_are_paired_as_by_trying_every_pair():
    generator = random.Random(0)
    for _ in range(200):
        references, outputs = (
            [tuple(sorted(generator.choices("abcde", k=4))) for _ in range(generator.randint(0, 6))]
            for _ in range(2)
        )
        pairs = [
            (-(Counter(a) & Counter(b)).total() / 4, i, j)
            for i, a in enumerate(references)
            for j, b in enumerate(outputs)
        ]
        expected = 0
        while pairs:
            loss, i, j = min(pairs)
            expected -= loss
            pairs = [pair for pair in pairs if pair[1] != i and pair[2] != j]
        assert summed_overlap(references, outputs) == expected


def test_lines_of_repeats_are_scored():
    """At a cost that grows with the square or the cube of the repeats, this would not end."""
    line = "temple . " * 10_000
    metrics = ["ribes", "window_overlap", "term_accuracy", "overused_terms"]
    ours = scores([line], [[line]], [["temple"]], metrics=metrics)
    assert (ours["window_overlap"], ours["term_accuracy"], ours["overused_terms"]) == (100, 100, 0)
    assert 0 < ours["ribes"] <= 100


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


def test_ribes_finds_the_contexts_that_a_plain_search_does():
    def places(words, phrase):
        return [k for k in range(len(words)) if words[k : k + len(phrase)] == phrase]

    def position(k):
        for width in range(len(ours)):
            for start in (k - width, k):
                phrase = ours[start : start + width + 1]
                is_whole = start >= 0 and len(phrase) > width
                if is_whole and len(places(ours, phrase)) == len(places(theirs, phrase)) == 1:
                    return places(theirs, phrase)[0] + k - start

    generator = random.Random(0)
    for _ in range(200):
        ours, theirs = (generator.choices("aaaaab", k=generator.randint(0, 22)) for _ in range(2))
        expected = [place for place in map(position, range(len(ours))) if place is not None]
        assert reference_positions(ours, theirs) == expected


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


GLOSSARY = Glossary(
    "ja",
    "en",
    [
        Entry("寺院", "temple"),
        Entry("寺院", "church", banned=True),
        Entry("弁", "valve"),
        Entry("弁", "relief valve", banned=True),
        Entry("安全弁", "safety valve"),
        Entry("駅", "station"),
        Entry("駅", "stop"),
        Entry("停留所", "stop"),
    ],
)


@pytest.mark.parametrize(
    ("source", "output", "reference", "accuracy", "forbidden", "overused"),
    [
        ("多くの寺院", "many temples", None, 100, 0, 0),
        ("多くの寺院", "many temple temples", None, 100, 0, 1),
        ("多くの寺院", "many temple temples", "many temples", 100, 0, 1),
        ("多くの寺院", "temples like this temple", "a temple among temples", 100, 0, 0),
        ("多くの寺院", "many temples", "many monasteries", 100, 0, 0),
        ("多くの寺院", "many templeish churches", None, 0, 1, 0),
        ("寺院と寺院", "a temple and another", None, 50, 0, 0),  # each needs its own span
        ("安全弁と弁", "a safety valve", None, 50, None, 0),
        ("弁を開く", "Open the relief valve.", None, 0, 1, 0),  # it holds the approved term
        ("駅と停留所", "the stop and the station", None, 100, None, 0),
    ],
)
def test_the_matcher_s_scores(source, output, reference, accuracy, forbidden, overused):
    references = [[reference]] if reference else []
    ours = scores([output], references, glossary=GLOSSARY, sources=[source])
    assert (ours["term_accuracy"], ours["overused_terms"]) == (accuracy, overused)
    assert forbidden is None or ours["forbidden_terms"] == forbidden
    assert ("bleu" in ours) == bool(reference)


def test_a_forbidden_translation_is_not_a_consistent_one():
    given = {"glossary": GLOSSARY, "sources": ["寺院だ"] * 3}
    assert scores(["a church"] * 3, [], **given)["glossary_consistency"] == 0
    assert scores(["a temple", "temples", "Temple"], [], **given)["glossary_consistency"] == 100


def test_the_glossary_names_the_language():
    glossary = Glossary("en", "de", [Entry("user", "Benutzer")])
    result = score_translations({"": ["von Benutzern"]}, glossary=glossary, sources=["of users"])
    assert result[""]["term_accuracy"].score == 100


def test_another_language_pair_with_no_reference(run, write, tmp_path):
    glossary = write("g.tsv", "en\tde\nstorage\tSpeicher\nuser\tBenutzer\n")
    source = write("en", "Storage resources of users\nThe storage\n")
    output = write("de", "Speicherressourcen von Benutzern\nDas Lager\n")
    flags = ["--hyp", f"x={output}", "--src", source, "--glossary", glossary]
    result = run("score", "translations", *flags, "--json", "--spans", tmp_path / "spans")
    assert json.loads("".join(result))["x"]["term_accuracy"]["score"] == pytest.approx(200 / 3)
    records = map(json.loads, (tmp_path / "spans").read_text().splitlines())
    spans = [[term["span"] for term in record["terms"]] for record in records]
    assert spans == [[[0, 8], [23, 32]], [None]]
    assert "needs --ref" in run("score", "translations", *flags, "--metrics", "bleu", fails=True)


def test_a_bare_term_is_letter_for_letter_and_a_dictionary_one_is_not(run, write):
    terms = write("t.tsv", 'x\ttemple\nx\t{"term": "temple"}\t{"not": ["hill"], "forms": true}\n')
    output = write("out", "temples\ntemples on hills\n")
    flags = ["--hyp", f"x={output}", "--terms", terms]
    result = json.loads("".join(run("score", "translations", *flags, "--json")))["x"]
    assert (result["term_accuracy"]["score"], result["forbidden_terms"]["score"]) == (50, 1)


@pytest.mark.parametrize(
    ("line", "tokenizer"),
    [("我们在这里打开了安全阀的开关。", "zh"), ("안전밸브를 점검하십시오", "ko-mecab")],
)
def test_the_text_shows_which_tokeniser_it_needs(run, write, line, tokenizer):
    text = write("text", f"{line}\n" * 3)
    lines = run("score", "translations", "--hyp", text, "--ref", text, "--metrics", "bleu")
    assert "100.00" in lines[2] and f"tok:{tokenizer}" in lines[-1]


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
