"""fairseq's own search at its best: unordered terms, cut by the target's subword model."""

import time
from dataclasses import dataclass
from typing import Any

import torch
from fairseq import search
from fairseq.sequence_generator import SequenceGenerator
from fairseq.token_generation_constraints import pack_constraints

from constraint_extractor.engines.network import padded
from constraint_extractor.records import Sentence
from constraint_extractor.translation.translator import Translator

from .data import translate_as_batched


@dataclass(frozen=True)
class Run:
    lines: list[str]
    seconds: float


def stock(translator: Translator, sentences: list[Sentence]) -> Run:
    """With the translator's models, settings and batches. Only the search is timed."""
    backend: Any = translator.backend
    settings, dictionary = translator.options.settings(), backend.target.subwords.dictionary
    constrained = any(sentence.terms for sentence in sentences)
    strategy = search.LexicallyConstrainedBeamSearch(dictionary, "unordered")
    generator = SequenceGenerator(
        backend.models,
        dictionary,
        settings.beam,
        min_len=settings.min_length,
        max_len_b=settings.max_length_margin,
        search_strategy=strategy if constrained else None,
    )

    def encode(term: str | None) -> torch.Tensor:
        pieces = backend.target.subwords.cut(term)
        return dictionary.encode_line(pieces, append_eos=False, add_if_not_exist=False)

    sources = [backend.encode(sentence.src) for sentence in sentences]
    order = sorted(range(len(sources)), key=lambda k: -len(sources[k]))
    lines, seconds, size = [""] * len(sentences), 0.0, settings.batch_size or len(order)
    torch.set_num_threads(backend.threads)
    for batch in (order[first : first + size] for first in range(0, len(order), size)):
        batched = [sources[k] for k in batch]
        tokens, mask = padded(batched, dictionary.pad(), torch.device("cpu"), left=True)
        sample = {"net_input": {"src_tokens": tokens, "src_lengths": mask.sum(1)}}
        terms = pack_constraints([[encode(t.tgt) for t in sentences[k].terms] for k in batch])
        start = time.perf_counter()
        found = generator.generate(
            backend.models, sample, constraints=terms if constrained else None
        )
        seconds += time.perf_counter() - start
        for k, hypotheses in zip(batch, found):
            lines[k] = backend.text(hypotheses[0]["tokens"].tolist())
    return Run(lines, seconds)


def ours(translator: Translator, sentences: list[Sentence]) -> Run:
    """Timed from the strings to the strings."""
    translator.translate("warm up", ["the kernels"])
    start = time.perf_counter()
    return Run(translate_as_batched(translator, sentences), time.perf_counter() - start)
