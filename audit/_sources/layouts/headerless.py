"""The columns of a table that has no header."""

import re
from dataclasses import replace

from audit._profile.model import Columns, overlay
from audit._sources.layouts.find_shape import KEY_LIKE
from audit._sources.layouts.list_text import parse_list
from audit._sources.layouts.view import View
from audit._sources.records import as_text
from checks._core import AuditError, column_key


def positional(view: View, declared: Columns, side_keys: str | None) -> Columns:
    """With no header: perhaps an id and a subject, then the question, the options and the key."""
    names = sorted(view.names(), key=lambda name: name == side_keys)
    if declared.question and (declared.choices or declared.kind == "open"):
        return declared
    samples = {
        name: [as_text(value).strip() for value in view.sample(view.columns[column_key(name)])] for name in names
    }
    guess = Columns()
    while len(names) > 3 and all(
        re.fullmatch(r"[\w./+-]{1,60}", value) and re.search(r"\d", value) for value in samples[names[0]]
    ):
        guess, names = replace(guess, id=names[0]), names[1:]
    if len(names) > 4 and _is_subject(samples[names[0]], samples[names[1]]):
        guess, names = replace(guess, subset=names[0]), names[1:]
    if len(names) < 2:
        raise AuditError("only one column was found. Set [reading] delimiter in a profile.")
    keyed = [
        name
        for name in names[1:]
        if samples[name] and sum(bool(KEY_LIKE.fullmatch(value)) for value in samples[name]) >= 0.8 * len(samples[name])
    ]
    if keyed and names.index(keyed[-1]) > 2 and not set(samples[names[-1]]) <= _cells(samples, names[1:-1]):
        names = names[: names.index(keyed[-1]) + 1]  # What follows the key is a subject or an explanation.
    answer = names[1] if keyed == [names[1]] else names[-1]
    options = [name for name in names[1:] if name != answer]
    if len(names) == 3 and not keyed and parse_list((samples[names[1]] or [""])[0]) is None:
        raise AuditError(
            "three columns without a header could be read in several ways. Add a header, or name them by number in [columns]."
        )
    choices = None if not options else options[0] if len(options) == 1 else tuple(options)
    return overlay(replace(guess, question=names[0], choices=choices, answer=answer), declared)


def _is_subject(values: list[str], following: list[str]) -> bool:
    """A few short names, before a column of sentences."""
    names = set(values)
    short = all(len(name) < 40 and name[-1:].isalnum() for name in names)
    return short and 2 * len(names) <= len(values) and 2 * sum(" " in text for text in following) > len(following)


def _cells(samples: dict[str, list[str]], names: list[str]) -> set[str]:
    return {value for name in names for value in samples[name]}
