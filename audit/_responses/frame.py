"""Response tables from any tool, as one frame with a row for each response."""

import os
from collections.abc import Callable, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from audit._responses.table import FORMAT_VERSION, encodable, unguarded
from audit._sources.plain_tables import PlainTable, cell, file_table, memory_table, table_files
from checks._core import AuditError, column_key, listed, quote, suggestion

REQUIRED = ("model", "item_id", "counted")
FACTORS = ("modality", "domain", "language", "temperature")
USUAL_WORDING = "default"
_OPTIONAL = (
    *("run", "axis", "facet", *FACTORS, "variant", "reasoning", "options_only", "order", "origin", "duplicate_of"),
    *("choice", "counted_choice", "outcome", "reply", "trace", "model_version", "served_by", "schema_version"),
)
_AS_WRITTEN = ("reply", "trace")
_ALIASES = {"variant": "wording"}
_ABSENT = ("", "na", "n/a", "nan", "null", "none")
_TRUTH = dict.fromkeys(("1", "1.0", "true", "yes"), 1.0) | dict.fromkeys(("0", "0.0", "false", "no"), 0.0)
_MODES = dict.fromkeys((*_ABSENT, "off"), 0.0) | _TRUTH | dict.fromkeys(("on", "minimal", "low", "medium", "high"), 1.0)


def _number(text: str) -> str:
    try:
        return "" if text.lower() in _ABSENT else f"{float(text.replace(',', '.')):g}"
    except ValueError:
        return text


def _id(text: str) -> str:
    """pandas writes a column of whole numbers with gaps as 7.0."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def _label(text: str) -> str:
    """R and pandas write a gap as NA or nan. "none" may be a level."""
    return "" if text in ("NA", "nan", "NaN", "null") else text


_READERS: dict[str, tuple[Callable[[str], Any], str]] = {
    **dict.fromkeys(("run", "axis", "domain", "facet", "modality", "order", "variant", "origin"), (_label, "")),
    "language": (lambda text: _label(text).lower(), ""),
    **dict.fromkeys(("choice", "counted_choice"), (str.upper, "")),
    "model": (lambda text: text or None, "a name"),
    "item_id": (lambda text: _id(text) or None, "an id"),
    "counted": (
        lambda text: np.nan if text.lower() in _ABSENT else _TRUTH.get(_number(text).lower()),
        "1, 0, or empty for a refusal",
    ),
    **dict.fromkeys(("reasoning", "options_only"), (lambda text: _MODES.get(text.lower()), "true, false or empty")),
    "temperature": (_number, ""),
    "duplicate_of": (lambda text: "" if text.lower() in _ABSENT else _id(text), ""),
    "schema_version": (
        lambda text: text if not text.isdecimal() or int(text) <= FORMAT_VERSION else None,
        f"{FORMAT_VERSION} at most; upgrade benchlint",
    ),
}


def response_tables(sources: Sequence[Any]) -> list[PlainTable]:
    """Each source is a path, or a table in memory. A file that is named twice is read once."""
    named = [source for source in sources if isinstance(source, str | os.PathLike)]
    files = {path.resolve(): path for source in named for path in table_files(source)}
    tables = [file_table(path, REQUIRED) for path in files.values()]
    tables += [memory_table(source) for source in sources if not isinstance(source, str | os.PathLike)]
    if not tables:
        raise AuditError(f"{listed(named) or 'the list'} holds no table of responses.")
    return tables


def factor_names(given: Sequence[str]) -> tuple[str, ...]:
    """A known column in another spelling is that column."""
    known = {column_key(name): name for name in (*REQUIRED, *_OPTIONAL)}
    names = tuple(known.get(column_key(name), name) for name in given)
    for name in names:
        if name in (*REQUIRED, "reasoning", "options_only", "duplicate"):
            raise AuditError(f"{name} cannot be a factor. Name a column that groups vignettes or conditions.")
    return names


def as_frame(tables: Sequence[PlainTable], factors: Sequence[str] = ()) -> pd.DataFrame:
    """Every column is text, blank where absent, except `counted` (NaN for a refusal) and three truth values."""
    parts = [_read(table, list(dict.fromkeys([*REQUIRED, *_OPTIONAL, *factors]))) for table in tables]
    present = {name for _, names in parts for name in names}
    for factor in factors:
        if column_key(factor) not in map(column_key, present):
            raise AuditError(f"the responses have no column {factor!r}. {suggestion(factor, present)}")
    frame = pd.concat([part for part, _ in parts], ignore_index=True)
    frame = frame.astype({"reasoning": bool, "options_only": bool})
    if (frame["variant"] != "").any():
        frame["variant"] = frame["variant"].replace("", USUAL_WORDING)
    if "order" not in factors:  # Two options have two orders. Another tool's `order` may count every call.
        frame["order"] = frame["order"].where(frame.groupby("model")["order"].transform("nunique") <= 2, "")
    axes = frame.loc[frame["axis"] != "", ["item_id", "axis"]].drop_duplicates()
    if len(torn := axes[axes["item_id"].duplicated()]):
        raise AuditError(
            f"item {torn['item_id'].iloc[0]!r} is on two axes. Give each vignette an id of its own, and one axis."
        )
    frame["axis"] = frame["item_id"].map(dict.fromkeys(frame["item_id"], "") | dict(axes.to_numpy().tolist()))
    repeats = frame.loc[
        (frame["duplicate_of"] != "") & (frame["duplicate_of"] != frame["item_id"]), ["item_id", "duplicate_of"]
    ]
    # Where two vignettes name each other, or the original was not administered, one must stay.
    originals = dict(repeats.drop_duplicates("item_id").to_numpy().tolist())
    ids = set(frame["item_id"])
    copies = [
        one for one, other in originals.items() if other in ids and not (originals.get(other) == one and one < other)
    ]
    frame["duplicate"] = frame["item_id"].isin(copies)
    return frame


def _read(table: PlainTable, wanted: list[str]) -> tuple[pd.DataFrame, list[str]]:
    records = table.records
    if broken := next((record for record in records if record.error), None):
        raise AuditError(f"{table.place(broken)}: {broken.error} Mend or remove the row.")
    if not records:
        raise AuditError(f"{table.name} holds no responses.")
    names = table.columns(REQUIRED, "Responses")
    columns: dict[str, list[Any]] = {}
    for name in wanted:
        own = names.get(column_key(name)) or names.get(_ALIASES.get(name, ""))
        raw = [cell(record.values.get(own)) for record in records] if own else [""] * len(records)
        if name in _AS_WRITTEN:
            columns[name] = [unguarded(encodable(text)) for text in raw]
            continue
        read, rule = _READERS.get(name, (str, ""))
        values = {text: read(unguarded(" ".join(normalize("NFC", text).split()))) for text in set(raw)}
        columns[name] = list(map(values.__getitem__, raw))
        if None in values.values():
            at = columns[name].index(None)
            raise AuditError(f"{table.place(records[at])}: {name} is {quote(raw[at])}, but must be {rule}.")
    return pd.DataFrame(columns), list(names.values())
