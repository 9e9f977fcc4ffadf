"""What twenty lines give: the baselines that the mined glossary is set beside."""

import math
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from constraint_extractor import align_corpus
from constraint_extractor.corpus.analysed import Analysed
from constraint_extractor.corpus.side import Side
from constraint_extractor.formats.annotations.pharaoh import Link, read_alignments
from constraint_extractor.languages.language import Language
from constraint_extractor.languages.tokens import UNIVERSAL

from .aligner import write_tokens
from .data import PAPER_ANALYSERS, WORK, kyoto_job
from .timing import timed

LONGEST = 3  # words of an n-gram
_NOUNS = UNIVERSAL.index("NOUN"), UNIVERSAL.index("PROPN")
_UNLISTED = 1.0  # Zipf


def _ngrams(words: list[str], language: Language) -> Iterator[tuple[int, int]]:
    """The runs of up to three content words."""
    is_content = [w[0].isalpha() and w.lower() not in language.function_words for w in words]
    for start in range(len(words)):
        for end in range(start + 1, min(start + LONGEST, len(words)) + 1):
            if not is_content[end - 1]:
                break
            yield start, end


def _linked_phrase(links: list[Link], start: int, end: int, tgt: Side, line: int) -> str | None:
    """From the first to the last target word that the source words `start:end` are linked to."""
    linked = [j for i, j in links if start <= i < end]
    if not linked:
        return None
    first, last = tgt.bounds[line] + min(linked), tgt.bounds[line] + max(linked)
    return tgt.lines[line][tgt.starts[first] : tgt.ends[last]].casefold()


def plain_count(
    pairs: Iterable[tuple[str, str]], src_lang: str, tgt_lang: str
) -> list[tuple[str, str]]:
    """Every n-gram, the commonest first, with the phrase that our links most often give it."""
    source, target = Language.of(src_lang), Language.of(tgt_lang)
    joint = " " if source.has_spaces else ""
    phrases: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for src, tgt, links in align_corpus(pairs, (source.analyser, target.analyser)).shards():
        chosen = links.select(src.bounds, "grow-posterior").by_line(src.bounds, tgt.bounds)
        for line, of_line in enumerate(chosen):
            words = src.words(line)
            for start, end in _ngrams(words, source):
                if phrase := _linked_phrase(of_line, start, end, tgt, line):
                    phrases[joint.join(words[start:end]).casefold()][phrase] += 1
    ranked = sorted(phrases, key=lambda ngram: -phrases[ngram].total())
    return [(ngram, phrases[ngram].most_common(1)[0][0]) for ngram in ranked]


def ngram_lists(lines: list[str], tag: str) -> tuple[list[str], list[str]]:
    """Every n-gram by its count; and by that times its log ratio to general language."""
    language = Language.of(tag)
    text = Analysed.of(language.analyser, lines)
    counts: Counter[str] = Counter()
    for line in range(len(lines)):
        words = [text.surfaces[form].lower() for _, _, form in text.line_tokens(line)]
        counts.update(" ".join(words[start:end]) for start, end in _ngrams(words, language))

    def keyness(ngram: str) -> float:
        here = math.log10(counts[ngram] / len(text.tokens)) + 9
        general = min(max(language.frequency(word), _UNLISTED) for word in ngram.split())
        return counts[ngram] * (here - general)

    return [ngram for ngram, _ in counts.most_common()], sorted(counts, key=keyness, reverse=True)


def flr_with_eflomal() -> list[tuple[str, str]]:
    """Kyoto's noun compounds by FLR (Nakagawa and Mori 2003), each with its commonest phrase."""
    phrases: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    frequency: Counter[tuple[str, ...]] = Counter()
    left: Counter[str] = Counter()
    right: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        ja, en = write_tokens(None, Path(name))
        timed("eflomal-align", "-s", ja, "-t", en, "-f", Path(name) / "links")
        alignments = read_alignments(Path(name) / "links")
        for src, tgt in (shard.load() for shard in kyoto_job(PAPER_ANALYSERS).shards):
            for line, (links, _) in zip(range(len(src)), alignments):
                words = src.words(line)
                for start, end in _noun_compounds(src, line):
                    compound = tuple(words[start:end])
                    frequency[compound] += 1
                    left.update(compound[1:])
                    right.update(compound[:-1])
                    if phrase := _linked_phrase(links, start, end, tgt, line):
                        phrases[compound][phrase] += 1

    def flr(compound: tuple[str, ...]) -> float:
        neighbours = math.prod((left[word] + 1) * (right[word] + 1) for word in compound)
        return frequency[compound] * neighbours ** (0.5 / len(compound))

    ranked = sorted(phrases, key=flr, reverse=True)
    return [("".join(compound), phrases[compound].most_common(1)[0][0]) for compound in ranked]


def _noun_compounds(side: Side, line: int) -> Iterator[tuple[int, int]]:
    classes = side.forms.pos[side.tokens[side.bounds[line] : side.bounds[line + 1]]].tolist()
    start = 0
    for is_noun, run in groupby(classes, key=_NOUNS.__contains__):
        end = start + len(list(run))
        if is_noun:
            yield start, end
        start = end
