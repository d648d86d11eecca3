"""Help and Tab completion."""

import os
import subprocess
import sys
from pathlib import Path

import click
import pytest

from audit._cli import cli
from tests.helpers import command
from tests.surface import flags


@pytest.mark.parametrize("name", flags(cli))
def test_each_commands_help_has_an_example_that_parses(name):
    example = command(*name.split(), "--help").stdout.partition("Example:")[2].partition(">>")[0].split()
    assert " ".join(example).startswith(f"benchlint {name} ")
    found, words = cli, example[1:]
    while isinstance(found, click.Group):
        found, words = found.commands[words[0]], words[1:]
    found.make_context(name, words)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rev", "review"),
        ("check x --select cues,near", "cues,near-duplicate"),
        ("fix x --profile gy", "gyroval"),
        ("fix --dec", "--decisions"),
    ],
)
def test_completion_in_bash(typed, offered):
    words = f"COMP_WORDS=(benchlint {typed}); COMP_CWORD={len(typed.split())}"
    script = f'eval "$(benchlint completion bash)"; {words}; _benchlint_completion benchlint; echo "${{COMPREPLY[@]}}"'
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    assert (
        subprocess.run(["bash", "-c", script], env=os.environ | path, capture_output=True, text=True).stdout.strip()
        == offered
    )
