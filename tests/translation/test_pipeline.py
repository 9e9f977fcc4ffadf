"""The contract on terms and markup, with a model that translates word for word."""

import json
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from word_for_word import LEXICON, WORDS, WordForWord, pipeline_of

from constraint_extractor import Sentence, Term
from constraint_extractor.formats.annotations.constraints import format_line, parse_line
from constraint_extractor.formats.annotations.jsonl import format_record, parse_records
from constraint_extractor.markup.segments import Segment
from constraint_extractor.translation.results import Outcome


def translate(line, backend=None, **settings):
    pipeline = pipeline_of(backend, **settings)
    (translation,) = pipeline.translate([line])
    assert translation.outcome is Outcome.TRANSLATED, translation.problem
    return translation.texts[0]


def line_of(source, *fields):
    return "\t".join([source, *(f if isinstance(f, str) else json.dumps(f) for f in fields)])


TEMPLE = {"term": "temple", "source": "Tempel"}
STATION = {"term": "station", "source": "Bahnhof"}


@pytest.mark.parametrize("beam", [1, 5])
@pytest.mark.parametrize(
    "fields",
    [["old"], [{"term": "shrine"}], [{"term": "church"}], [{"not": ["zzzqqq", "church"]}]],
)
def test_a_translation_that_is_right_already_is_searched_once(fields, beam):
    backend = WordForWord()
    line = line_of("die Tempel und Schrein sind alt", *fields)
    assert translate(line, backend, beam=beam) == "the churches and Shrine are old"
    assert backend.searches == 1


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        # The model chooses the form of a dictionary form, and not that of a bare term.
        (line_of("viele Tempel sind alt", TEMPLE), "many temples are old"),
        (line_of("viele Tempel sind alt", {"term": ["fane", "temple"]}), "many temples are old"),
        (Sentence("viele Tempel sind", None, (Term("Tempel", "temple"),)), "many temple are"),
        # A term that the model would never choose takes the place of its word.
        (line_of("die Bahnhof sind alt", STATION), "the station are old"),
        # A ban covers a word's forms only if it says so.
        (line_of("die Grab", {"not": ["grave"]}), "the graves"),
        (line_of("die Grab", {"not": ["grave"], "forms": True}), "the tombs"),
        # Each occurrence gets the term.
        (line_of("Bahnhof und rote Bahnhof", STATION), "station and red station"),
        (
            line_of("Halt und rote Bahnhof", STATION, STATION | {"source": "Halt"}),
            "station and red station",
        ),
    ],
)
def test_a_term_takes_the_place_of_the_model_s_own_word(line, expected):
    assert translate(line) == expected


@pytest.mark.parametrize("fast", [False, True])
def test_a_late_term_leaves_the_words_before_it_alone(fast):
    line = line_of("die Tempel und Grab sind alt und viele rote Bahnhof sind alt", STATION)
    expected = "the churches and graves are old and many red station are old"
    assert translate(line, fast=fast) == expected


def test_no_batch_is_past_its_limits():
    backend, batches = WordForWord(), []
    scorer = backend.scorer
    backend.scorer = lambda sources: batches.append(sources) or scorer(sources)
    # The longest sources have the shortest translations, and come last in the second search.
    lines = [line_of("alt " * k + "nochmal " * (8 - k), "temple") for k in range(1, 9)]
    pipeline_of(backend, batch_size=4, batch_tokens=130).translate(lines)
    assert max(map(len, batches)) == 3
    assert all(len(batch) * max(map(len, batch)) <= 130 for batch in batches)


def test_a_term_is_not_glued_on_with_an_apostrophe():
    backend = WordForWord()
    backend._choices = lambda text: [["old's"], ["red"]]
    assert "stop" in translate(line_of("x", "stop"), backend).split()


@pytest.mark.parametrize("beam", [1, 2, 5])
@pytest.mark.parametrize("others", [0, 3000])
def test_banning_all_that_the_model_would_write_still_gives_a_translation(beam, others):
    banned = [*WORDS, *(f"word{k}" for k in range(others))]
    text = translate(line_of("die Tempel und Grab sind alt", {"not": banned}), beam=beam)
    assert text and not set(re.findall(r"\w+", text)) & set(banned)


def test_every_entry_of_an_nbest_list_meets_the_terms():
    pipeline = pipeline_of(nbest=3)
    for term, first in (("churches", "the churches are old"), ("temples", "the temples are old")):
        (found,) = pipeline.translate([line_of("die Tempel sind alt", term)])
        scores = [output.score for output in found.outputs]
        assert found.texts[0] == first and len(set(found.texts)) == 3
        assert all(term in text.split() for text in found.texts)
        assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(
    ("line", "outcome", "text", "problem"),
    [
        (line_of("alt", "old", {"not": ["old"]}), Outcome.FAILED, "", "both required and banned"),
        ("alt " * 200, Outcome.FAILED, "", "too long"),
        (line_of("alt", {"term": 3}), Outcome.FAILED, "", "JSON object"),
        (line_of("alt", {"term": "a", "sauce": "b"}), Outcome.FAILED, "", "JSON object"),
        (line_of("alt", *map(str, range(201))), Outcome.FAILED, "", "200 terms"),
        (line_of("", "red", "old"), Outcome.TRANSLATED, "red old", ""),
        ("<b>%s</b>: {n}", Outcome.TRANSLATED, "<b>%s</b>: {n}", ""),
    ],
)
def test_a_line_says_what_became_of_it(line, outcome, text, problem):
    found, other = pipeline_of().translate([line, "rote"])
    assert (found.outcome, found.texts, other.texts) == (outcome, [text], ["red"])
    assert problem in found.problem and bool(problem) == bool(found.problem)


def test_threads_get_what_one_does():
    pipeline = pipeline_of()
    lines = [[line_of(f"viele <b>Tempel</b> {k}", TEMPLE, f"é{k}")] for k in range(6)]
    with ThreadPoolExecutor(3) as pool:
        texts = [found[0].texts for found in pool.map(pipeline.translate, lines)]
    assert texts == [pipeline.translate(line)[0].texts for line in lines]


def test_dictionary_forms_survive_both_formats():
    terms = (
        Term("Tempel", "temple", alternatives=("fane",), dictionary_form=True),
        Term(None, "old", dictionary_form=True),
        Term(None, '{"term": "x"}'),
    )
    sentence = Sentence("viele Tempel", None, terms, ("red", "grave"), ("grave",))
    assert parse_line(format_line(sentence)) == sentence
    (record,) = parse_records([format_record(sentence)])
    assert format_line(record) == format_line(sentence)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("die <b>rote Grab</b> sind alt", "old are <b>graves red</b> the"),
        ('<a href="x">die <i>rote</i></a> Grab', 'graves <a href="x"><i>red</i> the</a>'),
        ("rote [Grab](http://a.b/c) und ``ls -l``", "``ls -l`` and [graves](http://a.b/c) red"),
        ("{name} und 075-551-1234", "075-551-1234 and {name}"),
        ("rote https://example.org/?a=1", "https://example.org/?a=1 red"),
        ("die %sGrab%s sind", "are %sgraves%s the"),
        ("rote {n}px", "{n}px red"),
        ('rote <x id="1"/> sind', 'are <x id="1"/> red'),
        ("<p>die Grab</p><p>rote Schrein</p>", "<p>graves the</p><p>Shrine red</p>"),
        ("die Grab<br/>Schrein alt", "graves the<br/>old Shrine"),
        ("die &rote Grab", "graves &red the"),
        ("%1$s und %2$d", "%2$d and %1$s"),
    ],
)
def test_markup_moves_with_its_words(source, expected):
    assert translate(source, WordForWord(backwards=True)) == expected


def test_placeholders_without_numbers_keep_their_order():
    text = translate("%s und %d und Grab%s", WordForWord(backwards=True))
    assert re.findall("%.", text) == ["%s", "%d", "%s"]


def test_terms_are_met_inside_tags_and_in_any_sentence():
    line = line_of("<b>viele Tempel</b> sind wow. Schrein <i>alt</i>", TEMPLE)
    assert translate(line) == "<b>many temples</b> are wow. Shrine <i>old</i>"
    assert "red old" in translate(line_of("<b>rote</b> alt wow. Schrein", "red old", "ancient"))


def test_tags_may_be_nested_to_any_depth():
    assert translate("<b>" * 2000 + "rote" + "</b>" * 2000) == "<b>" * 2000 + "red" + "</b>" * 2000


def parts_of(text):
    return Counter(text[start:end] for start, end, *_ in Segment.of(text).protected)


def random_markup(generator, depth=0):
    pieces = []
    for _ in range(generator.randint(1, 3)):
        if depth < 2 and generator.random() < 0.3:
            name = generator.choice(["b", "i", "li"])
            pieces.append(f"<{name}>{random_markup(generator, depth + 1)}</{name}>")
        else:
            marks = ["{a}", "{b}", "<br/>", '<x id="1"/>', "&amp;", "&quot;", "<b></b>", "Ende."]
            pieces.append(generator.choice([*LEXICON, "ü", ",", *marks]))
        pieces.append(generator.choice([" ", " ", ""]))
    return "".join(pieces)


@pytest.mark.parametrize("seed", range(6))
def test_any_markup_comes_out_once_and_well_nested(seed):
    generator = random.Random(seed)
    sources = [random_markup(generator).strip() for _ in range(20)]
    lines = [line_of(source, *["red tomb"] * (k % 4 == 0)) for k, source in enumerate(sources)]
    language = ["en", "ja", "ko"][seed % 3]
    backend = WordForWord(backwards=seed % 2, spaced=language != "ja")
    pipeline = pipeline_of(backend, ("de", language), beam=1 + seed % 2)
    for source, line, found in zip(sources, lines, pipeline.translate(lines)):
        (text,) = found.texts
        assert found.outcome is Outcome.TRANSLATED and parts_of(text) == parts_of(source), line
        assert "red tomb" in text or "\t" not in line
        unclosed = []
        for slash, name in re.findall(r"<(/?)(b|i|li)>", text):
            if slash:
                assert unclosed.pop() == name
            else:
                unclosed.append(name)
