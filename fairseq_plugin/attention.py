"""The program behind `mt.attention`: MODEL PAIRS.json MAPS.npz, attention between whole words."""

import json
import sys
from pathlib import Path

import numpy as np
import torch

from constraint_extractor.errors import InputError

from .forcing import attention
from .task import reporting
from .translator import Translator


def main(folder: str, pairs: str, output: str) -> None:
    translator = Translator(folder, "--print-alignment", "hard", "--no-fast-path")
    intake, limits = translator.task.intake, translator.task.generator.limits
    vocabulary, eos, maps = intake.target.vocabulary, intake.target.vocabulary.eos, []
    for line, (src, tgt) in enumerate(json.loads(Path(pairs).read_text()), 1):
        sides = (
            [intake.encode(word)[:-1].tolist() for word in src],
            list(map(vocabulary.tokens_of, tgt)),
        )
        source, target = (
            torch.tensor([*(token for word in side for token in word), eos]) for side in sides
        )
        if len(source) > limits[0] or len(target) > limits[1]:
            raise InputError("the pair is too long for the model", line=line)
        target[target >= vocabulary.size] = vocabulary.unk
        # A word takes the sum of its pieces' columns, and the mean of their rows.
        columns, rows = (
            np.repeat(np.eye(len(side) + 1), [*map(len, side), 1], axis=0) for side in sides
        )
        weights = rows.T @ attention(translator.models, source, target).numpy() @ columns
        maps.append((weights / weights.sum(axis=1, keepdims=True))[:-1])
    np.savez(output, *maps)


if __name__ == "__main__":
    with reporting():
        main(*sys.argv[1:])
