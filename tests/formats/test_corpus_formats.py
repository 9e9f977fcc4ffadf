import contextlib
import gzip
import io
import json
import lzma
import os
import random
import sys

import pytest

from constraint_extractor import (
    InputError,
    Sentence,
    Term,
    Wanted,
    read_corpus,
    read_glossary,
    read_labelled,
    read_two_files,
)
from constraint_extractor.formats.annotations.a3 import read_a3
from constraint_extractor.formats.annotations.constraints import format_line, parse_line
from constraint_extractor.formats.annotations.jsonl import format_record
from constraint_extractor.formats.annotations.labelled import read_constraints
from constraint_extractor.formats.annotations.outputs import read_translations
from constraint_extractor.formats.annotations.pharaoh import read_alignments
from constraint_extractor.formats.files import read_lines

PAIRS = [("寺を見る。", "See a temple."), ("山です。", "A mountain.")]
TSV = "寺を見る。\tSee a temple.\n山です。\tA mountain.\n"
CORPORA = {
    "a.tsv": TSV,
    "a.tsv.gz": gzip.compress(TSV.encode()),
    "a.txt.xz": lzma.compress(TSV.encode()),
    "header.tsv": "\ufeffen\tja\r\nSee a temple.\t寺を見る。\r\nA mountain.\t山です。",
    "pipes.txt": TSV.replace("\t", " ||| "),
    "train.txt": "".join(f"0.5 ||| A-1 ||| 2 ||| {ja} ||| {en}\n" for ja, en in PAIRS),
    "dev.txt": "".join(f"A-1 ||| 2 ||| {ja} ||| {en}\n" for ja, en in PAIRS),
    "a.tmx": """<tmx><body><tu><tuv xml:lang="EN-US"><seg>See a <bpt i="1">&lt;b></bpt><hi>temple</hi><ept i="1">&lt;/b></ept>.</seg></tuv>
        <tuv xml:lang="ja-JP"><seg>寺を<ph>%s</ph>見る。</seg></tuv></tu><tu><tuv lang="de"><seg>Berg</seg></tuv>
        <tuv lang="ja"><seg>山です。</seg></tuv><tuv lang="en"><seg>A\nmountain.</seg></tuv></tu></body></tmx>""",
    "one.xlf": """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="en" target-language="ja-JP"><body>
        <trans-unit><source>See a <g id="1">temple</g>.</source><target>寺を<x id="2"/>見る。</target><alt-trans><target>別</target></alt-trans></trans-unit>
        <group><trans-unit><source>A mountain.</source><target>山です。</target></trans-unit></group></body></file></xliff>""",
    "two.xliff": """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="ja" trgLang="en"><file><unit>
        <segment><source><pc id="1">寺</pc>を見る。</source><target>See a temple.</target></segment>
        <segment><source>山です。</source><target>A mountain.</target></segment></unit></file></xliff>""",
    "a.po": 'msgid ""\nmsgstr "Language: ja\\n"\n\nmsgid "See a "\n"temple."\nmsgstr "寺を見る。"\n\n'
    'msgid "One."\nmsgid_plural "A mountain."\nmsgstr[0] "山です。"\n\n#~ msgid "Old"\n#~ msgstr "古"\n',
}


@pytest.mark.parametrize("name", CORPORA)
def test_corpus_formats(write, name):
    assert list(read_corpus(write(name, CORPORA[name]), Wanted("ja", "en")).pairs) == PAIRS


@pytest.mark.parametrize("name", ["train.txt", "a.tmx", "one.xlf", "two.xliff", "a.po"])
def test_a_file_that_names_its_languages_serves_both_directions(write, name):
    assert list(read_corpus(write(name, CORPORA[name]), Wanted("en", "ja")).pairs) == [
        pair[::-1] for pair in PAIRS
    ]


def test_a_quoted_sentence_keeps_its_marks(write):
    pairs = read_corpus(write("a.tsv", 'あ\t"Yes."\nい\t"""No,"" I said."\n'), Wanted()).pairs
    assert [tgt for _, tgt in pairs] == ['"Yes."', '"No," I said.']


def test_standard_input(run, write, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TSV.encode())))
    assert run(
        "constrain", "--glossary", write("g.tsv", "寺\ttemple"), "--plain", "--corpus", "-"
    ) == [
        "寺を見る。\ttemple",
        "山です。",
    ]


def test_only_lf_ends_a_line(write):
    assert list(read_lines(write("a", "a\rb\u2028c\x85d\x0ce\r\n\nf"))) == [
        "a\rb\u2028c\x85d\x0ce",
        "",
        "f",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", TSV + "あ\tb\tc\n", "line 3: 3 fields"),
        ("a.tsv", TSV + "あ" * 100_001, "line 3: over 100,000"),
        ("a.tsv", TSV.encode("cp932"), "--encoding"),
        ("a.tsv.gz", CORPORA["a.tsv.gz"][:-9], "damaged"),
        ("a.tmx", CORPORA["a.tmx"][:-9], "XML"),
        ("a.tmx", "<html/>", "root is <html>"),
        ("a.po", "words", "not a PO file"),
    ],
    ids=range(7),
)
def test_bad_corpora(write, name, content, message):
    with pytest.raises(InputError, match=message):
        list(read_corpus(write(name, content), Wanted()).pairs)


def test_the_direction_is_told_by_the_text(write):
    corpus = read_two_files(write("a", "See a temple."), write("b", "寺を見る。"), Wanted())
    assert (corpus.src_lang, corpus.tgt_lang) == ("en", "ja")


def test_the_lisa_kit(shared):
    folder = shared / "data/formats"
    for name in ("1A", "1D", "1E", "1F", "1H", "2A"):  # UTF-16, a BOM, references, inline tags
        pairs = list(
            read_corpus(
                folder / f"ImportTest{name}.tmx", Wanted("en-us", "fr" if "A" in name else "en-gb")
            ).pairs
        )
        assert pairs and all(src and "<seg" not in src for src, _ in pairs)
    assert next(read_corpus(folder / "ImportTest1C.tmx", Wanted("ja", "en-gb")).pairs) == (
        "First entry in Japanese",
        "First entry in UK English",
    )


def test_spans_are_looked_up(write):
    record = '{"src": "芸術", "tgt": "A party for art, Art.", "terms": [{"src": "芸術", "tgt": "art"}, {"tgt": "art"}]}'
    assert [term.tgt_span for term in read_labelled(write("s.jsonl", record))[0].terms] == [
        (12, 15),
        (17, 20),
    ]


def test_plain_conll_for_each_side(write):
    files = [
        write("ja", "清水 B\n寺 I\nへ O\n"),
        write("en", "-DOCSTART- O\n\nto\tO\n#\tB-TERM\nKiyomizu\tB-TERM\n\n"),
    ]
    (sentence,) = read_labelled(files)
    assert (sentence.src, [t.src or t.tgt for t in sentence.terms]) == (
        "清水寺へ",
        ["清水寺", "#", "Kiyomizu"],
    )


def test_the_fairseq_format():
    plain = ["a|b", "!a", "-a", "{a}", '{"a": [1]}', "</s>"]
    assert [term.tgt for term in parse_line("\t\t" + "\t".join(plain)).terms] == plain
    sentence = Sentence(
        "s", None, (Term(None, "a", alternatives=('"b"',)), Term(None, '{"not": ["c"]}')), ("d",)
    )
    assert parse_line(format_line(sentence)) == sentence


def test_fairseq_s_output_in_any_order(write):
    text = "S-1\tx\nH-1\t-1\t▁b\nD-1\t-1\tb\nD-1\t-2\tworse\nlog line\nD-0\t0.0\t\n"
    assert read_translations(write("out", text)) == ["", "b"]


READERS = {
    **{
        name: (text, lambda f: list(read_corpus(f, Wanted("ja", "en")).pairs))
        for name, text in CORPORA.items()
        if isinstance(text, str)
    },
    "g.csv": ('ja,en,frequency,confidence,share,coverage\n寺,"a, b",1,0.5,1,1\n', read_glossary),
    "g.tsv": ('T\nja\ten\tstatus\n寺\t"a\nb"\tforbidden\n', read_glossary),
    "g.utx": ("#UTX 1.20; lang: ja/en\n#src\ttgt\n寺\ta\n", read_glossary),
    "g.tbx": (
        '<tbx><conceptEntry><langSec xml:lang="ja"><termSec><term>寺</term></termSec></langSec><langSec xml:lang="en"><termSec><term>a</term></termSec></langSec></conceptEntry></tbx>',
        read_glossary,
    ),
    "s.jsonl": (
        '{"src":"ab","tgt":"c","terms":[{"src":"a","tgt":"c","src_span":[0,1],"alternatives":["d"]}],"banned":[]}\n',
        read_labelled,
    ),
    "s.conll": ("# src = a b\na\tX\tB-TERM\nb\tX\tO\n# tgt = c\nc\tX\tO\n\n", read_labelled),
    "c.tsv": ('s\ta\t{"any": ["b", "c"]}\t{"not": ["d"]}\n', read_constraints),
    "links": ("0-1 2?3\n", lambda f: list(read_alignments(f))),
    "a3": (
        "# Sentence pair (1) source length 1 target length 1 x\na\nNULL ({ }) b ({ 1 })\n",
        lambda f: list(read_a3(f)),
    ),
    "out": ("H-0\t-1\ta\nD-0\t-1\ta\n", read_translations),
}


@pytest.mark.parametrize("name", READERS)
def test_fuzzed_input_is_read_or_refused(write, name):
    text, read = READERS[name]
    assert read(write(name, text))
    generator = random.Random(name)
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", 250))):
        mutated = text
        for _ in range(generator.randint(1, 3)):
            at, other = generator.randrange(len(mutated) + 1), generator.randrange(len(text))
            inserted = generator.choice(
                [*'\t\n\r",;#[]{}<>0-', "", "null", "\\ud800", "1e999", text[other : other + 9]]
            )
            mutated = mutated[:at] + inserted + mutated[at + generator.choice([0, 1, 5]) :]
        with contextlib.suppress(InputError):
            read(write(name, mutated))


@pytest.mark.parametrize("text", ['"a\\b"\t\x01', "弁 {x} 😀", "a\u2028b\u2029c\x85"])
def test_a_record_is_one_line_of_json(text):
    terms = Term(text, None, (0, 2)), Term(None, text, None, (1, 3), 1e-05, (text,), True)
    line = format_record(Sentence(text, None, terms, (text, "b"), (text,), partial=True))
    assert len(line.splitlines()) == 1
    assert json.loads(line) == {
        "src": text,
        "tgt": None,
        "terms": [
            {"src": text, "tgt": None, "src_span": [0, 2], "tgt_span": None},
            {"src": None, "tgt": text, "src_span": None, "tgt_span": [1, 3]}
            | {"confidence": 1e-05, "alternatives": [text], "dictionary_form": True},
        ],
        "banned": [text, "b"],
        "banned_forms": [text],
        "partial": True,
    }
