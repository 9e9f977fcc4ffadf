"""A request's parameters, which may come as JSON, as a form, or in its URL."""

import json
from typing import Any, Self
from urllib.parse import parse_qs

from starlette.requests import Request

from .refusal import Refusal

MOST_TEXT_BYTES, MOST_GLOSSARY_BYTES = 128 << 10, 10 << 20  # of a request's body, as at DeepL


class Parameters:
    """Each is checked as it is taken."""

    def __init__(self, values: object) -> None:
        if not isinstance(values, dict):
            raise Refusal(400, "the parameters must be an object")
        self._values: dict[str, Any] = values

    @classmethod
    async def of(cls, request: Request, most_bytes: int = MOST_TEXT_BYTES) -> Self:
        """A body that is too large is not read to its end."""
        too_large = Refusal(413, f"a request may have at most {most_bytes:,} bytes")
        if int(request.headers.get("content-length", 0)) > most_bytes:
            raise too_large
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > most_bytes:
                raise too_large
        try:
            if body and "json" in request.headers.get("content-type", ""):
                return cls(json.loads(body))
            return cls(parse_qs(f"{request.url.query}&{body.decode()}", keep_blank_values=True))
        except ValueError, RecursionError:
            raise Refusal(400, "the body is neither JSON nor a form in UTF-8") from None

    def texts(self, name: str) -> list[str]:
        """All the values of one that may be repeated."""
        value = self._values.get(name)
        values = value if isinstance(value, list) else [] if value is None else [value]
        if not all(isinstance(each, str) and not _has_surrogate(each) for each in values):
            raise Refusal(400, f"{name} must be text")
        return values

    def text(self, name: str, default: str | None = None) -> str:
        """It is required unless it has a default."""
        value = next(iter(self.texts(name)), "") or default
        if value is None:
            raise Refusal(400, f"{name} is missing")
        return value

    def part(self, name: str) -> Parameters:
        """An object in JSON, which may be left out."""
        return Parameters(self._values.get(name) or {})

    def objects(self, name: str) -> list[Parameters]:
        """A list of objects in JSON."""
        value = self._values.get(name) or []
        return list(map(Parameters, value if isinstance(value, list) else [None]))


def _has_surrogate(text: str) -> bool:
    return any("\ud800" <= character <= "\udfff" for character in set(text))
