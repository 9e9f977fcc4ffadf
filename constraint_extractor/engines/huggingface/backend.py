"""The Backend for Hugging Face models, encoder-decoder and decoder-only."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, override

from jinja2 import TemplateError

from ...errors import InputError
from ...records import Term
from ...search.backend import Tokens
from ..backend import TorchBackend, check_length
from ..network import Network
from .families import Direction, takes_language_codes
from .tokens import Tokenizer

_POSITIONS_IF_UNSTATED = 2048  # T5's are relative, and have no end
_STAND_IN = "\ue000"  # for the user's message, to see what a chat template puts around it


class HuggingFaceBackend(TorchBackend):
    """`generation` is the model's `GenerationConfig`, and `size` its number of logits."""

    def __init__(
        self,
        network: Network,
        config: Any,
        generation: Any,
        size: int,
        tokenizer: Tokenizer,
        direction: Direction,
        chat: bool = False,
    ) -> None:
        self._tokenizer, self._opening, self._chat = tokenizer, list(direction.opening), chat
        self._prompt, self._direction = direction.prompt, direction
        self._has_encoder = config.is_encoder_decoder
        positions = getattr(config.get_text_config(), "max_position_embeddings", None)
        self._positions = positions or _POSITIONS_IF_UNSTATED
        self.reads_terms = self._prompt.lists_terms
        self.hidden_tokens = len(self._opening[1:])
        space_at_start = tokenizer.begins_with_space
        if not self._has_encoder:
            space_at_start = not self._as_chat(self._prompt.fill("", ()) or " ")[-1].isspace()
        stops, never = _stops(generation, tokenizer.own), _suppressed(generation)
        stops += [token for token in self._end_of_turn() if token not in stops]
        if not self._has_encoder and tokenizer.own.unk_token_id not in (None, *stops):
            never.append(tokenizer.own.unk_token_id)
        super().__init__(
            network, *tokenizer.vocabulary(size, stops, never, direction.tgt_lang, space_at_start)
        )

    @override
    def encode(self, text: str, terms: Sequence[Term] = ()) -> Tokens:
        text = " ".join(text.splitlines())  # the reply would end at its own first line break
        message, tokenizer = self._prompt.fill(text, terms), self._tokenizer
        if not self._chat:
            return tokenizer.encode(message, markers=not tokenizer.holds_marker(text))
        if not tokenizer.holds_marker(message):
            return tokenizer.encode(self._as_chat(message), framed=False, markers=True)
        before, _, after = self._as_chat(_STAND_IN).partition(_STAND_IN)
        return [
            *tokenizer.encode(before, framed=False, markers=True),
            *tokenizer.encode(message, framed=False),
            *tokenizer.encode(after, framed=False, markers=True),
        ]

    @override
    def max_output_length(self, source: Tokens) -> int:
        if self._has_encoder:
            check_length(source, self._positions)
            return self._positions - len(self._opening)
        check_length(source, self._positions - 1)
        return self._positions - len(source)

    @override
    def split(self, source: Tokens) -> tuple[Tokens, Tokens]:
        return (source, self._opening) if self._has_encoder else (source[:-1], source[-1:])

    def _as_chat(self, message: str) -> str:
        if not self._chat:
            return message
        text = self._rendered(self._messages(message), add_generation_prompt=True)
        # Some templates open the model's reasoning whatever they are told.
        return f"{text.rstrip()}\n\n</think>\n\n" if text.rstrip().endswith("<think>") else text

    def _messages(self, message: str) -> list[dict[str, object]]:
        if not takes_language_codes(self._tokenizer.own):
            return self._prompt.messages(message)
        tags = (
            tag.replace("_", "-") for tag in (self._direction.src_lang, self._direction.tgt_lang)
        )
        codes = dict(zip(("source_lang_code", "target_lang_code"), tags))
        return self._prompt.messages([{"type": "text", "text": message, **codes}])

    def _rendered(self, messages: list[dict[str, object]], **settings: bool) -> str:
        try:
            apply = self._tokenizer.own.apply_chat_template
            return apply(messages, tokenize=False, enable_thinking=False, **settings)
        except TemplateError as error:
            raise InputError(f"its chat template refuses the prompt: {error}") from None

    def _end_of_turn(self) -> Tokens:
        """The special token that the chat template writes after a reply, if it writes one."""
        if not self._chat:
            return []
        reply: dict[str, object] = {"role": "assistant", "content": _STAND_IN}
        with suppress(InputError):
            after = self._rendered([*self._messages("a"), reply]).partition(_STAND_IN)[2].strip()
            first = self._tokenizer.encode(after, framed=False, markers=True)[:1]
            return [token for token in first if token in self._tokenizer.own.added_tokens_decoder]
        return []


def _stops(generation: Any, tokenizer: Any) -> Tokens:
    listed = generation.eos_token_id
    stops = [*(listed if isinstance(listed, list) else [listed]), tokenizer.eos_token_id]
    if not (known := [token for token in dict.fromkeys(stops) if token is not None]):
        raise InputError("the model has no token that ends a text")
    return known


def _suppressed(generation: Any) -> Tokens:
    banned = [words[0] for words in generation.bad_words_ids or () if len(words) == 1]
    return [*banned, *(generation.suppress_tokens or ())]
