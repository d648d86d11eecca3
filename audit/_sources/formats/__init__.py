"""Formats: bytes to records and back. Nothing here knows what a question is."""

from pathlib import PurePath

from audit._profile import ReadingOptions
from audit._sources.formats.arrow import read_arrow, read_memory
from audit._sources.formats.delimited import read_delimited
from audit._sources.formats.encoding import decode
from audit._sources.formats.excel import read_excel
from audit._sources.formats.json_text import read_json
from audit._sources.formats.limits import check_record_columns, read_bytes
from audit._sources.formats.packing import COMPRESSED, decompressed
from audit._sources.records import HeaderTest, Table
from checks._core import AuditError

__all__ = ["data_suffix", "read_bytes", "read_memory", "read_tables"]

_UNREADABLE = {
    **dict.fromkeys((".xlsb", ".ods", ".numbers"), "Save it as .xlsx."),
    **dict.fromkeys((".7z", ".rar"), "Unpack it."),
    **dict.fromkeys(
        ".pkl .pickle .sqlite .sqlite3 .duckdb .avro .orc .h5 .hdf5 .tfrecord .msgpack .rds .sav .dta".split(),
        "Convert it to JSON Lines or Parquet.",
    ),
}
"""These hold data, so a folder must not pass without them."""
_SUFFIXES = (*".json .jsonl .ndjson .csv .tsv .parquet .pq .arrow .feather .xlsx .xlsm .xls".split(), *_UNREADABLE)


def data_suffix(name: str) -> str | None:
    """The extension under any such as `.gz`, if it is a data format's."""
    suffix = PurePath(COMPRESSED.sub("", name.lower())).suffix
    return suffix if suffix in _SUFFIXES else None


def read_tables(data: bytes, name: str, reading: ReadingOptions, is_header: HeaderTest) -> list[Table]:
    """Content decides the format where it can, since extensions are often wrong."""
    suffix = data_suffix(name)
    data = decompressed(data)
    if data.startswith(b"version https://git-lfs"):
        raise AuditError("this is a Git LFS pointer, not the data. Run `git lfs pull`.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise AuditError("this is an old-style or encrypted Excel file. Save it as .xlsx, without a password.")
    if suffix in _UNREADABLE:
        raise AuditError(f"a {suffix} file cannot be read. {_UNREADABLE[suffix]}")
    if data.startswith(b"PK\x03\x04") or suffix in (".xlsx", ".xlsm"):
        return read_excel(data, reading, is_header)
    if data.startswith(b"PAR1") or suffix == ".parquet":
        return [read_arrow(data, "parquet")]
    if data.startswith((b"ARROW1", b"\xff\xff\xff\xff")) or suffix in (".arrow", ".feather"):
        return [read_arrow(data, "arrow")]
    decoded = decode(data, reading.encoding)
    text = decoded.text
    if "\0" in text[:4000]:
        raise AuditError("this is not a text file. Check its extension, or set [reading] encoding.")
    start = "".join(text[:200].split())
    if suffix in (".json", ".jsonl", ".ndjson") or start.startswith(('{"', '[{"')):
        tables = read_json(text, suffix != ".json", is_header)
        for table in tables:
            check_record_columns(table.records)
    else:
        tables = [read_delimited(text, "\t" if suffix == ".tsv" else ",", reading, is_header)]
    tables[0].notes += decoded.notes
    for table in tables:
        table.encoding = decoded.encoding.removesuffix("-sig")
    return tables
