"""The manual's links, workflow and profiles. Its commands are run in test_installed.py."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from audit._profile import load_profile
from audit._profile.model import Profile
from tests.helpers import PAGES, ROOT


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


@pytest.mark.parametrize("page", [page for page in PAGES if "```toml" in page.read_text()], ids=lambda page: page.name)
def test_profiles_load_and_declare_something(page, profile):
    for text in re.findall(r"```toml\n(.*?)```", page.read_text(), re.DOTALL):
        assert replace(load_profile(profile(text)), origin=None) != Profile()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            assert anchor in [
                name.lower().replace(" ", "-") for name in re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            ]
