"""Attention between whole words, as a program: MODEL PAIRS.json MAPS.npz."""

import json
import sys
from pathlib import Path

import numpy as np

from constraint_extractor.engines.options import Options
from constraint_extractor.errors import InputError, naming
from constraint_extractor.search.backend import Tokens

from .backend import FairseqBackend
from .forcing import attention
from .opening import open_folder
from .patches import reporting


def main(folder: str, pairs: str, output: str) -> None:
    """Write a map for each pair of word lists."""
    options = Options(no_fast_path=True, fairseq_flags=["--print-alignment", "hard"])
    backend, _ = open_folder(Path(folder), options)
    maps = []
    for line, (src, tgt) in enumerate(json.loads(Path(pairs).read_text()), 1):
        with naming(line=line):
            maps.append(_between_words(backend, src, tgt))
    np.savez(output, *maps)


def _between_words(backend: FairseqBackend, src: list[str], tgt: list[str]) -> np.ndarray:
    """(target words, source words + 1). The last column is for the tokens around the source."""
    frame, vocabulary = backend.frame, backend.vocabulary
    src_words, tgt_words = list(map(backend.symbols, src)), list(map(vocabulary.tokens_of, tgt))
    source = [*frame.before_source, *_joined(src_words), *frame.after_source]
    target = [*_joined(tgt_words), vocabulary.eos]
    if len(target) - 1 > backend.max_output_length(source):
        raise InputError("the pair is too long for the model")
    # A word takes the sum of its pieces' columns, and the mean of their rows.
    rows = np.eye(len(tgt) + 1).repeat([*map(len, tgt_words), 1], axis=0)
    sizes = [*map(len, src_words), len(source) - len(_joined(src_words))]
    columns = np.roll(np.eye(len(src) + 1).repeat(sizes, axis=0), len(frame.before_source), axis=0)
    weights = rows.T @ attention(backend, source, target).numpy() @ columns
    return (weights / weights.sum(axis=1, keepdims=True))[:-1]


def _joined(words: list[Tokens]) -> Tokens:
    return [token for word in words for token in word]


if __name__ == "__main__":
    with reporting():
        main(*sys.argv[1:])
