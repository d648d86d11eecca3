"""What commands write to the terminal."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from audit._reports.report import Report


def say(text: str) -> None:
    """Write to standard output. A reader that has gone, as `head` does, changes neither the work nor the exit status."""
    try:
        click.echo(text, nl=False)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def notice(message: str) -> None:
    from audit._reports.common import printable

    click.echo(printable(message), err=True)


def show(report: "Report") -> None:
    from audit._reports.text import lines

    say("".join("".join(_styled(text, style) for text, style in line) + "\n" for line in lines(report)))


def _styled(text: str, style: str) -> str:
    if style == "bold":
        return click.style(text, bold=True)
    return click.style(text, dim=True) if style == "dim" else click.style(text, fg=style or None)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, and a line at each tenth in a log."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(escape(label), total=total)
            yield lambda steps: bar.advance(task, steps)
        return
    done = 0

    def advance(steps: int) -> None:
        nonlocal done
        before, done = done, done + steps
        if total >= 20 and 10 * done // total > 10 * before // total:
            notice(f"{label}: {done:,} of {total:,}")

    yield advance
