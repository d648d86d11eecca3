"""Writing a repaired copy of a benchmark, and proving that no answer changed."""

import hashlib
import os
import shutil
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from audit._engine.run import audit_of
from audit._files import write_file
from audit._jobs.card.filters import FIX_LOG, earlier_filters
from audit._jobs.card.text import section_span
from audit._jobs.card.update import card_obstacle, updated_card, with_true_sizes
from audit._jobs.card.write import save_card
from audit._jobs.fix.card_entries import without_emptied
from audit._jobs.fix.edits import Edits, make_edits
from audit._jobs.fix.log import FixLog
from audit._jobs.fix.plan import Plan
from audit._profile import FILE_NAME
from audit._reports.common import version
from audit._sources import SourcedBenchmark, load_sources
from audit._sources.formats import read_bytes
from audit._sources.formats.rewrite import rewrite
from checks._core import AuditError, Item, grouped, listed
from checks._text.comparable import Text, texts


def write_fixed(benchmark: SourcedBenchmark, plan: Plan, seed: int, folder: Path) -> FixLog:
    """Fill `folder`, and return the log."""
    edits = make_edits(benchmark, plan)
    targets = _targets(benchmark, folder)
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
    for side in {part.side_keys for part in benchmark.parts if part.side_keys}:
        write_file(targets[side.path], read_bytes(side.path))
    log = _log(benchmark, plan, edits, seed)
    # The card takes its remarks on filtering from the log, so the log is written first.
    write_file(folder / FIX_LOG, log.as_json())
    fixed = reread(benchmark, folder)
    _verify(benchmark, plan, fixed)
    log.notes.extend(_update_card(benchmark, fixed, folder, log))
    write_file(folder / FIX_LOG, log.as_json())
    return log


def _update_card(benchmark: SourcedBenchmark, fixed: SourcedBenchmark, folder: Path, log: FixLog) -> list[str]:
    """Returns notes for the log."""
    card = fixed.sources[0].card
    if card and card.path.parent != folder:
        return []
    original = card.text if card else ""
    if obstacle := card_obstacle(fixed):
        return [f"The card was left alone, because {obstacle}"] if card else []
    if card and (text := without_emptied(benchmark, fixed)) != original:
        save_card(folder, text)
        fixed = reread(benchmark, folder)
    if log.filters or (card and section_span(card.text)):
        text = updated_card(fixed, audit_of(fixed, log.seed, ignore="card-mismatch"))
    else:
        text = with_true_sizes(fixed)
    if text == original:
        return []
    save_card(folder, text)
    return ["The card was brought up to date."]


def _left_aside(benchmark: SourcedBenchmark) -> list[str]:
    """Notes on files that were not read. One that cannot come along stops the repair, since the copy would pass without it."""
    unread = [remark for remark in benchmark.remarks if remark.rule in ("unread", "copy")]
    if _whole_folder(benchmark):
        names = [remark.location.file for remark in unread] + benchmark.sources[0].unlisted
        return [f"Not read, and so not repaired: {listed(names)}."] if names else []
    if broken := [remark for remark in unread if remark.severity == "error"]:
        raise AuditError(f"{broken[0].location}: {broken[0].message} Nothing was written. {broken[0].hint}")
    notes = [f"Not read, and so not repaired: {listed([remark.location.file for remark in unread])}."] if unread else []
    if Path(benchmark.profile.origin or "").name == FILE_NAME:
        notes.append(
            f"The profile {benchmark.profile.origin} was not copied, and the copy is read rightly only with it."
        )
    return notes


def _absolute(path: Path) -> Path:
    """Links are not followed, so that a linked folder keeps its place in the copy."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _targets(benchmark: SourcedBenchmark, folder: Path) -> Mapping[Path, Path]:
    paths = [part.entry.path for part in benchmark.parts] + [
        part.side_keys.path for part in benchmark.parts if part.side_keys
    ]
    root = os.path.commonpath(
        [*(_absolute(found.root) for found in benchmark.sources), *(_absolute(path).parent for path in paths)]
    )
    return {path: folder / _absolute(path).relative_to(root) for path in paths}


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
    targets = _targets(benchmark, folder)
    specs = {targets[part.entry.path]: part.spec for part in benchmark.parts if targets[part.entry.path].exists()}
    if not specs:
        raise AuditError("every row would be dropped, so nothing was written.")
    if not benchmark.profile.sources:
        return load_sources([folder] if _whole_folder(benchmark) else list(specs), benchmark.profile)
    return load_sources(
        [], replace(benchmark.profile, sources=tuple(replace(spec, path=str(path)) for path, spec in specs.items()))
    )


def _verify(benchmark: SourcedBenchmark, plan: Plan, fixed: SourcedBenchmark) -> None:
    def essence(item: Item, text: Text, order: list[int] | None = None) -> tuple[Any, ...]:
        return text.identity, tuple(text.options[place] for place in order) if order else text.options

    kept = {
        item: essence(item, text, plan.orders.get(item))
        for item, text in texts(benchmark).items()
        if item not in plan.dropped
    }
    lost = Counter(kept.values()) - Counter(essence(item, text) for item, text in texts(fixed).items())
    if lost:
        item = next(item for item, found in kept.items() if found in lost)
        raise AuditError(
            f"{item.location} would not read back with the same options and answer, so nothing was written. "
            "If its keys count from 1, set [columns] answer_base = 1."
        )


def _log(benchmark: SourcedBenchmark, plan: Plan, edits: Edits, seed: int) -> FixLog:
    used = [*earlier_filters(benchmark), *([plan.filter] if plan.filter else [])]
    stuck = [
        f"{group.name} stays at {'/'.join(map(str, group.counts))}, because order is kept in items with "
        f"{listed([f'{reason} ({times})' for reason, times in group.reasons.most_common()])}."
        for group in plan.stuck
    ]
    if any(item.kind == "preference" for item in benchmark.items):
        edits.notes.append("Preference items keep their order.")
    return FixLog(
        benchlint=version(),
        source=benchmark.name,
        seed=seed,
        counts=dict(Counter(change.action for change in edits.log)),
        unbalanced=stuck,
        filters=used,
        notes=[*edits.notes, *(one.remark for one in used)],
        changes=edits.log,
    )
