"""Train a fairseq model from raw parallel text, into a folder that `translate` reads."""

import json
import random
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..formats.files import write_lines
from .folder import SETTINGS_FILE
from .launch import require_fairseq, run_logged

_LOG = "fairseq.log"


def _transformer(width: int, hidden: int, encoder_layers: int, decoder_layers: int) -> str:
    sides = (("encoder", encoder_layers), ("decoder", decoder_layers))
    common = (
        "--arch transformer --share-all-embeddings --activation-fn gelu --layernorm-embedding "
        "--optimizer muon --weight-decay 0.07 --fp16-no-flatten-grads "
    )
    return common + " ".join(
        f"--{side}-embed-dim {width} --{side}-ffn-embed-dim {hidden} --{side}-layers {layers} "
        f"--{side}-attention-heads {max(4, width // 64)} --{side}-normalize-before"
        for side, layers in sides
    )


ARCHITECTURES = {
    "tiny": _transformer(64, 128, 1, 1) + " --dropout 0 --lr 0.005 --max-tokens 600",
    "small": _transformer(256, 768, 3, 2) + " --dropout 0 --lr 0.003 --max-tokens 5000",
    "base": _transformer(512, 2048, 6, 6) + " --dropout 0.1 --lr 0.001 --max-tokens 8000",
    "lstm": "--arch lstm --encoder-bidirectional --encoder-embed-dim 256 --encoder-hidden-size 128 "
    "--decoder-embed-dim 256 --decoder-hidden-size 256 --decoder-out-embed-dim 256 "
    "--share-decoder-input-output-embed --dropout 0.1 "
    "--optimizer adam --lr 0.004 --max-tokens 1000",
}


@dataclass(frozen=True)
class Recipe:
    src_lang: str = "ja"
    tgt_lang: str = "en"
    architecture: str = "small"
    vocabulary: int = 16_000  # at most; one for both languages. 0: the text is tokenised words
    updates: int = 8_000
    term_separator: str | None = None  # set if the sources have terms appended
    fairseq_flags: Sequence[str] = ()


def train_translation_model(pairs: Iterable[tuple[str, str]], folder: Path, recipe: Recipe) -> None:
    require_fairseq()
    if folder.exists() and any(path.name != "work" for path in folder.iterdir()):
        raise InputError("the folder is not empty; name a new one", folder)
    if recipe.src_lang == recipe.tgt_lang:
        raise InputError("fairseq needs two different language codes")
    corpus = [pair for pair in pairs if all(side.strip() for side in pair)]
    if not corpus:
        raise InputError("the corpus has no pair with text on both sides")
    work = folder / "work"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    print(f"training on {len(corpus):,} pairs; progress is in {work / _LOG}", file=sys.stderr)
    _binarise(corpus, work, recipe)
    _fit(folder, work, recipe)
    shutil.rmtree(work)


def _binarise(corpus: list[tuple[str, str]], work: Path, recipe: Recipe) -> None:
    columns = [list(column) for column in zip(*corpus)]
    if recipe.vocabulary:
        columns = _cut_into_pieces(columns, work / "pieces", recipe)
    for language, column in zip((recipe.src_lang, recipe.tgt_lang), columns):
        write_lines(work / f"train.{language}", (line.replace("\r", " ") for line in column))
    direction = ["-s", recipe.src_lang, "-t", recipe.tgt_lang]
    vocabulary = (
        "--joined-dictionary" if recipe.vocabulary else "--thresholdsrc 2 --thresholdtgt 2"
    ).split()
    data = ["--trainpref", work / "train", "--destdir", work / "data"]
    run_logged("fairseq_cli.preprocess", [*direction, *vocabulary, *data], work / _LOG)


def _fit(folder: Path, work: Path, recipe: Recipe) -> None:
    schedule = (
        f"{ARCHITECTURES[recipe.architecture]} --adam-betas (0.9,0.98) "
        "--clip-norm 1 --lr-scheduler polynomial_decay --warmup-updates "
        f"{recipe.updates // 15 + 1} "
        f"--total-num-update {recipe.updates} --max-update {recipe.updates} --disable-validation "
        "--valid-subset train --skip-invalid-size-inputs-valid-test --num-workers 0 "
        "--log-format simple "
        f"--no-epoch-checkpoints --no-save-optimizer-state --save-interval {recipe.updates}"
    ).split()
    data = [work / "data", "-s", recipe.src_lang, "-t", recipe.tgt_lang, "--save-dir", work]
    run_logged("fairseq_plugin.train", [*data, *schedule, *recipe.fairseq_flags], work / _LOG)
    for language in (recipe.src_lang, recipe.tgt_lang):
        shutil.copy(work / "data" / f"dict.{language}.txt", folder)
        if recipe.vocabulary:
            shutil.copy(work / "pieces.model", folder / f"{language}.model")
    settings = {key: getattr(recipe, key) for key in ("src_lang", "tgt_lang", "term_separator")}
    write_lines(folder / SETTINGS_FILE, [json.dumps(settings)])
    (work / "checkpoint_last.pt").replace(folder / "model.pt")
    (work / _LOG).replace(folder / _LOG)


def _cut_into_pieces(columns: list[list[str]], prefix: Path, recipe: Recipe) -> list[list[str]]:
    import sentencepiece

    separator = recipe.term_separator
    lines = [line.split(separator)[0] if separator else line for c in columns for line in c]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(random.Random(0).sample(lines, min(len(lines), 200_000))),
        model_prefix=prefix,
        vocab_size=recipe.vocabulary,
        hard_vocab_limit=False,
        character_coverage=0.9995 if len(lines) > 10_000 else 1.0,
        user_defined_symbols=[f"▁{separator}"] if separator else [],
        minloglevel=2,
    )
    model = sentencepiece.SentencePieceProcessor(f"{prefix}.model")
    known = [model.id_to_piece(k) for k in range(model.vocab_size())]
    return [[" ".join(known[k] for k in ids) for ids in model.encode(c)] for c in columns]
