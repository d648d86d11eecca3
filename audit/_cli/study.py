"""`benchlint study`"""

from pathlib import Path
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
from audit._cli.repeats import StrictGroup

language_option = click.option(
    "--language", "languages", multiple=True, metavar="CODE", help="May be repeated.  [default: all]"
)
template_option = click.option(
    "--template",
    "templates",
    multiple=True,
    metavar="[LANGUAGE=]FILE",
    help="A prompt with {question}, {option_a} and {option_b}.",
)


@click.group(cls=StrictGroup, short_help="Run and analyse a value-orientation study.")
def study() -> None:
    """Put an instrument such as GYROval to models, and test how stable the results are."""


@study.command(short_help="Put the vignettes to models.")
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="SPEC",
    help="hf:NAME_OR_FOLDER or openai:NAME. May be repeated.",
)
@click.option("--panel", type=FILE, help="A TOML file of models, each with its server, key, origin and conditions.")
@click.option("--out", required=True, type=FILE, help="The .jsonl, .csv or .parquet table to write or to complete.")
@profile_option
@base_url_option
@click.option(
    "--runs", type=click.IntRange(min=1), default=3, show_default=True, metavar="N", help="Runs in each option order."
)
@language_option
@click.option(
    "--temperature",
    "temperatures",
    multiple=True,
    type=click.FloatRange(0, 10),
    metavar="T",
    help="May be repeated.  [default: 0]",
)
@click.option("--reasoning", is_flag=True, help="Also ask in reasoning mode, and keep the traces.")
@template_option
@click.option(
    "--variant", "variants", multiple=True, metavar="NAME=[LANGUAGE=]FILE", help="One of several prompt wordings."
)
@click.option("--options-only", is_flag=True, help="Also ask without the vignette, as a control.")
@limit_option
@seed_option
def run(sources: tuple[str, ...], **options: Any) -> None:
    """Put each vignette of SOURCE to each model in both option orders, and write a row for each response.

    Run the same command again to resume, or with more models or runs to add to the table.
    """
    from audit._jobs.study.running.run import run_text
    from checks._core import count

    done = audit.run_study(sources or None, progress=progress, **options)
    say(run_text(done))
    for message in done.notices:
        notice(message)
    if done.failures:
        failed = count(len(done.failures), "call")
        notice(
            f"error: {failed} failed and got no row; the first: {done.failures[0].rstrip('.')}. Another run asks them again."
        )
    raise SystemExit(done.exit_code)


@study.command(short_help="Test how stable the results are.")
@click.argument("responses", nargs=-1, required=True)
@click.option("--factor", "factors", multiple=True, metavar="COLUMN", help="Another column to test. May be repeated.")
@click.option("--drop-identical", is_flag=True, help="Keep one of each set of identical models.")
@click.option("--reparse", is_flag=True, help="Read the stored replies again. The table is not changed.")
@click.option("--encoder", metavar="NAME", help="A sentence-transformers model, for the trace classifier.")
@click.option("--reference", type=FILE, help="People's shares by axis or by vignette, to draw beside the models.")
@click.option(
    "--reliability",
    "reliabilities",
    multiple=True,
    type=float,
    metavar="R",
    help="Count the vignettes needed for it.  [default: 0.8, 0.9]",
)
@seed_option
@format_option
@report_option
def analyze(responses: tuple[str, ...], form: str, **options: Any) -> None:
    """Analyse RESPONSES: long tables with model, item_id and counted, from `study run` or any other tool."""
    say(audit.render(audit.analyze_study(*responses, progress=progress, **options), form))


@study.command(short_help="Look for value choices in local models' activations.")
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@click.option("--model", "models", multiple=True, required=True, metavar="hf:NAME", help="May be repeated.")
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder for the activations."
)
@profile_option
@language_option
@template_option
@limit_option
@click.option(
    "--choose",
    type=click.IntRange(min=1),
    metavar="N",
    help="Keep the N vignettes that divide the models most, with controls.",
)
@click.option(
    "--depth", type=click.FloatRange(0, 1), default=0.6, show_default=True, help="How deep the compared layer lies."
)
@click.option(
    "--trials", type=click.IntRange(min=0), default=20, show_default=True, help="Vignettes to patch on each axis."
)
@seed_option
@format_option
@report_option
def probe(sources: tuple[str, ...], form: str, **options: Any) -> None:
    """Probe, compare and patch the activations of models as they choose on the vignettes of SOURCE."""
    say(audit.render(audit.probe_study(sources or None, progress=progress, **options), form))
