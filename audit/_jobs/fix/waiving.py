"""Writing the waivers that reviewers gave into the repaired benchmark's profile."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from audit._engine.run import audit_of
from audit._files import write_file
from audit._profile import FILE_NAME, Waiver
from audit._profile.writing import toml_value
from audit._sources import SourcedBenchmark


def needed_waivers(fixed: SourcedBenchmark, given: Mapping[str, Waiver], seed: int) -> list[Waiver]:
    """Those whose finding is still open, or is of a check that cannot run here."""
    if not given:
        return []
    report = audit_of(fixed, seed)
    ran = {result.check for result in report.results if result.status != "skipped"}
    still_open = {case.fingerprint for finding in report.findings for case in finding.cases if case.waiver is None}
    known = {waiver.fingerprint for waiver in fixed.profile.waivers}
    return [
        one
        for name, one in given.items()
        if name not in known and (name in still_open or name.partition(":")[0] not in ran)
    ]


def write_waivers(benchmark: SourcedBenchmark, waivers: list[Waiver], folder: Path, final: Path) -> SourcedBenchmark:
    """Adds to the profile in `folder`, which will stand at `final`. Returns the benchmark under that profile."""
    path, origin = folder / FILE_NAME, benchmark.profile.origin
    if path.exists():
        text = path.read_bytes().decode()
    elif origin and (benchmark.sources[0].is_local or not Path(origin).is_file()):
        parent = Path(os.path.relpath(origin, final)).as_posix() if Path(origin).is_file() else origin
        text = f"extends = {toml_value(parent)}\n"
    else:
        text = ""
    entries = "".join(
        f"\n[[waivers]]\nfingerprint = {toml_value(one.fingerprint)}\nreason = {toml_value(one.reason)}\n"
        for one in waivers
    )
    write_file(path, (text + ("\n" if text and not text.endswith("\n") else "") + entries).lstrip("\n"))
    return replace(benchmark, profile=replace(benchmark.profile, waivers=(*benchmark.profile.waivers, *waivers)))
