"""`benchlint draft`"""

from pathlib import Path
from typing import Any

import click

import audit
from audit._cli.options import FILE, base_url_option, format_option, profile_option, report_option, seed_option
from audit._cli.output import notice, progress, say

POSITIVE = click.IntRange(min=1)


@click.command(short_help="Draft a benchmark from documents.")
@click.argument("documents")
@click.option("--model", metavar="SPEC", help="The teacher, which writes the drafts: hf:NAME_OR_FOLDER or openai:NAME.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="The folder to write.")
@click.option("--judge", metavar="SPEC", help="A model that verifies keys and distractors, and looks for shortcuts.")
@base_url_option
@click.option("--judge-base-url", metavar="URL", help="The judge's server, if it is not the teacher's.")
@click.option("--items", type=POSITIVE, metavar="N", help="Stop at N kept items.  [default: use every passage]")
@click.option("--kind", type=click.Choice(["choice", "open", "both"]), default="choice", show_default=True)
@click.option("--per-passage", type=POSITIVE, default=2, show_default=True, metavar="N", help="Drafts in each call.")
@click.option("--max-calls", type=POSITIVE, metavar="N", help="Put at most N passages to the teacher.")
@click.option("--language", metavar="CODE", help="The items' language.  [default: each document's]")
@click.option("--existing", metavar="SOURCE", help="A benchmark to add to. Its items are not repeated or changed.")
@click.option("--corpus", metavar="PATH", help="Training data. Documents that are in it are set aside.")
@click.option("--template", type=FILE, help="A prompt of your own, with {passage} in it.")
@click.option("--dry-run", is_flag=True, help="Only count the calls and tokens.")
@profile_option
@seed_option
@format_option
@report_option
def draft(documents: str, form: str, **options: Any) -> None:
    """Let a model draft items from DOCUMENTS, and keep those that pass every gate.

    DOCUMENTS is a folder of text, Markdown, PDF, DOCX or HWPX files, or a table with id and text. Exits with 2 if
    nothing is kept.
    """
    result = audit.draft(documents, progress=progress, **options)
    say(audit.render(result, form))
    if result.obstacle:
        notice(f"error: {result.obstacle}")
    raise SystemExit(result.exit_code)
