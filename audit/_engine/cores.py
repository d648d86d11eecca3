"""Running each check, on two cores where that is safe and worth it."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from checks._catalog import BUILT_IN
from checks._core import AuditError, Benchmark, Check, CheckResult, Inputs

_WORTH_A_PROCESS = range(2_000, 200_000)
"""Items. With more, the second process's copy of them would count for more than the time."""
_FOR_THE_OTHER_CORE = ("text", "answers")
"""Their checks are plain Python, need nothing but the items, and take about half of the time."""


def run_one(check: Check, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
    try:
        return check.run(benchmark, inputs)
    except AuditError as error:
        return CheckResult(check.id, "error", reason=str(error))
    except Exception as error:  # One broken check must not hide the others' findings. Its status fails the audit.
        return CheckResult(check.id, "error", reason=f"the check crashed: {type(error).__name__}: {error}")


def run_each(checks: Sequence[Check], benchmark: Benchmark, inputs: Inputs) -> list[CheckResult]:
    apart = [check for check in checks if check.family in _FOR_THE_OTHER_CORE and type(check) in BUILT_IN.checks]
    done: dict[str, CheckResult] = {}
    if len(benchmark) in _WORTH_A_PROCESS and 0 < len(apart) < len(checks) and _can_fork():
        with _in_another_process(apart, benchmark, inputs) as pipe:
            done = {check.id: run_one(check, benchmark, inputs) for check in checks if check not in apart}
            done |= _received(pipe)
    return [done.get(check.id) or run_one(check, benchmark, inputs) for check in checks]


def _can_fork() -> bool:
    """A fork copies the locks that other threads hold, and is not safe at all on macOS."""
    return sys.platform == "linux" and threading.active_count() == 1 and len(os.sched_getaffinity(0)) > 1


@contextmanager
def _in_another_process(checks: Sequence[Check], benchmark: Benchmark, inputs: Inputs) -> Iterator[IO[bytes]]:
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = None
    if child == 0:
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump({check.id: run_one(check, benchmark, inputs) for check in checks}, pipe)
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with os.fdopen(reading, "rb") as pipe:
            yield pipe
    finally:
        if child:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _received(pipe: IO[bytes]) -> dict[str, CheckResult]:
    """Nothing, if the other process did not start or was killed. Its checks then run here."""
    try:
        return dict(pickle.load(pipe))
    except (EOFError, pickle.UnpicklingError):
        return {}
