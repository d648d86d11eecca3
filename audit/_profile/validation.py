"""Checking a profile's tables against their types, with errors that name the key."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from audit._profile.model import Columns, ReadingOptions, SourceSpec, Waiver
from checks._core import AuditError, suggestion

_STRICT = ConfigDict(extra="forbid", strict=True)
_NESTED: dict[str, type] = {"columns": Columns, "reading": ReadingOptions, "sources": SourceSpec, "waivers": Waiver}


def refuse_unknown(table: Iterable[str], known: Iterable[str], where: str) -> None:
    known = list(known)
    for key in table:
        if key not in known:
            raise AuditError(f"unknown key {key!r}{f' in [{where}]' if where else ''}. {suggestion(key, known)}")


def validated(value: Any, kind: Any, where: str) -> Any:
    """`value` as a `kind`. `where` is its key in the profile."""
    # A dataclass takes a config only from around it, and in strict mode is built only from JSON.
    adapter: TypeAdapter[tuple[Any]] = TypeAdapter(tuple[kind], config=_STRICT)
    try:
        return adapter.validate_json(json.dumps([value], default=str))[0]
    except AuditError as error:
        raise AuditError(f"[{where}]: {error}") from None
    except ValidationError as error:
        raise _explained(error, value, kind, where) from None


def _explained(error: ValidationError, value: Any, kind: Any, where: str) -> AuditError:
    problems = error.errors()
    first = problems[0]
    keys = [where, *_keys_on_the_way(value, first["loc"][1:])]
    if first["type"] == "missing":
        return AuditError(f"[{'.'.join(keys)}] needs {first['loc'][-1]!r}.")
    if first["type"] == "unexpected_keyword_argument":
        known = [field.name for field in fields(_NESTED.get(keys[-2], kind))]
        return AuditError(f"unknown key {keys[-1]!r} in [{'.'.join(keys[:-1])}]. {suggestion(keys[-1], known)}")
    # A union gives a problem for each of its members.
    wanted = [
        problem["msg"].removeprefix("Input should be ") for problem in problems if problem["input"] == first["input"]
    ]
    return AuditError(f"{'.'.join(keys)} is {first['input']!r}, but must be {', or '.join(dict.fromkeys(wanted))}.")


def _keys_on_the_way(value: Any, steps: Sequence[str | int]) -> Iterator[str]:
    """pydantic's steps also name places in lists and the members of unions."""
    for step in steps:
        if isinstance(value, dict) and step in value:
            yield str(step)
            value = value[step]
        elif isinstance(value, list) and isinstance(step, int):
            value = value[step]
