"""A first profile, written from what was detected."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from audit._profile import Columns
from audit._profile.model import FORMAT_VERSION
from audit._profile.writing import toml_value
from checks._core import Benchmark, ColumnMapping
from checks._measures.matching.pairing import pairing
from checks._measures.promises.design import factors_of

_ENCODINGS = {"index": "index", "letter": "letter", "option text": "text", "option label": "label"}


def starter_profile(benchmark: Benchmark, extends: str | None) -> str:
    """Facts about reading are set; promises about the data are offered as comments."""
    lines = [
        "# benchlint profile. Every key is optional: keep what you want held fixed.",
        f"version = {FORMAT_VERSION}",
        *([f"extends = {toml_value(extends)}"] if extends else []),
        "",
        "[columns]",
    ]
    settings = [dict(_columns(file.mapping)) for file in benchmark.files if "keys_for" not in file.mapping]
    guessed = {remark.rule for remark in benchmark.remarks if remark.check == "answer-base"} - {"from-one"}
    for name in dict.fromkeys(name for found in settings for name in found):
        values = list(dict.fromkeys(toml_value(found[name]) for found in settings if name in found))
        # How keys are written is no concern of files that have none.
        everywhere = name.startswith("answer_") or all(name in found for found in settings)
        if guessed and name.startswith("answer_"):
            lines.append(f"# {name} = {values[0]}   # a guess: confirm it, then uncomment")
        elif len(values) == 1 and everywhere:
            lines.append(f"{name} = {values[0]}")
        else:
            lines.append(f"# {name} = {values[0]}   # not in every file, so left to detection")
    if extends:  # What was measured here must not replace what that profile promises.
        return "\n".join(lines) + "\n"
    if factors := factors_of(benchmark):
        levels = {
            name: len(
                {item.value(name) for item in benchmark.items if item.language == benchmark.items[0].language} - {None}
            )
            for name in factors
        }
        lines += ["", "[design]", f"factors = {toml_value(factors)}", f"levels = {toml_value(levels)}"]
        if "facet" in factors and any("axis" in item.factors for item in benchmark.items):
            lines.append('nested = { facet = "axis" }')
        lines += ["# per_cell = 1", "# counted_option = 1   # 1 or 2, a column's name, or a table by facet or axis"]
    if not (paired := pairing(benchmark)).absent:
        lines += [
            "",
            "[translation]",
            f"source = {toml_value(paired.source)}",
            '# shared = ["domain"]   # fields that must agree',
        ]
    if len(sizes := {len(item.choices) for item in benchmark.items if item.choices}) == 1:
        lines += ["", "[checks.option-count]", f"expected = {sizes.pop()}"]
    if any(item.keys for item in benchmark.items):
        lines += ["", "# [checks.position-imbalance]", "# max_spread = 1"]
    return "\n".join(lines) + "\n"


def _columns(mapping: ColumnMapping) -> Iterator[tuple[str, Any]]:
    found: dict[str, Any] = {
        name: value for name, value in mapping.items() if name in {field.name for field in fields(Columns)}
    }
    if mapping.get("key") == "first column":
        found["answer"], *found["distractors"] = found.pop("choices")
    if str(found.get("choices")).startswith("lines inside "):
        found["choices"] = found["question"]
    if found["kind"] == "choice":
        del found["kind"]
    encoding = found.pop("answer_encoding", "")
    yield from found.items()
    for start, name in _ENCODINGS.items():
        if encoding.startswith(start):
            yield ("answer_base", int(encoding.split()[2])) if name == "index" else ("answer_encoding", name)
