"""Which mined rows are enforced, and what the sheet says of it. The text is model-written."""

import csv
import json
import random
import tarfile
from pathlib import Path
from unicodedata import normalize

import pytest

from constraint_extractor import (
    Cache,
    Entry,
    Glossary,
    Settings,
    TermModel,
    Trust,
    constrain,
    extract,
    mine_glossary,
    read_glossary,
    train,
    with_review,
    write_glossary,
)
from constraint_extractor.engines.options import Options
from constraint_extractor.terms.mining.accuracy import Occasions
from constraint_extractor.terms.training import train_from_source


def mined(src, tgt, accuracy, confidence=0.5, frequency=9, **others):
    statistics = {"frequency": frequency, "confidence": confidence, "share": 0.9, "coverage": 0.9}
    return Entry(src, tgt, accuracy=accuracy, **statistics, **others)


ROWS = {
    mined("valve", "vanne", 0.5, frequency=20): "yes: a steady translation",
    mined("valve", "soupape", 0.2): "yes: an accepted alternative",
    mined("valve", "clapet", 0.02, frequency=2): "no: the translation is unsure",
    mined("body corporate", "personne morale", 0.9, 0.01): "yes: a steady translation",
    mined("later date", "date ultérieure", 0.7, 0.01): "no: the translation is unsure",
    mined("Nginx", "Nginx", 0.7, frequency=1): "yes: a steady translation",
    mined("year", "année", 0.95, everyday=True): "no: everyday language",
    mined("pump", "pompe", 0.1, approved=True): "yes: approved",
    mined("pump", "pompage", 0.9): "no: another row overrules it",
    Entry("seal", "joint"): "yes: written by a person",
    Entry("seal", "phoque", banned=True): "no: forbidden or rejected",
}
GLOSSARY = Glossary("en", "fr", list(ROWS))
ENFORCED = {entry[:2] for entry, reason in ROWS.items() if reason.startswith("yes")}


def enforced(entries, trust=None):
    return {entry[:2] for kept in (trust or Trust()).by_source(entries).values() for entry in kept}


def table(file):
    with open(file, encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream, delimiter="\t"))


@pytest.fixture
def sheet(tmp_path):
    write_glossary(tmp_path / "terms.tsv", GLOSSARY)
    return tmp_path / "terms.tsv"


def test_the_sheet_says_which_rows_are_enforced_and_why(sheet):
    header, *rows = table(sheet)
    assert [row[header.index("enforcement")] for row in rows] == list(ROWS.values())
    assert enforced(ROWS) == ENFORCED


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx", "tbx", "utx"])
def test_every_format_keeps_what_decides(tmp_path, suffix):
    write_glossary(tmp_path / f"terms.{suffix}", GLOSSARY)
    glossary = read_glossary(tmp_path / f"terms.{suffix}")
    assert glossary.entries == GLOSSARY.entries and not glossary.note_headings


@pytest.mark.parametrize("heading", ["accuracy", "everyday", "enforcement", "confidence"])
def test_a_deleted_column_changes_nothing(sheet, heading):
    rows = table(sheet)
    column = rows[0].index(heading)
    lines = ("\t".join(row[:column] + row[column + 1 :]) + "\n" for row in rows)
    sheet.write_text("".join(lines), encoding="utf-8")
    assert enforced(read_glossary(sheet).entries) == ENFORCED


def test_decomposed_accents_approve_nothing(sheet):
    sheet.write_text(normalize("NFD", sheet.read_text(encoding="utf-8")), encoding="utf-8")
    assert len(enforced(read_glossary(sheet).entries)) == len(ENFORCED)


def test_approved_only(run, sheet, write):
    source = write("text.en", "The pump has a valve and a seal.\n")
    flags = "--glossary", sheet, "--src", source, "--format", "jsonl"
    (line,) = run("constrain", *flags, "--approved-only")
    assert [term["tgt"] for term in json.loads(line)["terms"]] == ["pompe"]
    assert json.loads(line)["banned"] == ["phoque"]
    assert run("glossary", sheet, "--for", "deepl", "--approved-only") == ["pump\tpompe"]
    assert enforced(ROWS, Options.parse(["--approved-only"]).trust()) == {("pump", "pompe")}


def test_a_coverage_of_0_enforces_everyday_words_too():
    assert ("year", "année") in enforced(ROWS, Trust.at_coverage(0))


@pytest.mark.parametrize(
    ("hits", "uses", "pos", "share"),
    [
        # The counts are of uses as no verb, as a verb, and inside a longer term.
        ([8, 0, 0], [8, 9, 0], "NOUN", 0.9),  # the verbs do not count against the noun
        ([8, 9, 0], [8, 10, 0], "", 0.9),  # one translation serves both
        ([0, 0, 19], [6, 0, 19], "NOUN", 0.45),  # *South* is Corée only in *South Korea*
        ([0, 0, 90], [0, 0, 90], "NOUN", 0.5),  # nothing is known of it by itself
    ],
)
def test_the_uses_that_an_accuracy_is_about(hits, uses, pos, share):
    occasions = Occasions.of("NOUN", hits, uses)
    assert occasions.pos == pos
    assert occasions.share_of_best(hits, is_name=False) == pytest.approx(share, abs=0.01)


@pytest.fixture(scope="module")
def glossary():
    nouns = [("antibody", "anticorps"), ("vaccine", "vaccin"), ("ventilator", "respirateur")]
    places = [("March", "mars"), ("China", "Chine"), ("February", "février")]
    draw, pairs = random.Random(0), []
    for _ in range(200):
        (noun, nom), (place, lieu) = draw.choice(nouns), draw.choice(places)
        verb, verbe = draw.choice([("take", "prenons"), ("have", "avons"), ("make", "faisons")])
        pairs.append((f"We {verb} the {noun} in {place}.", f"Nous {verbe} le {nom} en {lieu}."))
    pairs += [
        ("Nebulizer", "Nébuliseur"),
        ("We have the viral antigen (VA).", "Nous avons le antigène viral (AV)."),
        ("We take the basket in China.", "Nous prenons le panier en Chine."),
    ]
    return mine_glossary(train(pairs, settings=Settings("en", "fr"), cache=Cache(None)))


def test_the_field_s_terms_come_before_dates_and_countries_and_only_they_are_forced(glossary):
    assert {entry.src for entry in glossary.entries[:3]} == {"antibody", "vaccine", "ventilator"}
    (sentence,) = constrain(glossary, ["We take the vaccine in China in March."])
    assert [term.tgt for term in sentence.terms] == ["vaccin"]


def test_a_term_that_occurs_once_needs_good_evidence(glossary):
    once = {entry.src.lower() for entry in glossary.entries if entry.frequency == 1}
    assert {"nebulizer", "viral antigen"} <= once and "basket" not in once


@pytest.mark.parametrize("kind", [0, 1])
def test_known_terms_raise_those_that_keep_the_same_company(kind):
    frames = ["They cast {} today.", "He wears {} outside."]
    kinds = [["fireball", "hex", "curse", "blizzard"], ["gauntlet", "cloak", "helm", "amulet"]]
    lines = [frame.format(word) for frame, words in zip(frames, kinds) for word in words] * 5

    def confidences(known):
        model = train_from_source(lines, settings=Settings("en"), glossary=known, cache=Cache(None))
        return {entry.src: entry.confidence for entry in mine_glossary(model).entries}

    known = Glossary("en", "", [Entry(word, "") for word in kinds[kind][:2]])
    before, after = confidences(None), confidences(known)
    alike, unlike = (after[kinds[k][3]] / before[kinds[k][3]] for k in (kind, 1 - kind))
    assert alike > 1.1 * unlike


def test_a_model_and_a_sheet_of_format_2_enforce_what_they_did(tmp_path):
    with tarfile.open(Path(__file__).parent.parent / "data" / "format-2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    released = json.loads((tmp_path / "enforced.json").read_text(encoding="utf-8"))
    expected = {(src, tgt) for src, translations in released.items() for tgt in translations}
    model, old = TermModel.load(tmp_path / "model"), read_glossary(tmp_path / "terms.tsv")
    write_glossary(tmp_path / "again.tbx", with_review(mine_glossary(model, min_frequency=1), old))
    for each in (mine_glossary(model), old, read_glossary(tmp_path / "again.tbx")):
        assert enforced(each.entries) == expected
    pair = "昨日、制御盤を交換しました。", "We replaced the control panel yesterday."
    (sentence,) = extract(model, [pair])
    assert ("制御盤", "control panel") in {(term.src, term.tgt) for term in sentence.terms}
