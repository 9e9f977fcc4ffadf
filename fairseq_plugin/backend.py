"""The Backend for fairseq models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, override

from fairseq import utils
from fairseq.models import FairseqEncoderDecoderModel

from constraint_extractor.engines.backend import TorchBackend, check_length
from constraint_extractor.engines.options import Options
from constraint_extractor.engines.scorer import SpecialTokens
from constraint_extractor.errors import InputError
from constraint_extractor.formats.annotations.augmented import append_terms
from constraint_extractor.records import Sentence, Term
from constraint_extractor.search.backend import Tokens

from .encoders import build_subwords, build_tokenizer
from .networks import network_of
from .text import WORDS, Target

# The settings for generation that the search has no way to honour, with their inactive values.
_REFUSED = {
    "sampling": False,
    "sampling_topk": -1,
    "sampling_topp": -1,
    "diverse_beam_groups": -1,
    "diversity_rate": -1,
    "prefix_size": 0,
    "match_source_len": False,
    "score_reference": False,
    "print_step": False,
    "retain_iter_history": False,
    "replace_unk": None,
    "lm_path": None,
    "eos_token": None,
}


@dataclass(frozen=True)
class Frame:
    """The tokens that a task puts around the text."""

    before_source: Sequence[int]
    after_source: Sequence[int]  # with the end of the sentence
    opening: Sequence[int]  # what the decoder reads first
    closing: Sequence[int] = ()  # what it writes after the end of the sentence
    languages: Sequence[int] = ()  # all the language tokens and the like


@dataclass(frozen=True)
class Generation:
    """The parts of fairseq's configuration that say how to translate."""

    generation: Any
    tokenizer: Any
    bpe: Any


class FairseqBackend(TorchBackend):
    """One model or an ensemble, of one of the plugin's tasks."""

    scores_opening = True

    def __init__(self, task: Any, models: Sequence[Any], cfg: Generation, options: Options) -> None:
        _check(models, cfg.generation)
        self.task, self.models, self.frame = task, models, task.frame()
        self.tokenizer = build_tokenizer(cfg.tokenizer)
        self.source, target = build_subwords(task, cfg.bpe, task.flags.post_process)
        self.target = Target(target, options.tgt_lang, self.tokenizer, self.frame.languages)
        self.hidden_tokens = len(self.frame.opening) - 1 + len(self.frame.closing)
        self._limits = utils.resolve_max_positions(
            task.max_positions(), *(model.max_positions() for model in models)
        )
        self._separator = task.flags.term_separator
        self.reads_terms = bool(self._separator)
        if self._separator:
            self._check_separator(self._separator)
        dictionary = target.dictionary
        special = SpecialTokens(
            dictionary.eos(),
            dictionary.unk(),
            never=[dictionary.pad(), *self.frame.languages],
            stops=self.frame.closing,
            unk_penalty=cfg.generation.unkpen,
        )
        network = network_of(
            models,
            dictionary.pad(),
            cfg.generation.temperature,
            not options.no_fast_path,
            options.fast,
        )
        super().__init__(network, self.target.vocabulary, special)

    @property
    @override
    def input_is_cut(self) -> bool:
        """Without `--bpe`, sources come in subwords, and so may terms."""
        return not self.source.cut and self.source.style != WORDS

    def fitted(self, options: Options) -> Options:
        """fairseq counts a language token that is written first in a translation's length."""
        first = len(self.frame.opening) - 1
        margin = options.settings().max_length_margin
        return replace(
            options,
            min_len=max(options.min_len - first, min(options.min_len, 1)),
            max_len_b=max(margin - first, min(margin, 1)),
        )

    @override
    def encode(self, text: str, terms: Sequence[Term] = ()) -> Tokens:
        if self._separator and text:
            text = append_terms(text, (term.tgt or "" for term in terms), self._separator)
        return [*self.frame.before_source, *self.symbols(text), *self.frame.after_source]

    def symbols(self, text: str) -> Tokens:
        """The tokens of a source's text alone."""
        if self.tokenizer:
            text = self.tokenizer.encode(text)
        if self.source.cut:
            text = self.source.cut(text)
        return list(map(self.source.dictionary.index, text.split()))

    @override
    def max_output_length(self, source: Tokens) -> int:
        check_length(source, self._limits[0])
        return self._limits[1] - len(self.frame.opening)

    @override
    def split(self, source: Tokens) -> tuple[Tokens, Tokens]:
        return source, list(self.frame.opening)

    @override
    def can_read(self, character: str) -> bool:
        # A dictionary may have a character only inside longer symbols.
        return character in self._source_characters or super().can_read(character)

    @cached_property
    def _source_characters(self) -> set[str]:
        dictionary = self.source.dictionary
        return set("".join(dictionary.symbols[dictionary.nspecial :]))

    @override
    def searched(self, text: str) -> str:
        return self.target.searched(text)

    @override
    def text(self, tokens: Tokens) -> str:
        return self.target.text(tokens)

    @override
    def in_whole_words(self, sentence: Sentence) -> Sentence:
        join, text = self.target.subwords.join_if_cut, sentence.src or ""
        terms = [
            replace(
                term, tgt=join(term.tgt or ""), alternatives=tuple(map(join, term.alternatives))
            )
            for term in sentence.terms
        ]
        return replace(
            sentence,
            src=self.source.decode_bytes(self.source.join(text)),
            terms=tuple(terms),
            banned=tuple(map(join, sentence.banned)),
            banned_forms=tuple(map(join, sentence.banned_forms)),
        )

    def _check_separator(self, separator: str) -> None:
        if self.input_is_cut:
            raise InputError("--term-separator needs --bpe, to cut the terms for the source")
        if self.source.dictionary.unk() in self.symbols(separator):
            raise InputError(
                f"the model does not know '{separator}': it was not trained with appended terms"
            )


def _check(models: Sequence[Any], generation: Any) -> None:
    for name, inactive in _REFUSED.items():
        if getattr(generation, name, inactive) != inactive:
            raise InputError(
                f"the search for terms cannot honour --{name.replace('_', '-')}; drop it, "
                "or run fairseq-interactive without the plugin, for fairseq's own search"
            )
    if generation.temperature <= 0:
        raise InputError("--temperature must be positive")
    for model in models:
        writes_in_parallel = hasattr(model, "initialize_output_tokens")
        if writes_in_parallel or not isinstance(model, FairseqEncoderDecoderModel):
            raise InputError(
                "the plugin needs an encoder-decoder model that writes from left to right"
            )
