"""A chat server on loopback, whose answers are given by a function."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass
class Answer:
    text: str
    finish: str = "stop"
    status: int = 200  # with another, the text is the error's message
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Chat:
    """It keeps the headers and the body of each request for a reply."""

    answer: Callable[[list[dict[str, str]]], Answer | str]
    url: str = ""
    requests: list[tuple[dict[str, str], Any]] = field(default_factory=list)


@contextmanager
def chat_server(answer: Callable[[list[dict[str, str]]], Answer | str]) -> Iterator[Chat]:
    chat = Chat(answer)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self._send(Answer(""), {"object": "list", "data": [{"id": "model"}]})

        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            chat.requests.append(({k.lower(): v for k, v in self.headers.items()}, body))
            given = chat.answer(body["messages"])
            given = Answer(given) if isinstance(given, str) else given
            choice = {"message": {"content": given.text}, "finish_reason": given.finish}
            error = {"error": {"message": given.text}}
            self._send(given, {"choices": [choice]} if given.status == 200 else error)

        def _send(self, answer: Answer, body: object) -> None:
            self.send_response(answer.status)
            for name, value in {"content-type": "application/json", **answer.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_: object, **__: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        chat.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield chat
        finally:
            server.shutdown()
