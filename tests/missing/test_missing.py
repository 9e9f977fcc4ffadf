import json
import random
from itertools import permutations

import numpy as np
import pytest

from constraint_extractor import align_corpus, missing_words
from constraint_extractor.missing.attention import compare_attention
from constraint_extractor.missing.detection import LinkedPair, find_candidates
from constraint_extractor.missing.errors import analyse_errors


def test_the_score_is_counted_from_the_links(sample):
    corpus = align_corpus((s.src, s.tgt) for s in sample.sentences[:200])
    side, rows = corpus.parts[0].shard.tgt.load(), []
    for n, links in enumerate(corpus.lines("grow-diag-final-and")):
        for j, word in enumerate(side.words(n)):
            rows += [(word.lower(), False) for _, k in links if k == j] or [(word.lower(), True)]
    best = find_candidates(corpus, 3)[0]
    null = rows.count((best.word, True))
    assert best.score == pytest.approx(
        null / sum(flag for _, flag in rows) * null / sum(w == best.word for w, _ in rows)
    )


def test_edits_are_classed_and_add_up():
    outputs = ["i see a cat", "cats sleep of", "b c d a"]
    references = ["you see the dog", "the cats sleep", "a b c d"]
    found = analyse_errors(
        [s.split() for s in outputs],
        [s.split() for s in references],
        {"i", "you", "the", "of"},
        "en",
    )
    counted = {name: n for name, n in found.rows().items() if n and "per 100" not in name}
    assert counted == {
        "pronoun: substitution": 1,
        "determiner: insertion": 1,
        "determiner: substitution": 1,
        "preposition: deletion": 1,
        "without a candidate": 1,
        "shifts": 1,
        "all edits": 6,
    }
    assert ("i", "you", 1) in [(c.output, c.reference, c.count) for c in found.confusions]


def test_spread_and_movement():
    forward, backward = np.array([[0.5, 0.5], [1, 0]]), np.array([[0, 1.0], [1, 0]])
    measures = compare_attention(
        [LinkedPair(["x"], ["the", "y"], [], [0])], [forward], [backward]
    ).measures
    assert [(m.missing, m.other) for m in measures.values()] == [
        pytest.approx(pair, abs=1e-6) for pair in ((1, 0), (0, 0), (0.5, 0))
    ]


@pytest.mark.parametrize(
    ("src", "tgt", "words", "kind"),
    [
        ("ja", "en", {"the", "a", "i", "you"}, "pronoun"),
        ("en", "ja", {"を", "に", "は", "が"}, "particle"),
    ],
)
def test_real_text_in_both_directions(run, shared, tmp_path, write, src, tgt, words, kind):
    tanaka = shared / "data/tanaka"
    corpus = [
        write(code, "".join((tanaka / f"train.{code}").read_text().splitlines(True)[:5000]))
        for code in (src, tgt)
    ]
    flags = [
        "--test-src",
        tanaka / f"test.{src}",
        "--ref",
        tanaka / f"test.{tgt}",
        "--hyp",
        f"other={tanaka}/dev.{tgt}",
        "--sentences",
        tmp_path / "pairs",
    ]
    found = json.loads(
        run(
            "missing-words", "--src", corpus[0], "--tgt", corpus[1], "--tokenized", "--json", *flags
        )[0]
    )
    assert len(found["candidates"]) == 100 and words <= {
        c["word"] for c in found["candidates"][:25]
    }
    assert sum(found["systems"]["other"]["classes"][kind].values()) > 100
    pairs = list(map(json.loads, (tmp_path / "pairs").read_text().splitlines()))
    assert len(pairs) == 5500 and not any(
        j in pair["missing"] for pair in pairs for _, j in pair["links"]
    )


def test_a_third_language_with_markup():
    things = {"file": "Datei", "table": "Tabelle", "page": "Seite", "row": "Zeile", "cell": "Zelle"}
    verbs = {"Open": "öffnen", "Delete": "löschen", "Copy": "kopieren", "Print": "drucken"}
    pairs = [
        (f"{verb} <b>{one}</b> and {other}", f"Die <b>{eins}</b> und {anderes} {infinitive}")
        for (one, eins), (other, anderes) in permutations(things.items(), 2)
        for verb, infinitive in verbs.items()
    ]
    systems = {"same": [tgt for _, tgt in pairs], "bare": [tgt[4:] for _, tgt in pairs]}
    found, _ = missing_words([], ("english", "words:de"), "de", test=pairs, systems=systems)
    assert found.candidates[0].word == "die" and found.systems["same"].edits == 0
    assert found.systems["bare"].classes["determiner"]["insertion"] == len(pairs)


def test_one_long_line_has_the_missing_words_of_its_sentences():
    generator = random.Random(0)
    lines = [generator.sample(range(2000), generator.randint(3, 20)) for _ in range(800)]
    src = " ".join(" ".join(f"s{k}" for k in line) + " ." for line in lines)
    # Only the first half has articles, so the true links leave the diagonal.
    tgt = " ".join(
        "the " * (n < 400) + " ".join(f"t{k}" for k in line) + " ." for n, line in enumerate(lines)
    )
    found, _ = missing_words([(src, tgt)], ("tokenized", "tokenized"), top=2)
    assert found.candidates[0].word == "the"
    assert all(other.score < 0.01 for other in found.candidates[1:])
    assert found.candidates[0].score > 0.5
