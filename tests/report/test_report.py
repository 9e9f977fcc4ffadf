"""The report, in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from constraint_extractor import Entry, Glossary, write_report

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), ""
)
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --virtual-time-budget=5000 --dump-dom""".split()
PRELUDE = """
const one = query => document.querySelector(query);
const all = query => [...document.querySelectorAll(query)].map(node => node.textContent);
const search = (id, text) => { one(`#${id} input`).value = text; one(`#${id} input`).oninput(); };
const choose = (id, label) => {
  const menu = one(`#${id} select`);
  menu.selectedIndex = [...menu.options].findIndex(option => option.text.startsWith(label));
  menu.onchange();
};"""


def evaluate(page, script, width=1200):
    """What `script` returns in the loaded page, which is shown in a frame of that width."""
    if not BROWSER:
        pytest.skip("Chromium is not on PATH")
    probe = f"""<script>onpageshow = () => {{ {PRELUDE}
        const result = (() => {{ try {{ {script} }} catch (error) {{ return String(error); }} }})();
        if (result !== undefined) parent.postMessage(JSON.stringify(result), "*"); }};</script>"""
    page.with_name("probed.html").write_text(page.read_text() + probe)
    frame = page.with_name("frame.html")
    frame.write_text(
        "<meta charset=utf-8><script>onmessage = event => document.title = event.data</script>"
        f"<iframe src=probed.html width={width} height=800></iframe>"
    )
    flags = ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={page.parent / 'profile'}"]
    command = [BROWSER, *FLAGS, *flags, frame.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))


def test_a_large_glossary_on_a_telephone(tmp_path):
    hostile = "</script><script>document.body.remove()</script> $data"
    example = {"example_src": "山の上の寺。" * 30, "example_tgt": "A temple on a hill. " * 30}
    entries = [
        Entry("式", hostile),
        *(Entry(f"山{k}", f"word {k}", False, k, 0.5, 1.0, 1.0) for k in range(10_000)),
        Entry("山", "mountain", False, 9, 0.9, 0.6, 0.6, **example),
        Entry("山", "Mt.", False, 3, 0.9, 0.05, 0.05),
        Entry("山", "hill", banned=True),
    ]
    glossary = Glossary("ja", "en", entries)
    write_report(tmp_path / "r.html", "<b>", glossary=glossary, examples=True)
    script = """const seen = {headings: all("h1, h2"), first: all("td")[1], lang: one("td").lang};
        search("glossary", "WORD 499"); seen.count = all(".count");
        search("glossary", " 山　"); seen.exact = all("td:first-child").slice(0, 4);
        search("glossary", "mountain"); seen.whole = all("td:nth-child(2), td.status");
        seen.fits = one("tbody tr").offsetHeight < 100 && one("html").scrollWidth <= innerWidth;
        const button = document.querySelectorAll("th button")[2];
        search("glossary", ""); button.focus(); button.click();
        seen.sorted = [all("td")[0], document.activeElement === button];
        return seen;"""
    assert evaluate(tmp_path / "r.html", script, width=390) == {
        "headings": ["<b>", "Glossary"],
        "first": hostile,
        "lang": "ja",
        "sorted": ["山9999", True],
        "count": ["1–11 of 11"],
        "exact": ["山", "山", "山", "山0"],
        "whole": ["mountain", "enforced", "Mt.", "suggested", "hill", "forbidden"],
        "fits": True,
    }


def test_every_part_of_a_model_s_report(run, sample, model, write, tmp_path):
    folder, missing = sample.folder, tmp_path / "missing.json"
    system = write("out", (folder / "test.en").read_text().replace("valve", "tap"))
    found = json.loads("".join(run("missing-words", *sample.test, "--hyp", system, "--json")))
    pair = found["alignments"][0]
    weights = [[0.5] * (len(pair["src"]) + 1) for _ in pair["tgt"]]
    found["attention"] = {
        "measures": {"movement": {"missing": 0.5, "other": 0.25, "difference": [0.2, 0.3]}},
        "pictures": [{"pair": pair, "left_to_right": weights, "right_to_left": weights}],
    }
    missing.write_text(json.dumps(found))
    flags = ["--src", folder / "test.ja", "--ref", folder / "test.en", "--hyp", f"tap={system}"]
    run("report", "--model", model, *flags, "--missing-words", missing, "-o", tmp_path / "r.html")
    script = """choose("sentences", "Terms missed by tap");
        const square = getComputedStyle(one("#attention .map td"));
        return {headings: all("h2"), missed: all(".sentence .missed"), marked: all(".sentence mark"),
          ticks: [...document.querySelectorAll("svg")].map(plot => [...plot.querySelectorAll(".y")].map(tick => +tick.textContent)),
          attention: all("#attention table:not(.map) td"), printed: square.webkitPrintColorAdjust,
          ters: one("main").innerText.match(/^TER\\b/gm).length};"""
    seen = evaluate(tmp_path / "r.html", script)
    sections = "Scores, Sentences, Glossary, Term model, Missing words, Alignments, Attention"
    assert ", ".join(seen["headings"]) == sections
    assert len(seen["missed"]) >= 10 and all("valve" in text for text in seen["missed"])
    assert any({ja, en} <= set(seen["marked"]) for ja, en in VALVES)
    assert len(seen["ticks"]) == 2
    assert all(ticks == sorted(set(ticks)) and ticks[-1] <= 100 for ticks in seen["ticks"])
    assert seen["attention"] == ["movement", "0.500", "0.250", "[0.200, 0.300]"]
    assert (seen["printed"], seen["ters"]) == ("exact", 1)


VALVES = [("安全弁", "safety valve"), ("電磁弁", "solenoid valve")]
GLOSSARY = "en\tde\tstatus\nvalve\tVentil\t\nvalve\tHahn\tforbidden\npump\tPumpe\t\n"


def test_two_systems_are_compared_and_back_keeps_the_filter(run, write, tmp_path):
    source = write("en", "Open the valves.\nStop the pump.\nWait.\n")
    old = write("old", "𠮷 Öffne die Ventile.\nStoppe die Maschine.\nWarte.\n")
    new = write("new", "𠮷 Öffne den Hahn.\nStoppe die Pumpe.\nWarte.\n")
    given = write("given.tsv", "x\nx\tPumpe\nx\n")
    flags = ["--glossary", write("g.tsv", GLOSSARY), "--src", source, "--given", f"new={given}"]
    run("report", *flags, "--hyp", f"old={old}", f"new={new}", "-o", tmp_path / "r.html")
    write("away.html", "<script>onload = () => setTimeout(() => history.back(), 10)</script>")
    script = """if (!window.name) {
          window.name = "has left"; choose("sentences", "new lost a term");
          setTimeout(() => location = "away.html", 10); return;
        }
        const seen = {filter: one("#sentences select").selectedOptions[0].text, count: all("#sentences .count"),
          changed: all(".sentence u").join(""), badges: all(".sentence .badge"), marked: all(".sentence mark.forbidden"),
          forbidden: all("#scores tbody tr:nth-child(2) td > :first-child"), findings: all(".finding > div:first-child small")};
        choose("sentences", "new differs"); seen.differ = all("#sentences .count");
        search("sentences", "pump "); seen.terms = all(".sentence .word");
        return seen;"""
    assert evaluate(tmp_path / "r.html", script) == {
        "filter": "new lost a term (1)",
        "count": ["1–1 of 1"],
        "changed": "die Ventileden Hahn",
        "badges": ["missed: Ventil", "forbidden: Hahn"],
        "marked": ["Hahn"],
        "forbidden": ["0", "1", "+1"],
        "findings": ["old:2", "new:1", "new:1"],
        "differ": ["1–2 of 2"],
        "terms": ["pump → Pumpe", "Pumpe"],
    }


def test_the_findings_of_a_folder(run, write, tmp_path):
    (tmp_path / "po").mkdir()
    header = 'msgid ""\nmsgstr "Language: de\\n"\n\n'
    write("po/a.po", header + 'msgid "Open the valve"\nmsgstr "Ventil und Hahn öffnen"\n')
    write("po/b.po", header + 'msgid "Stop <b>pump</b> %s"\nmsgstr "<b>Pumpe</b> stoppen"\n')
    flags = ["--glossary", write("g.tsv", GLOSSARY), "--corpus", tmp_path / "po"]
    run("report", *flags, "-o", tmp_path / "r.html")
    script = """const kinds = all(".finding .badge"); choose("findings", "markup");
        return [all("h2"), kinds, all(".finding [lang=de]"), all(".finding small")[0]];"""
    *seen, place = evaluate(tmp_path / "r.html", script)
    assert seen == [["Findings", "Glossary"], ["forbidden", "markup"], ["<b>Pumpe</b> stoppen"]]
    assert "b.po:" in place


def test_the_sort_outlasts_a_search_and_back(write, tmp_path):
    example = {"example_src": "https://example.org/" + "a" * 400, "example_tgt": "x"}
    entries = [Entry(src, "x", False, count, **example) for src, count in (("a", 1), ("ab", 5))]
    write_report(tmp_path / "r.html", glossary=Glossary("en", "de", entries), examples=True)
    write("away.html", "<script>onload = () => setTimeout(() => history.back(), 10)</script>")
    script = """if (!window.name) {
          window.name = "has left"; document.querySelectorAll("th button")[2].click();
          search("glossary", "a"); setTimeout(() => location = "away.html", 10); return;
        }
        return [all("td:first-child"), one("html").scrollWidth <= innerWidth];"""
    assert evaluate(tmp_path / "r.html", script) == [["ab", "a"], True]


def test_findings_are_counted_as_the_scores_count_and_lead_to_their_sentence(run, write, tmp_path):
    source = write("en", "Wait.\n" * 30 + "A valve and a valve.\nTake 2 pumps.\n")
    output = write("de", "Warte.\n" * 30 + "Ein Hahn und ein Hahn.\nNimm 3 Geräte.\n")
    flags = ["--glossary", write("g.tsv", GLOSSARY), "--src", source, "--hyp", f"mt={output}"]
    run("report", *flags, "-o", tmp_path / "r.html")
    script = """const menus = document.querySelectorAll("#findings select");
        const options = menu => [...menu.options].map(option => option.text);
        const seen = {kinds: options(menus[0]), sentences: options(one("#sentences select")).slice(2)};
        menus[1].selectedIndex = 2; menus[1].onchange();
        seen.forPump = [menus[1].selectedOptions[0].text, ...options(menus[0])];
        one(".finding a").click();
        seen.chosen = one(".chosen small").textContent;
        one("#sentences .below button").click();
        return {...seen, page: all("#sentences .count")};"""
    assert evaluate(tmp_path / "r.html", script) == {
        "kinds": ["All kinds (6)", "missing (3)", "forbidden (2)", "number (1)"],
        "sentences": [
            "Terms missed by mt (3 in 2 sentences)",
            "Forbidden terms used by mt (2 in 1 sentence)",
        ],
        "forPump": ["pump (1)", "All kinds (1)", "missing (1)", "forbidden (0)", "number (0)"],
        "chosen": "32. source",
        "page": ["21–30 of 32"],
    }


def test_the_changes_of_fix(run, write, tmp_path):
    glossary = write("g.tsv", "en\tja\tstatus\nvolume\tボリューム\t\nvolume\t音量\tforbidden\n")
    text = ["--src", write("en", "A volume\n"), "--tgt", write("ja", "その音量\n")]
    run("fix", "--glossary", glossary, *text, "--changes", tmp_path / "c.xlsx")
    run("report", "--changes", tmp_path / "c.xlsx", "-o", tmp_path / "r.html")
    seen = evaluate(tmp_path / "r.html", 'return [all("h2"), all(".finding u")];')
    assert seen == [["Changes"], ["音量", "ボリューム"]]


def test_training_sentences_are_there_only_if_asked_for(run, sample, model, tmp_path):
    run("missing-words", *sample.train, "--json", "-o", tmp_path / "missing.json")
    run("glossary", model, "-o", tmp_path / "g.tsv")
    drawn = json.loads((tmp_path / "missing.json").read_text())["alignments"][0]["src"]
    private = [sentence.src for sentence in sample.sentences]
    private.append(json.dumps(drawn, ensure_ascii=False, separators=(",", ":")))
    for flags in (
        ["--model", model],
        ["--glossary", tmp_path / "g.tsv"],
        ["--missing-words", tmp_path / "missing.json"],
    ):
        plain, asked = ("".join(run("report", *flags, *more)) for more in ([], ["--examples"]))
        assert not any(text in plain for text in private)
        assert any(text in asked for text in private)
