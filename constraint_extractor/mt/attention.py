"""A translation model's attention while it is made to write given sentences."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .launch import run_logged


def attention_maps(
    folder: Path, pairs: Sequence[tuple[list[str], list[str]]], reverse: bool
) -> list[np.ndarray]:
    """(target words, source words + 1) for each pair of word lists, in reading order.

    With `reverse` the model writes the target's words from the last to the first.
    """
    step = -1 if reverse else 1
    with tempfile.TemporaryDirectory() as name:
        given, found = Path(name) / "pairs.json", Path(name) / "maps.npz"
        given.write_text(json.dumps([(src, tgt[::step]) for src, tgt in pairs]))
        run_logged("fairseq_plugin.attention", [folder, given, found], Path(name) / "log")
        with np.load(found) as maps:
            return [maps[f"arr_{k}"][::step].astype(float) for k in range(len(pairs))]
