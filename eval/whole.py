"""Whether a text comes out whole: its sentences, its numbers, its signs and its letters.

`paragraphs` compares paragraphs with their sentences translated one at a time. `losses` counts the
lines that lose or change something in silence. It has a test of its own for that, much simpler than
the product's, and writes the lines that fail it to eval/work to be read: many are right, such as a
lunar date that is left out beside its Gregorian twin.
"""

import argparse
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from text_to_num import alpha2digit

from constraint_extractor import Sentence, Translator, score_translations
from constraint_extractor.formats.writing import write_lines
from constraint_extractor.translation.results import Outcome

from .data import PLAIN_MODEL, WORK, show, split
from .dev_sets import T5, memory

OWN_OUTPUT = ("--no-split", "--no-check")
_IN_A_PARAGRAPH = 3  # sentences
_SIGNS = set("≥≤<>±×÷≈µμ°½¼¾²³¥€£§")
_GROUP = re.compile(r"(?<=\d)[,. \u00a0\u202f](?=\d{3}(?!\d))")
_ERA_DATE = re.compile(
    r"[一-鿿]{2}(?: ?\(\w+\))?\d{1,2}年|\d{1,2}月"
)  # these are rightly converted


def translators(language: str, flags: list[str]) -> Iterator[tuple[str, Translator]]:
    """The model's own output, and then the default."""
    model = [PLAIN_MODEL] if language == "en" else [T5, "-s", "en", "-t", language]
    yield "the model alone", Translator(*model, *OWN_OUTPUT, *flags)
    yield "ours", Translator(*model, *flags)


def chrf(lines: list[str], references: list[str], language: str) -> float:
    return score_translations({"": lines}, [references], language, metrics=["chrf++"])[""][
        "chrf++"
    ].score


def paragraphs(count: int, flags: list[str]) -> None:
    """Each paragraph is three consecutive units that end as sentences do."""
    sets = {
        "TICO-19": (memory("tico19", "fr"), "fr", " "),
        "OpenStack": (memory("openstack", "de"), "de", " "),
        "Kyoto": (split("test"), "en", ""),
    }
    rows = []
    for name, (units, language, joint) in sets.items():
        ended = [u for u in units if u.src.endswith((".", "。")) and not u.src[0].islower()]
        groups = list(zip(*[iter(ended)] * _IN_A_PARAGRAPH))
        groups = groups[:: max(len(groups) // count, 1)][:count]
        references = [" ".join(unit.tgt for unit in group) for group in groups]
        sources = [Sentence(joint.join(unit.src for unit in group), None) for group in groups]
        row: list = [name, len(groups)]
        for _, translator in translators(language, flags):
            found = translator.translations(sources)
            row.append(chrf([each.texts[0] for each in found], references, language))
        apart = iter(
            translator.translations(Sentence(u.src, None) for group in groups for u in group)
        )
        joined = [" ".join(next(apart).texts[0] for _ in group) for group in groups]
        rows.append([*row, chrf(joined, references, language)])
    show(
        "chrF++ of paragraphs",
        ["", "paragraphs", "the model alone", "ours", "a unit at a time"],
        rows,
    )


def lost(source: str, text: str, language: str) -> list[str]:
    """The source's runs of digits, signs and accented names that the text lacks."""
    source, text = (_GROUP.sub("", _narrow(each)) for each in (source, text))
    texts = _ERA_DATE.sub("", source), text, alpha2digit(text, language, threshold=0)
    wanted, written, in_words = (Counter(re.findall(r"[1-9]\d*", each)) for each in texts)
    names = re.findall(r"\b[A-ZÀ-ÞĀ-Ž][a-zß-ž]*[ß-ÿĀ-ž][a-zß-ž]*", source)
    signs = [sign for sign in _SIGNS.intersection(source) if sign not in text]
    unknown = re.findall("<unk>|\ufffd", text)
    return [
        *(wanted - (written | in_words)),
        *signs,
        *(name for name in names if name not in text),
        *unknown,
    ]


def _narrow(text: str) -> str:
    return re.sub("[！-～]", lambda match: unicodedata.normalize("NFKC", match[0]), text)


def losses(lines: int, flags: list[str]) -> None:
    sets = {
        "TICO-19": (memory("tico19", "fr"), "fr"),
        "The Bank Act": (memory("bank-act", "fr"), "fr"),
        "LibreOffice": (memory("libreoffice", "de"), "de"),
        "Kyoto": (split("test"), "en"),
    }
    rows = []
    for name, (units, language) in sets.items():
        step = max(len(units) // lines, 1)
        units = units[step // 2 :: step]
        for system, translator in translators(language, flags):
            found = translator.translations(Sentence(unit.src, None) for unit in units)
            outcomes = Counter(each.outcome for each in found)
            silent = [
                "\t".join([" ".join(faults), unit.src, each.texts[0]])
                for unit, each in zip(units, found)
                if each.outcome is Outcome.TRANSLATED
                and (faults := lost(unit.src, each.texts[0], language))
            ]
            told = [f"{each.problem}\t{u.src}" for u, each in zip(units, found) if each.problem]
            write_lines(WORK / f"losses, {name}, {system}.tsv", [*silent, "", *told])
            shares = [
                100 * outcomes[each] / len(units) for each in (Outcome.FAILED, Outcome.DOUBTFUL)
            ]
            score = chrf([each.texts[0] for each in found], [unit.tgt for unit in units], language)
            rows.append([name, system, len(units), len(silent), *shares, score])
    show("Losses", ["", "", "lines", "to be read", "failed, %", "reported, %", "chrF++"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["paragraphs", "losses"])
    parser.add_argument("--size", type=int, help="of each sample (default: 100; losses: 1000)")
    parser.add_argument("--fast", action="store_true")
    arguments = parser.parse_args()
    flags = ["--fast"] if arguments.fast else []
    if arguments.part == "paragraphs":
        paragraphs(arguments.size or 100, flags)
    else:
        losses(arguments.size or 1000, flags)


if __name__ == "__main__":
    main()
