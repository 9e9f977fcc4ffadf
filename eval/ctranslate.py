"""Our speed with terms beside CTranslate2's with none, at the same beam, batch and threads.

kyoto-plain translates Kyoto's `test` with its gold terms, and t5-small WMT25 en-de with its terms.
Ours is timed from strings to strings, and CTranslate2 from tokens to tokens.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import sacrebleu
from sentencepiece import SentencePieceProcessor
from transformers import AutoTokenizer

from constraint_extractor.engines import prompts
from constraint_extractor.records import Sentence

from .data import PLAIN_MODEL, WORK, show, split
from .huggingface import BEAM, EN_DE, T5, timed_translation, wmt25
from .peers import add_peer, ask

_SHARE_AT_BATCH_1 = 6  # one line in so many


@dataclass(frozen=True)
class Task:
    model: str
    flags: tuple[str, ...]
    sentences: list[Sentence]
    pieces: Callable[[Any], list[str]]  # of a source, for CTranslate2


def kyoto(every: int) -> Task:
    cutter = SentencePieceProcessor(str(PLAIN_MODEL / "ja.model"))
    return Task(str(PLAIN_MODEL), (), split("test")[::every], cutter.encode_as_pieces)


def t5(every: int) -> Task:
    tokenizer, prompt = (
        AutoTokenizer.from_pretrained(T5),
        prompts.Prompt(prompts.FOR_T5, "en", "de"),
    )

    def pieces(source: str) -> list[str]:
        return tokenizer.convert_ids_to_tokens(tokenizer.encode(prompt.fill(source, ())))

    return Task(T5, EN_DE, wmt25(every), pieces)


def row(
    name: str, task: Task, batch: int, threads: int, arguments: argparse.Namespace
) -> list[Any]:
    folder, python = WORK / f"ctranslate2-{name}", arguments.peer_python
    if not folder.exists():
        ask(python, "convert", model=task.model, folder=str(folder))
    sentences = task.sentences[:: _SHARE_AT_BATCH_1 if batch == 1 else 1]
    job = {"sources": [task.pieces(s.src) for s in sentences], "beam": BEAM, "batch": batch}
    theirs = [
        ask(python, "ctranslate2", folder=str(folder), precision=precision, threads=threads, **job)
        for precision in ("float32", "int8")
    ]
    flags = [*task.flags, "--batch-size", batch, "--threads", threads]
    ours = [timed_translation(task.model, sentences, *flags, *more) for more in ((), ["--fast"])]
    references = [[sentence.tgt for sentence in sentences]]
    bleu = [sacrebleu.corpus_bleu(run["outputs"], references).score for run in ours]
    seconds = [run[arguments.clock] for run in (*theirs, *ours)]
    ratios = [f"{peer / seconds[-1]:.2f}×" for peer in seconds[:2]]
    return [name, len(sentences), batch, threads, *seconds, *ratios, *bleu]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every Nth line")
    parser.add_argument("--models", nargs="+", default=["kyoto-plain", "t5-small"])
    parser.add_argument("--batches", type=int, nargs="+", default=[32, 1])
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--clock", choices=("wall", "cpu"), default="wall")
    add_peer(parser)
    arguments = parser.parse_args()
    tasks = {"kyoto-plain": kyoto, "t5-small": t5}
    rows = [
        row(name, tasks[name](arguments.every), batch, threads, arguments)
        for name, batch, threads in product(arguments.models, arguments.batches, arguments.threads)
    ]
    header = ["model", "lines", "batch", "threads", "CT2 float32", "CT2 int8", "ours", "--fast"]
    header += ["--fast / float32", "--fast / int8", "BLEU", "BLEU, --fast"]
    show(f"Seconds by the {arguments.clock} clock, and speed, at beam {BEAM}", header, rows)


if __name__ == "__main__":
    main()
