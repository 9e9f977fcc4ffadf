"""A localiser's commands as whole processes, on a small and a large memory; and a first run.

The memories are LibreOffice's German help, and a sample of it. Each starts from an empty cache.
t5-small pre-translates a PO file of the memory's sentences.
"""

from pathlib import Path

from constraint_extractor import read_corpus
from constraint_extractor.errors import STATUS_INCOMPLETE
from constraint_extractor.formats.writing import write_lines
from constraint_extractor.scratch import scratch_folder

from .data import SHARED, WORK, show
from .timing import COMMAND, timed

MEMORIES = SHARED / "data" / "memories"
MODEL = "google-t5/t5-small"
SIZES = {"small": (100, 10), "large": (None, 300)}  # pairs of the memory, and units to translate


def write_job(file: Path, sources: list[str]) -> None:
    """A PO file with no translations."""
    lines = ['msgid ""', 'msgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n"']
    for source in sources:
        escaped = source.replace("\\", "\\\\").replace('"', '\\"')
        lines += ["", f'msgid "{escaped}"', 'msgstr ""']
    write_lines(file, lines)


def commands(folder: Path, pairs: list[tuple[str, str]], units: int) -> dict[str, list[object]]:
    """In the order in which they need each other's output."""
    memory, source, job = folder / "memory.tsv", folder / "source.txt", folder / "job.po"
    model, sheet = folder / "terms", folder / "terms.xlsx"
    sources = list(dict.fromkeys(src for src, _ in pairs))
    write_lines(memory, ["en\tde", *map("\t".join, pairs)])
    write_lines(source, sources)
    write_job(job, sources[:: len(sources) // units][:units])
    translate = ["translate", MODEL, "--glossary", sheet, "--corpus", job, "-o"]
    return {
        "train": ["train", "--corpus", memory, "-o", model],
        "train --src": ["train", "--src", source, "--src-lang", "en", "-o", folder / "candidates"],
        "glossary, to XLSX": ["glossary", model, "-o", sheet],
        "glossary --reviewed": ["glossary", model, "--reviewed", sheet, "-o", folder / "new.xlsx"],
        "glossary, XLSX to TBX": ["glossary", sheet, "-o", folder / "terms.tbx"],
        "glossary --for deepl": ["glossary", sheet, "--for", "deepl", "-o", folder / "deepl.tsv"],
        "check": ["check", "--glossary", sheet, "--corpus", memory],
        "report": ["report", "--glossary", sheet, "--corpus", memory, "-o", folder / "page.html"],
        "translate": [*translate, folder / "out.po"],
        "translate --fast": [*translate, folder / "fast.po", "--fast"],
    }


def seconds(command: list[object], folder: Path, **environment: str) -> float:
    """The wall time of a command whose cache is in `folder`."""
    environment["CONSTRAINT_EXTRACTOR_CACHE"] = str(folder / "cache")
    return timed(*COMMAND, *command, statuses=(0, STATUS_INCOMPLETE), **environment).wall


def first_runs(folder: Path) -> list[list[object]]:
    """Two runs of each, the first of which compiles the kernels."""
    write_lines(folder / "line", ["The storage is full.\tSpeicher"])
    memory, languages = (
        MEMORIES / "openstack.en-ja.tsv.xz",
        ["--src-lang", "en", "--tgt-lang", "de"],
    )
    runs: dict[str, list[object]] = {
        "train, OpenStack ja": ["train", "--corpus", memory, "-o", folder / "terms"],
        "translate, a line with a term": ["translate", MODEL, "--src", folder / "line", *languages],
    }
    kernels = str(folder / "kernels")
    return [
        [name, *(seconds(command, folder, NUMBA_CACHE_DIR=kernels) for _ in range(2))]
        for name, command in runs.items()
    ]


def main() -> None:
    """Print the two tables."""
    memory = list(read_corpus(MEMORIES / "libreoffice.en-de.tsv.xz").pairs)
    columns = {}
    for size, (count, units) in SIZES.items():
        pairs = memory[:: len(memory) // count][:count] if count else memory
        with scratch_folder(WORK) as folder:
            runs = commands(folder, pairs, units)
            title = f"{size}: {len(pairs):,} pairs, {units} to translate"
            columns[title] = [seconds(command, folder) for command in runs.values()]
    show("Seconds", ["", *columns], [list(row) for row in zip(runs, *columns.values())])
    with scratch_folder(WORK) as folder:
        show("Seconds after installing", ["", "first run", "second run"], first_runs(folder))


if __name__ == "__main__":
    main()
