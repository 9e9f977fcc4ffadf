"""From encoded sources and their terms to hypotheses, as fairseq's programs expect them."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from fairseq import utils
from fairseq.models import FairseqEncoderDecoderModel
from torch import Tensor

from constraint_extractor.decoding.allocation import Policy
from constraint_extractor.decoding.beam import Hypothesis, SearchSettings, search, tokens_needed
from constraint_extractor.decoding.demands import Demands
from constraint_extractor.errors import InputError

from .forcing import attention
from .lanes import Lanes
from .scorer import Scorer
from .text import Target

# The generation settings that the search has no way to honour, with their inactive values.
_REFUSED = {
    **dict.fromkeys(
        ["sampling", "match_source_len", "score_reference", "print_step", "retain_iter_history"],
        False,
    ),
    **dict.fromkeys(["replace_unk", "lm_path", "eos_token"], None),
    **dict.fromkeys(
        ["sampling_topk", "sampling_topp", "diverse_beam_groups", "diversity_rate"], -1
    ),
    "prefix_size": 0,
}


@dataclass(frozen=True)
class Request:
    """One line. `problem` says why it cannot be translated."""

    number: int
    source: Tensor  # ends with EOS
    demands: Demands  # as the search sees them
    empty: bool = False  # the user gave no source text
    problem: str = ""


class Generator:
    def __init__(
        self,
        models: Sequence[Any],
        target: Target,
        options: Any,
        limits: tuple[int, int],
        fast: bool,
        policy: Policy,
    ) -> None:
        _check(models, options)
        dictionary = target.subwords.dictionary
        self.models, self.target, self.options, self.limits = models, target, options, limits
        self.eos = dictionary.eos()
        self.scorer = Scorer(models, dictionary, options.temperature, options.unkpen, fast)
        self._lanes = Lanes(self.scorer)
        beam = min(options.beam, len(dictionary) - 1)
        power = 0.0 if options.unnormalized else options.lenpen
        self.settings = SearchSettings(
            beam, options.nbest, options.min_len, power, options.no_repeat_ngram_size, policy
        )

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        """At least one hypothesis for each request; no two of a request have the same text."""
        live = [
            r for r in requests if not r.problem and not r.empty and len(r.source) <= self.limits[0]
        ]
        results = self._lanes.run(self._search, live) if live else []
        found = {request.number: result for request, result in zip(live, results)}
        return [
            self._distinct(found.get(r.number, [])) or [self._without_search(r)] for r in requests
        ]

    @torch.inference_mode()
    def _search(self, scorer: Scorer, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        vocabulary, options, lengths = self.target.vocabulary, self.options, []
        for request in requests:
            length = int(options.max_len_a * len(request.source) + options.max_len_b)
            length = max(length, options.min_len) + tokens_needed(request.demands, vocabulary)
            lengths.append(min(length, self.limits[1] - 1))
        scorer.start([request.source for request in requests])
        return search(scorer, [r.demands for r in requests], lengths, vocabulary, self.settings)

    def _distinct(self, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
        if self.options.nbest == 1:
            return hypotheses[:1]
        by_text: dict[str, Hypothesis] = {}
        for hypothesis in hypotheses:
            by_text.setdefault(self.target.text(hypothesis.tokens), hypothesis)
        return list(by_text.values())[: self.options.nbest]

    def _without_search(self, request: Request) -> Hypothesis:
        """The terms alone; or for a line that cannot be satisfied, a message and no text."""
        vocabulary, tokens = self.target.vocabulary, []
        try:
            if request.problem:
                raise InputError(request.problem)
            if len(request.source) > self.limits[0]:
                raise InputError(
                    f"the source has {len(request.source)} tokens, "
                    f"and the model takes {self.limits[0]}; split it"
                )
            tokens = vocabulary.tokens_of(request.demands.bare_text(vocabulary.spaced))
            if len(tokens) >= self.limits[1]:
                raise InputError(f"the terms need more than the model's {self.limits[1]} positions")
        except InputError as error:
            print(
                f"line {request.number + 1}: {error}; its translation is left empty",
                file=sys.stderr,
            )
            tokens = []
        return Hypothesis([*tokens, self.eos], [0.0] * (len(tokens) + 1), 0.0)

    def generate(self, requests: Sequence[Request]) -> list[list[dict[str, Any]]]:
        return [
            [
                {
                    "tokens": torch.tensor(self.target.dictionary_ids(hypothesis.tokens)),
                    "score": torch.tensor(hypothesis.score, dtype=torch.float32),
                    "positional_scores": torch.tensor(hypothesis.token_scores),
                    "alignment": self._alignment(request, hypothesis)
                    if self.options.print_alignment
                    else [],
                }
                for hypothesis in hypotheses
            ]
            for request, hypotheses in zip(requests, self.translate(requests))
        ]

    def _alignment(self, request: Request, hypothesis: Hypothesis) -> list[Any]:
        if len(hypothesis.tokens) == 1 or request.empty:
            return []
        vocabulary, target = self.target.vocabulary, torch.tensor(hypothesis.tokens)
        target[target >= vocabulary.size] = vocabulary.unk
        extract = (
            utils.extract_soft_alignment
            if self.options.print_alignment == "soft"
            else utils.extract_hard_alignment
        )
        weights = attention(self.models, request.source, target).clone()
        return extract(
            weights, request.source, target, self.target.subwords.dictionary.pad(), self.eos
        )


def _check(models: Sequence[Any], options: Any) -> None:
    for name, inactive in _REFUSED.items():
        if getattr(options, name, inactive) != inactive:
            flag = "--" + name.replace("_", "-")
            raise InputError(
                f"the plugin's search cannot honour {flag}; drop it, "
                "or run fairseq's own with --task translation"
            )
    if (
        min(options.beam, options.nbest) < 1
        or options.temperature <= 0
        or options.nbest > options.beam
    ):
        raise InputError(
            "--beam, --nbest and --temperature must be positive, and --nbest at most --beam"
        )
    if options.min_len > options.max_len_b and not options.max_len_a:
        raise InputError("--min-len is larger than --max-len-b")
    for model in models:
        if not isinstance(model, FairseqEncoderDecoderModel) or hasattr(
            model, "initialize_output_tokens"
        ):
            raise InputError(
                "the plugin needs an encoder-decoder model that writes from left to right"
            )
