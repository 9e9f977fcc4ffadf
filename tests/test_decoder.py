"""The contract on terms and markup, with a model that translates word for word."""

import json
import random
import re
import string
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from constraint_extractor import InputError, Sentence, Term
from constraint_extractor.decoding.backend import Backend
from constraint_extractor.decoding.decoder import Decoder, DecodingSettings, Outcome
from constraint_extractor.decoding.vocabulary import Vocabulary
from constraint_extractor.formats.constraints import format_line, parse_line
from constraint_extractor.formats.jsonl import format_record, parse_records
from constraint_extractor.segments import Segment

EOS, UNK = 0, 1
# Each source word's translations, the likeliest first. Any other word is copied.
LEXICON = {
    "viele": ["many"],
    "die": ["the", "some"],
    "und": ["and"],
    "sind": ["are"],
    "alt": ["old", "ancient"],
    "rote": ["red"],
    "Tempel": ["churches", "temples"],
    "Schrein": ["Shrine"],
    "Bahnhof": ["depot"],
    "Halt": ["station"],
    "Grab": ["graves", "tombs"],
    "nochmal": [],
}
WORDS = [word for words in LEXICON.values() for word in words] + ["temple", "tomb"]
TEXTS = ["", "<unk>", " ", *(f" {word}" for word in WORDS), *string.ascii_letters, *"0123456789.,'"]


class WordForWord(Backend):
    """Its n-th word translates the source's n-th; with `backwards`, the n-th from the end."""

    def __init__(self, backwards=False, spaced=True):
        self.vocabulary = Vocabulary(
            list(TEXTS), [0, 0, *[1] * (len(TEXTS) - 2)], EOS, UNK, True, spaced=spaced
        )
        self.backwards, self.searches = backwards, 0

    def encode(self, text, terms=()):
        return list(text.encode())

    def room(self, source):
        if len(source) > 500:
            raise InputError("the source is too long")
        return 500

    def scorer(self, sources):
        self.searches += 1
        targets = [self._choices(bytes(source).decode()) for source in sources]

        def answer(query):
            rows = zip(query.lines, query.prefixes)
            scores = np.array(
                [self._next(targets[k], prefix[1:]) for k, prefix in rows], np.float32
            )
            best = np.argsort(-scores, 1, kind="stable")[:, : query.top]
            return best, *(np.take_along_axis(scores, at, 1) for at in (best, query.wanted))

        return answer

    def _choices(self, text):
        words = [re.sub("[^A-Za-z0-9.,]", "", word) for word in text.split()]
        choices = [LEXICON.get(word, [word]) for word in words if word]
        return [each for each in (choices[::-1] if self.backwards else choices) if each]

    def _next(self, choices, prefix):
        *done, last = "".join(TEXTS[token] for token in prefix).split(" ")
        scores = np.full(len(TEXTS), -14.0)
        scores[[EOS, UNK]] = -30
        current = choices[len(done) - 1] if 0 < len(done) <= len(choices) else []
        unfinished = [word for word in current if word.startswith(last) and word != last]
        if unfinished and last not in current:
            scores[TEXTS.index(unfinished[0][len(last)])] = 0
        elif len(done) >= len(choices):
            scores[EOS] = 0
        else:
            for rank, word in enumerate(choices[len(done)]):
                scores[TEXTS.index(f" {word}" if word in WORDS else " ")] = -3 * rank
        return scores - np.log(np.exp(scores).sum())


def translate(line, backend=None, **settings):
    decoder = Decoder(backend or WordForWord(), DecodingSettings(**settings), "de", "en")
    (translation,) = decoder.translate([line])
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
        # Each occurrence that the model translates gets the term, and no other does.
        (line_of("Bahnhof und rote Bahnhof", STATION), "station and red station"),
        (
            line_of("Halt und rote Bahnhof", STATION, STATION | {"source": "Halt"}),
            "station and red station",
        ),
        (
            line_of(
                "rote Halt nochmal",
                *({"term": "station", "source": s} for s in ("Halt", "nochmal")),
            ),
            "red station",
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
    Decoder(backend, DecodingSettings(batch_size=4, batch_tokens=130)).translate(lines)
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
    decoder = Decoder(WordForWord(), DecodingSettings(nbest=3), "de", "en")
    for term, first in (("churches", "the churches are old"), ("temples", "the temples are old")):
        (found,) = decoder.translate([line_of("die Tempel sind alt", term)])
        scores = [hypothesis.score for hypothesis in found.hypotheses]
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
    found, other = Decoder(WordForWord(), None, "de", "en").translate([line, "rote"])
    assert (found.outcome, found.texts, other.texts) == (outcome, [text], ["red"])
    assert problem in found.problem and bool(problem) == bool(found.problem)


def test_threads_get_what_one_does():
    decoder = Decoder(WordForWord(), None, "de", "en")
    lines = [[line_of(f"viele <b>Tempel</b> {k}", TEMPLE, f"é{k}")] for k in range(6)]
    with ThreadPoolExecutor(3) as pool:
        texts = [found[0].texts for found in pool.map(decoder.translate, lines)]
    assert texts == [decoder.translate(line)[0].texts for line in lines]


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
    decoder = Decoder(backend, DecodingSettings(beam=1 + seed % 2), "de", language)
    for source, line, found in zip(sources, lines, decoder.translate(lines)):
        (text,) = found.texts
        assert found.outcome is Outcome.TRANSLATED and parts_of(text) == parts_of(source), line
        assert "red tomb" in text or "\t" not in line
        unclosed = []
        for slash, name in re.findall(r"<(/?)(b|i|li)>", text):
            if slash:
                assert unclosed.pop() == name
            else:
                unclosed.append(name)


@pytest.fixture(scope="module")
def kyoto(shared):
    pytest.importorskip("fairseq")
    from constraint_extractor.mt.translator import Translator

    glossary = shared / "data" / "dictionary-terms" / "kyoto-30.csv"
    return Translator(shared / "models" / "kyoto-plain", "--glossary", glossary)


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("京都には多くの寺院がある。", "^There are many temples in Kyoto.$"),
        ("1002年に宝満院を創建した。", " founded "),
        ("彼は20歳で出家した。", "^He took the tonsure at the age of 20.$"),
        ("玄昉は奈良時代の法相宗の僧。", " monk of "),
        ("%sは京都の寺院である。", "^%s is a temple (in|of) Kyoto"),
        ("<b>金閣寺</b>は京都にある。", "^<b>Kinkaku-ji( Temple)?</b>"),
        ("電話番号は075-551-1234である。", " is 075-551-1234.$"),
    ],
)
def test_the_real_model(kyoto, source, wanted):
    assert re.search(wanted, kyoto.translate(source))
