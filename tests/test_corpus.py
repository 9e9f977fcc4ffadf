import random
from collections import Counter

import numpy as np
import pytest

from constraint_extractor import Cache, InputError, Workers
from constraint_extractor.corpus import shards
from constraint_extractor.corpus.forms import describe
from constraint_extractor.corpus.keys import KeySet, add_up, tally
from constraint_extractor.corpus.side import analyse
from constraint_extractor.hashing import hash_strings

ANALYSERS = [
    "sudachi",
    "english",
    "moses",
    "spacy:en_core_web_sm",
    "tokenized-ja",
    "words:fr",
    "jieba",
    "mecab-ko",
]


@pytest.mark.parametrize("analyser", ANALYSERS)
def test_tokens_are_slices_that_cover_the_text(analyser):
    if "moses" in analyser or "spacy" in analyser:
        pytest.importorskip("en_core_web_sm")
    generator = random.Random(0)
    parts = [
        *"aB1 .,'\"-…㍿ｶﾞ漢あ밸브를했ㆍ𠮷é\u0301\u3000\r\u2028\x85\t",
        "...",
        "DOTMULTI",
        "U.S.",
        "n't",
        "👩‍🔬",
    ]
    lines = [
        "",
        "Ohm's law [2] & co.",
        *("".join(generator.choices(parts, k=20)) for _ in range(150)),
    ]
    side = analyse(analyser, lines)
    for n, line in enumerate(lines):
        assert side.words(n) == [line[a:b] for a, b in side.spans(n)]
        assert "".join("".join(side.words(n)).split()) == "".join(line.split())


@pytest.mark.parametrize("line", ["あ" * 20_000, "ﷺ" * 5_000], ids=["long", "grows"])
def test_sudachi_takes_more_than_its_own_limit(line):
    assert "".join(analyse("sudachi", [line]).words(0)) == line


def test_english_tokens_and_tags():
    text = analyse(
        "english", ["Dr. Sato's team can't open the heat-resistant valve (1,200.5 kg)."]
    ).analysed()
    tags = dict(zip(text.surfaces, text.tags))
    assert " ".join(tags) == "Dr. Sato 's team can't open the heat-resistant valve ( 1,200.5 kg ) ."
    assert [tags[word] for word in ("Sato", "the", "valve", "1,200.5")] == [
        "PROPN",
        "DET",
        "NOUN",
        "NUM",
    ]


def test_readings_meet_their_romanisations():
    words = ["東京", "Tōkyō", "新橋", "Shimbashi"]
    forms = describe(words, ["X"] * 4, ["トウキョウ", "", "シンバシ", ""], words)
    assert forms.sound.tobytes() == b"tokyotokyoshinbashishinbashi"


def test_an_analysis_is_reused_and_never_stale(tmp_path, monkeypatch):
    def words(pairs):
        (shard,) = shards.analyse_corpus(
            pairs, ("tokenized", "tokenized"), Workers(1), Cache(tmp_path)
        )
        return shard.src.load().words(999)

    pairs = [(f"a {k}", "b") for k in range(1000)]
    assert words(pairs) == ["a", "999"]
    assert words([*pairs[:-1], ("a 998", "b")]) == ["a", "998"]
    monkeypatch.setattr(shards, "analyse", lambda *_: pytest.fail("analysed again"))
    assert words(pairs) == ["a", "999"]


def test_an_unknown_pipeline_says_how_to_get_it():
    with pytest.raises(InputError, match="spacy download xx_none|pip install spacy"):
        analyse("spacy:xx_none", ["a"])


def test_tallies_and_key_sets_against_a_counter():
    generator = np.random.default_rng(0)
    keys = hash_strings(list(map(str, range(3000))))
    parts = [generator.choice(keys[:2000], size) for size in (0, 900, 5, 3000, 40)]
    ((distinct, sums),) = add_up([tally(part, np.ones((len(part), 1), np.int64))] for part in parts)
    assert dict(zip(distinct, sums[:, 0])) == Counter(np.concatenate(parts))
    places = {key: k for k, key in enumerate(distinct)}
    assert KeySet.of(distinct).find(keys).tolist() == [
        places.get(key, len(distinct)) for key in keys
    ]
