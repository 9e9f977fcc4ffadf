"""The fairseq task through which `fairseq-interactive` and `fairseq-generate` run our search."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any, Optional

import torch
from fairseq import utils
from fairseq.data import encoders
from fairseq.data.data_utils import collate_tokens
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask
from fairseq.token_generation_constraints import pack_constraints
from omegaconf import II

from constraint_extractor.decoding.allocation import TERM_AWARE, Policy
from constraint_extractor.errors import InputError
from constraint_extractor.formats.labelled import read_constraints
from constraint_extractor.formats.languages import Wanted
from constraint_extractor.records import Sentence

from . import patches
from .generator import Generator, Request
from .intake import Intake, batches
from .text import Subwords, Target, style_of


def _flag(description: str, default: Any = None) -> Any:
    return field(default=default, metadata={"help": description})


@dataclass
class ConstrainedConfig(TranslationConfig):
    # fairseq builds its parser from these annotations, and does not know `str | None`.
    target_sentencepiece_model: Optional[str] = _flag("the target's model, if it has its own")
    target_bpe_codes: Optional[str] = _flag("the target's BPE codes, if it has its own")
    glossary: Optional[str] = _flag("enforce this glossary's terms wherever the source has them")
    glossary_encoding: str = _flag("the glossary's text encoding", "utf-8")
    source_analyser: Optional[str] = _flag("how the source is cut into words for the glossary")
    terms: Optional[str] = _flag("for fairseq-generate: a file with each sentence's terms")
    term_separator: Optional[str] = _flag("append the terms to the source after this, such as ‖")
    append_only: bool = _flag("append the terms but do not enforce them", False)
    no_fast_path: bool = _flag("run a transformer through fairseq's own forward", False)
    post_process: Optional[str] = II("common_eval.post_process")


@contextmanager
def reporting() -> Iterator[None]:
    """End the program with one line for a user's mistake."""
    try:
        yield
    except InputError as error:
        sys.exit(f"error: {error}")
    except FileNotFoundError as error:
        sys.exit(f"error: {error.filename}: {error.strerror}")


@register_task(patches.TASK, dataclass=ConstrainedConfig)
class ConstrainedTask(TranslationTask):
    """fairseq's programs call `build_generator`, `build_tokenizer` and `build_bpe`, in that order.

    The search needs what the last two are given, so it is completed in the last.
    """

    def build_generator(self, models: list[Any], args: Any, **_: Any) -> Any:
        self._models, self._options = models, args
        return SimpleNamespace(eos=self.tgt_dict.eos())

    def build_tokenizer(self, args: Any) -> None:
        self._tokenizer = encoders.build_tokenizer(args)

    def build_bpe(self, args: Any) -> Any:
        with reporting():
            self.prepare(self._models, self._options, self._tokenizer, args)
            self._lines_read = 0
            self._requests: dict[int, Request] = {}
            self._check_program(patches.take_over_input(self._make_batches, reporting))
        target, joins = self.intake.target, self._bpe and self.cfg.post_process in (None, "none")
        return SimpleNamespace(
            decode=lambda text: target.finish(target.subwords.join(text) if joins else text)
        )

    def prepare(self, models: list[Any], options: Any, tokenizer: Any, bpe_options: Any) -> None:
        cfg = self.cfg
        self._bpe = encoders.build_bpe(bpe_options)
        name = (
            self._bpe and getattr(bpe_options, "_name", None) or getattr(bpe_options, "bpe", None)
        )
        joint = getattr(bpe_options, "bpe_separator", "@@")
        self._source, target_subwords = (
            Subwords(d, style_of(d, name, cfg.post_process, joint), joint)
            for d in (self.src_dict, self.tgt_dict)
        )
        target = Target(
            target_subwords,
            cfg.target_lang,
            self._target_cutter(name, bpe_options),
            tokenizer,
            not self._bpe,
        )
        limits = utils.resolve_max_positions(
            self.max_positions(), *(m.max_positions() for m in models)
        )
        policy = TERM_AWARE if cfg.term_separator else Policy()
        self.generator = Generator(models, target, options, limits, not cfg.no_fast_path, policy)

        def encode(text: str) -> str:
            text = tokenizer.encode(text) if tokenizer else text
            return self._bpe.encode(text) if self._bpe else text

        ordered = options.constraints == "ordered"
        if ordered and cfg.glossary:
            raise InputError(
                "--constraints ordered cannot go with --glossary, "
                "whose terms come in the source's order"
            )
        if cfg.append_only and not cfg.term_separator:
            raise InputError("--append-only needs --term-separator")
        self.intake = Intake(
            self.src_dict,
            encode,
            target,
            ordered,
            cfg.term_separator,
            not cfg.append_only,
            self._spotter(),
        )
        if cfg.term_separator:
            if not self._bpe and self._source.style != "words":
                raise InputError("--term-separator needs --bpe, to cut the terms for the source")
            if self.src_dict.unk() in self.intake.encode(cfg.term_separator):
                raise InputError(
                    f"the model does not know '{cfg.term_separator}': "
                    "it was not trained with appended terms"
                )

    def _target_cutter(self, name: str | None, bpe_options: Any) -> Callable[[str], str] | None:
        """The target's own subword model; or the source's, if the two share their vocabulary."""
        own = {
            "sentencepiece": ("sentencepiece_model", self.cfg.target_sentencepiece_model),
            "subword_nmt": ("bpe_codes", self.cfg.target_bpe_codes),
        }
        for kind, (key, path) in own.items():
            if path and kind != name:
                raise InputError(f"--target-{key.replace('_', '-')} needs --bpe {kind}")
            if path:
                options = copy(bpe_options)
                setattr(options, key, path)
                return encoders.build_bpe(options).encode
        return self._bpe.encode if self._bpe and self.src_dict == self.tgt_dict else None

    def _spotter(self) -> Callable[[str], Sentence] | None:
        if not self.cfg.glossary:
            return None
        from constraint_extractor.corpus.analysed import Analysed
        from constraint_extractor.formats.glossary import read_glossary
        from constraint_extractor.languages.analysers import default_analyser
        from constraint_extractor.matching.constraining import Constrainer

        cfg, joins = self.cfg, not self._bpe and self._source.style != "words"
        glossary = read_glossary(
            cfg.glossary, Wanted(cfg.source_lang, cfg.target_lang), cfg.glossary_encoding
        )
        constrainer = Constrainer(glossary)
        analyser = cfg.source_analyser or default_analyser(cfg.source_lang)

        def spot(text: str) -> Sentence:
            line = (self._source.join(text) if joins else text).replace("\0", " ")
            return next(constrainer.sentences(Analysed.of(analyser, [line])))

        return spot

    def _check_program(self, interactive: bool) -> None:
        cfg, options = self.cfg, self._options
        self._terms = read_constraints(cfg.terms) if cfg.terms else None
        if interactive and not self.datasets:
            if cfg.terms:
                raise InputError(
                    "--terms is for fairseq-generate; here, put the terms after tabs on each line"
                )
            if options.print_alignment == "soft":
                raise InputError("fairseq-interactive cannot print soft alignments")
        elif self._terms is not None:
            for name, dataset in self.datasets.items():
                if len(dataset) != len(self._terms):
                    raise InputError(
                        f"it has {len(self._terms):,} sentences, "
                        f"and the {name} set {len(dataset):,}",
                        cfg.terms,
                    )
        elif options.constraints and not cfg.glossary:
            raise InputError("--constraints needs the terms: give --terms FILE or --glossary FILE")

    def get_batch_iterator(self, *arguments: Any, **settings: Any) -> Any:
        """fairseq-fixed would drop a last batch whose size is not a multiple of 8."""
        settings["required_batch_size_multiple"] = 1
        return super().get_batch_iterator(*arguments, **settings)

    def filter_indices_by_size(self, indices: Any, *_: Any, **__: Any) -> Any:
        """A line that is too long keeps its place, and gets a message and an empty translation."""
        return indices

    def _make_batches(self, lines: list[str], cfg: Any) -> Iterator[tuple[Any, ...]]:
        first, target = self._lines_read, self.intake.target
        self._lines_read += len(lines)
        self._requests = {k: self.intake.request(k, line) for k, line in enumerate(lines, first)}
        for batch in batches(
            list(self._requests.values()), cfg.dataset.batch_size, cfg.dataset.max_tokens
        ):
            numbers = torch.tensor([request.number for request in batch])
            sources = collate_tokens(
                [request.source for request in batch], self.src_dict.pad(), left_pad=True
            )
            printed = [
                [
                    torch.tensor(target.dictionary_ids(target.vocabulary.tokens_of(term[0])))
                    for term in r.demands.terms
                ]
                for r in batch
            ]
            # The C- lines are printed from this tensor. A last column, which fairseq ignores,
            # takes the line numbers to inference_step.
            constraints = torch.cat((pack_constraints(printed), numbers[:, None]), 1)
            yield (
                numbers - first,
                sources,
                torch.tensor([len(r.source) for r in batch]),
                constraints,
            )

    def inference_step(
        self,
        generator: Any,
        models: Any,
        sample: Any,
        prefix_tokens: Any = None,
        constraints: Any = None,
    ) -> list[list[dict[str, Any]]]:
        if "id" in sample:
            sources = (
                utils.strip_pad(row, self.src_dict.pad())
                for row in sample["net_input"]["src_tokens"].cpu()
            )
            requests = list(map(self._stored_request, sample["id"].tolist(), sources))
        else:
            requests = [self._requests[number] for number in constraints[:, -1].tolist()]
        with reporting():
            return self.generator.generate(requests)

    def _stored_request(self, number: int, source: torch.Tensor) -> Request:
        text = self.src_dict.string(source)
        text = self._source.decode_bytes(self._source.join(text)) if self._bpe else text
        sentence = self._terms[number] if self._terms else Sentence(None, None)
        return self.intake.request(number, replace(sentence, src=text), source)
