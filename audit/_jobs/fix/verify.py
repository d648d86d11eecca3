"""Proving that a repaired copy holds what the plan says, and nothing else."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from audit._jobs.fix.edits import Edits
from audit._jobs.fix.plan import Plan
from audit._sources import SourcedBenchmark
from audit._sources.parts import Part
from audit._sources.records import as_text, is_same
from checks._core import AuditError, Item, Location
from checks._text.comparable import Text, texts


def verify_items(benchmark: SourcedBenchmark, plan: Plan, fixed: SourcedBenchmark) -> None:
    def essence(text: Text, order: list[int] | None = None) -> tuple[Any, ...]:
        return text.identity, tuple(text.options[place] for place in order) if order else text.options

    kept: dict[Item, tuple[Any, ...]] = {
        item: essence(text, plan.orders.get(item))
        for item, text in texts(benchmark).items()
        if item.location not in plan.dropped
    }
    if lost := Counter(kept.values()) - Counter(map(essence, texts(fixed).values())):
        item = next(item for item, found in kept.items() if found in lost)
        raise AuditError(
            f"{item.location} would not read back with the same options and answer, so nothing was written. "
            "If its keys count from 1, set [columns] answer_base = 1."
        )


def verify_cells(
    benchmark: SourcedBenchmark, edits: Edits, fixed: SourcedBenchmark, targets: Mapping[Path, Path]
) -> None:
    """Every cell of a rewritten file, in every column, must read back as it was or as it was edited."""
    rewritten = {part.entry.path for part in benchmark.parts if edits.rows.get(part.shown)}
    copies = {(part.entry.path.resolve(), part.table.member, part.table.name): part for part in fixed.parts}
    for part in (part for part in benchmark.parts if part.entry.path in rewritten):
        if copy := copies.get((targets[part.entry.path].resolve(), part.table.member, part.table.name)):
            _compare(part, edits, copy)


def _compare(part: Part, edits: Edits, copy: Part) -> None:
    changes, is_grid = edits.rows.get(part.shown, {}), bool(part.table.columns)
    meant = [
        (record, values)
        for record in part.table.records
        if (values := changes.get(record.row, record.values)) is not None
    ]
    if len(meant) != len(copy.table.records):
        raise AuditError(f"{part.shown} would read back with other rows, so nothing was written.")
    for (record, values), written in zip(meant, copy.table.records, strict=True):
        for name, value in values.items():
            found = written.values.get(name)
            if not (as_text(value) == as_text(found) if is_grid else is_same(value, found)):
                place = Location(part.shown, record.row, record.line)
                raise AuditError(f"{place}: {name} would not read back as it is, so nothing was written.")
