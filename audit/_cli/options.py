"""Options that several commands share."""

from pathlib import Path

import click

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
from_option = click.option(
    "--from", "from_reports", multiple=True, type=FILE, help="A JSON report on the same data. May be repeated."
)
baseline_option = click.option(
    "--baseline", type=FILE, help="Accept the findings in this file, so that only new ones fail."
)
format_option = click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
report_option = click.option(
    "--report", "reports", multiple=True, type=FILE, help="Also write a .html or .json report. May be repeated."
)
