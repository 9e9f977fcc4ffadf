"""The array code of sentence alignment, against slow and obvious references."""

import math
import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from constraint_extractor import Language
from constraint_extractor.documents import evidence
from constraint_extractor.documents.anchors import in_sequence
from constraint_extractor.documents.band import band_of, portions
from constraint_extractor.documents.guesses import first_guesses
from constraint_extractor.documents.lattice import SHAPES, Band, Gaps, Lattice
from constraint_extractor.documents.lexicon import WordLinks, learn
from constraint_extractor.documents.text import Sentences

NO_ANCHORS = np.zeros((0, 2), int)


def text_of(sentences, tag="sv"):
    return Sentences.of([sentences], Language.of(tag))


def links_of(lexicon, src, tgt):
    return {(src.stems[s], tgt.stems[t]): chance for s, t, chance in zip(*lexicon.forward)}


def test_posteriors_are_shares_of_all_paths():
    generator = np.random.default_rng(0)
    rows = [(0, 0, 0, 1), (0, 1, 0, 2), (0, 2, 1, 3), (0, 3, 2, 3), (1, 3, 3, 5), (1, 4, 3, 5)]
    lattice = Lattice.of(Band(*np.array(rows).T))
    scores = generator.normal(size=(len(SHAPES), len(lattice.src)))
    gaps = Gaps(generator.normal(size=5), generator.normal(size=6), -1.0, -0.3)
    places = zip(lattice.band.block[lattice.row], lattice.src, lattice.tgt)
    nodes = {place: node for node, place in enumerate(places)}

    def paths(block, i, j, first):
        """The weight and the beads of each path to a node."""
        if (i, j) == first:
            yield 0.0, []
        steps = [(a, b, scores[k, nodes[block, i, j]], k) for k, (a, b) in enumerate(SHAPES)]
        steps += [(1, 0, gaps.src_strays[i], None), (0, 1, gaps.tgt_strays[j], None)]
        for size in range(1, 4):
            steps += [(*step, -1.0 - 0.3 * size, None) for step in ((size, 0), (0, size))]
        for a, b, weight, shape in steps:
            if (block, i - a, j - b) in nodes:
                bead = [] if shape is None else [(shape, nodes[block, i, j])]
                for before, beads in paths(block, i - a, j - b, first):
                    yield before + weight, beads + bead

    expected = np.zeros_like(scores)
    for ends in ((0, 3, 3, (0, 0)), (1, 4, 5, (3, 3))):
        found = list(paths(*ends))
        total = sum(math.exp(weight) for weight, _ in found)
        for weight, beads in found:
            for bead in beads:
                expected[bead] += math.exp(weight) / total
    assert lattice.posteriors(scores, gaps) == pytest.approx(expected)


@pytest.fixture(scope="module")
def random_texts():
    chance = random.Random(0)
    src, tgt = (
        text_of([" ".join(chance.choices("abcdefgh", k=chance.randrange(7))) for _ in range(16)])
        for _ in range(2)
    )
    links = np.array(sorted({(chance.randrange(7), chance.randrange(8)) for _ in range(12)}))
    lexicon = WordLinks.of(*links.T, *np.random.default_rng(0).uniform(0.3, 0.6, (2, len(links))))
    blocks, anchors = np.array([[0, 12, 0, 13], [12, 16, 13, 16]]), np.array([range(12)] * 2).T
    lattice = Lattice.of(band_of(blocks, anchors))
    return src, tgt, lexicon, lattice, np.nonzero(lattice.before[: len(SHAPES)] >= 0)


def odds_by_token(text, other, table, bead):
    """The log of the chance that no word is linked, and the odds of each two tokens."""
    words = text.words[text.bounds[bead[0]] : text.bounds[bead[1]]]
    partners = other.words[other.bounds[bead[2]] : other.bounds[bead[3]]]
    chances = np.zeros((len(text.stems), len(other.stems)))
    chances[table.words, table.partners] = table.chances
    unlinked = 1 - chances.sum(axis=1)[words]
    odds = chances[words][:, partners] / unlinked[:, None] / other.frequencies[partners]
    return np.log(unlinked).sum(), odds / (len(partners) + 3)


def test_evidence_in_any_order(random_texts, monkeypatch):
    monkeypatch.setattr(evidence, "_MOST_FREQUENCY", 1)
    monkeypatch.setattr(evidence, "_LEAST_CHANCE", 0)
    src, tgt, lexicon, lattice, cells = random_texts
    found = evidence.in_any_order(src, tgt, lexicon, lattice)[cells]
    assert np.isfinite(found).mean() > 0.8  # the others lie across the band's edge
    for value, bead in zip(found[np.isfinite(found)], lattice.beads(*cells)[np.isfinite(found)]):
        missed, odds = odds_by_token(src, tgt, lexicon.forward, bead)
        assert value == pytest.approx(2 * (missed + np.log1p(odds.sum(axis=1)).sum()), abs=1e-3)


def test_evidence_in_order(random_texts):
    def one_way(text, other, table, bead):
        total, odds = odds_by_token(text, other, table, bead)
        words, partners = odds.shape
        scale = evidence._DRIFT + 1 / (partners + 1)
        for i, j in np.ndindex(odds.shape):
            place, grid = (i + 0.5) / words, (np.arange(500) + 0.5) / 500
            area = np.exp(-abs(grid - place) / scale).mean()
            odds[i, j] *= 0.25 + 0.75 * math.exp(-abs((j + 0.5) / partners - place) / scale) / area
        claims = (odds / (1 + odds.sum(axis=1, keepdims=True))).sum(axis=0)
        for row in filter(np.any, odds):
            total += math.log1p(row.sum()) * (row / np.maximum(claims, 1)).sum() / row.sum()
        return total

    src, tgt, lexicon, lattice, cells = random_texts
    beads = lattice.beads(*cells)[::20]
    expected = [
        one_way(src, tgt, lexicon.forward, bead)
        + one_way(tgt, src, lexicon.backward, bead[[2, 3, 0, 1]])
        for bead in beads
    ]
    assert evidence.in_order(src, tgt, lexicon, beads) == pytest.approx(expected, abs=1e-2)


@pytest.mark.parametrize("seed", range(5))
def test_the_sequence_of_anchors_is_a_longest_one(seed):
    targets = random.Random(seed).choices(range(8), k=9)
    rises = lambda values: all(a < b for a, b in pairwise(values))  # noqa: E731
    longest = max(n for n in range(10) for each in combinations(targets, n) if rises(each))
    found = in_sequence(np.array(list(enumerate(targets))))
    assert len(found) == longest and rises(found[:, 0]) and rises(found[:, 1])


@pytest.mark.parametrize("size", [2_000, 20_000])
def test_a_band_without_anchors_has_a_bounded_width_and_each_row_is_searched_once(size):
    band = band_of(np.array([[0, size, 0, 2 * size]]), NO_ANCHORS)
    assert (band.last - band.first).sum() < 220 * size
    own_rows = np.concatenate([piece.src[is_own] for piece, is_own in portions(band)])
    assert own_rows.tolist() == list(range(size + 1))


@pytest.mark.parametrize(
    ("src", "tgt", "tags"),
    [
        ("８８４８", "8,848", ("ja", "en")),
        ("徳川", "Tokugawa", ("ja", "en")),
        ("テンプレート", "template", ("ja", "en")),
        ("犬", "dogs", ("ja", "en")),
        ("Photographie", "fotografia", ("de", "it")),
        ("Горбачёв", "Gorbachev", ("ru", "en")),
    ],
)
def test_links_that_need_no_learning(src, tgt, tags):
    texts = text_of([src], tags[0]), text_of([tgt], tags[1])
    assert len(links_of(first_guesses(*texts), *texts)) == 1


def test_words_that_always_meet_are_linked():
    chance = random.Random(0)
    rows = [chance.sample(range(10), 3) for _ in range(100)]
    words = "abcdefghij", "qrstuvwxyz"
    src, tgt = (text_of([" ".join(side[k] for k in row) for row in rows]) for side in words)
    beads = np.arange(100)[:, None] + [0, 1, 0, 1]
    links = links_of(learn(src, tgt, first_guesses(src, tgt), beads), src, tgt)
    assert {pair for pair, chance in links.items() if chance > 0.5} == set(zip(*words))
