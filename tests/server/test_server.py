"""`serve`, through DeepL's own client. Its engine is a chat server that goes word by word."""

import http.client
import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

pytest.importorskip("deepl")
pytest.importorskip("starlette")

import deepl

from constraint_extractor.server.batching import MOST_WAITING
from constraint_extractor.server.parameters import MOST_TEXT_BYTES
from eval.chat_server import chat_server

pytestmark = pytest.mark.filterwarnings("ignore:glossary is deprecated")
WORDS = {"Open": "Öffne", "the": "das", "valve": "Rohr", "now": "jetzt", "confidential": ""}
SOURCE = "Open the valve now."
is_free = threading.Event()
is_free.set()


def word_by_word(messages):
    is_free.wait()
    asked, _, source = messages[0]["content"].partition("\n\n")
    words = {**WORDS, **dict(re.findall(r"(\w+) = (\w+)", asked))}
    return (
        "" if "confidential" in source else re.sub(r"\w+", lambda m: words.get(m[0], m[0]), source)
    )


@contextmanager
def serving(folder, *flags, **more):
    with chat_server(word_by_word) as chat:
        command = [sys.executable, "-m", "constraint_extractor", "serve", chat.url, *flags]
        command += ["-s", "en", "-t", "de", "--port", "0", "--data-dir", folder]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **more) as process:
            try:
                url = next(line for line in process.stderr if "listening" in line).split()[-1]
                server = SimpleNamespace(url=url, client=deepl.DeepLClient("k", server_url=url))
                yield server
            finally:
                process.kill()
            server.log = process.stderr.read()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as running:
        yield running


def post(server, body, path="/v2/translate", **headers):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    text = body if isinstance(body, str) else json.dumps(body)
    connection.request("POST", path, text, {"Content-Type": "application/json", **headers})
    response = connection.getresponse()
    answer = json.loads(response.read())
    connection.close()
    return response.status, answer


def translated(server, text, **options):
    return server.client.translate_text(text, source_lang="EN", target_lang="DE", **options).text


def test_translation_and_languages(server):
    assert translated(server, SOURCE) == "Öffne das Rohr jetzt."
    assert [each.code for each in server.client.get_source_languages()] == ["EN"]
    assert [each.name for each in server.client.get_target_languages()] == ["German"]
    assert server.client.get_glossary_languages()[0].target_lang == "de"
    assert server.client.get_usage().character.count >= len(SOURCE)


def test_each_request_chooses_its_glossary_and_gives_what_it_would_alone(server):
    targets = ["Ventil", "Sperrventil", "Absperrorgan"]
    glossaries = [server.client.create_glossary(t, "EN", "DE", {"valve": t}) for t in targets]
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda g: translated(server, SOURCE, glossary=g), [*glossaries, None] * 2)
    assert list(found) == [f"Öffne das {target} jetzt." for target in [*targets, "Rohr"]] * 2
    assert server.client.get_glossary_entries(glossaries[0]) == {"valve": "Ventil"}
    server.client.delete_glossary(glossaries[0])
    with pytest.raises(deepl.NotFoundException):
        server.client.get_glossary(glossaries[0].glossary_id)


def test_a_glossary_of_v3_can_be_changed(server):
    client, entries = server.client, deepl.MultilingualGlossaryDictionaryEntries
    both = [entries("EN", "DE", {"valve": "Ventil"}), entries("EN", "FR", {"valve": "vanne"})]
    name = client.create_multilingual_glossary("both", both).glossary_id
    assert translated(server, SOURCE, glossary=name) == "Öffne das Ventil jetzt."
    chosen = deepl.TranslationCustomizations(glossary_ids=[name])
    assert translated(server, SOURCE, customizations=chosen) == "Öffne das Ventil jetzt."
    client.replace_multilingual_glossary_dictionary(name, entries("EN", "DE", {"valve": "Tor"}))
    assert translated(server, SOURCE, glossary=name) == "Öffne das Tor jetzt."
    client.update_multilingual_glossary_dictionary(name, entries("EN", "DE", {"pump": "Pumpe"}))
    found = client.get_multilingual_glossary_dictionary_entries(name, "EN", "DE")
    assert found.entries == {"valve": "Tor", "pump": "Pumpe"}
    client.delete_multilingual_glossary_dictionary(name, source_lang="EN", target_lang="FR")
    assert len(client.get_multilingual_glossary(name).dictionaries) == 1
    assert name in [each.glossary_id for each in client.list_multilingual_glossaries()]


def test_a_request_as_weblate_makes_it(server):
    text = 'Open <x id="5"></x> &amp; the valve &#x27;now&#x27;.'
    body = {"text": [text], "source_lang": "EN", "target_lang": "DE", "formality": "default"}
    status, answer = post(server, {**body, "tag_handling": "xml", "ignore_tags": ["x"]})
    assert status == 200
    assert answer["translations"][0]["text"] == """Öffne <x id="5"></x> &amp; das Rohr 'jetzt'."""


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        ({"text": [SOURCE]}, {}, 400),
        ({"text": [1], "target_lang": "DE"}, {}, 400),
        ({"text": [SOURCE], "target_lang": "FR"}, {}, 400),
        ("[", {}, 400),
        ({"text": [SOURCE], "target_lang": "DE", "glossary_id": "../x"}, {}, 404),
        ({"text": ["a"] * 51, "target_lang": "DE"}, {}, 413),
        ("", {"Content-Length": str(MOST_TEXT_BYTES + 1)}, 413),
        ({"text": ["This is confidential."], "target_lang": "DE"}, {}, 422),
        ({"text": [SOURCE], "target_lang": "DE"}, {"Origin": "http://page.example"}, 403),
        ({"text": [SOURCE], "target_lang": "DE"}, {"Host": "page.example"}, 403),
    ],
)
def test_refusals(server, body, headers, status):
    found, answer = post(server, body, **headers)
    assert found == status and answer["message"]


def test_a_full_queue_is_refused_at_once(server):
    size = 100_000
    body = {"text": [SOURCE + " " * (size - len(SOURCE))], "target_lang": "DE"}
    count, statuses = MOST_WAITING // size + 2, []

    def ask(_):
        statuses.append(post(server, body)[0])
        is_free.set()

    is_free.clear()
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(ask, range(count)))
    assert statuses == [429] + [200] * (count - 1)


def test_glossaries_survive_a_kill_and_a_key_is_required(tmp_path, monkeypatch):
    with serving(tmp_path) as first:
        glossary = first.client.create_glossary("mine", "EN", "DE", {"valve": "Ventil"})
        post(first, {"text": ["This is confidential."], "target_lang": "DE"})
    assert "confidential" not in first.log
    monkeypatch.setenv("SERVER_KEY", "k")
    with serving(tmp_path, "--api-key-env", "SERVER_KEY") as second:
        assert translated(second, SOURCE, glossary=glossary) == "Öffne das Ventil jetzt."
        with pytest.raises(deepl.AuthorizationException):
            deepl.DeepLClient("other", server_url=second.url).get_usage()


def test_no_other_address_is_served_without_a_key(run):
    assert "give a key" in run("serve", "model", "--host", "0.0.0.0", fails=True)
