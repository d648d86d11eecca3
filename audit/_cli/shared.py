"""Options and output that several commands share."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from audit._reports.report import Report

FILE = click.Path(dir_okay=False, path_type=Path)

profile_option = click.option(
    "--profile", metavar="NAME|FILE", help="A profile file, or a built-in one: heritage-ko-bench, gyroval."
)
base_url_option = click.option(
    "--base-url", metavar="URL", help="The server of an openai: model, such as http://localhost:8000/v1."
)
model_option = click.option(
    "--model", metavar="SPEC", help="hf:NAME_OR_FOLDER or openai:NAME, for the model-backed checks."
)
limit_option = click.option(
    "--limit", type=click.IntRange(min=1), metavar="N", help="Put a stratified sample of N items to the model."
)
out_option = click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write."
)
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Seed for every random choice.  [default: 0]"
)


def notice(message: str) -> None:
    from audit._reports.common import printable

    click.echo(printable(message), err=True)


def show(report: "Report", err: bool = False) -> None:
    from audit._reports.text import lines

    for line in lines(report):
        styles = ({colour: True} if colour in ("bold", "dim") else {"fg": colour or None} for _, colour in line)
        click.echo("".join(click.style(text, **style) for (text, _), style in zip(line, styles, strict=True)), err=err)


def protect(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Refuse to write over an input."""
    from checks._core import AuditError

    read = {path.resolve() for path in inputs}
    for path in outputs:
        if path and path.resolve() in read:
            raise AuditError(f"{path} is one of the inputs, and is not overwritten. Write to another name.")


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
