"""Carrying out a plan on the records, and logging each change."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from audit._jobs.fix.companions import Companions
from audit._jobs.fix.frozen import frozen_files
from audit._jobs.fix.log import DroppedRow, EditedRow, ReorderedRow, RowChange, as_json_value
from audit._jobs.fix.plan import Plan
from audit._jobs.fix.verbatim import texts_of, why_verbatim
from audit._sources import SourcedBenchmark
from audit._sources.layouts.layout import Layout
from audit._sources.records import is_same
from checks._core import Item, Location, grouped, letter, listed
from checks._text.labels import bare_options
from checks._text.normal import tidy

Values = dict[str, Any]


@dataclass
class Edits:
    rows: dict[str, dict[int, Values | None]] = field(default_factory=lambda: defaultdict(dict))
    """New values by file and row; None drops the row."""
    log: list[RowChange] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def make_edits(benchmark: SourcedBenchmark, plan: Plan) -> Edits:
    edits, frozen = Edits(notes=list(plan.notes)), frozen_files(benchmark)
    edits.notes += [
        f"Left as they are, since they stand in {reason}: {listed(files, 3)}."
        for reason, files in grouped(frozen, frozen.__getitem__).items()
    ]
    _drop_rows(benchmark, plan, edits)
    spared, reworded = defaultdict(list), grouped(plan.decided.edits, lambda change: change.location)
    for place, items in grouped((*benchmark.items, *benchmark.repeats), lambda item: item.location).items():
        if place.file in frozen or place in plan.dropped:
            continue
        if place in reworded:
            edits.log += reworded[place]
            edits.rows[place.file][place.row or 0] = dict(items[0].fields)
        is_untidy = any(text != tidy(text) for item in items for text in texts_of(item))
        if not is_untidy and items[0] not in plan.orders:
            continue
        verbatim = next(filter(None, (why_verbatim(benchmark, item) for item in items)), None)
        if is_untidy and verbatim:
            spared[verbatim].append(place)
        _edit_row(benchmark, plan, items, edits, tidying=not verbatim)
    edits.notes += [f"Not tidied, since {reason}: {listed(places, 3)}." for reason, places in spared.items()]
    edits.notes += _companion_notes(
        [plan.companions[layout] for layout in {*map(benchmark.layouts.get, plan.orders)} if layout]
    )
    return edits


def _drop_rows(benchmark: SourcedBenchmark, plan: Plan, edits: Edits) -> None:
    names = {row.location: row.item_id or "" for row in benchmark.rejected}
    names |= {item.location: item.id for item in reversed((*benchmark.items, *benchmark.repeats))}
    for part in benchmark.parts:
        for record in part.table.records:
            place = Location(part.shown, record.row, record.line)
            if drop := plan.dropped.get(place):
                edits.rows[part.shown][record.row] = None
                twin = str(drop.twin) if drop.twin else None
                whole = as_json_value(record.values)
                edits.log.append(
                    DroppedRow(f"drop-{drop.reason}", names.get(place, ""), place, twin, whole, list(drop.deciders))
                )


def _edit_row(benchmark: SourcedBenchmark, plan: Plan, items: list[Item], edits: Edits, tidying: bool) -> None:
    """`items` are the languages that stand side by side in one row."""
    first, order = items[0], plan.orders.get(items[0])

    def edited(moves: Sequence[int] | None) -> Values:
        values = deepcopy(dict(first.fields))
        for item in items:
            layout = benchmark.layouts[item]
            if item.choices and (moves or tidying):
                _write_options(values, layout, item, moves, plan.companions.get(layout, Companions()), tidying)
            if tidying:
                _tidy_texts(values, layout, item)
        return values

    original = dict(first.fields)
    values = tidied = edited(None)
    if columns := _changed(original, tidied):
        edits.log.append(EditedRow("normalise", first.id, first.location, columns))
    if order:
        values, was = edited(order), first.keys[0]
        key = [letter(was), letter(order.index(was))]
        edits.log.append(ReorderedRow("reorder", first.id, first.location, _changed(tidied, values), order, key))
    if columns or order:
        edits.rows[first.location.file][first.location.row or 0] = values


def _changed(old: Values, new: Values) -> list[str]:
    return [name for name, value in new.items() if not is_same(value, old.get(name))]


def _write_options(
    values: Values, layout: Layout, item: Item, order: Sequence[int] | None, companions: Companions, tidying: bool
) -> None:
    assert layout.shape
    original, moves = dict(item.fields), order or range(len(item.choices))
    written = [item.choices[source] for source in moves]
    if tidying:
        bare = bare_options(item.choices)
        labels = [tidy(choice).removesuffix(text) for choice, text in zip(item.choices, bare, strict=True)]
        written = [label + bare[source] for label, source in zip(labels, moves, strict=True)]
    old = layout.shape.read(original)
    twins = [keys for keys in companions.keys if keys.attempt(keys.column.get(original), old)]
    layout.write_options(values, original, moves, written, [layout.keys, *twins] if layout.keys and item.keys else [])
    for name in companions.parallel:
        members = list(original[name])
        values[name] = {members[place]: original[name][members[source]] for place, source in enumerate(moves)}


def _tidy_texts(values: Values, layout: Layout, item: Item) -> None:
    def tidied(value: Any) -> Any:
        return tidy(value) if isinstance(value, str) else list(map(tidied, value)) if isinstance(value, list) else value

    for column in (layout.question, layout.roles.get("context"), layout.answer if item.kind == "open" else None):
        if column and isinstance(value := column.get(values), str | list):
            column.put(values, tidied(value))


def _companion_notes(used: Sequence[Companions]) -> list[str]:
    moved = sorted({str(name) for one in used for name in (*(keys.column for keys in one.keys), *one.parallel)})
    doubtful = sorted({f"{name} (in some files)" if name in moved else name for one in used for name in one.doubtful})
    notes = []
    if moved:
        notes.append(f"These columns follow the options' order, and were changed with it: {listed(moved)}.")
    if doubtful:
        notes.append(f"These columns may name options by place, and were left as they were: {listed(doubtful, 12)}.")
    return notes
