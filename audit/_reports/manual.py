"""The manual page of each check, from its docstring."""

import inspect
import json
from dataclasses import fields

from checks._catalog import CHECKS, family
from checks._core import Check
from checks._measures.cues import CueCheck

_RULE = "`alpha`, `error_points`, `warning_points`: a finding needs a corrected p under `alpha`, and that many points over chance."


def summary(check: type[Check]) -> str:
    return (inspect.getdoc(check) or "").partition("\n")[0]


def page(check: type[Check], level: int = 1) -> str:
    text = (inspect.getdoc(check) or "").replace("\n## ", f"\n{'#' * (level + 1)} ")
    if issubclass(check, CueCheck):
        text += f"\n- {_RULE}" if "# Options" in text else f"\n\n{'#' * (level + 1)} Options\n- {_RULE}"
    if defaults := [
        f"`{field.name} = {json.dumps(field.default)}`" for field in fields(check) if field.default not in (None, ())
    ]:
        text += f"\n\nDefaults: {', '.join(defaults)}."
    return f"{'#' * level} {check.id}\n\n{text}\n"


def index() -> str:
    rows = []
    for name in dict.fromkeys(map(family, CHECKS)):
        rows += [name, *(f"  {check.id:<25}{summary(check)}" for check in CHECKS if family(check) == name)]
    return "\n".join(rows) + "\n"
