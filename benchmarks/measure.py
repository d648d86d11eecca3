"""Measuring whole processes."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

BENCHLINT = str(Path(sys.executable).with_name("benchlint"))
# On Linux a child's peak memory starts at its parent's, so the parent must be a small process of its own.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
print("", os.waitstatus_to_exitcode(status), wall, cpu, usage.ru_maxrss / 1024, file=sys.stderr)
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    mib: float
    output: str

    def __str__(self) -> str:
        return f"{self.wall:.2f} s, {self.cpu:.2f} CPU s, {self.mib:,.0f} MiB"


def measure(command: Sequence[object], allowed: Sequence[int] = (0, 1)) -> Cost:
    """With an empty benchlint cache. CPU time includes children; memory is the largest process's peak."""
    with tempfile.TemporaryDirectory() as cache:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, capture_output=True, text=True, env=os.environ | {"BENCHLINT_CACHE": cache})
    status, wall, cpu, mib = map(float, done.stderr.split()[-4:])
    if status not in allowed:
        raise SystemExit(f"{command} ended with {status:g}: {done.stderr[-2000:]}{done.stdout[:2000]}")
    return Cost(wall, cpu, mib, done.stdout)


def best(command: Sequence[object], times: int = 3, allowed: Sequence[int] = (0, 1)) -> Cost:
    return min((measure(command, allowed) for _ in range(times)), key=lambda cost: cost.cpu)
