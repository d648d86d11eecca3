"""Putting a benchmark's items to models, and keeping what they said."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from audit._responses.table import FORMAT_VERSION, ResponseRow, require_table_name, unguarded, write_rows
from audit._sources.plain_tables import file_table
from checks._asking.calls import ask, outcome_of
from checks._asking.prompts import choice_prompt, open_prompt, wording
from checks._asking.replies import is_refusal
from checks._asking.rotations import choice_of, examples_for, pick_method
from checks._core import AuditError, Benchmark, Item, Model, Prompt, Reply, Response, grouped, letter
from checks._text.comparable import Text, texts
from checks._text.references import references

_MOST_LETTERS = 26


@dataclass(frozen=True)
class Asked:
    """One model's answers."""

    rows: list[ResponseRow]

    @property
    def responses(self) -> list[Response]:
        return [
            Response(
                row["model"],
                row["item_id"],
                row["choice"],
                row["option"],
                row["content"],
                tuple((role, row[role]) for role in ("subset", "split", "language") if row[role]),
                row["outcome"],
                row["setting"],
            )
            for row in self.rows
        ]


def ask_model(benchmark: Benchmark, items: Sequence[Item], model: Model, method: str, shots: int, seed: int) -> Asked:
    known = texts(benchmark)
    method = pick_method(model, method) if any(item.choices for item in items) else "reply"
    if method != "text" and any(len(item.choices) > _MOST_LETTERS for item in items):
        raise AuditError(f"some items have over {_MOST_LETTERS} options, which letters cannot name. Use --method text.")
    # Where a file gives the key apart from the distractors it comes first, which a model must not see.
    unordered = {known[item] for item in benchmark.items if not item.ordered and item not in references(benchmark)}

    def shown(text: Text) -> Text:
        if text not in unordered:
            return text
        return text._replace(
            options=tuple(random.Random(f"{seed} {text.content}").sample(text.options, len(text.options)))
        )

    prompts: dict[Item, Prompt] = {}
    for own in grouped(items, lambda item: item.kind).values():
        for item, examples in examples_for(benchmark, own, shots).items():
            text, solved = shown(known[item]), list(map(shown, examples))
            prompts[item] = (
                choice_prompt(text, item.language, method, 0, True, solved)
                if item.choices
                else open_prompt(text, item.language, solved)
            )
    rows = []
    for (item, prompt), reply in zip(prompts.items(), ask(model, list(prompts.values())), strict=True):
        place = _place(prompt, reply, shown(known[item]), known[item], method) if item.choices else None
        rows.append(_row(model, item, known[item], reply, place) | {"setting": f"{method}, {shots}-shot"})
    return Asked(rows)


def _place(prompt: Prompt, reply: Reply, shown: Text, own: Text, method: str) -> int | None:
    """In the item's own order."""
    place = choice_of(prompt, reply, shown.options, method)
    return place if place is None or shown is own else own.options.index(shown.options[place])


def _row(model: Model, item: Item, text: Text, reply: Reply, place: int | None) -> ResponseRow:
    if item.choices:
        choice = "" if place is None else letter(place)
    else:
        declines = reply.refused or is_refusal(reply.text)
        choice = (
            ""
            if declines
            else reply.text.strip().partition("\n")[0].removeprefix(wording(item.language).answer).strip()
        )
    return {
        "model": model.identity["name"],
        "item_id": item.id,
        "subset": item.subset,
        "split": item.split,
        "language": item.language,
        "choice": choice,
        "outcome": outcome_of(reply, bool(choice)),
        "option": None if place is None else text.options[place],
        "reply": reply.error or reply.text,
        "trace": reply.trace,
        "model_version": reply.version or model.identity.get("revision"),
        "applied_temperature": None if reply.own_temperature else 0.0,
        "content": text.content,
        "schema_version": FORMAT_VERSION,
    }


def earlier_rows(path: Path) -> list[ResponseRow]:
    require_table_name(path)
    if not path.exists() or not path.stat().st_size:
        return []
    rows = [record.values for record in file_table(path, ("model", "item_id")).records]
    if not all(row.get("setting") and str(row.get("schema_version")) == str(FORMAT_VERSION) for row in rows):
        raise AuditError(f"{path} is not a table of `benchlint score`, and is not overwritten. Choose another --out.")
    return (
        [{name: unguarded(cell or "") for name, cell in row.items()} for row in rows] if path.suffix == ".csv" else rows
    )


def save_rows(path: Path, rows: Sequence[ResponseRow]) -> None:
    """The table keeps its rows of other models, settings and items."""

    def call(row: ResponseRow) -> tuple[str, ...]:
        return tuple(row[name] or "" for name in ("model", "setting", "item_id", "subset", "split", "language"))

    replaced = set(map(call, rows))
    write_rows(path, [*(row for row in earlier_rows(path) if call(row) not in replaced), *rows])
