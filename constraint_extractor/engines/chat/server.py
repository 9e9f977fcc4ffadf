"""Asking the server, through OpenAI's own client. Nothing goes anywhere but to its URL."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import openai

from ...errors import InputError, ServerError

Messages = list[dict[str, object]]
_RETRIES = 4
_SECONDS_TO_CONNECT, _SECONDS_TO_REPLY = 10.0, 300.0
_NO_KEY = "none"  # the client insists on one
_HEADERS = frozenset("host accept accept-encoding content-type content-length user-agent".split())
_OF_THIS_REQUEST = (400, 413, 422)  # such as a text that is too long for the model
_LONGEST_REASON, _MODELS_SHOWN = 200, 8


class RequestError(InputError):
    """The server refuses one request, and may take others."""


class ChatServer:
    """`key_variable` names the variable of the environment that holds its key, if it needs one."""

    def __init__(self, url: str, model: str, key_variable: str) -> None:
        parts = urlsplit(url)
        if parts.username or parts.password or parts.query:
            raise InputError("the URL may hold no password and no query; use --api-key-env")
        self._key = os.environ.get(key_variable, "").strip() if key_variable else ""
        if key_variable and not (self._key and self._key.isascii() and self._key.isprintable()):
            raise InputError("the variable that --api-key-env names is not set, or holds no key")
        self.url = url.rstrip("/").removesuffix("/chat/completions") + "/v1" * (len(parts.path) < 2)
        transport = openai.DefaultHttpxClient(
            trust_env=False, follow_redirects=False, event_hooks={"request": [self._own_headers]}
        )
        self._client = openai.OpenAI(
            base_url=self.url,
            api_key=_NO_KEY,
            max_retries=_RETRIES,
            timeout=openai.Timeout(_SECONDS_TO_REPLY, connect=_SECONDS_TO_CONNECT),
            http_client=transport,
        )
        self.model = model or self._only_model()
        self._settings: dict[str, Any] = {"temperature": 0}

    def reply(self, messages: Messages, most_tokens: int) -> str:
        """The model's answer; nothing if that was cut off or refused."""
        settings = self._settings and {**self._settings, "max_tokens": most_tokens}
        with self._in_one_line():
            try:
                choice = self._choice(messages, settings)
            except openai.BadRequestError as error:
                if error.param not in settings:
                    raise
                self._settings = {}  # a model that reasons takes neither
                choice = self._choice(messages, {})
            is_whole = choice.finish_reason in ("stop", "eos", None)
            return (choice.message.content or "") if is_whole else ""

    def _choice(self, messages: Any, settings: dict[str, Any]) -> Any:
        create = self._client.chat.completions.create
        return create(model=self.model, messages=messages, **settings).choices[0]

    def _only_model(self) -> str:
        with self._in_one_line():
            names = [model.id for model in self._client.with_options(max_retries=1).models.list()]
        if len(names) != 1:
            listed = ", ".join(names[:_MODELS_SHOWN]) or "none"
            raise InputError(f"choose a model with --remote-model; it has {listed}", self.url)
        return names[0]

    def _own_headers(self, request: Any) -> None:
        """The client adds whatever OpenAI's own variables hold, which is not for this server."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    @contextmanager
    def _in_one_line(self) -> Iterator[None]:
        """A server may repeat the key in its complaint."""
        try:
            yield
        except openai.APIStatusError as error:
            body = error.body
            said = " ".join(str(body.get("message", "") if isinstance(body, dict) else "").split())
            said = (said.replace(self._key, "…") if self._key else said)[:_LONGEST_REASON]
            if error.status_code in (401, 403):
                said = "it wants another key; name the variable that holds one with --api-key-env"
            kind = RequestError if error.status_code in _OF_THIS_REQUEST else ServerError
            reason = f"the server answered {error.status_code}" + (f": {said}" if said else "")
            raise kind(reason, self.url) from None
        except openai.APIConnectionError:
            raise ServerError("the server does not answer", self.url) from None
        except openai.APIError, AttributeError, IndexError, TypeError, ValueError:
            raise ServerError("its answer is not that of a chat server", self.url) from None
