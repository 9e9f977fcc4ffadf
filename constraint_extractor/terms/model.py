"""A trained term model, and its folder on disk."""

import json
import shutil
import uuid
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..formats.arrays import flatten, restore
from ..formats.files import File
from ..formats.writing import write_lines
from .hmm.extractor import HmmExtractor
from .joint.extractor import JointExtractor
from .mining import Extractor, Mined
from .settings import Settings

FORMAT_VERSION = 1
_INDEX = "model.json"
_ARRAYS = "arrays-"


@dataclass(frozen=True)
class TermModel:
    settings: Settings
    extractor: Extractor
    mined: Mined
    history: dict[str, Any]  # sizes and dev scores, for the report

    def save(self, folder: File) -> None:
        """An earlier model stays whole until the index is replaced, last and in one step."""
        folder = Path(folder)
        check_destination(folder)
        arrays = flatten(self.extractor, "extractor.") | flatten(self.mined, "mined.")
        data = folder / f"{_ARRAYS}{uuid.uuid4().hex[:12]}"
        index = {"format": FORMAT_VERSION, "settings": asdict(self.settings), "arrays": data.name}
        data.mkdir(parents=True)
        try:
            for name, array in arrays.items():
                np.save(data / f"{name}.npy", array, allow_pickle=False)
            write_lines(folder / _INDEX, [json.dumps(index | {"history": self.history}, indent=1)])
        except OSError:
            shutil.rmtree(data)
            raise
        for old in set(folder.glob(f"{_ARRAYS}*")) - {data}:
            shutil.rmtree(old)

    @classmethod
    def load(cls, folder: File) -> "TermModel":
        path = Path(folder) / _INDEX
        if not path.is_file():
            raise InputError(f"not a term model: it has no {_INDEX}; make one with `train`", folder)
        try:
            index = json.loads(path.read_text(encoding="utf-8"))
            if index["format"] > FORMAT_VERSION:
                message = f"the model has format {index['format']}, and this release reads up to"
                raise InputError(
                    f"{message} {FORMAT_VERSION}; upgrade constraint-extractor", folder
                )
            settings = Settings.from_json(index["settings"])
            files = (Path(folder) / index["arrays"]).glob("*.npy")
            # Copy-on-write maps load at once, and numba takes them for ordinary arrays.
            arrays = {file.stem: np.asarray(np.load(file, mmap_mode="c")) for file in files}
            kind: Any = JointExtractor if settings.method == "joint" else HmmExtractor
            extractor, mined = restore(kind, arrays, "extractor."), restore(Mined, arrays, "mined.")
            return cls(settings, extractor, mined, index["history"])
        except (ValueError, KeyError, TypeError, EOFError) as error:
            cause = f"the model is damaged or cut short ({type(error).__name__}: {error})"
            raise InputError(f"{cause}; copy it again or retrain", folder) from None


def check_destination(folder: File) -> None:
    """Refuse a place that holds anything but a model, or the remains of an unfinished one."""
    path = Path(folder)
    if path.is_file():
        raise InputError("a model is a folder, and this is a file", folder)
    foreign = (item for item in path.glob("*") if not item.name.startswith((_ARRAYS, ".")))
    if not _holds_model(path) and any(foreign):
        raise InputError("the folder holds other files than a model; name a new one", folder)


def _holds_model(folder: Path) -> bool:
    index = folder / _INDEX
    return index.is_file() and f'"arrays": "{_ARRAYS}'.encode() in index.read_bytes()
