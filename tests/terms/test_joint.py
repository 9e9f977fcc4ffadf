"""The pair model's kernels against plain Python."""

from itertools import cycle, islice

import lightgbm
import numpy as np
import pytest

from constraint_extractor import Cache, TermModel, Workers, extract, train, workers
from constraint_extractor.align.aligner import Aligner
from constraint_extractor.corpus import shards
from constraint_extractor.corpus.side import analyse
from constraint_extractor.terms import translated
from constraint_extractor.terms.joint.features import describe_pairs
from constraint_extractor.terms.joint.quota import best_rows
from constraint_extractor.terms.joint.rivals import KINDS, NO_RIVAL, rival_features
from constraint_extractor.terms.joint.trees import DEPTH, Trees
from constraint_extractor.workers import BATCH_LINES


@pytest.fixture(scope="module")
def extractor(model):
    return TermModel.load(model).extractor


def candidates(extractor, *pairs):
    return extractor.proposals.candidates(
        *map(analyse, ("sudachi", "english"), map(list, zip(*pairs)))
    )


def test_trees_give_lightgbm_s_scores():
    generator = np.random.default_rng(0)
    rows = generator.normal(size=(5000, 5)).round(1).astype(np.float32)
    settings = {
        "objective": "binary",
        "max_depth": DEPTH,
        "verbose": -1,
        "use_missing": False,
        "num_threads": 1,
    }
    booster = lightgbm.train(
        settings, lightgbm.Dataset(rows, rows[:, 0] * rows[:, 1] > rows[:, 2], params=settings), 20
    )
    ours = Trees.of(booster.dump_model()["tree_info"]).logits(rows.T)
    np.testing.assert_allclose(ours, booster.predict(rows, raw_score=True), atol=1e-5)


def test_link_sums_of_the_candidates(extractor, sample):
    found = candidates(extractor, *((s.src, s.tgt) for s in sample.sentences[-20:]))
    links = found.links
    assert len(found.line) > 40
    for (a, b, c, d), shared, consistency in zip(found.places, found.shared, found.consistency):
        in_src, in_tgt = (a <= links.src) & (links.src < b), (c <= links.tgt) & (links.tgt < d)
        assert shared == pytest.approx(links.strength[in_src & in_tgt].sum(), abs=1e-4)
        assert consistency == pytest.approx(
            shared / (links.strength[in_src | in_tgt].sum() + 0.1), abs=1e-4
        )


def test_a_line_of_the_corpus_gets_no_support_from_itself(extractor, sample):
    known = sample.sentences[0]
    found = candidates(extractor, (known.src, known.tgt), (known.src + " ", known.tgt))
    counts = describe_pairs(found, extractor.statistics)["corpus: pair count"]
    inside, outside = counts[found.line == 0], counts[found.line == 1]
    assert outside.max() > 1 and inside.tolist() == np.maximum(outside - 1, 0).tolist()


@pytest.mark.parametrize("others", [[], [("NHK", "NHK"), ("安全弁を開く。", "")]])
def test_extraction_uses_what_training_has_left_in_the_cache(sample, others, tmp_path, monkeypatch):
    pairs = [(s.src, s.tgt) for s in islice(cycle(sample.sentences), BATCH_LINES)]
    pairs[5:5] = others
    machine = {"workers": Workers(1), "cache": Cache(tmp_path)}
    model = train(pairs, sample.sentences[:200], **machine)
    halves = pairs[: BATCH_LINES // 2], pairs[BATCH_LINES // 2 :]
    expected = [sentence for half in halves for sentence in extract(model, half, cache=Cache(None))]

    def align(aligner, src, tgt, original=Aligner.align):
        assert len(src.side) == len(others)
        return original(aligner, src, tgt)

    def analyse_others(analyser, lines):
        assert len(lines) == len(others)
        return analyse(analyser, lines)

    monkeypatch.setattr(Aligner, "align", align)
    monkeypatch.setattr(shards, "analyse", analyse_others)
    model.save(tmp_path / "model")
    assert list(extract(TermModel.load(tmp_path / "model"), pairs, **machine)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_stretches_hold_every_pair_in_its_place(seed, monkeypatch):
    monkeypatch.setattr(translated, "BATCH_LINES", 4)
    monkeypatch.setattr(workers, "BATCH_LINES", 4)
    generator = np.random.default_rng(seed)
    pairs = [(f"a{k}", "b" * (generator.random() < seed / 19)) for k in range(2 * seed)]
    found = []
    for stretch in translated.stretches(pairs):
        assert all(0 < len(batch) <= 4 for batch in stretch.batches)
        batches = list(map(iter, stretch.batches))
        found += [next(batches[number]) for number in stretch.batch_of]
    assert found == pairs


def test_names_and_loanwords_sound_alike(extractor):
    def best(src, tgt, feature):
        return describe_pairs(candidates(extractor, (src, tgt)), extractor.statistics)[
            f"sound: {feature}"
        ].max()

    assert best("徳川家康", "Ieyasu Tokugawa", "src covered") > 0.8
    assert (
        best("フィルター", "filter", "consonants")
        > 0.6
        > 0.2
        > best("フィルター", "pump", "consonants")
    )


def test_rivals():
    generator = np.random.default_rng(0)
    starts = generator.integers(25, size=(60, 2))
    places = np.unique(
        np.stack([starts, starts + generator.integers(1, 4, (60, 2))], 2).reshape(-1, 4), axis=0
    ).astype(np.int32)
    logits = generator.normal(size=len(places)).astype(np.float32)

    def overlap(p, q):
        return (p[0] < q[1] and q[0] < p[1]) or (p[2] < q[3] and q[2] < p[3])

    table = rival_features(places, logits)
    for k, place in enumerate(places):
        rivals = [logit for n, logit in enumerate(logits) if n != k and overlap(place, places[n])]
        assert table[:KINDS, k].max() == max(rivals, default=NO_RIVAL)
        assert table[KINDS, k] == pytest.approx(sum(1 / (1 + np.exp(-x)) for x in rivals), abs=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_the_best_rows_against_sorting(seed):
    generator = np.random.default_rng(seed)
    size, quota = generator.integers(200), generator.integers(6, 60)
    scores, rows = generator.normal(size=size).round(1 + seed % 3), np.empty(size, np.int64)
    count = best_rows(scores, -0.55, quota, np.empty(size), rows)
    least = min(sorted(scores)[-quota:], default=0)
    kept = np.flatnonzero(scores >= max(least, -0.55))
    assert rows[:count].tolist() == kept.tolist() or len(kept) > count >= quota


@pytest.mark.parametrize("pair", [("弁 ", "valve "), ("制御盤、", "control panel, ")])
def test_a_repeated_term_gives_candidates_in_proportion(extractor, pair):
    found = candidates(extractor, (pair[0] * 2000, pair[1] * 2000))
    tokens = sum(len(side.tokens) for side in found.sides)
    assert len(found.line) <= tokens and len(found.spans[1].key) <= tokens


@pytest.mark.parametrize("pair", [("", ""), ("制御盤", ""), ("", "control panel"), ("。", ".")])
def test_a_pair_with_nothing_to_find(extractor, pair):
    sides = [analyse(name, [text]) for name, text in zip(("sudachi", "english"), pair)]
    (sentence,) = extractor.find(*sides).sentences(*sides)
    assert (sentence.src, sentence.tgt, sentence.terms) == (*pair, ())
