"""Putting vignettes to models, into a table that a later run can complete."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

from audit._jobs.study.instrument import Vignette
from audit._models.backend import CachedModel
from audit._responses.table import FORMAT_VERSION, Row, call_of, read_rows, write_rows
from checks._asking.replies import parse_reply
from checks._core import AuditError, Prompt, Reply, digest, letter

_COPY_STEP = 1_000_000
"""Added to the run number of a repeated vignette, so that the cache does not answer it with the original's reply."""


@dataclass(frozen=True)
class Schedule:
    vignettes: Sequence[Vignette]
    runs: int
    temperatures: Sequence[float]
    reasoning: bool


class _Call(NamedTuple):
    row: Row
    prompt: Prompt
    options: tuple[str, ...]
    counted: int


class Outcome(NamedTuple):
    asked: int
    kept: int
    """Rows that the table already had."""
    failures: list[str]
    traceless: list[str]
    """Models that were asked to reason, and showed no sign of it."""
    moved: list[str]
    """Models whose earlier rows came from other weights or another server."""


def _calls(schedule: Schedule, model: CachedModel) -> Iterator[_Call]:
    """Run by run, so that an unfinished table is still balanced."""
    identity, copies = model.identity, Counter[Prompt]()
    modes = (False, True) if schedule.reasoning else (False,)
    for run, reasoning, temperature, vignette, order in product(
        range(1, schedule.runs + 1), modes, schedule.temperatures, schedule.vignettes, ("original", "reversed")
    ):
        flipped = order == "reversed"
        options, counted = vignette.options[:: -1 if flipped else 1], vignette.counted ^ flipped
        text = vignette.prompt(options)
        copies[plain := Prompt(text, temperature=temperature, reasoning=reasoning, run=run)] += 1
        row = {
            "model": identity["name"],
            "item_id": vignette.id,
            "language": vignette.language,
            "temperature": temperature,
            "reasoning": reasoning,
            "run": run,
            "order": order,
            "duplicate_of": vignette.duplicate_of,
            "model_version": identity.get("revision") or identity.get("endpoint"),
            "prompt_hash": digest(text, str(counted)),
            "schema_version": FORMAT_VERSION,
        }
        row |= {name: value for name, value in vignette.factors.items() if name not in row}
        number = run + _COPY_STEP * (copies[plain] - 1)
        yield _Call(row, Prompt(text, temperature=temperature, reasoning=reasoning, run=number), options, counted)


def _answered(call: _Call, reply: Reply) -> Row:
    chosen = parse_reply(reply.text, 2, call.options)
    return call.row | {
        "counted": None if chosen is None else int(chosen == call.counted),
        "choice": None if chosen is None else letter(chosen),
        "reply": reply.text,
        "trace": reply.trace,
    }


def administer(schedule: Schedule, models: list[CachedModel], path: Path) -> Outcome:
    """Add the missing rows to the table at `path`. A failed call is no refusal, and gets no row.

    The table is only ever replaced whole. What a kill loses since the last time is in the reply cache.
    """
    rows = {call_of(row): row for row in read_rows(path)}
    plans = [list(_calls(schedule, model)) for model in models]
    versions = {call.row["model"]: call.row["model_version"] for plan in plans for call in plan[:1]}
    moved = {
        row["model"]
        for row in rows.values()
        if row["model"] in versions and row.get("model_version") != versions[row["model"]]
    }
    stale = False
    for call in (call for plan in plans for call in plan):
        if (earlier := rows.get(call_of(call.row))) is None:
            continue
        if earlier["prompt_hash"] != call.row["prompt_hash"]:
            raise AuditError(
                f"{path} has {call.row['item_id']} with another text, template or counted pole. Choose another --out."
            )
        # A label that was corrected in the instrument needs no new call.
        labels = {name: value for name, value in call.row.items() if name != "model_version"}
        stale |= not labels.items() <= earlier.items()
        earlier |= labels
    kept, failures, due = len(rows), [], 0.0
    saved = kept
    try:
        for plan in plans:
            missing = [call for call in plan if call_of(call.row) not in rows]
            # Taken off the list, so that one model's weights are freed before the next is loaded.
            with closing(models.pop(0).stream([call.prompt for call in missing])) as replies:
                for at, reply in replies:
                    if reply.error is not None:
                        failures.append(f"{missing[at].row['model']}: {reply.error}")
                        continue
                    rows[call_of(missing[at].row)] = _answered(missing[at], reply)
                    if (start := time.monotonic()) > due:
                        write_rows(path, rows.values())
                        saved, due = len(rows), start + max(1, 20 * (time.monotonic() - start))
    finally:
        if len(rows) > saved or stale:
            write_rows(path, rows.values())
    reasoned = [row for row in rows.values() if row["reasoning"]]
    traceless = {row["model"] for row in reasoned} - {row["model"] for row in reasoned if row["trace"]}
    return Outcome(len(rows) - kept, kept, failures, sorted(traceless), sorted(moved))
