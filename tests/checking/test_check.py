import json

import openpyxl
import pytest

from constraint_extractor import Entry, Glossary, Workers, check, cli
from constraint_extractor.checking import audit

GLOSSARY = Glossary(
    "en",
    "de",
    [
        Entry("storage", "Speicher"),
        Entry("valve", "Ventil"),
        Entry("valve", "Ablassventil", banned=True),
        Entry("safety valve", "Sicherheitsventil"),
        Entry("create", "anlegen"),
        Entry("user", "Benutzer"),
        Entry("user", "Anwender"),
        Entry("", "Dings", banned=True),
        Entry("pump", "Pumpe", rejected=True),
    ],
)
LINKED = ("omission", "misaligned")


def findings(*pairs, glossary=GLOSSARY):
    return [
        (f.kind, f.unit, f.term, f.expected, f.found) for f in check(glossary, pairs, skip=LINKED)
    ]


@pytest.mark.parametrize(
    ("src", "tgt"),
    [
        ("Add storage.", "Fügen Sie Speicherressourcen hinzu."),
        ("Create two valves.", "Legen Sie zwei Ventile an."),
        ("Open the safety valve.", "Öffnen Sie das Sicherheitsventil."),
        ("See https://example.org/storage.", "Siehe https://example.org/storage."),
        ("The pump.", "Das Gerät."),
        ("%s of %d", "%2$d: %1$s"),
        ('<img alt="a"/> you &amp; me<br>', '<img alt="b" /> du und ich<br/>'),
        ("One file", "%d Datei"),
        ("E&xit <Name>", "&Beenden <Bezeichnung>"),
    ],
)
def test_no_false_alarm(src, tgt):
    assert findings((src, tgt)) == []


def test_a_short_term_inside_a_longer_one_is_not_reported():
    assert findings(("A safety valve, a safety valve.", "Ein Hahn.")) == [
        ("missing", "1", "safety valve", "Sicherheitsventil", "")
    ]


def test_a_forbidden_term_is_found_even_where_it_holds_the_approved_one():
    assert findings(("The valves.", "Die Ablassventile."), ("It.", "Das Dings.")) == [
        ("forbidden", "1", "valve", "Ventil", "Ablassventile"),
        ("forbidden", "2", "", "", "Dings"),
    ]


def test_a_forbidden_term_inside_the_approved_one_is_not():
    entries = [Entry("安全弁", "safety valve"), Entry("安全弁", "valve", banned=True)]
    pairs = ("安全弁を開く。", "Open the safety valves."), ("安全弁を開け。", "Open the valve.")
    assert [row[:2] for row in findings(*pairs, glossary=Glossary("ja", "en", entries))] == [
        ("missing", "2"),
        ("forbidden", "2"),
    ]


def test_two_listed_translations_may_both_be_used():
    assert not findings(("The user.", "Der Anwender."), ("A user.", "Ein Benutzer."))


def test_a_translation_for_another_part_of_speech_is_no_fault():
    rows = [Entry("spread", "propagation", pos="VERB"), Entry("spread", "propagé")]
    pair = "Slow the spread of it.", "Ralentir sa propagation."
    assert not findings(pair, glossary=Glossary("en", "fr", rows))


def test_japanese_spellings():
    pairs = [("The server.", "サーバーです。")] * 2 + [("A server.", "サーバです。")]
    approved, banned = Entry("server", "サーバー"), Entry("server", "サーバ", banned=True)
    assert findings(*pairs, glossary=Glossary("en", "ja", [approved])) == [
        ("inconsistent", "3", "server", "サーバー", "サーバ")
    ]
    assert findings(*pairs, glossary=Glossary("en", "ja", [banned])) == [
        ("forbidden", "3", "server", "", "サーバ")
    ]
    log = Glossary("en", "ja", [Entry("log", "ログ")])
    assert [row[0] for row in findings(("The log.", "カタログです。"), glossary=log)] == ["missing"]


@pytest.mark.parametrize(
    ("src", "tgt", "expected", "found"),
    [
        ("Hello, %s and %s!", "Hallo, %s!", "%s", ""),
        ("Hello!", "Hallo, {name}!", "", "{name}"),
        ("<b>Hello</b>", "<b>Hallo", "</b>", ""),
        ("<b><i>Hello</i></b>", "<b><i>Hallo</b></i>", "</b>", "</b>"),
        ("<b>Hello</b>", "</b>Hallo<b>", "</b>", "</b>"),
        ("Run ``ls``.", "Starten Sie ls.", "``ls``", ""),
        ("See https://a.org/b.", "Siehe dort.", "https://a.org/b", ""),
        ("E&xit", "Beenden", "&x", ""),
    ],
)
def test_markup(src, tgt, expected, found):
    assert findings((src, tgt)) == [("markup", "1", expected, expected, found)]


def test_many_batches_give_the_same_as_one(monkeypatch):
    pairs = [
        ("The user, %s.", "Der Anwender."),
        ("Storage.", ""),
        ("A user valve.", "Benutzer"),
    ] * 9
    whole = check(GLOSSARY, pairs, workers=Workers(1))
    monkeypatch.setattr(audit, "BATCH_UNITS", 4)
    assert len(whole) == 27 and check(GLOSSARY, pairs, workers=Workers(1)) == whole


def test_the_command(write, tmp_path, capfd):
    glossary = write("g.csv", "en,de\nvalve,Ventil\n")
    src = write("a.en", "The valve.\n=The valve.\n")

    def status(tgt, *flags):
        given = ["--glossary", glossary, "--src", src, "--tgt", write("a.de", tgt), *flags]
        return cli.main(["check", *map(str, given)])

    assert status("Das Ventil.\nDas Ventil.\n") == 0 and not capfd.readouterr().out
    bad = "Das Ventil.\n=Der Hahn.\x1b\n"
    assert status(bad) == 3
    assert capfd.readouterr().out == (
        f"{tmp_path}/a.de:2: missing: 'valve' should be 'Ventil' [=The valve. → =Der Hahn.\\x1b]\n"
    )
    assert status(bad, "--json") == 3
    (finding,) = json.loads(capfd.readouterr().out)["findings"]
    assert (finding["unit"], finding["term"], finding["expected"]) == ("2", "valve", "Ventil")
    assert status(bad, "-o", tmp_path / "found.xlsx") == 3
    _, row = openpyxl.load_workbook(tmp_path / "found.xlsx").active.rows
    assert (row[0].value, row[-2].value, row[-2].data_type) == ("missing", "=The valve.", "s")
