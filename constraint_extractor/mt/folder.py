"""A translation model's folder, and the fairseq flags that load it."""

import argparse
import json
import os
import pickletools
import zipfile
from pathlib import Path
from typing import Any

from ..errors import InputError

SETTINGS_FILE = "settings.json"
_CHECKPOINTS = ("model.pt", "checkpoint_best.pt", "checkpoint_last.pt")


def read_settings(folder: Path, flags: list[str]) -> dict[str, Any]:
    """`src_lang`, `tgt_lang` and `term_separator`: from the flags, the folder or the checkpoint."""
    if not folder.is_dir():
        raise InputError(
            "no such folder; give the one with the checkpoint and the dictionaries", folder
        )
    given = _given(flags)
    stored = folder / SETTINGS_FILE
    settings = json.loads(stored.read_text(encoding="utf-8")) if stored.is_file() else {}
    src = given.source_lang or settings.get("src_lang")
    tgt = given.target_lang or settings.get("tgt_lang")
    if not (src and tgt):
        trained = _trained_languages(
            Path((given.path or str(_checkpoint(folder))).split(os.pathsep)[0])
        )
        src, tgt = src or trained.get("source_lang"), tgt or trained.get("target_lang")
    if not all((folder / f"dict.{code}.txt").is_file() for code in (src, tgt)):
        raise InputError(
            "cannot find dict.SOURCE.txt and dict.TARGET.txt; name the languages with -s and -t",
            folder,
        )
    return {"src_lang": src, "tgt_lang": tgt, "term_separator": settings.get("term_separator")}


def fairseq_arguments(folder: str | os.PathLike[str], flags: list[str]) -> list[str]:
    """What the folder implies, then `flags`, which win."""
    path, given = Path(folder).resolve(), _given(flags)
    settings = read_settings(path, flags)
    src, tgt = settings["src_lang"], settings["tgt_lang"]
    arguments = [path, "--path", given.path or _checkpoint(path), "-s", src, "-t", tgt]
    pieces = [
        _first(path, f"{code}.model", "sentencepiece.model", "spm.model") for code in (src, tgt)
    ]
    codes = [_first(path, f"{code}.codes", "bpecodes") for code in (src, tgt)]
    if not given.bpe and all(pieces):
        arguments += [
            "--bpe",
            "sentencepiece",
            "--sentencepiece-model",
            pieces[0],
            "--target-sentencepiece-model",
            pieces[1],
        ]
    elif not given.bpe and all(codes):
        arguments += [
            "--bpe",
            "subword_nmt",
            "--bpe-codes",
            codes[0],
            "--target-bpe-codes",
            codes[1],
        ]
    if settings["term_separator"]:
        arguments += ["--term-separator", settings["term_separator"]]
    return [*map(str, arguments), *flags]


def _given(flags: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for names in (["--source-lang", "-s"], ["--target-lang", "-t"], ["--path"], ["--bpe"]):
        parser.add_argument(*names)
    return parser.parse_known_args(flags)[0]


def _first(folder: Path, *names: str) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _checkpoint(folder: Path) -> Path:
    if not (found := _first(folder, *_CHECKPOINTS)):
        raise InputError(
            f"it has none of {', '.join(_CHECKPOINTS)}; name the checkpoint with --path", folder
        )
    return found


def _trained_languages(checkpoint: Path) -> dict[str, str]:
    """Read off the checkpoint's pickle as plain data, which is quick and runs nothing."""
    if not zipfile.is_zipfile(checkpoint):
        return {}
    with zipfile.ZipFile(checkpoint) as archive:
        data = b"".join(
            archive.read(name) for name in archive.namelist() if name.endswith("/data.pkl")
        )
    strings = (
        [value for _, value, _ in pickletools.genops(data) if isinstance(value, str)]
        if data
        else []
    )
    return {
        key: strings[strings.index(key) + 1]
        for key in ("source_lang", "target_lang")
        if key in strings[:-1]
    }
