"""Plain text, Markdown and DOCX, as people save them."""

import textwrap
from zipfile import ZipFile

import pytest

from constraint_extractor import InputError
from constraint_extractor.formats.prose.reading import read_paragraphs

ENGLISH = [
    "Safety",
    "The valve was made by Tanaka Works in Osaka. It must be checked by the Safety Officer before every use, and again after it. Keep a record of each check in the Log Book for at least five years.",
    "- a first item",
    "- a second item",
]
JAPANESE = ["安全", "この弁は大阪の田中製作所が作った。使用の前と後には必ず安全管理者が点検し、その記録を少なくとも五年間は保管しなければならない。"]  # fmt: skip
NAMESPACES = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="mc"'


@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("paragraphs", "width"), [(ENGLISH, 45), (ENGLISH, 72), (ENGLISH, 999), (JAPANESE, 20)]
)
def test_wrapped_lines_are_joined(write, paragraphs, width, between):
    text = between.join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert read_paragraphs(write("a.txt", text, "utf-8-sig"), "utf-8") == paragraphs


def test_lines_that_are_not_wrapped_stay_apart(write):
    lines = ["How to open the valve of the main boiler", "Turn the handle to the left, slowly.", "It opens after three full turns or so.", "apples", "pears"]  # fmt: skip
    assert read_paragraphs(write("a.txt", "\n".join(lines), "cp932"), "cp932") == lines


def test_a_heading_straight_above_a_long_line_is_no_wrapped_line(write):
    lines = ["How to Open the Valve of the Main Boiler", ENGLISH[1]]
    assert read_paragraphs(write("a.txt", "\n".join(lines)), "utf-8") == lines


def test_markdown(write):
    text = """\
        ---
        title: Hidden
        ---
        Title
        =====
        A *wrapped* [line](http://example.com) with `a.b`,
        Then &amp; more.<br>Next. <!-- hidden -->

        ```sh
        hidden
        ```

            hidden too

        1. 一つ目の
           項目
           > Quoted ![alt](a.png)

        | Name | Use |
        |---|---|
        | <b>Valve</b> | |

        <details><summary>More</summary>Inside <i>it</i><script>hidden</script></details>
        """
    assert read_paragraphs(write("a.md", textwrap.dedent(text)), "utf-8") == [
        *(
            "Title",
            "A wrapped line with `a.b`, Then & more.",
            "Next.",
            "一つ目の項目",
            "Quoted alt",
        ),
        *("Name", "Use", "Valve", "More", "Inside it"),
    ]


def r(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def p(*inside):
    return f"<w:p>{''.join(inside)}</w:p>"


def docx(file, body):
    def links(**targets):
        rows = (f'<Relationship Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items())
        return f"<Relationships>{''.join(rows)}</Relationships>"

    with ZipFile(file, "w") as archive:
        for name, content in {
            "_rels/.rels": links(officeDocument="/word/document2.xml"),
            "word/_rels/document2.xml.rels": links(footnotes="notes.xml", header="top.xml"),
            "word/document2.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
            "word/notes.xml": f'<w:footnotes {NAMESPACES}><w:footnote w:id="2">{p(r("Note"))}</w:footnote></w:footnotes>',
            "word/top.xml": f"<w:hdr {NAMESPACES}>{p(r('Header'))}</w:hdr>",
        }.items():
            archive.writestr(name, content)
    return file


BOX = f"<w:txbxContent>{p(r('Box'))}</w:txbxContent>"
WORD_CASES = {
    "runs and links": (p(r("Val"), f"<w:hyperlink>{r('ve')}</w:hyperlink>"), ["Valve"]),
    "tracked changes": (
        p(
            f"<w:ins>{r('New')}</w:ins><w:del><w:r><w:delText>Old</w:delText><w:br/></w:r></w:del>",
            f"<w:moveFrom>{r('Gone')}</w:moveFrom><w:moveTo>{r('er')}</w:moveTo>",
        ),
        ["Newer"],
    ),
    "a deleted paragraph mark": (
        p("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", r("One ")) + p(r("two")),
        ["One two"],
    ),
    "a table in a content control": (
        f"<w:sdt><w:sdtContent><w:tbl><w:tr><w:tc>{p(r('A'))}</w:tc><w:tc>{p(r('B'))}</w:tc></w:tr></w:tbl></w:sdtContent></w:sdt>",
        ["A", "B"],
    ),
    "fields, tab stops and hidden text": (
        p(
            "<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:instrText>REF x</w:instrText></w:r>",
            "<w:r><w:rPr><w:vanish/></w:rPr><w:t>No</w:t></w:r>",
            '<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>X</w:t><w:noBreakHyphen/><w:t>ray</w:t></w:r>',
        ),
        ["X-ray"],
    ),
    "ruby": (
        p(
            f"<w:r><w:ruby><w:rt>{r('べん')}</w:rt><w:rubyBase>{r('弁')}</w:rubyBase></w:ruby></w:r>"
        ),
        ["弁"],
    ),
    "a text box and a footnote": (
        p(
            r("Ma"),
            f"<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>",
            r("in"),
            '<w:r><w:footnoteReference w:id="2"/></w:r>',
        ),
        ["Main", "Box", "Note"],
    ),
}


@pytest.mark.parametrize("case", WORD_CASES)
def test_docx(tmp_path, case):
    body, expected = WORD_CASES[case]
    assert read_paragraphs(docx(tmp_path / "a.DOCX", body), "utf-8") == [*expected, "Header"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.docx", b"PK\x05\x06" + bytes(18), "not a DOCX"),
        ("a.pdf", b"%PDF-1.7", "PDF"),
        ("a.html", b"<p>Text</p>", "markup"),
        ("a.txt", "弁".encode("cp932"), "--encoding"),
    ],
)
def test_what_cannot_be_read(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_paragraphs(write(name, content), "utf-8")
