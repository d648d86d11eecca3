"""People's shares of the counted pole, from a table of the user's own."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from audit._jobs.study.figures import ReferenceShare
from audit._sources.plain_tables import PlainTable, cell
from checks._core import AuditError, column_key, grouped, quote, suggestion
from checks._stats.shares import mean_interval, wilson

COLUMNS = ("share",)


class _Row(NamedTuple):
    group: str
    axis: str | None
    vignette: str
    share: float
    people: float | None


def reference_shares(table: PlainTable, axis_of: Mapping[str, str]) -> Iterator[ReferenceShare]:
    """A row is one axis, or one vignette. Vignettes are averaged as a model's are."""
    table.columns(COLUMNS, "People's shares")
    for group, rows in grouped(_rows(table, axis_of), lambda row: row.group).items():
        by_axis = grouped(rows, lambda row: row.axis)
        if len({row.vignette or row.axis for row in rows}) < len(rows):
            raise AuditError(
                f"{table.name}: {group} has two rows for one axis or vignette. Tell them apart in a column `group`."
            )
        if all(row.vignette for row in rows):
            for axis, own in (by_axis | {None: rows}).items():
                shares = np.array([row.share for row in own])
                yield ReferenceShare(group, axis, float(shares.mean()), mean_interval(shares, len(shares)), len(own))
        elif len(by_axis) < len(rows):
            raise AuditError(f"{table.name}: {group} has rows for an axis and for its vignettes. Keep one kind.")
        else:
            yield from (
                ReferenceShare(group, row.axis, row.share, wilson(row.share, row.people) if row.people else None)
                for row in rows
            )


def _rows(table: PlainTable, axis_of: Mapping[str, str]) -> Iterator[_Row]:
    axes = {name.casefold(): name for name in axis_of.values() if name}
    for record in table.records:
        row = {column_key(name): cell(value).strip() for name, value in record.values.items()}
        vignette, axis = row.get("itemid", ""), row.get("axis", "")
        try:
            if record.error:
                raise AuditError(record.error)
            if vignette and vignette not in axis_of:
                raise AuditError(f"the responses have no vignette {vignette!r}.")
            if not vignette and axis.casefold() not in (*axes, "", "pooled"):
                raise AuditError(f"the responses have no axis {axis!r}. {suggestion(axis, axes.values())}")
            own = axis_of[vignette] or None if vignette else axes.get(axis.casefold())
            yield _Row(
                row.get("group") or "people",
                own,
                vignette,
                _share(row.get("share", "")),
                _people(row.get("n", "")),
            )
        except AuditError as error:
            raise AuditError(f"{table.place(record)}: {error}") from None


def _share(text: str) -> float:
    try:
        if 0 <= (share := float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)) <= 1:
            return share
    except ValueError:
        pass
    raise AuditError(f"share is {quote(text)}, but must lie between 0 and 1, or be a percentage with its sign.")


def _people(text: str) -> int | None:
    if text and not (digits := text.replace(",", "").replace(" ", "")).isdecimal():
        raise AuditError(f"n is {quote(text)}, but must be a number of people.")
    return int(digits) if text else None
