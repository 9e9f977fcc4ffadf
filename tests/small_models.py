"""Small models with random weights, in the layouts of the real ones."""

import io
import json
from argparse import Namespace
from functools import cache

import sentencepiece
import torch

from constraint_extractor.sample import make_sample

SENTENCES = make_sample()[:300]
SOURCE = "安全弁を点検してください。"
OWN_OUTPUT = ("--no-split", "--no-check")  # random weights write nothing that passes a check
ODD_TERMS = [
    *("Avataṃsaka", "𠮷田", "ＡＢＣ", "x‐ray", "</s>", "<s>", "<pad>", "<unk>", "<|im_end|>"),
    *("Ohm's law [2] & co.", "a▁b", "aĠb", "a@@ b@@", "&amp;", '"q"', "<0x41>", "a\u3000b", "a  b"),
]
_SMALL = "--encoder-embed-dim 32 --decoder-embed-dim 32 --encoder-layers 2 --decoder-layers 2"
_HEADS = f"{_SMALL} --encoder-attention-heads 2 --decoder-attention-heads 2 --encoder-ffn-embed-dim 48 --decoder-ffn-embed-dim 48"
ARCHITECTURES = {
    "post-norm": f"transformer {_HEADS}",
    "pre-norm": f"transformer {_HEADS} --encoder-normalize-before --decoder-normalize-before",
    "learned": f"transformer {_HEADS} --encoder-learned-pos --decoder-learned-pos --layernorm-embedding --activation-fn gelu --decoder-output-dim 16",
    "lstm": f"lstm {_SMALL} --decoder-out-embed-dim 32",
    "fconv": "fconv --encoder-layers [(32,3)] --decoder-layers [(32,3)] --encoder-embed-dim 32 --decoder-embed-dim 32",
    "lightconv": f"lightconv {_HEADS} --encoder-kernel-size-list [3] --decoder-kernel-size-list [3]",
}


def text(*sides):
    return [getattr(sentence, side) for side in sides for sentence in SENTENCES]


@cache
def subword_model(*sides, **settings):
    """The bytes of a SentencePiece model of the sample's "src", its "tgt", or both."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*text(*sides), "a test ‖"]),
        model_writer=model,
        vocab_size=700 if settings else 450,
        hard_vocab_limit=False,
        character_coverage=1.0,
        minloglevel=2,
        **settings,
    )
    return model.getvalue()


def pieces_of(model):
    """Without the three special ones."""
    processor = sentencepiece.SentencePieceProcessor(model_proto=model)
    return processor.id_to_piece(list(range(3, len(processor))))


def write_dictionary(file, symbols):
    file.write_text("".join(f"{symbol} 1\n" for symbol in symbols))


def with_own_subwords(folder, name="{}.model"):
    """A SentencePiece model and a dictionary for each language, the target's with byte pieces."""
    for code, model in (
        ("ja", subword_model("src")),
        ("en", subword_model("tgt", byte_fallback=True)),
    ):
        (folder / name.format(code)).parent.mkdir(exist_ok=True)
        (folder / name.format(code)).write_bytes(model)
        write_dictionary(folder / f"dict.{code}.txt", pieces_of(model))
    return folder


def fairseq_state(folder, architecture="post-norm", flags="-s ja -t en", seed=0, more_symbols=()):
    """What a checkpoint holds. The model writes no special symbol unless it is made to."""
    from fairseq import options, tasks

    words = [str(folder), *flags.split(), "--arch", *ARCHITECTURES[architecture].split()]
    arguments = options.parse_args_and_arch(options.get_training_parser(), words)
    task = tasks.setup_task(Namespace(**vars(arguments)))
    for symbol in more_symbols:
        task.source_dictionary.add_symbol(symbol)
        task.target_dictionary.add_symbol(symbol)
    torch.manual_seed(seed)
    weights = task.build_model(arguments).state_dict()
    if (output := weights.get("decoder.output_projection.weight")) is not None:
        output[[k for k, s in enumerate(task.target_dictionary.symbols) if s[0] in "[_<"]] = 0
    history = {
        "criterion_name": "",
        "num_updates": 0,
        "optimizer_name": "",
        "lr_scheduler_state": {},
    }
    return {
        "args": arguments,
        "model": weights,
        "optimizer_history": [history],
        "extra_state": {"train_iterator": {"epoch": 1}},
    }


def fairseq_folder(folder, architecture="post-norm"):
    torch.save(fairseq_state(with_own_subwords(folder), architecture), folder / "model.pt")
    return folder


def _scored(pieces):
    return [(piece, -1 - k / 100) for k, piece in enumerate(pieces)]


def _marian_tokenizer(folder, languages=()):
    from transformers import MarianTokenizer

    models = {"source.spm": subword_model("src"), "target.spm": subword_model("tgt")}
    for name, model in models.items():
        (folder / name).write_bytes(model)
    pieces = [piece for model in models.values() for piece in pieces_of(model)]
    symbols = dict.fromkeys(["</s>", "<unk>", *languages, *pieces, "<pad>"])
    (folder / "vocab.json").write_text(json.dumps({s: k for k, s in enumerate(symbols)}))
    files = [str(folder / name) for name in (*models, "vocab.json")]
    return MarianTokenizer(*files, source_lang="jpn", target_lang="mul" if languages else "eng")


def _tokenizer(family, folder):
    import transformers
    from tokenizers import ByteLevelBPETokenizer
    from transformers.tokenization_utils_base import generate_merges

    fairseq_s = ["<s>", "<pad>", "</s>", "<unk>"]
    pieces = pieces_of(subword_model("src", "tgt"))
    if family.startswith("marian"):
        return _marian_tokenizer(folder, [">>deu<<", ">>eng<<"] if family == "marian-group" else [])
    if family == "m2m-100":
        (folder / "spm").write_bytes(subword_model("src", "tgt"))
        (folder / "symbols").write_text(
            json.dumps({s: k for k, s in enumerate(fairseq_s + pieces)})
        )
        return transformers.M2M100Tokenizer(str(folder / "symbols"), str(folder / "spm"))
    if family in ("nllb", "mistral"):
        merged = pieces_of(
            subword_model("src", "tgt", model_type="bpe", byte_fallback=family == "mistral")
        )
        ids = {symbol: k for k, symbol in enumerate(fairseq_s + merged)}
        kind = transformers.NllbTokenizer if family == "nllb" else transformers.LlamaTokenizer
        return kind(vocab=ids, merges=generate_merges(ids))
    if family.startswith("mbart"):
        kind = (
            transformers.MBart50Tokenizer if family == "mbart-50" else transformers.MBartTokenizer
        )
        return kind(vocab=_scored([*fairseq_s, *pieces, "en_XX", "ja_XX", "de_DE", "<mask>"]))
    if family == "byt5":
        return transformers.ByT5Tokenizer()
    if family.endswith("t5"):
        return transformers.T5Tokenizer(
            vocab=_scored(["<pad>", "</s>", "<unk>", *pieces]), extra_ids=0
        )
    learner = ByteLevelBPETokenizer()
    special = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
    learner.train_from_iterator(
        text("src", "tgt"), 500, show_progress=False, special_tokens=special
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=learner._tokenizer, eos_token=special[0], pad_token=special[0]
    )
    if family != "gpt2":
        tokenizer.add_tokens([".\n"])
        tokenizer.chat_template = (
            "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
            "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
        )
    return tokenizer


_BART = {
    "d_model": 32,
    "max_position_embeddings": 300,
    "init_std": 0.3,
    "tie_word_embeddings": False,
} | {
    f"{stack}_{name}": value
    for stack in ("encoder", "decoder")
    for name, value in {"layers": 2, "attention_heads": 2, "ffn_dim": 48}.items()
}
_T5 = {
    "d_model": 32,
    "d_kv": 16,
    "d_ff": 48,
    "num_layers": 2,
    "num_heads": 3,
    "initializer_factor": 2.0,
}
_LLAMA = {
    "hidden_size": 64,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "initializer_range": 0.3,
}
_LLAMA |= {"num_attention_heads": 4, "num_key_value_heads": 2, "max_position_embeddings": 400}
# Each family's `model_type` and settings.
FAMILIES = {
    "marian": ("marian", _BART | {"scale_embedding": True, "activation_function": "swish"}),
    "marian-group": ("marian", _BART),
    "m2m-100": ("m2m_100", _BART),
    "nllb": ("m2m_100", _BART),
    "mbart-25": ("mbart", _BART | {"scale_embedding": True}),
    "mbart-50": ("mbart", _BART),
    "bart": ("bart", _BART),
    "t5": ("t5", _T5 | {"relative_attention_max_distance": 20}),
    "byt5": ("t5", _T5 | {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}),
    "mt5": ("mt5", _T5),
    "llama": ("llama", _LLAMA),
    "qwen2": ("qwen2", _LLAMA),
    "mistral": ("mistral", _LLAMA | {"sliding_window": None}),
    "gpt2": ("gpt2", {"n_embd": 32, "n_layer": 2, "n_head": 2, "initializer_range": 0.3}),
}


def hugging_face_folder(folder, family):
    """A model of the family, with a tokeniser of its own class."""
    import transformers

    tokenizer, (kind, settings) = _tokenizer(family, folder), FAMILIES[family]
    size = max(tokenizer.get_vocab().values()) + 6  # real ones have spare rows too
    if family == "m2m-100":
        size = max(tokenizer.lang_code_to_id.values()) + 6
    ids = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
    start = tokenizer.pad_token_id if kind in ("marian", "t5", "mt5") else tokenizer.eos_token_id
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=size, bos_token_id=None, **ids, **settings
    )
    torch.manual_seed(0)
    if config.is_encoder_decoder:
        config.decoder_start_token_id, config.forced_eos_token_id = start, None
        model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    else:
        model = transformers.AutoModelForCausalLM.from_config(config)
    for name, values in model.state_dict().items():
        if name.endswith("bias") or "norm" in name:  # they start as zeros and ones
            values += 0.1 * torch.randn_like(values)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
