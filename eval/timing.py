"""Timing whole processes."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

COMMAND = [sys.executable, "-m", "constraint_extractor"]
_KILOBYTES_IN_GB = 2**20


@dataclass(frozen=True)
class Cost:
    """What a process and its children took, in seconds and gigabytes."""

    wall: float
    cpu: float
    memory: float  # of the largest process

    def __add__(self, other: Cost) -> Cost:
        return Cost(self.wall + other.wall, self.cpu + other.cpu, max(self.memory, other.memory))


def timed(
    *command: object,
    output: Path | str = os.devnull,
    statuses: Sequence[int] = (0,),
    **environment: str,
) -> Cost:
    """The cost of a command that must end with one of these statuses."""
    cost, status = attempt(command, output, environment)
    if status not in statuses:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return cost


def attempt(
    command: Sequence[object],
    output: Path | str = os.devnull,
    environment: Mapping[str, str] | None = None,
    limits: Mapping[int, int] | None = None,
) -> tuple[Cost, int]:
    """The cost and the exit status of a command. `limits` are those of `resource`."""
    start = time.perf_counter()
    with open(output, "wb") as out:
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=out,
            stderr=subprocess.DEVNULL,
            env=os.environ | dict(environment or {}),
        )
        for kind, limit in (limits or {}).items():
            resource.prlimit(process.pid, kind, (limit, limit))
        _, status, usage = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return Cost(wall, cpu, usage.ru_maxrss / _KILOBYTES_IN_GB), os.waitstatus_to_exitcode(status)
