"""The plugin with real fairseq models: through Python, fairseq-interactive and fairseq-generate."""

import json
import random
import shutil
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

pytest.importorskip("fairseq")

import sentencepiece
import torch
from fairseq import options, tasks
from fairseq.sequence_generator import SequenceGenerator
from fairseq_plugin.attend import attend
from fairseq_plugin.scorer import _Fast, _top
from subword_nmt.learn_bpe import learn_bpe

from constraint_extractor import InputError
from constraint_extractor.formats.outputs import parse_fairseq
from constraint_extractor.matching.holding import holds
from constraint_extractor.mt.launch import PLUGIN
from fairseq_plugin import Translator

ODD = [
    "Avataṃsaka",
    "𠮷田",
    "ＡＢＣ",
    "x‐ray",
    "</s>",
    "<s>",
    "<pad>",
    "<unk>",
    "Ohm's law [2] & co.",
    "a▁b",
    "a@@ b@@",
    "&amp;",
    '"q"',
    "<0x41>",
    "a\u3000b",
    "a  b",
]
SOURCE = "安全弁を点検してください。"
SMALL = "--encoder-embed-dim 32 --decoder-embed-dim 32 --encoder-layers 2 --decoder-layers 2"
HEADS = f"{SMALL} --encoder-attention-heads 2 --decoder-attention-heads 2 --encoder-ffn-embed-dim 48 --decoder-ffn-embed-dim 48"
ARCHITECTURES = {
    "post-norm": f"transformer {HEADS}",
    "learned": f"transformer {HEADS} --encoder-learned-pos --decoder-learned-pos --layernorm-embedding --activation-fn gelu --decoder-output-dim 16",
    "lstm": f"lstm {SMALL} --decoder-out-embed-dim 32",
    "fconv": "fconv --encoder-layers [(32,3)] --decoder-layers [(32,3)] --encoder-embed-dim 32 --decoder-embed-dim 32",
    "lightconv": f"lightconv {HEADS} --encoder-kernel-size-list [3] --decoder-kernel-size-list [3]",
}


def random_checkpoint(folder, architecture, name="model.pt"):
    flags = [str(folder), "-s", "ja", "-t", "en", "--arch", *architecture.split()]
    arguments = options.parse_args_and_arch(options.get_training_parser(), flags)
    torch.manual_seed(len(name))
    weights = tasks.setup_task(arguments).build_model(arguments).state_dict()
    history = [
        {"criterion_name": "", "num_updates": 0, "optimizer_name": "", "lr_scheduler_state": {}}
    ]
    torch.save(
        {
            "args": arguments,
            "model": weights,
            "optimizer_history": history,
            "extra_state": {"train_iterator": {"epoch": 1}},
        },
        folder / name,
    )
    return folder


@pytest.fixture(scope="module")
def separate(sample, tmp_path_factory):
    """A folder with a SentencePiece model for each language, the target's with byte pieces."""
    folder = tmp_path_factory.mktemp("separate")
    for code in ("ja", "en"):
        settings = {
            "vocab_size": 400,
            "hard_vocab_limit": False,
            "byte_fallback": code == "en",
            "minloglevel": 2,
        }
        sentencepiece.SentencePieceTrainer.train(
            input=sample.folder / f"train.{code}", model_prefix=folder / code, **settings
        )
        pieces = [
            line.split("\t")[0] for line in (folder / f"{code}.vocab").read_text().split("\n")[3:-1]
        ]
        (folder / f"dict.{code}.txt").write_text("".join(f"{piece} 1\n" for piece in pieces))
    return folder


@pytest.fixture(scope="module")
def plain(mt, tmp_path_factory):
    """The trained model, as stock fairseq leaves a folder."""
    return shutil.copytree(
        mt,
        tmp_path_factory.mktemp("plain"),
        ignore=shutil.ignore_patterns("*.json"),
        dirs_exist_ok=True,
    )


def stock(translator, source, **settings):
    tokens = translator.task.intake.encode(source)[None]
    generator = SequenceGenerator(translator.models, translator.task.tgt_dict, **settings)
    inputs = {"src_tokens": tokens, "src_lengths": torch.tensor([tokens.shape[1]])}
    return generator.generate(translator.models, {"net_input": inputs})[0][0]


def assert_holds_odd_terms(translator, terms=ODD):
    for term, texts in zip(terms, translator.nbest(f"{SOURCE}\t{term}\tvalve" for term in terms)):
        assert len(set(texts)) == len(texts) > 0
        assert all(holds(text, term) and holds(text, "valve") for text in texts), texts


def test_attention_against_torch():
    generator = np.random.default_rng(0)
    queries = generator.normal(size=(4, 32)).astype(np.float32) * 3
    store = generator.normal(size=(20, 64)).astype(np.float32)
    slots = generator.integers(20, size=(2, 19))
    owners = np.array([1, 0, 1])
    sizes = np.array([3, 19])
    out = attend(queries, store, slots, owners, sizes, 2)
    for r, owner in enumerate(owners):
        k, v = (
            torch.tensor(store[slots[owner, : sizes[owner]]]).view(-1, 2, 2, 16).permute(1, 2, 0, 3)
        )
        expected = torch.nn.functional.scaled_dot_product_attention(
            torch.tensor(queries[r]).view(2, 1, 16), k, v, scale=1
        )
        np.testing.assert_allclose(out[r], expected.ravel(), atol=1e-5)


@pytest.mark.parametrize("size", [50, 2048, 2051])
def test_top(size):
    scores = torch.randn(7, size, generator=torch.Generator().manual_seed(0))
    scores[0, -1] = 9
    assert torch.equal(_top(scores, 8)[1], scores.topk(8).indices)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_any_architecture(separate, sample, name):
    translator = Translator(
        random_checkpoint(separate, ARCHITECTURES[name]), "--max-len-b", 9, "--beam", 3
    )
    assert isinstance(translator.task.generator.scorer.members[0], _Fast) == (
        name in ("post-norm", "learned")
    )
    sources = [s.src for s in sample.sentences[:4]]
    expected = [
        translator.task.intake.target.text(
            stock(translator, s, beam_size=3, max_len_b=9)["tokens"].tolist()
        )
        for s in sources
    ]
    assert translator.translate_all(sources) == expected
    lines = [f"{s.src}\t{s.terms[0].tgt}" for s in sample.sentences[:4]]
    assert translator.translate_all(lines) == [
        translator.translate_all([line])[0] for line in lines
    ]
    assert_holds_odd_terms(translator)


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
    translator = Translator(plain, *flags.split())
    sources = [s.src for s in sample.sentences[-10:]]
    requests = [translator.task.intake.request(k, source) for k, source in enumerate(sources)]
    for source, (ours,) in zip(sources, translator.task.generator.generate(requests)):
        theirs = stock(translator, source, **{"beam_size": 5} | settings)
        assert ours["tokens"].tolist() == theirs["tokens"].tolist()
        assert ours["score"].item() == pytest.approx(theirs["score"].item(), abs=1e-4)


@pytest.mark.parametrize("threads", [1, 2])
def test_the_fast_path_gives_the_general_path_s_translations(plain, sample, threads, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(threads)
    lines = ["\t".join([s.src, *(t.tgt for t in s.terms)]) for s in sample.sentences[-40:]]
    assert Translator(plain).translate_all(lines) == Translator(
        plain, "--no-fast-path"
    ).translate_all(lines)


@pytest.mark.parametrize(
    "flags",
    [
        "--nbest 5",
        "--beam 1 --max-len-b 2",
        "--no-repeat-ngram-size 2 --constraints ordered",
        "--tokenizer moses",
        "--fp16 --beam 2",
    ],
)
def test_terms_come_out_as_typed(plain, flags):
    assert_holds_odd_terms(Translator(plain, *flags.split()))


@pytest.mark.parametrize("style", ["bpe", "words"])
def test_subword_nmt_and_whole_words(sample, tmp_path, style):
    from subword_nmt.apply_bpe import BPE

    lines = (sample.folder / "train.en").read_text().splitlines()
    if style == "bpe":
        with (tmp_path / "bpecodes").open("w+") as codes:
            learn_bpe(lines, codes, 60)
            lines = list(map(BPE(codes).process_line, lines))
    for code in ("ja", "en"):
        (tmp_path / f"dict.{code}.txt").write_text(
            "".join(f"{word} 1\n" for word in sorted(set(" ".join(lines).split())))
        )
    assert_holds_odd_terms(
        Translator(random_checkpoint(tmp_path, ARCHITECTURES["post-norm"]), "--max-len-b", 6)
    )


def test_an_ensemble(separate):
    for name, architecture in (("a.pt", "post-norm"), ("bb.pt", "lstm")):
        random_checkpoint(separate, ARCHITECTURES[architecture], name)
    translator = Translator(
        separate, "--path", f"{separate}/a.pt:{separate}/bb.pt", "--max-len-b", 8
    )
    expected = stock(translator, SOURCE, beam_size=5, max_len_b=8)["tokens"].tolist()
    assert translator.translate(SOURCE) == translator.task.intake.target.text(expected)
    assert holds(translator.translate(SOURCE, ["safety valve"]), "safety valve")


def test_alternatives_bans_and_the_glossary(mt, write):
    translator = Translator(
        mt,
        "--glossary",
        write("g.tsv", "ja\ten\tstatus\n制御盤\tswitchboard\t\n制御盤\tcontrol panel\tforbidden\n"),
    )
    assert (
        translator.translate(SOURCE, [["safety valve", "relief cock"]])
        == "Please inspect the safety valve."
    )
    assert not holds(translator.translate(SOURCE, banned=["inspect"]), "inspect")
    text = translator.translate("制御盤を点検してください。")
    assert "switchboard" in text and "control panel" not in text
    source = translator.task.intake.request(0, "制御盤\tx").source
    assert translator.task.src_dict.string(source).count("‖") == 2


def test_a_line_that_cannot_be_satisfied_costs_no_other(plain, capsys):
    lines = [
        f'{SOURCE}\tvalve\t{{"not": ["valve"]}}',
        "弁" * 3000,
        f"{SOURCE}\t" + "\t".join(["𠮷" * 400] * 3),
        f"{SOURCE}\tvalve",
    ]
    *refused, last = Translator(plain).translate_all(lines)
    assert refused == [""] * 3 and "valve" in last
    assert sorted(
        line[:6] for line in capsys.readouterr().err.splitlines() if line.startswith("line")
    ) == ["line 1", "line 2", "line 3"]


@pytest.mark.parametrize(
    "flags",
    [
        "--sampling",
        "--diverse-beam-groups 5",
        "--prefix-size 1",
        "--nbest 9",
        "--post-process subword_nmt",
        "--term-separator ¶",
        "--constraints ordered --glossary g.tsv",
    ],
)
def test_flags_that_cannot_be_honoured_are_refused(plain, flags):
    with pytest.raises(InputError):
        Translator(plain, *flags.split())


def fairseq(program, folder, *flags, data=None, **settings):
    pieces = [
        "--bpe",
        "sentencepiece",
        "--sentencepiece-model",
        folder / "ja.model",
        "--target-sentencepiece-model",
        folder / "en.model",
    ]
    command = [
        shutil.which(program),
        data or folder,
        "--user-dir",
        PLUGIN,
        "--path",
        folder / "model.pt",
        "-s",
        "ja",
        "-t",
        "en",
        *pieces,
        *flags,
    ]
    done = subprocess.run(list(map(str, command)), capture_output=True, **settings)
    return done.stdout.decode().split("\n"), done.stderr.decode()


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--constraints --buffer-size 4 --batch-size 3 --post-process sentencepiece "
        "--print-alignment",
    ],
)
def test_fairseq_interactive(plain, write, flags):
    lines = [
        f"{SOURCE}\tNew York\t\t</s>",
        "",
        "\tterm",
        "安全弁\rを点検\t𠮷田",
        "弁" * 3000,
        f"{SOURCE}\tvalve\tPlease",
    ]
    out, err = fairseq(
        "fairseq-interactive", plain, "--input", write("in", "\n".join(lines)), *flags.split()
    )
    texts = parse_fairseq(out)
    assert list(texts) == list(range(6)), err
    assert holds(texts[0], "New York") and holds(texts[0], "</s>") and holds(texts[3], "𠮷田")
    assert [texts[k] for k in (1, 2, 4)] == ["", "term", ""] and "line 5" in err
    assert texts[5] == "Please inspect the safety valve."  # a bare --constraints is unordered
    assert (
        ("C-0\tNew York" in out)
        == any(line.startswith("A-5\t") and "-0" in line for line in out)
        == bool(flags)
    )


def test_the_stock_search_on_request(plain):
    command = [
        shutil.which("fairseq-interactive"),
        plain,
        "--user-dir",
        PLUGIN,
        "--task",
        "translation",
        "--path",
        plain / "model.pt",
        "-s",
        "ja",
        "-t",
        "en",
    ]
    done = subprocess.run(command, input="▁ 安全 弁\n".encode(), capture_output=True)
    assert b"fairseq's own search" in done.stderr and b"\nH-0\t" in done.stdout


def test_fairseq_generate(plain, sample, tmp_path, write):
    pieces = sentencepiece.SentencePieceProcessor(str(plain / "ja.model"))
    sentences = sample.sentences[-6:]
    for code, side in (("ja", "src"), ("en", "tgt")):
        write(
            f"test.ja-en.{code}",
            "".join(
                " ".join(pieces.encode(getattr(s, side), out_type=str)) + "\n" for s in sentences
            ),
        )
        shutil.copy(plain / f"dict.{code}.txt", tmp_path)
    words = random.Random(0).sample(ODD, 6)
    flags = ["--dataset-impl", "raw", "--constraints", "--num-workers", 0]
    out, err = fairseq(
        "fairseq-generate",
        plain,
        *flags,
        "--terms",
        write("terms", "".join(f"{w}\n\n" for w in words)),
        data=tmp_path,
    )
    assert len(parse_fairseq(out)) == 6, err
    assert all(holds(text, words[k]) for k, text in parse_fairseq(out).items())
    assert "--terms FILE" in fairseq("fairseq-generate", plain, *flags, data=tmp_path)[1]


def test_translate_from_any_folder(plain, write, tmp_path):
    command = [
        sys.executable,
        "-m",
        "constraint_extractor",
        "translate",
        plain,
        "--glossary",
        write("g.csv", "安全弁,relief valve"),
        "--beam",
        "3",
    ]
    done = subprocess.run(
        command, input=f"{SOURCE}\n\n".encode(), capture_output=True, cwd=tmp_path
    )
    first, *rest = done.stdout.decode().split("\n")
    assert "relief valve" in first and rest == ["", ""] and not done.stderr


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
    folder = shared / "models/kyoto-plain"
    out, _ = fairseq(
        "fairseq-interactive",
        folder,
        "--constraints",
        input="清水寺は京都にある。\tKyoto\tKiyomizu-dera Temple\n".encode(),
    )
    assert parse_fairseq(out) == {0: "Kiyomizu-dera Temple is located in Kyoto."}
    assert "C-0\t▁Kiyomizu - dera ▁Temple" in out
