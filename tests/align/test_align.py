import io
import json
import random
import re
import shutil
import tarfile
from contextlib import suppress
from itertools import chain, product
from pathlib import Path

import numpy as np
import pytest

from constraint_extractor import (
    Cache,
    InputError,
    SavedAligner,
    Workers,
    align_corpus,
    read_corpus,
    score_alignments,
    workers,
)
from constraint_extractor.align import hmm
from constraint_extractor.align.cooccurrence import Sets, cooccurring_pairs
from constraint_extractor.align.links import Links
from constraint_extractor.align.table import PairTable
from constraint_extractor.corpus.side import analyse
from constraint_extractor.formats.annotations.a3 import read_a3
from constraint_extractor.formats.annotations.pharaoh import Alignment
from constraint_extractor.formats.arrays import flatten
from constraint_extractor.formats.files import read_lines
from constraint_extractor.hashing import hash_strings
from constraint_extractor.word_hashes import hash_words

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


def random_trellis(generator, words, positions):
    trellis = hmm.Trellis.empty()
    for working_space in (trellis.posteriors, trellis.alpha, trellis.beta, trellis.product):
        working_space[:] = np.nan
    trellis.emission[:words, 1 : positions + 1] = generator.random((words, positions))
    trellis.null[:words] = generator.random(words)
    trellis.contexts[:words] = generator.integers(2, size=words)
    return trellis


@pytest.mark.parametrize("seed", range(15))
def test_hmm_against_enumeration(seed):
    generator = np.random.default_rng(seed)
    words, positions = (2, 19) if seed == 0 else generator.integers(1, 5, size=2)
    trellis = random_trellis(generator, words, positions)
    weights = generator.random((3, hmm.JUMP_COLUMNS), np.float32) + np.float32(0.1)
    posteriors, jump_counts, total = np.zeros((words, positions + 1)), np.zeros(weights.shape), 0
    for path in product(range(positions + 1), repeat=words):  # 0 is NULL
        p, at, made = 1.0, 0, []
        for j, i in enumerate(path):
            if i:
                from_here = weights[trellis.contexts[j], hmm.NO_JUMP - at :]
                p *= trellis.emission[j, i] * from_here[i] / from_here[1 : positions + 1].sum()
                made.append((trellis.contexts[j], hmm.NO_JUMP + i - at))
                at = i
            else:
                p *= trellis.null[j]
        made.append((-1, hmm.NO_JUMP + positions + 1 - at))
        p *= weights[made[-1]]
        total += p
        posteriors[range(words), path] += p
        for jump in made:
            jump_counts[jump] += p
    found, jumps = np.zeros_like(weights), hmm.Jumps(weights, weights.cumsum(1, float), True)
    hmm.hmm_posteriors(trellis, words, positions, jumps, np.float32(0), found)
    ours = trellis.posteriors[:words, 1 : positions + 1]
    np.testing.assert_allclose(ours, posteriors[:, 1:] / total, atol=1e-5)
    np.testing.assert_allclose(found * weights, jump_counts / total, atol=1e-5)


def test_model_1_and_the_fertility_penalty():
    words, positions = 5, 20
    trellis = random_trellis(np.random.default_rng(0), words, positions)
    cells = np.s_[:words, : positions + 1]
    emission = trellis.emission[cells].copy()
    hmm.model1_posteriors(trellis, words, positions)
    posteriors = emission / (emission.sum(1) + trellis.null[:words] * positions)[:, None]
    np.testing.assert_allclose(trellis.posteriors[cells], posteriors, rtol=1e-5)
    hmm.penalise_fertility(trellis, words, positions, np.float32(4))
    claim = np.array(
        [[(0, 0.3, 1)[min(abs(j - k), 2)] for k in range(words)] for j in range(words)]
    )
    expected = emission / (1 + 4 * claim @ posteriors)
    np.testing.assert_allclose(trellis.emission[cells], expected, rtol=1e-5)


def test_the_table_holds_every_pair():
    generator = np.random.default_rng(0)
    src, tgt = np.unique(generator.zipf(1.2, (2, 30_000)) % [[300], [90_000]], axis=1)
    counts = generator.random(len(src), np.float32)
    table = PairTable.of(300, src, tgt, counts)
    slots = np.flatnonzero(table.targets >= 0)
    assert sorted(zip(*table.pairs(slots), table.counts[slots])) == list(zip(src, tgt, counts))
    np.testing.assert_array_equal(table.counts[table.slots(src, tgt)], counts)
    assert not table.slots(src, tgt + 90_000).any()


def test_cooccurrence_keeps_the_translations_however_the_words_are_shared_out():
    words = np.random.default_rng(0).integers(200, size=2000).astype(np.int32)
    lines = Sets.of_words(words, np.arange(400)[:, None] * 5 + [0, 5])

    def pairs(*shares):
        found = [(share, zip(*cooccurring_pairs(lines, lines, share))) for share in shares]
        return [(share[s], t, count) for share, rows in found for s, t, count in rows]

    assert pairs(range(200)) == pairs(range(70), range(70, 70), range(70, 200))
    assert {(w, w) for w in words} <= {(s, t) for s, t, _ in pairs(range(200))}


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


def aligned(pairs, analysers=TOKENS, **options):
    return align_corpus(pairs, analysers, workers=Workers(1), cache=Cache(None), **options)


def test_a_long_pair_is_aligned_as_its_sentences_are():
    generator = random.Random(0)
    sentences = [generator.sample(range(3000), generator.randint(3, 25)) for _ in range(900)]
    # Early sentences grow in translation, so the true links stray far from the diagonal.
    src = [[f"s{k}" for k in words] + ["."] for words in sentences]
    tgt = [
        [f"t{k}" for k in words] + ["particle"] * 2 * (n < 300) + ["."]
        for n, words in enumerate(sentences)
    ]
    short = aligned([(" ".join(s), " ".join(t)) for s, t in zip(src, tgt)])
    src, tgt = (list(chain.from_iterable(side)) for side in (src, tgt))
    long = aligned([(" ".join(src), " ".join(tgt))])
    right = [src[i][1:] == tgt[j][1:] for i, j in next(long.lines())]
    assert sum(right) > 0.95 * len(src) and np.mean(right) > 0.9
    assert len(long.aligner.table.counts) < 2 * len(short.aligner.table.counts)


@pytest.mark.parametrize(("src", "tgt"), [(3000, 3000), (1, 3000), (3000, 7), (399, 399)])
@pytest.mark.parametrize("word", ["word", ".", "word ."])
def test_one_word_repeated_has_few_links(word, src, tgt):
    ((_, _, links),) = aligned([(f"{word} " * src, f"{word} " * tgt)]).shards()
    assert len(links.src) <= 50 * (src + tgt) and np.isfinite(links.strength).all()


def test_untranslated_lines_count_for_nothing():
    pairs = cipher(200)
    padded = aligned(pairs + [(src, "") for src, _ in cipher(300, 1)])
    np.testing.assert_array_equal(padded.aligner.table.counts, aligned(pairs).aligner.table.counts)


@pytest.mark.parametrize(
    ("analyser", "words", "stems"),
    [
        ("tokenized", "élément Eléments élémentaire éléments.", 1),
        ("tokenized", "таблица таблицы таблицу", 1),
        ("words:de", "Mutter Mütter Müttern", 1),
        ("words:de", "Speicher Speicherplatz Speicherressourcen", 3),
        pytest.param("tokenized", "a" * 99_000 + "1", 1, id="a long word, in linear time"),
        ("tokenized", "パス バス ハス 123456 123457", 5),
    ],
)
def test_stems(analyser, words, stems):
    assert len(set(analyse(analyser, [words]).forms.lemma_stem)) == stems


def test_english_and_french_with_manual_links(shared):
    rows = [line.split("\t") for line in read_lines(shared / "data/hansards-alignments.tsv")]
    memory = read_corpus(shared / "data/memories/libreoffice.en-fr.tsv.xz").pairs
    words = re.compile(r"\w+|[^\w\s]")
    pairs = [tuple(" ".join(words.findall(text)) for text in pair) for pair in memory]
    links = list(aligned(pairs + [(en, fr) for en, fr, _ in rows]).lines())[-len(rows) :]
    gold = [parse_links(row[2]) for row in rows]
    assert score_alignments(gold, links)["aer"] < 9.2


def parse_links(text):
    marks = {(int(i), int(j)): mark for i, mark, j in re.findall(r"(\d+)([-?])(\d+)", text)}
    return Alignment({link for link, mark in marks.items() if mark == "-"}, set(marks))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    file = tmp_path_factory.mktemp("aligner") / "saved"
    SavedAligner(aligned(cipher(50)).aligner, TOKENS).save(file)
    return file


@pytest.fixture(scope="module")
def format_1():
    """The arrays of a released aligner, from the term model that holds it."""
    arrays = {"about": json.dumps({"format": 1, "analysers": ["sudachi", "english"]})}
    with tarfile.open(Path(__file__).parent.parent / "data" / "format-1.tar.xz") as archive:
        for member in archive:
            if name := member.name.partition("proposals.aligner.")[2].removesuffix(".npy"):
                arrays[name] = np.load(io.BytesIO(archive.extractfile(member).read()))
    return arrays


def test_an_aligner_of_format_1_gives_the_links_that_it_gave(format_1, tmp_path):
    np.savez(tmp_path / "old.npz", **format_1)
    SavedAligner.load(tmp_path / "old.npz").save(tmp_path / "again")
    pair = ("昨日、制御盤を交換しました。", "We replaced the control panels yesterday.")
    released = [0.513, 0.106, 0.952, 1.0, 1.0, 0.407, 0.249, 0.84, 0.616, 0.563]
    for file in ("old.npz", "again"):
        ((_, _, links),) = aligned([pair], saved=SavedAligner.load(tmp_path / file)).shards()
        assert links.strength[links.strength > 0.1] == pytest.approx(released, abs=1e-3)


def test_a_damaged_file_is_refused_or_loads_whole(saved, write):
    data, generator = saved.read_bytes(), random.Random(0)
    whole = flatten(SavedAligner.load(saved).aligner)
    places = [*range(0, 300, 7), *generator.sample(range(len(data) - 2000, len(data)), 150)]
    for place in places:
        damaged = data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :]
        with suppress(InputError):
            loaded = SavedAligner.load(write("damaged", damaged))
            np.testing.assert_equal(flatten(loaded.aligner), whole)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "name", ["table.rows", "table.counts", "src.vocabulary.keys", "tgt.vocabulary.starts"]
)
def test_an_aligner_with_half_an_array_zeroed_is_refused(saved, format_1, tmp_path, version, name):
    arrays = dict(format_1 if version == 1 else np.load(saved))
    arrays[name] = arrays[name].copy()
    arrays[name][len(arrays[name]) // 2 :] = 0
    np.savez(tmp_path / "zeroed.npz", **arrays)
    with pytest.raises(InputError, match="damaged"):
        SavedAligner.load(tmp_path / "zeroed.npz")


@pytest.mark.parametrize("size", [0, 3, 999, -10])
def test_an_aligner_that_is_cut_short_is_refused_in_one_line(run, write, sample, saved, size):
    cut = write("cut", saved.read_bytes()[:size])
    message = run("align", *sample.test, "--load", cut, fails=True)
    assert "cut short" in message and str(cut) in message and message.count("\n") == 1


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


@pytest.mark.parametrize("words", [[], ["", "a", "制御盤", "", "valves"], ["a", "long" * 300]])
def test_words_hash_alike_with_and_without_numba(words):
    ours = hash_words("".join(f"{word}\0" for word in words))
    assert ours.tolist() == hash_strings(words).tolist()
