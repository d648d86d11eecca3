"""`benchlint explain`"""

import click

import audit
from audit._cli.options import profile_option
from audit._cli.output import say


@click.command()
@click.argument("name", required=False, metavar="[CHECK]")
@profile_option
def explain(name: str | None, profile: str | None) -> None:
    """Describe a check, or list them all."""
    say(audit.explain(name, profile=profile))
