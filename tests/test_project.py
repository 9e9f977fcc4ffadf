"""The demo, the tutorial, and the shape of the code."""

import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import constraint_extractor
from constraint_extractor.cli import COMMANDS
from constraint_extractor.engines.fairseq import launch
from constraint_extractor.formats.writing import write_lines

ROOT = Path(__file__).parent.parent


def test_demo(run, tmp_path):
    pytest.importorskip("fairseq")
    rows = {
        cells[0]: cells[1:]
        for line in run("demo", "-o", tmp_path / "demo")
        if (cells := line.replace("|", " ").split())
    }
    plain, constrained = map(float, rows["term_recall"])
    assert plain < constrained > 90 and (tmp_path / "demo" / "report.html").stat().st_size > 10_000


def test_the_tutorial_s_commands(sample, tmp_path):
    pytest.importorskip("fairseq")
    for name in ("train.ja", "train.en", "test.ja", "test.en"):
        shutil.copy(sample.folder / name, tmp_path)
    terms = dict.fromkeys(f"{t.src},{t.tgt}\n" for s in sample.sentences[:60] for t in s.terms)
    (tmp_path / "my-terms.csv").write_text("ja,en\n" + "".join(terms))
    script = "\n".join(
        re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text(), re.DOTALL)
    )
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (
        len((tmp_path / "constrained.en").read_text().splitlines()) == 100
        and (tmp_path / "report.html").exists()
    )


@pytest.mark.parametrize("command", [["demo"], ["translate", "."]])
def test_without_fairseq_the_message_says_how_to_get_it(run, monkeypatch, command):
    monkeypatch.setattr(launch, "find_spec", lambda name: None)
    assert ".[fairseq]" in run(*command, fails=True)


def test_help_imports_nothing_heavy():
    script = "import sys, constraint_extractor.cli as c; c.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "numba", "torch", "spacy", "sacrebleu"} & set(loaded)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_s_summary_is_a_whole_sentence(command):
    module = import_module(f"constraint_extractor.cli.{command.replace('-', '_')}")
    assert module.__doc__.partition("\n")[0].endswith(".")


def test_the_paper_s_experiment_runs_on_files_shaped_like_aspec(sample, tmp_path):
    pytest.importorskip("en_core_web_sm")
    parts = {
        "train": slice(700),
        "dev": slice(700, 850),
        "devtest": slice(850, 920),
        "test": slice(920, None),
    }
    for name, part in parts.items():
        sentences, train = sample.sentences[part], name == "train"
        (tmp_path / name).mkdir()
        write_lines(
            tmp_path / name / f"{name}{'-1' * train}.txt",
            (
                f"{'0.5 ||| ' * train}A-1 ||| {k} ||| {s.src} ||| {s.tgt}"
                for k, s in enumerate(sentences)
            ),
        )
        for side, code in (("src", "ja"), ("tgt", "en")):
            blocks = ("".join(f"{getattr(t, side)}\n" for t in s.terms) for s in sentences)
            write_lines(tmp_path / f"{name}.{code}", blocks)
    command = [sys.executable, "-m", "eval.paper_terms", "--aspec", tmp_path, "--lists", tmp_path]
    output = subprocess.check_output(command, cwd=ROOT, text=True)
    rows = [
        line.split("|")[1:-1] for line in output.splitlines() if line.startswith("| hmm-aligned")
    ]
    assert len(rows) == 6 and all(float(cell) > 70 for cell in rows[0][1:])


def test_the_docs_name_every_command_and_public_name():
    commands, api = ((ROOT / "docs" / name).read_text() for name in ("commands.md", "python.md"))
    assert [name for name in COMMANDS if f"## {name}" not in commands] == []
    assert [
        name
        for name in constraint_extractor.__all__
        if not getattr(constraint_extractor, name) or name not in api
    ] == []


def test_the_docs_links_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
        return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}

    broken = [
        (page.name, target, anchor)
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
        for target, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text())
        if not (linked := page.parent / (target or page.name)).exists()
        or (anchor and anchor not in anchors(linked))
    ]
    assert broken == []
