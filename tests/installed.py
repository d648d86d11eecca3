"""benchlint as users get it: built from what git tracks, and installed with pip outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.helpers import ROOT


def run(*arguments, **options):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def commit_all(folder, message="test"):
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", "--all", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", message, cwd=folder)


def clone_working_tree(folder):
    """The working tree as a commit, so that uncommitted changes are tested too."""
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    commit_all(folder)
    return folder


def outside_environment():
    """This process's environment, with no way into the checkout or its virtual environment."""
    path = [folder for folder in os.environ["PATH"].split(os.pathsep) if not Path(folder).is_relative_to(ROOT)]
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in ("PYTHONPATH", "VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE")
    }
    return kept | {"PATH": os.pathsep.join(path)}


def _site_packages(environment):
    return next(environment.glob("lib/python*/site-packages"))


class Installation:
    """A virtual environment with only these requirements, and whatever they declare.

    To save installing the same libraries again, it may also see those of the environment `beside`.
    """

    def __init__(self, folder, *requirements, beside=None):
        self.folder, self.bin = folder, folder / "bin"
        install = (self.bin / "pip", "install", "--quiet", "--no-compile")
        run(sys.executable, "-m", "venv", folder)
        if beside:
            run(*install, "--no-deps", *requirements, env=outside_environment())
            (_site_packages(folder) / "beside.pth").write_text(str(_site_packages(Path(beside))))
        run(*install, *requirements, env=outside_environment())

    def shell(self, line, cwd, **variables):
        environment = outside_environment() | variables
        environment["PATH"] = f"{self.bin}{os.pathsep}{environment['PATH']}"
        return subprocess.run(
            ["bash", "-eo", "pipefail", "-c", line], cwd=cwd, env=environment, capture_output=True, text=True
        )
