"""Running Great Expectations. Importing this module takes seconds."""

import json
import logging
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

from checks._core import AuditError, Expectation

_FOR_LISTS = {
    "expect_column_value_lengths_to_equal": "expect_column_values_to_be_in_set",
    "expect_column_value_lengths_to_be_between": "expect_column_values_to_be_between",
}
_NUMERIC = re.compile(r"expect_column_(values|mean|median|min|max|sum|stdev)_to_be_(between|in_set)")


@cache
def _source() -> Any:
    logging.getLogger("great_expectations").setLevel(logging.CRITICAL)
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    return (
        context.data_sources.add_pandas("items")
        .add_dataframe_asset("items")
        .add_batch_definition_whole_dataframe("all")
    )


def verdict(entry: Expectation, records: Sequence[Mapping[str, Any]], own: list[str]) -> tuple[list[int], str | None]:
    """The rows that fail, or else what is wrong overall. `own` are the file's own columns."""
    kind, arguments = entry["type"], dict(entry["kwargs"])
    _build(kind, arguments)
    frame = pd.DataFrame(records, dtype=object)
    if absent := [
        name for key in ("column", "column_A", "column_B") if (name := arguments.get(key)) and name not in frame.columns
    ]:
        return [], f"there is no column {absent[0]!r}"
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
    result = _source().get_batch({"dataframe": data}).validate(_build(kind, arguments), result_format="COMPLETE")
    if cause := re.search(r"exception_message': ['\"](.*?)['\"][,}]", str(result.exception_info)):
        raise AuditError(f"{entry['type']} could not run: {cause[1]}")
    rows = [] if result.success else result.result.get("unexpected_index_list") or []
    failing = sorted(map(int, {*rows, *unreadable}))
    overall = None if result.success or failing else f"found {result.result.get('observed_value', 'otherwise')}"
    return failing, overall


def _build(kind: str, arguments: Mapping[str, Any]) -> Any:
    try:
        return ExpectationConfiguration(type=kind, kwargs=dict(arguments)).to_domain_obj()
    except Exception as error:  # Its own errors and pydantic's have no common base.
        raise AuditError(f"{kind} is no valid expectation: {' '.join(str(error).split())}") from None
