"""`benchlint diff`"""

import click

import audit
from audit._cli.options import profile_option
from audit._cli.output import notice, say


@click.command(short_help="Compare two versions of a benchmark.")
@click.argument("old")
@click.argument("new")
@profile_option
@click.option("--format", "form", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True)
@click.option(
    "--fail-on",
    multiple=True,
    metavar="KINDS",
    help="Exit with 1 on these kinds of change, such as answer-changed,removed; also stale-translation, or any.",
)
def diff(old: str, new: str, profile: str | None, form: str, fail_on: tuple[str, ...]) -> None:
    """Show what changed from OLD to NEW, which may be in different formats, on the Hub or in git, as git:origin/main is."""
    found = audit.diff(old, new, profile=profile, fail_on=fail_on)
    say(audit.render(found, form))
    if found.exit_code == 2:
        row = found.newly_invalid[0]
        notice(f"error: --fail-on cannot judge a row that has become invalid. {row.location}: {row.message}")
    raise SystemExit(found.exit_code)
