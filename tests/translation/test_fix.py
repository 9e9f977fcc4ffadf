"""`fix`. The sentences are model-written."""

import codecs
import re

import openpyxl
import pytest

from constraint_extractor import Entry, Fixer, Glossary, Language, cli, read_corpus
from constraint_extractor.languages.substitution.choices import rewrites
from constraint_extractor.languages.substitution.slot import Slot, applied
from constraint_extractor.matching.forms import accepted_forms


@pytest.mark.parametrize(
    ("tag", "text", "term", "gender", "expected"),
    [
        ("de", "Er liegt in der neuen [Zone].", "Bereich", "m", "Er liegt im neuen Bereich."),
        ("de", "Zum [Ordner] gehen", "Mappe", "f", "Zur Mappe gehen"),
        ("de", "Name der [Datei]", "Dokument", "n", "Name des Dokuments"),
        (
            "de",
            "Das ist eine alte [Datei], die fehlt.",
            "Dokument",
            "n",
            "Das ist ein altes Dokument, das fehlt.",
        ),
        ("de", "mit zwei [Meldungen]", "Hinweis", "m", "mit zwei Hinweisen"),
        ("de", "für den Seiten[typ]", "Art", "f", "für die Seitenart"),
        ("de", "Die [Melde]liste", "Benachrichtigung", "f", "Die Benachrichtigungsliste"),
        ("de", "bei einem [Käufer]", "Kunde", "m", "bei einem Kunden"),
        ("de", "mit dem [Gast]", "virtuelle Maschine", "f", "mit der virtuellen Maschine"),
        (
            "fr",
            "La nouvelle [demande] est supprimée.",
            "ordre",
            "m",
            "Le nouvel ordre est supprimé.",
        ),
        ("fr", "le statut du [travail]", "tâche", "f", "le statut de la tâche"),
        ("fr", "tous les [champs] personnalisés", "zone", "f", "toutes les zones personnalisées"),
        ("fr", "un cycle de [répartition]", "imputation", "f", "un cycle d'imputation"),
        ("fr", "les [protocoles]", "journal de bord", "m", "les journaux de bord"),
        ("fr", "[Sauvegardez] tout.", "enregistrer", "", "Enregistrez tout."),
        ("fr", "[Afficher] les données", "affichage", "m", "Affichage des données"),
        ("en", "These [kofun] are old.", "burial mound", "", "These burial mounds are old."),
        ("en", "He built a [shrine].", "altar", "", "He built an altar."),
        ("en", "[Shrines] burnt.", "branch temple", "", "Branch temples burnt."),
        ("en", "He [became a priest].", "take the tonsure", "", "He took the tonsure."),
        ("ko", "[단추]를 누르십시오.", "버튼", "", "버튼을 누르십시오."),
    ],
)
def test_what_agrees_with_a_term(tag, text, term, gender, expected):
    language, plain = Language.of(tag), text.replace("[", "").replace("]", "")
    slot = Slot(plain, text.index("["), text.index("]") - 1, term, None, gender)
    first, *_ = rewrites(slot, language, accepted_forms(term, language))
    assert applied(plain, first) == expected


@pytest.mark.parametrize(
    ("tag", "text", "term"),
    [
        ("de", "Er soll [helfen].", "Hilfe"),
        ("fr", "Vous [pouvez] partir.", "objectif"),
        ("fr", "la gestion [comptable]", "comptabilité"),
        ("fr", "avant de pouvoir l'[annuler]", "annulation"),
        ("en", "He resigned as a [priest].", "take the tonsure"),
        ("en", "He [became] a priest.", "take the tonsure"),
        ("en", "[When] he died, the war ended.", "temple"),
        ("en", "They planned to [build] a hall.", "burial mound"),
    ],
)
def test_a_term_does_not_replace_another_part_of_speech(tag, text, term):
    plain = text.replace("[", "").replace("]", "")
    slot = Slot(plain, text.index("["), text.index("]") - 1, term, None, "m")
    assert rewrites(slot, Language.of(tag), [term]) == []


def fixed(tag, rows, src, tgt):
    entries = [Entry(source, text.lstrip("!"), text.startswith("!")) for source, text in rows]
    (result,) = Fixer(None, ("en", tag), Glossary("en", tag, entries)).fix([(src, tgt)])
    return result


JAPANESE = [("volume", "ボリューム"), ("volume", "!音量")]
GERMAN = [("message", "Meldung"), ("message", "!Nachricht")]


@pytest.mark.parametrize(
    ("tag", "rows", "src", "tgt", "expected"),
    [
        (
            "ja",
            JAPANESE,
            "A volume and volumes",
            "音量と<b>音量</b>",
            "ボリュームと<b>ボリューム</b>",
        ),
        ("de", GERMAN, "%d &messages", "%d &Nachrichten", "%d &Meldungen"),
        ("de", GERMAN, "The <i>message</i>", "Die <i>Nachricht</i>", "Die <i>Meldung</i>"),
        (
            "de",
            GERMAN,
            "{n, plural, one {# message} other {# messages}}",
            "{n, plural, one {# Nachricht} other {# Nachrichten}}",
            "{n, plural, one {# Meldung} other {# Meldungen}}",
        ),
        ("de", [("key", "Schlüssel")], "A key", "Ein Schl&uuml;ssel", "Ein Schl&uuml;ssel"),
    ],
)
def test_with_no_model(tag, rows, src, tgt, expected):
    result = fixed(tag, rows, src, tgt)
    assert (result.text, result.problem) == (expected, "")


@pytest.mark.parametrize(
    ("tag", "rows", "src", "tgt", "problem"),
    [
        ("ja", JAPANESE, "A volume", "ディスク", "no place was found for 'ボリューム'"),
        ("ja", [("", "!音量")], "Sound", "音量", "'音量' is forbidden"),
        (
            "ja",
            [*JAPANESE, ("key", "鍵")],
            "A volume key",
            "音量キー",
            "no place was found for '鍵'",
        ),
        (
            "ru",
            [("file", "файл"), ("file", "!папка")],
            "In a file",
            "В папке",
            "a model must choose",
        ),
    ],
)
def test_what_is_not_safe_is_left(tag, rows, src, tgt, problem):
    result = fixed(tag, rows, src, tgt)
    assert (result.text, result.changes) == (tgt, ()) and problem in result.problem


@pytest.fixture
def fix(write, tmp_path):
    glossary = write("g.tsv", "en\tja\tstatus\nvolume\tボリューム\t\nvolume\t音量\tforbidden\n")
    return lambda *flags: cli.main(["fix", "--glossary", str(glossary), *map(str, flags)])


XLIFF = """<?xml version='1.0'?>
<xliff version="1.2"><file source-language="en" target-language="ja"><body>
<trans-unit   id='1'><source>A volume</source><target>&#12508;リューム</target></trans-unit>
<trans-unit id="2"><source>The <g id="1">volume</g><ph id="2">音量</ph></source>
<target state="translated">その<g id="1">音<mrk mtype="x">量</mrk></g><ph id="2">音量</ph></target></trans-unit>
<trans-unit id="3" approved="yes"><source>A volume</source><target>音量</target></trans-unit>
</body></file></xliff>"""
XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="ja">
<file id="f"><unit id="1"><segment state="reviewed"><source>The volume</source><target>その音量</target></segment></unit>
<unit id='3'><segment state="final"><source>A volume</source><target>音量</target></segment></unit></file></xliff>"""
TMX = """<tmx version="1.4"><header srclang="en"/><body>
<tu><tuv xml:lang="ja"><seg>その音量</seg></tuv><tuv xml:lang="en"><seg>The volume</seg></tuv></tu>
<tu tuid='2'><tuv xml:lang="en"><seg>Sound</seg></tuv><tuv xml:lang="ja"><seg>音量</seg></tuv></tu>
</body></tmx>"""
PO = """msgid ""
msgstr "Language: ja\\nContent-Type: text/plain; charset=UTF-8\\n"

#: a.c:1
msgid "The volume"
msgstr "その音量"

msgid   "Sound"
msgstr ""
"音量"
"""


@pytest.mark.parametrize(
    ("name", "text", "mark", "kept"),
    [
        ("a.xlf", XLIFF, 'state="needs-review-translation"', [1, 2, 3, 5, 6]),
        ("b.xlf", XLIFF_2, 'state="translated" subState="constraint-extractor:fixed"', [0, 2]),
        ("a.tmx", TMX, "<note>Terms fixed: ", [0, 2, 3]),
        ("a.po", PO, "#: a.c:1\n#, fuzzy\n", [0, 1, 7, 8, 9]),
    ],
)
def test_a_file_keeps_all_else(fix, write, tmp_path, name, text, mark, kept):
    output = tmp_path / f"fixed-{name}"
    assert fix("--corpus", write(name, text), "-o", output) == 0
    written = output.read_text()
    assert mark in written and "'音量' → 'ボリューム'" in written
    assert all(text.splitlines()[k] in written.splitlines() for k in kept)
    targets = [tgt.strip() for _, tgt in read_corpus(output).pairs]
    assert "そのボリューム" in targets and targets[-1] == "音量"


def test_lines_keep_their_encoding_and_their_ends(fix, write, tmp_path, capfd):
    src = write("a.en", 'A volume\nA volume\nA key\t{"term": "鍵"}\t{"not": ["キー"]}\nSound\n')
    (tgt := tmp_path / "a.ja").write_bytes(
        codecs.BOM_UTF16_LE + "音量\r\n巻 \r\nキー\r\n音量".encode("utf-16-le")
    )
    output, sheet = tmp_path / "out.ja", tmp_path / "changes.xlsx"
    assert fix("--src", src, "--tgt", tgt, "-o", output, "--changes", sheet) == 3
    assert output.read_bytes().decode("utf-16") == "ボリューム\r\n巻 \r\n鍵\r\n音量"
    assert "line 2: no place was found for 'ボリューム'" in capfd.readouterr().err
    rows = list(openpyxl.load_workbook(sheet).active.values)
    assert [(row[1], row[2], row[-1]) for row in rows[1:]] == [
        ("1", "fixed", "ボリューム"),
        ("2", "left", "巻 "),
        ("3", "fixed", "鍵"),
    ]


def test_a_folder_and_work_that_would_be_lost(fix, write, tmp_path, capfd):
    (tmp_path / "in").mkdir()
    write("in/a.po", PO), write("in/a.tmx", TMX)
    assert fix("--corpus", tmp_path / "in", "-o", tmp_path / "out") == 0
    assert "fixed 2 of 4 units" in capfd.readouterr().err
    other = write("other.po", PO.replace("その", "人の"))
    assert fix("--corpus", tmp_path / "in/a.po", "-o", other) == 1 and "人の" in other.read_text()
    assert fix("--corpus", write("a.tsv", "en\tja\n"), "-o", tmp_path / "b.tsv") == 1


def test_a_limit_on_length_is_kept(fix, write, tmp_path, capfd):
    file = write("a.po", PO.replace("#: a.c:1", "#, max-length:4"))
    assert fix("--corpus", file, "-o", tmp_path / "b.po") == 3
    assert (tmp_path / "b.po").read_bytes() == file.read_bytes()
    assert "longer than its limit of 4" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("tag", "text", "terms"),
    [
        ("fr", "Lorsqu'employé s'en va, jusqu’ici l'a.b (d'un) «x»\nétat2", ["agent", "imputer"]),
        ("de", "Wenn's zum A-B- und e.V. (die) „x“\nlegen Sie an2", ["Art", "anlegen", "neue Art"]),
        ("en", "It's a don't (an) of x-ray\nthese2", ["altar", "take the tonsure", "rite of fire"]),
    ],
)
def test_any_words_may_be_asked_to_give_way(tag, text, terms):
    words, language = list(re.finditer(r"[^\W\d]+", text)), Language.of(tag)
    spans = [(a.start(), b.end()) for k, a in enumerate(words) for b in words[k : k + 2]]
    for start, end in spans:
        for term in terms:
            for rewrite in rewrites(Slot(text, start, end, term, None, "mf"), language, [term]):
                assert all(0 <= edit.start <= edit.end <= len(text) for edit in rewrite)
