"""`benchlint check`"""

from pathlib import Path
from typing import Any

import click

from audit._cli.shared import FILE, base_url_option, profile_option, progress, protect, seed_option, show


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
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="What goes to standard output.",
)
@click.option("--report", "reports", multiple=True, type=FILE, help="Also write a .json report. May be repeated.")
@click.option("--model", metavar="SPEC", help="hf:NAME_OR_FOLDER or openai:NAME, for the model-backed checks.")
@base_url_option
@click.option("--encoder", metavar="NAME", help="A sentence-transformers model, for the checks of meaning.")
@click.option(
    "--limit", type=click.IntRange(min=1), metavar="N", help="Put a stratified sample of N items to the model."
)
@click.option("--responses", metavar="PATH", help="Several models' answers, to find suspect keys.")
def check(sources: tuple[str, ...], profile: str | None, form: str, reports: tuple[Path, ...], **options: Any) -> None:
    """Audit SOURCE: a file, a folder, a glob, hf://datasets/OWNER/NAME[@REVISION] or sample:NAME.

    Exits with 0 if it passes, 1 if a finding fails it, and 2 if the audit could not be done.
    """
    from audit import _api, _engine, _files, _reports, _sources

    formats = [_reports.format_of(path) for path in reports]
    _engine.check_ids([*options["select"], *options["ignore"]])
    benchmark = _sources.load_sources(sources, profile)
    protect(reports, [*benchmark.paths, *map(Path, filter(None, [options["responses"]]))])
    report = _api.run(benchmark, progress=progress, **options)
    if form == "text":
        show(report)
    else:
        click.echo(_api.render(report, form), nl=False)
    for path, name in zip(reports, formats, strict=True):
        _files.write_file(path, _api.render(report, name))
    raise SystemExit(report.exit_code)
