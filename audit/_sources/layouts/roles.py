"""Finding the columns that label an item, and a passage that is named as one."""

import re

from audit._profile import Columns
from audit._sources.layouts.contents import Contents
from audit._sources.layouts.names import FACTORS, words
from audit._sources.layouts.view import Column, View
from audit._sources.records import as_text
from checks._core import column_key
from checks._text.language import language_code

_LABEL_HOLDERS = ("meta", "info", "inputs")
_ITEM_WORDS = ("problem", "task", "instance", "case", "query", "test", "data", "row", "entry")


def find_roles(view: View, first: View, declared: Columns, taken: list[Column]) -> dict[str, Column]:
    roles: dict[str, Column] = {}
    for role in ("context", "id", "subset", "split", "language", "document", *FACTORS):
        # Translated labels such as domain_ru would make one design look like two.
        source = view if role in ("context", "language") else first
        if name := getattr(declared, role):
            roles[role] = source.named(name, f"the {role}")
        elif name is None:
            for column in source.likely(role, taken):
                near = role == "context" or len(column.path) == 1 or column.path[0].startswith(_LABEL_HOLDERS)
                if near and _suits(role, source, column):
                    roles[role] = column
                    break
    if view.language:
        roles.pop("language", None)
    if declared.id is None and "id" not in roles and (own_id := _compound_id(first)):
        roles["id"] = own_id
    return roles


def _compound_id(view: View) -> Column | None:
    """Such as `Problem ID`, if every row has one of its own."""
    for column, contents in view.contents.items():
        name = words(str(column))
        is_named = len(name) == 2 and name[0] in _ITEM_WORDS and name[1] == "id"
        if is_named and contents.is_scalar and contents.distinct == len(view.records):
            return column
    return None


def _suits(role: str, view: View, column: Column) -> bool:
    contents = view.contents[column]
    if role == "context":
        return not any(isinstance(value, bytes) for value in contents.values)
    if role == "document" and any(isinstance(value, list) for value in contents.values):
        return True
    if not contents.values or not contents.is_scalar:
        return False
    if role == "language":  # Not, say, a programming language.
        return contents.share(_is_language) > 0.5
    if role == "subset":
        return max(map(len, contents.texts)) < 100 and _makes_groups(column, contents)
    return True


def _is_language(name: str) -> bool:
    return bool(language_code(name) or re.fullmatch(r"[a-z]{2,3}([-_]\w+)?", name))


def _makes_groups(column: Column, contents: Contents) -> bool:
    """A topic that is nearly each row's own is no subset."""
    rows = len(contents.values)
    if rows < 50 or contents.distinct < 0.8 * min(rows, 200):
        return True
    least = 2 if column_key(column.path[-1]) in ("subset", "subject", "config") else 5
    return least * contents.distinct <= rows


def names_passages(view: View, roles: dict[str, Column], question: Column) -> bool:
    """Whether the id is a passage's, which all of its questions share."""
    passages: dict[str, str] = {}
    asked = set()
    for record in view.records:
        name, passage = (as_text(roles[role].get(record.values)) for role in ("id", "context"))
        if not passage or passages.setdefault(name, passage) != passage:
            return False
        asked.add((name, as_text(question.get(record.values))))
    return len(asked) >= 1.5 * len(passages) and len(set(passages.values())) > 0.9 * len(passages) > 2
