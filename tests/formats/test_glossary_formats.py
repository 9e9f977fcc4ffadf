import csv
import datetime

import openpyxl
import pytest

from constraint_extractor import Entry, Glossary, InputError, Wanted, read_glossary, write_glossary

JA_EN = Wanted(sample=("寺を見る。",))
CLEAN = [Entry("寺", "temple"), Entry("神社", "shrine, Shinto")]
HARD = Glossary(
    "ja",
    "en",
    [
        *(
            Entry("式", text)
            for text in [
                "=1+1",
                "+a",
                "-a",
                "@a",
                "#a",
                "007",
                "1/2",
                "March 1",
                "1E5",
                "TRUE",
                "'=a",
                "'tis",
                '"a"',
                'a "b"; c',
                "<b>&amp;",
            ]
        ),
        Entry("1月2日", "a", False, 3, 0.5, 0.25, 0.125, ("A", "=a"), "=例文", "An example."),
        Entry("寺", "church", True),
        Entry("", "stuff", True),
    ],
)


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("g.tsv", 2),
        ("g.csv", 2),
        ("g.csv.gz", 2),
        ("g.xlsx", 2),
        ("g.utx", 2),
        ("g.tbx", 2),
        ("g.tbx", 3),
    ],
)
def test_what_is_written_reads_back_the_same(tmp_path, name, version):
    write_glossary(tmp_path / name, HARD, version)
    entries = HARD.entries
    if name.endswith(".tbx"):
        entries = [entry._replace(example_src="", example_tgt="") for entry in entries]
    assert read_glossary(tmp_path / name) == Glossary("ja", "en", entries)


def test_terms_stay_text_in_a_spreadsheet(tmp_path):
    for name in ("g.csv", "g.xlsx"):
        write_glossary(tmp_path / name, HARD)
    text = (tmp_path / "g.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeff") and all(
        row[1].startswith("'") for row in list(csv.reader(text.splitlines()))[1:11]
    )
    cells = openpyxl.load_workbook(tmp_path / "g.xlsx").active["B"][1:11]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (entry.tgt, "s") for entry in HARD.entries[:10]
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bom.tsv", "\ufeffja\ten\r\n寺\ttemple\r\n神社\tshrine, Shinto\r\n"),
        ("excel.tsv", 'ja\ten\tnote\n寺\ttemple\t"two\nlines"\n神社\t"shrine, Shinto"\t"open\n'),
        ("mac.csv", 'ja,en\r寺,temple\r神社,"shrine, Shinto"\r'),
        ("semicolons.txt", "ｊａ;ｅｎ\n寺;temple\n神社;shrine,\xa0Shinto\n"),
        ("tab.tsv", 'ja\ten\n寺\ttemple\n神社\t"shrine,\tShinto"\n'),
        ("semicolons.csv", "ja;en\n寺;temple\n神社;shrine, Shinto\n"),
        ("hint.csv", "sep=;\nja;en\n寺;temple\n神社;shrine, Shinto\n"),
        (
            "title.csv",
            'Our terms, 2026\n,\nja-JP,en-US\n寺,temple\n,\n 神社 , "shrine, Shinto"\n\n',
        ),
        ("bare.tsv", "寺\ttemple\n神社\tshrine, Shinto"),
        ("bare-swapped.tsv", "Terms\n1\ttemple\t寺\n2\tshrine, Shinto\t神社\n"),
        (
            "swapped.tsv",
            "id\tEnglish\tnote\t日本語\tdomain\n1\ttemple\t\t寺\tTempel\n2\tshrine, "
            " Shinto\told\t神社\u3000\n",
        ),
        ("worded.tsv", "English term\tSource (ja-JP)\ntemple\t寺\nshrine, Shinto\t神社\n"),
        ("generic.tsv", "Source\tTarget\tComment\n寺\ttemple\tx\n神社\tshrine, Shinto\n"),
        ("lacking.tsv", "ja\ten\n寺\ttemple\n山\n神社\tshrine, Shinto\n"),
        (
            "new.utx",
            "#UTX 1.20; lang: en/ja\n# a "
            "comment\n#term:en\tterm:ja\tpos\ntemple\t寺\tnoun\nshrine, Shinto\t神社\n",
        ),
    ],
)
def test_files_as_people_save_them(write, name, text):
    assert read_glossary(write(name, text), JA_EN).entries == CLEAN


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("three.csv", "寺,temple,old word\n", "3 columns.*header"),
        ("sjis.tsv", "ja\ten\n寺\ttemple\n".encode("cp932"), "--glossary-encoding"),
        ("wide-bare.tsv", "ja\ten\n".encode("utf-16-le"), "--glossary-encoding"),
        ("quote.csv", 'ja,en\n寺,"temple\n山,mountain\n', "quotation"),
        ("ragged.csv", "ja,en\n寺,temple\n神社,shrine, Shinto\n", "line 3.*more cells"),
        ("half.tsv", "ja\ten\n寺\t\n", "both languages"),
        ("empty.tsv", "\n", "empty"),
        ("long.tsv", "ja\ten\n寺\t" + "a" * 501, "line 2.*500"),
        ("other.tsv", "de\tfr\tes\na\tb\tc\n", "de, fr, es.*--src-lang"),
        ("not.xlsx", "ja,en", "not an XLSX"),
        ("deep.tbx", "<martif>" + "<a>" * 300 + "</a>" * 300 + "</martif>", "depth"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 15 and "." in value else "",
)
def test_a_message_names_the_cause(write, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_glossary(write(name, content), JA_EN)


def test_a_named_encoding(write):
    assert (
        read_glossary(write("g.csv", "ja,en\n寺,temple\n", "cp932"), None, "cp932").entries
        == CLEAN[:1]
    )


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Terms"], [], ["Japanese", "English"], ["寺", "temple"], ["百", 100]):
        book.active.append(row)
    book.save(tmp_path / "g.xlsx")
    assert read_glossary(tmp_path / "g.xlsx").entries == [CLEAN[0], Entry("百", "100")]
    book.active.append(["元日", datetime.date(2026, 1, 1)])
    book.save(tmp_path / "g.xlsx")
    with pytest.raises(InputError, match="line 6.*date"):
        read_glossary(tmp_path / "g.xlsx")


def test_tbx_by_language_and_status(write, caplog):
    text = """<martif type="TBX"><text><body><termEntry>
      <langSet xml:lang="en-US"><tig><term>temple</term></tig>
        <ntig><termGrp><term>church</term>
          <termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termGrp></ntig></langSet>
      <langSet xml:lang="de"><tig><term>Tempel</term></tig></langSet>
      <langSet xml:lang="ja"><ntig><termGrp><term>寺</term></termGrp></ntig></langSet>
    </termEntry><termEntry><langSet xml:lang="en"><tig><term>dog</term></tig></langSet></termEntry>
    </body></text></martif>"""
    assert read_glossary(write("g.tbx", text), Wanted("ja", "en")).entries == [
        CLEAN[0],
        Entry("寺", "church", True),
    ]
    assert "skipped 1 " in caplog.text


def test_xml_loads_no_outside_entity(write):
    secret = write("secret", "hidden")
    text = f'<!DOCTYPE martif [<!ENTITY e SYSTEM "{secret.as_uri()}">]><martif><termEntry><langSet xml:lang="ja"><tig><term>&e;</term></tig></langSet></termEntry></martif>'
    with pytest.raises(InputError, match="XML") as error:
        read_glossary(write("g.tbx", text))
    assert "hidden" not in str(error.value)


def test_real_files(shared):
    folder = shared / "data/formats"
    assert Entry("韻律", "prosody") in read_glossary(folder / "v1_00.utx", JA_EN).entries
    assert len(read_glossary(folder / "lingdic.ej.best.utx").entries) > 2000
    assert read_glossary(folder / "convert-tbx-utx-Sample.tbx").entries[:2] == [
        Entry("Hund", "dog", pos="NOUN", approved=True),
        Entry("Hund", "hound", True, pos="NOUN"),
    ]
