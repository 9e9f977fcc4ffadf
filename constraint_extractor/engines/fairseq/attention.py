"""A translation model's attention while it is made to write given sentences."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...scratch import scratch_folder
from .launch import run_logged


def attention_maps(
    folder: Path, pairs: Sequence[tuple[list[str], list[str]]], reverse: bool
) -> list[np.ndarray]:
    """(target words, source words + 1) for each pair of word lists, in reading order.

    With `reverse` the model writes the target's words from the last to the first.
    """
    step = -1 if reverse else 1
    with scratch_folder() as work:
        given, found = work / "pairs.json", work / "maps.npz"
        given.write_text(json.dumps([(src, tgt[::step]) for src, tgt in pairs]))
        run_logged("fairseq_plugin.attention", [folder, given, found], work / "log")
        with np.load(found) as maps:
            return [maps[f"arr_{k}"][::step].astype(float) for k in range(len(pairs))]
