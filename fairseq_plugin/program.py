"""Our search inside `fairseq-interactive` and `fairseq-generate`: their batches and hypotheses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

import torch
from fairseq import utils
from fairseq.token_generation_constraints import pack_constraints

from constraint_extractor.engines.engine import Output, Source
from constraint_extractor.engines.network import padded
from constraint_extractor.engines.options import Options
from constraint_extractor.engines.searching import SearchingEngine
from constraint_extractor.errors import InputError
from constraint_extractor.formats.annotations.labelled import read_constraints
from constraint_extractor.records import Sentence
from constraint_extractor.search.backend import Tokens
from constraint_extractor.translation.requests import Request
from constraint_extractor.translation.translator import glossary_of, make_pipeline, request_of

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
            glossary_columns=flags.glossary_columns.split(",") if flags.glossary_columns else (),
            constraints="ordered" if generation.constraints == "ordered" else "unordered",
        )
        self._backend = FairseqBackend(task, models, cfg, options)
        options = self._backend.fitted(options)
        self._pipeline = make_pipeline(
            self._backend, options, glossary_of(options), takes_sentences=True
        )
        patches.last_words[:] = [self._pipeline.log_usage]
        self._engine = cast(SearchingEngine, self._pipeline.engine)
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

        All lines go as one, since the engine makes its own batches.
        """
        backend, first = self._backend, self._lines_read
        self._lines_read += len(lines)
        requests = [request_of(backend, line) for line in lines]
        self._requests = dict(enumerate(requests, first))
        requests = self._pipeline.with_terms(requests)
        sources, pad = list(map(self._source, requests)), backend.source.dictionary.pad()
        tokens, mask = padded(sources, pad, torch.device("cpu"), left=True)
        terms = pack_constraints(list(map(self._printed_terms, requests)))
        yield torch.arange(len(lines)), tokens, mask.sum(1), terms

    def _source(self, request: Request) -> Tokens:
        """What is printed as a line's source."""
        shown = () if self._pipeline.settings.enforce else request.terms
        return self._engine.encode(Source(request.segment.text, shown, request.tokens))

    def _printed_terms(self, request: Request) -> list[torch.Tensor]:
        target = self._backend.target
        terms = request.terms if self._pipeline.settings.enforce else ()
        spelt = (target.vocabulary.tokens_of(target.searched(term.tgt or "")) for term in terms)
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
        translations = self._pipeline.translate(requests)
        patches.tally.add(translations, [number + 1 for number in numbers])
        return [
            [self._hypothesis(request, output) for output in translation.outputs]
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
        return request_of(backend, replace(sentence, src=text), source)

    def _hypothesis(self, request: Request, output: Output) -> dict[str, Any]:
        hypothesis = self._engine.with_tokens(output)
        tokens = list(hypothesis.tokens)
        return {
            "tokens": torch.tensor(self._backend.target.dictionary_ids(tokens)),
            "score": torch.tensor(hypothesis.score, dtype=torch.float32),
            "positional_scores": torch.tensor(hypothesis.token_scores),
            "alignment": self._alignment(request, tokens),
        }

    def _alignment(self, request: Request, tokens: Tokens) -> list[Any]:
        if (
            not self._alignment_kind
            or len(tokens) == 1
            or not (request.segment.text or request.tokens)
        ):
            return []
        backend, is_soft = self._backend, self._alignment_kind == "soft"
        extract = utils.extract_soft_alignment if is_soft else utils.extract_hard_alignment
        source_tokens = self._source(request)
        weights = attention(backend, source_tokens, tokens).clone()
        source, target = torch.tensor(source_tokens), torch.tensor(tokens)
        dictionary = backend.target.subwords.dictionary
        return extract(weights, source, target, dictionary.pad(), dictionary.eos())
