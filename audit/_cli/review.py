"""`benchlint review`"""

from typing import Any

import click

import audit
from audit._cli.options import FILE, base_url_option, format_option, from_option, profile_option, seed_option
from audit._cli.output import notice, progress, say
from audit._cli.repeats import StrictGroup

log_option = click.option(
    "--log", type=FILE, help="The log of decisions.  [default: benchlint-review.jsonl in SOURCE's folder]"
)


@click.group(cls=StrictGroup, short_help="Let people review items.")
def review() -> None:
    """Send items to reviewers, log what they decide, and see how far the review has come."""


@review.command(short_help="Make a packet for one reviewer.")
@click.argument("source")
@click.option("--reviewer", required=True, metavar="NAME", help="Who it is for.")
@click.option("--out", required=True, type=FILE, help="The .html page, or the .xlsx or .csv sheet, to write.")
@click.option(
    "--pass",
    "pass_name",
    default="first",
    show_default=True,
    metavar="NAME",
    help="A later pass settles an earlier one's conflicts.",
)
@click.option("--flagged", is_flag=True, help="Only the items that have findings.")
@click.option("--conflicts", is_flag=True, help="Only the items on which reviewers disagree.")
@from_option
@click.option("--share", metavar="K/N", help="Only the Kth of N equal shares.")
@click.option(
    "--overlap",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="SHARE",
    help="The part of the items that is in every share, such as 0.1.",
)
@click.option("--again", is_flag=True, help="Also the items that this reviewer has decided in this pass.")
@click.option("--blind", is_flag=True, help="The reviewer answers before seeing the key.")
@click.option("--documents", metavar="PATH", help="The source documents, to show each item's supporting passage.")
@click.option("--model", metavar="SPEC", help="Let this model fill in the packet. It never counts as a person.")
@base_url_option
@log_option
@profile_option
@seed_option
def start(source: str, **options: Any) -> None:
    """Write a page or a sheet with the items of SOURCE that the reviewer has yet to decide."""
    from audit._reports.common import printable
    from checks._core import count

    packet = audit.start_review(source, progress=progress, **options)
    done = (
        f"Wrote {packet.out}: {count(packet.items, 'item')}" if packet.out else "Nothing was written: no item is left"
    )
    say(printable(f"{done} for {packet.reviewer}.") + "\n")
    for message in packet.notices:
        notice(message)
    raise SystemExit(packet.exit_code)


@review.command(short_help="Add reviewers' decisions to the log.")
@click.argument("source")
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="FILE...")
@log_option
@profile_option
def merge(source: str, files: tuple[str, ...], **options: Any) -> None:
    """Add the decisions in each FILE: a sheet, or what a page downloaded. Exits with 1 if a row cannot be merged."""
    from audit._jobs.review.merge import merge_text

    merged = audit.merge_review(source, *files, **options)
    say(merge_text(merged))
    raise SystemExit(merged.exit_code)


@review.command(short_help="Show coverage, conflicts and agreement.")
@click.argument("source")
@log_option
@profile_option
@format_option
def status(source: str, form: str, **options: Any) -> None:
    """Show how much of SOURCE, as it is now, people have decided."""
    say(audit.render(audit.review_status(source, **options), form))
