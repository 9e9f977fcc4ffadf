"""A row that nobody has approved is not forced on another sense. The text is model-written."""

import json
from itertools import product

import pytest

from constraint_extractor import Entry, Glossary, Language, Settings, constrain, train
from constraint_extractor.corpus.analysed import Analysed
from constraint_extractor.formats.files import read_lines
from constraint_extractor.matching.contexts import occurrences_of
from constraint_extractor.matching.matcher import Matcher


def mined(src, tgt, contexts=""):
    return Entry(src, tgt, frequency=20, confidence=0.9, coverage=0.9, contexts=contexts)


def forced(entries, line, languages=("en", "fr"), analyser=""):
    [sentence] = constrain(Glossary(*languages, entries), [line], analyser)
    return [term.tgt for term in sentence.terms]


@pytest.mark.parametrize(
    ("line", "term", "contexts"),
    [
        ("It took thirty minutes.", "minute", {"minutes", "<number> _"}),
        ("They met in order to vote.", "order", {"order", "in _", "_ to"}),
        ("<b>Share</b> prices", "share", {"share", "_ <noun>", "_ price"}),
        (
            "He left the Security Council.",
            "security",
            {"security", "the _", "_ <noun>", "_ council", "<in a name>"},
        ),
        ("(the subject-matter)", "matter", {"matter", "the _", "<in a word>"}),
    ],
)
def test_the_contexts_of_an_occurrence(line, term, contexts):
    text = Analysed.of("english", ["A line before", "", line, "and after"])
    [occurrence] = occurrences_of(text, Matcher([term], Language.of("en")).find(text))
    assert set(occurrence.contexts()) == contexts


@pytest.mark.parametrize("cell", ["in _ | _ <number>", " In_|_  <Number> |"])
def test_each_occurrence_is_decided_by_itself(cell):
    row = mined("order", "ordonnance", cell)
    line = "In order to obey the order, read order 5."
    [sentence] = constrain(Glossary("en", "fr", [row]), [line])
    assert [term.src_span for term in sentence.terms] == [(21, 26)]


def test_a_row_that_a_person_wrote_or_approved_is_always_forced():
    row, line = mined("order", "ordonnance", "in _"), "All is in order."
    assert forced([row], line) == []
    assert forced([row._replace(approved=True)], line) == ["ordonnance"]
    assert forced([Entry("order", "ordonnance", contexts="in _")], line) == ["ordonnance"]


def test_a_row_of_an_earlier_release_takes_no_verb_for_its_noun():
    row, line = mined("call", "option d'achat"), "They may call a meeting."
    assert forced([row], line) == []
    assert forced([row._replace(accuracy=0.9)], line) == ["option d'achat"]


def test_a_longer_row_that_does_not_fit_hides_no_written_one():
    rows = [mined("court order", "ordonnance", "by _"), Entry("court", "tribunal")]
    assert forced(rows, "It is a court order.") == ["ordonnance"]
    assert forced(rows, "It closed by court order.") == ["tribunal"]


@pytest.mark.parametrize(
    ("line", "analyser", "is_forced"),
    [
        ("この寺は古い。", "", True),
        ("安養院寺は古い。", "", False),
        ("フランス寺院", "", False),
        ("この 寺 は 古い 。", "tokenized-ja", True),
    ],
)
def test_one_character_is_not_forced_inside_a_name(line, analyser, is_forced):
    assert bool(forced([mined("寺", "temple")], line, ("ja", "en"), analyser)) == is_forced


def test_a_common_word_is_forced_only_among_words_of_its_field():
    words = "loan payable debtor accrue creditor".split()
    words += map("".join, product("bcdfg", "aeiou", "klmnp", "xz"))  # to make a full glossary
    rows = [mined(word, "mot")._replace(coverage=0.1) for word in words]
    rows += [mined("interest", "intérêt"), mined("debenture", "débenture")]
    assert forced(rows, "Interest is payable on the loan.") == ["intérêt"]
    assert forced(rows, "Interest") == ["intérêt"]
    assert forced(rows, "My friends show no interest in music.") == []
    assert forced(rows, "My friends show no debenture in music.") == ["débenture"]


@pytest.mark.parametrize("sheet", ["", "terms.tsv", "terms.xlsx", "terms.tbx"])
def test_a_statute_s_terms_are_not_forced_on_other_senses(bank_act, run, write, tmp_path, sheet):
    cases = {
        "The meeting was adjourned for thirty [minutes].": False,
        "The directors met for a few [minutes].": False,
        "The directors shall meet in [order] to appoint an auditor.": False,
        "She showed no [interest] in music.": False,
        "He did his [share] of the cooking.": False,
        "The [security] guard opened the door.": False,
        "The second [Act] of the play is long.": False,
        "The bank shall keep the [minutes] of the meeting.": True,
        "The bank may issue 100 [shares].": True,
        "[Interest] is payable on the loan.": True,
    }
    source = write("new.en", "".join(c.replace("[", "").replace("]", "") + "\n" for c in cases))
    command = ["extract", bank_act]
    if sheet:
        run("glossary", bank_act, "-o", tmp_path / sheet)
        command = [
            "constrain",
            "--glossary",
            tmp_path / sheet,
            "--src-lang",
            "en",
            "--tgt-lang",
            "fr",
        ]
    output = run(*command, "--src", source, "--format", "jsonl", "--min-coverage", 0)
    for (case, is_forced), line in zip(cases.items(), output, strict=True):
        starts = [term["src_span"][0] for term in json.loads(line)["terms"]]
        assert (case.index("[") in starts) == is_forced, case


@pytest.fixture(scope="module")
def bank_act(shared, tmp_path_factory):
    rows = read_lines(shared / "data" / "memories" / "bank-act.en-fr.tsv.xz")
    pairs = [tuple(row.split("\t")) for row in rows][1:]
    folder = tmp_path_factory.mktemp("bank") / "model"
    train(pairs, settings=Settings("en", "fr")).save(folder)
    return folder
