"""Reading keys from a file of their own, and giving each record its key."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from audit._profile import ReadingOptions
from audit._sources.formats import data_suffix, read_bytes, read_tables
from audit._sources.formats.encoding import decode
from audit._sources.formats.packing import decompressed
from audit._sources.layouts.find_texts import named_question
from audit._sources.layouts.names import KNOWN_NAMES, NAMES
from audit._sources.layouts.view import View, plain_view
from audit._sources.plain_tables import cell
from audit._sources.records import Table
from checks._core import AuditError, column_key


@dataclass(frozen=True, eq=False)
class SideKeys:
    path: Path
    sha256: str
    keys: list[Any]
    ids: list[str] | None = None
    """Each key's item, where the file says so. Otherwise they go by order."""


def read_side_keys(path: Path) -> SideKeys | None:
    """None for a file that has questions of its own."""
    data = read_bytes(path)
    sha256 = hashlib.sha256(data).hexdigest()
    if data_suffix(path.name) in (None, ".json", ".jsonl", ".csv", ".tsv"):
        text = decode(decompressed(data)).text
        if isinstance(values := _plain_json(text), dict):
            return SideKeys(path, sha256, list(values.values()), list(values))
        if isinstance(values, list):
            return SideKeys(path, sha256, values)
        lines = text.rstrip().splitlines()
        separator = r"[,;\t{]" if data_suffix(path.name) else r"\t|^\S+,\S{1,3}$|^\{"
        if not lines or not re.search(separator, lines[0]):
            has_header = bool(lines) and column_key(lines[0]) in NAMES["answer"]
            return SideKeys(path, sha256, [line.strip() for line in lines[has_header:]])
    table = read_tables(data, path.name, ReadingOptions(), _is_header)[0]
    if table.headerless and len(table.columns) > 2:
        return None
    view = plain_view(table.records)
    answers = view.called(["2"]) if table.headerless else view.candidates("answer")
    ids = view.called(["1"]) if table.headerless else view.likely("id") or view.called(["index"])
    if named_question(view) or not answers:
        return None
    rows = [record.values for record in table.records]
    names = [cell(ids[0].get(row)) for row in rows] if ids else None
    return SideKeys(path, sha256, [answers[0].get(row) for row in rows], names)


def _is_header(cells: Sequence[str]) -> bool:
    return any(column_key(name) in KNOWN_NAMES for name in cells if len(name) > 1)


def _plain_json(text: str) -> Any:
    """A list or a mapping of bare keys; None for anything else."""
    try:
        values = json.loads(text)
    except (ValueError, RecursionError):
        return None
    entries = values.values() if isinstance(values, dict) else values if isinstance(values, list) else [{}]
    holds_records = any(
        isinstance(entry, dict) or (isinstance(entry, list) and any(isinstance(inner, dict) for inner in entry))
        for entry in entries
    )
    return None if holds_records else values


def with_keys(table: Table, view: View, side: SideKeys) -> Table:
    """The table with one more column, named after the file of keys."""
    keys = _by_id(table, view, side)
    if keys is None:
        if len(side.keys) != len(table.records):
            raise AuditError(
                f"{side.path.name} seems to hold its keys, but has {len(side.keys):,} for {len(table.records):,} rows. "
                'Mend it, or set keys = "" for this file in [[sources]].'
            )
        keys = side.keys
    name = side.path.name
    records = [
        replace(record, values=record.values | {name: key}) for record, key in zip(table.records, keys, strict=True)
    ]
    return replace(table, records=records, side_keys=name)


def _by_id(table: Table, view: View, side: SideKeys) -> list[Any] | None:
    if side.ids is None:
        return None
    known = dict(zip(side.ids, side.keys, strict=True))
    if len(known) < len(side.ids):
        raise AuditError(f"{side.path.name} seems to hold its keys, but gives an id twice. Mend it.")
    for column in dict.fromkeys((*view.likely("id"), *view.leaves())):
        contents = view.contents[column]
        if contents.is_unique and 2 * sum(cell(value) in known for value in contents.values) > len(view.records):
            return [known.get(cell(column.get(record.values))) for record in table.records]
    if not view.likely("id") and side.ids in ([str(row + base) for row in range(len(side.ids))] for base in (0, 1)):
        return None
    raise AuditError(f"{side.path.name} seems to hold its keys, but its ids, such as {side.ids[:1]}, are in no column.")
