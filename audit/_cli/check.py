"""`benchlint check`"""

from typing import Any

import click

import audit
from audit._cli.options import (
    FILE,
    base_url_option,
    baseline_option,
    limit_option,
    model_option,
    profile_option,
    seed_option,
)
from audit._cli.output import notice, progress, say, show


@click.command(short_help="Audit a benchmark.")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@profile_option
@click.option("--select", multiple=True, metavar="IDS", help="Run only these checks or families, separated by commas.")
@click.option("--ignore", multiple=True, metavar="IDS", help="Leave these checks or families out.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning"]),
    default="error",
    show_default=True,
    help="The least severity that fails.",
)
@seed_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    show_default=True,
    help="What goes to standard output.",
)
@click.option(
    "--report",
    "reports",
    multiple=True,
    type=FILE,
    help="Also write a .json, .html, .md, .sarif or .xml (JUnit) report. May be repeated.",
)
@baseline_option
@click.option("--write-baseline", type=FILE, help="Accept all present findings, and record them in this file.")
@model_option
@base_url_option
@click.option("--encoder", metavar="NAME", help="A sentence-transformers model, for the checks of meaning.")
@limit_option
@click.option("--responses", metavar="PATH", help="Several models' answers, to find suspect keys.")
@click.option(
    "--documents", metavar="PATH", help="The source documents: a folder of texts, or a table with id and text."
)
@click.option(
    "--corpus", metavar="PATH", help="Training data to search: shards in a folder or glob, or hf://datasets/…"
)
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler, to search the corpus on its cluster.")
def check(sources: tuple[str, ...], form: str, **options: Any) -> None:
    """Audit SOURCE: a file, a folder, a glob, git:REVISION[:PATH], hf://datasets/OWNER/NAME[@REVISION] or sample:NAME.

    Exits with 0 if it passes, 1 if a finding fails it, and 2 if the audit could not be done.
    """
    report = audit.run(sources or None, progress=progress, **options)
    for message in report.notices:
        notice(message)
    if form == "text":
        show(report)
    else:
        say(audit.render(report, form))
    raise SystemExit(report.exit_code)
