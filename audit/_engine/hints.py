"""Commands in hints, completed so that they run as they are printed."""

import re
import shlex
from pathlib import Path

from audit._profile import FILE_NAME
from audit._sources import SourcedBenchmark
from checks._core import Benchmark

_COMMAND = re.compile(r"`benchlint (fix|card)((?: --[\w-]+)*)`")


def completed(hint: str, benchmark: Benchmark, model: str | None) -> str:
    if "`benchlint" not in hint or not isinstance(benchmark, SourcedBenchmark) or not benchmark.sources:
        return hint
    sources, origin = benchmark.sources, benchmark.profile.origin
    names = [source.name for source in sources]
    # A profile of the usual name is found again by itself.
    profile = ["--profile", origin] if origin and Path(origin).name != FILE_NAME else []
    holds_the_working_folder = any(
        Path.cwd().is_relative_to(source.root.resolve()) and source.is_folder for source in sources
    )

    def command(match: re.Match[str]) -> str:
        name, flags = match[1], match[2].split()
        if name == "card" and not sources[0].is_local:  # Only a copy of it can be written.
            name, flags = "fix", []
        if "--drop-shortcuts" in flags:
            flags += ["--model", model or "SPEC"]
        if name == "fix":
            flags += ["--out", "../fixed" if holds_the_working_folder else "fixed"]
        return f"`{shlex.join(['benchlint', name, *names, *profile, *flags])}`"

    return _COMMAND.sub(command, hint)
