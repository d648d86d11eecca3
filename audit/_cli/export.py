"""`benchlint export`"""

from pathlib import Path

import click

from audit._cli.shared import notice, out_option, profile_option, show


@click.command(short_help="Write a Hub dataset and lm-eval tasks.")
@click.argument("source")
@out_option
@profile_option
@click.option("--force", is_flag=True, help="Export even if the audit fails. Invalid rows are left out.")
def export(source: str, out: Path, profile: str | None, force: bool) -> None:
    """Audit SOURCE, then write it as Parquet with a card, a manifest, an expectation suite and lm-eval tasks."""
    from audit import _api, _sources
    from audit._jobs.export import write as exporting
    from audit._reports.common import printable, severity_counts
    from checks._core import count

    benchmark = _sources.load_sources([source], profile)
    report = _api.run(benchmark)
    if not report.ok and not (force and benchmark.items):
        show(report)
        notice("Nothing was exported. Mend the findings, or pass --force.")
        raise SystemExit(report.exit_code)
    manifest = exporting.export(benchmark, report, out)
    if not report.ok:
        left_out = f"; {count(len(benchmark.rejected), 'invalid row')} left out" if benchmark.rejected else ""
        notice(f"Exported although the audit did not pass{left_out}.")
    first = next(iter(manifest["configs"]))
    lines = [
        f"Exported {count(manifest['items'], 'item')} in {count(len(manifest['configs']), 'config')} to {out}; every row reads back the same.",
        f"Audit: {severity_counts(report.findings)}.",
        f"  load:      datasets.load_dataset({str(out.resolve())!r}, {first!r})",
        f"  evaluate:  lm_eval --include_path {out / 'lm_eval'} --tasks {manifest['group']} --model hf --model_args pretrained=NAME"
        if manifest["group"]
        else "  evaluate:  no item has a key, so there are no lm-eval tasks; see `benchlint study`",
        f"  publish:   hf upload OWNER/NAME {out} . --repo-type dataset",
    ]
    click.echo("\n".join(map(printable, lines)))
