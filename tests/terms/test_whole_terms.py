"""Terms are whole on both sides, in the number that the memory uses. The text is model-written."""

import random
from functools import cache

import numpy as np
import pytest

from constraint_extractor import Cache, Entry, Settings, Trust, mine_glossary, train
from constraint_extractor.align.links import Links
from constraint_extractor.corpus.side import analyse
from constraint_extractor.languages.language import Language
from constraint_extractor.terms.mining.nesting import with_nesting_judged, without_run_ons
from constraint_extractor.terms.mining.phrases import term_phrases
from constraint_extractor.terms.mining.projection import project
from constraint_extractor.terms.mining.text import Text
from constraint_extractor.terms.mining.translations import Row

FRAMES = {
    "en": ["We saw {0} and {1}.", "They sent {0}.", "It doesn’t need {0}.", "{0} replaced {1}."],
    "fr": ["Nous voyons {0} et {1}.", "Ils envoient {0}.", "Il refuse {0}.", "{0} remplace {1}."],
    "de": ["Wir sahen {0} und {1}.", "Sie senden {0}.", "Es meidet {0}.", "{0} ersetzt {1}."],
    "ja": ["{0}と{1}を見た。", "{0}を送った。", "{0}は要らない。", "{0}が{1}に代わった。"],
}
# Each noun phrase in English, French, German and Japanese.
PHRASES = [
    ("the letters patent", "les lettres patentes", "die Urkunde", "特許状"),
    ("the equity", "les capitaux propres", "das Eigenkapital", "資本"),
    ("the articles of incorporation", "les statuts", "die Satzung", "定款"),
    ("the issuer", "l’émetteur", "den Emittenten", "発行者"),
    ("the subvolume", "le sous-volume", "das Subvolume", "サブボリューム"),
    ("the subvolumes", "les sous-volumes", "die Subvolumes", "サブボリューム"),
    ("the days", "les jours", "an den Tagen", "日"),
    ("Hong Kong", "Hong Kong", "Hongkong", "香港"),
    ("the valves", "les vannes", "die Ventile", "弁"),
    ("the valve", "la vanne", "das Ventil", "弁"),
    ("the pump", "la pompe", "die Pumpe", "ポンプ"),
]


@cache
def rows_of(source, target):
    draw, pairs = random.Random(0), []
    for _ in range(300):
        frame, phrases = draw.randrange(4), draw.sample(PHRASES, 2)
        texts = {
            tag: frames[frame].format(*(phrase[k] for phrase in phrases))
            for k, (tag, frames) in enumerate(FRAMES.items())
        }
        pairs.append(tuple(texts[tag][0].upper() + texts[tag][1:] for tag in (source, target)))
    model = train(pairs, settings=Settings(source, target), cache=Cache(None))
    return {entry.src: entry.tgt for entry in reversed(mine_glossary(model).entries)}


@pytest.mark.parametrize(
    ("source", "target", "term", "translation"),
    [
        ("en", "fr", "letters patent", "lettres patentes"),
        ("en", "fr", "equity", "capitaux propres"),
        ("ja", "en", "定款", "articles of incorporation"),
        ("en", "fr", "valve", "vanne"),  # the memory has its singular too
        ("en", "fr", "issuer", "émetteur"),
        ("en", "de", "subvolume", "Subvolume"),
        ("en", "de", "day", "Tag"),
        ("en", "ja", "Hong Kong", "香港"),
        ("en", "ja", "Hong", None),
        ("en", "fr", "doesn", None),
    ],
)
def test_a_row(source, target, term, translation):
    assert rows_of(source, target).get(term) == translation


def text_of(tag, lines):
    language = Language.of(tag)
    return Text(analyse(language.analyser, lines), language)


def written(phrases):
    side = phrases.text.side
    places = zip(phrases.line, side.starts[phrases.start], side.ends[phrases.end - 1])
    return [side.lines[line][start:end] for line, start, end in places]


def projected(tag, source, target, links, copies):
    """Each phrase's translation, where each of some equal lines has these links of tokens."""
    src, tgt = text_of("en", [source] * copies), text_of(tag, [target] * copies)
    firsts = zip(src.side.bounds[:-1], tgt.side.bounds[:-1])
    pairs = [(a + i, b + j) for a, b in firsts for i, j in links]
    phrases = term_phrases(src)
    projection = project(phrases, tgt, Links.of_directions(pairs, pairs))
    return dict(zip(written(phrases[projection.rows]), written(projection.targets)))


@pytest.mark.parametrize(("copies", "expected"), [(3, "fondé de pouvoir"), (1, "fondé")])
def test_an_unlinked_word_joins_the_translation_that_it_usually_follows(copies, expected):
    links = [(0, 0), (1, 1), (2, 4)]
    found = projected("fr", "The proxyholder votes", "Le fondé de pouvoir vote", links, copies)
    assert found["proxyholder"] == expected


@pytest.mark.parametrize(
    ("tag", "source", "target", "expected"),
    [("ar", "invalid", "غير سليم", "غير سليم"), ("zh", "self-isolation", "自我隔离", "自我隔离")],
)
def test_a_function_word_that_translates_a_part_of_a_word_stays(tag, source, target, expected):
    assert projected(tag, f"{source}.", f"{target}.", [(0, 0), (0, 1)], 1)[source] == expected


@pytest.mark.parametrize(
    ("line", "term", "is_candidate"),
    [
        ("We met the Bank for International Settlements.", "Bank for International Settlements", 1),
        ("It is a widely held bank.", "widely held bank", 1),
        ("The person solicits proxies from them.", "solicits proxies", 0),
    ],
)
def test_candidates(line, term, is_candidate):
    assert (term in written(term_phrases(text_of("en", [line])))) == is_candidate


def test_of_a_term_and_its_part_with_one_translation_only_one_is_enforced():
    pairs = [
        ("bill of lading", "connaissement", 5),
        ("lading", "connaissement", 5),
        ("SARS", "SRAS", 46),
        ("SARS patient", "SRAS", 3),
        ("RCGP", "RSC", 30),  # crossed links, in `RCGP RSC` = `RSC du RCGP`
        ("RSC", "RCGP", 29),
        ("federal credit union", "coopérative de crédit fédérale", 168),
        ("federal", "coopérative", 168),
        ("credit union", "crédit fédérale", 168),
        ("most recent ancestor", "ancêtre le plus récent", 4),
        ("ancestor", "ancêtre", 4),
    ]
    terms = [[Row(Entry(*p[:2], frequency=p[2], coverage=0.9, accuracy=0.9), 0)] for p in pairs]
    languages = Language.of("en"), Language.of("fr")
    judged = [row.entry for (row,) in with_nesting_judged(terms, languages)]
    assert list(Trust().by_source(judged)) == [
        "bill of lading",
        "SARS",
        "federal credit union",
        "most recent ancestor",
        "ancestor",
    ]
    assert np.isclose([entry.coverage for entry in judged], 0.9).all()


def test_a_translation_that_runs_on_into_another_term_s_has_no_row():
    translations = {"grid": ["距離", "マスノックバック", "マス"], "knockback": ["ノックバック"]}
    terms = [[Row(Entry(src, tgt), 0) for tgt in texts] for src, texts in translations.items()]
    assert [row.entry.tgt for row in without_run_ons(terms)[0]] == ["距離", "マス"]
