"""Train a fairseq model from raw parallel text, into a folder that `translate` reads."""

import argparse
import json
import random
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..formats.writing import write_lines
from .folder import SETTINGS_FILE
from .launch import require_fairseq, run_logged

_LOG = "fairseq.log"
_PASSES, _FEWEST_UPDATES, _MOST_UPDATES = 30, 300, 8_000
_PASSES_WITHOUT_DROPOUT = 15  # with more, a small model learns its corpus by heart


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
    updates: int | None = None  # by default, as many as the corpus can use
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
    tokens = _binarise(corpus, work, recipe)
    _fit(folder, work, recipe, training_flags(recipe, tokens))
    shutil.rmtree(work)


def training_flags(recipe: Recipe, tokens: int) -> list[str]:
    """For a corpus with so many tokens on the longer side of its pairs. The user's flags win."""
    architecture = ARCHITECTURES[recipe.architecture].split()
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--max-tokens", type=int)
    batch = parser.parse_known_args([*architecture, *recipe.fairseq_flags])[0].max_tokens
    updates = recipe.updates or min(max(_PASSES * tokens // batch, _FEWEST_UPDATES), _MOST_UPDATES)
    if recipe.architecture == "small" and updates * batch > _PASSES_WITHOUT_DROPOUT * tokens:
        architecture += ["--dropout", "0.2"]
    schedule = (
        "--adam-betas (0.9,0.98) --clip-norm 1 --lr-scheduler polynomial_decay "
        f"--warmup-updates {updates // 15 + 1} --total-num-update {updates} --max-update {updates} "
        "--disable-validation --valid-subset train --skip-invalid-size-inputs-valid-test "
        "--num-workers 0 --log-format simple --no-epoch-checkpoints --no-save-optimizer-state "
        f"--save-interval {updates}"
    )
    return [*architecture, *schedule.split(), *recipe.fairseq_flags]


def _binarise(corpus: list[tuple[str, str]], work: Path, recipe: Recipe) -> int:
    """Returns the number of tokens, as fairseq counts them to fill a batch."""
    columns = [list(column) for column in zip(*corpus)]
    if recipe.vocabulary:
        columns = _cut_into_pieces(columns, work / "pieces", recipe)
    for language, column in zip((recipe.src_lang, recipe.tgt_lang), columns):
        write_lines(work / f"train.{language}", (line.replace("\r", " ") for line in column))
    direction = ["-s", recipe.src_lang, "-t", recipe.tgt_lang]
    vocabulary = [] if recipe.vocabulary else ["--thresholdsrc", "2", "--thresholdtgt", "2"]
    if recipe.vocabulary or "--share-all-embeddings" in ARCHITECTURES[recipe.architecture]:
        vocabulary.append("--joined-dictionary")
    data = ["--trainpref", work / "train", "--destdir", work / "data"]
    run_logged("fairseq_cli.preprocess", [*direction, *vocabulary, *data], work / _LOG)
    return sum(max(src.count(" "), tgt.count(" ")) + 2 for src, tgt in zip(*columns))


def _fit(folder: Path, work: Path, recipe: Recipe, flags: list[str]) -> None:
    data = [work / "data", "-s", recipe.src_lang, "-t", recipe.tgt_lang, "--save-dir", work]
    run_logged("fairseq_plugin.training.program", [*data, *flags], work / _LOG)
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
