"""train, extract, glossary, and label, through the command line."""

import json
import shutil

import pytest

from constraint_extractor import read_glossary, read_labelled, score_terms
from constraint_extractor.formats.annotations.jsonl import parse_records


def f1(run, sample, model, kind="pair"):
    return score_terms(sample.sentences[900:], parse_records(run("extract", model, *sample.test)))[
        kind
    ].f1


def test_the_default_method(run, sample, model):
    assert f1(run, sample, model) > 90


@pytest.mark.parametrize(
    ("flags", "least"),
    [
        ("--method supervised", 80),
        ("--method hmm", 80),
        ("--method hmm-aligned --masking inside", 80),
        ("--method hmm-aligned --paper-recipe", 50),
        pytest.param(
            "--method hmm-aligned --aligner giza --rounds 1",
            80,
            marks=pytest.mark.skipif(not shutil.which("GIZA++"), reason="GIZA++ is not on PATH"),
        ),
    ],
)
def test_the_paper_s_methods(run, sample, tmp_path, flags, least):
    run("train", *sample.train, *sample.seed, *flags.split(), "-o", tmp_path / "model")
    assert f1(run, sample, tmp_path / "model", "tgt") > least
    assert any(
        line.startswith("冷却ポンプ\tcooling pump\t")
        for line in run("glossary", tmp_path / "model")
    )


@pytest.mark.parametrize("method", ["joint", "hmm"])
def test_technical_terms_with_no_seed(run, sample, tmp_path, method):
    run("train", *sample.train, "--method", method, "-o", tmp_path / "model")
    assert f1(run, sample, tmp_path / "model") > 60


def test_english_as_the_source(run, sample, tmp_path, write):
    folder = sample.folder
    run(
        "train",
        "--src",
        folder / "train.en",
        "--tgt",
        folder / "train.ja",
        *sample.seed,
        "-o",
        tmp_path / "model",
    )
    line = "Clean the heat exchangers."
    assert run(
        "extract", tmp_path / "model", "--src", write("in", line), "--format", "fairseq", "--plain"
    ) == [f"{line}\t熱交換器"]
    assert "swapped" in run("extract", tmp_path / "model", *sample.test, fails=True)


def test_another_language_pair_as_tokens(run, sample, tmp_path, write):
    english = [s.tgt.lower().replace(".", " .").replace(",", " ,") for s in sample.sentences]
    other = [" ".join(word[::-1] for word in line.split()) for line in english]
    text = [
        "--src",
        write("xx", "\n".join(other)),
        "--tgt",
        write("en", "\n".join(english)),
        "--src-lang",
        "xx",
        "--tgt-lang",
        "en",
    ]
    assert "--tokenized" in run("train", *text, "-o", tmp_path / "model", fails=True)
    seed = "".join(
        json.dumps(
            {
                "src": a,
                "tgt": b,
                "terms": [
                    {"src": " ".join(w[::-1] for w in t.tgt.split()), "tgt": t.tgt} for t in s.terms
                ],
            }
        )
        + "\n"
        for a, b, s in zip(other, english, sample.sentences[:150])
    )
    run("train", *text, "--tokenized", "--seed-data", write("seed", seed), "-o", tmp_path / "model")
    assert any(
        line.startswith("gnilooc pmup\tcooling pump\t")
        for line in run("glossary", tmp_path / "model")
    )


def test_languages_that_nothing_names(run, sample, tmp_path, write):
    english = [s.tgt.lower().replace(".", " .") for s in sample.sentences]
    text = [
        "--src",
        write("a", "\n".join(line[::-1] for line in english)),
        "--tgt",
        write("b", "\n".join(english)),
    ]
    run("train", *text, "--tokenized", "-o", tmp_path / "model")
    run("glossary", tmp_path / "model", "-o", tmp_path / "g.tsv")
    lines = run(
        "constrain",
        "--glossary",
        tmp_path / "g.tsv",
        "--src",
        write("in", "gniraeb eht"),
        "--tokenized",
        "--plain",
    )
    assert lines == ["gniraeb eht\tbearing"]


def test_one_record_for_every_line_in_every_format(run, model, write):
    text = [
        "--src",
        write("ja", "安全弁を\t点検します。\n\n\u2028あ\n"),
        "--tgt",
        write("en", "Inspect the safety valve.\nNothing.\n\n"),
    ]
    assert run("extract", model, *text, "--format", "fairseq") == [
        "安全弁を 点検します。\tsafety valve",
        "",
        "\u2028あ",
    ]
    assert run("extract", model, *text, "--format", "wat") == ["safety valve", "", "", ""]
    first, *rest = map(json.loads, run("extract", model, *text))
    assert first["terms"][0].pop("confidence") > 0.5
    assert first["terms"] == [
        {"src": "安全弁", "tgt": "safety valve", "src_span": [0, 3], "tgt_span": [12, 24]}
    ]
    assert [record["terms"] for record in rest] == [[], []]
    conll = run("extract", model, *text, "--format", "conll")
    assert conll.count("") == 3 and "valve\tNOUN\tI-TERM" in conll
    back = read_labelled(write("out.conll", "\n".join(conll)))
    assert len(back) == 3 and [(t.src, t.tgt) for t in back[0].terms] == [
        ("安全弁", None),
        (None, "safety valve"),
    ]


def test_empty_input(run, model, write):
    assert run("extract", model, "--src", write("a", ""), "--tgt", write("b", "")) == []
    assert len(run("extract", model, "--src", write("a", "\n"), "--tgt", write("b", "\n"))) == 1


def test_the_threshold_trades_recall_for_precision(run, sample, model):
    counts = [
        sum(
            len(s.terms)
            for s in parse_records(run("extract", model, *sample.test, "--threshold", p))
        )
        for p in (0, 0.9, 1)
    ]
    assert counts[0] >= counts[1] > counts[2] == 0


def test_seed_data_as_wat_lists(run, sample, tmp_path, write):
    lists = [
        write(
            side,
            "".join(
                "".join(getattr(t, side) + "\n" for t in s.terms[::step]) + "\n"
                for s in sample.sentences[:150]
            ),
        )
        for side, step in (("src", 1), ("tgt", -1))
    ]
    run(
        "train",
        *sample.train,
        "--seed-data",
        sample.folder / "seed.ja",
        sample.folder / "seed.en",
        *lists,
        "-o",
        tmp_path / "model",
    )
    assert f1(run, sample, tmp_path / "model") > 85


def test_the_mined_glossary(run, model, tmp_path, write):
    def mined(*flags):
        run("glossary", model, "-o", tmp_path / "g.tsv", *flags)
        return {entry.src: entry for entry in reversed(read_glossary(tmp_path / "g.tsv").entries)}

    entry = mined()["冷却ポンプ"]
    assert (
        entry.tgt == "cooling pump"
        and entry.frequency > 100
        and entry.coverage > 0.9
        and "cooling pump" in entry.example_tgt
    )
    kept = mined(
        "--stop-terms",
        write("stop", "Cooling Pump\n"),
        "--known-terms",
        write("known.csv", "ja,en\n制御盤,panel\n"),
        "--min-length",
        3,
        "--min-frequency",
        20,
    )
    assert "安全弁" in kept and not {"冷却ポンプ", "制御盤", "軸受", "集塵機"} & kept.keys()


def test_variants_are_grouped_and_rivals_keep_their_shares(run, sample, tmp_path, write):
    spellings = ["cooling pump", "cooling pumps", "Cooling Pump", "cooling pump", "coolant pump"]
    english = "".join(
        s.tgt.replace("cooling pump", spellings[k % 5]) + "\n"
        for k, s in enumerate(sample.sentences[:900])
    )
    run("train", *sample.train[:3], write("en", english), *sample.seed, "-o", tmp_path / "model")
    run("glossary", tmp_path / "model", "-o", tmp_path / "g.tsv")
    first, second = (e for e in read_glossary(tmp_path / "g.tsv").entries if e.src == "冷却ポンプ")
    assert {first.tgt, *first.variants} == {
        "cooling pump",
        "Cooling Pump",
    } and first.tgt == "cooling pump"
    assert second.tgt == "coolant pump" and 0.1 < second.share < 0.3
    source = ["--src", write("in", "冷却ポンプです。")]
    (line,) = run("constrain", "--glossary", tmp_path / "g.tsv", *source)
    assert set(json.loads(line.split("\t")[1])["term"]) == set(spellings) - {"cooling pumps"}
    assert run("extract", tmp_path / "model", *source, "--format", "fairseq") == [line]


def test_label(run, sample, write):
    pairs = {(t.src, t.tgt) for s in sample.sentences for t in s.terms} | {
        ("ポンプ", "pump"),
        ("位置", "place"),
    }
    glossary = write("g.tsv", "ja\ten\n" + "".join(f"{a}\t{b}\n" for a, b in pairs))
    labelled = parse_records(run("label", "--glossary", glossary, *sample.test))
    assert [set(s.terms) for s in labelled] == [set(s.terms) for s in sample.sentences[900:]]


def test_bad_training_input(run, sample, write, tmp_path):
    def message(*flags):
        return run("train", *flags, "-o", tmp_path / "model", fails=True)

    three, four = write("3", "あ\n" * 3), write("4", "a\n" * 4)
    assert "has 3" in message("--src", three, "--tgt", four) and "has 4" in message(
        "--src", three, "--tgt", four
    )
    assert "no text" in message("--src", write("0", ""), "--tgt", write("00", ""))
    assert "larger corpus" in message("--src", three, "--tgt", write("33", "a\n" * 3))
    assert "line 1: the term 'x'" in message(
        *sample.train,
        "--seed-data",
        write("s.jsonl", '{"src":"a","tgt":"b","terms":[{"src":"x"}]}'),
    )
    assert not (tmp_path / "model").exists()


def test_real_text(run, shared, tmp_path):
    kyoto = shared / "data/kyoto"
    run(
        "train",
        "--src",
        kyoto / "seed.ja",
        "--tgt",
        kyoto / "seed.en",
        "--seed-data",
        kyoto / "seed.jsonl",
        "-o",
        tmp_path / "model",
    )
    run(
        "extract",
        tmp_path / "model",
        "--src",
        kyoto / "dev.ja",
        "--tgt",
        kyoto / "dev.en",
        "-o",
        tmp_path / "out.jsonl",
    )
    scores = json.loads(
        "".join(
            run(
                "score",
                "terms",
                "--gold",
                kyoto / "dev.jsonl",
                "--pred",
                tmp_path / "out.jsonl",
                "--json",
            )
        )
    )
    assert scores["pair"]["f1"] > 50
