"""Constrained translation from Python: strings in, strings out."""

import ast
import os
from collections.abc import Iterable, Sequence

import torch
from fairseq import checkpoint_utils, options, tasks, utils
from fairseq.data import encoders
from fairseq.dataclass.utils import convert_namespace_to_omegaconf

from constraint_extractor.errors import InputError
from constraint_extractor.mt.folder import fairseq_arguments
from constraint_extractor.records import Sentence, Term

from .intake import batches
from .patches import TASK

_BATCH = 32


class Translator:
    """A model folder, as `translate` takes it, and any flags of `fairseq-interactive`.

    >>> Translator("my-model", "--beam", "10").translate("清水寺を訪ねた。", ["Kiyomizu-dera"])
    """

    def __init__(self, folder: str | os.PathLike[str], *flags: object) -> None:
        arguments = [*fairseq_arguments(folder, list(map(str, flags))), "--task", TASK]
        parsed = options.parse_args_and_arch(options.get_interactive_generation_parser(), arguments)
        self.cfg = cfg = convert_namespace_to_omegaconf(parsed)
        if cfg.task.terms:
            raise InputError("--terms is for fairseq-generate; here, give the terms with each line")
        self.task = tasks.setup_task(cfg.task)
        overrides = ast.literal_eval(cfg.common_eval.model_overrides)
        self.models, _ = checkpoint_utils.load_model_ensemble(
            utils.split_paths(cfg.common_eval.path), overrides, self.task
        )
        for model in self.models:
            if cfg.common.fp16:
                model.half()
            if torch.cuda.is_available() and not cfg.common.cpu:
                model.cuda()
            model.prepare_for_inference_(cfg)
        self.task.prepare(
            self.models, cfg.generation, encoders.build_tokenizer(cfg.tokenizer), cfg.bpe
        )

    def translate(
        self, source: str, terms: Iterable[str | Sequence[str]] = (), banned: Iterable[str] = ()
    ) -> str:
        """One sentence. A term is a string, or a list of spellings of which any one will do."""
        if isinstance(terms, str) or isinstance(banned, str):
            raise TypeError("terms and banned are lists of strings")
        spellings = (_clean([term] if isinstance(term, str) else term) for term in terms)
        required = tuple(Term(None, each[0], alternatives=each[1:]) for each in spellings if each)
        return self.translate_all([Sentence(source.strip(), None, required, _clean(banned))])[0]

    def translate_all(self, lines: Iterable[str | Sentence]) -> list[str]:
        """Lines of the `fairseq` format, or sentences as `constrain` and `extract` give them."""
        return [texts[0] for texts in self.nbest(lines)]

    def nbest(self, lines: Iterable[str | Sentence], first_number: int = 0) -> list[list[str]]:
        """Up to `--nbest` different translations of each line, the best first."""
        requests = [self.task.intake.request(k, line) for k, line in enumerate(lines, first_number)]
        generator, limits, texts = self.task.generator, self.cfg.dataset, {}
        for batch in batches(
            requests,
            limits.batch_size or (None if limits.max_tokens else _BATCH),
            limits.max_tokens,
        ):
            for request, hypotheses in zip(batch, generator.translate(batch)):
                texts[request.number] = [generator.target.text(h.tokens) for h in hypotheses]
        return [texts[request.number] for request in requests]


def _clean(phrases: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, phrases)))
