"""The log of a review: a line for each decision, which is only ever added to, so that git can merge it."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from audit._sources.discovery.source import Source
from checks._core import AuditError, Decision, ReviewLog

LOG_NAME = "benchlint-review.jsonl"
FORMAT_VERSION = 1


def default_log(sources: Sequence[Source]) -> Path:
    return sources[0].root / LOG_NAME


def log_beside(sources: Sequence[Source]) -> ReviewLog:
    try:
        return ReviewLog(tuple(read_log(default_log(sources)))) if sources else ReviewLog()
    except AuditError as error:
        return ReviewLog(fault=str(error))


@cache
def _validator() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Decision)


def as_decision(entry: dict[str, Any]) -> Decision:
    """Raises `ValueError` for what is none."""
    decision: Decision = _validator().validate_python({"round": entry.get("pass"), **entry})
    if (decision.decision == "edit") != (decision.edit is not None):
        raise ValueError("an edit needs the edited item, and no other decision has one")
    if decision.edit and not all(0 <= key < len(decision.edit.choices) for key in decision.edit.keys):
        raise ValueError("the edit's key is no option")
    if decision.copy and not 1 <= decision.copy.number <= decision.copy.of:
        raise ValueError("there is no such copy")
    return decision


def read_log(path: Path) -> list[Decision]:
    if not path.exists():
        return []
    decisions = []
    for number, line in enumerate(path.read_bytes().split(b"\n"), 1):
        try:
            if line.strip():
                entry = json.loads(line)
                if entry["schema_version"] > FORMAT_VERSION:
                    raise AuditError(f"{path} was written by a newer benchlint. Upgrade to read it.")
                decisions.append(as_decision(entry))
        except (ValueError, KeyError, TypeError):
            is_merge = line.startswith((b"<<<<<<<", b"=======", b">>>>>>>"))
            advice = "Delete git's conflict markers, and keep both sides." if is_merge else "Restore the line."
            raise AuditError(f"{path}:{number}: this is no line of a review log. {advice}") from None
    return decisions


def log_line(decision: Decision) -> str:
    entry = {("pass" if name == "round" else name): value for name, value in asdict(decision).items()}
    kept = {name: value for name, value in entry.items() if value not in (None, ())}
    return json.dumps({"schema_version": FORMAT_VERSION, **kept}, ensure_ascii=False) + "\n"
