"""Whether tags survive translation, and land on the right words: t5-small on Salesforce's en-de.

The placing of tags was tuned on every third line, which `--part dev` takes. `test` is the rest.
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from constraint_extractor import Sentence, score_translations
from constraint_extractor.formats.files import read_lines
from constraint_extractor.translation.translator import Translator

from .data import SHARED, show

_TAG = re.compile(r"(</?[a-z]+>)")


def markup_pairs(part: str) -> list[tuple[str, str]]:
    """The sources and references of `dev`, `test` or `all`."""
    rows = [line.split("\t") for line in read_lines(SHARED / "data/markup/salesforce.en-de.tsv")]
    pairs = [(src, tgt) for src, tgt in rows if _TAG.search(src)]
    return [pair for k, pair in enumerate(pairs) if part in ("all", "test" if k % 3 else "dev")]


def bare(text: str) -> str:
    """Without its tags."""
    return _TAG.sub("", text)


def contents(text: str) -> list[tuple[str, str]] | None:
    """The name and the text of each element; None if the tags are not well nested."""
    parts = _TAG.split(text)
    parts[::2] = [part.replace("&", "&amp;").replace("<", "&lt;") for part in parts[::2]]
    try:
        root = ElementTree.fromstring(f"<line>{''.join(parts)}</line>")
    except ElementTree.ParseError:
        return None
    return [(element.tag, "".join(element.itertext())) for element in root.iter()][1:]


def keeps_tags(source: str, text: str) -> bool:
    """Whether the text has each of the source's tags once, well nested."""
    same = Counter(_TAG.findall(source)) == Counter(_TAG.findall(text))
    return same and contents(text) is not None


def inside_chrf(texts: Sequence[str], references: Sequence[str]) -> float:
    """The chrF of what stands inside the tags. Elements of one name are paired in their order."""
    ours, theirs = [], []
    for text, reference in zip(texts, references):
        found = contents(text) or []
        for name, expected in contents(reference) or []:
            element = next((each for each in found if each[0] == name), None)
            if element:
                found.remove(element)
            ours.append(element[1] if element else "")
            theirs.append(expected)
    return _score(ours, theirs, "chrf")


def run_by_run(translator: Translator, sources: Sequence[str]) -> list[str]:
    """Each run between two tags translated alone."""
    lines = [_TAG.split(source) for source in sources]
    runs = [run for parts in lines for run in parts[::2] if re.search(r"\w", run)]
    translated = dict(zip(runs, _translated(translator, [run.strip() for run in runs])))
    return [
        "".join(part.replace(part.strip(), translated.get(part, part.strip()), 1) for part in parts)
        for parts in lines
    ]


def _translated(translator: Translator, texts: Sequence[str]) -> list[str]:
    return translator.translate_all([Sentence(text, None) for text in texts])


def _score(texts: Sequence[str], references: Sequence[str], metric: str) -> float:
    scores = score_translations({"": texts}, [references], "de", metrics=[metric])
    return scores[""][metric].score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["dev", "test", "all"], default="test")
    parser.add_argument("--model", default="google-t5/t5-small")
    arguments = parser.parse_args()
    sources, references = zip(*markup_pairs(arguments.part))
    translator = Translator(arguments.model, "-s", "en", "-t", "de")
    systems = {
        "the bare text": _translated(translator, list(map(bare, sources))),
        "each run between tags alone": run_by_run(translator, sources),
        "ours": _translated(translator, sources),
    }
    rows = [
        [
            name,
            100 * sum(map(keeps_tags, sources, texts)) / len(sources),
            _score(list(map(bare, texts)), list(map(bare, references)), "chrf++"),
            inside_chrf(texts, references),
        ]
        for name, texts in systems.items()
    ]
    header = ["", "lines with all tags, %", "chrF++ without tags", "chrF inside tags"]
    show(f"{len(sources)} lines of {arguments.part}, {arguments.model}", header, rows)


if __name__ == "__main__":
    main()
