"""Our search inside transformers' `generate`, for people who have a pipeline of their own."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import torch
import transformers
from torch import Tensor
from transformers.generation import GenerateBeamDecoderOnlyOutput, GenerateBeamEncoderDecoderOutput

from ..engines.huggingface.backend import HuggingFaceBackend
from ..engines.huggingface.families import Direction
from ..engines.huggingface.networks import general_network
from ..engines.huggingface.tokens import Tokenizer
from ..engines.network import padded
from ..engines.prompts import PLAIN, Prompt
from ..engines.searching import SearchingEngine
from ..errors import InputError
from ..languages.language import Language
from ..records import Glossary, Term
from ..search.backend import Tokens
from ..search.settings import SearchSettings
from .pipeline import Pipeline
from .requests import Request, sentence_of
from .results import Outcome, Translation
from .settings import PipelineSettings, Splitting
from .translator import request_of

# What `generate` builds from settings that the search honours in its own way.
_HONOURED = (
    transformers.ForcedBOSTokenLogitsProcessor,
    transformers.ForcedEOSTokenLogitsProcessor,
    transformers.InfNanRemoveLogitsProcessor,
    transformers.LogitNormalization,
    transformers.MinLengthLogitsProcessor,
    transformers.MinNewTokensLengthLogitsProcessor,
    transformers.NoBadWordsLogitsProcessor,
    transformers.NoRepeatNGramLogitsProcessor,
    transformers.SuppressTokensLogitsProcessor,
    transformers.EosTokenCriteria,
    transformers.MaxLengthCriteria,
)

Terms = Iterable[str | Sequence[str] | Term]


class ConstrainedSearch:
    """Give this to `generate` as `custom_generate`, with each line's `terms` and `banned`.

    >>> search = ConstrainedSearch(tokenizer, "en", "de")
    >>> model.generate(**inputs, custom_generate=search, terms=[["Speicher"], []], num_beams=5)

    A `glossary` is looked up in the sources of an encoder-decoder model. The result is token ids,
    so a line that fails, or a term that the vocabulary cannot spell, raises `InputError`.
    """

    def __init__(
        self,
        tokenizer: Any,
        src_lang: str = "",
        tgt_lang: str = "",
        glossary: Glossary | None = None,
    ) -> None:
        self._tokenizer, self._glossary = Tokenizer(tokenizer), glossary
        self._languages = (
            src_lang or (glossary.src_lang if glossary else ""),
            tgt_lang or (glossary.tgt_lang if glossary else ""),
        )
        self._lock = threading.Lock()
        self._last: tuple[object, HuggingFaceBackend] | None = None

    def __call__(
        self,
        model: Any,
        input_ids: Tensor,
        logits_processor: Any,
        stopping_criteria: Any,
        generation_config: Any,
        inputs_tensor: Tensor,
        terms: Sequence[Terms] | None = None,
        banned: Sequence[Iterable[str]] | None = None,
        **model_kwargs: Any,
    ) -> Any:
        """`generate` calls this, with each line of `input_ids` repeated for its beam."""
        config, has_encoder = generation_config, model.config.is_encoder_decoder
        _check(config, [*logits_processor, *stopping_criteria])
        if self._glossary and not has_encoder:
            raise InputError("a glossary needs the source apart from the prompt; give `terms`")
        copies = len(input_ids) // len(inputs_tensor)
        starts = input_ids[::copies]
        sources = _sources(inputs_tensor, model_kwargs.get("attention_mask"), copies)
        opening = _opening(starts, config) if has_encoder else []
        if opening:  # with the language token
            starts = starts.new_tensor(opening).expand(len(starts), -1)
        backend = self._backend(model, config, opening)
        settings = _settings(config, starts.shape[1], given=input_ids.shape[1])
        elides = Language.of(self._languages[1]).elides
        engine = SearchingEngine(backend, replace(settings, elides=elides))
        own_output = PipelineSettings(Splitting.WITH_MARKUP, check=False, nbest=settings.nbest)
        pipeline = Pipeline(engine, own_output, *self._languages, self._glossary)
        lines = zip(
            sources, _for_each(terms, sources, "terms"), _for_each(banned, sources, "banned")
        )
        requests = [self._request(backend, *line, has_encoder) for line in lines]
        return _result(pipeline.translate(requests), starts, engine, config, has_encoder)

    def _backend(self, model: Any, config: Any, opening: Tokens) -> HuggingFaceBackend:
        """The last one is kept, since reading a large vocabulary takes a second."""
        key = model, opening, config.eos_token_id, config.bad_words_ids, config.suppress_tokens
        with self._lock:
            if not self._last or self._last[0] != key:
                direction = Direction(*self._languages, Prompt(PLAIN, "", ""), tuple(opening))
                size = len(model.get_output_embeddings().weight)
                arguments = model.config, config, size, self._tokenizer, direction
                self._last = key, HuggingFaceBackend(general_network(model), *arguments)
            return self._last[1]

    def _request(
        self,
        backend: HuggingFaceBackend,
        source: Tokens,
        terms: Terms,
        banned: Iterable[str],
        is_text: bool,
    ) -> Request:
        text = self._tokenizer.own.decode(source, skip_special_tokens=True) if is_text else None
        return request_of(backend, sentence_of(text, terms, banned), source)


def _check(config: Any, steps: list[Any]) -> None:
    if config.do_sample:
        raise InputError("the search for terms does not sample; give do_sample=False")
    if any(len(words) > 1 for words in config.bad_words_ids or ()):
        raise InputError("give banned phrases as text, in `banned`, and not in `bad_words_ids`")
    for step in steps:
        if not isinstance(step, _HONOURED):
            raise InputError(
                f"the search cannot honour {type(step).__name__}; turn its setting off"
            )


def _sources(inputs: Tensor, mask: Tensor | None, copies: int) -> list[Tokens]:
    """Each line's tokens, without padding."""
    if inputs.is_floating_point():
        raise InputError("the search for terms needs `input_ids`, not embeddings")
    if mask is None:
        return inputs.tolist()
    return [row[kept.bool()].tolist() for row, kept in zip(inputs, mask[::copies])]


def _opening(starts: Tensor, config: Any) -> Tokens:
    opening, *others = starts.tolist()
    if any(other != opening for other in others):
        raise InputError("all lines of a batch must have the same `decoder_input_ids`")
    if len(opening) == 1 and config.forced_bos_token_id is not None:
        opening.append(config.forced_bos_token_id)
    return opening


def _for_each(lists: Sequence[Any] | None, sources: list[Tokens], name: str) -> Sequence[Any]:
    if lists is not None and len(lists) != len(sources):
        raise InputError(f"`{name}` must have a list for each of the {len(sources)} lines")
    return [()] * len(sources) if lists is None else lists


def _settings(config: Any, start_length: int, given: int) -> SearchSettings:
    """`generate`'s lengths count the start of each sequence, of which it gave `given` tokens."""
    least = max(config.min_length or 0, given + (config.min_new_tokens or 0))
    return SearchSettings(
        beam=config.num_beams,
        nbest=config.num_return_sequences,
        min_length=max(least - start_length, 1),
        length_power=config.length_penalty,
        no_repeat=config.no_repeat_ngram_size or 0,
        max_length_margin=max(config.max_length - start_length, 1),
        batch_size=None,
    )


def _result(
    translations: list[Translation],
    starts: Tensor,
    engine: SearchingEngine,
    config: Any,
    has_encoder: bool,
) -> Any:
    """As `generate` gives it. A line with too few different texts has its last one again."""
    vocabulary, count, hypotheses = engine.vocabulary, config.num_return_sequences, []
    for line, translation in enumerate(translations, 1):
        if translation.outcome is not Outcome.TRANSLATED:
            raise InputError(translation.cause, line=line)
        found = list(map(engine.with_tokens, translation.outputs))
        if (token := max(max(each.tokens) for each in found)) >= vocabulary.size:
            raise InputError(
                f"the model has no token for {vocabulary.texts[token]!r}; "
                "`Translator`, which gives text, can write it",
                line=line,
            )
        hypotheses += [found[min(k, len(found) - 1)] for k in range(count)]
    pad = vocabulary.eos if config.pad_token_id is None else config.pad_token_id
    written, _ = padded([list(each.tokens) for each in hypotheses], pad, starts.device)
    sequences = torch.cat((starts.repeat_interleave(count, 0), written), 1)
    if not config.return_dict_in_generate:
        return sequences
    kind = GenerateBeamEncoderDecoderOutput if has_encoder else GenerateBeamDecoderOnlyOutput
    return kind(sequences, torch.tensor([each.score for each in hypotheses], device=starts.device))
