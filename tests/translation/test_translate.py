"""The `translate` command."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("transformers")

from small_models import SOURCE, hugging_face_folder

import constraint_extractor
from constraint_extractor import cli

SHORT = ("--max-len-b", "6", "--no-split", "--no-check")
XLIFF = """<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a" datatype="plaintext" source-language="ja-JP" target-language="en-US"><body>
<trans-unit id="1"><source>安全弁を<x id="7"/>点検。</source></trans-unit>
<trans-unit id="2"><source>済み</source><target state="final">Done</target></trans-unit>
<trans-unit id="3"><source>{}</source></trans-unit>
</body></file></xliff>
"""


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    return hugging_face_folder(tmp_path_factory.mktemp("marian"), "marian")


def translate(*arguments):
    return cli.main(["translate", *map(str, arguments), *SHORT])


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        (['x\ta\t{"not": ["a"]}'] * 2, "2 of 2 lines could not be translated: 2 failed"),
        ([SOURCE, SOURCE, "弁の" * 999], "1 of 3 lines could not be translated: 1 failed"),
    ],
)
def test_lines_that_fail_are_counted_and_the_others_written(marian, write, capsys, lines, count):
    file = write("in", "\n".join(lines))
    assert translate(marian, "--src", file, "-o", file.with_name("out"), "--buffer-size", 2) == 3
    written = file.with_name("out").read_text().split("\n")[:-1]
    assert list(map(bool, written)) == [line == SOURCE for line in lines]
    *_, last_problem, summary = capsys.readouterr().err.splitlines()
    assert last_problem.startswith(f"line {len(lines)}: ") and summary == count


def test_glossaries_add_up(run, marian, write):
    glossaries = [write("a.csv", "安全弁,relief tap"), write("b.csv", "ja,en\n点検,audit")]
    flags = [word for file in glossaries for word in ("--glossary", file)]
    (text,) = run("translate", marian, "--src", write("in", SOURCE), *flags, *SHORT)
    assert "relief tap" in text.lower() and "audit" in text.lower()


def test_the_function_gives_what_the_command_does(run, marian, write):
    lines = [f"{SOURCE}\tvalve", ""]
    printed = run(
        "translate", marian, "--src", write("in", "\n".join(lines) + "\n"), "--nbest", 2, *SHORT
    )
    assert list(constraint_extractor.translate(marian, lines, ["--nbest", "2", *SHORT])) == printed
    assert printed[0].count("\t") == 1


def test_a_job_names_the_languages_and_is_written_back(tmp_path, write, capsys):
    (folder := tmp_path / "nllb").mkdir()
    hugging_face_folder(folder, "nllb")
    job, out = write("job.xlf", XLIFF.format("弁の" * 999)), tmp_path / "out.xlf"
    assert (
        translate(
            folder, "--corpus", job, "--glossary", write("g.csv", "安全弁,relief tap"), "-o", out
        )
        == 3
    )
    written = out.read_text()
    assert written.count('<x id="7"/>') == 2 and "relief tap" in written.lower()
    assert written.count("<target") == 2 and '<target state="final">Done</target>' in written
    assert f"{job} (3): the source has" in capsys.readouterr().err
    assert translate(folder, "--corpus", job, "-o", tmp_path / "out.txt") == 3
    assert len((tmp_path / "out.txt").read_text().split("\n")) == 4


@pytest.mark.parametrize(
    ("name", "message"), [("nowhere/at/all", "no such folder"), (".", "neither a fairseq")]
)
def test_what_is_no_model_is_refused(run, tmp_path, name, message):
    assert message in run("translate", tmp_path / name, fails=True)


def test_a_name_that_the_hub_does_not_give_is_told_in_one_line(run, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    message = run("translate", "my-model", fails=True)
    assert message.startswith("error: my-model: no such folder") and message.count("\n") == 1


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="it finds children in /proc")
def test_a_kill_leaves_no_child_and_no_copy_of_the_input(tmp_path):
    pytest.importorskip("fairseq")
    from small_models import fairseq_folder

    (temporary := tmp_path / "tmp").mkdir()
    command = [sys.executable, "-m", "constraint_extractor", "translate", fairseq_folder(tmp_path)]
    command += ["--buffer-size", "1", "--encoding", "UTF-8", *SHORT]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}, **pipes) as process:
        process.stdin.write(f"{SOURCE}\tvalve\n".encode())
        process.stdin.flush()
        answer = process.stdout.readline()
        children = [
            file.read_text() for file in Path(f"/proc/{process.pid}/task").glob("*/children")
        ]
        process.kill()
        assert b"valve" in answer.lower() and not any(children) and not process.stderr.read()
    assert not any(path.is_file() for path in temporary.rglob("*"))
