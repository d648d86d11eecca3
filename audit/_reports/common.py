"""What every format says in the same way."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from checks._core import SEVERITIES, Benchmark, CheckResult, ColumnMapping, Finding, count, grouped, listed

_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@cache
def version() -> str:
    from importlib import metadata

    return metadata.version("benchlint")


def printable(text: str) -> str:
    """Show control characters as escapes, so that item text can neither steer a terminal nor break a line.

    CI runners also read `##[` as a command, anywhere in a line.
    """
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text).replace("##[", "#\\#[")


def printable_lines(text: str) -> str:
    """Like `printable`, but line breaks and tabs stay."""
    return re.sub(r"[^\n\t]+", lambda stretch: printable(stretch[0]), text.replace("\r\n", "\n"))


def to_json(value: Any) -> str:
    """Readable in any language, and still valid where the data holds a lone surrogate."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    return re.sub("[\x7f-\x9f\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def severity_counts(findings: tuple[Finding, ...]) -> str:
    counts = Counter(finding.severity for finding in findings if finding.waiver is None)
    parts = [count(counts[severity], severity) for severity in SEVERITIES if counts[severity]]
    if waived := len(findings) - counts.total():
        parts.append(f"{waived:,} waived")
    return ", ".join(parts) or "no findings"


def extent(benchmark: Benchmark) -> str:
    """How much was read."""
    parts = [f"{count(len(benchmark.items), 'item')} in {count(len(benchmark.files), 'file')}"]
    if benchmark.rejected:
        parts.append(f"{count(len(benchmark.rejected), 'row')} rejected")
    if len(subsets := {item.subset for item in benchmark.items}) > 1:
        parts.append(f"{len(subsets):,} subsets")
    for role in ("split", "language"):
        sizes = Counter(getattr(item, role) for item in benchmark.items)
        if names := [f"{name} {size:,}" if len(sizes) > 1 else name for name, size in sizes.most_common() if name]:
            parts.append(f"{role} {listed(names, 4)}")
    return "; ".join(parts)


def mappings(benchmark: Benchmark) -> list[str]:
    """A line for each distinct way in which files were read, commonest first."""
    tables = (file for file in benchmark.files if "keys_for" not in file.mapping)
    ways = grouped(tables, lambda file: _mapping(file.format, file.encoding, file.mapping))
    return [
        f"{count(len(files), 'file')}, {way}" for way, files in sorted(ways.items(), key=lambda entry: -len(entry[1]))
    ]


def left_aside(benchmark: Benchmark) -> list[str]:
    """A line for the columns that have no role, and one for the files that were not read."""
    columns = list(dict.fromkeys(one.column for one in benchmark.unused_columns))
    files = [short_name(benchmark, one.file) for one in benchmark.unread_files]
    return [
        f"{title}: {listed(names, 10)}" for title, names in (("unused columns", columns), ("not read", files)) if names
    ]


def short_name(benchmark: Benchmark, file: str) -> str:
    return file.removeprefix(f"{benchmark.name}/")


def _mapping(format: str, encoding: str | None, mapping: ColumnMapping) -> str:
    parts = [
        f"{role}={','.join(value) if isinstance(value, list) else value}"
        + (f" ({mapping['answer_encoding']})" if role == "answer" and "answer_encoding" in mapping else "")
        for role, value in mapping.items()
        if value and role not in ("kind", "answer_encoding", "place", "languages", "records")
    ]
    if "records" in mapping:
        parts.append(f"from {mapping['records']}")
    if "languages" in mapping:
        parts.append(f"side by side: {', '.join(mapping['languages'])}")
    return f"{format}{f' ({encoding})' if encoding not in (None, 'utf-8') else ''}, {mapping['kind']} items: {'  '.join(parts)}"


def worst_first(results: Sequence[CheckResult]) -> list[tuple[str, Finding]]:
    """Unwaived findings by severity, the checks taking turns so that none crowds out the rest."""
    ordered = []
    for severity in SEVERITIES:
        queues = [
            [
                (result.check, finding)
                for finding in result.findings
                if finding.severity == severity and finding.waiver is None
            ]
            for result in results
        ]
        ordered += [entry for turn in zip_longest(*queues) for entry in turn if entry]
    return ordered


def repository_path(file: str) -> str:
    """A file as code hosts name it: relative to the working folder, and without a sheet's name."""
    path = Path(file if Path(file).exists() else file.rpartition("#")[0] or file)
    if "://" in file or not path.exists():
        return file
    return (path.absolute().relative_to(Path.cwd()) if path.absolute().is_relative_to(Path.cwd()) else path).as_posix()


def where(finding: Finding) -> str:
    """A statistic belongs to a subset; anything else to its first places."""
    places = finding.locations
    if finding.size is not None or not places:
        files = {place.file for place in places}
        return " ".join(filter(None, [finding.subset or "whole set", f"({files.pop()})" if len(files) == 1 else ""]))
    rest = [str(place) if place.file != places[0].file else f":{place.line or place.row}" for place in places[1:2]]
    return ", ".join([str(places[0]), *rest]) + (f" and {len(places) - 2:,} more" if places[2:] else "")
