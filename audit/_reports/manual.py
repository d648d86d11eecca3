"""The manual page of each check, from its docstring."""

import inspect
import json
import re
from dataclasses import fields

from checks._catalog import Catalog
from checks._core import Check
from checks._measures.cues.rule import CueCheck

_RULE = "`alpha`, `error_points`, `warning_points`: a finding needs a corrected p under `alpha`, and that many points over chance."
_NO_REPAIR = "`fix` does not repair it."
_INTRODUCTION = """# Checks

This page is generated from the checks' docstrings; `benchlint explain CHECK` prints the same text. `--select` and
`--ignore` take ids and family names. Options go in a [profile](profiles.md), under `[checks.ID]`.

A statistical finding needs both significance and size. The item is the unit, and neither a copy nor a translation is a
further item. P-values are corrected with Holm's method across subsets and features, and the six cue checks share one
error budget. Word lists cover English, Korean and Russian; for another language, a check that needs one says that it
was skipped. Whatever `fix` does not repair, `fix --drop` can [drop](repairing.md#dropping-rows). How often each check
is right is in [performance](performance.md#how-often-findings-are-real).
"""


def summary(check: type[Check]) -> str:
    return (inspect.getdoc(check) or "").partition("\n")[0]


def page(check: type[Check], level: int = 1) -> str:
    text = (inspect.getdoc(check) or "").replace("\n## ", f"\n{'#' * (level + 1)} ")
    if issubclass(check, CueCheck):
        text += f"\n- {_RULE}" if "# Options" in text else f"\n\n{'#' * (level + 1)} Options\n- {_RULE}"
    text += f"\n\n{check.repair or _NO_REPAIR}"
    if defaults := [
        f"`{field.name} = {json.dumps(field.default)}`" for field in fields(check) if field.default not in (None, ())
    ]:
        text += f"\n\nDefaults: {', '.join(defaults)}."
    return f"{'#' * level} {check.id}\n\n{text}\n"


def index(catalog: Catalog) -> str:
    rows = []
    for family, checks in catalog.families.items():
        rows += [family, *(f"  {check.id:<25}{summary(check)}" for check in checks)]
    return "\n".join(rows) + "\n"


def reference(catalog: Catalog) -> str:
    """All pages in one, for the manual."""
    parts = [_INTRODUCTION]
    for family, checks in catalog.families.items():
        parts.append(f"## {family.capitalize()}\n")
        parts += [re.sub(r"^#### (.*)\n(?=(- )?)", _lead_in, page(check, 3), flags=re.MULTILINE) for check in checks]
    return "\n".join(parts)


def _lead_in(heading: re.Match[str]) -> str:
    return f"**{heading[1]}.**" + ("\n\n" if heading[2] else "\n")
