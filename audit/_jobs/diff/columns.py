"""The columns that are no part of an item's text, such as its document or its picture."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from audit._sources import SourcedBenchmark
from audit._sources.layouts.keys import as_list
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.view import Column, columns_besides
from audit._sources.plain_tables import cell
from checks._core import Benchmark, Item, column_key, digest, per_benchmark
from checks._text.normal import tidy

_COMPARED_AS_KINDS = ("context", "id", "subset", "split", "language", "domain", "modality", "facet", "axis")


class OtherColumns:
    def __init__(self, benchmark: Benchmark) -> None:
        self._values = {item: dict(self._read(benchmark, item)) for item in benchmark.items}
        self.names = {column_key(name): name for values in self._values.values() for name in values}
        """By `column_key`, so that a change of case or spacing is no change."""

    def of(self, item: Item) -> dict[str, Any]:
        return {column_key(name): value for name, value in self._values[item].items()}

    @staticmethod
    def _read(benchmark: Benchmark, item: Item) -> Iterator[tuple[str, Any]]:
        if not isinstance(benchmark, SourcedBenchmark):
            yield "document", item.document
            return
        values = dict(item.fields)
        for column in columns_besides(values, _text_columns(benchmark)[benchmark.layouts[item]]):
            yield "_".join(column.path), column.get(values)


@per_benchmark
def _text_columns(benchmark: Benchmark) -> dict[Layout, list[Column]]:
    assert isinstance(benchmark, SourcedBenchmark)
    found: dict[Layout, list[Column]] = {}
    for part in benchmark.parts:
        used = []
        for layout in part.layouts:
            roles = [layout.roles.get(role) for role in _COMPARED_AS_KINDS if role not in part.place.fixed]
            used += [layout.question, layout.answer, *roles, *(layout.shape.columns if layout.shape else ())]
        found |= {layout: list(filter(None, used)) for layout in part.layouts}
    return found


def as_shown(value: Any) -> str:
    """A value as text, the same in every format: `7.0` is `7`, `TRUE` is `true`, and a list in a cell is a list."""
    if isinstance(value, bytes):
        return f"<{len(value):,} bytes, {digest(value.hex())[:8]}>"
    value = _parsed(value)
    if isinstance(value, dict):
        members = {name: text for name, entry in sorted(value.items()) if (text := as_shown(entry))}
        return json.dumps(members, ensure_ascii=False) if members else ""
    if isinstance(value, list | tuple):
        return json.dumps(list(map(as_shown, value)), ensure_ascii=False) if value else ""
    text = tidy(cell(float(value) if isinstance(value, float) else value))
    return text.lower() if text.lower() in ("true", "false") else re.sub(r"^(-?\d+)\.0$", r"\1", text)


def _parsed(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(("{", '"')):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value if (entries := as_list(value)) is None else entries
