"""`align --documents`, and `train` on paragraphs."""

import ast
import itertools
import random
import subprocess
import sys

import pytest
from lxml import etree

import constraint_extractor as ce
from constraint_extractor import cli
from constraint_extractor.sample import make_sample
from constraint_extractor.terms.paragraphs import in_sentences
from constraint_extractor.terms.translated import Screen

JA = "# 設置\n\nサーバーは東京に12台ある。毎朝7時に再起動する。\n\n水 & <火> に注意してください。\n"
EN = "Installation\n\nThere are 12 servers in Tokyo. They restart at 7 every morning.\n\nPlease beware of water & <fire>.\n"
PAIRS = [
    ("設置", "Installation"),
    ("サーバーは東京に12台ある。", "There are 12 servers in Tokyo."),
    ("毎朝7時に再起動する。", "They restart at 7 every morning."),
    ("水 & <火> に注意してください。", "Please beware of water & <fire>."),
]


@pytest.fixture(scope="module")
def pairs():
    """Sentences that differ in their numbers too."""
    numbers = random.Random(0).sample(range(10, 3000), 700)
    return [
        (f"{n}番では、{s.src}", f"In case {n}: {s.tgt}") for n, s in zip(numbers, make_sample(700))
    ]


@pytest.mark.parametrize(
    "order",
    [
        pytest.param([*range(10), *range(16, 60)], id="a missing paragraph"),
        pytest.param(
            [*range(10), *range(15, 50), *range(10, 15), *range(50, 60)], id="a moved one"
        ),
        pytest.param([*range(150), *range(450, 700)], id="a missing chapter"),
        pytest.param([*range(400, 700), *range(400)], id="two halves swapped"),
    ],
)
@pytest.mark.parametrize("is_reversed", [False, True])
def test_it_survives(pairs, order, is_reversed):
    sides = [src for src, _ in pairs[: max(order) + 1]], [pairs[k][1] for k in order]
    step = -1 if is_reversed else 1
    beads = ce.align_sentences(*sides[::step], ("ja", "en")[::step])
    found = {(tuple(bead.src), tuple(bead.tgt))[::step] for bead in beads}
    assert found == {((k,), (place,)) for place, k in enumerate(order)}


def test_joined_sentences_make_one_bead(pairs):
    src, tgt = map(list, zip(*pairs[:30]))
    tgt[5:8] = [" ".join(tgt[5:8])]
    assert (range(5, 8), range(5, 6)) in [b[:2] for b in ce.align_sentences(src, tgt, ("ja", "en"))]


@pytest.mark.parametrize("src", [[], [""], ["...", "。"], ["a\0b"], ["word " * 20_000]])
def test_odd_sentences(src):
    assert all(bead.src.stop <= len(src) for bead in ce.align_sentences(src, src, ("de", "en")))


def test_text_berg(shared):
    src, tgt, links = (
        (shared / "data" / "documents" / f"textberg-dev.{end}").read_text().splitlines()
        for end in ("de", "fr", "links")
    )
    true = [link for line in links if all(link := [*map(ast.literal_eval, line.split(":"))])]
    beads = ce.align_sentences(src, tgt, ("de", "fr"))
    right = sum([list(bead.src), list(bead.tgt)] in true for bead in beads)
    assert 2 * right / (len(beads) + len(true)) > 0.92
    assert abs(sum(bead.confidence for bead in beads) - right) < 0.05 * len(beads)


def test_the_memory_can_be_read_again(run, write, tmp_path):
    output = tmp_path / "memory.tmx"
    run("align", "--documents", "--src", write("a.md", JA), "--tgt", write("b", EN), "-o", output)
    corpus = ce.read_corpus(output)
    assert (corpus.src_lang, corpus.tgt_lang, list(corpus.pairs)) == ("ja", "en", PAIRS)
    tree = etree.parse(output)
    assert all(0.5 < float(p) <= 1 for p in tree.xpath("//prop[@type='x-confidence']/text()"))
    assert set(tree.xpath("//prop[@type='x-document']/text()")) == {"a.md"}


def test_without_splitting_a_line_is_a_sentence(write):
    aligned = ce.align_documents(write("a.txt", EN), write("a.md", JA), split=False)
    assert (aligned.src_lang, aligned.tgt_lang) == ("en", "ja")
    assert [pair.src for pair in aligned.pairs] == EN.strip().split("\n\n")


def test_what_is_unpaired_is_told(write, pairs):
    src, tgt = map(list, zip(*pairs[:40]))
    files = write("a", "\n".join(src)), write("b", "\n".join(tgt[:10] + tgt[15:]))
    aligned = ce.align_documents(*files, split=False)
    assert aligned.unpaired == ([(str(files[0]), src[10:15])], [])
    assert "5 of 40 source sentences, and 0 of 35" in (said := "\n".join(aligned.summary()))
    assert f"5 from '{src[10][:10]}" in said


def test_documents_that_are_not_translations_get_a_warning(write, pairs, caplog):
    chance, words = random.Random(0), "we saw a big dog in snow yesterday but not today".split()
    other = (" ".join(chance.choices(words, k=chance.randint(3, 20))) for _ in range(40))
    src = "\n".join(src for src, _ in pairs[:40])
    ce.align_documents(write("a", src), write("b", "\n".join(other)), split=False)
    assert "check that one is a translation" in caplog.text


def test_folders_pair_by_name(write, tmp_path, caplog):
    (tmp_path / "docs" / "ja" / "sub").mkdir(parents=True)
    (tmp_path / "docs" / "sub").mkdir()
    names = {"a.txt": "a.md", "sub/a_EN.txt": "sub/a_JP.md", "b.txt": "b.ja.md", "c.txt": "c.docx"}
    for src, tgt in names.items():
        write(f"docs/{src}", EN)
        write(f"docs/ja/{tgt}", JA)
    for name in ("alone.txt", "~$a.docx", "logo.png"):
        write(f"docs/{name}", EN)
    output = tmp_path / "memory.tmx"
    folders = "--src", tmp_path / "docs", "--tgt", tmp_path / "docs" / "ja"
    assert cli.main(list(map(str, ["align", "--documents", *folders, "-o", output]))) == 3
    assert [pair[::-1] for pair in ce.read_corpus(output).pairs] == PAIRS * 3
    assert "sub/a_EN.txt" in output.read_text()
    assert len(caplog.records) == 2 and "alone.txt" in caplog.text and "c.docx" in caplog.text


def test_languages_come_from_names_that_the_text_bears_out(run, write):
    german = "Der Hund und die Katze sind nicht im Haus, weil sie mit dem Kind spielen."
    french = "Le chien et le chat ne sont pas dans la maison, car ils jouent avec un enfant."
    aligned = ce.align_documents(write("a.de.txt", german), write("a.fr", french))
    assert (aligned.src_lang, aligned.tgt_lang, len(aligned.pairs)) == ("de", "fr", 1)
    files = "--src", write("do-it.txt", german), "--tgt", write("b.txt", french)
    assert "--src-lang" in run("align", "--documents", *files, fails=True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--documents --src ja.md", "--src and --tgt"),
        ("--documents --src ja.md --tgt ja.md", "the same"),
        ("--documents --src ja.md --tgt .", "two of a kind"),
        ("--documents --src ja.md --tgt empty.txt", "no text"),
        ("--documents --src ja.md --tgt absent.txt", "absent.txt"),
        ("--documents --src ja.md --tgt old.tmx", "not a document"),
        ("--documents --src ja.md --tgt en.txt --src-lang en --tgt-lang ja", "swapped"),
        ("--documents --src ja.md --tgt en.txt --tokenized", "--tokenized cannot"),
        ("--documents --src ja.md --tgt en.txt -o out.tsv", ".tmx"),
        ("--src ja.md --tgt en.txt -o old.tmx", "--documents"),
        ("--src ja.md --tgt en.txt --no-split", "--documents"),
    ],
)
def test_mistakes(run, write, tmp_path, monkeypatch, flags, message):
    for name, text in {"ja.md": JA, "en.txt": EN, "empty.txt": "\n", "old.tmx": "kept"}.items():
        write(name, text)
    monkeypatch.chdir(tmp_path)
    assert message in run("align", *flags.split(), fails=True)
    assert (tmp_path / "old.tmx").read_text() == "kept"


def test_it_starts_without_numba(write):
    script = "import sys, constraint_extractor as ce; ce.align_documents(*sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, write("a.md", JA), write("b.txt", EN)]
    assert "numba" not in subprocess.check_output(command, text=True).split()


def cut(rows, size):
    screen, languages = Screen(), (ce.Language.of("ja"), ce.Language.of("en"))
    batched = itertools.batched(screen.translated(rows), size, strict=False)
    pieces = in_sentences(map(list, batched), languages, screen, ce.Cache(None))
    return [piece for batch in pieces for piece in batch], screen


def test_paragraphs_are_cut_and_keep_their_numbers(pairs):
    groups = [pairs[k : k + 3] for k in range(0, 90, 3)]
    rows = [("".join(s for s, _ in group), " ".join(t for _, t in group)) for group in groups]
    pieces, screen = cut([*rows[:4], ("", ""), *rows[4:]], 20)
    assert pieces == pairs[:90] and (screen.cut, screen.pieces) == (30, 90)
    assert list(map(screen.number, range(90))) == [k // 3 + 1 + (k >= 12) for k in range(90)]


def test_train_says_that_it_cut_paragraphs(pairs):
    rows = [(a + c, f"{b} {d}") for (a, b), (c, d) in zip(pairs[:200:2], pairs[1:200:2])]
    summary = ce.train(rows, cache=ce.Cache(None)).history["summary"][0]
    assert (
        summary == "learnt from 200 translated pairs, after cutting 100 paragraphs into sentences"
    )


def test_cutting_loses_no_text(pairs):
    chance = random.Random(0)
    groups = [pairs[k : k + 4] for k in range(0, 120, 4)]
    some = lambda group, side: [pair[side] for pair in group if chance.random() < 0.8]  # noqa: E731
    rows = [("".join(some(group, 0)), " ".join(some(group, 1))) for group in groups]
    pieces, _ = cut(rows := [row for row in rows if all(row)], 100)
    assert len(pieces) > len(rows) and all(map(all, pieces))
    for before, after in zip(zip(*rows), zip(*pieces)):
        assert "".join(before).replace(" ", "") == "".join(after).replace(" ", "")


def test_a_corpus_of_sentences_is_left_as_it_is(pairs):
    rows = [*pairs[:50], (pairs[50][0] + pairs[51][0], f"{pairs[50][1]} {pairs[51][1]}")]
    assert cut(rows, 100)[0] == rows
