"""`benchlint init`"""

import click

import audit
from audit._cli.options import profile_option
from audit._cli.output import notice, say


@click.command(short_help="Write a profile from what was detected.")
@click.argument("source")
@profile_option
def init(source: str, profile: str | None) -> None:
    """Write benchlint.toml in SOURCE's folder, from what was detected.

    An existing profile is never overwritten. For a sample, a Hub address or a read-only folder, the profile is
    printed instead.
    """
    starter = audit.init(source, profile=profile)
    if starter.path:
        say(f"Wrote {starter.path}. `benchlint check {source}` now uses it.\n")
    else:
        notice(f"{source} is read-only, so here is its profile. Save it, and pass it with --profile.")
        say(starter.text)
