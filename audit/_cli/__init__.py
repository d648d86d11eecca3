"""The command line: one module a command, and the only code that prints or exits.

A command parses its flags, calls one public function and prints the result. What it needs for printing is imported
when it runs, so that `--help` is instant.
"""

import gc
import io
import os
import sys
from typing import Any

import click

from audit._cli.card import card
from audit._cli.check import check
from audit._cli.completion import add_completions, completion
from audit._cli.diff import diff
from audit._cli.draft import draft
from audit._cli.examples import add_examples
from audit._cli.explain import explain
from audit._cli.export import export
from audit._cli.fix import fix
from audit._cli.init import init
from audit._cli.repeats import StrictGroup
from audit._cli.review import review
from audit._cli.score import score
from audit._cli.study import study


class _Commands(StrictGroup):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            ctx.exit(130)
        except Exception as error:
            from audit._reports.common import printable_lines
            from checks._core import AuditError

            if os.environ.get("BENCHLINT_DEBUG"):
                raise
            # Python's own exit status for a crash is 1, which here means "findings".
            message = str(error)
            if not isinstance(error, AuditError | OSError):
                message = f"benchlint failed: {type(error).__name__}: {error}. Set BENCHLINT_DEBUG=1 for a traceback."
            click.echo("error: " + printable_lines(message), err=True)
            ctx.exit(2)


@click.group(
    cls=_Commands,
    commands=[card, check, completion, diff, draft, explain, export, fix, init, review, score, study],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="benchlint", prog_name="benchlint")
def cli() -> None:
    """Draft, audit, review and release a language-model benchmark."""


add_examples(cli)
add_completions(cli)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    # An audit makes millions of objects and frees few, so the collector's usual passes are wasted.
    gc.set_threshold(1_000_000, 50, 50)
    # The matrix products here are small; idle BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        cli(prog_name="benchlint")
    finally:
        gc.freeze()  # Or Python would walk through all those objects once more on its way out.
