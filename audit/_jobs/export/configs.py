"""Dividing a benchmark into the configs and splits of an export."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from audit._profile import load_profile
from audit._profile.model import Export
from audit._sources import SourcedBenchmark
from audit._sources.layouts.layout import Layout
from audit._sources.records import Written
from audit._sources.standard_rows import paired_rows, standard_rows
from checks._core import AuditError, Item, grouped
from checks._measures.matching.pairing import pairing

Row = dict[str, Any]


@dataclass(frozen=True)
class Config:
    name: str
    items: dict[str, list[Item]]
    rows: dict[str, list[Row]]
    schema: Any
    side_by_side: bool = False

    @property
    def first(self) -> Item:
        return next(iter(self.items.values()))[0]

    def path(self, split: str) -> str:
        return f"{self.name}/{split}.parquet"


def slug(name: str) -> str:
    return re.sub(r"\W+", "_", name).strip("_") or "unnamed"


def export_names(benchmark: SourcedBenchmark) -> Export:
    """What the profile says; else heritage-ko-bench's names for its seven subsets; else the source's own name."""
    declared, heritage = benchmark.profile.export, load_profile("heritage-ko-bench")
    known = {
        name
        for entry in heritage.expectations
        if entry["kwargs"].get("column") == "item.subset"
        for name in entry["kwargs"].get("value_set", ())
    }
    if declared == Export() and {item.subset for item in benchmark.items} == known:
        return heritage.export
    found = benchmark.sources[0]
    own = (
        found.name.partition("@")[0].rpartition("/")[2].rpartition(":")[2]
        if ":" in found.name
        else (
            found.entries[0].path if len(found.entries) == 1 and not found.is_folder else found.root.resolve()
        ).name.partition(".")[0]
    )
    return Export(slug(declared.name or own).lower(), slug(declared.combined or "all"))


def divide(benchmark: SourcedBenchmark) -> list[Config]:
    """A config for each subset and language. An instrument stays whole, and its languages also go side by side."""
    several = len({item.language for item in benchmark.items}) > 1
    kinds = len({item.kind for item in benchmark.items}) > 1

    def home(item: Item) -> tuple[str | None, ...]:
        subset = None if item.subset == item.factors.get("axis") else item.subset
        return subset, item.language if several else None, item.kind

    groups = grouped(benchmark.items, home)
    configs = []
    for (subset, language, kind), items in groups.items():
        clash = kinds and sum(other[:2] == (subset, language) for other in groups) > 1
        name = slug("_".join(filter(None, [subset, language, kind if clash else None])) or "default")
        configs.append(_config(name, items, _rows(benchmark, items, several and kind != "preference")))
    paired = pairing(benchmark)
    whole = paired.groups and all(len(group) == len(paired.languages) for group in paired.groups)
    if whole and all(item.kind == "preference" and len(item.choices) == 2 for item in benchmark.items):
        languages = sorted(paired.languages, key=lambda language: language != paired.source)
        sides = {
            language: _rows(benchmark, [group[language] for group in paired.groups], False) for language in languages
        }
        configs.append(_config("paired", [group[paired.source] for group in paired.groups], paired_rows(sides), True))
    if len({config.name.lower() for config in configs}) < len(configs):
        raise AuditError("two subsets differ only in case or punctuation, so they would share a folder. Rename one.")
    return configs


def _rows(benchmark: SourcedBenchmark, items: Sequence[Item], with_language: bool) -> list[Row]:
    """The standard columns, then every other column of the source."""
    rows = standard_rows(items)
    replaced: dict[Layout, set[str]] = {}
    for part in benchmark.parts:
        for own in part.layouts:
            gone = replaced[own] = set()
            for layout in part.layouts:
                standard = [column for role, column in layout.roles.items() if role in rows[0] or role == "context"]
                gone |= set(
                    map(
                        str,
                        (layout.question, layout.answer, *standard, *(layout.shape.columns if layout.shape else ())),
                    )
                )
    for item, row in zip(items, rows, strict=True):
        if with_language:
            row["language"] = item.language
        if item.counted is not None:
            row["counted_option"] = item.counted + 1
        for name, value in _remaining(item.fields, replaced[benchmark.layouts[item]]).items():
            if name not in row:
                row[name] = value
            elif str(row[name]) != str(value):
                row[f"source_{name}"] = value
    return rows


def _remaining(values: Any, gone: set[str], prefix: str = "") -> Row:
    """What no standard column replaces. A record that lost some members gives up the rest as columns."""
    found: Row = {}
    for name, value in values.items():
        path = f"{prefix}{name}"
        if isinstance(value, dict) and any(other.startswith(f"{path}.") for other in gone) and path not in gone:
            found |= _remaining(value, gone, f"{path}.")
        elif path not in gone:
            found[path.replace(".", "_") if prefix else path] = value
    return found


def _config(name: str, items: Sequence[Item], rows: list[Row], side_by_side: bool = False) -> Config:
    columns = dict.fromkeys(column for row in rows for column in row)
    types = {column: _type([row.get(column) for row in rows]) for column in columns}
    rows = [{column: _cell(row.get(column), types[column]) for column in columns} for row in rows]
    splits = grouped(zip(items, rows, strict=True), lambda entry: slug(entry[0].split or "test"))
    splits = dict(sorted(splits.items(), key=lambda entry: entry[0] != "test"))
    return Config(
        name,
        {split: [item for item, _ in entries] for split, entries in splits.items()},
        {split: [row for _, row in entries] for split, entries in splits.items()},
        pa.schema(list(types.items())),
        side_by_side,
    )


def _type(values: list[Any]) -> Any:
    """A plain type if all values have it. Anything else is stored as JSON text, which every reader can open."""
    kinds = {float if type(value) is Written else type(value) for value in values if value is not None}
    if kinds == {list}:
        inner = [entry for value in values if value for entry in value]
        return pa.string() if any(isinstance(entry, list | dict) for entry in inner) else pa.list_(_type(inner))
    if kinds == {int} and all(abs(value) < 2**63 for value in values if value):
        return pa.int64()
    if float in kinds and kinds <= {int, float}:
        return pa.float64()
    return pa.bool_() if kinds == {bool} else pa.binary() if kinds == {bytes} else pa.string()


def _cell(value: Any, kind: Any) -> Any:
    if value is None or value != value:
        return None
    if pa.types.is_list(kind):
        return [_cell(entry, kind.value_type) for entry in value]
    if kind == pa.string() and not isinstance(value, str):
        return (
            json.dumps(value, ensure_ascii=False, default=repr) if isinstance(value, list | dict | bool) else str(value)
        )
    return float(value) if kind == pa.float64() else value
