"""A profile's expectations, inline or from a suite's file, in Great Expectations' own form."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from audit._profile.typed import convert, refuse_unknown
from checks._core import AuditError


def read_expectations(entries: Any, folder: Path) -> list[dict[str, Any]]:
    found = []
    for entry in convert(entries, tuple[Mapping[str, Any], ...], "expectations"):
        if "suite" in entry:
            refuse_unknown(entry, ["suite"], "expectations")
            found += _suite(folder / convert(entry["suite"], str, "expectations.suite"))
        else:
            found.append(_expectation(entry))
    return found


def _suite(path: Path) -> list[dict[str, Any]]:
    try:
        entries = json.loads(path.read_text(encoding="utf-8-sig"))["expectations"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise AuditError(f"{path} is no readable expectation suite ({error!r}).") from None
    return [_expectation(entry) for entry in convert(entries, tuple[Mapping[str, Any], ...], f"{path}: expectations")]


def _expectation(entry: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments may stand in `kwargs`, as in a suite's file, or beside `type`."""
    rest = {key: value for key, value in entry.items() if key not in ("id", "notes", "rendered_content")}
    kind = rest.pop("type", None) or rest.pop("expectation_type", None)
    if not isinstance(kind, str):
        raise AuditError(
            'each of [[expectations]] needs a `type` such as "expect_column_values_to_be_unique", or a `suite`.'
        )
    meta = convert(rest.pop("meta", None) or {}, Mapping[str, Any], "expectations.meta")
    if where := rest.pop("where", meta.get("where")):
        meta["where"] = convert(where, Mapping[str, str], "expectations.where")
    extras = {name: value for name in ("description", "severity") if (value := rest.pop(name, None))}
    arguments = convert(rest.pop("kwargs", {}), Mapping[str, Any], "expectations.kwargs") | rest
    return {"type": kind, "kwargs": arguments, "meta": meta, **extras}
