"""`benchlint fix`"""

from pathlib import Path

import click

from audit._cli.shared import base_url_option, profile_option, progress, seed_option, show

_DONE = {
    "reorder": "reordered",
    "normalise": "normalised",
    "drop-duplicate": "dropped as duplicates",
    "drop-dev-copy": "dropped as dev copies of test items",
    "drop-shortcut": "dropped as shortcuts",
}
_MOST_UNBALANCED = 5


@click.command(short_help="Write a repaired copy.")
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="The folder to write; it must be new or empty."
)
@profile_option
@seed_option
@click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
@click.option("--drop-shortcuts", is_flag=True, help="Also drop the items that --model solves without the question.")
@click.option("--model", metavar="SPEC", help="hf:NAME_OR_FOLDER or openai:NAME, for --drop-shortcuts.")
@base_url_option
def fix(
    sources: tuple[str, ...],
    out: Path | None,
    profile: str | None,
    seed: int,
    dry_run: bool,
    drop_shortcuts: bool,
    model: str | None,
    base_url: str | None,
) -> None:
    """Rebalance keys, normalise text and drop copies, keeping SOURCE's files, format and columns.

    The copy is then audited, and the exit status is that audit's.
    """
    from tempfile import TemporaryDirectory

    from audit import _api, _files, _models, _sources
    from audit._jobs.card.update import FIX_LOG
    from audit._jobs.fix.plan import make_plan
    from audit._jobs.fix.write import reread, write_fixed
    from audit._reports.common import printable, severity_counts, verdict

    if out is None and not dry_run:
        raise click.UsageError("give --out DIR, or --dry-run.")
    if drop_shortcuts != bool(model):
        raise click.UsageError("--drop-shortcuts and --model go together.")
    if out and not dry_run and out.resolve() == Path.cwd():
        raise click.UsageError("--out is replaced by the copy, so it cannot be the working folder. Name a new one.")
    benchmark = _sources.load_sources(sources, profile)
    with TemporaryDirectory() if dry_run or out is None else _files.new_folder(out) as folder:
        plan = make_plan(benchmark, seed, _models.open_model(model, base_url, progress) if model else None)
        log = write_fixed(benchmark, plan, seed, Path(folder))
        report = _api.run(reread(benchmark, Path(folder)), seed=seed) if dry_run else None
    done = ", ".join(f"{times:,} {_DONE[action]}" for action, times in log["counts"].items()) or "none needed a change"
    lines = [
        f"Dry run. Rows: {done}." if dry_run else f"Wrote {out}, with a log in {FIX_LOG}. Rows: {done}.",
        *log["notes"],
    ]
    for found in benchmark.sources if out and not dry_run else ():
        if out and found.is_folder and out.resolve().is_relative_to(found.root.resolve()):
            lines.append(
                f"{out} lies inside {found.name}. Move it, or an audit of {found.name} may read both versions."
            )
    lines += [f"Not balanced: {line}" for line in log["unbalanced"][:_MOST_UNBALANCED]]
    if more := log["unbalanced"][_MOST_UNBALANCED:]:
        lines.append(f"Not balanced either: {len(more):,} more groups, listed in the log.")
    click.echo("\n".join(map(printable, lines)) + "\n")
    if report:
        click.echo(f"The copy's audit would be {verdict(report)}: {severity_counts(report.findings)}.")
    else:
        show(report := _api.run(reread(benchmark, out or Path()), seed=seed))
    raise SystemExit(report.exit_code)
