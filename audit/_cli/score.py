"""`benchlint score`"""

from typing import Any

import click

import audit
from audit._cli.options import (
    FILE,
    base_url_option,
    format_option,
    limit_option,
    profile_option,
    report_option,
    seed_option,
)
from audit._cli.output import notice, progress, say


@click.command(short_help="Score models, and see what the benchmark can tell apart.")
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@click.option("--responses", metavar="PATH", help="lm-eval's logs, or a table with model, item_id and choice.")
@click.option(
    "--model", "models", multiple=True, metavar="SPEC", help="hf:NAME_OR_FOLDER or openai:NAME. May be repeated."
)
@base_url_option
@click.option("--out", type=FILE, help="Keep what --model said in this .jsonl, .csv or .parquet table.")
@click.option(
    "--shots", type=click.IntRange(min=0), default=0, metavar="N", help="Solved examples from dev before each item."
)
@click.option(
    "--method",
    type=click.Choice(["auto", "letter", "text", "reply"]),
    default="auto",
    help="How --model picks an option.",
)
@click.option(
    "--metric", type=click.Choice(["acc", "acc_norm", "acc_mutual_info"]), help="How lm-eval's logs pick one."
)
@click.option("--split", metavar="NAME", help="The split to score.  [default: all but dev and train]")
@limit_option
@profile_option
@seed_option
@format_option
@report_option
def score(sources: tuple[str, ...], form: str, **options: Any) -> None:
    """Give each model's accuracy on SOURCE, compare the models, and measure the items.

    Exits with 2 if calls failed, or if most responses could not be used.
    """
    found = audit.score(sources or None, progress=progress, **options)
    say(audit.render(found, form))
    for obstacle in found.obstacles if form == "json" else ():
        notice(f"error: {obstacle}")
    raise SystemExit(found.exit_code)
