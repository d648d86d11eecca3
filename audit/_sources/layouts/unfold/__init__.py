"""Tables whose records are not items, made into tables whose records are."""

from dataclasses import replace

from audit._profile import Columns
from audit._sources.layouts.unfold.chat import chat_turns
from audit._sources.layouts.unfold.nested import nested_questions
from audit._sources.layouts.unfold.option_rows import joined_options
from audit._sources.layouts.view import View, plain_view
from audit._sources.records import Table

NESTED, CHAT, OPTION_ROWS = "nested questions", "chat messages", "a row for each option"
_STEPS = {NESTED: nested_questions, CHAT: chat_turns, OPTION_ROWS: joined_options}


def unfold(table: Table, declared: Columns) -> tuple[Table, View]:
    """The table with a record for each item, and its columns."""
    view = sound_view(table)
    for name, step in _STEPS.items():
        if records := step(table.records, view, declared):
            for row, record in enumerate(records, 1):
                record.row = row
            unfolded = replace(table, records=records, unfolded=name, columns={}, headerless=False)
            return unfolded, sound_view(unfolded)
    return table, view


def sound_view(table: Table) -> View:
    return plain_view([record for record in table.records if record.error is None])
