"""Measuring whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

BENCHLINT = str(Path(sys.executable).with_name("benchlint"))


class Cost(NamedTuple):
    wall: float
    cpu: float
    mib: float
    output: str

    def __str__(self) -> str:
        return f"{self.wall:.2f} s, {self.cpu:.2f} CPU s, {self.mib:,.0f} MiB"


def measure(command: Sequence[object], allowed: Sequence[int] = (0, 1), cwd: Path | None = None) -> Cost:
    """With an empty benchlint cache. CPU time includes children; memory is the largest process's peak."""
    with (
        tempfile.TemporaryDirectory() as cache,
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=out, stderr=err, cwd=cwd, env=os.environ | {"BENCHLINT_CACHE": cache}
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode not in allowed:
            raise SystemExit(f"{command} ended with {process.returncode}: {err.read()[-2000:]}{out.read()[:2000]}")
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read())


def best(command: Sequence[object], times: int = 3, allowed: Sequence[int] = (0, 1)) -> Cost:
    return min((measure(command, allowed) for _ in range(times)), key=lambda cost: cost.cpu)
