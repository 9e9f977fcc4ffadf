"""The whole chain, as WMT26 measured it: mine a memory, and translate new text with the result.

Four fifths of each French memory are mined. t5-small translates a sample of the other fifth, of the
lines whose reference uses a term of the official term base. Such a use is *met* if the translation
has the same official term. The official glossary is both the input and the measure of its row.
"""

import argparse
import random
from statistics import mean

from constraint_extractor import (
    Sentence,
    Translator,
    Wanted,
    read_glossary,
    score_translations,
)

from .data import show
from .dev_sets import T5
from .dictionary_terms import with_glossary
from .glossary import Memory
from .held_out import Split, key

_MOST_WORDS = 60  # of a source


def rows_for(memory: Memory, translator: Translator, size: int) -> list[list[object]]:
    split, language = Split(memory), memory.language
    usable = [
        (Sentence(src, tgt), uses)
        for (src, tgt), uses in zip(split.held_out, split.uses)
        if uses and len(src.split()) <= _MOST_WORDS
    ]
    sentences, uses = zip(*random.Random(0).sample(usable, min(size, len(usable))))
    official = read_glossary(memory.files[1], Wanted("en", language))
    systems = {
        "none": translator.translate_all(sentences),
        "mined": translator.translate_all(with_glossary(sentences, split.mine())),
        "official": translator.translate_all(with_glossary(sentences, official)),
    }
    references = [[sentence.tgt for sentence in sentences]]
    scores = score_translations(systems, references, language, metrics=["chrf++", "ter"])
    rows = []
    for name, lines in systems.items():
        met = (
            any(text in key(line, language) for text in texts)
            for line, own in zip(lines, uses)
            for texts in own.values()
        )
        quality = (score.score for score in scores[name].values())
        rows.append([f"{memory}, {len(lines)} lines", name, 100 * mean(met), *quality])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100, help="lines of each memory")
    size = parser.parse_args().size
    translator = Translator(T5, "-s", "en", "-t", "fr")
    memories = Memory("tico19", "fr"), Memory("bank-act", "fr")
    rows = [row for memory in memories for row in rows_for(memory, translator, size)]
    show("The whole chain", ["", "Glossary", "Official terms met, %", "chrF++", "TER"], rows)


if __name__ == "__main__":
    main()
