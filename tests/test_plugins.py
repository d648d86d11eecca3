"""The manual's plug-in, as an installed package."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT, item, rows, write
from tests.installed import run

CODE, ENTRY_POINT, PROFILE = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs" / "plugins.md").read_text(), re.DOTALL)


@pytest.fixture(scope="module")
def benchlint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    write(folder / "source" / "house_rules.py", CODE)
    others = 'broken = "house_rules:Missing"\nno-check = "house_rules:dataclass"\nagain = "house_rules:LongQuestion"\n'
    write(
        folder / "source" / "pyproject.toml", f'[project]\nname = "house-rules"\nversion = "1"\n{ENTRY_POINT}{others}'
    )
    run(sys.executable, "-m", "pip", "install", "--quiet", "--target", folder / "site", folder / "source")
    path = os.pathsep.join(filter(None, [str(folder / "site"), os.environ.get("PYTHONPATH")]))

    def call(cwd, line):
        program = Path(sys.executable).with_name("benchlint")
        return subprocess.run(
            [program, *line.split()], cwd=cwd, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True
        )

    return call


def test_it_runs_only_where_a_profile_names_it(benchlint, tmp_path):
    write(
        tmp_path / "test.jsonl", [*rows(7), item("Which tree " + "really " * 30 + "bears acorns?", answer=3, id="long")]
    )
    assert "long-question" not in benchlint(tmp_path, "check . --format json").stdout
    write(tmp_path / "benchlint.toml", PROFILE)
    done = benchlint(tmp_path, "check . --fail-on warning --format json --report r.html --report r.sarif")
    (found,) = (result for result in json.loads(done.stdout)["results"] if result["check"] == "long-question")
    assert (done.returncode, [finding["item_ids"] for finding in found["findings"]]) == (1, [["long"]])
    assert "too many words" in benchlint(tmp_path, "explain long-question --profile benchlint.toml").stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [("broken", "AttributeError"), ("no-check", "no subclass"), ("hose", "Did you mean"), ("again", "taken")],
)
def test_one_that_cannot_be_loaded_is_an_error(benchlint, name, cause, tmp_path):
    write(tmp_path / "test.jsonl", rows(8))
    write(tmp_path / "benchlint.toml", f'plugins = ["house", "{name}"]')
    done = benchlint(tmp_path, "check .")
    assert done.returncode == 2 and cause in done.stderr
