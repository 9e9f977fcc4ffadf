"""An aligner in a file of its own: a numpy archive, which holds no code."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..corpus.dictionaries import dictionary_versions, warn_of_other_versions
from ..corpus.keys import KeySet
from ..errors import InputError
from ..formats.arrays import DAMAGE, flatten, restore
from ..formats.files import File
from ..formats.writing import write_bytes
from .aligner import Aligner
from .side_model import JUMP_CONTEXTS, SideModel

FORMAT_VERSION = 2


@dataclass(frozen=True)
class SavedAligner:
    """An aligner with the analysers whose words it knows."""

    aligner: Aligner
    analysers: tuple[str, str]
    dictionaries: dict[str, str] = field(default_factory=dict)  # if empty, the installed versions

    def save(self, file: File) -> None:
        """Write it, in one step."""
        arrays: dict[str, Any] = flatten(self.aligner)
        about = {
            "format": FORMAT_VERSION,
            "analysers": self.analysers,
            "dictionaries": self.dictionaries or dictionary_versions(self.analysers),
            "checksum": _checksum(arrays),
        }
        with write_bytes(file) as stream:
            np.savez(stream, allow_pickle=False, about=json.dumps(about), **arrays)

    @classmethod
    def load(cls, file: File) -> SavedAligner:
        """Open an aligner of this release or of an earlier one."""
        with open(file, "rb") as stream:
            try:
                with np.lib.npyio.NpzFile(stream) as archive:
                    if archive.zip is None or archive.zip.testzip():
                        raise zipfile.BadZipFile
                    saved = cls._restore(dict(archive), file)
            except (OSError, *DAMAGE):
                raise InputError(
                    "not a saved aligner, or damaged or cut short; "
                    "copy it again, or make it with `align --save`",
                    file,
                ) from None
        warn_of_other_versions(saved.dictionaries, file)
        return saved

    @classmethod
    def _restore(cls, arrays: dict[str, np.ndarray], file: File) -> SavedAligner:
        about = json.loads(str(arrays.pop("about")))
        if about["format"] > FORMAT_VERSION:
            message = "the aligner is of a later release; upgrade constraint-extractor"
            raise InputError(message, file)
        if about["format"] > 1 and about["checksum"] != _checksum(arrays):
            raise ValueError("the checksum differs")
        aligner = restore(Aligner, arrays)
        if not _is_whole(aligner):
            raise ValueError("the arrays do not fit each other")
        src, tgt = map(str, about["analysers"])
        return cls(aligner, (src, tgt), dict(about.get("dictionaries", {})))


def _checksum(arrays: Mapping[str, np.ndarray]) -> int:
    checksum = 0
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(np.ascontiguousarray(array).data, checksum)
    return checksum


def _is_whole(aligner: Aligner) -> bool:
    """Format 1 has no checksum, and the kernels check no bounds."""
    rows, targets, counts = aligner.table.rows, aligner.table.targets, aligner.table.counts
    return bool(
        _side_is_whole(aligner.src)
        and _side_is_whole(aligner.tgt)
        and (rows.dtype, targets.dtype, counts.dtype) == (np.int64, np.int32, np.float32)
        and rows.shape == (len(aligner.src.vocabulary) + 2,)
        and rows[0] == 1
        and np.all(np.diff(rows) > 0)
        and targets.shape == counts.shape == (rows[-1],)
        and np.all(np.isfinite(counts))
        and np.array_equal(counts > 0, targets >= 0)
    )


def _side_is_whole(side: SideModel) -> bool:
    keys = side.vocabulary.keys
    by_word = side.occurrences, side.linked, side.unlinked
    return bool(
        keys.dtype == np.int64
        and np.all(keys[1:] > keys[:-1])
        and np.array_equal(side.vocabulary.starts, KeySet.of(keys).starts)
        and all(array.shape == (len(keys) + 1,) for array in by_word)
        and all(np.all(np.isfinite(array) & (array >= 0)) for array in (*by_word, side.jumps))
        and np.all(side.occurrences[:-1] > 0)
        and len(side.direction.jumps.weights) == JUMP_CONTEXTS + side.design.jumps_to_end
    )
