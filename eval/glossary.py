"""The mined glossary against term bases, beside a plain count. No term base is an input.

memories  recall by `termbase_recall.py`, with default options and no labels
known     the same with 20 or 200 of the term base's terms given, scored on its other terms
acter     candidates from English alone: true terms among as many as the annotators marked
kyoto     first translations that the lexicon lists; with `eflomal-align` on PATH, FLR's too
rows      the rows to read for precision: the first 100, and 50 around the thousandth
"""

import argparse
import random
import runpy
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from constraint_extractor import (
    Entry,
    Glossary,
    Settings,
    mine_glossary,
    read_corpus,
    read_glossary,
    train,
    write_glossary,
)
from constraint_extractor.formats.files import read_lines
from constraint_extractor.languages.language import Language
from constraint_extractor.matching.folding import fold
from constraint_extractor.matching.letters import letter_for_letter
from constraint_extractor.matching.matcher import Matcher, Rule
from constraint_extractor.terms.training import train_from_source

from .counting import flr_with_eflomal, ngram_lists, plain_count
from .data import KYOTO, SHARED, WORK, kyoto_job, kyoto_model, kyoto_pairs, show

Pairs = list[tuple[str, str]]
_LEAST_PAIRS = 3  # that attest a term of the Kyoto lexicon
_DRAWS = 3  # of known terms


class Memory(NamedTuple):
    """A translation memory from English, with its term base."""

    name: str
    language: str
    size: int | None = None  # source terms that the plain count may have; by default, as ours

    def __str__(self) -> str:
        return f"{self.name}-{self.language}"

    @property
    def files(self) -> tuple[Path, Path]:
        """The memory and the term base."""
        folder, pair = SHARED / "data" / "memories", f"en-{self.language}.tsv"
        return folder / f"{self.name}.{pair}.xz", next(folder.glob(f"{self.name}-terms.{pair}*"))


MEMORIES = [
    Memory("openstack", "ja", 3_600),
    Memory("openstack", "de", 5_000),
    Memory("libreoffice", "ja", 6_100),
    Memory("libreoffice", "de", 12_600),
    Memory("libreoffice", "fr", 13_400),
    Memory("libreoffice", "ru", 6_600),
    Memory("libreoffice", "zh"),
    Memory("libreoffice", "ko"),
]


@cache
def scorer() -> dict:
    """The functions of `termbase_recall.py`. It need read each memory only once."""
    functions = runpy.run_path(str(SHARED / "termbase_recall.py"))["recall"].__globals__
    functions["attested"] = cache(functions["attested"])
    return functions


def recall(pairs: Pairs, memory: Memory, given: Iterable[str] = ()) -> tuple[float, float, int]:
    """In the whole glossary and in its first 1,000 source terms; and how many of those it has.

    The terms that were `given` are not scored.
    """
    wanted = scorer()["attested"](*memory.files)
    left_out = {term: wanted.pop(term) for term in given}
    try:
        with tempfile.TemporaryDirectory(dir=WORK) as folder:
            file = Path(folder) / "glossary.tsv"
            write_glossary(file, Glossary("en", memory.language, [Entry(*p) for p in pairs]))
            whole, first, _, size = scorer()["recall"](file, *memory.files)
    finally:
        wanted.update(left_out)
    return whole, first, size


def mined(memory: Memory, known: Glossary | None = None) -> list[Entry]:
    """The rows that `train` and `glossary` give by default."""
    pairs = read_corpus(memory.files[0]).pairs
    model = train(pairs, settings=Settings("en", memory.language), glossary=known)
    return mine_glossary(model).entries


def pairs_of(entries: list[Entry]) -> Pairs:
    """Their two sides."""
    return [(entry.src, entry.tgt) for entry in entries]


def show_memories(memories: list[Memory]) -> None:
    """Ours and the plain count on each memory."""
    rows = []
    for memory in memories:
        *ours, size = recall(pairs_of(mined(memory)), memory)
        counted = plain_count(read_corpus(memory.files[0]).pairs, "en", memory.language)
        *count, count_size = recall(counted[: memory.size or size], memory)
        rows.append([memory, *ours, f"{size:,}", *count, f"{count_size:,}"])
    columns = ["first 1,000", "source terms"]
    show("Recall of the term base, %", ["", "ours", *columns, "count", *columns], rows)


def show_known(memories: list[Memory]) -> None:
    """With known terms and with none, on the same other terms; means of a few draws."""
    rows = []
    for memory in memories:
        attested = scorer()["attested"](*memory.files)
        listed = {e.src.casefold(): e for e in read_glossary(memory.files[1]).entries}
        with_none = pairs_of(mined(memory))
        for count in (20, 200):
            # A user's glossary is mostly of terms that the memory has, but some must be left.
            from_memory = min(count, len(attested) // 2)
            figures = []
            for draw in map(random.Random, range(_DRAWS)):
                given = draw.sample(sorted(attested.keys() & listed.keys()), from_memory)
                others = draw.sample(sorted(listed.keys() - attested.keys()), count - from_memory)
                known = Glossary("en", memory.language, [listed[term] for term in given + others])
                with_known = recall(pairs_of(mined(memory, known)), memory, given)
                figures.append([*with_known[:2], *recall(with_none, memory, given)[:2]])
            rows.append([memory, count, *(sum(column) / _DRAWS for column in zip(*figures))])
    header = ["", "known terms", "with them", "first 1,000", "with none", "first 1,000"]
    show("Recall of the other terms, %", header, rows)


def show_acter(domains: list[str]) -> None:
    """Ours, and n-grams by count and by keyness."""
    rows = []
    for domain in domains:
        folder = SHARED / "data" / "acter"
        lines = list(read_lines(folder / f"{domain}.en"))
        true = {row.split("\t")[0] for row in read_lines(folder / f"{domain}-terms.tsv")}
        glossary = mine_glossary(train_from_source(lines, settings=Settings("en")))
        lists = [entry.src.lower() for entry in glossary.entries], *ngram_lists(lines, "en")
        shares = (100 * len(true.intersection(terms[: len(true)])) / len(true) for terms in lists)
        rows.append([domain, f"{len(true):,}", *shares])
    show("ACTER: true terms, %", ["", "among the first", "ours", "count", "keyness"], rows)


def recurring_terms() -> dict[str, set[str]]:
    """The lexicon's terms that have a listed translation in several training pairs."""
    listed = defaultdict(set)
    for entry in read_glossary(KYOTO / "lexicon-half.tsv").entries:
        listed[entry.src].add(entry.tgt.casefold())
    terms = list(listed)
    matcher = Matcher(terms, Language.of("ja"), Rule.DICTIONARY_FORM)
    counts: Counter[str] = Counter()
    for src, tgt in (shard.load() for shard in kyoto_job().shards):
        matches = matcher.find_all(src.analysed())
        is_exact = matches.distance == 0
        for line, term in set(
            zip(matches.line[is_exact].tolist(), matches.term[is_exact].tolist())
        ):
            target = tgt.lines[line].casefold()
            uses = (letter_for_letter(target, text, True, False) for text in listed[terms[term]])
            counts[terms[term]] += any(map(any, uses))
    return {term: listed[term] for term, count in counts.items() if count >= _LEAST_PAIRS}


def show_kyoto() -> None:
    """The seed's labels come from the whole lexicon, so only the first row has seen none of it."""
    glossaries = {
        "ours, no labels": pairs_of(mine_glossary(train(kyoto_pairs())).entries),
        "ours, with the seed": pairs_of(mine_glossary(kyoto_model()).entries),
    }
    size = len(dict(glossaries["ours, no labels"]))
    glossaries["count, as many terms"] = plain_count(kyoto_pairs(), "ja", "en")[:size]
    if shutil.which("eflomal-align"):
        glossaries["FLR and eflomal, every compound"] = flr_with_eflomal()
    terms, rows = recurring_terms(), []
    for name, pairs in glossaries.items():
        first = {fold(src): tgt.casefold() for src, tgt in reversed(pairs)}
        present = sum(fold(term) in first for term in terms)
        right = sum(first.get(fold(term)) in targets for term, targets in terms.items())
        rows.append([name, f"{len(first):,}", 100 * present / len(terms), 100 * right / len(terms)])
    header = ["", "source terms", "present, %", "first translation listed, %"]
    show(f"Kyoto: {len(terms):,} recurring terms of the lexicon", header, rows)


def show_rows(memories: list[Memory]) -> None:
    """For a reader to judge."""
    for memory in memories:
        numbered = list(enumerate(mined(memory), 1))
        rows = [[k, e.src, e.tgt, e.frequency] for k, e in numbered[:100] + numbered[975:1025]]
        show(str(memory), ["row", "en", memory.language, "frequency"], rows)


def main() -> None:
    """Print the tables that are asked for."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", help="default: all but rows")
    names = [*map(str, MEMORIES), "corp", "wind", "htfl"]
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="NAME")
    arguments = parser.parse_args()
    memories = [memory for memory in MEMORIES if str(memory) in arguments.only]
    tables = {
        "memories": lambda: show_memories(memories),
        "known": lambda: show_known([m for m in memories if m.language in ("ja", "de")]),
        "acter": lambda: show_acter([name for name in arguments.only if "-" not in name]),
        "kyoto": show_kyoto,
        "rows": lambda: show_rows(memories),
    }
    if unknown := set(arguments.tables) - tables.keys():
        parser.error(f"no such table: {', '.join(unknown)}")
    for name in arguments.tables or list(tables)[:-1]:
        tables[name]()


if __name__ == "__main__":
    main()
