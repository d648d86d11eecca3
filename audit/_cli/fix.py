"""`benchlint fix`"""

from pathlib import Path
from typing import Any

import click

import audit
from audit._cli.options import FILE, base_url_option, from_option, profile_option, seed_option
from audit._cli.output import progress, say, show


@click.command(short_help="Write a repaired copy.")
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="The folder to write; it must be new or empty."
)
@profile_option
@seed_option
@click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
@click.option("--in-place", is_flag=True, help="Change SOURCE itself, once the repair is verified.")
@click.option("--drop", multiple=True, metavar="CHECKS", help="Also drop the rows that these checks flag in --from.")
@from_option
@click.option("--decisions", type=FILE, help="Apply the drops and edits in this log of a review.")
@click.option("--bookkeeping", multiple=True, metavar="COLUMNS", help="Columns in which copies of a row may differ.")
@click.option("--leave-unchecked", is_flag=True, help="Move no option in a language that has no word list.")
@click.option("--drop-shortcuts", is_flag=True, help="Also drop the items that --model solves without the question.")
@click.option("--model", metavar="SPEC", help="hf:NAME_OR_FOLDER or openai:NAME, for --drop-shortcuts.")
@base_url_option
def fix(sources: tuple[str, ...], **options: Any) -> None:
    """Rebalance keys, normalise text and drop copies, keeping SOURCE's files, format and columns.

    The copy is then audited, and the exit status is that audit's.
    """
    from audit._jobs.fix.repair import fix_text

    result = audit.fix(sources or None, progress=progress, **options)
    say(fix_text(result))
    if result.out:
        show(result.report)
    raise SystemExit(result.exit_code)
