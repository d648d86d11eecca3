"""The manual's commands and workflow, run as written."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from audit._profile import load_profile
from tests.helpers import ROOT, command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = [
    pytest.param(block, id=f"{page.name}-{at}")
    for page in PAGES
    for at, block in enumerate(re.findall(r"<!-- tested -->\n```sh\n(.*?)```", page.read_text(), re.DOTALL))
]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


@pytest.mark.parametrize("block", BLOCKS)
def test_commands(block, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in block.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "benchlint"
        done = command(*arguments)
        assert done.exit_code == ("# exits 1" in line), done.output


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint on PATH")
def test_the_workflow(tmp_path):
    workflow = re.search(r"```yaml\n(name: .*?)```", (ROOT / "docs" / "releases.md").read_text(), re.DOTALL)[1]
    path = tmp_path / ".github" / "workflows" / "benchmark.yml"
    path.parent.mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    # As a local action, its inputs are checked too.
    for text in (workflow, workflow.replace("OWNER/benchlint@main", "./")):
        path.write_text(text)
        done = subprocess.run(["actionlint", path], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("source", "status"), [("sample:heritage", 0), ("sample:heritage-draft", 1), ("$(exit 0)", 2)])
def test_the_action_passes_the_status_on(tmp_path, source, status):
    (tmp_path / "benchlint").symlink_to(Path(sys.executable).parent.parent)
    summary = tmp_path / "summary.md"
    inputs = {"SOURCE": source, "FAIL_ON": "error", "RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(summary)}
    script = ACTION["runs"]["steps"][-1]["run"]
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], env=os.environ | inputs, capture_output=True, text=True
    )
    assert done.returncode == status
    assert ("::error file=" in done.stdout) == (status == 1) and summary.exists() == (status < 2)


def test_every_command_in_the_readme_is_run():
    """By `test_commands`, or by `make test` itself."""
    untested = re.findall(r"(?<!<!-- tested -->\n)```sh\n(.*?)```", PAGES[0].read_text(), re.DOTALL)
    for line in "".join(untested).splitlines():
        words = shlex.split(line, comments=True)
        if words != ["make", "test"]:
            assert subprocess.run(["bash", "-c", line], cwd=ROOT, capture_output=True).returncode == 0, line


def test_examples_of_the_api_and_of_a_profile(profile, capsys):
    def example(page, language):
        return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]

    exec(example("api.md", "python"))
    assert capsys.readouterr().out.startswith("False [37, ")
    assert load_profile(profile(example("profiles.md", "toml"))).design.counted_option == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            assert anchor in [
                name.lower().replace(" ", "-") for name in re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            ]
