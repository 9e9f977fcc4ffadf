"""Where the experiments' data lies, and the models that several of them share."""

import os
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from constraint_extractor.cli.tables import table
from constraint_extractor.corpus.cache import Cache
from constraint_extractor.corpus.shards import analyse_corpus
from constraint_extractor.formats.annotations.labelled import read_labelled
from constraint_extractor.formats.files import read_lines
from constraint_extractor.records import Sentence
from constraint_extractor.terms.job import Job
from constraint_extractor.terms.model import TermModel
from constraint_extractor.terms.training import train
from constraint_extractor.translation.translator import Translator
from constraint_extractor.workers import Workers

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("CONSTRAINT_EXTRACTOR_DATA") or ROOT.parent / "shared")
KYOTO, PLAIN_MODEL = SHARED / "data" / "kyoto", SHARED / "models" / "kyoto-plain"
WORK = ROOT / "eval" / "work"
WORK.mkdir(exist_ok=True)
DEFAULT_ANALYSERS, PAPER_ANALYSERS = ("sudachi", "english"), ("sudachi", "moses")


def kyoto_pairs(count: int | None = None) -> Iterator[tuple[str, str]]:
    return islice(zip(read_lines(KYOTO / "train.ja.xz"), read_lines(KYOTO / "train.en.xz")), count)


@cache
def split(name: str) -> list[Sentence]:
    return read_labelled(KYOTO / f"{name}.jsonl")


def pairs_of(sentences: list[Sentence]) -> list[tuple[str, str]]:
    return [(s.src or "", s.tgt or "") for s in sentences]


def kyoto_job(analysers: tuple[str, str] = DEFAULT_ANALYSERS, count: int | None = None) -> Job:
    return Job(
        analyse_corpus(kyoto_pairs(count), analysers, Workers(), Cache()), Workers(), Cache()
    )


def kyoto_model() -> TermModel:
    """The default model of the full corpus. Its stages come from the cache after the first time."""
    return train(kyoto_pairs(), split("seed"), split("dev"))


def translate_as_batched(translator: Translator, sentences: list[Sentence]) -> list[str]:
    """At batch 1 the lines come one at a time, as a server gets them."""
    if translator.options.batch_size == 1:
        return [translator.translate_all([sentence])[0] for sentence in sentences]
    return translator.translate_all(sentences)


def show(title: str, header: list, rows: list) -> None:
    print(f"\n{title}\n", *table(header, rows), sep="\n", flush=True)
