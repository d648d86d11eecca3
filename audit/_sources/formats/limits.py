"""Limits on what is read. They lie far above real use, and turn a hang or a crash into a refusal."""

import gzip
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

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


def read_bytes(path: Path) -> bytes:
    if (size := path.stat().st_size) > FILE_BYTES:
        raise AuditError(f"the file has {size:,} bytes, over the limit of {FILE_BYTES:,}. Split it into shards.")
    return path.read_bytes()


def check_unpacked(packed: int, unpacked: int) -> None:
    if unpacked > FILE_BYTES:
        raise AuditError(f"it unpacks to more than the limit of {FILE_BYTES:,} bytes. Split it into shards.")
    if unpacked > max(EXPANSION_FROM, EXPANSION * packed):
        raise AuditError(
            f"it unpacks to more than the limit of {EXPANSION} times its size. If that is right, unpack it first."
        )


def gunzip(data: bytes) -> bytes:
    from io import BytesIO

    chunks, size = [], 0
    try:
        with gzip.GzipFile(fileobj=BytesIO(data)) as stream:
            while chunk := stream.read(2**23):
                check_unpacked(len(data), size := size + len(chunk))
                chunks.append(chunk)
    except (OSError, EOFError, zlib.error) as error:
        raise AuditError(f"the gzip data is damaged ({error}). Copy or download it again.") from None
    return b"".join(chunks)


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
