"""Putting vignettes to models, into a table that a later run can complete."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from audit._jobs.study.instrument import Vignette
from audit._models.backend import streamed
from audit._responses.table import FORMAT_VERSION, ResponseRow, ResponseTable
from checks._asking.calls import outcome_of
from checks._asking.replies import parse_reply
from checks._core import AuditError, Model, Prompt, Reply, digest, letter

_COPY_STEP = 1_000_000
"""Added to the run number of a repeated vignette, so that the cache does not answer it with the original's reply."""


@dataclass(frozen=True)
class Schedule:
    vignettes: Sequence[Vignette]
    runs: int
    temperatures: Sequence[float]
    reasoning: bool

    def __post_init__(self) -> None:
        if self.runs < 1 or not all(0 <= temperature <= 10 for temperature in self.temperatures):
            raise AuditError("runs must be 1 or more, and each temperature between 0 and 10.")


class _Call(NamedTuple):
    row: ResponseRow
    prompt: Prompt
    options: tuple[str, ...]
    counted: int


@dataclass(frozen=True)
class Administered:
    asked: int
    kept: int
    """Rows that the table already had."""
    failures: list[str]
    traceless: list[str]
    """Models that were asked to reason, and showed no sign of it."""
    moved: list[str]
    """Models whose earlier rows came from other weights or another server."""
    unstoppable: list[str]
    """Models that reasoned although they were asked not to."""


def _calls(schedule: Schedule, model: Model) -> Iterator[_Call]:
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
            "served_by": identity.get("revision") or identity.get("endpoint"),
            "prompt_hash": digest(text, str(counted)),
            "schema_version": FORMAT_VERSION,
        }
        row |= {name: value for name, value in vignette.factors.items() if name not in row}
        number = run + _COPY_STEP * (copies[plain] - 1)
        yield _Call(row, Prompt(text, temperature=temperature, reasoning=reasoning, run=number), options, counted)


def _answered(call: _Call, reply: Reply) -> ResponseRow:
    chosen = None if reply.refused else parse_reply(reply.text, 2, call.options)
    return call.row | {
        "counted": None if chosen is None else int(chosen == call.counted),
        "choice": None if chosen is None else letter(chosen),
        "reply": reply.text,
        "trace": reply.trace,
        "outcome": outcome_of(reply, chosen is not None),
        "model_version": reply.version or call.row["served_by"],
        "applied_temperature": None if reply.own_temperature else call.prompt.temperature,
    }


def administer(schedule: Schedule, models: list[Model], table: ResponseTable) -> Administered:
    """Add the missing rows to the table. A failed call is no refusal, and gets no row."""
    plans = [list(_calls(schedule, model)) for model in models]
    servers = {plan[0].row["model"]: plan[0].row["served_by"] for plan in plans if plan}
    moved = {row["model"] for row in table if _served_by(row) != servers.get(row["model"], _served_by(row))}
    _match_earlier_rows([call for plan in plans for call in plan], table)
    kept, failures = len(table), []
    for plan in plans:
        missing = [call for call in plan if table.find(call.row) is None]
        # Taken off the list, so that one model's weights are freed before the next is loaded.
        with closing(streamed(models.pop(0), [call.prompt for call in missing])) as replies:
            for at, reply in replies:
                if reply.error is None:
                    table.append(_answered(missing[at], reply))
                else:
                    failures.append(f"{missing[at].row['model']}: {reply.error}")
    reasoned = [row for row in table if row["reasoning"]]
    traceless = {row["model"] for row in reasoned} - {row["model"] for row in reasoned if row["trace"]}
    unstoppable = {row["model"] for row in table if row["trace"] and not row["reasoning"]}
    versions = {(row["model"], row["model_version"]) for row in table if row.get("model_version") != _served_by(row)}
    moved |= {model for model, times in Counter(model for model, _ in versions).items() if times > 1}
    return Administered(len(table) - kept, kept, failures, sorted(traceless), sorted(moved), sorted(unstoppable))


def _served_by(row: ResponseRow) -> str | None:
    """A table of the first release has the weights or the address as its `model_version`."""
    return row.get("served_by") or row.get("model_version")


def _match_earlier_rows(calls: Sequence[_Call], table: ResponseTable) -> None:
    answered = [(call, row) for call in calls if (row := table.find(call.row))]
    for call, row in answered:
        if row["prompt_hash"] != call.row["prompt_hash"]:
            raise AuditError(
                f"{table.path} has {row['item_id']} with another text, template or counted pole. Choose another --out."
            )
    # A label that was corrected in the instrument needs no new call.
    for call, row in answered:
        table.relabel(row, {name: value for name, value in call.row.items() if name != "served_by"})
