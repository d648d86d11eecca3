"""Running Great Expectations on items. Importing this module takes seconds."""

import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import great_expectations as gx
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

from checks._core import AuditError, Expectation, Item, grouped

_FOR_LISTS = {
    "expect_column_value_lengths_to_equal": "expect_column_values_to_be_in_set",
    "expect_column_value_lengths_to_be_between": "expect_column_values_to_be_between",
}
_NUMERIC = re.compile(r"expect_column_(values|mean|median|min|max|sum|stdev)_to_be_(between|in_set)")


class Outcome(NamedTuple):
    expectation: Expectation
    examined: int
    failing: list[tuple[Item, Any]]
    """Items, each with its offending value."""
    overall: str | None = None
    """What is wrong, where no row is to blame."""


def _row(item: Item) -> dict[str, Any]:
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


def validate(items: Sequence[Item], expectations: Sequence[Expectation]) -> Iterator[Outcome]:
    logging.getLogger("great_expectations").setLevel(logging.CRITICAL)
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    source = (
        context.data_sources.add_pandas("items")
        .add_dataframe_asset("items")
        .add_batch_definition_whole_dataframe("all")
    )
    for scope, group in grouped(expectations, lambda entry: tuple(entry["meta"].get("where", {}).items())).items():
        for name, _ in scope:
            if name != "kind" and items and all(item.value(name) is None for item in items):
                raise AuditError(f"an expectation's `where` names {name!r}, which no item has.")
        chosen = [
            item
            for item in items
            if all((item.kind if name == "kind" else item.value(name)) == value for name, value in scope)
        ]
        frame = pd.DataFrame([_row(item) for item in chosen], dtype=object)
        for entry in group:
            yield _outcome(source, frame, chosen, entry) if chosen else Outcome(entry, 0, [])


def _outcome(source: Any, frame: Any, items: list[Item], entry: Expectation) -> Outcome:
    kind, arguments = entry["type"], dict(entry["kwargs"])
    _build(kind, arguments)
    names = [arguments[key] for key in ("column", "column_A", "column_B") if key in arguments]
    if absent := [name for name in names if name not in frame.columns]:
        return Outcome(entry, len(items), [], f"there is no column {absent[0]!r}")
    own = [name for name in frame.columns if any(name in item.fields for item in items[:100])]
    data, unreadable = frame[own] if kind.startswith("expect_table") else frame.copy(deep=False), []
    if "column" in arguments:
        column = frame[name := arguments["column"]]
        bounds = [
            value
            for value in (arguments.get("min_value"), arguments.get("max_value"), *arguments.get("value_set", ()))
            if value is not None
        ]
        if any(isinstance(value, list | dict) for value in column):
            if kind in _FOR_LISTS:  # On a list column these would fail every row.
                data[name] = column.map(lambda value: len(value) if isinstance(value, list) else None)
                kind = _FOR_LISTS[kind]
                arguments |= {"value_set": [arguments.pop("value")]} if "value" in arguments else {}
            else:
                data[name] = column.map(
                    lambda value: json.dumps(value, ensure_ascii=False, default=str), na_action="ignore"
                )
        elif _NUMERIC.fullmatch(kind) and bounds and all(type(value) in (int, float) for value in bounds):
            data[name] = pd.to_numeric(column, errors="coerce")  # A CSV's numbers are text until something asks.
            unreadable = column.index[column.notna() & data[name].isna()].tolist()
    result = source.get_batch({"dataframe": data}).validate(_build(kind, arguments), result_format="COMPLETE")
    if cause := re.search(r"exception_message': ['\"](.*?)['\"][,}]", str(result.exception_info)):
        raise AuditError(f"{entry['type']} could not run: {cause[1]}")
    rows = [] if result.success else result.result.get("unexpected_index_list") or []
    failing = [(items[row], frame.at[row, names[0]] if names else None) for row in sorted({*rows, *unreadable})]
    overall = None if result.success or failing else f"found {result.result.get('observed_value', 'otherwise')}"
    return Outcome(entry, len(items), failing, overall)


def _build(kind: str, arguments: Mapping[str, Any]) -> Any:
    try:
        return ExpectationConfiguration(type=kind, kwargs=dict(arguments)).to_domain_obj()
    except Exception as error:  # Its own errors and pydantic's have no common base.
        raise AuditError(f"{kind} is no valid expectation: {' '.join(str(error).split())}") from None
