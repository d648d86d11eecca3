"""Adding what reviewers sent back to the log."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

from audit._files import write_file
from audit._jobs.review.page import read_decisions
from audit._jobs.review.returned import Returned
from audit._jobs.review.rubric import MODEL_MARK
from audit._jobs.review.sheet import read_sheet
from audit._reports.common import printable
from audit._sources.review_log import as_decision, log_line, read_log
from checks._core import AuditError, Benchmark, Decision, Edit, Item, Verdict, count, listed
from checks._measures.reviews import items_by_key, key_after
from checks._text.comparable import text_of

FIRST_PASS = "first"
_FEWEST_TO_TELL = 5
"""Fewer items may all have been edited since their packet was made."""


@dataclass(frozen=True)
class Merged:
    log: Path
    added: int
    known: int
    """Decisions that the log already had."""
    bad_rows: list[str]
    """Each with its place and its cause. They are not in the log."""
    outdated: list[str]
    """The places of decisions on items that have changed since. They are in the log, as stale."""
    restored: list[str]
    """The places of cells whose originals were put back, since a spreadsheet seems to have converted them."""

    @property
    def exit_code(self) -> int:
        return 1 if self.bad_rows else 0


def merge(benchmark: Benchmark, files: Sequence[Path], log: Path) -> Merged:
    logged, now = read_log(log), datetime.now(UTC).isoformat(timespec="seconds")
    latest, seen = {_slot(one): _said(one) for one in logged}, {(_slot(one), _said(one), one.packet) for one in logged}
    new, known, bad, outdated, restored = [], 0, [], [], []
    for path in files:
        rows = list(_returned(path, benchmark))
        _require_same_benchmark(path, rows, benchmark, logged)
        for returned in rows:
            try:
                decision = _checked(returned, benchmark, now)
            except ValueError as error:
                bad.append(f"{returned.place}: {error}")
                continue
            # The same file never speaks twice, even if a later one has changed the decision since.
            if (
                latest.get(_slot(decision)) == _said(decision)
                or (_slot(decision), _said(decision), decision.packet) in seen
            ):
                known += 1
                continue
            latest[_slot(decision)] = _said(decision)
            new.append(decision)
            restored += [f"{returned.place}: {cell}" for cell in returned.restored]
            if decision.item not in items_by_key(benchmark):
                outdated.append(returned.place)
    if new:
        before = log.read_bytes() if log.exists() else b""
        lines = "".join(map(log_line, new)).encode("utf-8", "backslashreplace")
        write_file(log, before + (b"\n" if before and not before.endswith(b"\n") else b"") + lines)
    return Merged(log, len(new), known, bad, outdated, restored)


def _returned(path: Path, benchmark: Benchmark) -> Iterator[Returned]:
    if not path.is_file():
        raise AuditError(f"{path}: no such file.")
    packet = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    for one in read_decisions(path) if path.suffix.lower() in (".json", ".html") else read_sheet(path, benchmark):
        yield one._replace(entry=one.entry | {"packet": packet})


def _require_same_benchmark(
    path: Path, rows: Sequence[Returned], benchmark: Benchmark, logged: Sequence[Decision]
) -> None:
    keys = {str(row.entry.get("item")) for row in rows}
    is_known = not keys.isdisjoint({*items_by_key(benchmark), *(one.item for one in logged)})
    if len(keys) >= _FEWEST_TO_TELL and not is_known:
        raise AuditError(
            f"none of the items in {path} is in {benchmark.name}, so nothing was merged. Is it of another benchmark?"
        )


def _slot(decision: Decision) -> tuple[object, ...]:
    which = (decision.id, decision.subset, decision.split, decision.copy) if decision.copy else None
    return decision.by, decision.reviewer, decision.round, decision.item, which


def _said(decision: Decision) -> tuple[object, ...]:
    return decision.decision, decision.reason, decision.edit, frozenset(decision.findings)


def _checked(returned: Returned, benchmark: Benchmark, now: str) -> Decision:
    """Raises `ValueError`, with the cause."""
    entry = returned.entry
    if returned.fault:
        raise ValueError(returned.fault)
    if entry.get("decision") not in get_args(Verdict):
        raise ValueError(f"the decision is {entry.get('decision')!r}, but must be one of {listed(get_args(Verdict))}.")
    if not re.fullmatch("k[0-9a-f]{16}", str(entry.get("item"))):
        raise ValueError(f"its item is {entry.get('item')!r}, which is no content key. Restore the cell.")
    if not str(entry.get("reviewer") or "").strip():
        raise ValueError("it names no reviewer.")
    by = "model" if MODEL_MARK in str(entry["reviewer"]) else "person"
    try:
        decision = as_decision({"time": now, **entry, "pass": entry.get("pass") or FIRST_PASS, "by": by})
    except ValueError:
        raise ValueError("it is not as a review page writes it.") from None
    same = items_by_key(benchmark).get(decision.item, [])
    if decision.edit:
        _require_sound(decision.edit, decision.item, same[0] if same else None)
    # A spreadsheet may have made 7 of the id 007.
    return replace(decision, id=same[0].id) if len(same) == 1 else decision


def _require_sound(edit: Edit, key: str, original: Item | None) -> None:
    options = text_of("", "", edit.choices, (), ()).options
    faults = {
        "the decision is edit, but nothing was changed.": key_after(edit) == key
        and (original is None or edit.choices == original.choices),
        "question marks stand where letters were. Save the sheet as .xlsx or as CSV UTF-8.": original is not None
        and _has_lost_letters(edit, original),
        "the edit leaves no question.": not edit.question.strip() and bool(original and original.question.strip()),
        "the edit has a blank option, or only one.": not all(options) or len(options) == 1,
        "the edit has the same option twice.": len(set(options)) < len(options),
        "the edit leaves no answer.": bool(original and (original.keys or original.answers))
        and not (edit.keys or edit.answers),
        "an edit cannot add or remove all the options.": original is not None
        and bool(original.choices) != bool(options),
    }
    if fault := next((message for message, applies in faults.items() if applies), None):
        raise ValueError(fault)


def _has_lost_letters(edit: Edit, original: Item) -> bool:
    new, old = (" ".join((one.context, one.question, *one.choices, *one.answers)) for one in (edit, original))
    return new.count("??") > old.count("??") and not old.isascii()


def merge_text(merged: Merged) -> str:
    lines = [f"Added {count(merged.added, 'decision')} to {merged.log}; {merged.known:,} were there already."]
    if merged.outdated:
        lines.append(f"Stale, since their items have changed or gone: {listed(merged.outdated)}.")
    if merged.restored:
        lines.append(f"Put back, as a spreadsheet seems to have converted them: {listed(merged.restored, 20)}.")
    if merged.bad_rows:
        lines.append(f"Not merged: {count(len(merged.bad_rows), 'row')}. Mend them, and merge the file again.")
    return "".join(f"{printable(line)}\n" for line in (*lines, *(f"  {row}" for row in merged.bad_rows)))
