"""A profile's expectations, inline or from a suite's file, in Great Expectations' own form."""

import json
from pathlib import Path
from typing import Any

from audit._profile.validation import refuse_unknown, validated
from checks._core import AuditError, Expectation


def read_expectations(entries: Any, folder: Path) -> list[Expectation]:
    found = []
    for entry in validated(entries, list[dict[str, Any]], "expectations"):
        if "suite" in entry:
            refuse_unknown(entry, ["suite"], "expectations")
            found += _suite(folder / validated(entry["suite"], str, "expectations.suite"))
        else:
            found.append(_expectation(entry))
    return found


def _suite(path: Path) -> list[Expectation]:
    try:
        entries = json.loads(path.read_text(encoding="utf-8-sig"))["expectations"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise AuditError(f"{path} is no readable expectation suite ({error!r}).") from None
    return [_expectation(entry) for entry in validated(entries, list[dict[str, Any]], f"{path}: expectations")]


def _expectation(entry: dict[str, Any]) -> Expectation:
    """Arguments may stand in `kwargs`, as in a suite's file, or beside `type`."""
    rest = {key: value for key, value in entry.items() if key not in ("id", "notes", "rendered_content")}
    kind = rest.pop("type", None) or rest.pop("expectation_type", None)
    if not isinstance(kind, str):
        raise AuditError(
            'each of [[expectations]] needs a `type` such as "expect_column_values_to_be_unique", or a `suite`.'
        )
    meta = validated(rest.pop("meta", None) or {}, dict[str, Any], "expectations.meta")
    if where := rest.pop("where", meta.get("where")):
        meta["where"] = validated(where, dict[str, str], "expectations.where")
    description, severity = rest.pop("description", None), rest.pop("severity", None)
    arguments = validated(rest.pop("kwargs", {}), dict[str, Any], "expectations.kwargs") | rest
    expectation = Expectation(type=kind, kwargs=arguments, meta=meta)
    if description:
        expectation["description"] = description
    if severity:
        expectation["severity"] = severity
    return expectation
