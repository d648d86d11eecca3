"""Each file of a source as tables, with their layouts and their drafts of items."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath

from audit._profile import Columns, Profile, ReadingOptions, SourceSpec, overlay
from audit._sources.discovery.files import has_data_name, holds_records, why_never_data
from audit._sources.discovery.source import DataFile
from audit._sources.formats import read_bytes, read_tables
from audit._sources.formats.limits import check_file
from audit._sources.formats.packing import ARCHIVE, archive_members
from audit._sources.layouts.advice import Settings, working_settings
from audit._sources.layouts.contents import Contents
from audit._sources.layouts.decode import Draft, decode_table
from audit._sources.layouts.detect import detect_layouts
from audit._sources.layouts.keys import is_hidden
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.names import looks_like_header
from audit._sources.layouts.unfold import sound_view, unfold
from audit._sources.layouts.view import Column, View
from audit._sources.records import HeaderTest, NotDataError, Table
from audit._sources.renaming import rename_columns
from audit._sources.side_keys import SideKeys, with_keys
from checks._core import AuditError, Severity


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
    file_rows: int = 0
    """The records as the file has them, which is what `datasets` counts."""
    side_keys: SideKeys | None = None
    contents: Mapping[Column, Contents] = field(default_factory=dict)
    """What each column holds. Kept until the items are built."""

    @property
    def shown(self) -> str:
        return "#".join(filter(None, [self.entry.shown, self.table.member, self.table.name]))


@dataclass(frozen=True)
class Unread:
    shown: str
    reason: str
    severity: Severity | None
    """None for a file that is only named."""
    rule: str = "format"
    settings: Settings | None = field(default=None, compare=False)
    """`[columns]` with which it would be read."""


def header_test(columns: Columns, also: Iterable[str] = ()) -> HeaderTest:
    values = [value for name, value in vars(columns).items() if name not in ("kind", "answer_encoding")]
    names = [
        name for value in values for name in (value if isinstance(value, tuple) else [value]) if isinstance(name, str)
    ]
    return partial(looks_like_header, declared=[name for name in (*names, *also) if name and not name.isdigit()])


def read_entry(
    entry: DataFile,
    spec: SourceSpec,
    profile: Profile,
    renames: Mapping[str, str] | None = None,
    side_keys: SideKeys | None = None,
) -> list[Part | Unread]:
    reading = overlay(profile.reading, spec.reading)
    if reading.delimiter is None and len(entry.delimiter or "") == 1:
        reading = replace(reading, delimiter=entry.delimiter)
    is_header = header_test(overlay(profile.columns, spec.columns), renames or ())
    outcomes: list[Part | Unread] = []
    try:
        sha256 = _file_hash(entry.path)
        for member, data in _files_in(entry.path):
            tables = _tables(entry, member, data, reading, is_header)
            found = [
                with_layouts(
                    Part(
                        entry,
                        spec,
                        one,
                        sha256,
                        reading,
                        renamed=rename_columns(one, renames or {}),
                        side_keys=side_keys,
                    ),
                    profile,
                )
                if isinstance(one, Table)
                else one
                for one in tables
            ]
            outcomes += _beside_items(found)
    except (AuditError, OSError) as error:
        return [Unread(entry.shown, f"{error.strerror}." if isinstance(error, OSError) else str(error), "error")]
    if entry.path.suffix and not has_data_name(entry.path.name):
        # Any text is tried as CSV, so the reason alone would send the owner of a YAML file looking for a delimiter.
        advice = "Is it in another format? Convert it to JSON, JSON Lines, CSV, TSV, Parquet, Arrow or Excel."
        outcomes = [
            replace(one, reason=f"{one.reason} {advice}") if isinstance(one, Unread) else one for one in outcomes
        ]
    return outcomes or [Unread(entry.shown, "the archive is empty.", "error")]


def _file_hash(path: Path) -> str:
    if not ARCHIVE.search(path.name):
        check_file(path)
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _files_in(path: Path) -> Iterable[tuple[str | None, bytes | None]]:
    """The file itself, or each in an archive. One that cannot be data comes without its content."""
    if not ARCHIVE.search(path.name):
        return [(None, read_bytes(path))]
    return archive_members(path, lambda name: why_never_data(PurePath(name)) is None)


def _tables(
    entry: DataFile, member: str | None, data: bytes | None, reading: ReadingOptions, is_header: HeaderTest
) -> list[Table | Unread]:
    shown, name = (f"{entry.shown}#{member}", PurePath(member).name) if member else (entry.shown, entry.path.name)
    if data is None or (member and not has_data_name(name) and not holds_records(name, data)):
        return [Unread(shown, why_never_data(PurePath(member or "")) or "it is text, and not a table.", None)]
    if member and ARCHIVE.search(name):
        return [Unread(shown, "it is an archive inside another. Unpack it.", "error")]
    try:
        tables = read_tables(data, name, reading, is_header)
    except AuditError as error:
        return [Unread(shown, str(error), "note" if isinstance(error, NotDataError) else "error")]
    if len(tables) == 1:
        tables[0].name = None
    for table in tables:
        table.member = member
    if entry.field not in (table.name for table in tables) or entry.field is None:
        return list(tables)
    reason = f"the card's config reads only {entry.field!r}."
    return [table if table.name == entry.field else Unread(f"{shown}#{table.name}", reason, None) for table in tables]


def _beside_items(outcomes: list[Part | Unread]) -> list[Part | Unread]:
    """Workbooks often have a sheet of notes beside the items. One that a guessed profile would read is no such sheet."""
    if not any(isinstance(outcome, Part) for outcome in outcomes):
        return outcomes
    return [
        replace(one, severity="warning") if isinstance(one, Unread) and one.severity and not _has_items(one) else one
        for one in outcomes
    ]


def _has_items(one: Unread) -> bool:
    return bool(one.settings and "choices" in one.settings) or "looks like a key" in one.reason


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
    part.declares_subset, part.file_rows = bool(columns.subset), len(records)
    part.table, view = unfold(part.table, columns)
    try:
        view = _join_side_keys(part, view)
    except AuditError as error:
        return Unread(part.shown, str(error), "error")
    try:
        part.layouts = detect_layouts(part.table, view, columns, profile.translation.languages)
    except AuditError as error:
        return Unread(part.shown, str(error), "error", "layout", working_settings(part.table, columns))
    part.contents = view.contents
    part.drafts = decode_table(part.table, part.layouts, part.shown)
    return part


def _join_side_keys(part: Part, view: View) -> View:
    """Beside a table with keys of its own, a file that does not fit may be something else, such as class names."""
    if part.side_keys is None:
        return view
    try:
        part.table = with_keys(part.table, view, part.side_keys)
    except AuditError:
        own_keys = [value for column in view.likely("answer") for value in view.contents[column].values]
        if part.spec.keys or all(map(is_hidden, own_keys)):
            raise
        part.side_keys = None
        return view
    return sound_view(part.table)
