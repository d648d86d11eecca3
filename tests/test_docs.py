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
