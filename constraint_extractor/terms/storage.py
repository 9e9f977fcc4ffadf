"""A term model's folder: an index, and a folder of named arrays that the index points to.

    model.json                          the index, with a checksum of each array's file
    arrays-0123456789ab/NAME.npy
    arrays-0123456789ab/written.json    the folder's own name and its files: these may be deleted

Saving writes new arrays, replaces the index in one step, and only then deletes the old arrays.
"""

import json
import os
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..corpus.cache import is_cache
from ..errors import InputError
from ..formats.arrays import DAMAGE
from ..formats.files import File
from ..formats.writing import check_writable, contents, write_folder, write_lines
from ..scratch import scratch_path

INDEX = "model.json"
_RECEIPT = "written.json"
_ARRAYS_NAME = re.compile(r"arrays-[0-9a-f]{12}")
_FORMAT_1_ARRAYS = ("extractor.*.npy", "mined.*.npy")
_CHECKSUM_BLOCK = 1 << 18  # bytes; small enough to stay in the processor's cache

Index = dict[str, Any]


def save_folder(folder: File, index: Index, arrays: Mapping[str, np.ndarray]) -> None:
    """Store `arrays`, and `index`, which has a "format". An earlier model stays whole till then."""
    check_destination(folder)
    with write_folder(folder) as path:
        _give_format_1_a_receipt(path)
        _delete_unused_arrays(path)
        name = f"arrays-{os.urandom(6).hex()}"
        try:
            checksums = _write_arrays(path / name, arrays)
            whole = index | {"arrays": name, "checksums": checksums}
            write_lines(path / INDEX, [json.dumps(whole, indent=1)])
        finally:
            _delete_unused_arrays(path)


def open_folder(folder: File, latest_format: int) -> tuple[Index, dict[str, np.ndarray]]:
    """The index and the arrays. They are mapped from disk, and checked if there are checksums."""
    path = Path(folder)
    if not (path / INDEX).is_file():
        raise InputError(f"not a term model: it has no {INDEX}; make one with `train`", folder)
    with refusing_damage(folder):
        while True:
            index = _read_json(path / INDEX)
            if index["format"] > latest_format:
                raise InputError(
                    f"the model has format {index['format']}, and this release reads up to "
                    f"{latest_format}; upgrade constraint-extractor",
                    folder,
                )
            try:
                return index, _read_arrays(path / index["arrays"], index)
            except FileNotFoundError:
                if _arrays_in_use(path) == index["arrays"]:  # else a run has just replaced them
                    raise


@contextmanager
def refusing_damage(folder: File) -> Iterator[None]:
    """Turn what a damaged index or array raises, as it is put to use, into one line."""
    try:
        yield
    except (FileNotFoundError, *DAMAGE) as error:
        cause = f"the model is damaged or cut short ({type(error).__name__}: {error})"
        raise InputError(f"{cause}; copy it again or retrain", folder) from None


def check_destination(folder: File) -> None:
    """Refuse a place that cannot be written, or that holds other files and no model."""
    path = Path(folder)
    if path.exists() and not path.is_dir():
        raise InputError("a model is a folder, and this is a file", folder)
    check_writable(folder)
    if (path / INDEX).is_symlink():
        raise InputError(f"its {INDEX} is a link to another model's; name a new folder", folder)
    if not _arrays_in_use(path) and any(map(_is_foreign, contents(path))):
        raise InputError("the folder holds other files than a model; name a new one", folder)


def _is_foreign(path: Path) -> bool:
    """Hidden files do not count, nor does a `--cache-dir` that lies inside the model's folder."""
    return not (path.name.startswith(".") or _files_we_wrote(path) or is_cache(path))


def _write_arrays(destination: Path, arrays: Mapping[str, np.ndarray]) -> dict[str, int]:
    checksums = {}
    with scratch_path(destination.parent) as staging:
        staging.mkdir()
        for name, array in arrays.items():
            file = staging / f"{name}.npy"
            np.save(file, array, allow_pickle=False)
            checksums[name] = _checksum(file)
        _write_receipt(staging, destination.name, [f"{name}.npy" for name in arrays])
        staging.rename(destination)
    return checksums


def _read_arrays(folder: Path, index: Index) -> dict[str, np.ndarray]:
    if index["format"] == 1 and "checksums" not in index:
        files = [file for file in folder.iterdir() if file.suffix == ".npy"]
    else:
        files = [folder / f"{name}.npy" for name in index["checksums"]]
        for file in files:
            if _checksum(file) != index["checksums"][file.stem]:
                raise ValueError(f"{file.name} has the wrong checksum")
    # Copy-on-write maps load at once, and numba takes them for ordinary arrays.
    return {file.stem: np.asarray(np.load(file, mmap_mode="c")) for file in files}


def _checksum(file: Path) -> int:
    """CRC-32."""
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(_CHECKSUM_BLOCK):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _read_json(file: Path) -> Any:
    return json.loads(file.read_text(encoding="utf-8"))


def _arrays_in_use(folder: Path) -> str | None:
    """The name of the arrays' folder, if `folder` has the index of a term model."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        name = _read_json(folder / INDEX)["arrays"]
        if _ARRAYS_NAME.fullmatch(name):
            return name
    return None


def _write_receipt(folder: Path, name: str, files: list[str]) -> None:
    write_lines(folder / _RECEIPT, [json.dumps({"folder": name, "files": files})])


def _files_we_wrote(folder: Path) -> list[Path]:
    """Those of a folder of arrays, with the receipt last. A user's copy or link has none."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        receipt = _read_json(folder / _RECEIPT)
        if receipt["folder"] == folder.name and not folder.is_symlink():
            listed = [file for file in folder.iterdir() if file.name in receipt["files"]]
            return [*listed, folder / _RECEIPT]
    return []


def _give_format_1_a_receipt(folder: Path) -> None:
    """Only its index shows that the arrays of format 1 are ours, and that is about to go."""
    name = _arrays_in_use(folder)
    if name is None:
        return
    arrays = folder / name
    if arrays.is_dir() and not arrays.is_symlink() and not (arrays / _RECEIPT).exists():
        files = [file.name for pattern in _FORMAT_1_ARRAYS for file in arrays.glob(pattern)]
        _write_receipt(arrays, name, files)


def _delete_unused_arrays(folder: Path) -> None:
    in_use = _arrays_in_use(folder)
    for arrays in folder.glob("arrays-*"):
        if arrays.name != in_use and (files := _files_we_wrote(arrays)):
            for file in files:
                file.unlink()
            with suppress(OSError):  # it stays if the user has put something there
                arrays.rmdir()
