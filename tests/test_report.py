"""The report, in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from constraint_extractor import Entry, Glossary, write_report

BROWSER = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
pytestmark = pytest.mark.skipif(not BROWSER, reason="Chromium is not on PATH")
PRELUDE = """const all = query => [...document.querySelectorAll(query)].map(node => node.textContent);
const set = (query, value, event) => { const node = document.querySelector(query); node.value = value; node[event](); };"""


def evaluate(page, script):
    """What `script` returns in the loaded page."""
    probe = f"<script>{PRELUDE} document.title = JSON.stringify((() => {{ {script} }})());</script>"
    page.write_text(page.read_text() + probe)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom".split()
    flags += ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={page.parent / 'profile'}"]
    dom = subprocess.run(
        [BROWSER, *flags, page.as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))


def test_a_large_glossary_with_markup_in_it(tmp_path):
    hostile = "</script><script>document.body.remove()</script> $data"
    entries = [
        Entry("式", hostile),
        *(Entry(f"語{k}", f"word {k}", False, k, 0.5, 1.0, 1.0) for k in range(50_000)),
    ]
    write_report(tmp_path / "r.html", "<b>", glossary=Glossary("ja", "en", entries))
    script = """const first = all('td')[1], rows = all('tbody tr').length;
        document.querySelectorAll('th button')[2].click(); const top = all('td')[0];
        set('input', 'WORD 4999', 'oninput');
        return [all('h1, h2'), first, rows, top, all('.count'), document.querySelector('td').lang];"""
    assert evaluate(tmp_path / "r.html", script) == [
        ["<b>", "Glossary"],
        hostile,
        20,
        "語49999",
        ["1–11 of 11"],
        "ja",
    ]


def test_every_part(run, sample, model, write, tmp_path):
    folder = sample.folder
    system = write("out", (folder / "test.en").read_text().replace("valve", "tap"))
    run("missing-words", *sample.test, "--hyp", system, "--json", "-o", tmp_path / "missing.json")
    flags = [
        "--src",
        folder / "test.ja",
        "--ref",
        folder / "test.en",
        "--hyp",
        f"tap={system}",
        "--missing-words",
        tmp_path / "missing.json",
    ]
    run("report", "--model", model, *flags, "-o", tmp_path / "r.html")
    script = "set('select', 2, 'onchange'); return [all('h2'), all('.sentence .missed'), all('.sentence mark'), all('svg').length];"
    headings, missed, marked, plots = evaluate(tmp_path / "r.html", script)
    assert headings == [
        "Scores",
        "Sentences",
        "Glossary",
        "Term model",
        "Missing words",
        "Alignments",
    ]
    assert len(missed) >= 10 and all("valve" in text for text in missed) and plots == 2
    assert {"安全弁", "safety valve"} <= set(marked) or {"電磁弁", "solenoid valve"} <= set(marked)
