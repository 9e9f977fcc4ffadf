"""Other tools' glossaries, and a linguist's edits: they mean what they say, and are never lost."""

import csv
import zipfile

import openpyxl
import pytest
from lxml import etree

from constraint_extractor import (
    Entry,
    Glossary,
    InputError,
    Trust,
    Wanted,
    read_glossary,
    write_glossary,
)
from constraint_extractor.formats.glossaries.alternatives import split_alternatives
from constraint_extractor.terms.review import check_replaceable, with_review

REQUIRED = {"安全弁": ["safety valve"]}
BANNED = [("安全弁", "relief tap")]
RELEASED_HEADER = (
    "ja\ten\tfrequency\tconfidence\tshare\tcoverage\tvariants\texample_src\texample_tgt\tstatus\n"
)
MINED = Glossary(
    "ja",
    "en",
    [
        Entry(
            "幕府",
            "shogunate",
            False,
            60,
            0.9,
            0.6,
            0.6,
            ("Shogunate",),
            "幕府が開く。",
            "The shogunate opens.",
        ),
        Entry("幕府", "bakufu", False, 30, 0.9, 0.3, 0.3, pos="NOUN"),
        Entry("寺", "temple", False, 20, 0.8, 1.0, 0.9, ("temples",)),
        Entry("事", "thing", False, 9, 0.3, 1.0, 0.1),
        Entry("API", "API", False, 5, 0.9, 1.0, 1.0, untranslated=True),
    ],
)
AS_MINED = {
    "幕府": ["shogunate", "Shogunate", "bakufu"],
    "寺": ["temple", "temples"],
    "API": ["API"],
}


def meaning(file, *languages):
    """What a glossary requires, and what it bans."""
    entries = read_glossary(file, Wanted(*languages)).entries
    enforced = Trust().by_source(entries).items()
    required = {
        src: [text for e in kept for text in (e.tgt, *e.variants)] for src, kept in enforced
    }
    return required, [entry[:2] for entry in entries if entry.banned]


def tbx(*concepts):
    return (
        f'<martif type="TBX" xml:lang="ja"><text><body>{"".join(concepts)}</body></text></martif>'
    )


def concept(flags="", **terms):
    sections = (
        f'<langSet xml:lang="{tag}"><tig>{term}</tig></langSet>' for tag, term in terms.items()
    )
    return f'<termEntry weblate-flags="{flags}">{"".join(sections)}</termEntry>'


def edit(file, change):
    """Change a TSV sheet's rows, each a dictionary, as a spreadsheet would."""
    with open(file, encoding="utf-8-sig", newline="") as stream:
        rows = change(list(csv.DictReader(stream, delimiter="\t")))
    with open(file, "w", encoding="utf-16", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]), delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)
    return file


def setting(*changes):
    """An edit that sets cells of the rows with these translations."""
    cells = dict(changes)
    return lambda rows: [{**row, **cells.get(row["en"], {})} for row in rows]


@pytest.fixture
def sheet(tmp_path):
    write_glossary(tmp_path / "mined.tsv", MINED)
    return tmp_path / "mined.tsv"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("deepl.csv", "安全弁,safety valve,JA,EN\n"),
        ("deepl-mixed.csv", "安全弁,safety valve,JA,EN\n安全弁,Ventil,JA,DE\nvalve,弁,EN,JA\n"),
        ("omegat.txt", "# Glossary in tab-separated format\n安全弁\tsafety valve\ta comment\n"),
        ("excel.txt", "ja\ten\r\n安全弁\tsafety valve\r\n".encode("utf-16")),
        (
            "a.tmx",
            '<tmx><body><tu><tuv lang="en"><seg>safety valve</seg></tuv><tuv lang="ja"><seg>安全弁</seg></tuv></tu></body></tmx>',
        ),
        ("usage.csv", "ja,en,usage\n安全弁,safety valve,Shown in the banner\n"),
        ("citation.csv", "Source,Term,Translation\nJIS B 8210,安全弁,safety valve\n"),
        ("numbered.csv", "No,id,ja,en,frequency\n1,valve_a,安全弁,safety valve,rare\n"),
        ("ids.tsv", "T001\t安全弁\tsafety valve\n"),
        ("one-language.csv", "ja,Translation,en note\n安全弁,safety valve,old\n"),
        ("not-forbidden.csv", "ja,en,forbidden\n安全弁,safety valve,no\n"),
        ("rejected.csv", "ja,en,status\n安全弁,safety valve,Approved\n安全弁,tap,rejected\n"),
        (
            "min.tbx",
            '<TBX><body><entry><langGroup xml:lang="ja"><termGroup><term>安全弁</term></termGroup></langGroup><langGroup xml:lang="en"><termGroup><term>safety valve</term></termGroup></langGroup></entry></body></TBX>',
        ),
        (
            "lacking.tbx",
            tbx(
                concept(ja="<term>安全弁</term>", en="<term>safety valve</term>"),
                concept(
                    en='<term>the</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'
                ),
            ),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_required(write, name, content):
    assert meaning(write(name, content), "ja", "en") == (REQUIRED, [])


FORBIDDING = {
    "status.csv": "ja,en,status\n安全弁,safety valve,\n安全弁,relief tap,Do not use\n",
    "bare.tsv": "安全弁\tsafety valve\n安全弁\trelief tap\tforbidden\n",
    "listed.csv": "ja,en,forbidden\n安全弁,safety valve,relief tap\n",
    "listed-source.csv": "en,ja,forbidden\nsafety valve,安全弁,relief tap\n",
    "each-listed.csv": "ja,forbidden,en,forbidden\n安全弁,逃し栓,safety valve,relief tap\n",
    "each-flagged.csv": "ja,forbidden,en,forbidden\n安全弁,false,safety valve,false\n安全弁,false,relief tap,TRUE\n",
    "named.csv": "ja,en,Status (en),ja status\n安全弁,safety valve,,\n安全弁,relief tap,deprecated,preferred\n",
    "memoq.csv": "Entry_ID,Japanese_Def,Japanese,Term_Info,English_United_States_Def,English_United_States,Term_Info,English_United_States,Term_Info\n"
    "0,,安全弁,CasePermissive,,safety valve,CasePermissive;HalfPrefix,relief tap,CasePermissive;HalfPrefix;NonTerm\n",
    "weblate.tbx": tbx(
        concept(ja="<term>安全弁</term>", en="<term>safety valve</term>"),
        concept("terminology, forbidden", ja="<term>安全弁</term>", en="<term>relief tap</term>"),
    ),
    "a.utx": "#UTX 1.20; lang: ja/en\n#src:ja\ttgt:en\tterm status\n安全弁\tsafety valve\tapproved\n安全弁\trelief tap\tnon-standard\n",
}


@pytest.mark.parametrize("name", FORBIDDING)
def test_forbidden_in_either_direction(write, name):
    file = write(name, FORBIDDING[name])
    assert meaning(file, "ja", "en") == (REQUIRED, BANNED)
    required, banned = meaning(file, "en", "ja")
    assert required["safety valve"] == required.get("relief tap", ["安全弁"]) == ["安全弁"]
    assert "安全弁" not in [tgt for _, tgt in banned]


def test_a_wrong_pair_is_not_required_when_turned(write):
    file = write(
        "g.csv",
        "ja,en,status\n寺,temple,\n神社,shrine,\n神社,temple,forbidden\n山,church,forbidden\n",
    )
    assert meaning(file, "en", "ja") == (
        {"temple": ["寺"], "shrine": ["神社"]},
        [("temple", "神社")],
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.csv", "ja,en,status\n寺,temple,\n山,hill,NG\n", "line 3: 'NG' in cell C3"),
        ("g.csv", "ja,en,status\n山,hill,not approved\n", "'not approved' in cell C2"),
        (
            "g.tbx",
            tbx(
                concept(
                    ja="<term>a</term>", en='<term>b</term><descrip type="Status">delete</descrip>'
                )
            ),
            "'delete'",
        ),
        ("g.csv", "ja,status\n寺,forbidden\n", "'status' holds no translations"),
        ("g.csv", "Term,Comment\n寺,see above\n", "'Comment' holds no translations"),
        ("g.tsv", "安全弁\tあんぜんべん\tsafety valve\n", "3 columns"),
        ("g.csv", "Source,ja,Translation\nJIS,寺,temple\n", "citations"),
        ("g.csv", "Source,Term,Target\nJIS,寺,temple\n", "citations"),
        ("g.tbx", tbx("<other/>"), "no concept"),
    ],
    ids=range(9),
)
def test_a_message_and_no_guess(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_glossary(write(name, content))


@pytest.mark.parametrize(
    ("row", "languages"), [("原文\ttranslation", ("ja", "en")), ("it\tes", ("en", "de"))]
)
def test_an_entry_is_not_taken_for_a_header(write, row, languages):
    source = row[0]
    file = write(
        "g.tsv",
        "".join(f"{source}{letter}\tword\n" for letter in "abcdefgh") + f"{row}\n{source}\tend\n",
    )
    assert len(read_glossary(file, Wanted(*languages)).entries) == 10


def test_indonesian_and_a_column_of_ids(write):
    assert read_glossary(write("g.csv", "en,id\nvalve,katup\n")) == Glossary(
        "en", "id", [Entry("valve", "katup")]
    )
    assert read_glossary(write("g.csv", "id,en,de\nx,valve,Ventil\n")).tgt_lang == "de"


def test_the_source_text_shows_the_direction(write):
    file = write("g.csv", "de,en\nVentil,valve\nPumpe,pump\n")
    assert read_glossary(file, Wanted(sample=("Open both valves.",))).src_lang == "en"
    assert read_glossary(file, Wanted(sample=("Ventile auf.",))).src_lang == "de"


def test_parts_of_speech(write):
    file = write(
        "g.csv",
        "en,de,Part of speech\nbook,buchen,Verb\nbook,Buch,n.\nfast,schnell,形容詞\nso,so,?\n",
    )
    assert [entry.pos for entry in read_glossary(file).entries] == ["VERB", "NOUN", "ADJ", ""]


def test_a_line_break_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["ja", "en"], ["安全弁", "safety_x000D_\nvalve"]):
        book.active.append(row)
    book.save(tmp_path / "g.xlsx")
    assert meaning(tmp_path / "g.xlsx") == (REQUIRED, [])


def test_several_terms_in_a_cell(write, caplog):
    rows = '相手方,the other party/other parties\n面,"Omote, mask"\n安全,(national) security\n弁,valve(s)\n寺,temple (Buddhist)\n'
    glossary = read_glossary(
        write("g.csv", f"ja,en\n{rows}入力/出力,input/output\n通信,TCP/IP\n時速,km/h\n")
    )
    (warning,) = (text for text in caplog.messages if "--split-alternatives" in text)
    assert [k for k in range(10) if f"line {k}" in warning] == [2, 3, 4, 5, 6]
    assert [entry.tgt for entry in split_alternatives(glossary).entries] == [
        *("the other party", "other parties", "Omote", "mask", "security", "national security"),
        *("valve", "valves", "temple", "input/output", "TCP/IP", "km/h"),
    ]


def test_the_rows_are_counted(sheet, write, caplog):
    own = write("g.csv", "ja,en,status\n幕府,bakufu,forbidden\n山,,\n川,river,rejected\n")
    read_glossary([sheet, own])
    assert "3 rows enforced, 1 banned, 4 skipped" in caplog.messages[-1]


def without(*headings):
    return lambda rows: [
        {k: v for k, v in row.items() if not k.startswith(headings)} for row in rows
    ]


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: sorted(rows, key=lambda row: row["en"]),
        lambda rows: [dict(reversed(row.items())) | {"de": "x"} for row in rows],
        *map(without, ["share", "coverage", "frequency", "example", "fingerprint"]),
        without("share", "fingerprint"),
    ],
    ids=range(8),
)
def test_rearranging_a_sheet_changes_nothing(sheet, change):
    assert meaning(edit(sheet, change), "ja", "en") == (AS_MINED, [])


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([("shogunate", {"en": "military government"})], {"幕府": ["military government"]}),
        ([("temple", {"en": "Temple"})], {"寺": ["Temple"]}),
        ([("temple", {"en": "fane", "variants": "phane"})], {"寺": ["fane", "phane"]}),
        ([("thing", {"en": "matter"})], {"事": ["matter"]}),
        ([("thing", {"status": "approved"})], {"事": ["thing"]}),
        ([("bakufu", {"status": "approved"})], {"幕府": ["bakufu"]}),
        ([("bakufu", {"status": "rejected"})], {"幕府": ["shogunate", "Shogunate"]}),
    ],
    ids=range(7),
)
def test_an_edit_means_what_it_says(sheet, changes, expected):
    assert meaning(edit(sheet, setting(*changes))) == (AS_MINED | expected, [])


def test_a_forbidden_row_beats_the_same_mined_row(sheet):
    edit(sheet, lambda rows: [*rows, {"ja": "寺", "en": "temple", "status": "forbidden"}])
    required, banned = meaning(sheet)
    assert "寺" not in required and banned == [("寺", "temple")]


def test_a_sheet_of_the_first_release(write):
    rows = [
        "寺\ttemple\t20\t0.8\t1.0\t0.9\tTemple | temples\t寺へ\tTo the temples\t",
        "人\tman\t9\t0.3\t1.0\t0.1\tmen\t人だ\tSome men\t",
        "歯\ttooth\t9\t0.3\t1.0\t0.1\tteeth\t歯だ\tA tooth\t",
        "事\tmatter\t9\t0.3\t1.0\t0.1\t\t事だ\tA thing\t",
        "弁\tsafety valve\t9\t0.9\t1.0\t0.9\ttaps\t弁だ\tA tap\t",
        "\tstuff\t\t\t\t\t\t\t\tforbidden",
    ]
    required = {"寺": ["temple", "Temple", "temples"], "事": ["matter"], "弁": ["safety valve"]}
    assert meaning(write("g.tsv", RELEASED_HEADER + "\n".join(rows))) == (required, [("", "stuff")])


def test_a_tbx_of_the_first_release(write):
    notes = "<note>frequency: 3</note><note>coverage: 0.5</note><note>example_tgt: A temple.</note>"
    ban = concept(
        en='<term>stuff</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'
    )
    header = "<martifHeader><fileDesc><sourceDesc><p>constraint-extractor</p></sourceDesc></fileDesc></martifHeader>"
    text = tbx(concept(ja="<term>寺</term>", en=f"<term>temple</term>{notes}"), ban).replace(
        "<text>", header + "<text>"
    )
    mined = Entry("寺", "temple", frequency=3, coverage=0.5, example_tgt="A temple.")
    assert read_glossary(write("g.tbx", text)).entries == [mined, Entry("", "stuff", True)]


def reviewed(sheet):
    changes = setting(
        ("shogunate", {"en": "military government"}),
        ("temple", {"Reviewer": "=ask", "variants": "fane"}),
        ("thing", {"status": "rejected"}),
    )
    own = {"ja": "山", "en": "hill", "status": "forbidden"}
    return edit(
        sheet, lambda rows: [*changes([row | {"Reviewer": "", "de": ""} for row in rows]), own]
    )


@pytest.mark.parametrize("name", ["new.xlsx", "new.csv", "new.utx"])
def test_a_review_carries_over_twice(sheet, tmp_path, name):
    old = read_glossary(reviewed(sheet))
    counted_again = [entry._replace(frequency=100) for entry in MINED.entries[:3]]
    mined = Glossary("ja", "en", [*counted_again, Entry("川", "river", False, 4, 0.9, 1.0, 1.0)])
    for new_rows in (["river"], []):
        write_glossary(tmp_path / name, with_review(mined, old))
        old = read_glossary(tmp_path / name)
        assert [
            (e.tgt, e.frequency, e.variants, e.approved, e.rejected, e.banned) for e in old.entries
        ] == [
            ("military government", None, (), True, False, False),
            ("bakufu", 100, (), False, False, False),
            ("temple", 100, ("fane",), False, False, False),
            ("river", 4, (), False, False, False),
            ("thing", 9, (), False, True, False),
            ("hill", None, (), False, False, True),
        ]
        assert old.note_headings == ("Reviewer", "de")
        assert list(old.rows())[2][1].notes == (("Reviewer", "=ask"),)
        assert [entry.tgt for entry, annotation in old.rows() if annotation.is_new] == new_rows


def test_candidates_get_their_translations(run, tmp_path):
    candidates = Glossary("ja", "", [Entry("寺", "", frequency=3), Entry("山", "", frequency=2)])
    write_glossary(tmp_path / "g.tsv", candidates)
    for source, name in (("g.tsv", "g.tbx"), ("g.tbx", "h.tsv")):
        run("glossary", tmp_path / source, "-o", tmp_path / name)
    assert (tmp_path / "h.tsv").read_bytes() == (tmp_path / "g.tsv").read_bytes()
    edit(tmp_path / "g.tsv", lambda rows: [rows[0] | {"target": "temple"}, rows[1]])
    assert meaning(tmp_path / "g.tsv") == ({"寺": ["temple"]}, [])
    merged = with_review(candidates, read_glossary(tmp_path / "g.tsv", keep_untranslated=True))
    assert merged == Glossary(
        "ja", "en", [Entry("寺", "temple", approved=True), candidates.entries[1]]
    )


@pytest.mark.parametrize(
    "change",
    [
        setting(("thing", {"status": "approved"})),
        setting(("thing", {"status": "NG"})),
        setting(("thing", {"en": "matter"})),
        lambda rows: rows[1:],
        lambda rows: [row | {"Note": ""} for row in rows],
    ],
    ids=range(5),
)
def test_an_edited_sheet_is_not_replaced(sheet, change):
    check_replaceable(sheet, Glossary("ja", "en", []), origin="", is_export=False)
    with pytest.raises(InputError, match="edits.*--reviewed"):
        check_replaceable(edit(sheet, change), MINED, origin="", is_export=False)


def test_the_round_trip_with_a_model(run, model, tmp_path):
    first, second = tmp_path / "first.xlsx", tmp_path / "second.xlsx"
    for _ in range(2):
        run("glossary", model, "-o", first)
    book = openpyxl.load_workbook(first)
    page = book.active
    (statuses,) = page.data_validations.dataValidation
    assert page.freeze_panes == "A2" and page.auto_filter.ref.startswith("A1:")
    assert statuses.formula1 == '"approved,forbidden,rejected"' and page["J1"].value == "status"
    page["B2"] = "corrected"
    book.save(first)
    edited = first.read_bytes()
    assert "--reviewed" in run("glossary", model, "-o", first, fails=True)
    for _ in range(2):
        run("glossary", model, "--reviewed", first, "-o", second)
    assert "--reviewed" in run("glossary", model, "-o", second, fails=True)
    assert first.read_bytes() == edited and zipfile.is_zipfile(second)
    assert read_glossary(second) == read_glossary(first)


@pytest.mark.parametrize("name", ["g.xlsx", "g.csv", "g.tbx", "g.utx"])
def test_converting_keeps_the_meaning(run, sheet, tmp_path, name):
    for _ in range(2):
        run("glossary", reviewed(sheet) if _ == 0 else sheet, "-o", tmp_path / name)
    assert meaning(tmp_path / name) == meaning(sheet)


@pytest.mark.parametrize(
    ("tool", "name", "text"),
    [
        ("deepl", "g.tsv", '幕府\tshogunate\n寺\ttemple\nAPI\tAPI\n#1\t=a, "b"\n'),
        ("google", "g.csv", '幕府,shogunate\n寺,temple\nAPI,API\n#1,"=a, ""b"""\n'),
        ("omegat", "g.txt", "幕府\tshogunate\n幕府\tbakufu\n寺\ttemple\nAPI\tAPI\n"),
    ],
)
def test_exports(run, sheet, tmp_path, tool, name, text):
    edit(
        sheet,
        lambda rows: [
            *rows,
            {"ja": "#1", "en": '=a, "b"'},
            {"ja": "山", "en": "hill", "status": "forbidden"},
        ],
    )
    for _ in range(2):
        run("glossary", sheet, "--for", tool, "-o", tmp_path / name)
    assert (tmp_path / name).read_bytes() == text.encode()
    assert "must end in" in run(
        "glossary", sheet, "--for", tool, "-o", tmp_path / "g.xlsx", fails=True
    )


def test_synonyms_are_one_concept(tmp_path):
    synonyms = [
        Entry(src, tgt, tgt == "luser") for src in ("ユーザ", "利用者") for tgt in ("user", "luser")
    ]
    write_glossary(tmp_path / "g.tbx", Glossary("ja", "en", MINED.entries[:2] + synonyms))
    concepts = etree.parse(tmp_path / "g.tbx").iter("termEntry")
    assert [[term.text for term in each.iter("term")] for each in concepts] == [
        ["幕府", "shogunate", "bakufu"],
        ["ユーザ", "利用者", "user", "luser"],
    ]
    assert b"opens" not in (tmp_path / "g.tbx").read_bytes()


def test_edits_to_everyday_and_contexts_are_carried_over(tmp_path):
    def row(src, **fields):
        return Entry(src, "x", False, 9, 0.5, 1.0, 1.0, accuracy=0.9, **fields)

    first = [row("a", everyday=True), row("b", contexts="in _"), row("c", contexts="in _")]
    sheet = tmp_path / "terms.tsv"
    write_glossary(sheet, Glossary("en", "fr", [*first, row("d", contexts="in _")]))
    header, *rows = (line.split("\t") for line in sheet.read_text().splitlines())
    rows[0][header.index("everyday")] = ""
    rows[1][header.index("contexts")] = "_ to"
    rows[2][header.index("contexts")] = ""
    sheet.write_text("".join("\t".join(cells) + "\n" for cells in [header, *rows]))
    mined = Glossary("en", "fr", [*first, row("d", contexts="by _")])
    for _ in range(2):  # the edits last beyond one review
        write_glossary(sheet, with_review(mined, read_glossary(sheet)))
        found = [(each.everyday, each.contexts) for each in read_glossary(sheet).entries]
        assert found == [(False, ""), (False, "_ to"), (False, ""), (False, "by _")]
