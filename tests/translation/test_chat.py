"""A chat server as the engine, played by a server on loopback."""

import os
import shutil
import subprocess
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

pytest.importorskip("openai")

from constraint_extractor import InputError, Term, Translator, cli
from eval.chat_server import Answer, chat_server

EN_DE = ("-s", "en", "-t", "de")
SOURCE, RIGHT, WRONG = "Open the valve.", "Öffnen Sie das Ventil.", "Öffnen Sie den Hahn."
KEY = "sk-very-secret"


def in_turn(*answers):
    """The last is given for ever."""
    left = list(answers)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


@pytest.fixture
def translate(write, capfd):
    """Gives the status, the output's lines and the messages."""

    def command(chat, lines, *flags):
        glossary = write("terms.tsv", "en\tde\nvalve\tVentil\npump\tPumpe\n")
        source = write("source.en", "".join(f"{line}\n" for line in lines))
        arguments = ["translate", chat.url, *EN_DE, "--glossary", glossary, "--src", source, *flags]
        status = cli.main(list(map(str, arguments)))
        out, err = capfd.readouterr()
        return status, out.split("\n")[:-1], err

    return command


def test_it_is_shown_its_own_terms_and_asked_again_with_its_faults(translate):
    with chat_server(in_turn(WRONG, RIGHT)) as chat:
        assert translate(chat, [SOURCE])[:2] == (0, [RIGHT])
    first, second = (body["messages"] for _, body in chat.requests)
    assert "valve = Ventil" in first[0]["content"] and "Pumpe" not in first[0]["content"]
    assert second[1]["content"] == WRONG and "'valve' must be 'Ventil'" in second[2]["content"]


def test_the_best_reply_is_written_and_reported(translate):
    with chat_server(in_turn(WRONG, "")) as chat:
        status, lines, messages = translate(chat, [SOURCE])
    assert (status, lines) == (3, [WRONG]) and "Ventil" in messages


def test_a_local_model_puts_in_what_is_missing(translate, t5):
    t5("de")
    with chat_server(in_turn(WRONG)) as chat:
        assert translate(chat, [SOURCE], "--fix-with", "google-t5/t5-small")[:2] == (0, [RIGHT])


@pytest.mark.parametrize(
    "bad",
    [
        Answer("Öffnen Sie das Ventil", finish="length"),
        Answer(RIGHT, finish="content_filter"),
        "",
        "I'm sorry, but I can't help with that Ventil.",
        f"Sure! Here is the translation: {RIGHT}",
        f"{RIGHT}\n\nI hope that this helps.",
        f"{RIGHT} (Note: Ventil is the term.)",
        f"<think>{RIGHT}",
    ],
)
def test_what_is_no_translation_is_never_written(translate, bad):
    with chat_server(in_turn(bad)) as chat:
        assert translate(chat, [SOURCE])[:2] == (3, [""])
    with chat_server(in_turn(bad, RIGHT)) as chat:
        assert translate(chat, [SOURCE])[:2] == (0, [RIGHT])


@pytest.mark.parametrize("reply", [f"<think>Hahn?</think>\n{RIGHT}", f'"{RIGHT}"'])
def test_reasoning_and_quotes_are_taken_off(translate, reply):
    with chat_server(in_turn(reply)) as chat:
        assert translate(chat, [SOURCE])[:2] == (0, [RIGHT])


@pytest.mark.parametrize(
    ("source", "wrong", "right"),
    [
        ("Take 50 mg daily.", "Nehmen Sie täglich 5 mg.", "Nehmen Sie täglich 50 mg."),
        ("Open <b>{name}</b> now.", "Jetzt {Name} öffnen.", "Jetzt <b>{name}</b> öffnen."),
    ],
)
def test_a_wrong_quantity_or_tag_is_asked_for_again_or_fails(translate, source, wrong, right):
    with chat_server(in_turn(wrong, right)) as chat:
        assert translate(chat, [source])[:2] == (0, [right])
    with chat_server(in_turn(wrong)) as chat:
        assert translate(chat, [source])[:2] == (3, [""])


def test_a_lost_tag_is_not_called_a_number(translate):
    with chat_server(in_turn("Klicken Sie jetzt auf Speichern.")) as chat:
        status, _, messages = translate(chat, ["Click <b>Save</b> now."])
    assert status == 3 and "<b>" in messages and "numbers" not in messages


def test_retry_after_is_honoured(translate):
    times, answer = [], in_turn(Answer("wait", status=429, headers={"Retry-After": "1"}), RIGHT)
    with chat_server(lambda messages: times.append(time.monotonic()) or answer(messages)) as chat:
        assert translate(chat, [SOURCE])[:2] == (0, [RIGHT])
    assert times[1] - times[0] >= 1


def test_only_the_named_key_is_sent_and_it_is_never_shown(translate, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "not-for-this-server")
    monkeypatch.setenv("MY_KEY", KEY)
    with chat_server(in_turn(RIGHT, Answer(f"no credit on {KEY}", status=402))) as chat:
        translate(chat, [SOURCE])
        status, _, messages = translate(chat, [SOURCE], "--api-key-env", "MY_KEY")
    without, with_key = (headers for headers, _ in chat.requests)
    assert "authorization" not in without and with_key["authorization"] == f"Bearer {KEY}"
    assert "not-for-this-server" not in str(chat.requests)
    assert status == 1 and "402: no credit" in messages and KEY not in messages
    cached = Path(os.environ["CONSTRAINT_EXTRACTOR_CACHE"]).rglob("*")
    assert not any(KEY.encode() in file.read_bytes() for file in cached if file.is_file())


def test_a_redirect_is_not_followed(translate):
    with chat_server(in_turn(RIGHT)) as other:
        moved = Answer("", status=307, headers={"Location": f"{other.url}/chat/completions"})
        with chat_server(in_turn(moved)) as chat:
            assert translate(chat, [SOURCE])[0] == 1
    assert not other.requests


def test_a_finished_segment_is_not_paid_for_twice(translate):
    lines = [f"Open valve {k}." for k in range(2, 8)]

    def answer(messages):
        return f"Öffnen Sie Ventil {messages[0]['content'][-2]}."

    def failing(messages):
        return Answer("gone", status=404) if "valve 6" in str(messages) else answer(messages)

    with chat_server(failing) as chat:
        assert translate(chat, lines, "--batch-size", 1)[0] == 1
        chat.answer, chat.requests = answer, []
        status, found, _ = translate(chat, lines, "--batch-size", 1)
    assert (status, found) == (0, [f"Öffnen Sie Ventil {k}." for k in range(2, 8)])
    assert not any(f"valve {k}" in str(chat.requests) for k in range(2, 6))


def test_a_server_that_is_gone_is_told_in_one_line():
    with chat_server(in_turn(RIGHT)) as chat:
        pass
    with pytest.raises(InputError, match="v1: the server does not answer$"):
        Translator(chat.url, *EN_DE)


@pytest.mark.parametrize(
    ("model", "tag", "expected"),
    [
        ("any", "pt-BR", "into Brazilian Portuguese"),
        ("any", "es-419", "into Latin American Spanish"),
        ("any", "sr-Latn", "into Serbian (Latin)"),
        ("tencent/Hy-MT2-1.8B", "de", "translations:\nvalve translates to Ventil\n"),
        ("LFM2-350M-ENJP-MT", "ja", "Translate to Japanese."),
    ],
)
def test_the_prompt_suits_the_model_and_the_language(model, tag, expected):
    with chat_server(in_turn(RIGHT)) as chat:
        translator = Translator(chat.url, "-s", "en", "-t", tag, "--remote-model", model)
        translator.translate(SOURCE, [Term("valve", "Ventil")])
    assert expected in chat.requests[0][1]["messages"][0]["content"]


@pytest.mark.skipif(
    not (shutil.which("llama-server") and os.environ.get("SMOLLM2_GGUF")),
    reason="it needs llama-server on PATH, and SmolLM2-360M-Instruct as the file $SMOLLM2_GGUF",
)
def test_a_real_server(translate):
    command = ["llama-server", "-m", os.environ["SMOLLM2_GGUF"], "--port", "0", "-c", "2048"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stderr if "listening on" in line).split()[-1]
            threading.Thread(target=server.stderr.read, daemon=True).start()
            status, (line,), _ = translate(SimpleNamespace(url=url), ["The pump is old."])
        finally:
            server.kill()
    assert "Pumpe" in line and status == 0
