"""`benchlint explain`"""

import click


@click.command()
@click.argument("name", required=False, metavar="[CHECK]")
def explain(name: str | None) -> None:
    """Describe a check, or list them all."""
    from audit._engine import check_ids
    from audit._reports import manual
    from checks._catalog import BY_ID

    click.echo("\n".join(manual.page(BY_ID[check]) for check in check_ids(name)) if name else manual.index(), nl=False)
