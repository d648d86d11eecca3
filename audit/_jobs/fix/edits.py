"""Carrying out a plan on the records, and logging each change."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from audit._jobs.fix.fixed_order import NAMES_AN_OPTION, trimming_merges
from audit._jobs.fix.frozen import frozen_files
from audit._jobs.fix.log import DroppedRow, ReorderedRow, RowChange, as_json_value
from audit._jobs.fix.plan import Plan
from audit._profile import Columns
from audit._sources import SourcedBenchmark
from audit._sources.layouts.find_keys import choose_encoding
from audit._sources.layouts.keys import Keys
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.view import Column
from audit._sources.records import as_text, is_blank
from checks._core import Item, grouped, letter, listed
from checks._text.labels import bare_options
from checks._text.normal import tidy

_SURE = 0.9
_ENOUGH = 10
"""So many cells do not agree with the key by chance."""
_PER_OPTION = re.compile(r"[A-Ja-j][\W_](.+)|(.+?)[\W_]?[A-Ja-j\d]")


@dataclass
class Edits:
    rows: dict[str, dict[int, dict[str, Any] | None]] = field(default_factory=dict)
    """New values by file and row; None drops the row."""
    log: list[RowChange] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Companions:
    """Other columns that depend on the order of the options."""

    keys: list[Keys]
    parallel: list[str]
    stale: list[str]


def make_edits(benchmark: SourcedBenchmark, plan: Plan) -> Edits:
    edits, siblings = Edits(), {part.shown: part.layouts for part in benchmark.parts}
    spared, frozen = [], frozen_files(benchmark)
    editable = [item for item in (*benchmark.items, *benchmark.repeats) if item.location.file not in frozen]
    edits.notes += [
        f"Left as they are, since they stand in {reason}: {listed(files, 3)}."
        for reason, files in grouped(frozen, frozen.__getitem__).items()
    ]
    companions = {
        layout: _companions(layout, siblings[items[0].location.file], items)
        for layout, items in grouped(editable, benchmark.layouts.__getitem__).items()
        if any(item in plan.orders for item in items)
    }
    for location, items in grouped(editable, lambda item: item.location).items():
        rows, row = edits.rows.setdefault(location.file, {}), location.row or 0
        name = items[0].id
        if items[0] in plan.dropped:
            reason, stays = plan.dropped[items[0]]
            rows[row] = None
            kept = str(stays.location) if stays else None
            edits.log.append(DroppedRow(f"drop-{reason}", name, location, kept, as_json_value(dict(items[0].fields))))
            continue
        order = plan.orders.get(items[0])
        untidy = any(
            text != tidy(text) for item in items for text in (item.context, item.question, *item.choices, *item.answers)
        )
        if any(map(trimming_merges, items)):
            spared.append(location)
        elif order or untidy:
            rows[row] = values = deepcopy(dict(items[0].fields))
            for item in items:
                _edit(values, benchmark, item, order, companions.get(benchmark.layouts[item]))
            if values == items[0].fields and not order:
                del rows[row]
            elif untidy:
                edits.log.append(RowChange("normalise", name, location))
        if order:
            was = items[0].keys[0]
            edits.log.append(ReorderedRow("reorder", name, location, order, [letter(was), letter(order.index(was))]))
    if spared:
        edits.notes.append(
            f"Left as written, since options differ only in whitespace or Unicode form: {listed(spared, 3)}."
        )
    if moved := sorted(
        {
            str(name)
            for found in companions.values()
            for name in (*(keys.column for keys in found.keys), *found.parallel)
        }
    ):
        edits.notes.append(f"These columns follow the options' order, and were changed with it: {listed(moved)}.")
    if stale := sorted({name for found in companions.values() for name in found.stale}):
        stale = [f"{name} (in some files)" if name in moved else name for name in stale]
        edits.notes.append(f"These columns may name options by place, and were left as they were: {listed(stale, 12)}.")
    return edits


def _edit(
    values: dict[str, Any],
    benchmark: SourcedBenchmark,
    item: Item,
    order: Sequence[int] | None,
    companions: _Companions | None,
) -> None:
    layout, original = benchmark.layouts[item], dict(item.fields)
    plain = [layout.question, layout.roles.get("context"), layout.answer if item.kind == "open" else None]
    if item.choices and layout.shape:
        moves, old = order or range(len(item.choices)), layout.shape.read(original)
        bare = bare_options(item.choices)
        labels = [tidy(choice).removesuffix(text) for choice, text in zip(item.choices, bare, strict=True)]
        written = [label + bare[source] for label, source in zip(labels, moves, strict=True)]
        twins = [keys for keys in companions.keys if keys.attempt(keys.column.get(original), old)] if companions else []
        key_columns = [layout.keys, *twins] if layout.keys and item.keys else []
        layout.write_options(values, original, moves, written, key_columns)
        for name in companions.parallel if companions and order else ():
            names = list(original[name])
            values[name] = original[name] | {
                names[place]: original[name][names[source]] for place, source in enumerate(moves)
            }
    for column in filter(None, plain):
        if isinstance(value := column.get(values), str | list):
            column.put(
                values,
                tidy(value)
                if isinstance(value, str)
                else [tidy(entry) if isinstance(entry, str) else entry for entry in value],
            )


def _companions(layout: Layout, siblings: list[Layout], items: list[Item]) -> _Companions:
    found, items = _Companions([], [], []), [item for item in items if item.keys]
    assert layout.shape
    shape = layout.shape
    used = {
        column.path[0]
        for own in siblings
        for column in (own.question, own.answer, *(own.shape or shape).columns, *own.roles.values())
        if column
    }
    records = [dict(item.fields) for item in items]
    options = [shape.read(record) for record in records]
    others = [name for name in dict.fromkeys(name for record in records for name in record) if name not in used]
    # Such as rationale_A to rationale_D, or A_ko to D_ko.
    for series in grouped(filter(None, map(_PER_OPTION.fullmatch, others)), lambda match: match.groups()).values():
        if len(series) == max(len(item.choices) for item in items):
            found.stale.extend(match[0] for match in series)
    for name in others:
        cells = [record.get(name) for record in records]
        if all(isinstance(cell, dict) and list(cell) == [str(column) for column in shape.columns] for cell in cells):
            found.parallel.append(name)
        elif all(
            isinstance(cell, list) and len(cell) == len(item.choices) for cell, item in zip(cells, items, strict=True)
        ) or any(_by_place(cell, item) for cell, item in zip(cells, items, strict=True)):
            found.stale.append(name)
        filled = [
            (cell, own, item)
            for cell, own, item in zip(cells, options, items, strict=True)
            if not is_blank(cell) and len(as_text(cell)) < 12
        ]
        best = (
            choose_encoding(Column((name,)), [entry[:2] for entry in filled], Columns(), shape.columns)
            if filled
            else None
        )
        if best and best.fit >= _SURE and best.keys.encoding != "option text" and not best.keys.plural:
            agreeing = sum(best.keys.attempt(cell, own) == item.keys for cell, own, item in filled)
            named = any(word in name.lower() for word in ("answer", "label", "gold", "correct", "key"))
            # A column of zeros agrees with keys that are all first, and says nothing by that.
            telling = named or len({item.keys for *_, item in filled}) > 1
            if telling and agreeing == len(filled) >= min(_ENOUGH, len(items)):
                found.keys.append(best.keys)
            elif named or len({as_text(cell) for cell, *_ in filled}) > 1:
                found.stale.append(name)
    return found


def _by_place(cell: Any, item: Item) -> bool:
    """Whether text names an option, as an explanation does, or lists them, as a ready-made prompt does."""
    return isinstance(cell, str) and (
        bool(NAMES_AN_OPTION.search(cell))
        or all(
            f"{letter(at)}. {text}" in cell or f"{letter(at)}) {text}" in cell
            for at, text in enumerate(item.choices[:2])
        )
    )
