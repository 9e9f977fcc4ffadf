import random
import shutil
from itertools import product

import numpy as np
import pytest

from constraint_extractor import Cache, Workers, align_corpus, workers
from constraint_extractor.align import chain
from constraint_extractor.align.links import Links
from constraint_extractor.align.table import PairTable, cooccurring_pairs
from constraint_extractor.formats.a3 import read_a3

TOKENS = ("tokenized", "tokenized")
needs_giza = pytest.mark.skipif(not shutil.which("GIZA++"), reason="GIZA++ is not on PATH")


def cipher(size, seed=0):
    """Pairs whose target is the source reversed, word for word."""
    generator = random.Random(seed)
    lines = [generator.sample(range(60), generator.randint(2, 9)) for _ in range(size)]
    return [
        (" ".join(f"s{k}" for k in line), " ".join(f"t{k}" for k in line[::-1])) for line in lines
    ]


def accuracy(pairs, lines):
    sizes = [len(src.split()) for src, _ in pairs]
    return np.mean(
        [links == [(i, n - 1 - i) for i in range(n)] for links, n in zip(lines, sizes, strict=True)]
    )


@pytest.mark.parametrize("seed", range(15))
def test_hmm_against_enumeration(seed):
    generator = np.random.default_rng(seed)
    words, positions = (2, 19) if seed == 0 else generator.integers(1, 5, size=2)
    emission = np.zeros((words, chain.padded(positions)), np.float32)
    emission[:, 1 : positions + 1] = generator.random((words, positions))
    null = generator.random(words, np.float32)
    contexts = generator.integers(2, size=words).astype(np.float32)
    jumps = generator.random((2, chain.JUMP_COLUMNS), np.float32) + np.float32(0.1)
    posteriors, jump_counts, total = np.zeros(emission.shape), np.zeros(jumps.shape), 0
    for path in product(range(positions + 1), repeat=words):  # 0 is NULL
        p, at, made = 1.0, 0, []
        for j, i in enumerate(path):
            weights = jumps[int(contexts[j]), chain.CENTRE - at :]
            p *= emission[j, i] * weights[i] / weights[1 : positions + 1].sum() if i else null[j]
            made += [(int(contexts[j]), chain.CENTRE + i - at)] * (i > 0)
            at = i or at
        total += p
        posteriors[range(words), path] += p
        for jump in made:
            jump_counts[jump] += p
    model1, found = emission.copy(), np.zeros_like(jumps)
    chain.model1_posteriors(model1, null, positions)
    np.testing.assert_allclose(
        model1, emission / (emission.sum(1) + null * positions)[:, None], rtol=1e-5
    )
    cumulative, scratch = jumps.cumsum(1, float), np.full(chain.SCRATCH, np.nan, np.float32)
    chain.hmm_posteriors(
        emission, null, positions, contexts, jumps, cumulative, np.float32(0), found, scratch
    )
    np.testing.assert_allclose(emission[:, 1:], posteriors[:, 1:] / total, atol=1e-5)
    np.testing.assert_allclose(found * jumps, jump_counts / total, atol=1e-5)


def test_the_table_holds_every_pair():
    generator = np.random.default_rng(0)
    src, tgt = np.unique(generator.zipf(1.2, (2, 30_000)) % [[300], [90_000]], axis=1)
    counts = generator.random(len(src), np.float32)
    table = PairTable.of(300, src, tgt, counts)
    slots = np.flatnonzero(table.targets >= 0)
    assert sorted(zip(*table.pairs(slots), table.counts[slots])) == list(zip(src, tgt, counts))


def test_cooccurrence_keeps_the_translations_whatever_the_share():
    lines = np.random.default_rng(0).integers(200, size=(400, 5)).astype(np.int32)
    bounds, words = np.arange(401) * 5, lines.ravel()

    def pairs(*shares):
        return {
            row
            for share in shares
            for row in zip(*cooccurring_pairs(bounds, words, bounds, words, share))
        }

    assert pairs((0, 1)) == pairs((0, 2), (1, 2))
    assert {(w, w) for w in words} <= {(s, t) for s, t, _ in pairs((0, 1))}


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("intersection", [(0, 0)]),
        ("union", [(0, 0), (0, 4), (1, 1), (1, 2), (5, 7)]),
        ("grow-posterior", [(0, 0), (1, 1), (1, 2), (5, 7)]),
        ("grow-diag-final-and", [(0, 0), (1, 1), (1, 2), (5, 7)]),
    ],
)
def test_symmetrisation(method, expected):
    bounds = np.array([0, 9], np.int32)
    links = Links.of_directions([(0, 0), (1, 1), (1, 2), (0, 4)], [(0, 0), (5, 7)])
    assert links.select(bounds, method).by_line(bounds, bounds) == [expected]


def test_it_learns_a_cipher_and_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(workers, "BATCH_LINES", 100)
    pairs = cipher(500)
    one, three = (
        align_corpus(pairs, TOKENS, workers=Workers(n), cache=Cache(None)) for n in (1, 3)
    )
    np.testing.assert_array_equal(one.aligner.table.counts, three.aligner.table.counts)
    assert accuracy(pairs, one.lines()) > 0.98
    assert list(one.pharaoh()) == [
        " ".join(f"{i}-{j}" for i, j in links) for links in three.lines()
    ]


AWKWARD = [
    ("", "t1"),
    ("s1", " ".join(["t1"] * 12)),
    ("\u3000 s2 NULL ({ })", "t2 }) NULL"),
    ("s3\rs4 s5", "t5 \u2028"),
    (" ".join(map(str, range(1001))),) * 2,
]


@pytest.mark.parametrize("aligner", ["builtin", pytest.param("giza", marks=needs_giza)])
def test_no_pair_is_dropped_or_cut(run, write, aligner):
    src, tgt = (
        write(name, "\n".join(side)) for name, side in zip("st", zip(*AWKWARD, *cipher(300)))
    )
    lines = run(
        "align",
        "--src",
        src,
        "--tgt",
        tgt,
        "--tokenized",
        "--aligner",
        aligner,
        "--symmetrize",
        "union",
    )
    assert len(lines) == 305 and lines[0] == "" and lines[1].startswith("0-")
    assert (
        "1-0" in lines[2].split()
        and "1-0" in lines[3].split()
        and max(int(link.split("-")[0]) for link in lines[4].split()) > 990
    )


def test_a_saved_aligner_aligns_new_text(run, write, tmp_path):
    old, new = (
        write(f"{k}.tsv", "".join(f"{s}\t{t}\n" for s, t in cipher(n, k)))
        for k, n in enumerate((500, 5))
    )
    run("align", "--corpus", old, "--tokenized", "--save", tmp_path / "saved")
    lines = run("align", "--corpus", new, "--load", tmp_path / "saved")
    assert (
        accuracy(
            cipher(5, 1), ([tuple(map(int, x.split("-"))) for x in line.split()] for line in lines)
        )
        == 1
    )
    assert "cut short" in run(
        "align",
        "--corpus",
        new,
        "--load",
        write("cut", (tmp_path / "saved").read_bytes()[:999]),
        fails=True,
    )


def test_a_missing_giza_says_where_to_get_it(run, sample, tmp_path):
    assert "moses-smt/giza-pp" in run(
        "align", *sample.test, "--aligner", "giza", "--giza-dir", tmp_path, fails=True
    )


def test_a3_words_that_look_like_its_syntax(run, write):
    header = "# Sentence pair (1) source length 3 target length 3 alignment score : 1\n"
    file = write("a3", header + "x }) y \nNULL ({ 2 }) ({ ({ 3 }) NULL ({ 1 }) }) ({ }) \n")
    assert next(read_a3(file)).src == ["({", "NULL", "})"]
    assert run("align", "--a3", file) == ["0-2 1-0"]
    assert "line 1" in run("align", "--a3", write("cut", header + "x y z\n"), fails=True)


def test_real_a3_files(run, shared):
    files = [shared / "data/giza" / name for name in ("ja-en.Ahmm.5", "en-ja.Ahmm.5")]
    both = run("align", "--a3", *files, "--symmetrize", "intersection")
    one = run("align", "--a3", files[0])
    assert len(both) == 30 and "16-26" in both[0].split()
    assert all(set(a.split()) <= set(b.split()) for a, b in zip(both, one))
