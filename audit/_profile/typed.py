"""Turning TOML tables into dataclasses, with errors that name the key."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from checks._core import AuditError, suggestion

T = TypeVar("T")

_NAMES = {str: "a string", int: "a whole number, 0 or more", float: "a number", bool: "true or false"}


class _WrongTypeError(AuditError):
    pass


def refuse_unknown(table: Mapping[str, Any], known: Iterable[str], where: str) -> None:
    known = list(known)
    for key in table:
        if key not in known:
            raise AuditError(f"unknown key {key!r}{f' in [{where}]' if where else ''}. {suggestion(key, known)}")


def build(kind: type[T], table: Any, where: str, *, also: Iterable[str] = (), **fixed: Any) -> T:
    """`also` names keys that the caller reads itself; `fixed` gives fields that no user may set."""
    table = convert(table, Mapping[str, Any], where)
    settable = {field.name: field for field in fields(kind) if field.name not in fixed}  # type: ignore[arg-type]
    refuse_unknown(table, [*settable, *also], where)
    for name, field in settable.items():
        if name not in table and field.default is MISSING and field.default_factory is MISSING:
            raise AuditError(f"[{where}] needs {name!r}.")
    hints = get_type_hints(kind) if table else {}
    values = {name: convert(value, hints[name], f"{where}.{name}") for name, value in table.items() if name in settable}
    try:
        return kind(**values, **fixed)
    except AuditError as error:
        raise AuditError(f"[{where}]: {error}") from None


def convert(value: Any, hint: Any, where: str) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        for option in arguments:
            try:
                return convert(value, option, where)
            except _WrongTypeError:
                continue
    elif origin is Literal:
        if any(value == option and type(value) is type(option) for option in arguments):
            return value
    elif origin is tuple:
        if isinstance(value, list | tuple):
            return tuple(convert(entry, arguments[0], where) for entry in value)
    elif origin is Mapping:
        if isinstance(value, Mapping):
            return {key: convert(entry, arguments[1], f"{where}.{key}") for key, entry in value.items()}
    elif isinstance(hint, type) and is_dataclass(hint):
        return build(hint, value, where)
    elif hint is Any or (type(value) is hint and (hint is not int or value >= 0)):
        return value
    elif hint is float and type(value) is int:
        return float(value)
    raise _WrongTypeError(f"{where} is {value!r}, but must be {_describe(hint)}.")


def _describe(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return ", or ".join(_describe(option) for option in arguments if option is not NoneType)
    if origin is Literal:
        return " or ".join(map(repr, arguments))
    return "a list" if origin is tuple else _NAMES.get(hint, "a table")
