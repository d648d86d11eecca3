"""Other models' answers: a long table, or lm-evaluation-harness sample logs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from audit._profile import Profile
from audit._sources.assemble import load_sources
from audit._sources.plain_tables import cell, read_records, table_files
from audit._sources.records import Record
from checks._core import AuditError, Response, column_key, letter, listed
from checks._text.comparable import texts
from checks._text.normal import tidy

_COLUMNS = ("model", "item_id", "choice")


def read_responses(source: str) -> list[Response]:
    paths = table_files(source)
    logs = [path for path in paths if path.name.startswith("samples_")]
    responses: list[Response] = []
    for path in (path for path in paths if not (logs and path.name.startswith("results_"))):
        records = list(read_records(path, _COLUMNS))
        is_log = any("filtered_resps" in record.values for record in records[:5])
        responses += _from_log(path, records) if is_log else _from_table(path, records)
    if not responses:
        raise AuditError(f"{source} holds no responses.")
    return responses


def _from_table(path: Path, records: list[Record]) -> Iterator[Response]:
    names = {column_key(name): name for record in records for name in record.values}
    if absent := [name for name in _COLUMNS if column_key(name) not in names]:
        raise AuditError(
            f"{path}: no column {listed(absent)}. Responses are one long table with model, item_id and choice."
        )
    for record in records:
        model, item_id, choice = (cell(record.values.get(names[column_key(name)])) for name in _COLUMNS)
        place = tuple(
            (role, value)
            for role in ("subset", "split", "language")
            if (value := cell(record.values.get(names.get(role, ""))))
        )
        yield Response(model, item_id, "(broken row)" if record.error else choice, place=place)


def _from_log(path: Path, records: list[Record]) -> Iterator[Response]:
    """The harness keeps each model's logs in a folder named after it, and each item in its `doc`."""
    model = path.resolve().parent.name
    documents = [record.values.get("doc") or {} for record in records]
    try:
        logged = load_sources([documents], Profile())
    except AuditError as error:
        raise AuditError(f"{path}: the logged items could not be read: {error}") from None
    items = {item.location.row: item for item in logged.items}
    for row, record in enumerate(records, 1):
        if (item := items.get(row)) is None:
            yield Response(model, "", "(broken row)")
            continue
        text = texts(logged)[item]
        choice, continuation = _logged_choice(record.values)
        # The harness may have shuffled or relettered the options, so the text says more than the place.
        option = (
            continuation
            if continuation in text.options
            else next((one for at, one in enumerate(text.options) if letter(at) == choice), None)
        )
        yield Response(model, item.id, choice, option, text.content)


def _logged_choice(sample: dict[str, Any]) -> tuple[str, str | None]:
    """The letter, and the continuation if the options were scored by their text. Scores are logged as strings."""
    replies = sample.get("filtered_resps") or [""]
    if not isinstance(replies[0], list):
        return str(replies[0]).strip(), None
    try:
        scores = [float(reply[0]) for reply in replies]
        best = scores.index(max(scores))
        continuations = [tidy(str(entry["arg_1"])) for entry in sample["arguments"].values()]
    except (LookupError, TypeError, ValueError, AttributeError):
        return "(broken row)", None
    lettered = [text.strip("().") for text in continuations] == list(map(letter, range(len(continuations))))
    return letter(best), None if lettered or best >= len(continuations) else continuations[best]
