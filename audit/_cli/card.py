"""`benchlint card`"""

from typing import Any

import click

import audit
from audit._cli.options import (
    base_url_option,
    baseline_option,
    from_option,
    limit_option,
    model_option,
    profile_option,
    seed_option,
)
from audit._cli.output import notice, progress, say


@click.command(short_help="Keep the dataset card true.")
@click.argument("source")
@profile_option
@click.option("--write", is_flag=True, help="Update README.md in SOURCE, instead of printing it.")
@from_option
@baseline_option
@seed_option
@model_option
@base_url_option
@limit_option
def card(source: str, **options: Any) -> None:
    """Print SOURCE's card with true sizes and a section of measured integrity figures."""
    from audit._reports.common import printable, printable_lines

    result = audit.card(source, progress=progress, **options)
    for message in result.notices:
        notice(message)
    if result.path is None:
        say(printable_lines(result.text))
        return
    say(f"{printable(str(result.path))} {'was updated' if result.changed else 'is up to date'}.\n")
    for finding in result.remaining:
        notice(f"Still to mend by hand: {finding.locations[0]}: {finding.message}")
