from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from checks._core import Benchmark, Check, CheckResult, Inputs, Item, Location, Remark, count, grouped, listed
from checks._measures.findings import Findings

_LOADED = ("jsonl", "json", "csv", "tsv", "parquet", "arrow")
_FIRST = ("train", "dev", "validation", "test")
_Schema = dict[str, set[str]]
"""Each column, with the kinds of value that it holds."""


@dataclass(frozen=True)
class SchemaDrift(Check):
    """Files of one subset that `load_dataset` cannot join.

    ## What it finds
    A column that only some files of a subset have, or that holds text in one and numbers or lists in another. It is
    an error where a card's config names the files together, and otherwise a warning.

    ## Why it matters
    `datasets` takes its columns from the first file, in the order train, validation, test, and refuses a later one that
    does not fit.

    ## Limits
    Different configs may have different columns. A later file may lack a column, as a test split lacks its keys. The
    members of nested records are not compared.

    ## Example
    Only `test.jsonl` has `reviewer_note`.

    ## Use instead
    The column in every file, with an empty text where there is nothing to say.
    """

    id = "schema-drift"
    family = "records"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        by_file = grouped(benchmark.items, lambda item: item.location.file)
        groups = [files for files in _loaded_together(benchmark, by_file) if len(files) > 1]
        if not groups:
            return self.not_applicable("no subset has several files")
        is_promised = bool(benchmark.card and benchmark.card.configs)
        remarks = []
        for first, *others in groups:
            expected = _schema(by_file[first])
            for file in others:
                for about, cause in _differences(expected, _schema(by_file[file]), PurePath(first).name):
                    subset = by_file[file][0].subset
                    message, hint = (
                        f"{cause}, so load_dataset refuses them.",
                        "Give the files the same columns and types.",
                    )
                    content = f"{subset}/{PurePath(file).name}/{about}"
                    remarks.append(
                        Remark(
                            self.id,
                            "drift",
                            "error" if is_promised else "warning",
                            message,
                            hint,
                            Location(file),
                            subset=subset,
                            content=content,
                        )
                    )
        findings = Findings(self.id, benchmark)
        findings.add_remarks(remarks)
        files = sum(map(len, groups))
        return self.result(
            files, findings.done(), f"{len({one.location for one in remarks}):,} of {count(files, 'file')} do not fit"
        )


def _loaded_together(benchmark: Benchmark, by_file: dict[str, list[Item]]) -> list[list[str]]:
    """Each group in the order in which `datasets` reads it."""
    plain = {
        file.path: file
        for file in benchmark.files
        if file.format in _LOADED and file.path in by_file and "records" not in file.mapping and "#" not in file.path
    }
    if benchmark.card and benchmark.card.configs:
        return [[file for file in dict.fromkeys(files) if file in plain] for files in benchmark.card.configs.values()]

    def home(path: str) -> tuple[object, ...]:
        place = plain[path].mapping.get("place", {})
        return place.get("subset"), place.get("language"), plain[path].format

    def order(path: str) -> int:
        split = by_file[path][0].split
        return _FIRST.index(split) if split in _FIRST else 0

    return [sorted(files, key=order) for files in grouped(plain, home).values()]


def _schema(items: Sequence[Item]) -> _Schema:
    found: _Schema = {}
    for item in items:
        for name, value in item.fields.items():
            found.setdefault(name, set()).add(_kind(value))
    return {name: kinds - {"nothing"} for name, kinds in found.items()}


def _kind(value: object) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, list | dict):
        return "lists" if isinstance(value, list) else "records"
    if not isinstance(value, str):
        return "numbers"
    # Digits can be cast either way, and an empty cell of a CSV file is no value.
    return "nothing" if not value or value.lstrip("-").replace(".", "", 1).isdecimal() else "text"


def _differences(expected: _Schema, found: _Schema, first: str) -> Iterator[tuple[str, str]]:
    if extra := [name for name in found if name not in expected]:
        yield "columns", f"it has {listed(extra)}, which {first} lacks"
    for name in (name for name in found if name in expected):
        own, wanted = found[name], expected[name]
        fits = own <= wanted or (own == {"numbers"} and "text" in wanted)
        if wanted and not fits:
            yield name, f"{name} holds {listed(sorted(own - wanted))} here and {listed(sorted(wanted))} in {first}"
