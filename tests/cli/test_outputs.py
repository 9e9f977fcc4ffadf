"""The one rule for outputs: never an input, nothing but our own files, one run at a time."""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest

from constraint_extractor import Cache, InputError, TermModel
from constraint_extractor.formats.writing import write_lines
from constraint_extractor.scoring.counts import Counts

COMMAND = [sys.executable, "-m", "constraint_extractor"]


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def blocked(tmp_path):
    """Start a command that waits for its standard input, and return once it holds its output."""
    processes = []

    def start(*arguments):
        script = (
            "import sys, constraint_extractor.cli as cli\n"
            "class Waiting:\n"
            "    def __getattr__(self, _): print(flush=True); sys.__stdin__.read()\n"
            "sys.stdin = Waiting(); cli.main()"
        )
        command = [sys.executable, "-c", script, *map(str, arguments)]
        processes.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        assert processes[-1].stdout.readline() == b"\n"
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_an_output_is_whole_and_never_an_input(run, sample, model, write, tmp_path):
    old, source = write("old", "kept\n"), write("ja", "安全弁\n弁\n")
    short = write("en", "valve\n")
    (tmp_path / "link").symlink_to(source)
    os.link(source, tmp_path / "hard")
    before = tree(tmp_path)
    run("extract", model, "--src", source, "--tgt", short, "-o", old, fails=True)
    array = next(model.glob("arrays-*/*.npy"))
    for output in (source, tmp_path / "link", tmp_path / "hard", model / "model.json", array):
        message = run("extract", model, "--src", source, "-o", output, fails=True)
        assert "replace an input" in message
    assert "other files" in run("train", *sample.train, "-o", tmp_path, fails=True)
    assert "is a folder" in run("extract", model, "--src", "absent", "-o", tmp_path, fails=True)
    assert tree(tmp_path) == before


@pytest.mark.parametrize(
    "flags",
    [
        "--path x.pt",
        "--path=x.pt",
        "--path a.pt:x.pt",
        "--bpe-codes ./x.pt",
        "--model-overrides {'bpe_codes':'x.pt'}",
    ],
)
def test_a_file_in_fairseq_s_flags_is_an_input(run, write, tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    write("x.pt", "weights")
    assert "replace an input" in run("translate", "mt", *flags.split(), "-o", "x.pt", fails=True)


def test_a_file_deep_in_a_corpus_folder_is_an_input(run, tmp_path):
    (tmp_path / "memory" / "deep").mkdir(parents=True)
    file = tmp_path / "memory" / "deep" / "a.po"
    file.write_text('msgid "valve"\nmsgstr "弁"\n')
    message = run("align", "--corpus", tmp_path / "memory", "-o", file, fails=True)
    assert "replace an input" in message


def test_the_standard_streams_are_guarded_too(write):
    source, glossary = write("s.ja", "安全弁\n"), write("g.tsv", "安全弁\tsafety valve\n")
    command = [*COMMAND, "constrain", "--glossary", glossary, "--src", "-"]
    with source.open() as given, source.open("a") as appended:
        replacing = subprocess.run([*command, "-o", source], stdin=given, stderr=subprocess.PIPE)
        appending = subprocess.run(command, stdin=given, stdout=appended, stderr=subprocess.PIPE)
    assert b"replace an input" in replacing.stderr and b"one of the inputs" in appending.stderr
    assert source.read_text() == "安全弁\n"


def test_a_descriptor_s_name_does_not_replace_its_file(write):
    log = write("log", "earlier\n")
    with log.open("a") as stream:
        write_lines(f"/dev/fd/{stream.fileno()}", ["later"])
    assert log.read_text() == "earlier\nlater\n"


def test_saving_a_model_deletes_only_its_own_arrays(model, tmp_path):
    with tarfile.open(Path(__file__).parent.parent / "data" / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    for folder in (tmp_path / "joint", shutil.copytree(model, tmp_path / "new")):
        (old,) = folder.glob("arrays-*")
        mine = [folder / name for name in ("arrays-2024", "arrays-0123456789ab", "arrays-backup")]
        for copy in mine:
            shutil.copytree(old, copy)
        before = [tree(copy) for copy in mine]
        (old / "notes.txt").write_text("mine")
        TermModel.load(model).save(folder)
        assert [tree(copy) for copy in mine] == before
        assert [path.name for path in old.iterdir()] == ["notes.txt"]


def test_a_user_s_folders_are_not_taken_for_our_remains(run, sample, tmp_path):
    pytest.importorskip("fairseq")
    for command, name in (("train", "arrays-2024"), ("train-mt", "work")):
        (tmp_path / command / name).mkdir(parents=True)
        (tmp_path / command / name / "corpus").write_text("mine")
        before = tree(tmp_path)
        assert "name a new one" in run(command, *sample.train, "-o", tmp_path / command, fails=True)
        assert tree(tmp_path) == before


def test_the_cache_may_lie_inside_the_model_s_folder(model, tmp_path):
    Cache(tmp_path / "cache").get(Counts, "key", Counts)
    TermModel.load(model).save(tmp_path)
    assert TermModel.load(tmp_path).settings == TermModel.load(model).settings


@pytest.mark.parametrize("command", ["train", "train-mt", "align"])
def test_a_second_run_on_one_output_is_refused(run, blocked, sample, tmp_path, command):
    pytest.importorskip("fairseq")
    blocked(command, "--corpus", "-", "-o", tmp_path / "out")
    assert "another run" in run(command, *sample.train, "-o", tmp_path / "out", fails=True)


def test_two_programs_cannot_save_one_model_at_once(model, tmp_path):
    script = (
        "import sys, numpy, constraint_extractor as ce\n"
        "numpy.save = lambda *_, **__: (print(flush=True), sys.stdin.read())\n"
        "ce.TermModel.load(sys.argv[1]).save(sys.argv[2])"
    )
    command = [sys.executable, "-c", script, model, tmp_path / "m"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        first.stdout.readline()
        try:
            with pytest.raises(InputError, match="another run"):
                TermModel.load(model).save(tmp_path / "m")
        finally:
            first.kill()
    TermModel.load(model).save(tmp_path / "m")
    assert len(list((tmp_path / "m").iterdir())) == 2


def test_what_a_killed_run_left_goes_at_the_next_run(run, write, tmp_path, monkeypatch):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    script = (
        "import os, sys\n"
        "from constraint_extractor.formats.writing import write_bytes\n"
        "from constraint_extractor.scratch import scratch_folder\n"
        "with scratch_folder() as work, write_bytes(sys.argv[1]):\n"
        "    (work / 'input').write_text('secret'); os.kill(os.getpid(), 9)"
    )
    environment = os.environ | {"TMPDIR": str(temporary)}
    subprocess.run([sys.executable, "-c", script, tmp_path / "first"], env=environment)
    assert list(tmp_path.glob(".*.partial")) and list(temporary.glob("*/input"))
    links = write(".mine.partial", "0-0\n")
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    run("score", "alignments", "--gold", links, "--pred", links, "-o", tmp_path / "second")
    assert {path.name for path in tree(tmp_path)} == {".mine.partial", "second", "temporary"}


@pytest.mark.parametrize("output", ["model", "."])
def test_a_read_only_folder_is_refused_before_the_corpus_is_read(output):
    script = (
        "import os, sys, locale, constraint_extractor.cli as cli\n"
        "cli.build_parser()\n"
        "if os.geteuid() == 0: os.setuid(65534)\n"
        "sys.exit(cli.main())"
    )
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o555)
        arguments = ["train", "--corpus", "absent", "-o", os.path.join(folder, output)]
        done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
    assert done.returncode == 1 and b"read-only" in done.stderr
