"""lm-evaluation-harness's sample logs, as responses."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from audit._profile.model import Profile
from audit._sources.loading import load_sources
from audit._sources.records import Record
from checks._core import AuditError, Response, letter
from checks._text.comparable import texts
from checks._text.normal import tidy


def logged_responses(path: Path, records: list[Record]) -> Iterator[Response]:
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
