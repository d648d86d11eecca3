"""`benchlint completion`, and what the Tab key offers."""

from collections.abc import Callable
from pathlib import Path

import click
from click.shell_completion import CompletionItem, get_completion_class

from audit._cli.output import say

_PACKAGE = Path(__file__).parent.parent


@click.command(short_help="Print a script for Tab completion.")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a script that completes commands, flags, check ids and paths. Add it to your shell's start-up file."""
    kind = get_completion_class(shell)
    assert kind
    say(kind(context.find_root().command, {}, "benchlint", "_BENCHLINT_COMPLETE").source() + "\n")


def _paths(typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type="file")]


def _checks(typed: str) -> list[CompletionItem]:
    from checks._catalog import BUILT_IN

    earlier, comma, last = typed.rpartition(",")
    names = sorted({*BUILT_IN.by_id, *BUILT_IN.families})
    return [CompletionItem(earlier + comma + name) for name in names if name.startswith(last)]


def _profiles(typed: str) -> list[CompletionItem]:
    names = sorted(path.stem for path in (_PACKAGE / "_profile" / "built_in").glob("*.toml"))
    return [CompletionItem(name) for name in names if typed and name.startswith(typed)] or _paths(typed)


class _Offering(click.types.StringParamType):
    def __init__(self, offer: Callable[[str], list[CompletionItem]]) -> None:
        self._offer = offer

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        return self._offer(incomplete)


_OFFERS: dict[str | None, Callable[[str], list[CompletionItem]]] = {
    **dict.fromkeys("source sources old new documents responses corpus existing templates".split(), _paths),
    **dict.fromkeys(("select", "ignore", "drop", "name"), _checks),
    "profile": _profiles,
}


def add_completions(command: click.Command) -> None:
    """By a parameter's name, which means the same in every command."""
    for parameter in command.params:
        if offer := _OFFERS.get(parameter.name):
            parameter.type = _Offering(offer)
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        add_completions(inner)
