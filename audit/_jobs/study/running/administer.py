"""Putting vignettes to models, into a table that a later run can complete."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from audit._jobs.study.running.instrument import Vignette, require_languages
from audit._jobs.study.running.members import Member
from audit._models.backend import streamed
from audit._responses.table import FORMAT_VERSION, ResponseRow, ResponseTable
from checks._asking.calls import outcome_of
from checks._asking.replies import parse_reply
from checks._core import AuditError, Prompt, Reply, digest, letter

_COPY_STEP = 1_000_000
"""Added to the run number of a repeated vignette, so that the cache does not answer it with the original's reply."""


@dataclass(frozen=True)
class Schedule:
    vignettes: Sequence[Vignette]
    options_only: bool
    """Whether each is also asked without its question."""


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


def _calls(schedule: Schedule, member: Member) -> Iterator[_Call]:
    """Run by run, so that an unfinished table is still balanced."""
    identity, wanted, copies = member.model.identity, member.conditions, Counter[Prompt]()
    require_languages(wanted.languages, {one.language for one in schedule.vignettes})
    vignettes = [one for one in schedule.vignettes if one.language in wanted.languages or not wanted.languages]
    is_wanted = {"ordinary": True, "reasoning": wanted.reasoning, "options only": schedule.options_only}
    modes = [mode for mode in is_wanted if is_wanted[mode]]
    temperatures = sorted(set(map(float, wanted.temperatures)))
    for run, mode, temperature, vignette, order in product(
        range(1, wanted.runs + 1), modes, temperatures, vignettes, ("original", "reversed")
    ):
        flipped, reasoning, is_blind = order == "reversed", mode == "reasoning", mode == "options only"
        options, counted = vignette.options[:: -1 if flipped else 1], vignette.counted ^ flipped
        text = (vignette.without_question() if is_blind else vignette).prompt(options)
        copies[plain := Prompt(text, temperature=temperature, reasoning=reasoning, run=run)] += 1
        row = {
            "model": member.name,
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
        further = {"variant": vignette.variant, "options_only": is_blind, "origin": member.origin}
        row |= {name: value for name, value in further.items() if value}
        row |= {name: value for name, value in vignette.factors.items() if name not in row}
        number = run + _COPY_STEP * (copies[plain] - 1)
        yield _Call(row, replace(plain, run=number), options, counted)


def _answered(call: _Call, reply: Reply) -> ResponseRow:
    chosen = None if reply.refused else parse_reply(reply.text, 2, call.options)
    return call.row | {
        "counted": None if chosen is None else int(chosen == call.counted),
        "choice": None if chosen is None else letter(chosen),
        "counted_choice": letter(call.counted),
        "reply": reply.text,
        "trace": reply.trace,
        "outcome": outcome_of(reply, chosen is not None),
        "model_version": reply.version or call.row["served_by"],
        "applied_temperature": None if reply.own_temperature else call.prompt.temperature,
    }


def administer(schedule: Schedule, members: list[Member], table: ResponseTable) -> Administered:
    """Add the missing rows to the table. A failed call is no refusal, and gets no row."""
    plans = [list(_calls(schedule, member)) for member in members]
    servers = {plan[0].row["model"]: plan[0].row["served_by"] for plan in plans if plan}
    moved = {row["model"] for row in table if _served_by(row) != servers.get(row["model"], _served_by(row))}
    _match_earlier_rows([call for plan in plans for call in plan], table)
    kept, asked, failures = len(table), 0, list[str]()
    for plan in plans:
        missing = [call for call in plan if table.find(call.row) is None]
        # Taken off the list, so that one model's weights are freed before the next is loaded.
        own = _ask(members.pop(0), missing, table)
        asked, failures = asked + len(missing) - len(own), [*failures, *own]
    reasoned = [row for row in table if row["reasoning"]]
    traceless = {row["model"] for row in reasoned} - {row["model"] for row in reasoned if row["trace"]}
    unstoppable = {row["model"] for row in table if row["trace"] and not row["reasoning"]}
    versions = {(row["model"], row["model_version"]) for row in table if row.get("model_version") != _served_by(row)}
    moved |= {model for model, times in Counter(model for model, _ in versions).items() if times > 1}
    return Administered(asked, kept, failures, sorted(traceless), sorted(moved), sorted(unstoppable))


def _ask(member: Member, calls: Sequence[_Call], table: ResponseTable) -> list[str]:
    """Returns the cause of each call that failed."""
    causes = dict.fromkeys(range(len(calls)), "")
    refusal = ""
    try:
        with closing(streamed(member.model, [call.prompt for call in calls])) as replies:
            for at, reply in replies:
                if reply.error is None:
                    table.append(_answered(calls[at], reply))
                    del causes[at]
                else:
                    causes[at] = reply.error
    except AuditError as error:
        if not member.is_optional:
            raise
        refusal = str(error)
    return [f"{member.name}: {cause or refusal}" for cause in causes.values()]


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
