"""The Engine for a chat server: several requests at once, and none of them twice."""

import json
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import override

from ...corpus.cache import Cache, digest
from ...errors import InputError
from ...languages.language import Language
from .. import prompts
from ..engine import Engine, Output, Source
from ..language_codes import LanguagesNeededError
from ..options import Options
from .replies import translation_in
from .server import ChatServer, Messages, RequestError

REQUESTS_AT_ONCE = 8
_TOKENS_A_CHARACTER, _SPARE_TOKENS = 3, 64
_TO_REASON = 8000  # tokens more, if a reply was cut off or was nothing else
_ASK_AGAIN = "That is not right: {}. Reply with the corrected translation only."


class ChatEngine(Engine):
    """A reply that is no translation is an Output with no text."""

    reads_markup = takes_advice = True

    def __init__(self, url: str, options: Options) -> None:
        if not (options.src_lang and options.tgt_lang):
            raise LanguagesNeededError("a server must be told the languages; give -s and -t")
        self._server = ChatServer(url, options.remote_model, options.api_key_env)
        style = prompts.style_for(
            self._server.model, prompts.FOR_CHAT, options.prompt, options.system
        )
        self._prompt = prompts.Prompt(style, options.src_lang, options.tgt_lang)
        self._languages = Language.of(options.src_lang), Language.of(options.tgt_lang)
        self.revision, self.reads_terms = self._server.model, self._prompt.lists_terms
        self.has_spaces = self._languages[1].has_spaces
        self._at_once = options.batch_size or REQUESTS_AT_ONCE
        self._journal: Path | None = None
        self._known: dict[str, str] = {}
        self._unused: set[str] = set()
        self._lock, self._has_answered = threading.Lock(), False

    @override
    def translate(self, sources: Sequence[Source]) -> list[Iterable[Output]]:
        pool = ThreadPoolExecutor(self._at_once)
        try:
            return [[Output(text)] for text in pool.map(self._translation, sources)]
        finally:
            pool.shutdown(cancel_futures=True)  # those under way are paid for, and so are kept

    @override
    @contextmanager
    def resumable(self) -> Iterator[None]:
        """The replies are kept on if some are those of another run, which was interrupted."""
        with suppress(OSError):
            self._journal = Cache().journal(digest(self._server.url, self._server.model))
            for line in self._journal.read_bytes().splitlines():
                with suppress(ValueError):  # it was being written at a kill
                    self._known.update([json.loads(line)])
        journal, self._unused = self._journal, set(self._known)
        try:
            yield
        finally:
            self._journal, self._known = None, {}
        if journal and not self._unused:
            with suppress(OSError):
                journal.unlink()

    def _translation(self, source: Source) -> str:
        messages = self._prompt.messages(self._prompt.fill(source.text, source.terms))
        most_tokens = _TOKENS_A_CHARACTER * len(source.text) + _SPARE_TOKENS
        for reply, faults in source.advice:
            advice = _ASK_AGAIN.format(faults)
            if reply:
                messages += [{"role": "assistant", "content": reply}]
                messages += [{"role": "user", "content": advice}]
            else:
                messages[-1]["content"] = f"{messages[-1]['content']}\n\n({faults}.)"
                most_tokens += _TO_REASON
        return translation_in(self._reply(messages, most_tokens), source.text, self._languages)

    def _reply(self, messages: Messages, most_tokens: int) -> str:
        key = digest(json.dumps(messages))
        if key in self._known:
            self._unused.discard(key)
            return self._known[key]
        try:
            reply = self._server.reply(messages, most_tokens)
        except RequestError:
            if not self._has_answered:  # it would refuse every other too
                raise
            return ""
        with self._lock, suppress(OSError, InputError):
            self._has_answered = True
            if self._journal:
                Cache().append(self._journal, f"\n{json.dumps([key, reply])}".encode())
        return reply
