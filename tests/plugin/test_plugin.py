"""The plugin with real fairseq models: through Python, fairseq-interactive and fairseq-generate."""

import json
import random
import shutil
import subprocess

import numpy as np
import pytest

pytest.importorskip("fairseq")

import sentencepiece
import small_models
import torch
from fairseq.sequence_generator import SequenceGenerator
from small_models import ODD_TERMS, OWN_OUTPUT, SOURCE
from subword_nmt.learn_bpe import learn_bpe

from constraint_extractor import InputError
from constraint_extractor.engines.fairseq.launch import PLUGIN
from constraint_extractor.formats.annotations.outputs import parse_fairseq
from constraint_extractor.languages.language import Language
from constraint_extractor.matching import matcher
from fairseq_plugin import Translator


def holds(text, term):
    return matcher.holds(text, term, Language.of("en"), matcher.Rule.LETTER_FOR_LETTER)


@pytest.fixture(scope="module")
def plain(mt, tmp_path_factory):
    """The trained model, as stock fairseq leaves a folder."""
    ignored = shutil.ignore_patterns("*.json")
    return shutil.copytree(mt, tmp_path_factory.mktemp("plain"), ignore=ignored, dirs_exist_ok=True)


def stock(translator, source, **settings):
    backend = translator.backend
    tokens = torch.tensor([backend.encode(source)])
    generator = SequenceGenerator(backend.models, backend.target.subwords.dictionary, **settings)
    inputs = {"src_tokens": tokens, "src_lengths": torch.tensor([tokens.shape[1]])}
    return generator.generate(backend.models, {"net_input": inputs})[0][0]


def assert_holds_odd_terms(translator):
    found = translator.nbest(f"{SOURCE}\t{term}\tvalve" for term in ODD_TERMS)
    for term, texts in zip(ODD_TERMS, found):
        assert len(set(texts)) == len(texts) > 0
        assert all(holds(text, term) and holds(text, "valve") for text in texts), texts


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ("", {}),
        ("--beam 1", {"beam_size": 1}),
        (
            "--lenpen 0.5 --unkpen 1 --temperature 1.5 --min-len 9",
            {"len_penalty": 0.5, "unk_penalty": 1, "temperature": 1.5, "min_len": 9},
        ),
        (
            "--unnormalized --max-len-a 0.5 --max-len-b 1",
            {"normalize_scores": False, "max_len_a": 0.5, "max_len_b": 1},
        ),
    ],
)
def test_a_line_without_terms_gets_stock_s_best(plain, sample, flags, settings):
    translator = Translator(plain, *OWN_OUTPUT, *flags.split())
    sources = [s.src for s in sample.sentences[-10:]]
    for source, translation in zip(sources, translator.translations(sources)):
        ours, theirs = (
            translation.outputs[0],
            stock(translator, source, **{"beam_size": 5} | settings),
        )
        assert ours.tokens == theirs["tokens"].tolist()
        assert ours.score == pytest.approx(theirs["score"].item(), abs=1e-4)


def test_an_ensemble_of_other_architectures(sample, tmp_path):
    small_models.with_own_subwords(tmp_path)
    paths = {name: tmp_path / f"{name}.pt" for name in ("learned", "lstm", "fconv", "lightconv")}
    for name, path in paths.items():
        torch.save(small_models.fairseq_state(tmp_path, name), path)
    translator = Translator(
        tmp_path, "--path", ":".join(map(str, paths.values())), "--max-len-b", 8, *OWN_OUTPUT
    )
    sources = [s.src for s in sample.sentences[:3]]
    expected = [stock(translator, s, beam_size=5, max_len_b=8)["tokens"].tolist() for s in sources]
    assert translator.translate_all(sources) == list(map(translator.backend.text, expected))
    assert holds(translator.translate(SOURCE, ["safety valve"]), "safety valve")


@pytest.mark.parametrize(
    "flags",
    [
        "--nbest 5",
        "--beam 1 --max-len-b 2",
        "--no-repeat-ngram-size 2 --constraints ordered",
        "--tokenizer moses",
    ],
)
def test_terms_come_out_as_typed(plain, flags):
    assert_holds_odd_terms(Translator(plain, *flags.split()))


@pytest.mark.parametrize("style", ["bpe", "words"])
def test_subword_nmt_and_whole_words(tmp_path, style):
    from subword_nmt.apply_bpe import BPE

    lines = small_models.text("tgt")
    if style == "bpe":
        with (tmp_path / "bpecodes").open("w+") as codes:
            learn_bpe(lines, codes, 60)
            lines = list(map(BPE(codes).process_line, lines))
    for code in ("ja", "en"):
        small_models.write_dictionary(
            tmp_path / f"dict.{code}.txt", sorted(set(" ".join(lines).split()))
        )
    torch.save(small_models.fairseq_state(tmp_path), tmp_path / "model.pt")
    assert_holds_odd_terms(Translator(tmp_path, "--max-len-b", 6))


def test_alternatives_bans_and_the_glossary(mt, write):
    glossary = write(
        "g.tsv", "ja\ten\tstatus\n制御盤\tswitchboard\t\n制御盤\tcontrol panel\tforbidden\n"
    )
    translator = Translator(mt, "--glossary", glossary)
    assert (
        translator.translate(SOURCE, [["safety valve", "relief cock"]])
        == "Please inspect the safety valve."
    )
    assert not holds(translator.translate(SOURCE, banned=["inspect"]), "inspect")
    text = translator.translate("制御盤を点検してください。")
    assert "switchboard" in text and "control panel" not in text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (
            "--task translation --sampling",
            "cannot honour --sampling; drop it, or run fairseq-interactive",
        ),
        ("--prefix-size 1", "--prefix-size"),
        ("--nbest 9", "--nbest"),
        ("--post-process subword_nmt", "contradict"),
        ("--term-separator ¶", "does not know"),
        ("--constraints ordered --glossary g.tsv", "cannot go with"),
        ("--prompt {source}", "for Hugging Face models"),
        ("--bean 3", "unrecognized arguments: --bean"),
    ],
)
def test_flags_that_cannot_be_honoured_are_refused(plain, flags, message):
    with pytest.raises(InputError, match=message):
        Translator(plain, *flags.split())


def fairseq(program, folder, *flags, data=None, **settings):
    command = [shutil.which(program), data or folder, "--user-dir", PLUGIN, "-s", "ja", "-t", "en"]
    command += ["--path", folder / "model.pt", "--bpe", "sentencepiece", *flags]
    command += ["--sentencepiece-model", folder / "ja.model"]
    if "--task" not in flags:
        command += ["--target-sentencepiece-model", folder / "en.model"]
    done = subprocess.run(list(map(str, command)), capture_output=True, **settings)
    return done.stdout.decode().split("\n"), done.stderr.decode(), done.returncode


def test_fairseq_interactive(plain, write):
    lines = [
        f"{SOURCE}\tNew York\t\t</s>",
        "",
        "\tterm",
        "安全弁\rを点検\t𠮷田",
        "弁" * 3000,
        f"{SOURCE}\tvalve\tPlease",
    ]
    flags = "--constraints --buffer-size 4 --batch-size 3 --post-process sentencepiece --print-alignment"
    out, err, status = fairseq(
        "fairseq-interactive", plain, "--input", write("in", "\n".join(lines)), *flags.split()
    )
    texts = parse_fairseq(out)
    assert list(texts) == list(range(6)), err
    assert holds(texts[0], "New York") and holds(texts[0], "</s>") and holds(texts[3], "𠮷田")
    assert [texts[k] for k in (1, 2, 4)] == ["", "term", ""]
    assert "line 5" in err and "1 of 6 lines" in err and status == 3
    assert texts[5] == "Please inspect the safety valve."  # a bare --constraints is unordered
    assert "C-0\tNew York" in out and any(line.startswith("A-5\t") and "-0" in line for line in out)


def test_the_stock_search_on_request(plain):
    out, err, _ = fairseq(
        "fairseq-interactive", plain, "--task", "translation", input=SOURCE.encode()
    )
    assert "fairseq's own search" in err and parse_fairseq(out) == {
        0: "Please inspect the safety valve."
    }


def test_fairseq_generate_with_an_lstm_and_appended_terms(sample, tmp_path, write):
    small_models.fairseq_folder(tmp_path, "lstm")
    for code, side in (("ja", "src"), ("en", "tgt")):
        pieces = sentencepiece.SentencePieceProcessor(str(tmp_path / f"{code}.model"))
        cut = pieces.encode([getattr(s, side) for s in sample.sentences[:6]], out_type=str)
        write(f"test.ja-en.{code}", "".join(" ".join(line) + "\n" for line in cut))
    words = [word * (1 + k % 2 * 4) for k, word in enumerate(random.Random(0).sample(ODD_TERMS, 6))]
    terms = write("terms", "".join(f"{word}\n\n" for word in words))
    flags = "--dataset-impl raw --constraints --num-workers 0 --max-len-b 6 --term-separator ‖"
    out, err, _ = fairseq("fairseq-generate", tmp_path, *flags.split(), "--terms", terms)
    assert len(parse_fairseq(out)) == 6, err
    assert all(holds(text, words[k]) for k, text in parse_fairseq(out).items())


def test_attention_on_missing_words(run, sample, plain):
    test = ["--test-src", sample.folder / "test.ja", "--ref", sample.folder / "test.en"]
    found = json.loads(
        run("missing-words", *sample.train, *test, "--attention", plain, plain, "--json")[0]
    )["attention"]
    picture = found["pictures"][0]
    weights = np.array(picture["right_to_left"])
    assert weights.shape == (len(picture["pair"]["tgt"]), len(picture["pair"]["src"]) + 1)
    np.testing.assert_allclose(weights.sum(axis=1), 1, atol=0.01)
    assert found["missing_words"] > 0 and 0 < found["measures"]["movement"]["missing"] < 1


def test_the_real_model(shared):
    translator = Translator(shared / "models/kyoto-plain")
    text = translator.translate("清水寺は京都にある。", ["Kyoto", "Kiyomizu-dera Temple"])
    assert text == "Kiyomizu-dera Temple is located in Kyoto."
