"""A flag that takes one value is refused two. Click would keep the last, and send a key to the wrong server."""

from copy import copy

import click


class StrictGroup(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not isinstance(command, click.Group):
            _refuse_repeats(command, rest)
        return name, command, rest


def _refuse_repeats(command: click.Command, arguments: list[str]) -> None:
    parameters = list(map(copy, command.params))
    single = [one for one in parameters if isinstance(one, click.Option) and not (one.multiple or one.is_flag)]
    for option in single:
        option.multiple = True
    lenient = click.Command(command.name, params=parameters)
    given, _, _ = lenient.make_parser(click.Context(lenient, resilient_parsing=True)).parse_args(list(arguments))
    for option in single:
        values = given.get(option.name or "")
        if isinstance(values, list) and len(set(values)) > 1:
            raise click.UsageError(
                f"{option.opts[0]} takes one value, and was given {len(set(values))} different ones."
            )
