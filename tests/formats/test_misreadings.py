"""Glossaries as real tools and people write them: read rightly, and visibly, or refused."""

import logging

import pytest
from lxml import etree

from constraint_extractor import (
    Entry,
    Glossary,
    InputError,
    Wanted,
    constrain,
    read_glossary,
    with_review,
    write_glossary,
)

TOLGEE = """term,description,translatable,casesensitive,abbreviation,forbidden,de,fr
invoice,A bill,Yes,No,No,No,Rechnung,facture
Blue Harbor,Our name,No,Yes,No,No,,
"""
MULTITERM = """<?xml version="1.0" encoding="UTF-16"?>
<mtf><conceptGrp><concept>1</concept>
  <transacGrp><transac type="origination">a</transac><date>2020-01-01</date></transacGrp>
  <descripGrp><descrip type="Subject">hydraulics</descrip>
    <descripGrp><descrip type="Source">a manual</descrip></descripGrp></descripGrp>
  <languageGrp><language type="English" lang="EN-US"/><termGrp><term>valve</term>
    <descripGrp><descrip type="Part of Speech">noun</descrip></descripGrp></termGrp></languageGrp>
  <languageGrp><language type="German" lang="DE"/>
    <termGrp><term>Hahn</term><descripGrp><descrip type="Status">Forbidden</descrip></descripGrp></termGrp>
    <termGrp><term>Ventil</term><descripGrp><descrip type="Gender">n</descrip></descripGrp></termGrp>
  </languageGrp></conceptGrp>
<conceptGrp><concept>2</concept><languageGrp><language type="English" lang="EN-US"/>
  <termGrp><term>Blue Harbor</term><descripGrp><descrip type="Do Not Translate">Yes</descrip></descripGrp></termGrp>
</languageGrp></conceptGrp></mtf>"""


def pairs(file, *languages, **options):
    return [entry[:2] for entry in read_glossary(file, Wanted(*languages), **options).entries]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (
            "en,de/Safety Valve,Sicherheitsventil/Pressure Gauge,Manometer/Inlet,Einlass",
            "en,de/safety valve,Sicherheitsventil/pressure gauge,Manometer/inlet,Einlass",
        ),
        (
            "en,de/SAFETY VALVE,SICHERHEITSVENTIL/RED BUTTON,ROTER KNOPF/DNS SERVER,DNS-SERVER/IT,EDV",
            "en,de/safety valve,Sicherheitsventil/red button,roter Knopf/DNS server,DNS-Server/IT,EDV",
        ),
        (
            "en,de/Save,Speichern/Company,Unternehmen/Life,Leben/Red Button,Roter Knopf",
            "en,de/save,speichern/company,Unternehmen/life,Leben/red button,roter Knopf",
        ),
        (
            "en,fr/Safety Valve,Soupape De Sécurité/Solenoid Valve,Électrovanne/Inlet,Entrée"
            "/Bank Of England,Banque D'Angleterre/OpenStack Image,Image OpenStack/PDF File,Fichier PDF",
            "en,fr/safety valve,soupape de sécurité/solenoid valve,électrovanne/inlet,entrée"
            "/bank of England,banque d'Angleterre/OpenStack image,image OpenStack/PDF file,fichier PDF",
        ),
        (  # each side is judged by itself
            "en,fr/safety valve,Soupape De Sécurité/inlet,Entrée",
            "en,fr/safety valve,soupape de sécurité/inlet,entrée",
        ),
        (  # among rows with one capital, more of them set a row apart
            "ja,en/安全弁,Safety valve/圧力計,Pressure gauge/入口管,Inlet pipe/世界銀行,World Bank",
            "ja,en/安全弁,safety valve/圧力計,pressure gauge/入口管,inlet pipe/世界銀行,World Bank",
        ),
        (
            "en,ru/Safety Valve,Предохранительный Клапан/Moscow Time,Время Москвы/Inlet,Вход",
            "en,ru/safety valve,предохранительный клапан/Moscow time,время Москвы/inlet,вход",
        ),
    ],
    ids=range(7),
)
def test_the_capitals_of_a_whole_column_do_not_count(write, typed, meant):
    typed, meant = (write(f"{k}.csv", t.replace("/", "\n")) for k, t in enumerate((typed, meant)))
    assert pairs(typed) == pairs(meant, as_typed=True)


@pytest.mark.parametrize(
    "rows",
    [
        "en,fr/valve,soupape/inlet,entrée/Windows,Windows NT/Blue Harbor,Port Bleu",
        "en,fr/Safety Valve,Soupape De Sécurité",  # there is nothing to compare it with
        "en,fr/WHO,OMS/AIDS,SIDA/LED,DEL",
        "ja,en/明治天皇,Emperor Meiji/清水寺,Kiyomizu Temple/御所,Imperial Palace",
        "en,fr,pos/Blue Harbor,Port Bleu,proper noun/Red Cross,Croix Rouge,proper noun",
        "en,fr,case sensitive/Blue Harbor,Port Bleu,yes/Red Cross,Croix Rouge,yes",
    ],
    ids=range(6),
)
def test_capitals_that_set_a_row_apart_count(write, rows):
    file = write("g.csv", rows.replace("/", "\n"))
    assert pairs(file) == pairs(file, as_typed=True)


def test_each_glossary_is_judged_alone_and_converted_as_it_is(write, run, tmp_path):
    typed = write("a.csv", "en,de\nSafety Valve,Sicherheitsventil\nInlet,Einlass\n")
    plain = write("b.csv", "en,de\npump,Pumpe\npipe,Rohr\nWindows,Fenster-OS\n")
    (found,) = constrain(read_glossary([typed, plain]), ["Open the safety valves and the windows."])
    assert [term.tgt for term in found.terms] == ["Sicherheitsventil"]
    run("glossary", typed, "-o", tmp_path / "c.tbx")
    assert pairs(tmp_path / "c.tbx", as_typed=True)[0][0] == "Safety Valve"


@pytest.mark.parametrize(
    "rows",
    [
        "source,target,tgt_lng/invoice,Rechnung,de/invoice,facture,fr",
        "source,target,tgt_lng/invoice,facture,fr/invoice,Rechnung,",
        "Language,Term,Translation/French,invoice,facture/German,invoice,Rechnung",
        "id,sourceLang,targetLang,sourceString,targetString/1,en,fr-FR,invoice,facture/2,en,de-DE,invoice,Rechnung",
        "source_language,target_language,source,target/de,en,Rechnung,invoice/de,fr,Rechnung,facture",
        "en,target,locale/invoice,Rechnung,de/invoice,Faktura,de-CH",
        "Wort,Bedeutung,von,nach/invoice,Rechnung,EN,DE/invoice,facture,EN,FR",
    ],
    ids=range(7),
)
def test_rows_that_name_their_languages(write, rows):
    assert pairs(write("g.csv", rows.replace("/", "\n")), "en", "de") == [("invoice", "Rechnung")]


def test_several_target_languages_need_a_flag(write):
    file = write("g.csv", "source,target,tgt_lng\ninvoice,Rechnung,de\ninvoice,facture,fr\n")
    for wanted in (Wanted(), Wanted("en", "ja")):
        with pytest.raises(InputError, match="its languages are de, fr; name"):
            read_glossary(file, wanted)


def test_the_official_glossary_of_tico_19(shared):
    glossary = read_glossary(shared / "data/errors/tico19-google.en-fr.csv")
    assert (glossary.src_lang, glossary.tgt_lang) == ("en", "fr") and len(glossary.entries) > 300
    assert glossary.entries[0] == Entry("contagious", "contagieux", pos="ADJ")


def test_tolgee(write):
    file = write("g.csv", TOLGEE)
    assert pairs(file, "en", "fr") == [("invoice", "facture"), ("Blue Harbor", "Blue Harbor")]
    assert pairs(file, "de", "en") == [("Rechnung", "invoice"), ("Blue Harbor", "Blue Harbor")]
    assert pairs(file, "de", "fr") == [("Rechnung", "facture")]
    for wanted in (Wanted(), Wanted("en")):
        with pytest.raises(InputError, match="--src-lang and --tgt-lang"):
            read_glossary(file, wanted)


def tbx(attributes, inside):
    term = '<langSet xml:lang="en"><tig><term>Blue Harbor</term></tig></langSet>'
    return f"<martif><text><body><termEntry {attributes}>{inside}{term}</termEntry></body></text></martif>"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.csv", "en,de,translatable\nBlue Harbor,,no\n"),
        ("g.csv", "en,de,Do not translate\nBlue Harbor,,x\n"),
        ("g.csv", 'source,target,flags\nBlue Harbor,,"terminology, read-only"\n'),
        ("g.tbx", tbx('weblate-flags="read-only"', "")),
        ("g.tbx", tbx("", '<descrip type="Translation needed">No</descrip>')),
        (
            "g.xlf",
            '<xliff><file source-language="en" target-language="de"><trans-unit><source>Blue Harbor</source><target>Blue Harbor</target></trans-unit></file></xliff>',
        ),
    ],
    ids=range(6),
)
def test_a_term_that_stays_as_it_is(write, name, content):
    assert pairs(write(name, content), "en", "de") == [("Blue Harbor", "Blue Harbor")]


@pytest.mark.parametrize("name", ["export.xml", "export.mtf"])
def test_multiterm(write, name):
    glossary = read_glossary(write(name, MULTITERM, "utf-16"))
    assert glossary.entries == [
        Entry("valve", "Hahn", banned=True, pos="NOUN"),
        Entry("valve", "Ventil", pos="NOUN"),
        Entry("Blue Harbor", "Blue Harbor"),
    ]
    notes = (("Subject", "hydraulics"), ("Source note", "a manual"), ("Gender (DE)", "n"))
    assert list(glossary.rows())[1][1].notes == notes


@pytest.mark.parametrize("columns", [("Begriff", "fachwort"), ("C", "b"), ("3", "2")])
def test_the_user_names_the_columns(write, columns):
    header = "Nr,Fachwort,Begriff,Rest\n" if len(columns[0]) > 1 else ""
    file = write("g.csv", f"{header}a,Ventil,valve,old\nb,Pumpe,pump,new\n")
    assert pairs(file, "en", "de", columns=columns) == [("valve", "Ventil"), ("pump", "Pumpe")]


def test_named_columns_must_be_in_one_of_the_glossaries(write):
    odd, usual = (
        write("a.csv", "aa1,bb1,cc1\nx,valve,Ventil\n"),
        write("b.csv", "en,de\npump,Pumpe"),
    )
    assert len(pairs([odd, usual], "en", "de", columns=("bb1", "cc1"))) == 2
    with pytest.raises(InputError, match="no columns bb1 and cc1; it begins: en, de"):
        pairs(usual, columns=("bb1", "cc1"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("key,from,to,a,b\n" + "".join(f"{k},en,fr,w{k},m{k}\n" for k in range(4)), "all say"),
        ("".join(f"word{'s' * k},noun\n" for k in range(21)), "only 1 different target"),
        ("source,target\nvalve,de\npump,fr\npipe,de\n", "codes of languages"),
    ],
    ids=range(3),
)
def test_a_glossary_that_cannot_be_meant(write, content, cause):
    with pytest.raises(InputError, match=f"cannot be a glossary: .*{cause}.*--glossary-columns"):
        read_glossary(write("g.csv", content), Wanted("en", "fr"))


@pytest.mark.parametrize("command", ["constrain", "label", "check", "report"])
def test_a_command_shows_what_it_read_and_found(write, run, caplog, command):
    caplog.set_level(logging.INFO)
    glossary = write("g.csv", "id,German,English\n1,Ventil,valve\n2,Pumpe,pump\n")
    memory = write("m.tsv", "en\tde\nOpen the valve.\tÖffnen Sie das Ventil.\n")
    run(command, "--glossary", glossary, "--corpus", memory, "--threads", 1)
    read = "read en from column C 'English' and de from column B 'German', as in 'valve' = 'Ventil'"
    assert read in caplog.text and "found 1 of the glossary's 2 terms" in caplog.text


SHEET = """en,de,pos,status,domain,reviewer,note,a: b
valve,Ventil,,,hydraulics,Ann,see: the manual,1
valve,Klappe,noun,,anatomy,Bob,"two
lines",
valve,Ventil,,approved,music,,frequency: low,
valve,Hahn,,forbidden,,Cy,,
despite,trotz,preposition,,,,plain,
Paris,Paris,proper noun,rejected,,,,
"""


@pytest.mark.parametrize("version", [2, 3])
def test_each_row_keeps_its_cells_through_tbx(write, tmp_path, version):
    before = read_glossary(write("g.csv", SHEET))
    write_glossary(tmp_path / "g.tbx", before, version)
    write_glossary(tmp_path / "back.csv", read_glossary(tmp_path / "g.tbx"))
    rows = [
        sorted((entry, sorted(annotation.notes)) for entry, annotation in glossary.rows())
        for glossary in (before, read_glossary(tmp_path / "back.csv"))
    ]
    assert rows[0] == rows[1]
    classes = etree.parse(tmp_path / "g.tbx").xpath("//*[@type='partOfSpeech']/text()")
    assert set(classes) == {"noun", "other"} | ({"properNoun"} if version == 2 else set())


@pytest.mark.parametrize("name", ["g.csv", "g.tbx"])
def test_a_part_of_speech_stays_as_it_was_edited(tmp_path, name):
    rows = [Entry(word, word.title(), False, 5, 0.9, 1.0, 1.0, pos="NOUN") for word in ("a", "b")]
    edited = [rows[0]._replace(pos=""), rows[1]._replace(pos="preposition")]
    write_glossary(tmp_path / name, Glossary("en", "de", edited))
    merged = with_review(Glossary("en", "de", rows), read_glossary(tmp_path / name))
    assert merged.entries == edited


def test_a_review_is_not_replaced_by_another_glossary(write, run, tmp_path):
    master, source = tmp_path / "master.xlsx", write("a.csv", "en,de,status\nvalve,Hahn,forbidden")
    run("glossary", source, "-o", master)
    other = write("other.csv", "en,de\npump,Pumpe\n")
    assert "would be lost" in run("glossary", other, "-o", master, fails=True)
    run("glossary", write("a.csv", "en,de\nvalve,Ventil\n"), "-o", master)  # made again
    assert pairs(master) == [("valve", "Ventil")]
