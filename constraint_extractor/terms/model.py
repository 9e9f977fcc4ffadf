"""A trained term model, and its folder on disk."""

from dataclasses import asdict, dataclass, field
from typing import Any

from ..corpus.dictionaries import warn_of_other_versions
from ..formats.arrays import flatten, restore
from ..formats.files import File
from .hmm.extractor import HmmExtractor
from .joint.extractor import JointExtractor
from .mining.extractor import PairExtractor, SourceExtractor
from .mining.table import Mined
from .settings import Settings
from .storage import open_folder, refusing_damage, save_folder

FORMAT_VERSION = 3
Extractor = JointExtractor | HmmExtractor | PairExtractor | SourceExtractor
_EXTRACTORS: dict[str, Any] = {
    "joint": JointExtractor,
    "hmm": HmmExtractor,
    "pairs": PairExtractor,
    "source": SourceExtractor,
}


@dataclass(frozen=True)
class TermModel:
    """What `train` makes: an extractor for new text, and the glossary of its corpus."""

    settings: Settings
    extractor: Extractor
    mined: Mined
    history: dict[str, Any]  # dev scores, for the report; and the lines of a "summary"
    dictionaries: dict[str, str] = field(default_factory=dict)  # their versions, by analyser

    def save(self, folder: File) -> None:
        """Write the model. One that is already in `folder` stays whole until this one is."""
        kind = next(name for name, kind in _EXTRACTORS.items() if isinstance(self.extractor, kind))
        index = {
            "format": FORMAT_VERSION,
            "settings": asdict(self.settings),
            "extractor": kind,
            "dictionaries": self.dictionaries,
            "history": self.history,
        }
        arrays = flatten(self.extractor, "extractor.") | flatten(self.mined, "mined.")
        save_folder(folder, index, arrays)

    @classmethod
    def load(cls, folder: File) -> TermModel:
        """Open a model of this release or of any earlier one."""
        index, arrays = open_folder(folder, FORMAT_VERSION)
        with refusing_damage(folder):
            if index["format"] == 1:
                index = _from_format_1(index)
            model = cls(
                Settings.from_json(index["settings"]),
                restore(_EXTRACTORS[index["extractor"]], arrays, "extractor."),
                restore(Mined, arrays, "mined."),
                index["history"],
                dict(index["dictionaries"]),
            )
        warn_of_other_versions(model.dictionaries, folder)
        return model


def _from_format_1(index: dict[str, Any]) -> dict[str, Any]:
    """Format 1 records no dictionaries, and its method tells the kind of its extractor."""
    kind = "joint" if index["settings"]["method"] == "joint" else "hmm"
    return index | {"extractor": kind, "dictionaries": {}}
