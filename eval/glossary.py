"""The mined glossary against the Kyoto lexicon, beside FLR terms with eflomal's phrases.

Of the lexicon's terms that occur with a listed translation in 3 or more training pairs, the score
is the share whose first mined translation is a listed one, case-folded. The lexicon is used for
nothing else. The baseline needs `eflomal-align` on PATH.
"""

import math
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from constraint_extractor import mine_glossary, read_glossary
from constraint_extractor.formats.pharaoh import read_alignments
from constraint_extractor.languages.tokens import UNIVERSAL
from constraint_extractor.matching.folding import fold
from constraint_extractor.matching.holding import holds
from constraint_extractor.matching.spotting import Spotter

from .aligner import write_tokens
from .data import KYOTO, PAPER_ANALYSERS, WORK, kyoto_job, kyoto_model, show
from .timing import timed


def recurring_terms() -> dict[str, set[str]]:
    listed = defaultdict(set)
    for entry in read_glossary(KYOTO / "lexicon-half.tsv").entries:
        listed[entry.src].add(entry.tgt.casefold())
    spotter, counts = Spotter(listed, english=False), Counter()
    for src, tgt in (shard.load() for shard in kyoto_job().shards):
        spots = spotter.spot_all(src.analysed())
        for line, term in {(line, spotter.terms[k]) for line, _, _, k in spots.rows()}:
            counts[term] += any(holds(tgt.lines[line].casefold(), t) for t in listed[term])
    return {term: listed[term] for term, count in counts.items() if count >= 3}


def flr_with_eflomal(size: int) -> list[dict[str, str]]:
    """The best noun compounds by FLR (Nakagawa and Mori 2003), each with its commonest phrase."""
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        ja, en = write_tokens(None, Path(name))
        timed("eflomal-align", "-s", ja, "-t", en, "-f", Path(name) / "links")
        alignments = read_alignments(Path(name) / "links")
        nouns = UNIVERSAL.index("NOUN"), UNIVERSAL.index("PROPN")
        phrases, frequency, left, right = defaultdict(Counter), Counter(), Counter(), Counter()
        for src, tgt in (shard.load() for shard in kyoto_job(PAPER_ANALYSERS).shards):
            is_noun = [pos in nouns for pos in src.forms.pos[src.tokens].tolist()]
            for n, (links, _) in zip(range(len(src)), alignments):
                words, spans, start = src.words(n), tgt.spans(n), 0
                for end, noun in enumerate([*is_noun[src.bounds[n] : src.bounds[n + 1]], False]):
                    if not noun:
                        if compound := tuple(words[start:end]):
                            frequency[compound] += 1
                            left.update(compound[1:])
                            right.update(compound[:-1])
                            if linked := [j for i, j in links if start <= i < end]:
                                phrases[compound][
                                    tgt.lines[n][
                                        spans[min(linked)][0] : spans[max(linked)][1]
                                    ].casefold()
                                ] += 1
                        start = end + 1

    def flr(compound: tuple[str, ...]) -> float:
        return frequency[compound] * math.prod(
            (left[w] + 1) * (right[w] + 1) for w in compound
        ) ** (0.5 / len(compound))

    ranked = sorted(phrases, key=flr, reverse=True)
    return [
        {fold("".join(c)): phrases[c].most_common(1)[0][0] for c in reversed(part)}
        for part in (ranked[:size], ranked)
    ]


def main() -> None:
    terms = recurring_terms()
    ours = {fold(e.src): e.tgt.casefold() for e in reversed(mine_glossary(kyoto_model()).entries)}
    glossaries = {"ours, default options": ours}
    if shutil.which("eflomal-align"):
        glossaries |= zip(
            ("FLR and eflomal, as many terms", "FLR and eflomal, every compound"),
            flr_with_eflomal(len(ours)),
        )
    rows = [
        [
            name,
            f"{len(first):,}",
            *(
                100 * sum(flags) / len(terms)
                for flags in zip(
                    *((fold(t) in first, first.get(fold(t)) in terms[t]) for t in terms)
                )
            ),
        ]
        for name, first in glossaries.items()
    ]
    show(
        f"{len(terms):,} recurring terms of the lexicon",
        ["", "source terms", "present, %", "first translation listed, %"],
        rows,
    )


if __name__ == "__main__":
    main()
