"""Train the built-in English tagger to imitate spaCy.

    scripts/run python scripts/train_tagger.py ../shared/data/kyoto/train.en.xz

Afterwards raise the `english` revision in `corpus/analysers.py`, so that cached analyses go stale.
"""

import argparse

import numpy as np

from constraint_extractor.corpus.cache import Cache
from constraint_extractor.corpus.shards import analyse_columns
from constraint_extractor.formats.files import read_lines
from constraint_extractor.languages import english
from constraint_extractor.workers import Workers, batches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", help="raw English, one sentence a line")
    parser.add_argument("--epochs", type=int, default=2)
    arguments = parser.parse_args()
    rows = ((line,) for line in read_lines(arguments.text))
    sides = [side.load() for side in analyse_columns(batches(rows), ("moses",), Workers(), Cache())]
    sentences = [side.words(n) for side in sides for n in range(len(side))]
    gold = np.concatenate([side.forms.pos[side.tokens] for side in sides])
    bounds, tokens = english.traits(sentences)
    trained = len(sentences) * 99 // 100
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(trained) for _ in range(arguments.epochs)])
    weights = english.train_weights(bounds, tokens, gold, order)
    weights = np.round(weights * 127 / np.abs(weights).max()).astype(np.int8)
    np.save(english.WEIGHTS, weights)
    agree = (english.tag_all(weights, bounds, tokens) == gold)[bounds[trained] :]
    print(f"agreement with spaCy on the last 1% of the lines, held out: {agree.mean():.2%}")


if __name__ == "__main__":
    main()
