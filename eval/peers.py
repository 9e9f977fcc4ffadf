"""Other programs' searches. `ask` runs this module in a Python that has them.

That is `--peer-python`, or else the one beside `ct2-transformers-converter` on PATH. It needs
torch, and either CTranslate2 (with fairseq, to convert kyoto-plain) or transformers 4.56.2.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any


def add_peer(parser: argparse.ArgumentParser) -> None:
    converter = shutil.which("ct2-transformers-converter")
    parser.add_argument(
        "--peer-python",
        default=converter and str(Path(converter).with_name("python")),
        required=not converter,
        help="the Python of the environment that has the peer",
    )


def ask(python: str, function: str, **arguments: Any) -> dict[str, Any]:
    """The `outputs` of one of the functions below, and its `wall` and `cpu` seconds."""
    done = subprocess.run(
        [python, "-m", "eval.peers", function],
        input=json.dumps(arguments).encode(),
        capture_output=True,
        cwd=Path(__file__).parent.parent,
    )
    if done.returncode:
        raise SystemExit(done.stderr.decode())
    return json.loads(done.stdout.splitlines()[-1])


def clocked(work: Any) -> dict[str, Any]:
    wall, cpu = time.perf_counter(), time.process_time()
    outputs = work()
    return {
        "outputs": outputs,
        "wall": time.perf_counter() - wall,
        "cpu": time.process_time() - cpu,
    }


def convert(model: str, folder: str) -> dict[str, Any]:
    """A fairseq folder or a Hugging Face model, into CTranslate2's format."""
    import torch
    from ctranslate2 import converters

    torch.serialization.add_safe_globals([argparse.Namespace])  # a checkpoint's settings
    if (checkpoint := Path(model) / "model.pt").exists():
        converters.FairseqConverter(str(checkpoint), model).convert(folder)
    else:
        converters.TransformersConverter(model, copy_files=["spiece.model"]).convert(folder)
    return {}


def ctranslate2(
    folder: str, sources: list[list[str]], precision: str, beam: int, batch: int, threads: int
) -> dict[str, Any]:
    """Tokens to tokens. Several threads work inside a batch or on a batch each: the faster way."""
    from ctranslate2 import Translator

    def run(inside: int) -> dict[str, Any]:
        translator = Translator(
            folder, compute_type=precision, intra_threads=inside, inter_threads=threads // inside
        )

        def translate(lines: list[list[str]]) -> list[list[str]]:
            found = translator.translate_batch(lines, beam_size=beam, max_batch_size=batch)
            return [each.hypotheses[0] for each in found]

        translate(sources[:1])
        if batch == 1:  # as a server gets them
            return clocked(lambda: [translate([line])[0] for line in sources])
        return clocked(lambda: translate(sources))

    return min(map(run, {threads, 1}), key=lambda result: result["wall"])


def force_words(
    model: str, sources: list[str], terms: list[list[str]], beam: int, early_stopping: bool
) -> dict[str, Any]:
    """transformers' `force_words_ids`, a line a call, since a call has one list of terms."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(model)
    network = AutoModelForSeq2SeqLM.from_pretrained(model)

    def translate(source: str, words: list[str]) -> str:
        inputs = tokenizer(source, return_tensors="pt")
        forced = tokenizer(list(dict.fromkeys(words)), add_special_tokens=False).input_ids
        output = network.generate(
            **inputs,
            force_words_ids=forced,
            num_beams=beam,
            early_stopping=early_stopping,
            max_new_tokens=2 * inputs.input_ids.shape[1] + 64,  # as ours
        )
        return tokenizer.decode(output[0], skip_special_tokens=True)

    return clocked(lambda: list(map(translate, sources, terms)))


if __name__ == "__main__":
    print("\n" + json.dumps(globals()[sys.argv[1]](**json.load(sys.stdin))))
