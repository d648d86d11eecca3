"""`benchlint export`"""

from pathlib import Path
from typing import Any

import click

import audit
from audit._cli.options import baseline_option, out_option, profile_option
from audit._cli.output import notice, say, show


@click.command(short_help="Write a Hub dataset and lm-eval tasks.")
@click.argument("source")
@out_option
@profile_option
@baseline_option
@click.option("--version", metavar="TEXT", help="The release's version, for the card and the lm-eval tasks.")
@click.option("--force", is_flag=True, help="Export even if the audit fails. Invalid rows are left out.")
def export(source: str, out: Path, **options: Any) -> None:
    """Audit SOURCE, then write it as Parquet with a card, a manifest, an expectation suite and lm-eval tasks."""
    from audit._jobs.export.summary import export_text
    from audit._jobs.export.write import FailedAuditError
    from checks._core import count

    try:
        result = audit.export(source, out, **options)
    except FailedAuditError as error:
        show(error.report)
        notice("Nothing was exported. Mend the findings, or pass --force.")
        raise SystemExit(error.report.exit_code) from None
    for message in result.notices:
        notice(message)
    if not result.report.ok:
        rejected = result.manifest.rejected
        left_out = f"; {count(rejected, 'invalid row')} left out" if rejected else ""
        notice(f"Exported although the audit did not pass{left_out}.")
    say(export_text(result))
