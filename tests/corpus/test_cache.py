"""The cache mends itself, is private, and keeps to its size."""

import os
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

from constraint_extractor import Cache

FILL = """
import dataclasses, sys, numpy, constraint_extractor as ce
Block = dataclasses.make_dataclass("Block", [("values", numpy.ndarray)])
for key in sys.argv[1]:
    ce.Cache().get(Block, key * 32, lambda: Block(numpy.zeros(100_000, "u1")))
print(flush=True)
sys.stdin.read()
"""


@dataclass
class Numbers:
    values: np.ndarray


def numbers():
    return Numbers(np.arange(1, 5000))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: data[:9000] + bytes(100) + data[9100:],
        lambda data: b"something else",
    ],
)
def test_a_damaged_entry_is_made_again(tmp_path, damage):
    entry = Cache(tmp_path).get(Numbers, "key", numbers).place
    entry.write_bytes(damage(entry.read_bytes()))
    assert Cache(tmp_path).find(Numbers, "key") is None
    again = Cache(tmp_path).get(Numbers, "key", numbers).load()
    np.testing.assert_equal(again.values, numbers().values)


def test_only_its_owner_can_read_it(tmp_path):
    earlier = os.umask(0o022)
    try:
        Cache(tmp_path / "cache").get(Numbers, "key", numbers)
    finally:
        os.umask(earlier)
    assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o077] == []


def test_pruning_spares_the_latest_entries_those_in_use_and_users_files(tmp_path):
    def start(keys):
        room_for_two = {"CONSTRAINT_EXTRACTOR_CACHE_GB": "0.00025"}
        environment = os.environ | room_for_two | {"CONSTRAINT_EXTRACTOR_CACHE": str(tmp_path)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = subprocess.Popen([sys.executable, "-c", FILL, keys], env=environment, **pipes)
        process.stdout.readline()
        return process

    def kept():
        return "".join(sorted(path.name[0] for path in tmp_path.glob("block/*.npz")))

    mine = tmp_path / "features" / f"{'f' * 32}.npz"
    mine.parent.mkdir()
    mine.write_bytes(bytes(500_000))
    running = start("abc")
    start("d").communicate()
    assert kept() == "abcd"
    running.communicate()
    assert len(kept()) == 2 and "d" in kept() and mine.exists()
