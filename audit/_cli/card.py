"""`benchlint card`"""

from typing import Any

import click

from audit._cli.shared import base_url_option, limit_option, model_option, notice, profile_option, progress, seed_option


@click.command(short_help="Keep the dataset card true.")
@click.argument("source")
@profile_option
@click.option("--write", is_flag=True, help="Update README.md in SOURCE, instead of printing it.")
@seed_option
@model_option
@base_url_option
@limit_option
def card(source: str, profile: str | None, write: bool, **options: Any) -> None:
    """Print SOURCE's card with true sizes and a section of measured integrity figures."""
    from audit import _api, _files, _sources
    from audit._jobs.card.update import card_obstacle, updated_card
    from audit._reports.common import printable
    from checks._core import AuditError

    benchmark = _sources.load_sources([source], profile)
    found = benchmark.sources[0]
    if write and (source.startswith(("sample:", "hf://")) or not found.is_folder):
        raise AuditError("--write needs a local folder, whose README.md is the card.")
    if obstacle := card_obstacle(benchmark):
        raise AuditError(f"the card was left alone, because {obstacle}")
    report = _api.run(benchmark, ignore="card-mismatch", progress=progress, **options)
    if broken := [f"{result.check}: {result.reason}" for result in report.results if result.status == "error"]:
        raise AuditError(f"the card was left alone, because {broken[0]}")
    text = updated_card(benchmark, report)
    if not write:
        click.echo(
            "\n".join("\t".join(map(printable, line.split("\t"))) for line in text.replace("\r\n", "\n").split("\n")),
            nl=False,
        )
        return
    changed = found.card is None or text != found.card.text
    if changed:
        _files.write_file(found.root / "README.md", text.encode("utf-8", "surrogateescape"))
    click.echo(f"{found.root / 'README.md'} {'was updated' if changed else 'is up to date'}.")
    for finding in _api.run(source, profile=profile, select="card-mismatch").findings:
        notice(f"Still to mend by hand: {finding.locations[0]}: {finding.message}")
