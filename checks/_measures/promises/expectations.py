"""A profile's expectations on items. Great Expectations takes seconds to load, so it is asked only when it must be."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from checks._core import AuditError, Expectation, Item, Memory, digest, grouped

Row = dict[str, Any]
_PLAINLY_MET: dict[tuple[str, ...], Callable[[Row, Mapping[str, Any]], object]] = {
    ("expect_column_values_to_not_be_null", "column"): lambda row, given: isinstance(
        row.get(given["column"]), str | int
    ),
    ("expect_column_values_to_be_in_set", "column", "value_set"): lambda row, given: (
        isinstance(given["value_set"], list) and _text(row, given["column"]) in given["value_set"]
    ),
    ("expect_column_values_to_match_regex", "column", "regex"): lambda row, given: re.search(
        given["regex"], _text(row, given["column"])
    ),
    ("expect_column_pair_values_to_be_equal", "column_A", "column_B"): lambda row, given: (
        _text(row, given["column_A"]) == _text(row, given["column_B"])
    ),
}
"""By type and arguments, a test that proves a row sound. Only Great Expectations ever fails one."""


class Outcome(NamedTuple):
    expectation: Expectation
    examined: int
    failing: list[tuple[Item, Any]]
    """Items, each with its offending value."""
    overall: str | None = None
    """What is wrong, where no row is to blame."""


def _row(item: Item) -> Row:
    """The file's own columns, then what was detected, which `item.NAME` always reaches."""
    detected = {
        name: getattr(item, name)
        for name in ("id", "kind", "question", "context", "subset", "split", "language", "document")
    }
    detected |= {name: item.factors.get(name) for name in ("domain", "modality", "facet", "axis")}
    detected |= {"choices": list(item.choices) or None, "answer": next(iter(item.keys or item.answers), None)}
    row = {name: value for name, value in detected.items() if value not in (None, "")}
    row |= {f"item.{name}": value for name, value in detected.items()} | dict(item.fields)
    for name, value in item.fields.items():
        if isinstance(value, dict):
            row |= {f"{name}.{inner}": entry for inner, entry in value.items()}
    return {name: None if isinstance(value, str) and not value.strip() else value for name, value in row.items()}


def validate(items: Sequence[Item], expectations: Sequence[Expectation], memory: Memory) -> Iterator[Outcome]:
    rows = dict(zip(items, map(_row, items), strict=True))
    for scope, group in grouped(expectations, lambda entry: tuple(entry["meta"].get("where", {}).items())).items():
        for name, _ in scope:
            if name != "kind" and items and all(item.value(name) is None for item in items):
                raise AuditError(f"an expectation's `where` names {name!r}, which no item has.")
        chosen = [
            item
            for item in items
            if all((item.kind if name == "kind" else item.value(name)) == value for name, value in scope)
        ]
        own = [rows[item] for item in chosen]
        for entry in group:
            yield (
                Outcome(entry, len(chosen), []) if _is_plainly_met(entry, own) else _outcome(entry, chosen, own, memory)
            )


def _text(row: Row, column: str) -> str:
    if not isinstance(value := row.get(column), str):
        raise TypeError(column)
    return value


def _is_plainly_met(entry: Expectation, rows: Sequence[Row]) -> bool:
    test = _PLAINLY_MET.get((entry["type"], *sorted(entry["kwargs"])))
    try:
        return all(test and test(row, entry["kwargs"]) for row in rows)
    except (TypeError, re.error):
        return False


def _outcome(entry: Expectation, items: Sequence[Item], rows: Sequence[Row], memory: Memory) -> Outcome:
    """Remembered for as long as the columns that the expectation reads are the same."""
    from importlib.metadata import version

    arguments = entry["kwargs"]
    names = [arguments[key] for key in ("column", "column_A", "column_B") if key in arguments]
    own = list(dict.fromkeys(name for item in items[:100] for name in item.fields))

    def ask() -> str:
        from checks._measures.promises.great import verdict

        return json.dumps(verdict(entry, rows, own))

    reads_only_those = names and all(isinstance(name, str) for name in names) and "row_condition" not in arguments
    read = [[row.get(name, "\0absent") for name in names] for row in rows] if reads_only_those else [own, rows]
    failing, overall = json.loads(
        memory(digest(version("great_expectations"), entry["type"], repr(arguments), repr(read)), ask)
    )
    return Outcome(
        entry, len(items), [(items[at], rows[at].get(names[0]) if names else None) for at in failing], overall
    )
