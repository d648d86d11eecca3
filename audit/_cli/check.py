"""`benchlint check`"""

from pathlib import Path
from typing import Any

import click

from audit._cli.shared import (
    FILE,
    base_url_option,
    limit_option,
    model_option,
    notice,
    profile_option,
    progress,
    protect,
    seed_option,
    show,
)


@click.command(short_help="Audit a benchmark.")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@profile_option
@click.option("--select", multiple=True, metavar="IDS", help="Run only these checks or families, separated by commas.")
@click.option("--ignore", multiple=True, metavar="IDS", help="Leave these checks or families out.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning"]),
    default="error",
    show_default=True,
    help="The least severity that fails.",
)
@seed_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    show_default=True,
    help="What goes to standard output.",
)
@click.option(
    "--report",
    "reports",
    multiple=True,
    type=FILE,
    help="Also write a .json, .html, .md, .sarif or .xml (JUnit) report. May be repeated.",
)
@click.option("--baseline", type=FILE, help="Accept the findings in this file, so that only new ones fail.")
@click.option("--write-baseline", type=FILE, help="Accept all present findings, and record them in this file.")
@model_option
@base_url_option
@click.option("--encoder", metavar="NAME", help="A sentence-transformers model, for the checks of meaning.")
@limit_option
@click.option("--responses", metavar="PATH", help="Several models' answers, to find suspect keys.")
@click.option(
    "--documents", metavar="PATH", help="The source documents: a folder of texts, or a table with id and text."
)
@click.option(
    "--corpus", metavar="PATH", help="Training data to search: shards in a folder or glob, or hf://datasets/…"
)
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler, to search the corpus on its cluster.")
def check(
    sources: tuple[str, ...],
    profile: str | None,
    form: str,
    reports: tuple[Path, ...],
    write_baseline: Path | None,
    **options: Any,
) -> None:
    """Audit SOURCE: a file, a folder, a glob, hf://datasets/OWNER/NAME[@REVISION] or sample:NAME.

    Exits with 0 if it passes, 1 if a finding fails it, and 2 if the audit could not be done.
    """
    from audit import _api, _engine, _files, _reports, _sources
    from audit._engine import baseline
    from checks._core import count

    formats = [_reports.format_of(path) for path in reports]
    if options["limit"] and not options["model"]:
        notice("--limit applies only with --model; every item is audited.")
    _engine.check_ids([*options["select"], *options["ignore"]])
    benchmark = _sources.load_sources(sources, profile)
    inputs = [*benchmark.paths, *map(Path, filter(None, map(options.get, ("responses", "documents", "corpus"))))]
    protect([write_baseline], inputs)
    protect(reports, [*inputs, *filter(None, [options["baseline"], write_baseline])])
    if write_baseline:
        options["baseline"] = None
    report = _api.run(benchmark, progress=progress, **options)
    if write_baseline and report._obstacles():
        notice("No baseline was written, because the audit is incomplete.")
    elif write_baseline:
        _files.write_file(write_baseline, baseline.baseline_text(report, write_baseline))
        accepted = baseline.read_baseline(write_baseline)
        notice(f"Wrote {count(len(accepted), 'finding')} to {write_baseline}.")
        report = _engine.waive(report, [*_engine.profile_waivers(benchmark.profile), *accepted], benchmark.profile)
    if form == "text":
        show(report)
    else:
        click.echo(_api.render(report, form), nl=False)
    for path, name in zip(reports, formats, strict=True):
        _files.write_file(path, _api.render(report, name))
    raise SystemExit(report.exit_code)
