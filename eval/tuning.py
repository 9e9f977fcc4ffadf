"""How the search's numbers fare on dev data: each is set to zero, halved and doubled.

`eval.ranker` does the same for the ranker's.
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from constraint_extractor import score_translations
from constraint_extractor.search.weights import SearchWeights

from .data import show
from .dev_sets import dev_sets

_METRICS = {"chrf++": "chrF++", "ter": "TER"}


def trials(names: Sequence[str], factors: Sequence[float]) -> Iterator[tuple[str, SearchWeights]]:
    yield "the defaults", SearchWeights()
    for name in names:
        for factor in factors:
            value = factor * getattr(SearchWeights(), name)
            yield f"{name} {value:g}", SearchWeights()._replace(**{name: value})


def main() -> None:
    names = SearchWeights._fields
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: {', '.join(names)}")
    parser.add_argument("--factors", type=float, nargs="+", default=[0, 0.5, 2], metavar="X")
    parser.add_argument("--lines", type=int, default=150, help="of each set")
    parser.add_argument("--fast", action="store_true", help="some numbers count only with it")
    arguments = parser.parse_args()
    tried = dict(trials(arguments.names or names, arguments.factors))
    rows, header = [[name] for name in tried], [""]
    for data in dev_sets(arguments.lines, ["--fast"] if arguments.fast else []):
        header.append(f"{data.name}: chrF++ / TER / s")
        engine, references = data.translator.pipeline.engine, [[s.tgt for s in data.sentences]]
        for row, weights in zip(rows, tried.values()):
            engine.settings, start = replace(engine.settings, weights=weights), time.perf_counter()
            found = data.translator.pipeline.translate(data.sentences)
            seconds, lines = time.perf_counter() - start, [each.texts[0] for each in found]
            scores = score_translations({"": lines}, references, data.language, metrics=[*_METRICS])
            values = [*(scores[""][metric].score for metric in _METRICS), seconds]
            row.append(" / ".join(f"{value:.1f}" for value in values))
    show("The search's numbers on dev", header, rows)


if __name__ == "__main__":
    main()
