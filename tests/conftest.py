import os
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from constraint_extractor import InputError, Translator, cli
from constraint_extractor.formats.annotations.jsonl import format_record
from constraint_extractor.formats.writing import write_lines
from constraint_extractor.sample import make_sample

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the models here are too small to gain from more


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["CONSTRAINT_EXTRACTOR_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared, with the real data, is absent")
    return folder


@pytest.fixture
def run(capfdbinary):
    """Run a command in this process; return its output lines, or its message if it must fail."""

    def command(*arguments, fails=False):
        status = cli.main(list(map(str, arguments)))
        out, err = (text.decode() for text in capfdbinary.readouterr())
        assert bool(status) == fails, err
        return err if fails else out.split("\n")[:-1]

    return command


@pytest.fixture
def write(tmp_path):
    def file(name, content, encoding="utf-8"):
        (tmp_path / name).write_bytes(
            content if isinstance(content, bytes) else content.encode(encoding)
        )
        return tmp_path / name

    return file


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The demo's sentences as files: 900 to train on, 150 of them labelled, and 100 others."""
    folder, sentences = tmp_path_factory.mktemp("sample"), make_sample()
    for name, part in (
        ("train", sentences[:900]),
        ("seed", sentences[:150]),
        ("test", sentences[900:]),
    ):
        write_lines(folder / f"{name}.ja", (s.src for s in part))
        write_lines(folder / f"{name}.en", (s.tgt for s in part))
        write_lines(folder / f"{name}.jsonl", map(format_record, part))
    train, test = (
        ["--src", folder / f"{name}.ja", "--tgt", folder / f"{name}.en"]
        for name in ("train", "test")
    )
    return SimpleNamespace(
        folder=folder,
        sentences=sentences,
        train=train,
        test=test,
        seed=["--seed-data", folder / "seed.jsonl"],
    )


@pytest.fixture(scope="session")
def model(sample):
    assert not cli.main(
        list(map(str, ["train", *sample.train, *sample.seed, "-o", sample.folder / "model"]))
    )
    return sample.folder / "model"


@pytest.fixture(scope="session")
def mt(sample):
    """A tiny term-aware fairseq model, really trained."""
    pytest.importorskip("fairseq")
    flags = [
        "--size",
        "tiny",
        "--vocabulary",
        600,
        "--updates",
        300,
        "--term-aware",
        "--bare-share",
        0.6,
    ]
    assert not cli.main(
        list(map(str, ["train-mt", *sample.train, *flags, "-o", sample.folder / "mt"]))
    )
    return sample.folder / "mt"


@pytest.fixture(scope="session")
def t5():
    """Gives the real t5-small, from English into a language, with some flags."""
    pytest.importorskip("transformers")

    @cache
    def translator(language, *flags):
        try:
            return Translator("google-t5/t5-small", "-s", "en", "-t", language, *flags)
        except InputError as error:
            pytest.skip(f"t5-small cannot be downloaded: {error}")

    return translator
