"""Hugging Face models on WMT25 en-de, beside transformers' own searches, on one thread.

t5-small is set beside `force_words_ids` of transformers 4.56.2, the last release that has it. That
is slow, so its output is kept in eval/work. SmolLM2 is set beside `generate` with no terms.
"""

import argparse
import json
from dataclasses import replace
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from constraint_extractor.engines import prompts
from constraint_extractor.records import Sentence, Term
from constraint_extractor.scoring.translations import score_translations
from constraint_extractor.translation.translator import Translator

from .data import SHARED, WORK, show, translate_as_batched
from .peers import add_peer, ask, clocked

T5, SMOLLM2 = "google-t5/t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"
EN_DE = ("--src-lang", "en", "--tgt-lang", "de")
BEAM = 5
_METRICS = ["chrf++", "bleu", "ter", "term_accuracy"]
_CHAT_BATCH = 8
_WARM_UP_LINES = 4  # with another source, so that nothing is remembered of them


def wmt25(every: int) -> list[Sentence]:
    """With its terms as dictionary forms."""
    lines = (SHARED / "data/dictionary-terms/wmt25.en-de.jsonl").read_text().splitlines()
    return [
        Sentence(
            row["src"],
            row["tgt"],
            tuple(Term(term["src"], term["tgt"], dictionary_form=True) for term in row["terms"]),
        )
        for row in map(json.loads, lines[::every])
    ]


def without_terms(sentences: list[Sentence]) -> list[Sentence]:
    return [replace(sentence, terms=()) for sentence in sentences]


def ours(model: str, sentences: list[Sentence], *flags: object) -> dict[str, Any]:
    return timed_translation(model, sentences, *EN_DE, "--threads", 1, *flags)


def timed_translation(model: str, sentences: list[Sentence], *flags: object) -> dict[str, Any]:
    """Once the model, the kernels and the target's dictionaries have been loaded."""
    translator = Translator(model, "--beam", BEAM, *flags)
    translator.translate_all(replace(s, src=f"{s.src} 1") for s in sentences[:_WARM_UP_LINES])
    return clocked(lambda: translate_as_batched(translator, sentences))


def force_words(python: str, sentences: list[Sentence], early_stopping: bool) -> dict[str, Any]:
    kept = WORK / f"force-words-{len(sentences)}-{early_stopping}.json"
    if not kept.exists():
        prompt = prompts.Prompt(prompts.FOR_T5, "en", "de")
        sources = [prompt.fill(sentence.src or "", ()) for sentence in sentences]
        terms = [[term.tgt for term in sentence.terms] for sentence in sentences]
        settings = {"beam": BEAM, "early_stopping": early_stopping}
        result = ask(python, "force_words", model=T5, sources=sources, terms=terms, **settings)
        kept.write_text(json.dumps(result))
    return json.loads(kept.read_text())


def generate(sentences: list[Sentence]) -> dict[str, Any]:
    """With our prompt, limit on length and stop tokens, in batches of lines of like length."""
    backend: Any = Translator(SMOLLM2, *EN_DE).backend
    model = AutoModelForCausalLM.from_pretrained(SMOLLM2, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(SMOLLM2, padding_side="left")
    breaks = [token for piece, token in tokenizer.get_vocab().items() if "Ċ" in piece]
    sources = [backend.encode(sentence.src) for sentence in sentences]
    order = sorted(range(len(sources)), key=lambda k: len(sources[k]))

    def translate() -> list[str]:
        texts = {}
        for first in range(0, len(order), _CHAT_BATCH):
            batch = order[first : first + _CHAT_BATCH]
            inputs = tokenizer.pad({"input_ids": [sources[k] for k in batch]}, return_tensors="pt")
            length = inputs.input_ids.shape[1]
            output = model.generate(
                **inputs,
                num_beams=BEAM,
                early_stopping=True,  # its fastest setting
                max_new_tokens=2 * length + 64,
                eos_token_id=[tokenizer.eos_token_id, *breaks],
            )
            texts |= zip(
                batch, tokenizer.batch_decode(output[:, length:], skip_special_tokens=True)
            )
        return [texts[k].strip() for k in range(len(sources))]

    return clocked(translate)


def compare(title: str, sentences: list[Sentence], runs: dict[str, Any], peer: str) -> None:
    systems = {name: run["outputs"] for name, run in runs.items()}
    references = [sentence.tgt or "" for sentence in sentences]
    scores = score_translations(systems, [references], "de", sentences, metrics=_METRICS)
    rows = [
        [
            name,
            *(scores[name][metric].score for metric in _METRICS),
            run["cpu"],
            f"{runs[peer]['cpu'] / run['cpu']:.1f}×",
        ]
        for name, run in runs.items()
    ]
    show(f"{title}, {len(sentences)} lines, beam {BEAM}", ["", *_METRICS, "CPU s", "speed"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=12, help="take every Nth line")
    parser.add_argument("--only", choices=("t5", "smollm2"))
    add_peer(parser)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    sentences = wmt25(arguments.every)
    if arguments.only != "smollm2":
        runs = {
            "no terms": ours(T5, without_terms(sentences)),
            "force_words_ids": force_words(arguments.peer_python, sentences, False),
            "force_words_ids, early_stopping": force_words(arguments.peer_python, sentences, True),
            "ours": ours(T5, sentences),
            "ours, a line at a time": ours(T5, sentences, "--batch-size", 1),
            "ours, --fast": ours(T5, sentences, "--fast"),
        }
        compare("t5-small", sentences, runs, peer="force_words_ids, early_stopping")
    if arguments.only != "t5":
        sentences, batch = sentences[::3], ("--batch-size", _CHAT_BATCH)
        runs = {
            "generate, no terms": generate(sentences),
            "ours": ours(SMOLLM2, sentences, *batch),
            "ours, --fast": ours(SMOLLM2, sentences, *batch, "--fast"),
        }
        compare("SmolLM2-135M-Instruct", sentences, runs, peer="generate, no terms")


if __name__ == "__main__":
    main()
