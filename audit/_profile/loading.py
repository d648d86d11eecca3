"""Reading a profile from TOML, with all that it extends."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from audit._profile.model import FORMAT_VERSION, Columns, Export, Profile, ReadingOptions, SourceSpec, Waiver
from audit._profile.suites import read_expectations
from audit._profile.validation import refuse_unknown, validated
from checks._catalog import Catalog
from checks._core import AuditError, Design, Severity, Translation, suggestion
from checks._text.language import base_language
from checks._text.words import EXTENSIBLE, compiled

KEYS = (
    "version",
    "extends",
    "columns",
    "reading",
    "sources",
    "design",
    "translation",
    "words",
    "checks",
    "expectations",
    "export",
    "waivers",
    "plugins",
)
_BUILT_IN = Path(__file__).parent / "built_in"
_ADDITIVE = ("waivers", "expectations", "plugins")


def read_profile(name: str | Path, catalog: Catalog) -> Profile:
    table = _read(_locate(str(name), Path()), ())
    try:
        return _profile(table, str(name), catalog)
    except AuditError as error:
        raise AuditError(f"{name}: {error}") from None


def _locate(name: str, folder: Path) -> Path:
    built_in = {path.stem: path for path in _BUILT_IN.glob("*.toml")}
    path = built_in.get(name, folder / name)
    if not path.is_file():
        raise AuditError(f"profile {name!r} is neither a file nor built in. {suggestion(name, built_in)}")
    return path


def _read(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in children:
        raise AuditError(f"{path}: this profile extends itself.")
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        refuse_unknown(table, KEYS, "")
        if validated(table.get("version", FORMAT_VERSION), int, "version") > FORMAT_VERSION:
            raise AuditError(f"profile version {table['version']} needs a newer benchlint.")
        parent = validated(table.pop("extends", None), str | None, "extends")
        validated(table.get("sources", []), list[dict[str, Any]], "sources")
        for source in table.get("sources", []):
            if isinstance(source.get("path"), str) and not re.match("hf://|sample:", source["path"]):
                source["path"] = str(path.parent / source["path"])
            if isinstance(source.get("keys"), str) and source["keys"]:
                source["keys"] = str(path.parent / source["keys"])
        table["expectations"] = read_expectations(table.get("expectations", []), path.parent)
        base = _locate(parent, path.parent) if parent else None
    except (OSError, ValueError, AuditError) as error:
        raise AuditError(f"{path}: {error}") from None
    return _merge(_read(base, (*children, path.resolve())), table) if base else table


def _merge(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    """Tables merge key by key, and waivers, expectations and plug-ins add up. Anything else is replaced."""
    merged = {**base, **top}
    for key in base.keys() & top.keys():
        if isinstance(base[key], dict) and isinstance(top[key], dict):
            merged[key] = _merge(base[key], top[key])
        elif key in _ADDITIVE and isinstance(base[key], list) and isinstance(top[key], list):
            merged[key] = base[key] + top[key]
    return merged


def _profile(table: dict[str, Any], origin: str, catalog: Catalog) -> Profile:
    def section(name: str, kind: Any, absent: Any) -> Any:
        return validated(table[name], kind, name) if name in table else absent

    catalog = catalog.with_plugins(section("plugins", tuple[str, ...], ()))
    checks, severities = {}, {}
    options_by_check = section("checks", dict[str, dict[str, Any]], {})
    refuse_unknown(options_by_check, catalog.by_id, "checks")
    for name, options in options_by_check.items():
        kind, where = catalog.by_id[name], f"checks.{name}"
        refuse_unknown(options, ["severity", *(field.name for field in fields(kind))], where)
        if "severity" in options:
            severities[name] = validated(options.pop("severity"), Severity, f"{where}.severity")
        checks[name] = validated(options, kind, where)
    return Profile(
        origin=origin,
        catalog=catalog,
        columns=section("columns", Columns, Columns()),
        reading=section("reading", ReadingOptions, ReadingOptions()),
        sources=section("sources", tuple[SourceSpec, ...], ()),
        design=_design(section("design", Design, Design())),
        translation=replace(section("translation", Translation, Translation()), declared="translation" in table),
        words=_words(section("words", dict[str, dict[str, tuple[str, ...]]], {})),
        checks=checks,
        severities=severities,
        expectations=tuple(table["expectations"]),
        export=section("export", Export, Export()),
        waivers=section("waivers", tuple[Waiver, ...], ()),
    )


def _design(design: Design) -> Design:
    rule = design.counted_option
    slots = rule.values() if isinstance(rule, Mapping) else [rule] if isinstance(rule, int) else []
    if any(slot not in (1, 2) for slot in slots):
        raise AuditError("design.counted_option must be 1 or 2, a column's name, or a table of 1s and 2s.")
    if not design.factors and (design.levels or design.nested or design.per_cell is not None):
        raise AuditError("[design] needs 'factors' before levels, nested or per_cell can be checked.")
    if design.per_cell == 0 or len(set(design.factors)) < len(design.factors):
        raise AuditError("[design] needs distinct factors, and a per_cell of 1 or more.")
    refuse_unknown(design.levels, {*design.factors, *design.nested, *design.nested.values()}, "design.levels")
    return design


def _words(words: Mapping[str, Mapping[str, tuple[str, ...]]]) -> Mapping[str, Mapping[str, tuple[str, ...]]]:
    for language, lists in words.items():
        refuse_unknown(lists, EXTENSIBLE, f"words.{language}")
        for name, entries in lists.items():
            try:
                pattern = compiled(language, entries)
            except re.error as error:
                raise AuditError(f"words.{language}.{name} holds a bad regular expression: {error}.") from None
            if pattern and pattern.fullmatch(""):
                raise AuditError(f"words.{language}.{name} holds an empty entry.")
    return {base_language(language): lists for language, lists in words.items()}
