"""Giving columns the standard names that a caller maps them to."""

from collections.abc import Mapping

from audit._sources.layouts.names import language_affixes
from audit._sources.records import Table
from checks._core.item import column_key


def rename_columns(table: Table, renames: Mapping[str, str]) -> frozenset[str]:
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
