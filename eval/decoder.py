"""Our speed beside stock fairseq's, with the same model, batches and threads.

The rows with kyoto-plain use Kyoto's `test` and its gold terms; at batch 1, every sixth line.
"""

import argparse
import random
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch
from fairseq import options, tasks

from constraint_extractor import Sentence, Term, Translator, score_translations
from constraint_extractor.engines.fairseq.launch import PLUGIN

from .data import PLAIN_MODEL, WORK, show, split
from .stock import ours, stock
from .timing import timed

_SHARE_AT_BATCH_1 = 6  # one line in so many
_BEST_STOCK_BEAM = 10  # with terms; at 30 it gains 0.1 BLEU in three times as long


def random_base_model() -> Path:
    """Transformer-base with random weights and kyoto-plain's vocabularies."""
    folder = WORK / "random-base"
    if not (folder / "model.pt").exists():
        folder.mkdir(exist_ok=True)
        for name in ("dict.ja.txt", "dict.en.txt", "ja.model", "en.model"):
            shutil.copyfile(PLAIN_MODEL / name, folder / name)
        flags = "-s ja -t en --arch transformer --share-decoder-input-output-embed".split()
        arguments = options.parse_args_and_arch(
            options.get_training_parser(), [str(folder), *flags]
        )
        torch.manual_seed(0)
        weights = tasks.setup_task(arguments).build_model(arguments).state_dict()
        torch.save({"args": arguments, "model": weights}, folder / "model.pt")
    return folder


def start_up() -> list:
    (WORK / "one-line").write_text("清水寺は京都にある。\tKiyomizu-dera Temple\n")
    command = [sys.executable, "-m", "fairseq_cli.interactive", PLAIN_MODEL, "-s", "ja", "-t", "en"]
    command += ["--path", PLAIN_MODEL / "model.pt", "--input", WORK / "one-line"]
    command += ["--bpe", "sentencepiece", "--sentencepiece-model", PLAIN_MODEL / "ja.model"]
    command += ["--constraints", "unordered"]
    plugin = ["--user-dir", PLUGIN, "--target-sentencepiece-model", PLAIN_MODEL / "en.model"]
    # Without the plugin, torch's safe loader refuses fairseq's checkpoints.
    theirs = min(timed(*command, TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD="1").wall for _ in range(3))
    own = min(timed(*command, *plugin).wall for _ in range(3))
    return ["whole process, one line", 1, 5, 1, theirs, own, f"{own - theirs:+.1f} s", *[""] * 4]


def compare(
    title: str,
    sentences: list[Sentence],
    *flags: object,
    beam: int = 5,
    batch: int = 32,
    folder: Path = PLAIN_MODEL,
    scored: bool = True,
) -> list:
    translator = Translator(folder, "--beam", beam, "--batch-size", batch, *flags)
    runs = [search(translator, sentences) for search in (stock, ours)]
    references = [sentence.tgt or "" for sentence in sentences]
    systems = {"stock": runs[0].lines, "ours": runs[1].lines}
    scores = score_translations(systems, [references], metrics=["bleu", "ter"])
    bleu, ter = (
        " / ".join(f"{scores[name][metric].score:.1f}" for name in systems)
        for metric in ("bleu", "ter")
    )
    run_ons = " / ".join(str(sum(map(runs_on, run.lines, references))) for run in runs)
    same = sum(theirs == own for theirs, own in zip(runs[0].lines, runs[1].lines))
    times = [runs[0].seconds, runs[1].seconds, f"{runs[0].seconds / runs[1].seconds:.1f}×"]
    quality = [bleu, ter, run_ons] if scored else [""] * 3
    row = [title, len(sentences), beam, batch, *times, *quality, same]
    print(*row, file=sys.stderr)
    return row


def runs_on(text: str, reference: str) -> bool:
    return len(text.split()) > 2 * len(reference.split())


def main_rows(gold: list[Sentence], flags: list[object]) -> Iterator[list]:
    bare = [replace(sentence, terms=()) for sentence in gold]
    yield compare("no terms", bare, *flags)
    yield compare("gold terms", gold, *flags)
    yield compare("gold terms", gold, *flags, beam=_BEST_STOCK_BEAM)
    yield compare("no terms", bare[::_SHARE_AT_BATCH_1], *flags, batch=1)
    yield compare("gold terms", gold[::_SHARE_AT_BATCH_1], *flags, batch=1)


def further_rows(gold: list[Sentence], flags: list[object]) -> Iterator[list]:
    yield start_up()
    yield compare("gold terms", gold[::_SHARE_AT_BATCH_1], *flags, beam=30)
    words = sorted({t.tgt for s in gold for t in s.terms if t.tgt and " " not in t.tgt})
    for count in (1, 5, 20):
        sampled = [
            replace(s, terms=tuple(Term(None, w) for w in random.Random(k).sample(words, count)))
            for k, s in enumerate(gold[:32])
        ]
        yield compare(f"{count} unrelated terms", sampled, *flags, scored=False)
    # A random model never ends by itself, so every output has the full length. Ours would grow to
    # fit the terms, were it not for the positions. Stock crashes if its terms come too late.
    fixed = ["--min-len", 60, "--max-len-b", 60, "--max-target-positions", 61, *flags]
    few = [replace(sentence, terms=sentence.terms[:2]) for sentence in gold[:32]]
    title = "transformer-base, gold terms"
    yield compare(title, few, *fixed, folder=random_base_model(), scored=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every Nth line")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument(
        "--all", action="store_true", help="a wider beam, more terms, a larger model"
    )
    arguments = parser.parse_args()
    gold, flags = split("test")[:: arguments.every], ["--threads", arguments.threads]
    rows = [*main_rows(gold, flags), *(further_rows(gold, flags) if arguments.all else ())]
    header = ["", "lines", "beam", "batch", "stock, s", "ours, s", "ratio"]
    header += ["BLEU", "TER", "run-ons", "same"]
    show(f"{arguments.threads} threads; pairs of figures are stock / ours", header, rows)


if __name__ == "__main__":
    main()
