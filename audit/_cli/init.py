"""`benchlint init`"""

import click

from audit._cli.shared import notice, profile_option


@click.command(short_help="Write a profile from what was detected.")
@click.argument("source")
@profile_option
def init(source: str, profile: str | None) -> None:
    """Write benchlint.toml in SOURCE's folder, from what was detected.

    An existing profile is never overwritten. For a sample, a Hub address or a read-only folder, the profile is
    printed instead.
    """
    from audit._files import write_file
    from audit._jobs.init.starter import starter_profile
    from audit._profile import FILE_NAME
    from audit._sources import load_sources
    from checks._core import AuditError

    benchmark = load_sources([source], profile)
    text, target = starter_profile(benchmark), benchmark.sources[0].root / FILE_NAME
    if source.startswith(("sample:", "hf://")) or not target.parent.stat().st_mode & 0o222:
        notice(f"{source} is read-only, so here is its profile. Save it, and pass it with --profile.")
        click.echo(text, nl=False)
    elif target.exists():
        raise AuditError(f"{target} exists already. Edit it, or remove it and run init again.")
    else:
        write_file(target, text)
        click.echo(f"Wrote {target}. `benchlint check {source}` now uses it.")
