"""Putting a verified copy in the place of its source."""

import hashlib
from pathlib import Path

from audit._files import replace_files
from audit._jobs.card.filters import FIX_LOG
from audit._jobs.fix.write import common_folder, targets_in
from audit._sources import SourcedBenchmark
from checks._core import AuditError


def require_own_files(benchmark: SourcedBenchmark) -> None:
    for source in benchmark.sources:
        if not source.is_local:
            raise AuditError(f"{source.name} is not a file or folder of yours, so it cannot be changed. Use --out.")


def take_over(benchmark: SourcedBenchmark, copy: Path) -> None:
    """Only the files that differ are touched. The log goes first, so that no row is ever gone without a record."""
    targets = targets_in(benchmark, copy)
    contents: dict[Path, bytes | None] = {common_folder(benchmark) / FIX_LOG: (copy / FIX_LOG).read_bytes()}
    for path, sha256 in {part.entry.path: part.sha256 for part in benchmark.parts}.items():
        old = path.read_bytes()
        if hashlib.sha256(old).hexdigest() != sha256:
            raise AuditError(f"{path} changed while it was being repaired. Run fix again.")
        new = targets[path].read_bytes() if targets[path].exists() else None
        if new != old:
            contents[path] = new
    replace_files(contents)
