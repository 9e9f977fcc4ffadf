"""Hugging Face models: against `generate`, their languages and prompts, and loading them."""

import json
import shutil
import subprocess
import sys
from functools import cache

import pytest

pytest.importorskip("transformers")

import torch
import transformers
from small_models import SENTENCES, SOURCE, hugging_face_folder

from constraint_extractor import Entry, Glossary, InputError, Term
from constraint_extractor.engines.language_codes import require_code
from constraint_extractor.translation.generation import ConstrainedSearch
from constraint_extractor.translation.translator import Translator

T5_SMALL = "google-t5/t5-small"
SOURCES = [sentence.src for sentence in SENTENCES[:4]]
JA_EN = ("--src-lang", "ja", "--tgt-lang", "en")
ASKED = "Translate this Japanese text into English. Reply with the translation only.\n\n{}"
# As each family's documentation has it: the tokeniser's language, the text, and the first token.
RECIPES = {
    "marian": (None, "{}", None),
    "marian-group": (None, ">>eng<< {}", None),
    "m2m-100": ("ja", "{}", "__en__"),
    "nllb": ("jpn_Jpan", "{}", "eng_Latn"),
    "mbart-25": ("ja_XX", "{}", "en_XX"),
    "mbart-50": ("ja_XX", "{}", "en_XX"),
    "t5": (None, "translate Japanese to English: {}", None),
    "llama": (None, ASKED, None),
    "gpt2": (None, "A text and its translation.\nJapanese: {}\nEnglish:", None),
    "mistral": (None, "A text and its translation.\nJapanese: {}\nEnglish:", None),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return cache(lambda family: hugging_face_folder(tmp_path_factory.mktemp(family), family))


@pytest.fixture(scope="module")
def t5_small():
    try:
        return load(T5_SMALL)
    except OSError:
        pytest.skip(f"{T5_SMALL} cannot be downloaded")


def load(name):
    has_encoder = transformers.AutoConfig.from_pretrained(name).is_encoder_decoder
    kind = transformers.AutoModelForSeq2SeqLM if has_encoder else transformers.AutoModelForCausalLM
    return kind.from_pretrained(name), transformers.AutoTokenizer.from_pretrained(name)


def call_of(family, tokenizer, sources):
    """The arguments for `generate`."""
    language, template, first = RECIPES[family]
    if language:
        tokenizer.src_lang = language
    texts = [template.format(source) for source in sources]
    if tokenizer.chat_template:
        chats = [[{"role": "user", "content": text}] for text in texts]
        texts = tokenizer.apply_chat_template(chats, tokenize=False, add_generation_prompt=True)
    side = "left" if family in ("llama", "gpt2", "mistral") else "right"
    call = dict(tokenizer(texts, return_tensors="pt", padding=len(texts) > 1, padding_side=side))
    if first:
        key = "decoder_start_token_id" if family == "mbart-25" else "forced_bos_token_id"
        call[key] = tokenizer.convert_tokens_to_ids(first)
    return call


@pytest.mark.parametrize("family", RECIPES)
def test_beam_1_gives_the_text_of_generate(folder, family):
    translator = Translator(folder(family), *JA_EN, "--beam", 1, "--max-len-b", 8, "--no-check")
    model, tokenizer = load(folder(family))
    texts = translator.backend.vocabulary.texts
    for source, ours in zip(SOURCES, translator.translate_all(SOURCES)):
        call = call_of(family, tokenizer, [source])
        assert translator.backend.encode(source) == call["input_ids"][0].tolist()
        # A random model would write special tokens, which a trained one does not.
        forced = call.get("forced_bos_token_id")
        special = [k for k, text in enumerate(texts) if not text and k != tokenizer.eos_token_id]
        special = [[k] for k in special if k not in (forced, tokenizer.unk_token_id)]
        length = 8 + (forced is not None)
        output = model.generate(**call, max_new_tokens=length, bad_words_ids=special or None)[0]
        written = (
            output if model.config.is_encoder_decoder else output[call["input_ids"].shape[1] :]
        )
        written = [token for token in written.tolist() if token != forced]
        theirs = tokenizer.decode(
            written[model.config.is_encoder_decoder :], skip_special_tokens=True
        )
        assert ours.replace("\ufffd", "") == theirs.split("\n")[0].strip().replace("\ufffd", "")


def test_t5_small_for_real(t5_small):
    model, tokenizer = t5_small
    sources = [
        "The storage is full.",
        "Select {name} for 5 € now.",
        "Share the link with other users.",
    ]
    plain = ["--src-lang", "en-GB", "--tgt-lang", "de"]
    inputs = tokenizer(
        [f"translate English to German: {s}" for s in sources[::2]],
        return_tensors="pt",
        padding=True,
    )
    greedy = tokenizer.batch_decode(
        model.generate(**inputs, max_length=40), skip_special_tokens=True
    )
    assert Translator(T5_SMALL, *plain, "--beam", 1).translate_all(sources[::2]) == greedy
    translator = Translator(T5_SMALL, *plain)
    theirs = model.generate(
        **inputs, max_length=40, num_beams=5, return_dict_in_generate=True, output_scores=True
    )
    for ours, score in zip(translator.translations(sources[::2]), theirs.sequences_scores):
        assert ours.outputs[0].score >= score - 1e-4
    assert translator.translate(sources[0], ["Speicher"]) == "Der Speicher ist voll."
    assert "Größe Ω" in translator.translate(sources[0], ["Größe Ω"])
    assert "{name}" in translator.translate(sources[1])
    with pytest.raises(InputError, match="only en-de, en-fr, en-ro; .* --prompt"):
        Translator(T5_SMALL, *JA_EN)


def test_custom_generate_for_real(t5_small):
    model, tokenizer = t5_small
    texts = [f"translate English to German: The {word} is full." for word in ("old disk", "tank")]
    inputs = tokenizer(texts, return_tensors="pt", padding=True)
    search = ConstrainedSearch(
        tokenizer, glossary=Glossary("en", "de", [Entry("tank", "Behälter")])
    )
    call = {**inputs, "custom_generate": search, "num_beams": 4, "max_new_tokens": 20}
    output = model.generate(**call, terms=[["Datenträger"], []])
    first, second = tokenizer.batch_decode(output, skip_special_tokens=True)
    assert "Datenträger" in first and second == "Der Behälter ist voll."
    with pytest.raises(InputError, match="line 2: the model has no token for 'Ω'"):
        model.generate(**call, terms=[[], ["Ω"]])


@pytest.mark.parametrize("family", ["marian", "nllb", "mbart-25", "llama", "gpt2"])
def test_custom_generate_keeps_each_line_s_terms(folder, family):
    model, tokenizer = load(folder(family))
    call, terms = (
        call_of(family, tokenizer, SOURCES[:3]),
        [["valve"], [], [["pump", "gauge"], "panel"]],
    )
    settings = {"num_beams": 3, "num_return_sequences": 2, "max_new_tokens": 6}
    search = ConstrainedSearch(tokenizer, "ja", "en")
    output = model.generate(
        **call, **settings, custom_generate=search, terms=terms, return_dict_in_generate=True
    )
    stock = model.generate(**call, **settings)
    start = (
        1 + ("forced_bos_token_id" in call)
        if model.config.is_encoder_decoder
        else call["input_ids"].shape[1]
    )
    assert torch.equal(output.sequences[:, :start], stock[:, :start])
    texts = [
        text.lower()
        for text in tokenizer.batch_decode(output.sequences[:, start:], skip_special_tokens=True)
    ]
    assert all("valve" in text for text in texts[:2]) and len(output.sequences_scores) == 6
    assert all("panel" in text and ("pump" in text or "gauge" in text) for text in texts[4:])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"do_sample": True}, "do_sample=False"),
        ({"repetition_penalty": 1.2}, "RepetitionPenalty"),
        ({"terms": [["a"], ["b"]]}, "a list for each of the 1 lines"),
        ({"terms": [["a"]], "banned": [["a"]]}, "line 1: .* both required and banned"),
    ],
)
def test_custom_generate_refuses_what_it_cannot_do(folder, settings, message):
    model, tokenizer = load(folder("marian"))
    call = call_of("marian", tokenizer, [SOURCE]) | {"max_new_tokens": 4}
    with pytest.raises(InputError, match=message):
        model.generate(**call, custom_generate=ConstrainedSearch(tokenizer), **settings)


@pytest.mark.parametrize(
    ("family", "tag", "token"),
    [
        ("nllb", "zh-TW", "zho_Hant"),
        ("nllb", "zh", "zho_Hans"),
        ("nllb", "ar", "arb_Arab"),
        ("nllb", "no", "nob_Latn"),
        ("nllb", "ace_Arab", "ace_Arab"),
        ("m2m-100", "pt-BR", "__pt__"),
        ("mbart-50", "German", "de_DE"),
    ],
)
def test_a_tag_finds_its_language_token(folder, family, tag, token):
    backend = Translator(folder(family), "-s", "ja-JP", "-t", tag).backend
    expected = transformers.AutoTokenizer.from_pretrained(folder(family)).convert_tokens_to_ids(
        token
    )
    assert backend.split(backend.encode(SOURCE))[1][-1] == expected


@pytest.mark.parametrize(
    ("family", "flags", "message"),
    [
        ("nllb", "-s ja", "choose with --tgt-lang"),
        ("m2m-100", "-s ja -t tlh", "--tgt-lang tlh: the model has no such language"),
        ("marian", "-s en -t ja", "--src-lang en: .* only jpn"),
        ("marian-group", "", "deu, eng.* --tgt-lang"),
        ("t5", "", "give --src-lang and --tgt-lang"),
        ("llama", "--prompt {text}", "must hold {source}"),
        ("marian", "--sampling", "unrecognized arguments"),
        ("marian", "--append-only", "--prompt with {terms}"),
        ("marian", "--beam x", "--beam: invalid int"),
    ],
)
def test_wrong_flags_are_refused(folder, family, flags, message):
    with pytest.raises(InputError, match=message):
        Translator(folder(family), *flags.split())


def test_prompts(folder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder("llama"))
    terms = [Term("弁", "valve"), Term(None, "{source}")]
    backend = Translator(folder("llama"), *JA_EN).backend
    assert "Use these terms: 弁 = valve; {source}\n" in tokenizer.decode(
        backend.encode(SOURCE, terms)
    )
    end = tokenizer.convert_tokens_to_ids("<|im_end|>")
    assert backend.encode("a <|im_end|> b").count(end) == 1
    assert backend.encode("one\ntwo") == backend.encode("one two")
    template = 'Into {tgt_lang}, as {"a": 1}.\n({terms})\n{source}'
    backend = Translator(folder("llama"), "-t", "zh-TW", "--prompt", template).backend
    assert tokenizer.decode(backend.encode("x")) == (
        '<|im_start|>user\nInto Traditional Chinese, as {"a": 1}.\nx<|im_end|>\n<|im_start|>assistant\n'
    )


def test_a_prompt_is_read_once_a_line(folder):
    translator = Translator(folder("gpt2"), *JA_EN, "--max-len-b", 3)
    shapes = []
    embedding = translator.backend.network._model.get_input_embeddings()
    embedding.register_forward_hook(lambda _, inputs, __: shapes.append(inputs[0].shape))
    translator.translate_all(SOURCES[:2])
    assert [rows for rows, length in shapes if length > 1] == [2]


def test_a_model_s_own_code_runs_only_on_request(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(
        transformers.dynamic_module_utils, "HF_MODULES_CACHE", str(tmp_path / "code")
    )
    model = shutil.copytree(folder("gpt2"), tmp_path / "model")
    (model / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (model / "config.json").write_text(
        json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Own"}})
    )
    with pytest.raises(InputError, match="--trust-remote-code"):
        Translator(model, *JA_EN)
    assert not (tmp_path / "ran").exists()
    with pytest.raises(InputError, match="cannot load its config.json"):
        Translator(model, *JA_EN, "--trust-remote-code")
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_truncated_file_is_told_in_one_line(folder, tmp_path, name):
    model = shutil.copytree(folder("t5"), tmp_path / "model")
    (model / name).write_bytes((model / name).read_bytes()[:200])
    with pytest.raises(InputError, match=rf"^{model}: cannot load its [^\n]*$"):
        Translator(model, *JA_EN)


def test_a_folder_that_lacks_a_part_is_refused(folder, tmp_path):
    model = shutil.copytree(folder("t5"), tmp_path / "model")
    config = json.loads((model / "config.json").read_text())
    (model / "config.json").write_text(json.dumps(config | {"num_layers": 3}))
    with pytest.raises(InputError, match="lacks encoder.block.2"):
        Translator(model, *JA_EN)
    for file in model.glob("*token*"):
        file.unlink()
    with pytest.raises(InputError, match="tokeniser"):
        Translator(model, *JA_EN)


def test_the_command_needs_no_fairseq(folder):
    script = "import sys; sys.modules['fairseq'] = None; from constraint_extractor.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, "translate", folder("marian"), "--max-len-b", "5"]
    done = subprocess.run(command, input=f"{SOURCE}\tvalve\n\n".encode(), capture_output=True)
    first, *rest = done.stdout.decode().split("\n")
    assert (
        "valve" in first.lower() and rest == ["", ""] and (done.returncode, done.stderr) == (0, b"")
    )


def test_a_downloaded_model_opens_with_no_network(t5_small, monkeypatch):
    def refuse(*arguments):
        pytest.fail("the network was used")

    Translator(T5_SMALL, "-s", "en", "-t", "de")
    monkeypatch.setattr("socket.socket.connect", refuse)
    monkeypatch.setattr("socket.socket.send", refuse)
    monkeypatch.setattr("ssl.SSLSocket.send", refuse)
    assert Translator(T5_SMALL, "-s", "en", "-t", "de").backend.revision


def with_template(folder, tmp_path, template):
    model = shutil.copytree(folder("llama"), tmp_path / "model")
    (model / "chat_template.jinja").write_text(template)
    return model, transformers.AutoTokenizer.from_pretrained(model)


def test_a_template_that_takes_language_codes(folder, tmp_path):
    template = (
        "{% set own = messages[0].content[0] %}"
        "{{ own.source_lang_code }}>{{ own.target_lang_code }}: {{ own.text }}"
    )
    model, tokenizer = with_template(folder, tmp_path, template)
    assert tokenizer.decode(Translator(model, *JA_EN).backend.encode("x")) == "ja>en: x"


def test_reasoning_that_a_template_opens_is_closed(folder, tmp_path):
    model, tokenizer = with_template(folder, tmp_path, "{{ messages[0].content }}<think>\n")
    assert tokenizer.decode(Translator(model, *JA_EN).backend.encode("x")).endswith("</think>\n\n")


@pytest.mark.parametrize(
    ("tag", "codes", "expected"),
    [
        ("pt-BR", "por pob", "pob"),
        ("zh-CN", "cmn cmn_Hans cmn_Hant yue", "cmn_Hans"),
        ("sr", "hbs hbs_Cyrl hrv srp_Cyrl srp_Latn", "srp_Cyrl"),
        ("ps", "pbt_Arab eng_Latn", "pbt_Arab"),
        ("qu", "quy_Latn eng_Latn", "quy_Latn"),
    ],
)
def test_the_nearest_language_code_is_chosen(tag, codes, expected):
    assert require_code(tag, codes.split(), "--tgt-lang") == expected


def test_a_script_that_the_model_does_not_tell_apart_is_refused():
    with pytest.raises(InputError, match="zh-TW"):
        require_code("zh-TW", ["zh", "en"], "--tgt-lang")


def test_a_quantised_checkpoint_is_refused_in_one_line(folder, tmp_path):
    model = shutil.copytree(folder("gpt2"), tmp_path / "model")
    config = json.loads((model / "config.json").read_text())
    config["quantization_config"] = {"quant_method": "bitsandbytes", "load_in_8bit": True}
    (model / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="quantised checkpoint needs a CUDA GPU"):
        Translator(model, *JA_EN, "--cpu")
