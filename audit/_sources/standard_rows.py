"""Items as rows with standard column names. The builders and `export` serve the same rows."""

from collections.abc import Mapping, Sequence
from typing import Any

from audit._sources.layouts.names import FACTORS
from checks._core import Item

_TRANSLATED = ("context", "question", "option_1", "option_2")


def standard_rows(items: Sequence[Item]) -> list[dict[str, Any]]:
    """A column that no item needs is left out."""
    preference = all(item.kind == "preference" for item in items)
    two_sided = preference and all(len(item.choices) == 2 for item in items)
    has_id, has_context = preference or any(item.own_id for item in items), any(item.context for item in items)
    several = any(len(item.keys) > 1 or len(item.answers) > 1 for item in items)
    factors = [name for name in FACTORS if preference and any(name in item.factors for item in items)]
    rows = []
    for item in items:
        row: dict[str, Any] = {"id": item.id} if has_id else {}
        row |= {"context": item.context} if has_context else {}
        row["question"] = item.question
        if two_sided:
            row["option_1"], row["option_2"] = item.choices
        elif item.choices:
            row["choices"] = list(item.choices)
        if item.kind == "choice":
            row["answer"] = list(item.keys) if several else item.keys[0] if item.keys else -1
        elif item.kind == "open":
            row["answer"] = list(item.answers) if several else item.answers[0] if item.answers else ""
        rows.append(row | {name: item.factors.get(name) for name in factors})
    return rows


def paired_rows(by_language: Mapping[str, Sequence[Mapping[str, Any]]]) -> list[dict[str, Any]]:
    """Rows that correspond one to one, side by side. What is not text comes from the first language."""
    return [
        {name: value for name, value in versions[0].items() if name not in _TRANSLATED}
        | {
            f"{name}_{language}": row[name]
            for language, row in zip(by_language, versions, strict=True)
            for name in _TRANSLATED
            if name in row
        }
        for versions in zip(*by_language.values(), strict=True)
    ]
