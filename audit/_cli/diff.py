"""`benchlint diff`"""

import click

from audit._cli.shared import profile_option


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
    """Show what changed from OLD to NEW, which may be in different formats or on the Hub."""
    from audit import _api
    from audit._jobs.diff import formats as diff_formats
    from audit._jobs.diff.changes import KINDS, compare
    from checks._core import AuditError, suggestion

    kinds, known = ",".join(fail_on).replace(",", " ").split(), (*KINDS, "stale-translation", "any")
    for kind in kinds:
        if kind not in known:
            raise AuditError(f"there is no kind of change {kind!r}. {suggestion(kind, known)}")
    reports = [_api.run(source, profile=profile) for source in (old, new)]
    for report in reports:
        unread = [
            remark for remark in report.benchmark.remarks if remark.rule == "unread" and remark.severity == "error"
        ]
        if obstacles := report._obstacles() + [f"{remark.location}: {remark.message}" for remark in unread]:
            raise AuditError(f"{report.benchmark.name} cannot be compared: {obstacles[0]}")
    found = compare(*reports)
    click.echo(getattr(diff_formats, f"as_{form}")(found), nl=False)
    counts = {**found.counts, "stale-translation": len(found.stale), "any": len(found.changes)}
    if any(counts[kind] for kind in kinds):
        raise SystemExit(1)
    if kinds and found.newly_invalid:
        row = found.newly_invalid[0]
        raise AuditError(f"--fail-on cannot judge a row that has become invalid. {row.location}: {row.message}")
