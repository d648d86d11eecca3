"""A passage with its questions inside it: a list of records, or lists that run in parallel."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from audit._profile import Columns
from audit._sources.layouts.find_texts import named_question
from audit._sources.layouts.names import NAMES
from audit._sources.layouts.view import View
from audit._sources.records import Record
from checks._core import column_key

_DEEPEST = 4
_QUESTIONS = ("questions", "question", "qas", "qapairs", "queries", "problems", "질문", "문항", "вопросы")
_ASKS = ("question", "query", "q", "questiontext", "stem", "질문", "문제", "вопрос", "问题")
_SINGULAR = {
    "questions": "question",
    "queries": "query",
    "problems": "problem",
    "answers": "answer",
    "labels": "label",
    "ids": "id",
}
_PER_QUESTION = ("answers", "answer", "labels", "label", "options", "choices")

Route = tuple[str, ...]


class _MisshapenError(Exception):
    pass


def nested_questions(records: Sequence[Record], view: View, declared: Columns) -> list[Record] | None:
    paths = Counter(_path_to_questions(record.values, _DEEPEST) for record in view.records[:50])
    path = next((path for path, _ in paths.most_common() if path), None)
    if path is None or paths[path] < paths[None] or _is_item(view, declared, path):
        return None
    parallel = _parallel_lists(
        [holder for record in view.records for holder in _holders(record.values, path)], path[-1]
    )
    if not parallel and not any(isinstance(entry, dict) for entry in _some_questions(view, path)):
        return None  # Several wordings of one question.
    found = []
    for record in records:
        try:
            items = [] if record.error else list(_items(record.values, {}, path, parallel))
            error = record.error
        except _MisshapenError as fault:
            items, error = [], str(fault)
        found += [Record(values, 0, record.line) for values in items]
        if error:
            found.append(Record(record.values, 0, record.line, None, error))
    return found


def _path_to_questions(values: dict[str, Any], depth: int) -> Route | None:
    for name, value in values.items():
        first = value[0] if isinstance(value, list) and value else None
        asks = isinstance(first, dict) and any(
            column_key(str(key)) in _ASKS and not isinstance(entry, list) for key, entry in first.items()
        )
        if asks or (first and column_key(str(name)) in _QUESTIONS):
            return (name,)
    for name, value in values.items() if depth > 1 else ():
        for inner in value[:3] if isinstance(value, list) else [value]:
            if isinstance(inner, dict) and (rest := _path_to_questions(inner, depth - 1)):
                return (name, *rest)
    return None


def _is_item(view: View, declared: Columns, path: Route) -> bool:
    """Whether the record asks a question itself. Those inside it are then steps or examples."""
    if declared.question and any(
        view.is_scalar(column) and column.path[0] != path[0] for column in view.called([declared.question])
    ):
        return True
    question = named_question(view)
    if question is None or column_key(question.path[-1]) in ("context", "text"):
        return False
    answered = [*view.likely("answer"), *view.likely("choices")]
    return column_key(question.path[-1]) in _ASKS or any(view.is_scalar(column) for column in answered)


def _holders(values: Any, path: Route) -> Iterator[dict[str, Any]]:
    """The records that hold a list of questions."""
    if isinstance(values, list):
        for entry in values:
            yield from _holders(entry, path)
    elif isinstance(values, dict) and len(path) > 1:
        yield from _holders(values.get(path[0]), path[1:])
    elif isinstance(values, dict) and isinstance(values.get(path[0]), list):
        yield values


def _some_questions(view: View, path: Route) -> list[Any]:
    return [
        entry for record in view.records[:50] for holder in _holders(record.values, path) for entry in holder[path[-1]]
    ]


def _parallel_lists(holders: Sequence[dict[str, Any]], questions: str) -> set[str]:
    """The other lists that have an entry for each question. One that is named so may be wrong in a few records."""
    fitting = Counter(
        name
        for holder in holders
        for name, value in holder.items()
        if name != questions and isinstance(value, list) and len(value) == len(holder[questions])
    )
    return {
        name
        for name, times in fitting.items()
        if column_key(name) not in NAMES["context"]
        and not name.isdigit()
        and (times == len(holders) or (column_key(name) in _PER_QUESTION and 2 * times >= len(holders)))
    }


def _items(values: Any, outer: dict[str, Any], path: Route, parallel: set[str]) -> Iterator[dict[str, Any]]:
    if not isinstance(values, dict) or not isinstance(inner := values.get(path[0]), list | dict):
        raise _MisshapenError(f"a part of the record has no list called {path[0]!r}.")
    zipped = parallel & values.keys() if len(path) == 1 else set()
    shared = _inherited(
        outer, {name: value for name, value in values.items() if name != path[0] and name not in zipped}
    )
    entries = inner if isinstance(inner, list) else [inner]
    for name in zipped:
        if not isinstance(values[name], list) or len(values[name]) != len(entries):
            raise _MisshapenError(f"{name} does not have one entry for each of the {len(entries)} questions.")
    for at, entry in enumerate(entries):
        if len(path) > 1:
            yield from _items(entry, shared, path[1:], parallel)
        else:
            own = entry if isinstance(entry, dict) else {_SINGULAR.get(path[0], path[0]): entry}
            beside = {str(_SINGULAR.get(name, name)): values[name][at] for name in values if name in zipped}
            yield _inherited(shared, beside | own)


def _inherited(outer: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A passage's id is not its questions'. That, and whatever they have too, is renamed `parent_…`."""
    return {
        f"parent_{name}" if name in own or column_key(name) in NAMES["id"] else name: value
        for name, value in outer.items()
    } | own
