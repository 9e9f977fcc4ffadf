"""Sentence alignment beside NLTK's Gale-Church and hunalign: accuracy, calibration and time.

    python -m eval.documents [accuracy] [calibration] [ablation] [time]

A peer is left out unless `nltk` is installed, or `hunalign` is on PATH. Text+Berg's links were made
by people. The other documents are made from memories, by joining, dropping and moving their rows.
"""

import ast
import random
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, chdir
from functools import cache, partial
from importlib.util import find_spec
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from constraint_extractor.corpus.analysed import Analysed
from constraint_extractor.documents import evidence, guesses, pairing
from constraint_extractor.documents.aligning import align_sentences
from constraint_extractor.formats.files import read_lines
from constraint_extractor.formats.writing import write_lines
from constraint_extractor.languages.language import Language
from constraint_extractor.languages.splitting import sentences_of
from constraint_extractor.markup.segments import Segment

from .data import SHARED, WORK, kyoto_pairs, show
from .timing import COMMAND, timed

DATA = SHARED / "data"
ROWS, DOCUMENTS = 80, 10  # of a made document, and of a set
JOINED, DROPPED = 0.1, 0.02  # the chance for each side, at each row
TIMED_RUNS = 3
MOST_FOR_NLTK = 1_500  # sentences; its time is quadratic
GALE_CHURCH_PROGRAM = """
import sys
from nltk.translate.gale_church import align_blocks
print(align_blocks(*([len(line) for line in open(f, encoding="utf-8")] for f in sys.argv[1:])))
"""

Link = tuple[tuple[int, ...], tuple[int, ...]]
Unit = tuple[list[str], list[str]]  # the sentences of one true bead


class Document(NamedTuple):
    languages: tuple[str, str]
    src: list[str]
    tgt: list[str]
    links: set[Link]  # without the unpaired sentences


def text_berg(parts: int = 1) -> list[Document]:
    """The dev article, or so many short documents that are cut from it."""
    src, tgt, lines = (
        list(read_lines(DATA / "documents" / f"textberg-dev.{end}"))
        for end in ("de", "fr", "links")
    )
    links = [[ast.literal_eval(side) for side in line.split(":")] for line in lines]
    documents = []
    for start, stop in pairwise(np.linspace(0, len(links), parts + 1, dtype=int).tolist()):
        sources, targets = (sorted(chain(*side)) for side in zip(*links[start:stop]))
        own = {
            (tuple(i - sources[0] for i in one), tuple(j - targets[0] for j in other))
            for one, other in links[start:stop]
            if one and other
        }
        sides = src[sources[0] : sources[-1] + 1], tgt[targets[0] : targets[-1] + 1]
        documents.append(Document(("de", "fr"), *sides, own))
    return documents


def assembled(languages: tuple[str, str], units: list[Unit], *orders: Sequence[int]) -> Document:
    """The document whose two sides have the units with these indices, in these orders."""
    sides: tuple[list[str], list[str]] = [], []
    places: tuple[dict, dict] = {}, {}
    for side, order in enumerate(orders or [range(len(units))] * 2):
        for k in order:
            start = len(sides[side])
            sides[side].extend(units[k][side])
            places[side][k] = tuple(range(start, len(sides[side])))
    links = {(places[0].get(k, ()), places[1].get(k, ())) for k in range(len(units))}
    return Document(languages, *sides, {link for link in links if all(link)})


def loosened(pairs: Iterable, languages: tuple[str, str], chance: random.Random) -> list[Unit]:
    """As a translator might have them: some sentences joined on one side, and a few left out."""
    units, pairs = [], iter(pairs)
    for pair in pairs:
        side, draw = chance.randrange(2), chance.random() / 2
        more = islice(pairs, chance.choice([1, 1, 1, 1, 2]) if draw < JOINED else 0)
        unit = tuple(map(list, zip(pair, *more)))
        if draw < JOINED:
            comma = ", " if Language.of(languages[side]).has_spaces else "、"
            *first, last = unit[side]
            unit[side][:] = [comma.join([*(each.rstrip(".。") for each in first), last])]
        elif draw < JOINED + DROPPED:
            unit[side].clear()
        units.append(unit)
    return units


def rearranged(languages: tuple[str, str], units: list[Unit], chance: random.Random) -> Document:
    """Of every eight paragraphs of two to eight units, one is missing and one is moved."""
    edges = [0]
    while edges[-1] < len(units):
        edges.append(min(edges[-1] + chance.randint(2, 8), len(units)))
    orders = [[range(*edge) for edge in pairwise(edges)] for _ in languages]
    for _ in range(len(edges) // 8):
        order = chance.choice(orders)
        del order[chance.randrange(len(order))]
        moved = orders[1].pop(chance.randrange(len(orders[1])))
        orders[1].insert(chance.randrange(len(orders[1])), moved)
    return assembled(languages, units, *(list(chain(*order)) for order in orders))


def made(pairs: list, languages: tuple[str, str], is_rearranged: bool = False) -> list[Document]:
    chance = random.Random(1)
    starts = np.linspace(0, len(pairs) - ROWS, DOCUMENTS, dtype=int)
    units = [loosened(pairs[start : start + ROWS], languages, chance) for start in starts]
    return [
        rearranged(languages, each, chance) if is_rearranged else assembled(languages, each)
        for each in units
    ]


def memory(name: str) -> list[list[str]]:
    return [line.split("\t") for line in read_lines(DATA / "memories" / f"{name}.tsv.xz")][1:]


def hkma() -> list[Document]:
    """Its paragraphs whose beads are plain: as many sentences on both sides, or one on either."""
    languages, units = ("en", "zh-Hant"), []
    for row in memory("hkma.en-zh-Hant"):
        src, tgt = (
            [text[a:b] for a, b in sentences_of(Segment.of(text), Language.of(tag), True, ())]
            for text, tag in zip(row, languages)
        )
        if len(src) == len(tgt):
            units += [([one], [other]) for one, other in zip(src, tgt)]
        elif min(len(src), len(tgt)) == 1:
            units.append((src, tgt))
    starts = np.linspace(0, len(units) - ROWS, DOCUMENTS, dtype=int)
    return [assembled(languages, units[start : start + ROWS]) for start in starts]


def book(rows: int, lacks_chapter: bool = False) -> Document:
    languages = "ja", "en"
    units = loosened(islice(kyoto_pairs(), 300_000, 300_000 + rows), languages, random.Random(1))
    everything = range(len(units))
    chapter = range(len(units) // 3, len(units) // 2) if lacks_chapter else ()
    return assembled(languages, units, everything, [k for k in everything if k not in chapter])


@cache
def sets() -> dict[str, list[Document]]:
    kyoto = list(kyoto_pairs(200_000))
    ja, en = (read_lines(DATA / "tanaka" / f"train.{tag}") for tag in ("ja", "en"))
    tanaka = [(a.replace(" ", ""), b.capitalize()) for a, b in zip(ja, en)][10_000:]
    return {
        "Text+Berg's dev article, de-fr (dev)": text_berg(),
        "The same as eight short documents (dev)": text_berg(8),
        "Kyoto, ja-en (dev)": made(kyoto[:100_000], ("ja", "en")),
        "Kyoto, other articles": made(kyoto[100_000:], ("ja", "en")),
        "The same, with paragraphs missing and moved": made(kyoto[100_000:], ("ja", "en"), True),
        "Kyoto, 1,200 rows, with a chapter of 200 missing": [book(1_200, True)],
        "Tanaka's short everyday sentences, ja-en": made(tanaka, ("ja", "en")),
        "HKMA, en-zh, with its translators' own joins": hkma(),
        "TICO-19, en-fr": made(memory("tico19.en-fr"), ("en", "fr")),
        "LibreOffice, en-ko": made(memory("libreoffice.en-ko")[6_000:], ("en", "ko")),
    }


def ours(document: Document) -> dict[Link, float]:
    beads = align_sentences(document.src, document.tgt, document.languages)
    return {(tuple(bead.src), tuple(bead.tgt)): bead.confidence for bead in beads}


def saved(document: Document, name: str = "document") -> list[Path]:
    files = [WORK / f"{name}.{tag}" for tag in document.languages]
    for file, lines in zip(files, (document.src, document.tgt)):
        write_lines(file, lines)
    return files


def hunalign_command(document: Document, evens_lengths: bool, *flags: str) -> list:
    """It is given words, and no dictionary. A filler word can even out the sides' lengths."""
    sides = []
    for lines, tag in zip((document.src, document.tgt), document.languages):
        text = Analysed.of(Language.of(tag).analyser, lines)
        rows = np.split(text.tokens, text.bounds[1:-1])
        sides.append([[text.surfaces[form].lower() for form in row] for row in rows])
    letters = [sum(map(len, chain(*side))) for side in sides]
    for side, own in zip(sides, letters if evens_lengths else ()):
        for words in side:
            words.append("_" * round(sum(map(len, words)) * (max(letters) / own - 1)))
    src, tgt = ([" ".join(words) for words in side] for side in sides)
    (WORK / "empty.dic").touch()
    files = saved(document._replace(src=src, tgt=tgt), "words")
    return ["hunalign", *flags, WORK / "empty.dic", *files]


def gale_church(document: Document, evens_lengths: bool = False) -> set[Link]:
    from nltk.translate.gale_church import align_blocks

    src, tgt = list(map(len, document.src)), list(map(len, document.tgt))
    ratio = sum(tgt) / sum(src) if evens_lengths else 1
    beads: list[tuple[set[int], set[int]]] = []
    for i, j in sorted(align_blocks([length * ratio for length in src], tgt)):
        if not beads or (i not in beads[-1][0] and j not in beads[-1][1]):
            beads.append((set(), set()))
        beads[-1][0].add(i)
        beads[-1][1].add(j)
    return {(tuple(sorted(src)), tuple(sorted(tgt))) for src, tgt in beads}


def hunalign(settings: tuple, document: Document) -> set[Link]:
    done = subprocess.run(hunalign_command(document, *settings), check=True, capture_output=True)
    rungs = [(int(i), int(j)) for i, j, _ in map(bytes.split, done.stdout.splitlines())]
    rungs.append((len(document.src), len(document.tgt)))
    links = {(tuple(range(a[0], b[0])), tuple(range(a[1], b[1]))) for a, b in pairwise(rungs)}
    return {link for link in links if all(link)}


def strict_f1(documents: list[Document], aligner: Callable[[Document], Iterable[Link]]) -> float:
    """A bead counts only if it is exactly a true one. Unpaired sentences are not beads."""
    found = [set(aligner(document)) for document in documents]
    right = sum(len(links & document.links) for links, document in zip(found, documents))
    return 200 * right / (sum(map(len, found)) + sum(len(each.links) for each in documents))


def accuracy() -> None:
    """Each peer has the best of its settings, for each set."""
    systems: dict[str, list] = {"Ours": [ours]}
    if find_spec("nltk"):
        systems["Gale-Church"] = [gale_church, partial(gale_church, evens_lengths=True)]
    if shutil.which("hunalign"):
        settings = [(evens, *flags) for evens in (False, True) for flags in ([], ["-realign"])]
        systems["hunalign"] = [partial(hunalign, each) for each in settings]
    rows = [
        [name, *(f"{max(map(partial(strict_f1, each), s)):.1f}" for s in systems.values())]
        for name, each in sets().items()
    ]
    show("Strict F1", ["Documents", *systems], rows)


def calibration() -> None:
    edges = [0.3, 0.6, 0.8, 0.95, 1.001]
    groups = {"Text+Berg": text_berg(8), "Not dev": [*chain(*list(sets().values())[3:])]}
    rows = []
    for name, documents in groups.items():
        marks = [(p, link in each.links) for each in documents for link, p in ours(each).items()]
        for low, high in pairwise(edges):
            inside = [mark for mark in marks if low <= mark[0] < high]
            mean, right = 100 * np.mean(inside, axis=0)
            rows.append([name, f"{low} to {high:.2g}", len(inside), f"{mean:.1f}", f"{right:.1f}"])
    show("Calibration", ["Documents", "Confidence", "Pairs", "Mean, %", "Right, %"], rows)


def ablation() -> None:
    no_list = guesses, "_meanings", lambda language: {}
    no_learning = pairing, "learn", lambda src, tgt, first, beads: first
    changes = {
        "Ours": [],
        "No word order": [(evidence, "_MOVED_ANYWHERE", 1.0)],
        "No everyday words": [no_list],
        "No learnt links": [no_learning],
        "Neither": [no_list, no_learning],
        "No moves": [(pairing, "_MOVE_ROUNDS", 0)],
    }
    rows = [[name] for name in sets()]
    for patches in changes.values():
        with ExitStack() as stack:
            for each in patches:
                stack.enter_context(patch.object(*each))
            for row, documents in zip(rows, sets().values()):
                row.append(f"{strict_f1(documents, ours):.1f}")
    show("Strict F1 without each part", ["Documents", *changes], rows)


def time() -> None:
    rows = []
    for document in (text_berg(8)[2], *text_berg(), book(1_200), book(11_000), book(44_000)):
        src, tgt = saved(document)
        flags = "--src-lang", document.languages[0], "--tgt-lang", document.languages[1]
        own = [*COMMAND, "align", "--documents", "--no-split", "--src", src, "--tgt", tgt, *flags]
        has_nltk = find_spec("nltk") and len(document.src) <= MOST_FOR_NLTK
        commands = [own, has_nltk and [sys.executable, "-c", GALE_CHURCH_PROGRAM, src, tgt]]
        commands += [
            shutil.which("hunalign") and hunalign_command(document, False, *flags)
            for flags in ([], ["-realign"])
        ]
        row = [f"{len(document.src):,}, {'-'.join(document.languages)}"]
        for command in commands:
            runs = TIMED_RUNS if len(document.src) < MOST_FOR_NLTK / 2 else 1
            row.append(f"{min(timed(*command).cpu for _ in range(runs)):.2f}" if command else "")
        rows.append(row)
    header = ["Sentences", "Ours", "Gale-Church", "hunalign", "hunalign -realign"]
    show("CPU seconds, with start-up", header, rows)


if __name__ == "__main__":
    tables = {each.__name__: each for each in (accuracy, calibration, ablation, time)}
    for name in sys.argv[1:] or tables:
        with chdir(WORK):  # hunalign leaves a file where it runs
            tables[name]()
