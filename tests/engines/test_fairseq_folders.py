"""fairseq folders: as the makers of published models ship them, damaged, and hostile."""

import collections
import io
import os
import shutil
import subprocess
import sys
from argparse import Namespace

import pytest

pytest.importorskip("fairseq")

import numpy as np
import sentencepiece
import small_models
import torch
from fairseq import tasks
from fairseq.data import encoders
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.logging import meters
from small_models import SENTENCES, SOURCE, fairseq_state, pieces_of, write_dictionary

from constraint_extractor import InputError
from constraint_extractor.engines.fairseq.launch import PLUGIN
from constraint_extractor.formats.annotations.outputs import parse_fairseq
from fairseq_plugin import Translator

SOURCES = [sentence.src for sentence in SENTENCES[:3]]
JOINT = small_models.subword_model("src", "tgt")
MULTILINGUAL = "--task translation_multi_simple_epoch --encoder-langtok src --decoder-langtok"
NLLB_TAGS = ["<MINED_DATA>", "<MMT_BT_DATA>", "<SMT_BT_DATA>"]
SHORT = ("--max-len-b", 7, "--beam", 3, *small_models.OWN_OUTPUT)


class OldMeter:
    """Is pickled under the name that fairseq's meters had in 2019."""

    __module__, __qualname__ = "fairseq.meters", "AverageMeter"


def save_as_in_2019(state, file, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(meters, "AverageMeter", OldMeter)
        meter = OldMeter()
        meter.val = torch.tensor(1.0)
        extra = {
            "train_meters": collections.OrderedDict(loss=meter),
            "train_iterator": {"epoch": 1},
        }
        state = state | {
            "extra_state": extra,
            "last_optimizer_state": collections.defaultdict(dict, a={}),
        }
        torch.save(state, file, _use_new_zipfile_serialization=False)


def stock(states, sources, cut, more_symbols=(), **languages):
    """The pieces of the best hypotheses, by fairseq's own task and search."""
    arguments = Namespace(**vars(states[0]["args"]) | languages)
    task = tasks.setup_task(arguments)
    task.args = getattr(task, "args", arguments)  # mBART's task reads them, and fails to set them
    for symbol in more_symbols:
        task.target_dictionary.add_symbol(symbol)
    models = [task.build_model(arguments).eval() for _ in states]
    for model, state in zip(models, states):
        model.load_state_dict(dict(state["model"]))
    generator = task.build_generator(models, Namespace(beam=3, max_len_b=7))
    for source in sources:
        tokens = task.source_dictionary.encode_line(cut(source), add_if_not_exist=False).long()
        dataset = task.build_dataset_for_inference([tokens], [len(tokens)])
        best = task.inference_step(generator, models, dataset.collater([dataset[0]]))[0][0]
        hidden = generator.symbols_to_strip_from_output
        yield task.target_dictionary.string(best["tokens"], extra_symbols_to_ignore=hidden)


def stock_with_pieces(states, model, **settings):
    processor = sentencepiece.SentencePieceProcessor(model_proto=model)
    found = stock(
        states, SOURCES, lambda text: " ".join(processor.encode(text, out_type=str)), **settings
    )
    return [text.replace(" ", "").replace("▁", " ").strip() for text in found]


def assert_translates(translator, expected, sources=SOURCES):
    assert translator.translate_all(sources) == expected and len(set(expected)) > 1
    backend, (best,) = translator.backend, translator.translations(sources[:1])[0].outputs
    source = backend.encode(sources[0])
    [[again]] = backend.run(lambda batch: backend.score(batch, [best.tokens]), [[source]])
    assert again == pytest.approx(best.token_scores, abs=1e-3)
    text = translator.translate(sources[0], ["Ohm's safety-valve"])
    assert "Ohm's safety-valve" in text and "__" not in text and "_XX" not in text


def interactive(folder, checkpoint, subwords, flags):
    command = [shutil.which("fairseq-interactive"), folder, "--user-dir", PLUGIN, *SHORT[:4]]
    command += ["--path", folder / checkpoint, *flags.split()]
    command += ["--bpe", "sentencepiece", "--sentencepiece-model", folder / subwords]
    text = f"{SOURCES[0]}\n{SOURCE}\tNew York\n"
    done = subprocess.run(list(map(str, command)), input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    plain, constrained = parse_fairseq(done.stdout.split("\n")).values()
    assert "New York" in constrained
    return plain


@pytest.mark.parametrize("place", ["", "enja_spm_models/", "../enja_spm_models/"])
def test_jparacrawl(tmp_path, monkeypatch, place):
    (folder := tmp_path / "base").mkdir()
    state = fairseq_state(small_models.with_own_subwords(folder, place + "spm.{}.nopretok.model"))
    save_as_in_2019(state, folder / "base.pretrain.pt", monkeypatch)
    translator = Translator(folder, *SHORT)
    expected = stock_with_pieces([state], small_models.subword_model("src"))
    assert_translates(translator, list(map(translator.backend.target.finish, expected)))


@pytest.mark.parametrize("name", ["sentencepiece.bpe.model", "sentence.bpe.model"])
def test_one_sentencepiece_model_and_a_pickled_configuration(tmp_path, name):
    (tmp_path / name).write_bytes(JOINT)
    for code in ("ja", "en"):
        write_dictionary(tmp_path / f"dict.{code}.txt", pieces_of(JOINT))
    state = fairseq_state(tmp_path)
    cfg = convert_namespace_to_omegaconf(state["args"])
    torch.save(state | {"args": None, "cfg": cfg}, tmp_path / "checkpoint_best.pt")
    assert_translates(Translator(tmp_path, *SHORT), stock_with_pieces([state], JOINT))


def test_wmt19(tmp_path, monkeypatch):
    pytest.importorskip("sacremoses")
    from subword_nmt.apply_bpe import BPE
    from subword_nmt.learn_bpe import learn_bpe

    moses = encoders.build_tokenizer(
        Namespace(tokenizer="moses", source_lang="en", target_lang="de")
    )
    sources = [f'It\'s "{sentence.tgt}" (well-known)' for sentence in SENTENCES[:3]]
    lines, codes = list(map(moses.encode, sources + small_models.text("tgt"))), io.StringIO()
    learn_bpe(lines, codes, 80)
    cut = BPE(codes).process_line
    (tmp_path / "bpecodes").write_text(
        "".join(f"{m} 9\n" for m in codes.getvalue().split("\n")[1:-1])
    )
    for code in ("en", "de"):
        write_dictionary(tmp_path / f"dict.{code}.txt", sorted(set(cut(" ".join(lines)).split())))
    states = [fairseq_state(tmp_path, flags="-s en -t de", seed=seed) for seed in (1, 2)]
    for number, state in enumerate(states, 1):
        save_as_in_2019(state, tmp_path / f"model{number}.pt", monkeypatch)
    found = stock(states, sources, lambda text: cut(moses.encode(text)))
    expected = [moses.decode(f"{text} ".replace("@@ ", "")) for text in found]
    assert_translates(Translator(tmp_path, *SHORT), expected, sources)


def test_m2m_100(tmp_path):
    (tmp_path / "spm.128k.model").write_bytes(JOINT)
    write_dictionary(tmp_path / "data_dict.128k.txt", pieces_of(JOINT))
    fixed = tmp_path / "model_dict.128k.txt"
    write_dictionary(fixed, [*pieces_of(JOINT), "__de__", "__en__", "__ja__"])
    (pairs := tmp_path / "language_pairs_small_models.txt").write_text("ja-en,ja-de,de-en\n")
    flags = f"{MULTILINGUAL} --fixed-dictionary {fixed} --lang-pairs {pairs}"
    state = fairseq_state(tmp_path, "pre-norm", flags)
    torch.save(state, tmp_path / "418M_last_checkpoint.pt")
    english, german = (
        stock_with_pieces([state], JOINT, source_lang="ja", target_lang=code)
        for code in ("en", "de")
    )
    assert english != german
    assert_translates(
        Translator(tmp_path, "--src-lang", "ja", "--tgt-lang", "de-CH", *SHORT), german
    )
    assert (
        interactive(tmp_path, "418M_last_checkpoint.pt", "spm.128k.model", f"{flags} -s ja -t en")
        == english[0]
    )
    with pytest.raises(InputError, match=r"\(de, ja\); choose with --src-lang"):
        Translator(tmp_path)


def test_nllb(tmp_path):
    (tmp_path / "flores200_sacrebleu_tokenizer_spm.model").write_bytes(JOINT)
    write_dictionary(tmp_path / "dictionary.txt", pieces_of(JOINT))
    flags = f"{MULTILINGUAL} --fixed-dictionary {tmp_path}/dictionary.txt --langs jpn_Jpan,zho_Hans,eng_Latn"
    state = fairseq_state(
        tmp_path, "pre-norm", f"{flags} --lang-pairs jpn_Jpan-eng_Latn", more_symbols=NLLB_TAGS
    )
    languages = {"source_lang": "jpn_Jpan", "target_lang": "eng_Latn"}
    expected = stock_with_pieces([state], JOINT, more_symbols=NLLB_TAGS, **languages)
    trained = Namespace(
        **vars(state["args"]), add_data_source_prefix_tags=True, _name="transformer"
    )
    trained.fixed_dictionary = "/elsewhere/dictionary.txt"
    torch.save(
        state | {"args": None, "cfg": {"model": trained, "task": trained}},
        tmp_path / "checkpoint.pt",
    )
    assert_translates(Translator(tmp_path, "-s", "ja", "-t", "en", *SHORT), expected)


@pytest.mark.parametrize("style", ["", "--lang-tok-style mbart --lang-tok-replacing-bos-eos"])
def test_mbart_50(tmp_path, style):
    (tmp_path / "sentence.bpe.model").write_bytes(JOINT)
    (tmp_path / "ML50_langs.txt").write_text("ja_XX\nde_DE\nen_XX\n")
    for code in ("ja_XX", "de_DE", "en_XX"):
        write_dictionary(tmp_path / f"dict.{code}.txt", pieces_of(JOINT))
    flags = (
        f"{MULTILINGUAL} --lang-dict {tmp_path}/ML50_langs.txt --lang-pairs ja_XX-en_XX,de_DE-en_XX"
    )
    state = fairseq_state(tmp_path, "learned", f"{flags} {style}")
    expected = stock_with_pieces([state], JOINT, source_lang="ja_XX", target_lang="en_XX")
    state["args"].lang_dict = "/elsewhere/languages"
    torch.save(state, tmp_path / "model.pt")
    assert_translates(Translator(tmp_path, "--src-lang", "ja", *SHORT), expected)


def test_mbart_25(tmp_path):
    (tmp_path / "sentence.bpe.model").write_bytes(JOINT)
    for code in ("ja_XX", "en_XX"):
        write_dictionary(tmp_path / f"dict.{code}.txt", pieces_of(JOINT))
    flags = "--task translation_from_pretrained_bart --langs de_DE,en_XX,ja_XX -s ja_XX -t en_XX"
    state = fairseq_state(tmp_path, "learned", flags)
    torch.save(state, tmp_path / "model.pt")
    expected = stock_with_pieces([state], JOINT)
    (tmp_path / "dict.ja_XX.txt").replace(tmp_path / "dict.txt")
    (tmp_path / "dict.en_XX.txt").unlink()
    assert_translates(Translator(tmp_path, *SHORT), expected)
    assert interactive(tmp_path, "model.pt", "sentence.bpe.model", flags) == expected[0]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = small_models.fairseq_folder(tmp_path_factory.mktemp("whole"))
    (folder / "settings.json").write_text('{"src_lang": "ja", "tgt_lang": "en"}')
    return folder


@pytest.fixture
def folder(whole, tmp_path):
    return shutil.copytree(whole, tmp_path / "mt")


@pytest.mark.parametrize(
    "name", ["model.pt", "dict.ja.txt", "dict.en.txt", "settings.json", "en.model"]
)
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_file_is_named_in_one_line(run, folder, name, share):
    data = (folder / name).read_bytes()
    (folder / name).write_bytes(data[: int(len(data) * share)])
    message = run("translate", folder, "--src", os.devnull, fails=True)
    assert message.startswith(f"error: {folder / name}: ") and message.count("\n") == 1


def test_a_folder_that_would_translate_unk_is_refused(folder):
    (folder / "en.model").replace(folder / "ja.model")
    with pytest.raises(InputError, match="no subword model was found"):
        Translator(folder)
    shutil.copy(folder / "ja.model", folder / "en.model")
    with pytest.raises(InputError, match="ja.model: this subword model does not belong"):
        Translator(folder)
    with pytest.raises(InputError, match="from ja to en only"):
        Translator(folder, "-s", "en", "-t", "ja")


def test_input_in_subwords_needs_no_subword_model(folder):
    expected = Translator(folder, *SHORT).translate(SOURCE)
    pieces = sentencepiece.SentencePieceProcessor(str(folder / "ja.model")).encode(
        SOURCE, out_type=str
    )
    (folder / "ja.model").unlink()
    translator = Translator(folder, *SHORT, "--post-process", "sentencepiece")
    assert translator.translate(" ".join(pieces)) == expected
    assert "safety valve" in translator.translate(" ".join(pieces), ["▁safe ty ▁valve"])


class MakesAFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize("zipped", [True, False])
def test_a_checkpoint_s_pickle_runs_no_code(folder, monkeypatch, zipped):
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")  # as many of fairseq's users do
    state = fairseq_state(folder) | {"extra": MakesAFolder(folder / "ran")}
    torch.save(state, folder / "model.pt", _use_new_zipfile_serialization=zipped)
    with pytest.raises(InputError, match="model.pt: it would run .*mkdir"):
        Translator(folder)
    assert not (folder / "ran").exists()


def test_the_old_format_is_read_as_torch_reads_it(folder):
    from fairseq_plugin.checkpoints import read_checkpoint

    whole = torch.arange(24.0).view(4, 6)
    weights = {"whole": whole, "part": whole[1:, 2:].T, "empty": torch.empty(0)}
    weights |= {str(kind): whole.to(kind) for kind in (torch.half, torch.bfloat16, torch.long)}
    state = {"args": Namespace(arch="tiny"), "model": weights, "best": np.float64(2.5)}
    torch.save(state, file := folder / "old.pt", _use_new_zipfile_serialization=False)
    read = read_checkpoint(file)
    assert read["args"] == state["args"]
    torch.testing.assert_close(read["model"], weights, rtol=0, atol=0)
    file.write_bytes(file.read_bytes()[:-3])
    with pytest.raises(InputError, match="it is damaged"):
        read_checkpoint(file)


def test_a_checkpoint_s_settings_run_no_code(folder):
    state = fairseq_state(folder, "fconv")
    state["args"].encoder_layers = f"open({str(folder / 'ran')!r}, 'w') and [(32, 3)]"
    torch.save(state, folder / "model.pt")
    with pytest.raises(InputError, match="model.pt: fairseq cannot build its model"):
        Translator(folder)
    assert not (folder / "ran").exists()


def test_a_torch_that_is_not_safe_is_refused(whole, monkeypatch):
    monkeypatch.setattr(torch, "__version__", "2.5.1+cpu")
    with pytest.raises(InputError, match="install torch 2.6 or later"):
        Translator(whole)


def test_the_script_s_own_flags_are_ignored(whole, monkeypatch, capsys):
    monkeypatch.setattr(
        sys, "argv", ["script", "--user-dir", "nowhere", "--task", "mine", "--task"]
    )
    assert "valve" in Translator(whole, *SHORT, "--constraints").translate(SOURCE, ["valve"])
    assert not capsys.readouterr().err
