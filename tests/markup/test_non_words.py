import random

import pytest

from constraint_extractor import Language, Segment
from constraint_extractor.markup.non_words import non_words_protected

LOST = set("µ½≥<×⁹¥🎉™²αŁï箜")


def parts(text, script=""):
    segment = non_words_protected(Segment.of(text), LOST.__contains__, script)
    return [(segment.text_of(part), part.kind.name) for part in segment.protected]


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("CODE", "{ $user }|%#@photos@|{größe}|<%= a b %>|--help|-v|<%s>|a/my%20report.pdf|open()"),
        ("CODE", "#general|@alice|$price|a[i]|x=y|std::map|[[Main Page]]|=>|Łukasz|notes.txt"),
        ("NUMBER", "≥ 6|50 µg/kg|½|100 × 10⁹/L|¥800,000|< 20|20 m²"),
        ("SIGN", "🎉"),
    ],
)
@pytest.mark.parametrize(
    ("frame", "code"), [("See {} here.", "en"), ("(See {}.)", "en"), ("{}を参照。", "ja")]
)
def test_what_is_no_word(kind, texts, frame, code):
    for text in texts.split("|"):
        assert parts(frame.format(text), Language.of(code).joining_letters) == [(text, kind)]


@pytest.mark.parametrize(
    "text",
    [
        "e.g. the U.S. and/or 50% of $5, HK$3",
        "well-known (see [1]); 3.5 - it's naïve...",
        "2 * 3 * 4",
        "footnote*",
    ],
)
def test_words_are_left_alone(text):
    assert parts(text) == []


def test_only_what_is_lost_is_taken_from_a_word():
    assert parts("Acme™ α-helix results²") == [("™", "SIGN"), ("α", "CODE"), ("²", "SIGN")]


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("Do **not** go *now*.", ["**", "**", "*", "*"]),
        ("a **b _cc_ d** e", ["**", "_", "_", "**"]),
        ("[url=a.b]the page[/url]", ["[url=a.b]", "[/url]"]),
        (r"\textbf{some other words}", ["\\textbf{", "}"]),
    ],
)
def test_marks_around_words_are_tags(text, marks):
    assert parts(text) == [(mark, "TAG") for mark in marks]


def test_parts_are_in_order_and_know_their_partners():
    generator = random.Random(0)
    pieces = [
        *"*_{}[]<> %$µ½🎉-.",
        " ",
        "ab",
        "12",
        "<b>",
        "</b>",
        "**",
        "%s",
        "[b]",
        "[/b]",
        "&amp;",
    ]
    for _ in range(3000):
        text = "".join(generator.choices(pieces, k=14))
        found = non_words_protected(Segment.of(text), LOST.__contains__, "").protected
        assert all(left.end <= right.start for left, right in zip(found, found[1:])), text
        assert all(
            p.partner is None or found[p.partner].partner == k for k, p in enumerate(found)
        ), text
