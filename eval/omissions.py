"""Omissions that `check` catches at a given rate of false alarms, beside the length ratio.

A clause is dropped from about a sixth of a memory's translations, and the aligner learns from that
same text. `--fit` fits the weights on the dev sets, and prints them.
"""

import argparse
import random
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from constraint_extractor import Cache, Language, Wanted, Workers, read_corpus
from constraint_extractor.checking.linking import coverage_of
from constraint_extractor.checking.omissions import SMALL, Evidence, Omissions, find_omissions
from constraint_extractor.corpus.shards import analyse_corpus
from constraint_extractor.formats.files import read_lines

from .data import SHARED, kyoto_pairs, show

Pair = tuple[str, str]
_CLAUSE = re.compile(r"(?<=[,;:.!?] )|(?<=[，、；：。！？])")
_LEAST_DROPPED = 20  # letters of English
_SHARE_PLANTED = 1 / 6  # of the lines that have such a clause
_MOST_PAIRS = 5000
DEV = ["openstack ja", "openstack de", "libreoffice ja", "libreoffice de", "bank-act fr"]
TEST = ["tico19 fr", "tico19 zh", "tome ja", "hkma zh-Hant", "libreoffice ru", "libreoffice ko"]


class Text(NamedTuple):
    name: str
    tags: tuple[str, str]
    pairs: list[Pair]
    is_faulty: np.ndarray
    counts: np.ndarray  # the lines that are scored


def memory_pairs(name: str) -> tuple[tuple[str, str], list[Pair]]:
    """`name` is a memory and its target language."""
    stem, tag = name.split()
    file = SHARED / "data" / "memories" / f"{stem}.en-{tag}.tsv.xz"
    pairs = read_corpus(file, Wanted("en", tag)).pairs
    return ("en", tag), [(src, tgt) for src, tgt in pairs if src and tgt and src != tgt]


def planted(name: str, tags: tuple[str, str], pairs: list[Pair], seed: int = 0) -> Text:
    generator, language = random.Random(seed), Language.of(tags[1])
    changed, is_faulty = [], []
    for src, tgt in pairs:
        clauses = list(filter(None, _CLAUSE.split(tgt)))
        long = [k for k, text in enumerate(clauses) if language.length(text) >= _LEAST_DROPPED]
        is_faulty.append(len(clauses) > 1 and bool(long) and generator.random() < _SHARE_PLANTED)
        if is_faulty[-1]:
            dropped = generator.choice(long)
            del clauses[dropped]
            if dropped == len(clauses):  # the line keeps its last mark
                clauses[-1] = clauses[-1].rstrip()[:-1] + (tgt[-1] * (not tgt[-1].isalnum()))
        changed.append((src, "".join(clauses)))
    return Text(name, tags, changed, np.array(is_faulty), np.ones(len(pairs), bool))


def planted_memory(name: str, seed: int = 0) -> Text:
    tags, pairs = memory_pairs(name)
    return planted(name, tags, pairs[: _MOST_PAIRS if name in DEV else 3 * _MOST_PAIRS], seed)


def mqm(half: int) -> Text:
    """The aligner learns from all of it, with no labels. Half 0 of the documents is dev."""
    _, *rows = (
        line.split("\t") for line in read_lines(SHARED / "data/errors/mqm-omissions.zh-en.tsv")
    )
    is_faulty = np.array([row[3] == "omission" for row in rows])
    counts = np.array([zlib.crc32(row[0].encode()) % 2 == half for row in rows])
    return Text("mqm-omissions", ("zh", "en"), [tuple(row[1:3]) for row in rows], is_faulty, counts)


def weigh(tags: tuple[str, str], pairs: list[Pair]) -> Omissions:
    languages = Language.of(tags[0]), Language.of(tags[1])
    analysers = languages[0].analyser, languages[1].analyser
    shards = analyse_corpus(pairs, analysers, Workers(1), Cache())
    return find_omissions(coverage_of(shards, languages, Workers(1)))


def in_deliveries(text: Text, size: int, most: int = 1200) -> Iterator[Text]:
    for start in range(0, min(len(text.pairs), most), size):
        own = slice(start, start + size)
        yield Text(text.name, text.tags, text.pairs[own], text.is_faulty[own], text.counts[own])


def caught(scores: np.ndarray, is_faulty: np.ndarray, false_alarms: float) -> float:
    threshold = np.quantile(scores[~is_faulty], 1 - false_alarms)
    return 100 * float(np.mean(scores[is_faulty] > threshold))


def length_scores(pairs: list[Pair]) -> list[np.ndarray]:
    """The plain ratio, and Gale and Church's normalised difference. The better one counts."""
    src, tgt = (np.array([len(pair[k]) for pair in pairs], float) for k in (0, 1))
    expected = src * np.median(tgt / src)
    return [expected / np.maximum(tgt, 1), (expected - tgt) / np.sqrt(expected)]


def row(text: Text, false_alarms: float, size: int = 0) -> list[object]:
    parts = list(in_deliveries(text, size)) if size else [text]
    weighed = [weigh(part.tags, part.pairs) for part in parts]
    counts = np.concatenate([part.counts for part in parts])
    is_faulty = text.is_faulty[: len(counts)][counts]
    odds = np.concatenate([each.odds() for each in weighed])[counts]
    found = [
        (each.found().get(line) or (None, None))[1]
        for each, part in zip(weighed, parts)
        for line in range(len(part.pairs))
    ]
    levels = [np.array([f is not None for f in found]), np.array([bool(f) for f in found])]
    by_length = [s[counts] for s in length_scores(text.pairs[: len(counts)])]
    return [
        text.name + (f", {size} units at a time" if size else ""),
        f"{100 * false_alarms:.0f}",
        caught(odds, is_faulty, false_alarms),
        max(caught(scores, is_faulty, false_alarms) for scores in by_length),
        *(
            f"{100 * level[counts][is_faulty].mean():.0f} / "
            f"{100 * level[counts][~is_faulty].mean():.1f}"
            for level in levels
        ),
    ]


def fit(size: int) -> Evidence:
    """For deliveries of this size, by logistic regression in which each set counts the same."""
    from sklearn.linear_model import LogisticRegression

    kyoto = planted("kyoto", ("ja", "en"), list(kyoto_pairs(_MOST_PAIRS)))
    texts = (*map(planted_memory, DEV), kyoto, mqm(0))
    groups = [list(in_deliveries(text, size, max(size, 2000))) for text in texts]
    rows, labels, weights = [], [], []
    for parts in groups:
        evidence = np.hstack(
            [np.array(weigh(p.tags, p.pairs).evidence)[:, p.counts] for p in parts]
        )
        rows.append(evidence.T)
        labels.append(np.concatenate([part.is_faulty[part.counts] for part in parts]))
        weights.append(np.full(len(evidence.T), 1000 / len(evidence.T)))
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    model.fit(np.vstack(rows), np.concatenate(labels), np.concatenate(weights))
    return Evidence._make(round(float(weight), 2) for weight in model.coef_[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--dev", action="store_true")
    arguments = parser.parse_args()
    if arguments.fit:
        return print(*map(fit, (SMALL, _MOST_PAIRS)), sep="\n")
    texts = list(map(planted_memory, DEV if arguments.dev else TEST))
    rows = [row(text, 0.02) for text in texts]
    rows += [
        row(mqm(0 if arguments.dev else 1), 0.05),
        *(row(texts[0], 0.02, size) for size in (15, SMALL, 300)),
    ]
    header = ["", "False alarms, %", "Ours", "Length ratio", "Reported", "As errors"]
    show("Omissions caught, %; and at our own thresholds, with the false alarms", header, rows)


if __name__ == "__main__":
    main()
