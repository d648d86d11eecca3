"""Writing a repaired copy of a benchmark, and proving that no answer changed."""

import hashlib
import os
import shutil
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from audit._files import write_file
from audit._jobs.card.filters import FIX_LOG, earlier_filters
from audit._jobs.fix.edits import Edits, make_edits
from audit._jobs.fix.log import FixLog, earlier_logs
from audit._jobs.fix.plan import Plan
from audit._jobs.fix.verify import verify_cells, verify_items
from audit._reports.common import version
from audit._sources import SourcedBenchmark, load_sources
from audit._sources.formats import read_bytes
from audit._sources.formats.rewrite import rewrite
from audit._sources.review_log import LOG_NAME
from checks._core import AuditError, count, grouped, listed


def write_fixed(benchmark: SourcedBenchmark, plan: Plan, seed: int, folder: Path) -> tuple[FixLog, SourcedBenchmark]:
    """Fill `folder`. Returns the log, and the copy as it reads back."""
    edits = make_edits(benchmark, plan)
    targets = targets_in(benchmark, folder)
    edits.notes += _left_aside(benchmark)
    _copy_the_rest(benchmark, folder)
    for path, parts in grouped(benchmark.parts, lambda part: part.entry.path).items():
        data = read_bytes(path)
        if hashlib.sha256(data).hexdigest() != parts[0].sha256:
            raise AuditError(f"{path} changed while it was being repaired. Run fix again.")
        changes = [(part.table, edits.rows[part.shown]) for part in parts if edits.rows.get(part.shown)]
        gone = sum(values is None for _, rows in changes for values in rows.values())
        # A folder from save_to_disk lists its files, and would not load without one.
        if gone == sum(len(part.table.records) for part in parts) and not path.with_name("state.json").exists():
            edits.notes.append(f"Every row of {parts[0].entry.shown} was dropped, so the file is left out.")
            targets[path].unlink(missing_ok=True)
            continue
        try:
            write_file(targets[path], rewrite(data, changes, parts[0].reading) if changes else data)
        except AuditError as error:
            raise AuditError(f"{parts[0].entry.shown}: {error}") from None
    if plan.decided.log:  # The result is gated by the log in its own folder.
        _copy_log(plan.decided.log, folder / LOG_NAME)
    for side in {part.side_keys for part in benchmark.parts if part.side_keys}:
        write_file(targets[side.path], read_bytes(side.path))
    log = _log(benchmark, plan, edits, seed)
    # The card takes its remarks on filtering from the log, so the log is written first.
    write_file(folder / FIX_LOG, log.as_json())
    fixed = reread(benchmark, folder)
    verify_items(benchmark, plan, fixed)
    verify_cells(benchmark, edits, fixed, targets)
    return log, fixed


def _copy_log(log: Path, target: Path) -> None:
    lines = [*(target.read_bytes().splitlines() if target.exists() else []), *log.read_bytes().splitlines()]
    if not target.exists() or target.read_bytes() != log.read_bytes():
        write_file(target, b"".join(line + b"\n" for line in dict.fromkeys(lines)))


def _left_aside(benchmark: SourcedBenchmark) -> list[str]:
    """Notes on files that were not read. One that cannot come along stops the repair, since the copy would pass without it."""
    unread = [remark for remark in benchmark.remarks if remark.rule in ("unread", "copy")]
    if _whole_folder(benchmark):
        names = [remark.location.file for remark in unread] + benchmark.sources[0].unlisted
        return [f"Not read, and so not repaired: {listed(names)}."] if names else []
    if broken := [remark for remark in unread if remark.severity == "error"]:
        raise AuditError(f"{broken[0].location}: {broken[0].message} Nothing was written. {broken[0].hint}")
    return [f"Not read, and so not repaired: {listed([remark.location.file for remark in unread])}."] if unread else []


def _absolute(path: Path) -> Path:
    """Links are not followed, so that a linked folder keeps its place in the copy."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _data_paths(benchmark: SourcedBenchmark) -> list[Path]:
    keys = [part.side_keys.path for part in benchmark.parts if part.side_keys]
    return [*(part.entry.path for part in benchmark.parts), *keys]


def common_folder(benchmark: SourcedBenchmark) -> Path:
    roots = [_absolute(found.root) for found in benchmark.sources]
    return Path(os.path.commonpath([*roots, *(_absolute(path).parent for path in _data_paths(benchmark))]))


def targets_in(benchmark: SourcedBenchmark, folder: Path) -> Mapping[Path, Path]:
    root = common_folder(benchmark)
    return {path: folder / _absolute(path).relative_to(root) for path in _data_paths(benchmark)}


def _whole_folder(benchmark: SourcedBenchmark) -> bool:
    found = benchmark.sources[0]
    inside = all(_absolute(part.entry.path).is_relative_to(_absolute(found.root)) for part in benchmark.parts)
    return len(benchmark.sources) == 1 and found.is_folder and inside


def _copy_the_rest(benchmark: SourcedBenchmark, folder: Path) -> None:
    """A folder's card, licence, profile and other files come along; hidden folders such as .git do not."""
    if not _whole_folder(benchmark):
        return
    root, seen = benchmark.sources[0].root, {folder.resolve()}
    for parent, folders, names in os.walk(root, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in names):
            # `datasets` would serve a cached `map` of the old rows in place of the new ones.
            if path.is_file() and not path.match("cache-*.arrow"):
                (target := folder / path.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)


def reread(benchmark: SourcedBenchmark, folder: Path) -> SourcedBenchmark:
    """The repaired copy, read with the source's own profile."""
    targets = targets_in(benchmark, folder)
    specs = {targets[part.entry.path]: part.spec for part in benchmark.parts if targets[part.entry.path].exists()}
    if not specs:
        raise AuditError("every row would be dropped, so nothing was written.")
    if not benchmark.profile.sources:
        return load_sources([folder] if _whole_folder(benchmark) else list(specs), benchmark.profile)
    return load_sources(
        [], replace(benchmark.profile, sources=tuple(replace(spec, path=str(path)) for path, spec in specs.items()))
    )


def _log(benchmark: SourcedBenchmark, plan: Plan, edits: Edits, seed: int) -> FixLog:
    used = [*earlier_filters(benchmark), *([plan.filter] if plan.filter else [])]
    stuck = [
        f"{group.name} stays at {'/'.join(map(str, group.counts))}. Items keep their order because of "
        f"{listed([f'{reason} ({times})' for reason, times in group.reasons.most_common()])}."
        for group in plan.stuck
    ]
    if any(item.kind == "preference" for item in benchmark.items):
        edits.notes.append("Preference items keep their order.")
    if plan.unchecked:
        edits.notes.append(
            f"Moved unchecked: {count(plan.unchecked, 'item')} in a language with no word list, where an option such as "
            '"the first two" is not recognised. Pass --leave-unchecked to leave them.'
        )
    return FixLog(
        benchlint=version(),
        source=benchmark.name,
        seed=seed,
        counts=dict(Counter(change.action for change in edits.log)),
        unbalanced=stuck,
        filters=used,
        notes=[*edits.notes, *(one.remark for one in used)],
        changes=edits.log,
        moved_unchecked=plan.unchecked,
        earlier=earlier_logs(common_folder(benchmark)),
    )
