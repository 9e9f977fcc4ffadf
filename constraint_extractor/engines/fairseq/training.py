"""Train a fairseq model from raw parallel text, into a folder that `translate` reads."""

import argparse
import io
import json
import random
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...formats.files import File
from ...formats.writing import contents, write_folder, write_lines
from ...languages.assuming import ASSUMED_SOURCE, ASSUMED_TARGET, Assumed, assuming_japanese_english
from ...languages.language import Language
from ...scratch import scratch_folder
from .folder import SETTINGS_FILE
from .launch import require_fairseq, run_logged

_LOG = "fairseq.log"
_LOG_HEADING = "The log of constraint-extractor train-mt"  # shows that a later run may replace it
_PIECES = "pieces.model"
_PIECE_LINES = 200_000  # at most, to learn the pieces from
_LINES_WITH_RARE_CHARACTERS = 10_000  # above this, the rarest characters get no piece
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
    """What can be chosen about a translation model."""

    src_lang: str = ASSUMED_SOURCE
    tgt_lang: str = ASSUMED_TARGET
    architecture: str = "small"
    vocabulary: int = 16_000  # at most; one for both languages. 0: the text is tokenised words
    updates: int | None = None  # by default, as many as the corpus can use
    term_separator: str | None = None  # set if the sources have terms appended
    fairseq_flags: Sequence[str] = ()


def language_codes(src_lang: str, tgt_lang: str) -> tuple[str, str]:
    """What a model's files are named by: `ja` for `ja-JP`, unless both sides would be alike."""
    src, tgt = Language.of(src_lang).code, Language.of(tgt_lang).code
    return (src_lang, tgt_lang) if src == tgt else (src, tgt)


def train_translation_model(pairs: Iterable[tuple[str, str]], folder: File, recipe: Recipe) -> None:
    """Train a model into `folder`, which is new or empty. A run that fails leaves only its log."""
    require_fairseq()
    if recipe.src_lang == recipe.tgt_lang:
        raise InputError("fairseq needs two different language codes")
    if any(flag.partition("=")[0] == "--save-dir" for flag in recipe.fairseq_flags):
        raise InputError("--save-dir cannot be set: the model goes to the output folder")
    if isinstance(recipe.src_lang, Assumed):
        pairs = assuming_japanese_english(pairs, 'as in Recipe("en", "de")')
    with write_folder(folder) as path:
        if not all(map(_is_our_log, contents(path))):
            raise InputError("the folder is not empty; name a new one", folder)
        corpus = [pair for pair in pairs if all(side.strip() for side in pair)]
        if not corpus:
            raise InputError("the corpus has no pair with text on both sides")
        with scratch_folder(path) as work:
            log = path / _LOG
            columns = [list(column) for column in zip(*corpus)]
            if recipe.vocabulary:
                columns = _cut_into_pieces(columns, work / _PIECES, recipe)
            write_lines(log, [_LOG_HEADING])
            print(f"training on {len(corpus):,} pairs; progress is in {log}", file=sys.stderr)
            tokens = _binarise(columns, work, recipe, log)
            data = [work / "data", "-s", recipe.src_lang, "-t", recipe.tgt_lang]
            flags = ["--save-dir", work, *training_flags(recipe, tokens)]
            run_logged("fairseq_plugin.training.program", [*data, *flags], log)
            _publish(work, path, recipe)


def _is_our_log(file: Path) -> bool:
    if file.name != _LOG or file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(len(_LOG_HEADING)) == _LOG_HEADING.encode()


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


def _binarise(columns: list[list[str]], work: Path, recipe: Recipe, log: Path) -> int:
    """Make fairseq's data set. Returns its tokens, as fairseq counts them to fill a batch."""
    for language, column in zip((recipe.src_lang, recipe.tgt_lang), columns):
        write_lines(work / f"train.{language}", (line.replace("\r", " ") for line in column))
    direction = ["-s", recipe.src_lang, "-t", recipe.tgt_lang]
    vocabulary = [] if recipe.vocabulary else ["--thresholdsrc", "2", "--thresholdtgt", "2"]
    if recipe.vocabulary or "--share-all-embeddings" in ARCHITECTURES[recipe.architecture]:
        vocabulary.append("--joined-dictionary")
    data = ["--trainpref", work / "train", "--destdir", work / "data"]
    run_logged("fairseq_cli.preprocess", [*direction, *vocabulary, *data], log)
    return sum(max(src.count(" "), tgt.count(" ")) + 2 for src, tgt in zip(*columns))


def _publish(work: Path, folder: Path, recipe: Recipe) -> None:
    """Gather the model's files first and then only rename them, which a full disk cannot stop."""
    ready = work / "ready"
    ready.mkdir()
    for language in (recipe.src_lang, recipe.tgt_lang):
        shutil.copy(work / "data" / f"dict.{language}.txt", ready)
        if recipe.vocabulary:
            shutil.copy(work / _PIECES, ready / f"{language}.model")
    settings = {key: getattr(recipe, key) for key in ("src_lang", "tgt_lang", "term_separator")}
    write_lines(ready / SETTINGS_FILE, [json.dumps(settings)])
    if not (work / "checkpoint_last.pt").exists():
        raise InputError("fairseq saved no checkpoint; leave out the flags that stop it saving")
    for file in ready.iterdir():
        file.replace(folder / file.name)
    (work / "checkpoint_last.pt").replace(folder / "model.pt")


def _cut_into_pieces(columns: list[list[str]], file: Path, recipe: Recipe) -> list[list[str]]:
    """Learn one SentencePiece model for both columns, keep it in `file`, and apply it."""
    import sentencepiece

    separator = recipe.term_separator
    lines = [line.split(separator)[0] if separator else line for c in columns for line in c]
    learnt = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(random.Random(0).sample(lines, min(len(lines), _PIECE_LINES))),
            model_writer=learnt,
            vocab_size=recipe.vocabulary,
            hard_vocab_limit=False,
            character_coverage=0.9995 if len(lines) > _LINES_WITH_RARE_CHARACTERS else 1.0,
            user_defined_symbols=[f"▁{separator}"] if separator else [],
            minloglevel=2,
        )
    except (RuntimeError, ValueError) as error:
        needed = re.search(r"required_chars\. \d+ vs (\d+)", str(error))
        cause = f"the corpus's characters alone need {needed[1]}" if needed else str(error).strip()
        raise InputError(f"no --vocabulary of {recipe.vocabulary} can be learnt: {cause}") from None
    file.write_bytes(learnt.getvalue())
    model = sentencepiece.SentencePieceProcessor(model_proto=learnt.getvalue())
    known = [model.id_to_piece(k) for k in range(model.vocab_size())]
    return [[" ".join(known[k] for k in ids) for ids in model.encode(c)] for c in columns]
