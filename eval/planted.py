"""Planted changes of numbers and units, and planted copies: what `check` and `pofilter` catch.

`pofilter` is translate-toolkit's, and is used if it is on PATH.
"""

import random
import re
import shutil
import subprocess
from collections.abc import Callable

from constraint_extractor import Segment, check
from constraint_extractor.checking.kinds import KINDS, NUMBER, UNTRANSLATED
from constraint_extractor.formats.files import read_lines
from constraint_extractor.formats.writing import write_lines

from .data import WORK, show
from .omissions import Pair, memory_pairs

MEMORIES = [
    *("tico19 fr", "tico19 zh", "bank-act fr", "hkma zh-Hant", "tome ja"),
    *("openstack de", "libreoffice ru", "libreoffice ko"),
]
_NUMERAL = re.compile(r"(?<![\dA-Za-z.,])\d+(?:[.,]\d+)?(?![\dA-Za-z]|[.,]\d)")
_UNIT = re.compile(r"(?<=\d)(\s?)(%|mg|[µμ]g|ml|mL|kg|km|cm|mm|nm|°C|GB|MB|KB|TB)(?![A-Za-z])")
_OTHER_UNITS = {"%": "‰", "mg": "µg", "kg": "g", "°C": "°F", "GB": "MB", "km": "m", "cm": "mm"}
_SAMPLED = 500  # lines for each kind of fault
_LEAST_WORDS = 3  # of a source whose copy is planted
Plant = Callable[[Pair, random.Random], str | None]


def changed_number(pair: Pair, generator: random.Random) -> str | None:
    """A digit is changed, added or lost, or the decimal point goes, in a number of both sides."""
    source, target = (Segment.of(text).masked(" ") for text in pair)
    wanted = {text.replace(",", ".") for text in _NUMERAL.findall(source)}
    shared = [found for found in _NUMERAL.finditer(target) if found[0].replace(",", ".") in wanted]
    if not shared:
        return None
    found = generator.choice(shared)
    old = found[0]
    changes = {old[:-1] + str((int(old[-1]) + 3) % 10), old + "5", re.sub("[.,]", "", old)}
    changes |= {old[:-1]} if old.isdigit() and len(old) > 1 else set()
    # Without its separator a number of thousands is the same number.
    changes -= {old, re.sub(r"[.,](?=\d{3}$)", "", old)}
    return pair[1][: found.start()] + generator.choice(sorted(changes)) + pair[1][found.end() :]


def changed_unit(pair: Pair, _: random.Random) -> str | None:
    found = _UNIT.search(Segment.of(pair[1]).masked(" "))
    if not found or found[2] not in (each[2] for each in _UNIT.finditer(pair[0])):
        return None
    other = _OTHER_UNITS.get(found[2], "GB" if found[2].endswith("B") else "mg")
    return pair[1][: found.start(2)] + other + pair[1][found.end() :]


def copied(pair: Pair, _: random.Random) -> str | None:
    return pair[0] if len(Segment.of(pair[0]).plain.split()) >= _LEAST_WORDS else None


def ours(tags: tuple[str, str], pairs: list[Pair], kind: str) -> int:
    findings = check(None, pairs, languages=tags, skip=set(KINDS) - {kind})
    return len({finding.unit for finding in findings})


def pofilter(tags: tuple[str, str], pairs: list[Pair], kind: str) -> int:
    def quoted(text: str) -> str:
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'

    given, found = WORK / "planted.po", WORK / "pofilter.po"
    entries = (
        f'msgctxt "{k}"\nmsgid {quoted(src)}\nmsgstr {quoted(tgt)}\n'
        for k, (src, tgt) in enumerate(pairs)
    )
    write_lines(given, entries)
    found.unlink(missing_ok=True)
    test = "numbers" if kind == NUMBER else "unchanged"
    flags = ["--progress=none", "--language", tags[1].partition("-")[0], "-t", test]
    subprocess.run(["pofilter", *flags, given, found], check=True)
    return sum(line.startswith("msgctxt") for line in read_lines(found)) if found.exists() else 0


def main() -> None:
    tools = [ours, pofilter] if shutil.which("pofilter") else [ours]
    plants: list[tuple[Plant, str]] = [
        (changed_number, NUMBER),
        (changed_unit, NUMBER),
        (copied, UNTRANSLATED),
    ]
    rows, totals = [], [[0] * (len(tools) + 1) for _ in range(len(plants) + 1)]
    for name in MEMORIES:
        tags, pairs = memory_pairs(name)
        generator, texts = random.Random(0), []
        shuffled = generator.sample(pairs, len(pairs))
        for plant, kind in plants:
            faulty = [(pair[0], text) for pair in shuffled if (text := plant(pair, generator))]
            texts.append((faulty[:_SAMPLED], kind))
        texts.append((pairs, NUMBER))
        counts = [[len(own), *(tool(tags, own, kind) for tool in tools)] for own, kind in texts]
        totals = [list(map(sum, zip(*both))) for both in zip(totals, counts)]
        rows.append([name, *map(_shares, counts)])
    header = ["", "Numbers", "Units", "Copies", "Untouched lines with a number finding"]
    title = f"Per cent of lines, by {' / '.join(tool.__name__ for tool in tools)}"
    show(title, header, [*rows, ["All", *map(_shares, totals)]])


def _shares(counts: list[int]) -> str:
    size, *found = counts
    return (
        " / ".join(f"{100 * each / size:.1f}" for each in found) + f" of {size:,}" if size else ""
    )


if __name__ == "__main__":
    main()
