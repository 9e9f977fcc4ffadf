"""The plugin's speed beside stock fairseq's, with the same model, batches and threads.

The rows with kyoto-plain use every sixth line of `test` and its gold terms.
"""

import argparse
import random
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import sacrebleu
import torch
from fairseq import options, tasks

from constraint_extractor import Term
from constraint_extractor.mt.folder import fairseq_arguments
from constraint_extractor.mt.launch import PLUGIN
from fairseq_plugin import Translator

from .data import PLAIN_MODEL, WORK, show, split
from .stock import ours, stock
from .timing import timed


def random_base_model() -> Path:
    """Transformer-base with random weights and kyoto-plain's vocabularies."""
    folder = WORK / "random-base"
    if not (folder / "model.pt").exists():
        shutil.copytree(
            PLAIN_MODEL,
            folder,
            ignore=shutil.ignore_patterns("*.pt"),
            copy_function=shutil.copyfile,
            dirs_exist_ok=True,
        )
        folder.chmod(0o755)
        flags = [
            str(folder),
            "-s",
            "ja",
            "-t",
            "en",
            "--arch",
            "transformer",
            "--share-decoder-input-output-embed",
        ]
        arguments = options.parse_args_and_arch(options.get_training_parser(), flags)
        torch.manual_seed(0)
        weights = tasks.setup_task(arguments).build_model(arguments).state_dict()
        history = [
            {
                "criterion_name": "CrossEntropyCriterion",
                "num_updates": 0,
                "optimizer_name": "",
                "lr_scheduler_state": {},
            }
        ]
        state = {
            "args": arguments,
            "model": weights,
            "optimizer_history": history,
            "extra_state": {"train_iterator": {"epoch": 1}},
        }
        torch.save(state, folder / "model.pt")
    return folder


def start_up() -> list:
    (WORK / "one-line").write_text("清水寺は京都にある。\tKiyomizu-dera Temple\n")
    command = [
        sys.executable,
        "-m",
        "fairseq_cli.interactive",
        "--input",
        WORK / "one-line",
        "--constraints",
        "unordered",
    ]
    plugin = fairseq_arguments(PLAIN_MODEL, ["--user-dir", str(PLUGIN)])
    # Without the plugin, torch's safe loader refuses fairseq's checkpoints.
    plain = (
        plugin[: plugin.index("--target-sentencepiece-model")],
        {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"},
    )
    theirs, own = (
        min(timed(*command, *flags, **env).wall for _ in range(3))
        for flags, env in (plain, (plugin, {}))
    )
    return [
        "whole process, one line",
        1,
        5,
        1,
        theirs,
        own,
        f"{own - theirs:+.1f} s",
        "",
        "",
        "",
        "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=6)
    gold = split("test")[:: parser.parse_args().every]
    bare, rows = [replace(s, terms=()) for s in gold], []

    def compare(
        title: str,
        sentences: list,
        beam: int = 5,
        batch: int = 32,
        folder: Path = PLAIN_MODEL,
        flags: tuple = (),
        scored: bool = True,
    ) -> None:
        translator = Translator(folder, "--beam", beam, "-s", "ja", "-t", "en", *flags)
        runs = [search(translator, sentences, batch) for search in (stock, ours)]
        references = [s.tgt for s in sentences]
        bleu = " / ".join(
            f"{sacrebleu.corpus_bleu(run.lines, [references]).score:.1f}" for run in runs
        )
        long = " / ".join(
            str(sum(len(a.split()) > 2 * len(b.split()) for a, b in zip(run.lines, references)))
            for run in runs
        )
        same = sum(a == b for a, b in zip(runs[0].lines, runs[1].lines))
        lengths = " / ".join(f"{sum(map(len, run.lines)) / len(sentences):.0f}" for run in runs)
        times = [runs[0].seconds, runs[1].seconds, f"{runs[0].seconds / runs[1].seconds:.1f}×"]
        rows.append(
            [
                title,
                len(sentences),
                beam,
                batch,
                *times,
                bleu * scored,
                long * scored,
                same,
                lengths,
            ]
        )
        print(*rows[-1], file=sys.stderr)

    rows.append(start_up())
    print(*rows[-1], file=sys.stderr)
    compare("no terms", bare)
    for beam in (5, 10, 30):
        compare("gold terms", gold, beam)
    compare("no terms", bare[::3], batch=1)
    compare("gold terms", gold[::3], batch=1)
    words = sorted({term.tgt for s in gold for term in s.terms if " " not in term.tgt})
    for count in (1, 5, 20):
        sampled = [
            replace(s, terms=tuple(Term(None, w) for w in random.Random(k).sample(words, count)))
            for k, s in enumerate(gold[:32])
        ]
        compare(f"{count} unrelated terms", sampled, scored=False)
    # A random model never ends by itself, so every output has the full length. Ours would grow to
    # fit the terms, were it not for the positions. Stock crashes if its terms come too late.
    fixed = ("--min-len", 60, "--max-len-b", 60, "--max-target-positions", 61)
    compare(
        "transformer-base, gold terms",
        [replace(s, terms=s.terms[:2]) for s in gold[:32]],
        folder=random_base_model(),
        flags=fixed,
        scored=False,
    )
    header = [
        "",
        "lines",
        "beam",
        "batch",
        "stock, s",
        "ours, s",
        "ratio",
        "BLEU",
        "run-ons",
        "same",
        "characters",
    ]
    show(f"{torch.get_num_threads()} threads; pairs of figures are stock / ours", header, rows)


if __name__ == "__main__":
    main()
