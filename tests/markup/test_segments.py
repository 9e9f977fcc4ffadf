import random

import pytest

from constraint_extractor.corpus.analysed import Analysed
from constraint_extractor.markup.segments import Segment


def parts(text):
    return [(text[part.start : part.end], part.kind.name) for part in Segment.of(text).protected]


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("PLACEHOLDER", "%s|%1$s|%(name)s|%.2f|%02d|%1|%@|%PRODUCTNAME|<Enter>|&nbsp;|&#160;"),
        ("PLACEHOLDER", "{name}|{0}|{0:n}|{}|{{user.name}}|${HOME}|%{count}|$(ARG1)|$HOME"),
        ("CODE", "``ls -l``|`ls`|:func:`open`|<code>a b</code>|auth_token|bind\\_host|/etc/hosts"),
        ("ADDRESS", "https://example.org/a_(b)?c=1&d=%20|www.example.org|me@example.org"),
        ("BREAK", '<br/>|<br>|<x id="1"/>|<ph id="1">&lt;br&gt;</ph>|\\n'),
        ("NUMBER", "075-551-1234|4121017730|10.0.0.1"),
    ],
)
@pytest.mark.parametrize("frame", ["See {}.", "{}を参照。", "(see {})"])
def test_what_is_protected(kind, texts, frame):
    for text in texts.split("|"):
        assert parts(frame.format(text)) == [(text, kind)]


@pytest.mark.parametrize(
    "text",
    [
        "50% of it, 100%ig, 50%off and 5 % more",
        "a < b and c > d, x<5",
        "R&D at AT&T, Q&A, rock&roll, you & me",
        "and/or 1/2/3, ~50, 1~10, $5, {a, b}",
        "_this is_ emphasis ____",
        "1.000.000.000 in 794-1185",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert parts(text) == []


@pytest.mark.parametrize(
    ("text", "visible"),
    [
        ("E&xit, _Open, Cu_t, ~Save, Show hi_dden", "Exit, Open, Cut, Save, Show hidden"),
        ("函数(_F)、開く（&O）", "函数、開く"),
        ('<a href="a>b">the <b>F</b>ile</a>', "the File"),
        ("valve<br/>gauge<li>pump</li>", "valve gauge pump "),
        (":term:`image store <image>` and `docs <http://a.b>`_", "image store and docs"),
        ("[the %s docs](a/b.md)", "the %s docs"),
        ('<bpt i="1">&lt;b&gt;</bpt>Ctrl<ept i="1">&lt;/b&gt;</ept>', "Ctrl"),
    ],
)
def test_what_a_reader_sees(text, visible):
    assert Segment.of(text).visible == visible


def test_an_entity_after_a_letter_is_no_access_key():
    assert parts("R&amp;D, the&nbsp;price") == [("&amp;", "PLACEHOLDER"), ("&nbsp;", "PLACEHOLDER")]


def test_tags_know_their_partners():
    text = '<b>a<bx id="1"/>[b](c.md)</b><ex id="2" rid="1"/><i>'
    assert [part.partner for part in Segment.of(text).protected] == [4, 5, 3, 2, 0, 1, None]


@pytest.mark.parametrize("analyser", ["english", "sudachi", "words:de", "jieba", "mecab-ko"])
def test_a_token_is_the_visible_part_of_its_span(analyser):
    generator = random.Random(0)
    pieces = ["<b>", "</b>", "<br/>", " %s ", "`a b`", " ", "valve", "安全", "밸브", "-", "(_F)"]
    lines = ["".join(generator.choices(pieces, k=12)) for _ in range(100)]
    text = Analysed.of(analyser, lines)
    for number, line in enumerate(lines):
        tokens = text.line_tokens(number)
        assert all(left[1] <= right[0] for left, right in zip(tokens, tokens[1:]))
        for start, end, form in tokens:
            assert text.surfaces[form] == Segment.of(line[start:end]).visible.replace(" ", "_")
