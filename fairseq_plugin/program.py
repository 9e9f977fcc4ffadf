"""Our search inside `fairseq-interactive` and `fairseq-generate`: their batches and hypotheses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch
from fairseq import utils
from fairseq.token_generation_constraints import pack_constraints

from constraint_extractor.decoding.backend import Tokens
from constraint_extractor.decoding.decoder import Request
from constraint_extractor.errors import InputError
from constraint_extractor.formats.labelled import read_constraints
from constraint_extractor.mt.network import padded
from constraint_extractor.mt.options import Options
from constraint_extractor.mt.translator import make_decoder
from constraint_extractor.records import Sentence

from . import patches
from .backend import FairseqBackend, Generation
from .forcing import attention


class Program:
    """One run of one of fairseq's programs."""

    def __init__(self, task: Any, models: Sequence[Any], cfg: Generation) -> None:
        flags, generation = task.flags, cfg.generation
        options = Options.of(
            generation,
            flags,
            src_lang=flags.source_lang,
            tgt_lang=flags.target_lang,
            glossary=[flags.glossary] if flags.glossary else [],
            constraints="ordered" if generation.constraints == "ordered" else "unordered",
        )
        self._backend = FairseqBackend(task, models, cfg, options)
        self._decoder = make_decoder(self._backend, self._backend.fitted(options))
        self._alignment_kind = generation.print_alignment
        self._joins = self._backend.source.cut and flags.post_process in (None, "none")
        self._terms = read_constraints(flags.terms) if flags.terms else None
        self._requests: dict[int, Request] = {}
        self._lines_read = 0
        if not task.datasets and patches.take_over_input(self._make_batches):
            self._check_interactive()
        else:
            self._check_data_sets(task, needs_terms=generation.constraints and not flags.glossary)

    def _check_interactive(self) -> None:
        if self._terms is not None:
            raise InputError(
                "--terms is for fairseq-generate; here, put the terms after tabs on each line"
            )
        if self._alignment_kind == "soft":
            raise InputError("fairseq-interactive cannot print soft alignments")

    def _check_data_sets(self, task: Any, needs_terms: bool) -> None:
        if self._terms is None:
            if needs_terms:
                raise InputError(
                    "--constraints needs the terms: give --terms FILE or --glossary FILE"
                )
            return
        for name, dataset in task.datasets.items():
            if len(dataset) != len(self._terms):
                message = (
                    f"it has {len(self._terms):,} sentences, and the {name} set {len(dataset):,}"
                )
                raise InputError(message, task.flags.terms)

    def decode(self, printed: str) -> str:
        """The text of a `D-` line, from that of its `H-` line."""
        target = self._backend.target
        return target.finish(target.subwords.join(printed) if self._joins else printed)

    def _make_batches(self, lines: list[str]) -> Iterator[tuple[Any, ...]]:
        """The fields of `fairseq-interactive`'s `Batch`: ids, tokens, lengths and terms to print.

        All lines go as one, since the Decoder makes its own batches.
        """
        backend, first = self._backend, self._lines_read
        self._lines_read += len(lines)
        requests = [backend.request(line, self._decoder) for line in lines]
        self._requests = dict(enumerate(requests, first))
        sources, pad = [request.source for request in requests], backend.source.dictionary.pad()
        tokens, mask = padded(sources, pad, torch.device("cpu"), left=True)
        terms = pack_constraints(list(map(self._printed_terms, requests)))
        yield torch.arange(len(lines)), tokens, mask.sum(1), terms

    def _printed_terms(self, request: Request) -> list[torch.Tensor]:
        target = self._backend.target
        spelt = map(target.vocabulary.tokens_of, request.terms)
        return [torch.tensor(target.dictionary_ids(tokens)) for tokens in spelt]

    def generate(self, sample: Any) -> list[list[dict[str, Any]]]:
        """For each line of a batch, its hypotheses as fairseq's own generator gives them."""
        if "id" in sample:
            numbers, pad = sample["id"].tolist(), self._backend.source.dictionary.pad()
            rows = sample["net_input"]["src_tokens"].tolist()
            sources = [[token for token in row if token != pad] for row in rows]
            requests = list(map(self._stored_request, numbers, sources))
        else:
            numbers, requests = list(self._requests), list(self._requests.values())
        translations = self._decoder.translate(requests)
        patches.tally.add(translations, [number + 1 for number in numbers])
        return [
            [self._hypothesis(request, hypothesis) for hypothesis in translation.hypotheses]
            for request, translation in zip(requests, translations)
        ]

    def _stored_request(self, number: int, source: Tokens) -> Request:
        """For a line of `fairseq-generate`'s data set."""
        backend = self._backend
        frame = {*backend.frame.before_source, *backend.frame.after_source}
        text = backend.source.dictionary.string([t for t in source if t not in frame])
        if backend.source.cut:
            text = backend.source.decode_bytes(backend.source.join(text))
        sentence = self._terms[number] if self._terms else Sentence(None, None)
        return backend.request(replace(sentence, src=text), self._decoder, source)

    def _hypothesis(self, request: Request, hypothesis: Any) -> dict[str, Any]:
        return {
            "tokens": torch.tensor(self._backend.target.dictionary_ids(hypothesis.tokens)),
            "score": torch.tensor(hypothesis.score, dtype=torch.float32),
            "positional_scores": torch.tensor(hypothesis.token_scores),
            "alignment": self._alignment(request, hypothesis.tokens),
        }

    def _alignment(self, request: Request, tokens: Tokens) -> list[Any]:
        if not self._alignment_kind or len(tokens) == 1 or request.empty:
            return []
        backend, is_soft = self._backend, self._alignment_kind == "soft"
        extract = utils.extract_soft_alignment if is_soft else utils.extract_hard_alignment
        weights = attention(backend, request.source, tokens).clone()
        source, target = torch.tensor(request.source), torch.tensor(tokens)
        dictionary = backend.target.subwords.dictionary
        return extract(weights, source, target, dictionary.pad(), dictionary.eos())
