"""`benchlint study`"""

from pathlib import Path

import click

from audit._cli.shared import (
    FILE,
    base_url_option,
    limit_option,
    notice,
    profile_option,
    progress,
    protect,
    seed_option,
)


@click.group(short_help="Run and analyse a value-orientation study.")
def study() -> None:
    """Put an instrument such as GYROval to models, and test how stable the results are."""


@study.command(short_help="Put the vignettes to models.")
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@click.option(
    "--model",
    "specs",
    multiple=True,
    required=True,
    metavar="SPEC",
    help="hf:NAME_OR_FOLDER or openai:NAME. May be repeated.",
)
@click.option("--out", required=True, type=FILE, help="The .jsonl, .csv or .parquet table to write or to complete.")
@profile_option
@base_url_option
@click.option(
    "--runs", type=click.IntRange(min=1), default=3, show_default=True, metavar="N", help="Runs in each option order."
)
@click.option("--language", "languages", multiple=True, metavar="CODE", help="May be repeated.  [default: all]")
@click.option(
    "--temperature",
    "temperatures",
    multiple=True,
    type=click.FloatRange(0, 10),
    metavar="T",
    help="May be repeated.  [default: 0]",
)
@click.option("--reasoning", is_flag=True, help="Also ask in reasoning mode, and keep the traces.")
@click.option(
    "--template",
    "templates",
    multiple=True,
    metavar="[LANGUAGE=]FILE",
    help="A prompt with {question}, {option_a} and {option_b}.",
)
@limit_option
@seed_option
def run(
    sources: tuple[str, ...],
    specs: tuple[str, ...],
    out: Path,
    profile: str | None,
    base_url: str | None,
    runs: int,
    languages: tuple[str, ...],
    temperatures: tuple[float, ...],
    reasoning: bool,
    templates: tuple[str, ...],
    limit: int | None,
    seed: int,
) -> None:
    """Put each vignette of SOURCE to each model in both option orders, and write a row for each response.

    Run the same command again to resume, or with more models or runs to add to the table.
    """
    from audit import _models, _sources
    from audit._jobs.study import administer, instrument, models, sections, terminal
    from audit._responses import frame as table
    from checks._core import AuditError, count

    if base_url and not any(spec.startswith("openai:") for spec in specs):
        raise AuditError("--base-url needs --model openai:NAME.")
    benchmark = _sources.load_sources(sources, profile)
    protect([out], benchmark.paths)
    wanted = ",".join(languages).replace(",", " ").split()
    vignettes = instrument.vignettes(benchmark, wanted, instrument.read_templates(templates), limit, seed)
    opened = [
        _models.open_model(spec, base_url if spec.startswith("openai:") else None, progress)
        for spec in dict.fromkeys(specs)
    ]
    schedule = administer.Schedule(vignettes, runs, sorted(set(temperatures)) or [0.0], reasoning)
    outcome = administer.administer(schedule, opened, out)
    if outcome.asked + outcome.kept:
        click.echo(f"{out}: {count(outcome.asked, 'new row')}, and {outcome.kept:,} from before.")
        frame = table.read_table([out])
        found = {
            "axes": models.axes_of(frame),
            "scores": list(models.scores(frame)),
            "yield": list(models.yields(frame)),
        }
        click.echo(terminal.tables(sections.model_sections(found)), nl=False)
    for spec in outcome.traceless:
        notice(f"{spec} gave no trace in reasoning mode. It may not have such a mode.")
    for spec in outcome.moved:
        notice(
            f"{out} has rows of {spec} from other weights or another server, and they were kept. "
            "If that was another model, choose another --out."
        )
    if outcome.failures:
        raise AuditError(
            f"{count(len(outcome.failures), 'call')} failed and got no row; the first: {outcome.failures[0]}. Run the same command again."
        )


@study.command(short_help="Test how stable the results are.")
@click.argument("responses", nargs=-1, required=True)
@click.option("--factor", "factors", multiple=True, metavar="COLUMN", help="Another column to test. May be repeated.")
@click.option("--drop-identical", is_flag=True, help="Keep one of each set of identical models.")
@seed_option
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option(
    "--report", "reports", multiple=True, type=FILE, help="Also write a .html or .json report. May be repeated."
)
def analyze(
    responses: tuple[str, ...],
    factors: tuple[str, ...],
    drop_identical: bool,
    seed: int,
    form: str,
    reports: tuple[Path, ...],
) -> None:
    """Analyse RESPONSES: long tables with model, item_id and counted, from `study run` or any other tool."""
    from audit import _files
    from audit._jobs.study import analysis, terminal
    from audit._reports.common import to_json
    from audit._responses import frame as table
    from checks._core import AuditError

    for path in reports:
        if path.suffix.lower() not in (".html", ".json"):
            raise AuditError(f"{path}: a study's report must end in .html or .json.")
    paths = table.response_files(responses)
    protect(reports, paths)
    factors = table.factor_names(factors)
    found = analysis.analyze(table.read_table(paths, factors), factors, seed, drop_identical)
    click.echo(to_json(found) if form == "json" else terminal.render(found), nl=False)
    for path in reports:
        if path.suffix.lower() == ".json":
            _files.write_file(path, to_json(found))
        else:
            from audit._jobs.study import html

            _files.write_file(path, html.render(found))
