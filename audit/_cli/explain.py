"""`benchlint explain`"""

import click

import audit
from audit._cli.output import say


@click.command()
@click.argument("name", required=False, metavar="[CHECK]")
def explain(name: str | None) -> None:
    """Describe a check, or list them all."""
    say(audit.explain(name))
