"""The path over engines that only translate texts, and so show each step plainly."""

import random
import re

import pytest

from constraint_extractor import InputError, Segment, Sentence, Term
from constraint_extractor.engines.engine import Engine, Output
from constraint_extractor.translation.pipeline import Pipeline
from constraint_extractor.translation.results import Outcome
from constraint_extractor.translation.settings import PipelineSettings, Splitting


class Scripted(Engine):
    """It gives the listed translations of a source, and puts any other source between ‹ and ›."""

    def __init__(self, script=(), limit=1000):
        self.script, self.limit, self.read = dict(script), limit, []

    def translate(self, sources):
        self.read += [source.text for source in sources]
        return [map(Output, self.script.get(s.text, [f"‹{s.text}›"])) for s in sources]

    def check_length(self, source):
        if len(source.text) > self.limit:
            raise InputError("it is too long")


class Copying(Scripted):
    def translate(self, sources):
        self.read += [source.text for source in sources]
        return [[Output(source.text)] for source in sources]


def translate(line, engine=None, languages=("en", "en"), **settings):
    line = Sentence(line, None) if isinstance(line, str) else line
    return Pipeline(engine or Scripted(), PipelineSettings(**settings), *languages).translate(
        [line]
    )[0]


@pytest.mark.parametrize(
    "expected",
    [
        "‹Dr. Li came at 5 p.m. on Jan. 5.› ‹It rained!›  ‹Why?›",
        "‹Done.› ‹(See it.)› ‹OK.›",
        "‹It is done.› <b>‹Go on.›</b>",
        "<b>‹One thing.› ‹Another.›</b>",
        "<p>‹First›</p><ul><li>‹Second›</li></ul>",
        "- [x] ‹Done›\n12. ‹Next›\n\n## ‹Title›\n(a) ‹item›",
        "| ‹Name› | 12 | ‹Size› |",
        "‹Name›\t‹Size›",
        "‹Failed.›\\n‹Try again.›",
        "|---|---|",
        "<b>%s</b>: 42",
    ],
)
def test_sentences_are_cut_from_their_frame(expected):
    assert translate(re.sub("[‹›]", "", expected)).texts == [expected]


@pytest.mark.parametrize(
    ("source", "sentences"),
    [
        ("Delete the\nOpenStack project?", ["Delete the OpenStack project?"]),
        ("Name\nSize", ["Name", "Size"]),
        ("It failed<br/>because of rain.", ["It failed because of rain."]),
        ("Use doc.Title or os.Path here.", ["Use doc.Title or os.Path here."]),
    ],
)
def test_what_is_one_sentence(source, sentences):
    translate(source, engine := Copying())
    assert engine.read == sentences


def test_the_joint_is_the_target_language_s():
    script = {
        "雨だ。": ["It rains."],
        "「はい。」と言った。": ["He said yes."],
        "It rains.": ["雨だ。"],
    }
    source = "<b>雨だ。</b>「はい。」と言った。"
    assert translate(source, Scripted(script), ("ja", "en")).texts == [
        "<b>It rains.</b> He said yes."
    ]
    assert translate("It rains. It rains.", Scripted(script), ("en", "ja")).texts == [
        "雨だ。雨だ。"
    ]


def test_a_line_can_be_kept_whole():
    assert translate("1. One. Two.", splitting=Splitting.NONE).texts == ["‹1. One. Two.›"]
    assert translate("One. Two.", splitting=Splitting.WITH_MARKUP).texts == ["‹One. Two.›"]
    assert translate("One. Two %s.", splitting=Splitting.WITH_MARKUP).texts == ["‹One.› ‹Two %s.›"]


@pytest.mark.parametrize("seed", range(4))
def test_a_copying_engine_loses_no_character(seed):
    generator = random.Random(seed)
    pieces = [
        "Door",
        "opens",
        "now.",
        "Then",
        "%s",
        "{a}",
        "<b>bold</b>",
        "*red*",
        "--all",
        "\n",
        "\t",
    ]
    pieces += [
        "<i>One. Two</i>",
        "1.",
        "|",
        "5 mg",
        "≥",
        "a_b",
        "<br/>",
        "&amp;",
        "(see",
        "it)",
        "{ $x }",
    ]
    for _ in range(150):
        source = " ".join(generator.choices(pieces, k=generator.randint(1, 9)))
        found = translate(source, Copying())
        assert found.outcome is Outcome.TRANSLATED, (source, found.problem)
        assert sorted("".join(found.texts[0].split())) == sorted("".join(source.split())), source


LEFT, RIGHT = "Close the valve of the second pump,", "then open the cover of the tank."


@pytest.mark.parametrize(
    "engine",
    [Scripted({f"{LEFT} {RIGHT}": ["Close it."]}), Scripted(limit=50)],
    ids=["a clause is dropped", "it is too long"],
)
def test_a_sentence_is_translated_in_halves_if_need_be(engine):
    engine.script |= {
        LEFT: ["Shut the tap of the second pump."],
        RIGHT: ["Then lift the lid of the tank."],
    }
    found = translate(f"{LEFT} {RIGHT}", engine)
    assert found.texts == ["Shut the tap of the second pump, then lift the lid of the tank."]
    assert found.outcome is Outcome.TRANSLATED


def test_halves_that_double_a_term_are_not_taken():
    script = {
        f"{LEFT} {RIGHT}": ["Shut the tap, then open it."],
        LEFT: ["Shut the tap of the second pump."],
        RIGHT: ["Then lift the lid of the tap and tank."],
    }
    line = Sentence(f"{LEFT} {RIGHT}", None, (Term("valve", "tap"),))
    assert translate(line, Scripted(script)).texts == ["Shut the tap, then open it."]


@pytest.mark.parametrize(
    ("source", "term", "draft"),
    [
        ("1967年（昭和42年）に建てた。", Term("1967年", "1967"), "It was built in 1967."),
        ("寛永17年（1640年）に建てた。", Term("寛永", "Kanei"), "It was built in 1640, in Kanei."),
    ],
)
def test_a_term_does_not_make_a_date_need_its_twin(source, term, draft):
    found = translate(Sentence(source, None, (term,)), Scripted({source: [draft]}), ("ja", "en"))
    assert found.texts == [draft] and found.outcome is Outcome.TRANSLATED


@pytest.mark.parametrize(
    ("drafts", "outcome", "text", "problem"),
    [
        (["Nimm 25 mg.", "Nimm 2,5 mg ein."], Outcome.TRANSLATED, "Nimm 2,5 mg ein.", ""),
        (["Nimm 25 mg ein."], Outcome.TRANSLATED, "Nimm 2,5 mg ein.", ""),
        (["Nimm es ein."], Outcome.FAILED, "", "'2.5 mg' is lost"),
        (["Nimm 2,5 mg <b>ein."], Outcome.FAILED, "", "'<b>' is added"),
        (
            ["2,5 mg auf Deutsch:"],
            Outcome.DOUBTFUL,
            "2,5 mg auf Deutsch:",
            "check this translation",
        ),
    ],
)
def test_a_fault_is_mended_or_told(drafts, outcome, text, problem):
    engine = Scripted({"Take 2.5 mg.": drafts, "Take 2,5 mg.": drafts})
    found = translate("Take 2.5 mg.", engine, ("en", "de"))
    assert (found.outcome, found.texts) == (outcome, [text]) and problem in found.problem
    assert translate("Take 2.5 mg.", engine, ("en", "de"), check=False).texts == drafts[:1]


def test_a_term_goes_in_by_a_hint():
    engine = Scripted(
        {"The tenant pays.": ["Der Mieter zahlt."], "The Mandant pays.": ["Der Mandant zahlt."]}
    )
    line = Sentence("The tenant pays.", None, (Term("tenant", "Mandant", dictionary_form=True),))
    assert translate(line, engine, ("en", "de")).texts == ["Der Mandant zahlt."]


def test_a_mark_may_stand_inside_a_term():
    line = Sentence(
        "The safety **valve** leaks.", None, (Term(None, "safety valve", dictionary_form=True),)
    )
    assert translate(line, Copying()).texts == [line.src]


def test_a_limit_on_length():
    engine = Scripted({"Privacy settings": ["Datenschutzeinstellungen", "Privatsphäre"]})
    fitting, long = (
        translate(Segment("Privacy settings", max_length=n), engine, ("en", "de")) for n in (16, 8)
    )
    assert (fitting.texts, fitting.outcome) == (["Privatsphäre"], Outcome.TRANSLATED)
    assert long.outcome is Outcome.DOUBTFUL and "24 characters, and may have 8" in long.problem


@pytest.mark.parametrize(
    ("language", "expected", "read"),
    [
        ("ja", "{n, plural, =0 {No files} other {# files}}", ["No files", "37 files"]),
        (
            "de",
            "{n, plural, =0 {No files} one {One file} other {# files}}",
            ["No files", "One file", "37 files"],
        ),
        (
            "ru",
            "{n, plural, =0 {No files} one {# files} few {# files} many {# files} other {# files}}",
            ["No files", "1 files", "2 files", "37 files"],
        ),
    ],
)
def test_a_plural_gets_the_target_language_s_branches(language, expected, read):
    source = "{n, plural, =0 {No files} one {One file} other {# files}}"
    assert translate(source, engine := Copying(), ("en", language)).texts == [expected]
    assert list(dict.fromkeys(engine.read)) == read


@pytest.mark.parametrize(
    "source",
    [
        "You have {n, plural, one {# cat} other {# cats}} in <b>{place}</b>.",
        "{a, plural, one {# cat} other {# cats}} and {b, plural, one {# dog} other {# dogs}}",
        "{g, select, male {He} other {They}} won {n, plural, offset:1 =0 {alone} one {with # pal} other {with # pals}}.",
        "{n, plural,\n  one {<b>One</b> day}\n  other {<b>#</b> days}\n}",
        "It is {p, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}.",
        "Found {0,choice,0#no files|1#one file|1<{0} files}.",
        "Can''t open {0}.",
    ],
)
def test_a_message_keeps_its_frame(source):
    assert translate(source, engine := Copying()).texts == [source]
    assert not re.search("[{}#]|''", "".join(engine.read))


def test_too_many_selectors_are_refused():
    assert "over 256" in translate("{n, plural, one {a} other {b}} " * 40).problem
