"""Each limit that the manual states, run at its size under a cap on memory.

A job is filled by a function that copies its sources, so its memory is that beyond the model's.
"""

import argparse
import json
import resource
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from constraint_extractor.errors import STATUS_INCOMPLETE
from constraint_extractor.formats.annotations.constraints import MAX_BANS, MAX_TERM, MAX_TERMS
from constraint_extractor.formats.files import MAX_LINE
from constraint_extractor.formats.memories.jobs import MAX_JOB_BYTES
from constraint_extractor.formats.xlsx import MAX_UNPACKED, xlsx_bytes
from constraint_extractor.formats.xml import MAX_BYTES, MAX_GLOSSARY_BYTES
from constraint_extractor.languages.language import Language
from constraint_extractor.scratch import scratch_folder

from .data import WORK, show
from .dev_sets import T5, memory
from .timing import COMMAND, attempt

CAP = 8 << 30  # bytes
MEGABYTE = 1 << 20
_FILL = """import constraint_extractor as ce, sys
ce.pretranslate(lambda segments: (each.text for each in segments), *sys.argv[1:])"""
_READ = "import constraint_extractor as ce, sys; sum(1 for _ in ce.read_corpus(sys.argv[1]).pairs)"
_TRANSLATE = [*COMMAND, "translate", T5, "-s", "en", "-t", "de", "--fast"]
Command = list[object]


def sentences() -> Iterator[tuple[int, str, str]]:
    """TICO-19's pairs that need no escapes, numbered, without end."""
    pairs = [(each.src, each.tgt) for each in memory("tico19", "fr")]
    plain = (pair for pair in pairs if not set("".join(pair)) & set('<>&"\\'))
    return ((k, src, tgt) for k, (src, tgt) in enumerate(cycle(plain)))


def words(count: int) -> list[str]:
    """So many different German words."""
    listed = (word for word in Language.of("de").listed_words if word.isalpha() and len(word) > 5)
    return list(islice(listed, 2000, 2000 + count))


def filled(file: Path, size: int, start: str, items: Iterable[str], end: str = "") -> Path:
    """The file with as many of the items as fit."""
    with file.open("wb") as stream:
        written = stream.write(start.encode()) + len(end)
        for item in map(str.encode, items):
            if written + len(item) > size:
                break
            written += stream.write(item)
        stream.write(end.encode())
    return file


def translating(folder: Path, lines: list[str], *flags: str) -> Command:
    (folder / "lines").write_text("\n".join(lines))
    return [*_TRANSLATE, "--src", folder / "lines", *flags]


def prose(characters: int) -> str:
    return " ".join(src for _, src, _ in islice(sentences(), characters // 50))[:characters]


def long_sentences(folder: Path) -> Command:
    text = prose(64_000).replace(".", ",")
    lines = [text[k : k + 1800] for k in range(0, len(text), 2000)]
    return translating(folder, lines, "--no-split", "--no-check")


def selectors(folder: Path) -> Command:
    choices = (f"{{v{k}, select, a {{one}} other {{another}}}}" for k in range(8))
    return translating(folder, [f"Take {' and '.join(choices)} now."])


def ter(folder: Path) -> Command:
    reference = prose(10_000).split()[:1000]
    (folder / "ref").write_text(" ".join(reference))
    (folder / "hyp").write_text(" ".join(reference[300:] + reference[:300]))
    files = ["--ref", folder / "ref", "--hyp", folder / "hyp"]
    return [*COMMAND, "score", "translations", *files, "--metrics", "ter"]


def xliff_job(size: int, folder: Path) -> Command:
    units = (
        f'<trans-unit id="{k}"><source>{k}: <g id="1">{src}</g></source></trans-unit>\n'
        for k, src, _ in sentences()
    )
    start = '<xliff version="1.2"><file source-language="en" target-language="fr"><body>'
    file = filled(folder / "job.xlf", size, start, units, "</body></file></xliff>")
    return [sys.executable, "-c", _FILL, file, folder / "out.xlf"]


def po_job(size: int, folder: Path) -> Command:
    messages = (f'#: a.c:{k}\nmsgid "{k}: {src}"\nmsgstr ""\n\n' for k, src, _ in sentences())
    file = filled(folder / "job.po", size, 'msgid ""\nmsgstr "Language: fr\\n"\n\n', messages)
    return [sys.executable, "-c", _FILL, file, folder / "out.po"]


def tmx(folder: Path) -> Command:
    side = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    units = (f"<tu>{side('en', src)}{side('fr', tgt)}</tu>\n" for _, src, tgt in sentences())
    file = filled(folder / "memory.tmx", MAX_BYTES, "<tmx><body>", units, "</body></tmx>")
    return [sys.executable, "-c", _READ, file]


def tbx(folder: Path) -> Command:
    side = '<langSet xml:lang="{}"><tig><term>{}</term></tig></langSet>'.format
    concepts = (
        f'<termEntry><descrip type="definition">{src}</descrip>'
        f"{side('en', f'term {k}')}{side('fr', f'terme {k}')}</termEntry>\n"
        for k, src, _ in sentences()
    )
    start, end = "<martif><text><body>", "</body></text></martif>"
    file = filled(folder / "terms.tbx", MAX_GLOSSARY_BYTES, start, concepts, end)
    return [*COMMAND, "glossary", file, "-o", folder / "terms.tsv"]


def workbook(folder: Path) -> Command:
    """A sheet whose rows have ten cells."""
    cell = '<c t="inlineStr"><is><t>{}</t></is></c>'.format
    header = "".join(map(cell, ["en", "fr", *(f"note {k}" for k in range(8))]))
    rows = (
        f"<row>{cell(f'term {k}')}{cell(f'terme {k}')}{cell(src) * 4}{cell(tgt) * 4}</row>"
        for k, src, tgt in sentences()
    )
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    start = f'<worksheet xmlns="{namespace}"><sheetData><row>{header}</row>'
    sheet = filled(
        folder / "sheet", MAX_UNPACKED - MEGABYTE, start, rows, "</sheetData></worksheet>"
    )
    (folder / "small.xlsx").write_bytes(xlsx_bytes([["en", "fr"]], "Terms"))
    with (
        zipfile.ZipFile(folder / "small.xlsx") as small,
        zipfile.ZipFile(folder / "terms.xlsx", "w") as large,
    ):
        for name in small.namelist():
            if name.endswith("sheet1.xml"):
                large.write(sheet, name)
            else:
                large.writestr(name, small.read(name))
    return [*COMMAND, "glossary", folder / "terms.xlsx", "-o", folder / "terms.tsv"]


def with_fields(*fields: str) -> Callable[[Path], Command]:
    return lambda folder: translating(folder, ["\t".join(["Open the valve.", *fields])])


def cases() -> dict[str, Callable[[Path], Command]]:
    return {
        "line": lambda folder: translating(folder, [prose(MAX_LINE)]),
        "line-without-stops": lambda f: translating(f, [prose(MAX_LINE).replace(".", " ")]),
        "32-long-sentences": long_sentences,
        "term": with_fields(" ".join(words(100))[:MAX_TERM].strip()),
        "terms": with_fields(*words(MAX_TERMS)),
        "bans": with_fields(json.dumps({"not": ["Ventil", *words(MAX_BANS - 1)]})),
        "selectors": selectors,
        "ter": ter,
        "xliff-100": partial(xliff_job, 100 * MEGABYTE),
        "po-100": partial(po_job, 100 * MEGABYTE),
        "xliff": partial(xliff_job, MAX_JOB_BYTES),
        "po": partial(po_job, MAX_JOB_BYTES),
        "tbx": tbx,
        "xlsx": workbook,
        "tmx": tmx,
    }


def main() -> None:
    known = cases()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=known, default=list(known))
    rows = []
    for name in parser.parse_args().only:
        with scratch_folder(WORK) as folder:
            cost, status = attempt(known[name](folder), limits={resource.RLIMIT_DATA: CAP})
        outcome = {0: "done", STATUS_INCOMPLETE: "done, with reports"}.get(status, "FAILED")
        rows.append([name, cost.cpu, f"{cost.memory:.2f}", outcome])
        print(*rows[-1], file=sys.stderr)
    show(f"Under a cap of {CAP >> 30} GB", ["", "CPU s", "GB", ""], rows)


if __name__ == "__main__":
    main()
