"""A fairseq model's folder, as `train-mt` or its makers leave it, and the flags that load it."""

import json
import os
import re
from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...languages.language import Language
from ..language_codes import LanguagesNeededError, find_code, require_code
from ..options import FlagParser, Options

SETTINGS_FILE = "settings.json"
_SETTINGS = ("src_lang", "tgt_lang", "term_separator")
MULTILINGUAL_TASK = "translation_multi_simple_epoch"  # M2M-100, NLLB and mBART-50
MBART_TASK = "translation_from_pretrained_bart"
# The names of the plugin's tasks, by those of fairseq's.
TASKS = {name: f"constrained_{name}" for name in ("translation", MBART_TASK, MULTILINGUAL_TASK)}
_TASKS_THAT_DO_NOT_FIT = ("denoising", "multilingual_denoising", "multilingual_translation")
_CHECKPOINTS = ("model.pt", "checkpoint_best.pt", "checkpoint_last.pt")
_ENSEMBLE_MEMBERS = "*model[0-9].pt"
_M2M_DICTIONARY = "model_dict*.txt"  # it holds the language tokens too
_FIXED_DICTIONARIES = (_M2M_DICTIONARY, "dictionary.txt")  # the second is NLLB's
_SHARED_DICTIONARY = "dict.txt"
_USUAL_SUBWORD_FILES = ("sentencepiece.model", "spm.model", "bpecodes")
_BPE_CODES = ("*.codes", "*.code", "bpecodes*", "code", "codes")
_FASTBPE_COLUMNS = 3  # two symbols and a count; subword-nmt has no count
_LANGUAGE_FLAGS = ("--src-lang", "--tgt-lang")
# Settings of the multilingual tasks that decide which tokens the model has and reads.
_TOKEN_SETTINGS = {
    MULTILINGUAL_TASK: (
        "encoder_langtok decoder_langtok lang_tok_style lang_tok_replacing_bos_eos "
        "langtoks_specs add_data_source_prefix_tags"
    ).split(),
    MBART_TASK: ["prepend_bos"],
}

Trained = Mapping[str, Any]  # the settings that a checkpoint was trained with, by fairseq's names


def checkpoints(folder: Path, options: Options) -> list[Path]:
    """Those of `--path`, or the folder's own: one, or a numbered ensemble."""
    if given := _given(options).path:
        return list(map(Path, given.split(os.pathsep)))
    if usual := [folder / name for name in _CHECKPOINTS if (folder / name).is_file()]:
        return usual[:1]
    if members := sorted(folder.glob(_ENSEMBLE_MEMBERS)):
        return members
    found = sorted(folder.glob("*.pt"))
    if not found:
        raise InputError(
            "it has neither a fairseq checkpoint, such as model.pt, nor a Hugging Face model's "
            "config.json; name the checkpoint with --path",
            folder,
        )
    if len(found) > 1:
        raise InputError("it has several checkpoints; name one with --path", folder)
    return found


def dictionary_file(wanted: Path) -> Path:
    """A language's dictionary; or if it has none of its own, the folder's `dict.txt`."""
    shared = wanted.with_name(_SHARED_DICTIONARY)
    is_per_language = wanted.match("dict.*.txt")
    return shared if is_per_language and not wanted.exists() and shared.exists() else wanted


def fairseq_arguments(folder: Path, options: Options, trained: Trained) -> list[str]:
    """What the folder and its checkpoint imply, then the user's flags for fairseq, which win."""
    given, settings = _given(options), _read_settings(folder)
    task = given.task if given.task in _TOKEN_SETTINGS else trained.get("task")
    if task in _TASKS_THAT_DO_NOT_FIT:
        raise InputError(f"a checkpoint of fairseq's task '{task}' cannot be used", folder)
    own = (
        settings.get("src_lang") or trained.get("source_lang"),
        settings.get("tgt_lang") or trained.get("target_lang"),
    )
    if task in _TOKEN_SETTINGS:
        src, tgt, task_flags = _multilingual(folder, options, trained, task, own)
    else:
        src, tgt = _bilingual(folder, options, own)
        task, task_flags = "translation", []
    path = os.pathsep.join(map(str, checkpoints(folder, options)))
    arguments = [str(folder), "--path", path, "-s", src, "-t", tgt, *task_flags]
    if not given.bpe:
        arguments += _subword_flags(folder, src, tgt, trained)
    if separator := settings.get("term_separator"):
        arguments += ["--term-separator", separator]
    return [*arguments, *options.fairseq_flags, "--task", TASKS[task]]


def _given(options: Options) -> Namespace:
    parser = FlagParser()
    for name in ("--path", "--bpe", "--task", "--langs", "--lang-dict", "--lang-pairs"):
        parser.add_argument(name)
    return parser.parse_known_args(options.fairseq_flags)[0]


def _read_settings(folder: Path) -> dict[str, str | None]:
    """What `train-mt` stores."""
    file = folder / SETTINGS_FILE
    if not file.is_file():
        return {}
    try:
        settings = json.loads(file.read_bytes())
    except ValueError:
        settings = None
    if not isinstance(settings, dict) or not all(
        isinstance(settings.get(key), str | None) for key in _SETTINGS
    ):
        raise InputError("it is damaged; copy the model again", file)
    return settings


def _bilingual(folder: Path, options: Options, own: Sequence[str | None]) -> tuple[str, str]:
    """The codes of the two dictionaries. `own` are those that the model was trained with."""
    codes = sorted(file.name[len("dict.") : -len(".txt")] for file in folder.glob("dict.*.txt"))
    if (folder / _SHARED_DICTIONARY).is_file():
        codes += filter(None, own)
    if not codes:
        raise InputError("it has no dictionaries, such as dict.ja.txt and dict.en.txt", folder)
    chosen = []
    for tag, trained_with, flag in zip((options.src_lang, options.tgt_lang), own, _LANGUAGE_FLAGS):
        code = find_code(tag, codes) if tag else None
        if not code and trained_with and not (tag and Language.of(trained_with).is_named):
            code = trained_with
        if not code and not tag:
            message = "cannot tell its languages; name them with --src-lang and --tgt-lang"
            raise LanguagesNeededError(message, folder)
        chosen.append(code or require_code(tag, codes, flag))
    src, tgt = chosen
    if own[0] != own[1] and (src == own[1] or tgt == own[0]):
        raise InputError(f"the model translates from {own[0]} to {own[1]} only", folder)
    return src, tgt


def _multilingual(
    folder: Path, options: Options, trained: Trained, task: str, own: Sequence[str | None]
) -> tuple[str, str, list[str]]:
    """The two codes, and the flags that give the model its language tokens."""
    given = _given(options)
    pairs = [pair.split("-") for pair in _listed(trained.get("lang_pairs")) if pair.count("-") == 1]
    languages = _languages(folder, given, trained, pairs)
    if task == MBART_TASK:  # tuned for one pair
        pairs = [list(map(str, own))] if all(own) else []
    codes = []
    for side, tag in enumerate((options.src_lang, options.tgt_lang)):
        known = sorted({pair[side] for pair in pairs} & set(languages))
        candidates = known if known and not tag else languages
        codes.append(require_code(tag, candidates, _LANGUAGE_FLAGS[side]))
    flags = [] if given.lang_dict else ["--langs", ",".join(languages)]
    if main := (trained.get("langtoks") or {}).get("main"):  # another way to say these two
        trained = {**trained, "encoder_langtok": main[0], "decoder_langtok": bool(main[1])}
    for name in _TOKEN_SETTINGS[task]:
        if value := trained.get(name):
            flags.append("--" + name.replace("_", "-"))
            flags += [] if value is True else [",".join(_listed(value))]
    if task == MULTILINGUAL_TASK:
        flags += ["--lang-pairs", "-".join(codes)]
        fixed = [file for pattern in _FIXED_DICTIONARIES for file in sorted(folder.glob(pattern))]
        flags += ["--fixed-dictionary", str(fixed[0])] if fixed else []
    return codes[0], codes[1], flags


def _languages(
    folder: Path, given: Namespace, trained: Trained, pairs: list[list[str]]
) -> list[str]:
    """All of a model's languages, in the order of their tokens, as fairseq would find them."""
    if given.langs or given.lang_dict:
        return _listed(given.langs) or _read_list(Path(given.lang_dict))
    if len(own := _listed(trained.get("langs"))) > 1:
        return own
    shipped = sorted(folder.glob("*langs*.txt"))
    if name := trained.get("lang_dict"):
        shipped.insert(0, folder / Path(name).name)
    if file := next(filter(Path.is_file, shipped), None):
        return _read_list(file)
    if trained.get("lang_dict") and not any(folder.glob(_M2M_DICTIONARY)):
        raise InputError("its list of languages is missing; give --lang-dict FILE", folder)
    lists = [Path(given.lang_pairs)] if given.lang_pairs else sorted(folder.glob("language_pairs*"))
    if not pairs:
        listed = _read_list(lists[0]) if lists and lists[0].is_file() else _listed(given.lang_pairs)
        pairs = [pair.split("-") for pair in listed]
    if not pairs:
        raise InputError("cannot tell the model's languages; list them with --langs", folder)
    return sorted({code for pair in pairs for code in pair})


def _listed(value: Any) -> list[str]:
    """From a list, or from a text with commas or white space between its items."""
    if isinstance(value, str):
        return value.replace(",", " ").split()
    return list(map(str, value or ()))


def _read_list(file: Path) -> list[str]:
    return _listed(file.read_text(encoding="utf-8", errors="replace"))


def _subword_flags(folder: Path, src: str, tgt: str, trained: Trained) -> list[str]:
    """JParaCrawl's SentencePiece models come in a folder of their own, inside or beside."""
    beside = [path for path in folder.resolve().parent.glob("*spm*") if path.is_dir()]
    pieces = _for_sides(sorted(folder.glob("*.model")), src, tgt)
    codes = _for_sides(sorted({f for name in _BPE_CODES for f in folder.glob(name)}), src, tgt)
    if not (pieces or codes):
        pieces = _for_sides(sorted(folder.glob("*/*.model")), src, tgt)
    if not (pieces or codes):
        named = [file for path in sorted(beside) for file in path.glob("spm.*.nopretok.model")]
        pieces = _for_sides(named, src, tgt)
    moses = ["--tokenizer", "moses"] if trained.get("tokenizer") == "moses" else []
    if pieces:
        files = ["--sentencepiece-model", pieces[0], "--target-sentencepiece-model", pieces[1]]
        return ["--bpe", "sentencepiece", *files, *moses]
    if not codes:
        return moses
    files = ["--bpe-codes", codes[0], "--target-bpe-codes", codes[1]]
    with open(codes[0], "rb") as stream:
        if len(stream.readline().split()) == _FASTBPE_COLUMNS:  # WMT19's, over Moses's tokens
            return ["--bpe", "fastbpe", *files, "--tokenizer", "moses"]
    return ["--bpe", "subword_nmt", *files, *moses]


def _for_sides(files: list[Path], src: str, tgt: str) -> tuple[str, str] | None:
    """Of some subword models, the source's and the target's: each one's own, or a shared one."""

    def names(file: Path, code: str) -> bool:
        return bool(re.search(rf"(?<![A-Za-z]){re.escape(code)}(?![A-Za-z])", file.name))

    files = list(filter(Path.is_file, files))
    shared = [file for file in files if names(file, src) == names(file, tgt)]
    shared.sort(key=lambda file: file.name not in _USUAL_SUBWORD_FILES)
    chosen = []
    for code in (src, tgt):
        own = [file for file in files if names(file, code) and file not in shared]
        own.sort(key=lambda file: file.stem != code)
        chosen += (own or shared)[:1]
    return (str(chosen[0]), str(chosen[1])) if len(chosen) == 2 else None
