"""Train the built-in English tagger, with spaCy as its teacher. It takes about six minutes.

    apt-get install wordnet-base python3.11-doc
    scripts/run python scripts/train_tagger.py ../shared/data /usr/share/wordnet \\
        /usr/share/doc/python3.11/html/_sources

Afterwards raise the `english` revision in `languages/analysers.py`, so that cached analyses go
stale.
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import asdict, replace
from pathlib import Path
from random import Random

import numpy as np
from numba import njit
from tagger import derived, teacher, texts
from tagger.wordnet import WordNet

from constraint_extractor.languages import english_tagger
from constraint_extractor.languages.english_tagger import FEATURES, ROWS, Tagger, score_tags
from constraint_extractor.languages.language import Language
from constraint_extractor.languages.tokens import UNIVERSAL, universal_class

_EPOCHS, _FIRST_RATE = 3, 0.06
_HELD_OUT = 50  # one sentence in so many
_WORD_DROPOUT = 0.15  # the share of words that are hidden, so that their classes count
_PENN_TAGS = ("NN", "NNS", "VB", "VBZ", "VBN", "VBG", "JJ", "RB")
_VERB_SHARES = (0.05, 0.25, 0.6, 0.9)  # the edges of the classes
_LEAST_USES = 4  # for a word's share of verbs to be known


def lexicon(parsed: list[list[teacher.Token]], wordnet: WordNet) -> Tagger:
    """A tagger with its words' ambiguity classes, and no weights yet."""
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for tokens in parsed:
        for token in tokens:
            if token.word.islower():
                uses[token.word][token.pos] += 1
    words = [word for word in Language.of("en").listed_words if word in wordnet.tags]
    classes = [_ambiguity_class(word, uses[word] + wordnet.uses[word], wordnet) for word in words]
    keys, rows = np.unique(english_tagger.word_keys(words), return_index=True)
    return Tagger(keys, np.array(classes, np.uint16)[rows], np.zeros(0))


def _ambiguity_class(word: str, uses: Counter[str], wordnet: WordNet) -> int:
    """From the lowest bit: the three that the tagger reads, its tags, and its share of verbs."""
    is_noun = wordnet.may_be(word, "NN", "NNS")
    is_both = is_noun and wordnet.may_be(word, "VB", "VBZ")
    share = 0
    if uses.total() >= _LEAST_USES:
        share = 1 + int(np.searchsorted(_VERB_SHARES, uses["VERB"] / uses.total()))
    is_no_verb = is_noun and share <= 1 and not wordnet.may_be(word, "VB", "VBZ", "VBN", "VBG")
    bits = [
        is_both,
        is_no_verb,
        share > len(_VERB_SHARES),
        *(wordnet.may_be(word, tag) for tag in _PENN_TAGS),
    ]
    return sum(bit << k for k, bit in enumerate(bits)) + (share << len(bits))


@njit
def _fit(bounds: np.ndarray, tokens: np.ndarray, gold: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The weights after the sentences in `order`, by gradient descent at a falling rate."""
    np.random.seed(0)
    weights = np.zeros((ROWS, len(UNIVERSAL)), np.float32)
    rows, scores = np.empty(FEATURES, np.int64), np.empty(len(UNIVERSAL), np.float32)
    for step, n in enumerate(order):
        rate = np.float32(_FIRST_RATE * (1 - step / len(order)))
        sentence = tokens[bounds[n] : bounds[n + 1]].copy()
        sentence[np.random.random(len(sentence)) < _WORD_DROPOUT, english_tagger.WORD] = 1
        tags = np.zeros(len(sentence), np.int64)
        for t, right in enumerate(gold[bounds[n] : bounds[n + 1]]):
            score_tags(weights, sentence, tags, t, rows, scores)
            tags[t] = scores.argmax()
            gradient = np.exp(scores - scores.max())
            gradient /= gradient.sum()
            gradient[right] -= 1
            for row in rows:
                for tag in range(len(gradient)):
                    weights[row, tag] -= rate * gradient[tag]
    return weights


def _columns(tagger: Tagger, lines: list[derived.Tagged]) -> tuple[np.ndarray, ...]:
    """The sentences' bounds, the tokens' traits and their right tags."""
    gold = np.array([universal_class(pos) for line in lines for _, pos in line])
    return *tagger.traits([[word for word, _ in line] for line in lines]), gold


def train(parsed: list[list[teacher.Token]], wordnet: WordNet) -> Tagger:
    tagger, random = lexicon(parsed, wordnet), Random(0)
    lines = [line for tokens in parsed for line in derived.examples(tokens, wordnet, random)]
    lines += derived.compounds(wordnet, random)
    bounds, traits, gold = _columns(tagger, lines)
    shuffler = np.random.default_rng(0)
    order = np.concatenate([shuffler.permutation(len(bounds) - 1) for _ in range(_EPOCHS)])
    weights = np.round(english_tagger.SCALE * _fit(bounds, traits, gold, order))
    return replace(tagger, weights=weights.clip(-127, 127).astype(np.int8))


def agreement(tagger: Tagger, parsed: list[list[teacher.Token]]) -> float:
    lines = [[(t.word, t.pos) for t in tokens if t.word != teacher.HOLE] for tokens in parsed]
    bounds, traits, gold = _columns(tagger, lines)
    return (english_tagger.tag_all(tagger.weights, bounds, traits) == gold).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with kyoto/ and memories/")
    parser.add_argument("wordnet", type=Path, help="the folder of WordNet's database")
    parser.add_argument("python_docs", type=Path, help="the reST sources of Python's manual")
    arguments = parser.parse_args()
    wordnet = WordNet(arguments.wordnet)
    sentences = texts.sentences(arguments.data, arguments.python_docs, wordnet)
    parsed = list(teacher.parse(sentences, wordnet))
    held_out = parsed[::_HELD_OUT]
    del parsed[::_HELD_OUT]
    tagger = train(parsed, wordnet)
    np.savez_compressed(english_tagger.FILE, **asdict(tagger))
    print(f"agreement with the teacher on held-out sentences: {agreement(tagger, held_out):.2%}")


if __name__ == "__main__":
    main()
