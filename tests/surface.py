"""The public surface and the page of checks, as the code has them. Run this module to write both files."""

import dataclasses
import inspect
import json
import tempfile
from pathlib import Path

import audit
import checks
import gyroval
import heritage_ko_bench
from audit._cli import cli
from audit._profile import loading, model
from audit._reports import manual
from benchmarks.panels import simulated
from checks._catalog import BUILT_IN
from checks._core import Design, Translation
from tests.helpers import ROOT, command


def flags(group, prefix=""):
    found = {}
    for name, one in group.commands.items():
        found[prefix + name] = sorted(option for parameter in one.params for option in parameter.opts)
        found |= flags(one, f"{name} ") if hasattr(one, "commands") else {}
    return found


def members(thing):
    if inspect.isfunction(thing):
        return list(inspect.signature(thing).parameters)
    own = [*getattr(thing, "__dataclass_fields__", ()), *vars(thing)]
    return sorted({name for name in own if name.islower() and not name.startswith("_")})


def keys(value, path=""):
    """Names that come from the data, and the metrics that the contract leaves open, are not keys."""
    if isinstance(value, list):
        return {key for entry in value for key in keys(entry, path)}
    if (
        not isinstance(value, dict)
        or path.rpartition(".")[2] in ("metrics", "evidence", "mapping", "checks")
        or path == ".role_sensitivity.scores"
    ):
        return {path[1:]}
    return {key for name, entry in value.items() for key in keys(entry, f"{path}.{name}")}


def reports():
    with tempfile.TemporaryDirectory() as folder:
        simulated(models=3, bilingual=2, runs=2).to_csv(table := Path(folder, "responses.csv"))
        runs = {
            "check": ("check", "sample:heritage-draft"),
            "diff": ("diff", "sample:heritage", "sample:heritage-draft"),
            "study": ("study", "analyze", table),
        }
        found = {name: json.loads(command(*run, "--format", "json").stdout) for name, run in runs.items()}
    metrics = {result["check"]: sorted(result["metrics"]) for result in found["check"]["results"] if result["metrics"]}
    return {name: sorted(keys(report)) for name, report in found.items()} | {"metrics": metrics}


def surface():
    tables = (model.Columns, model.ReadingOptions, model.SourceSpec, Design, Translation, model.Export, model.Waiver)
    modules = (audit, checks, gyroval, heritage_ko_bench)
    return {
        "commands": flags(cli),
        "checks": {check.id: [field.name for field in dataclasses.fields(check)] for check in BUILT_IN.checks},
        "profile": {"top": list(loading.KEYS)}
        | {
            table.__name__.removesuffix("Options"): [
                field.name for field in dataclasses.fields(table) if field.name != "declared"
            ]
            for table in tables
        },
        "reports": reports(),
        "python": {
            f"{module.__name__}.{name}": members(getattr(module, name)) for module in modules for name in module.__all__
        },
    }


if __name__ == "__main__":
    (ROOT / "tests" / "surface.json").write_text(json.dumps(surface(), indent=1) + "\n")
    (ROOT / "docs" / "checks.md").write_text(manual.reference(BUILT_IN))
