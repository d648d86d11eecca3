"""Limits on what is read. They lie far above real use, and turn a hang or a crash into a refusal."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from audit._sources.records import Record
from checks._core import AuditError

FILE_BYTES = 2 * 2**30
FIELD_CHARACTERS = 16_000_000
NESTING = 64
EXPANSION = 500
EXPANSION_FROM = 64 * 2**20
"""Data that unpacks to less than this may have any ratio."""
COLUMNS = 16_384

TOO_DEEP = f"values nest deeper than the limit of {NESTING} levels. Flatten the records."
TOO_LONG = f"a field is longer than the limit of {FIELD_CHARACTERS:,} characters. Look for a lost quote, or shorten it."


def check_file(path: Path) -> None:
    if (size := path.stat().st_size) > FILE_BYTES:
        raise AuditError(f"the file has {size:,} bytes, over the limit of {FILE_BYTES:,}. Split it into shards.")


def read_bytes(path: Path) -> bytes:
    check_file(path)
    return path.read_bytes()


def most_unpacked(packed: int) -> int:
    return min(FILE_BYTES, max(EXPANSION_FROM, EXPANSION * packed))


def check_unpacked(packed: int, unpacked: int) -> None:
    if unpacked <= most_unpacked(packed):
        return
    if most_unpacked(packed) == FILE_BYTES:
        raise AuditError(f"it unpacks to more than the limit of {FILE_BYTES:,} bytes. Split it into shards.")
    raise AuditError(
        f"it unpacks to more than the limit of {EXPANSION} times its size. If that is right, store it uncompressed."
    )


def check_columns(number: int) -> None:
    if number > COLUMNS:
        raise AuditError(
            f"the table has {number:,} columns, over the limit of {COLUMNS:,}. Check that it has a row for each item."
        )


def check_record_columns(records: Iterable[Record]) -> None:
    check_columns(len({name for record in records for name in record.values}))


def check_value(value: Any) -> None:
    level = [value]
    for _ in range(NESTING + 1):
        if any(isinstance(entry, str | bytes) and len(entry) > FIELD_CHARACTERS for entry in level):
            raise AuditError(TOO_LONG)
        holders = (
            entry.values() if isinstance(entry, Mapping) else entry for entry in level if isinstance(entry, dict | list)
        )
        if not (level := [inner for holder in holders for inner in holder]):
            return
    raise AuditError(TOO_DEEP)
