"""`check` with no glossary. The sentences are model-written."""

import json
import random

import openpyxl
import pytest

from constraint_extractor import Entry, Glossary, InputError, check, cli, constrain, read_corpus
from constraint_extractor.sample import make_sample


def kinds(src, tgt, target="de", source="en"):
    return [finding.kind for finding in check(None, [(src, tgt)], languages=(source, target))]


@pytest.mark.parametrize(
    ("src", "tgt", "target", "kind"),
    [
        ("Take 2.5 mg daily.", "Nehmen Sie täglich 25 mg.", "de", "number"),
        ("Take 50 µg daily.", "Nehmen Sie täglich 50 mg.", "de", "number"),
        ("It costs $20.", "Es kostet 20 €.", "de", "number"),
        ("Store at -20 °C.", "Bei 20 °C lagern.", "de", "number"),
        ("For ages ≥ 12.", "Für ein Alter ≤ 12.", "de", "number"),
        ("It cost $648 million.", "Cela a coûté 648 milliards $.", "fr", "number"),
        ("See subsection (1).", "Voir le paragraphe (4).", "fr", "number"),
        ("Do not take it with milk.", "Nehmen Sie es mit Milch ein.", "de", "omission"),
        (
            "Keep the bottle out of the sun.",
            "Keep the bottle out of the sun.",
            "de",
            "untranslated",
        ),
        ("Keep it closed.", "", "de", "untranslated"),
        (
            "Shake it, and keep the bottle out of the reach of children.",
            "Schütteln Sie es, and keep the bottle out of the reach of children.",
            "de",
            "untranslated",
        ),
        ("%s has %d items", "%d Einträge hat %s", "de", "markup"),
        ("%n files", "Dateien", "de", "markup"),
        ("{n, plural, one {Vote} other {Votes}}", "{n, plural, one {Stimme}}", "de", "markup"),
        ("{n, plural, other {# votes}}", "{n, plural, other {Stimmen}}", "de", "markup"),
        (
            "{n, plural, other {Votes}}",
            "{n, plural, eins {Stimme} other {Stimmen}}",
            "de",
            "markup",
        ),
        ("{n, plural, other {Votes}}", "{n, Plural, other {Stimmen}}", "de", "markup"),
        (
            "{n, plural, other {Votes}}",
            "{n, plural, one {{x} Stimme} other {Stimmen}}",
            "de",
            "markup",
        ),
    ],
)
def test_a_fault(src, tgt, target, kind):
    assert set(kinds(src, tgt, target)) == {kind}


@pytest.mark.parametrize(
    ("src", "tgt", "target"),
    [
        ("It weighs 1,250.5 kg.", "Es wiegt 1.250,5 kg.", "de"),
        ("We close at 9 pm.", "Wir schließen um 21 Uhr.", "de"),
        ("Take 3 tablets.", "Nehmen Sie drei Tabletten.", "de"),
        ("It has 30,000 members.", "会員は3万人です。", "ja"),
        ("It is not safe.", "Es ist unsicher.", "de"),
        ("OpenStack", "OpenStack", "de"),
        ("nova-api --verbose", "nova-api --verbose", "ja"),
        (
            "{n, plural, one {Vote} other {Votes}}",
            "{n, plural, one {Stimme} other {Stimmen}}",
            "de",
        ),
        (
            "{n, plural, =0 {Empty} one {# file in {d}} other {# files in {d}}}",
            "{n, plural, one {# plik w {d}} few {# pliki w {d}} other {# plików w {d}}}",
            "pl",
        ),
        ("%d day", "يوم واحد", "ar"),
        ("%d days", "%Id أيام", "ar"),
        ("%.1f kB", "%I.1f ك.بايت", "ar"),
        ("Save 5% today", "Bugün %5 tasarruf edin", "tr"),
        ("{{ max }} colour.|{{ max }} colours.", "{{ max }} renk.", "tr"),
        ("%d of %s in 1 second", "%2$s: %1$d in 1 Sekunde", "de"),
        ("%d %B %Y", "%Y年%m月%e日", "ja"),
        ('<x id="B" equiv-text="&lt;b&gt;"/>Open it', '<x id="B"/>Öffnen', "de"),
    ],
)
def test_no_fault(src, tgt, target):
    assert kinds(src, tgt, target) == []


def test_a_placeholder_between_percent_signs_is_not_translated():
    assert set(kinds("In %hours% hours", "In %Stunden% Stunden")) == {"markup"}


@pytest.mark.parametrize(
    ("target", "term", "text", "other"),
    [
        ("ar", "ملف", "احفظ ملفك.", "احفظ العمل."),
        ("he", "שרת", "שגיאה בשרת.", "שגיאה בשירות."),
        ("tr", "veritabanı", "Veritabanına yaz", "Verilere yaz"),
        ("tr", "istemci", "İstemci", "İşlemci"),
        ("fi", "tiedosto", "asetustiedosto", "tiedotus"),
        ("fi", "osoite", "osoitteessa", "osio"),
        ("hu", "fájl", "fájlnév", "fájdalom"),
        ("cs", "adresní řádek", "adresního řádku", "adresní kniha"),
        ("pl", "zakładka", "lista zakładek", "lista założeń"),
        ("vi", "khóa", "Khoá", "Khoa"),
        ("de", "Schlüssel", "Der Schl&uuml;ssel", "Die Sch&uuml;ssel"),
        ("de", "DNS-Konfiguration", "D&NS-Konfiguration", "&Konfiguration"),
        ("de", "Block", "Blockende", "Blockierung"),
        ("fr", "cas confirmé", "cas suspects ou confirmés", "cas suspects et tests confirmés"),
        ("fr", "rapatrier", "les individus rapatriés", "le rapatriement"),
        ("fr", "cas de grippe", "un cas de la grippe", "un cas sans grippe"),
        ("fr", "propagation de virus", "la propagation des virus", "la propagation au virus"),
        ("fr", "cas d’infection", "des cas de l'infection", "des cas sans infection"),
        ("th", "แฟ้ม", "บันทึกแฟ้มนี้", "บันทึกไฟล์นี้"),
    ],
)
def test_the_forms_of_a_term(target, term, text, other):
    glossary = Glossary("en", target, [Entry("item", term)])
    found = check(glossary, [("The &item", text), ("An &item", other)])
    assert [finding.unit for finding in found if finding.kind == "missing"] == ["2"]


def test_an_era_in_a_date_that_may_be_converted_is_no_term():
    glossary = Glossary("ja", "en", [Entry("寛永", "Kan'ei"), Entry("明治", "Meiji")])
    lines = [
        "寛永17年（1640年）に建てた。",
        "明治9年に建てた。",
        "寛永17年に建てた。",
        "明治の建築。",
    ]
    assert [len(each.terms) for each in constrain(glossary, lines)] == [0, 0, 1, 1]
    found = check(glossary, [(line, "It was built.") for line in lines], skip=["number"])
    assert [each.unit for each in found if each.kind == "missing"] == ["3", "4"]


def test_a_thai_source():
    glossary = Glossary("th", "en", [Entry("แฟ้ม", "file")])
    found = check(glossary, [("บันทึกแฟ้มนี้", "Save this file."), ("เปิดแฟ้ม", "Open it.")])
    assert [(finding.kind, finding.unit) for finding in found] == [("missing", "2")]


def test_one_source_with_two_translations():
    targets = ["Schließen", "&Schließen…", "Zumachen"]
    found = check(None, [("Close", text) for text in targets], languages=("en", "de"))
    assert [(f.kind, f.unit, f.expected, f.severity) for f in found] == [
        ("inconsistent", "3", "Schließen", "warning")
    ]


@pytest.fixture(scope="module")
def pairs():
    return [(sentence.src, sentence.tgt) for sentence in make_sample()][:900]


def test_a_sentence_that_is_left_out_is_named(pairs):
    delivery = [(a + c, f"{b} {d}") for (a, b), (c, d) in zip(pairs[:300], pairs[300:])]
    delivery[7] = delivery[7][0], pairs[7][1]
    for given, memory in ((delivery, ()), (delivery[:10], pairs)):
        (found,) = check(None, given, languages=("ja", "en"), memory=memory, skip=["inconsistent"])
        assert (found.kind, found.unit, found.severity) == ("omission", "8", "error")
        assert found.term.strip("。") == pairs[307][0].strip("。")


def test_a_run_that_is_out_of_step_is_one_finding(pairs):
    sources, targets = map(list, zip(*random.Random(0).sample(pairs, 600)))
    targets[200:260] = targets[201:261]
    found = check(None, zip(sources, targets), languages=("ja", "en"), skip=["inconsistent"])
    assert [finding.kind for finding in found] == ["misaligned"]
    assert abs(int(found[0].unit) - 201) <= 2 and abs(int(found[0].found) - 260) <= 2


PO = r"""msgid ""
msgstr "Language: ru\nPlural-Forms: nplurals=3; plural=n==1 ? 0 : n<5 ? 1 : 2;\n"

msgctxt "verb"
msgid "Open"
msgstr "Открыть"

msgctxt "state"
msgid "Open"
msgstr "Открыто"

#, c-format
msgid "%d day"
msgid_plural "%d days"
msgstr[0] "Сутки"
msgstr[1] "%d дня"
msgstr[2] "Дней"

#, max-length:5
msgid "Save"
msgstr "Сохранить"

#, c-format
msgid "%s is done"
msgstr "%s готов на 100% sic"

#, fuzzy
msgid "Quit"
msgstr "Тихо"
"""


def test_what_a_catalogue_says_of_its_messages(write):
    found = check(None, read_corpus(write("ru.po", PO)).units, languages=("en", "ru"))
    assert [(f.kind, f.src) for f in found if f.kind != "number"] == [
        ("markup", "%d days"),
        ("length", "Save"),
        ("markup", "%s is done"),
        ("untranslated", "Quit"),
    ]


@pytest.mark.parametrize(
    "xliff",
    [
        """<xliff version="1.2"><file source-language="en" target-language="de"><body>
        <group size-unit="char"><trans-unit id="a" maxwidth="8"><source>Save</source>
        <target>Speichern</target></trans-unit></group></body></file></xliff>""",
        """<xliff version="2.0" srcLang="en" trgLang="de"
        xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0"><file id="f">
        <slr:profiles generalProfile="xliff:codepoints"/><unit id="a" slr:sizeRestriction="8">
        <segment><source>Save</source><target>Speichern</target></segment></unit></file></xliff>""",
    ],
)
def test_xliff_s_limits(write, xliff):
    (found,) = check(None, read_corpus(write("a.xlf", xliff)).units, languages=("en", "de"))
    assert (found.kind, found.expected, found.found) == ("length", "8", "9")


def test_mistakes_in_a_call():
    with pytest.raises(InputError, match="name the languages"):
        check(None, [])
    with pytest.raises(InputError, match="'numbers' is no kind"):
        check(None, [], languages=("en", "de"), skip=["numbers"])


@pytest.fixture
def status(write):
    def run(rows, *flags):
        file = write("a.tsv", "".join(f"{src}\t{tgt}\n" for src, tgt in [("en", "de"), *rows]))
        return cli.main(["check", "--corpus", str(file), *map(str, flags)])

    return run


DOSE, DOUBT = ("Take 2 mg.", "Nehmen Sie 3 mg."), ("Do not take it.", "Nehmen Sie es.")


def test_only_errors_give_status_3(status, capfd):
    assert status([DOUBT]) == 0 and "omission: warning: " in capfd.readouterr().out
    assert status([DOUBT], "--strict") == status([DOSE]) == 3
    assert status([DOSE], "--skip", "number", "length") == 0


def test_accepted_findings_stay_quiet_until_their_unit_changes(status, tmp_path, capfd):
    first, second, other = tmp_path / "1.xlsx", tmp_path / "2.xlsx", ("'5 mg'", "'6 mg'")
    assert status([DOSE, other, DOUBT], "-o", first) == 3
    book = openpyxl.load_workbook(first)
    column = [cell.value for cell in book.active[1]].index("accepted") + 1
    book.active.cell(2, column, "yes")
    book.active.cell(3, column, "x")
    book.save(first)
    marked = first.read_bytes()
    assert status([DOSE], "-o", first) == 1 and first.read_bytes() == marked
    assert status([DOUBT, other, DOSE], "--accepted", first, "-o", second) == 0
    assert "2 accepted earlier" in capfd.readouterr().err
    assert status([DOSE, (DOSE[0], "Nimm 3 mg.")], "--accepted", second, "--json") == 3
    found = json.loads(capfd.readouterr().out)["findings"]
    assert {finding["tgt"] for finding in found} == {"Nimm 3 mg."}


def test_the_summary_points_out_a_row_that_nobody_follows(status, write, capfd):
    glossary = write("g.csv", "en,de\nvalve,Ventil\npump,Pumpe\n")
    rows = [(f"Valve {n} and a pump", f"Hahn {n} und eine Pumpe") for n in range(6)]
    assert status([*rows, ("A pump", "Ein Gerät")], "--glossary", glossary) == 3
    said = capfd.readouterr().err
    assert "findings: 7 missing (7 errors, 0 warnings)\nby term: 6 'valve', 1 'pump'\n" in said
    assert "'valve' is not 'Ventil' in 6 of its 6 units" in said and "'pump' is not" not in said


def test_a_catalogue_that_translate_has_filled_is_counted(write, capfd):
    text = 'msgid ""\nmsgstr "Language: de\\n"\n\n# Machine translation\n#, fuzzy\nmsgid "Open"\nmsgstr "Öffnen"\n'
    assert cli.main(["check", "--corpus", str(write("de.po", text))]) == 0
    assert "read 1 pair from 1 file\n" in capfd.readouterr().err
