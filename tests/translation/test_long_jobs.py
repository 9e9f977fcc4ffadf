"""A long job shows its progress, and one that was stopped goes on from there."""

import os
from pathlib import Path

import pytest

pytest.importorskip("transformers")

from small_models import OWN_OUTPUT, SENTENCES, hugging_face_folder

from constraint_extractor import cli
from constraint_extractor.translation import journal, progress
from constraint_extractor.translation.pipeline import Pipeline

LINES = list(dict.fromkeys(sentence.src for sentence in SENTENCES))[:40]
HEADER = 'msgid ""\nmsgstr ""\n"Language: en\\n"\n"X-Source-Language: ja\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    return hugging_face_folder(tmp_path_factory.mktemp("marian"), "marian")


class Watch:
    """Counts the lines that are translated, and presses Ctrl-C after `limit` of them."""

    count, limit = 0, None


@pytest.fixture
def watch(monkeypatch, tmp_path):
    monkeypatch.setenv("CONSTRAINT_EXTRACTOR_CACHE", str(tmp_path / "cache"))
    for module, name, value in [
        (journal, "_QUIET_SECONDS", -1),
        (progress, "_QUIET_SECONDS", -1),
        (progress, "_FIRST_STEP", 100),
        (progress, "_MOST_GROWTH", 1),
    ]:
        monkeypatch.setattr(module, name, value)
    watch, translate = Watch(), Pipeline.translate

    def watched(pipeline, lines):
        if watch.limit is not None and watch.count >= watch.limit:
            raise KeyboardInterrupt
        watch.count += len(lines)
        return translate(pipeline, lines)

    monkeypatch.setattr(Pipeline, "translate", watched)
    return watch


def journals():
    return list(Path(os.environ["CONSTRAINT_EXTRACTOR_CACHE"]).glob("journal/*.jsonl"))


@pytest.mark.parametrize("name", ["in.txt", "in.po"])
def test_the_next_run_goes_on(marian, write, watch, capsys, name):
    is_job = name.endswith(".po")
    text = (
        HEADER + "".join(f'msgid "{line}"\nmsgstr ""\n\n' for line in LINES)
        if is_job
        else "\n".join(LINES)
    )
    file = write(name, text)

    def translate(output, *flags):
        words = [
            marian,
            "--corpus" if is_job else "--src",
            file,
            "-o",
            file.with_stem(output),
            "--max-len-b",
            4,
        ]
        return cli.main(["translate", *map(str, [*words, *OWN_OUTPUT, *flags])])

    assert translate("whole") == 0 and not journals()
    assert "translating: " in capsys.readouterr().err
    watch.count, watch.limit = 0, 20
    assert translate("out") == 130 and not file.with_stem("out").exists()
    (left,) = journals()
    assert left.stat().st_mode & 0o077 == 0
    with left.open("a") as stream:
        stream.write('\n["half a li')  # as a kill may leave it
    finished, watch.count, watch.limit = watch.count, 0, None
    assert translate("other", "--beam", 2) == 0 and watch.count == len(LINES)
    watch.count = 0
    assert translate("out") == 0 and watch.count == len(LINES) - finished and not journals()
    assert file.with_stem("out").read_text() == file.with_stem("whole").read_text()
    assert f"{finished} of them in an earlier run" in capsys.readouterr().err.splitlines()[-1]


def test_a_cache_that_cannot_be_written_stops_nothing(marian, write, watch, monkeypatch, run):
    monkeypatch.setenv("CONSTRAINT_EXTRACTOR_CACHE", str(write("a file", "") / "cache"))
    source = write("in", "\n".join(LINES))
    assert len(run("translate", marian, "--src", source, "--max-len-b", 4, *OWN_OUTPUT)) == len(
        LINES
    )
