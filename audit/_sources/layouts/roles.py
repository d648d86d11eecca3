"""Finding the question, the passage and the columns that label an item."""

import re

from audit._profile import Columns
from audit._sources.layouts.names import FACTORS
from audit._sources.layouts.view import Column, View
from audit._sources.records import as_text
from checks._core import AuditError, column_key, listed
from checks._text.language import language_code

_PLACEHOLDER = re.compile(r"(?<![\w\\}^])\{[a-z]\w+\}")
_PROMPTS = ("instruction", "prompt")
_LABEL_HOLDERS = ("meta", "info", "inputs")


def find_question(view: View) -> Column:
    candidates = (
        [column for column in view.likely("question") if _is_text(view, column)]
        or [column for key, column in view.columns.items() if "question" in key and _is_prose(view, column)]
        or [column for key, column in view.columns.items() if key == "context" and view.is_scalar(column)]
    )
    if not candidates:
        raise AuditError(f"no question column among {listed(view.names(), 12)}. Set [columns] question in a profile.")
    return min(
        candidates,
        key=lambda column: (
            not view.sample(column),
            bool(view.own) and column not in view.own,
            column_key(column.path[-1]) in _PROMPTS and _repeats(view, column),
        ),
    )


def _is_text(view: View, column: Column) -> bool:
    """Not a template, as `Answer the question: {text}` is."""
    values = view.sample(column)
    prompt = bool(values) and column_key(column.path[-1]) in _PROMPTS
    return view.is_scalar(column) and not (prompt and all(_PLACEHOLDER.search(str(value)) for value in values))


def _is_prose(view: View, column: Column) -> bool:
    values = view.sample(column)
    return 2 * sum(isinstance(value, str) and value.strip().count(" ") > 1 for value in values) > len(values)


def _repeats(view: View, column: Column) -> bool:
    values = view.sample(column)
    return 2 * len(set(map(str, values))) <= len(values)


def find_roles(view: View, first: View, declared: Columns, taken: list[Column]) -> dict[str, Column]:
    """`taken` is the question, and then the options."""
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
    if declared.context is None and "context" not in roles and (passage := _unnamed_passage(view, taken)):
        roles["context"] = passage
    if declared.id is None and {"id", "context"} <= roles.keys() and _names_passages(view, roles, taken[0]):
        del roles["id"]
    return roles


def _suits(role: str, view: View, column: Column) -> bool:
    values = view.sample(column)
    if role == "context":
        return not any(isinstance(value, bytes) for value in values)
    if role == "document" and any(isinstance(value, list) for value in values):
        return True
    if not values or not view.is_scalar(column):
        return False
    if role == "language":  # Not, say, a programming language.
        return 2 * sum(
            bool(language_code(str(value)) or re.fullmatch(r"[a-z]{2,3}([-_]\w+)?", str(value))) for value in values
        ) > len(values)
    if role == "subset":
        return all(len(str(value)) < 100 for value in values) and (
            len(values) < 50 or len(set(map(str, values))) < 0.8 * len(values)
        )
    return True


def _unnamed_passage(view: View, taken: list[Column]) -> Column | None:
    """What the question is about, in a column such as `text` or `sentence`. A prompt that quotes it is no passage."""
    records = view.records[:: max(1, len(view.records) // 50)]
    for column in view.likely("question", taken):
        name = column_key(column.path[-1])
        if name in ("text", "sentence", "input") and _is_prose(view, column):
            quoting = sum(as_text(taken[0].get(one.values)) in as_text(column.get(one.values)) for one in records)
            if 2 * quoting < len(records):
                return column
    return None


def _names_passages(view: View, roles: dict[str, Column], question: Column) -> bool:
    """Whether the id is a passage's, which all of its questions share."""
    passages: dict[str, str] = {}
    asked = set()
    for record in view.records:
        name, passage = (as_text(roles[role].get(record.values)) for role in ("id", "context"))
        if not passage or passages.setdefault(name, passage) != passage:
            return False
        asked.add((name, as_text(question.get(record.values))))
    return len(asked) >= 1.5 * len(passages) and len(set(passages.values())) > 0.9 * len(passages) > 2
