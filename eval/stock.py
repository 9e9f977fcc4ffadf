"""fairseq's own search at its best: unordered terms, cut by the target's subword model."""

import time
from dataclasses import dataclass

import sentencepiece
import torch
from fairseq import search
from fairseq.data.data_utils import collate_tokens
from fairseq.sequence_generator import SequenceGenerator
from fairseq.token_generation_constraints import pack_constraints

from constraint_extractor.records import Sentence
from fairseq_plugin import Translator
from fairseq_plugin.intake import batches


@dataclass(frozen=True)
class Run:
    lines: list[str]
    seconds: float  # of the search alone, as fairseq's "translation time" is


def stock(translator: Translator, sentences: list[Sentence], batch: int = 32) -> Run:
    """With the translator's models and settings, on the same batches as `ours`."""
    task, options = translator.task, translator.cfg.generation
    pieces = sentencepiece.SentencePieceProcessor(task.cfg.target_sentencepiece_model)
    constrained = any(sentence.terms for sentence in sentences)
    strategy = (
        search.LexicallyConstrainedBeamSearch(task.tgt_dict, "unordered") if constrained else None
    )
    lengths = {"min_len": options.min_len, "max_len_b": options.max_len_b}
    generator = SequenceGenerator(
        translator.models, task.tgt_dict, options.beam, search_strategy=strategy, **lengths
    )
    generator.vocab_size = generator.search.vocab_size = task.intake.target.vocabulary.size

    def encode(term: str) -> torch.Tensor:
        return task.tgt_dict.encode_line(
            " ".join(pieces.encode(term, out_type=str)), append_eos=False, add_if_not_exist=False
        )

    lines, seconds = [""] * len(sentences), 0.0
    for group in batches([task.intake.request(k, s) for k, s in enumerate(sentences)], batch, None):
        sources = [request.source for request in group]
        inputs = {
            "src_tokens": collate_tokens(sources, task.src_dict.pad(), left_pad=True),
            "src_lengths": torch.tensor(list(map(len, sources))),
        }
        terms = pack_constraints(
            [[encode(t.tgt) for t in sentences[r.number].terms] for r in group]
        )
        start = time.perf_counter()
        found = generator.generate(
            translator.models, {"net_input": inputs}, constraints=terms if constrained else None
        )
        seconds += time.perf_counter() - start
        for request, hypotheses in zip(group, found):
            lines[request.number] = task.intake.target.text(hypotheses[0]["tokens"].tolist())
    return Run(lines, seconds)


def ours(translator: Translator, sentences: list[Sentence], batch: int = 32) -> Run:
    """The plugin, timed from the strings to the strings."""
    translator.translate_all(sentences[:1])  # loads the kernels
    translator.cfg.dataset.batch_size, start = batch, time.perf_counter()
    return Run(translator.translate_all(sentences), time.perf_counter() - start)
