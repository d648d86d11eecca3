"""Each file of a source as tables, with their layouts and their drafts of items."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from audit._profile import Columns, Profile, ReadingOptions, SourceSpec, overlay
from audit._sources.discovery.locate import DataFile
from audit._sources.formats import data_suffix, read_bytes, read_tables
from audit._sources.layouts.decode import Draft, decode_table
from audit._sources.layouts.detect import detect_layouts
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.names import language_affixes, looks_like_header
from audit._sources.records import HeaderTest, NotDataError, Table
from checks._core import AuditError, Severity, column_key


@dataclass(frozen=True)
class Place:
    """What is known of a table from outside its records."""

    subset: str | None = None
    split: str | None = None
    language: str | None = None
    fixed: frozenset[str] = frozenset()
    """Those of the three that no column overrides."""


@dataclass(eq=False)
class Part:
    """One table: a file, or a sheet of one."""

    entry: DataFile
    spec: SourceSpec
    table: Table
    sha256: str
    reading: ReadingOptions = field(default_factory=ReadingOptions)
    layouts: list[Layout] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    """Kept until the items are built."""
    place: Place = Place()
    declares_subset: bool = False
    renamed: frozenset[str] = frozenset()

    @property
    def shown(self) -> str:
        return f"{self.entry.shown}#{self.table.name}" if self.table.name else self.entry.shown


@dataclass(frozen=True)
class Unread:
    shown: str
    reason: str
    severity: Severity
    rule: str = "format"


def header_test(columns: Columns, also: Iterable[str] = ()) -> HeaderTest:
    values = [value for name, value in vars(columns).items() if name not in ("kind", "answer_encoding")]
    names = [
        name for value in values for name in (value if isinstance(value, tuple) else [value]) if isinstance(name, str)
    ]
    return partial(looks_like_header, declared=[name for name in (*names, *also) if not name.isdigit()])


def read_entry(
    entry: DataFile, spec: SourceSpec, profile: Profile, renames: Mapping[str, str] | None = None
) -> Iterator[Part | Unread]:
    # Any text is tried as CSV, so the reason alone would send the owner of a YAML file looking for a delimiter.
    foreign = entry.path.suffix and data_suffix(entry.path.name) is None
    for outcome in _read_entry(entry, spec, profile, renames):
        if foreign and isinstance(outcome, Unread):
            advice = "Is it in another format? Convert it to JSON, JSON Lines, CSV, TSV, Parquet, Arrow or Excel."
            yield replace(outcome, reason=f"{outcome.reason} {advice}")
        else:
            yield outcome


def _read_entry(
    entry: DataFile, spec: SourceSpec, profile: Profile, renames: Mapping[str, str] | None
) -> Iterator[Part | Unread]:
    columns, reading = overlay(profile.columns, spec.columns), overlay(profile.reading, spec.reading)
    try:
        data = read_bytes(entry.path)
        tables = read_tables(data, entry.path.name, reading, header_test(columns, renames or ()))
    except (AuditError, OSError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) else str(error)
        yield Unread(entry.shown, reason, "note" if isinstance(error, NotDataError) else "error")
        return
    if len(tables) == 1:
        tables[0].name = None
    sha256 = hashlib.sha256(data).hexdigest()
    outcomes = [
        with_layouts(Part(entry, spec, table, sha256, reading, renamed=_rename(table, renames or {})), profile)
        for table in tables
    ]
    for outcome in outcomes:
        # Workbooks often have a sheet of notes beside the items.
        aside = isinstance(outcome, Unread) and any(isinstance(other, Part) for other in outcomes)
        yield replace(outcome, severity="warning") if aside and isinstance(outcome, Unread) else outcome


def _rename(table: Table, renames: Mapping[str, str]) -> frozenset[str]:
    """Rename columns, with their twins in other languages. Returns the old names that were found."""
    if not renames:
        return frozenset()
    wanted = {column_key(old): old for old in renames}
    found, new_names = set(), {}
    for name in {name for record in table.records for name in record.values}:
        for stem, language in [(name, ""), *language_affixes(name)]:
            if (old := wanted.get(column_key(stem))) and name not in new_names:
                found.add(old)
                new_names[name] = f"{renames[old]}_{language}" if language else renames[old]
    for record in table.records:
        kept = {name: value for name, value in record.values.items() if name not in new_names}
        record.values = {new_names[name]: value for name, value in record.values.items() if name in new_names} | {
            name: value for name, value in kept.items() if name not in new_names.values()
        }
    return frozenset(found)


def with_layouts(part: Part, profile: Profile) -> Part | Unread:
    records = part.table.records
    if not any(record.error is None for record in records):
        if not records:
            return Unread(part.shown, "it holds no rows.", "error")
        place = f"line {records[0].line}" if records[0].line else "row 1"
        return Unread(part.shown, f"no row could be read; {place}: {records[0].error}", "error")
    columns = overlay(profile.columns, part.spec.columns)
    if profile.design.counted_option is not None and columns.kind is None:
        columns = replace(columns, kind="preference")
    part.declares_subset = bool(columns.subset)
    try:
        part.layouts = detect_layouts(part.table, columns, profile.translation.languages)
    except AuditError as error:
        return Unread(part.shown, str(error), "error", "layout")
    part.drafts = decode_table(part.table, part.layouts, part.shown)
    return part
