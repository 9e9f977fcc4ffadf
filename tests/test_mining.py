"""Mining with no labels. The sentences here are model-written."""

import json
import random
import runpy
from dataclasses import replace

import numpy as np
import pytest

from constraint_extractor import (
    Cache,
    Entry,
    Glossary,
    Settings,
    Workers,
    extract,
    label,
    mine_glossary,
    read_glossary,
    train,
    workers,
)
from constraint_extractor.corpus.side import analyse
from constraint_extractor.languages.language import Language
from constraint_extractor.terms.mining.keys import Pieces, RunKeys
from constraint_extractor.terms.mining.phrases import LONGEST_TRANSLATION
from constraint_extractor.terms.mining.projection import _best_spans
from constraint_extractor.terms.mining.spelling import join_words
from constraint_extractor.terms.mining.text import Text

FRAMES = [
    ("Delete the {0}.", "{0}を削除します。"),
    ("The {0} is stored in the {1}.", "{0}は{1}に保存されます。"),
    ("Check all the {0}s.", "すべての{0}を確認します。"),
    ("Yesterday, we added a {0} to the {1}.", "昨日、{1}に{0}を追加しました。"),
    ("The {0} has no {1}.", "{0}には{1}がありません。"),
    ("Copy the {0} before the {1}.", "{1}の前に{0}をコピーします。"),
]
TERMS = [
    *[("function", "関数"), ("value", "値"), ("string", "文字列"), ("file", "ファイル")],
    *[("user", "ユーザ"), ("user", "ユーザ"), ("user", "ユーザー"), ("administrator", "管理者")],
    *[("security group", "セキュリティグループ"), ("virtual machine", "仮想マシン")],
    *[("table", "表"), ("table", "テーブル"), ("module", "モジュール"), ("Nginx", "Nginx")],
    *[("Nginx", "Nginx"), ("Nginx", "Nginx"), ("variable", "変数"), ("key", "鍵")],
]
EN_JA = Settings("en", "ja")


@pytest.fixture(scope="module")
def memory():
    draw, pairs = random.Random(0), []
    while len(pairs) < 800:
        (en, ja), terms = draw.choice(FRAMES), draw.sample(TERMS, 2)
        if terms[0][0] != terms[1][0]:
            english, japanese = zip(*terms)
            pairs.append((en.format(*english), ja.format(*japanese)))
    return pairs


def rows_of(pairs, settings=EN_JA, **options):
    return mine_glossary(train(pairs, settings=settings, cache=Cache(None), **options)).entries


@pytest.fixture(scope="module")
def unlabelled(memory):
    return train(memory, settings=EN_JA, cache=Cache(None))


@pytest.fixture(scope="module")
def rows(unlabelled):
    return mine_glossary(unlabelled).entries


def files(write, pairs):
    en, ja = ("".join(f"{line}\n" for line in side) for side in zip(*pairs))
    return "--src", write("m.en", en), "--tgt", write("m.ja", ja)


def test_every_steady_term_has_a_row_however_common_its_word(rows):
    nouns = {(entry.src, entry.tgt) for entry in rows if entry.pos == "NOUN"}
    assert nouns >= set(TERMS)
    assert {entry.src for entry in rows[:8]} <= {"yesterday", *dict(TERMS)}


def test_either_language_may_be_the_source(memory):
    found = rows_of([(ja, en) for en, ja in memory], Settings("ja", "en"))
    assert {(entry.tgt, entry.src) for entry in found} >= set(TERMS)


def test_rows_are_in_dictionary_form_with_a_part_of_speech(rows):
    pairs = [(entry.src, entry.tgt) for entry in rows]
    assert len(set(pairs)) == len(pairs)
    assert not {f"{src}s" for src, _ in TERMS if src.islower()} & {entry.src for entry in rows}
    assert ("store", "保存", "VERB") in {(entry.src, entry.tgt, entry.pos) for entry in rows}


def test_counts_and_shares_are_of_the_corpus_and_show_both_spellings(memory, rows):
    targets = [ja for en, ja in memory if "user" in en]
    long = sum("ユーザー" in ja for ja in targets)
    short, full = (entry for entry in rows if entry.src == "user")
    assert (short.tgt, short.frequency) == ("ユーザ", len(targets) - long)
    assert (full.tgt, full.frequency) == ("ユーザー", long)
    assert full.share == pytest.approx(long / len(targets), abs=0.01)


def test_an_untranslated_term_is_marked_and_not_at_the_top(rows):
    (marked,) = (entry for entry in rows if entry.untranslated)
    assert marked.src == "Nginx" and marked.frequency >= max(e.frequency for e in rows[:12])
    assert rows[0] != marked


def test_untranslated_units_count_for_nothing(memory, rows):
    mixed = [pair for en, ja in memory for pair in ((en, ja), (en, ""), (en, f" {en}"))]
    assert rows_of(mixed) == rows


def test_shards_and_workers_change_no_count(memory, rows, monkeypatch):
    monkeypatch.setattr(workers, "BATCH_LINES", 400)
    monkeypatch.setattr(Workers, "_local_pool", lambda self, _: workers.ThreadPoolExecutor(2))
    found = rows_of(memory, workers=Workers(2))
    assert found == rows_of(memory, workers=Workers(1))
    counts = [{e[:2]: e.frequency for e in each if e[:2] in TERMS} for each in (found, rows)]
    assert counts[0] == counts[1]


def test_markup_is_not_mined(memory):
    def marked(text, k):
        return [":func:`open` {}", "%s {}", "<b>{}</b>", "{} https://example.org/a"][k % 4].format(
            text
        )

    pairs = [(marked(en, k), marked(ja, k)) for k, (en, ja) in enumerate(memory)]
    pairs += [
        ("Cu_t", "切り取り(_T)"),
        ("Open the security <b>group</b>.", "セキュリティグループを開く。"),
    ] * 5
    found = rows_of(pairs)
    words = {word for entry in found for word in f"{entry.src} {entry.tgt}".split()}
    assert not words & {"func", "s", "b", "T", "example"} and not set("%<>_:`/") & set(
        "".join(words)
    )
    assert {entry[:2] for entry in found} >= {*TERMS, ("cut", "切り取り")}


def test_paired_extraction_with_no_labels(unlabelled):
    pair = "The function has no security group.", "関数にはセキュリティグループがありません。"
    (sentence,) = extract(unlabelled, [pair])
    assert [(t.src, t.tgt) for t in sentence.terms] == [TERMS[0], TERMS[8]]


@pytest.mark.parametrize("given_as", ["glossary", "partial seed", "seed that does not say so"])
def test_known_terms_are_a_sample(memory, rows, given_as):
    known = Glossary("en", "ja", [Entry("key", "鍵"), Entry("module", "モジュール")])
    seed = list(label(known, memory))
    if given_as != "partial seed":
        seed = [replace(sentence, partial=False) for sentence in seed]
    found = rows_of(memory, **{"glossary": known} if given_as == "glossary" else {"seed": seed})
    assert {entry[:2] for entry in found} == {entry[:2] for entry in rows}
    confidence = {entry.src: entry.confidence for entry in reversed(found)}
    with_none = next(entry.confidence for entry in rows if entry.src == "function")
    assert confidence["key"] > 0.8 and confidence["function"] > 0.7 * with_none


def test_a_fully_labelled_seed_says_what_is_no_term(sample):
    pairs = [(s.src, s.tgt) for s in sample.sentences]
    with_seed, without = (
        {e.src: e.confidence for e in rows_of(pairs, Settings(), seed=seed)}
        for seed in (sample.sentences[:150], None)
    )
    assert with_seed["位置"] < min(without["位置"], 0.2) and with_seed["安全弁"] > 0.5


def test_train_says_what_it_read_skipped_and_found(memory, write, tmp_path, capfd):
    from constraint_extractor.cli import main

    known = write("known.tsv", "en\tja\nkey\t鍵\nzebra\t\n")
    given = files(write, [*memory, ("Nginx", "Nginx"), ("Not yet.", "")])
    assert not main(list(map(str, ["train", *given, "--glossary", known, "-o", tmp_path / "m"])))
    said = capfd.readouterr().err
    assert "learnt from 800 translated pairs; skipped 1 whose target repeats the source" in said
    assert "1 of the known terms" in said and "source terms" in said and "out of step" not in said


def test_candidates_from_the_source_alone(memory, run, write, tmp_path):
    source = write("m.en", "".join(f"{en}\n" for en, _ in memory) + "Restart the load balancer.\n")
    run("train", "--src", source, "--src-lang", "en", "-o", tmp_path / "m")
    run("glossary", tmp_path / "m", "-o", tmp_path / "g.tsv")
    entries = read_glossary(tmp_path / "g.tsv", keep_untranslated=True).entries
    assert {entry.tgt for entry in entries} == {""}
    assert {entry.src for entry in entries[:20]} >= {src for src, _ in TERMS}
    assert "load balancer" in {entry.src for entry in entries}
    (line,) = run("extract", tmp_path / "m", "--src", write("new", "Open the virtual machines."))
    assert [term["src"] for term in json.loads(line)["terms"]] == ["virtual machines"]


def test_a_corpus_that_is_off_by_one_from_half_way(memory, caplog):
    english, japanese = map(list, zip(*memory))
    del japanese[400]
    rows_of([("", "")] * 100 + list(zip(english, japanese)))
    place = caplog.text.partition("out of step from about pair ")[2]
    assert 495 <= int(place.split()[0]) <= 515 and "to the end" in place


def test_a_run_that_is_out_of_step_does_not_count_against_a_term(memory):
    english, japanese = map(list, zip(*memory))
    japanese[200:600] = japanese[201:601]
    model = train(zip(english, japanese), settings=Settings("en", "ja"), cache=Cache(None))
    left_out = int(model.history["summary"][0].partition("left out ")[2].split()[0])
    best = mine_glossary(model).entries[0]
    assert 380 <= left_out <= 420 and best.coverage > 0.9


@pytest.mark.parametrize(
    ("tag", "text", "pos", "listed"),
    [
        ("en", "the safety valves", "NOUN", "safety valve"),
        ("en", "the points of view", "NOUN", "point of view"),
        ("en", "the floating IPs", "NOUN", "floating IP"),
        ("ja", "を開き", "VERB", "開く"),
        ("de", "den virtuellen Maschinen", "NOUN", "virtuelle Maschine"),
        ("de", "den regulären Ausdrücken", "NOUN", "regulärer Ausdruck"),
        ("de", "des aktuellen Dokuments", "NOUN", "aktuelles Dokument"),
        ("de", "der ersten Spalte", "NOUN", "erste Spalte"),
        ("de", "den externen Daten", "NOUN", "externe Daten"),
        ("de", "die ausgewählten", "ADJ", "ausgewählt"),
        ("fr", "les feuilles actives", "NOUN", "feuille active"),
        ("fr", "les barres d'outils", "NOUN", "barre d'outils"),
        ("fr", "les mises", "NOUN", "mise"),
        ("fr", "les savons", "NOUN", "savon"),
        ("es", "las páginas principales", "NOUN", "página principal"),
        ("ru", "в диалоговом окне", "NOUN", "диалоговое окно"),
        ("ru", "на текущей странице", "NOUN", "текущая страница"),
        ("ru", "на боковой панели инструментов", "NOUN", "боковая панель инструментов"),
        ("ru", "из нижних колонтитулов", "NOUN", "нижний колонтитул"),
    ],
)
def test_the_dictionary_form_of_a_phrase(tag, text, pos, listed):
    language = Language.of(tag)
    analysed = Text(analyse(language.analyser, [text]), language)
    (words,) = analysed.words(np.array([1]), np.array([len(analysed)]))
    assert join_words(words, analysed.grammar.dictionary_form(words, pos, {})) == listed


def test_a_run_s_key_does_not_depend_on_how_it_is_cut():
    runs = RunKeys(Pieces.of("x\0デ\0ータ\0\0ベース\0データベース\0ベースデータ\0"))
    in_pieces, whole, turned = runs.sums(np.array([1, 5, 6]), np.array([5, 6, 7]))
    assert in_pieces == whole != turned


@pytest.mark.parametrize("seed", range(20))
def test_the_best_span_against_trying_every_one(seed):
    draw, size = np.random.default_rng(seed), 14
    link_tgt, strength = draw.choice(size, 4, replace=False), draw.uniform(0.1, 1, 4)
    pulled = np.bincount(link_tgt, strength, size)
    weight = pulled + draw.uniform(0, 0.5, size)
    start_cost, end_cost = draw.choice([0, 0.2, np.inf], (2, size))
    joins_last = np.r_[False, draw.random(size - 1) < 0.9, False]
    scores = {(0, 0): 0.0}
    for start in range(pulled.argmax() + 1):
        for end in range(pulled.argmax() + 1, min(start + LONGEST_TRANSLATION, size) + 1):
            if joins_last[start + 1 : end].all():
                shared, costs = pulled[start:end].sum(), start_cost[start] + end_cost[end - 1]
                scores[start, end] = shared / (4 + weight[start:end].sum() + 2 * costs - shared)

    spans, consistency = np.zeros((2, 1), np.int64), np.zeros(1)
    phrase = np.array([0]), np.array([4]), np.array([4.0]), np.array([2.0])
    target = weight, start_cost, end_cost, joins_last, np.zeros(size)
    _best_spans(*phrase, link_tgt, strength, *target, spans, consistency)
    assert tuple(spans[:, 0]) == max(scores, key=scores.get)
    assert consistency[0] == pytest.approx(max(scores.values()))


def test_a_real_memory(run, shared, tmp_path):
    memories = shared / "data" / "memories"
    memory, terms = memories / "openstack.en-ja.tsv.xz", memories / "openstack-terms.en-ja.tsv"
    run("train", "--corpus", memory, "-o", tmp_path / "m")
    run("glossary", tmp_path / "m", "-o", tmp_path / "g.tsv")
    recall = runpy.run_path(str(shared / "termbase_recall.py"))["recall"]
    whole, first, _, size = recall(tmp_path / "g.tsv", memory, terms)
    assert whole > 85 and first > 70 and size <= 3600
