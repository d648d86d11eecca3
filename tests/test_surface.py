import json
import subprocess
import sys

from audit._reports import manual
from checks._catalog import BUILT_IN
from tests.helpers import ROOT
from tests.surface import surface


def test_the_public_surface_is_as_pinned():
    assert surface() == json.loads((ROOT / "tests" / "surface.json").read_text()), (
        "if it only grew, run `make generated`"
    )


def test_the_page_of_checks_is_current():
    assert (ROOT / "docs" / "checks.md").read_text() == manual.reference(BUILT_IN), "run `make generated`"


def test_heavy_libraries_load_only_where_needed():
    script = "import sys; from audit._cli import cli; cli(sys.argv[1:], standalone_mode=False)"
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "

    def loaded(*arguments):
        return set(
            subprocess.run(
                [sys.executable, "-c", report + script, *arguments], capture_output=True, text=True
            ).stdout.split()
        )

    assert "click" in (modules := loaded("--help")) and not modules & {"numpy", "rich", "checks"}
    assert "numpy" in (modules := loaded("check", "sample:heritage"))
    assert not modules & {"torch", "pandas", "pyarrow", "datasets", "great_expectations", "matplotlib", "openai"}
