"""Interruptions, full disks, damaged models, closed pipes, and earlier releases' models."""

import errno
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import time
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest

from constraint_extractor import (
    Cache,
    InputError,
    TermModel,
    Workers,
    cluster,
    extract,
    mine_glossary,
    train,
    workers,
)
from constraint_extractor.align import aligner
from constraint_extractor.formats.arrays import flatten
from constraint_extractor.formats.writing import write_lines
from constraint_extractor.terms import training
from constraint_extractor.terms.joint import training as joint

COMMAND = [sys.executable, "-m", "constraint_extractor"]


def pairs_of(sample):
    return [(s.src, s.tgt) for s in sample.sentences[:900]]


def assert_same(a, b):
    for ours, theirs in ((a.extractor, b.extractor), (a.mined, b.mined)):
        np.testing.assert_equal(flatten(ours), flatten(theirs))


@pytest.mark.parametrize("method", ["joint", "hmm-aligned"])
def test_a_model_of_format_1_still_opens_and_works(tmp_path, method):
    with tarfile.open(Path(__file__).parent.parent / "data" / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    model = TermModel.load(tmp_path / method)
    (sentence,) = extract(
        model, [("昨日、制御盤を交換しました。", "We replaced the control panel yesterday.")]
    )
    assert [(term.src, term.tgt) for term in sentence.terms] == [("制御盤", "control panel")]
    assert ("冷却ポンプ", "cooling pump") in {
        (entry.src, entry.tgt) for entry in mine_glossary(model).entries
    }


def test_training_goes_on_from_the_last_finished_stage(sample, model, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    given = pairs_of(sample), sample.sentences[:150]
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "mine", interrupt)
        train(*given, cache=Cache(tmp_path))
    for module, name in ((aligner, "_train"), (joint, "gather"), (joint, "fit_scorer")):
        monkeypatch.setattr(module, name, lambda *_: pytest.fail("a stage ran again"))
    assert_same(train(*given, cache=Cache(tmp_path)), TermModel.load(model))


def test_a_full_disk_leaves_the_earlier_model(model, tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    copy = shutil.copytree(model, tmp_path / "model")
    monkeypatch.setattr(np, "save", full)
    with pytest.raises(OSError):
        TermModel.load(model).save(copy)
    assert_same(TermModel.load(copy), TermModel.load(model))
    assert len(list(copy.iterdir())) == 2


def test_a_kill_while_saving_leaves_the_earlier_model(model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "model")
    script = (
        "import os, sys, pathlib, constraint_extractor as ce\n"
        "pathlib.Path.replace = lambda *_: os.kill(os.getpid(), 9)\n"
        "ce.TermModel.load(sys.argv[1]).save(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", script, copy]).returncode == -9
    assert_same(TermModel.load(copy), TermModel.load(model))
    TermModel.load(copy).save(copy)
    assert len(list(copy.glob("arrays-*"))) == 1


def test_damaged_and_later_models(model, tmp_path):
    for k, damage in enumerate((lambda f: f.write_bytes(f.read_bytes()[:-9]), Path.unlink)):
        for pattern in ("model.json", "*/mined.src.npy"):
            copy = shutil.copytree(model, tmp_path / f"{k}{len(pattern)}")
            damage(next(copy.glob(pattern)))
            with pytest.raises(InputError, match="cut short|not a term model"):
                TermModel.load(copy)
    index = shutil.copytree(model, tmp_path / "later") / "model.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | {"format": 99}))
    with pytest.raises(InputError, match="format 99.*upgrade"):
        TermModel.load(index.parent)


def test_a_model_with_half_an_array_zeroed_is_refused(model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "model")
    file = max(copy.glob("*/*.npy"), key=lambda path: path.stat().st_size)
    data = file.read_bytes()
    file.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    with pytest.raises(InputError, match="damaged.*checksum"):
        TermModel.load(copy)


def test_a_model_says_when_its_dictionary_is_another_version(model, tmp_path, caplog):
    index = shutil.copytree(model, tmp_path / "model") / "model.json"
    TermModel.load(index.parent)
    assert not caplog.text
    index.write_text(index.read_text().replace(metadata.version("sudachidict-core"), "19990101"))
    TermModel.load(index.parent)
    assert "19990101" in caplog.text


@pytest.mark.parametrize("name", ["g.xlsx", "g.tsv", "g.tbx"])
def test_a_full_disk_is_one_line_that_names_the_file(model, write, tmp_path, name):
    script = (
        "import resource, sys, constraint_extractor.cli as cli\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)); sys.exit(cli.main())"
    )
    command = [sys.executable, "-B", "-c", script, "glossary", model, "-o", tmp_path / name]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr == f"error: {tmp_path / name}: File too large\n"
    assert done.returncode == 1 and not any(tmp_path.iterdir())


def test_too_small_a_vocabulary_is_one_line(run, sample, tmp_path):
    pytest.importorskip("fairseq")
    for size in (1, 20):
        flags = ["--vocabulary", size, "-o", tmp_path / "mt"]
        message = run("train-mt", *sample.train, *flags, fails=True)
        assert "--vocabulary" in message.splitlines()[-1] and not any(tmp_path.iterdir())


def test_a_killed_worker_is_one_line():
    with pytest.raises(InputError, match="worker was killed while analysing"):
        list(Workers(2).map(signal.raise_signal, [signal.SIGKILL] * 3, "analysing", needs_gil=True))


CHILDREN = {
    "workers": "list(ce.Workers(2).map(exec, [WAIT] * 3, '', needs_gil=True))",
    "module": "launch.require_fairseq = int; subprocess.run(launch.command('timeit', [WAIT]))",
    "program": "from constraint_extractor.children import program_command\n"
    "subprocess.run(program_command([sys.executable, '-c', WAIT]))",
}


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("kind", CHILDREN)
def test_children_end_with_their_parent(kind, stop):
    script = (
        "import subprocess, sys, constraint_extractor as ce\n"
        "from constraint_extractor.engines.fairseq import launch\n"
        "WAIT = 'import time; print(flush=True); time.sleep(25)'\n"
    )
    command = [sys.executable, "-c", script + CHILDREN[kind]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert parent.stdout.readline() == b"\n"
        parent.send_signal(stop)
        parent.communicate(timeout=15)  # the pipe closes once every child has ended


def test_a_log_gets_no_progress_bar(capsys, monkeypatch):
    clock = itertools.count(step=10)
    monkeypatch.setattr("tqdm.std.time", lambda: next(clock))
    assert list(Workers(1).map(abs, [-1, -2], "counting")) == [1, 2]
    assert capsys.readouterr().err == ""


def test_a_closed_pipe_ends_quietly(sample, tmp_path):
    write_lines(tmp_path / "g.tsv", ["ja\ten", "安全弁\tsafety valve"])
    arguments = ["constrain", "--glossary", tmp_path / "g.tsv", "--src", sample.folder / "train.ja"]
    with subprocess.Popen(
        [*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        _reading, tally = process.stderr.read().splitlines()
        assert b"1 row enforced" in tally and process.wait() == 0


def test_a_cluster_gives_the_same_model_when_a_worker_is_killed(sample, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "BATCH_LINES", 300)
    given = pairs_of(sample), sample.sentences[:150]
    alone = train(*given, workers=Workers(1), cache=Cache(None))
    settings = {
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=2, **settings) as local,
        cluster(local.scheduler_address) as remote,
    ):
        victim, real, calls = local.workers[0].process.process, remote.executor.submit, []

        def submit(*task):
            calls.append(real(*task))
            if len(calls) == 12:
                time.sleep(0.05)
                os.kill(victim.pid, signal.SIGKILL)
            return calls[-1]

        monkeypatch.setattr(remote.executor, "submit", submit)
        assert_same(train(*given, workers=remote, cache=Cache(tmp_path)), alone)
        assert len(calls) > 20 and not victim.is_alive()
