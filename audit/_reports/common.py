"""What every format says in the same way."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from audit._reports.report import Report
from checks._core import SEVERITIES, Benchmark, Finding, count, grouped, listed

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


def to_json(value: Any) -> str:
    """Readable in any language, and still valid where the data holds a lone surrogate."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    return re.sub("[\x7f-\x9f\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def verdict(report: Report) -> str:
    return ("PASSED", "FAILED", "INCOMPLETE")[report.exit_code]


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
    ways = grouped(benchmark.files, lambda file: _mapping(file.format, file.encoding, file.mapping))
    return [
        f"{count(len(files), 'file')}, {way}" for way, files in sorted(ways.items(), key=lambda entry: -len(entry[1]))
    ]


def _mapping(format: str, encoding: str | None, mapping: Mapping[str, Any]) -> str:
    parts = [
        f"{role}={','.join(value) if isinstance(value, list) else value}"
        + (f" ({mapping['answer_encoding']})" if role == "answer" and "answer_encoding" in mapping else "")
        for role, value in mapping.items()
        if role not in ("kind", "answer_encoding", "place", "languages")
    ]
    if "languages" in mapping:
        parts.append(f"side by side: {', '.join(mapping['languages'])}")
    return f"{format}{f' ({encoding})' if encoding not in (None, 'utf-8') else ''}, {mapping['kind']} items: {'  '.join(parts)}"


def worst_first(report: Report) -> list[tuple[str, Finding]]:
    """Unwaived findings by severity, the checks taking turns so that none crowds out the rest."""
    ordered = []
    for severity in SEVERITIES:
        queues = [
            [
                (result.check, finding)
                for finding in result.findings
                if finding.severity == severity and finding.waiver is None
            ]
            for result in report.results
        ]
        ordered += [entry for turn in zip_longest(*queues) for entry in turn if entry]
    return ordered


def repository_path(file: str) -> str:
    """A file as code hosts name it: relative to the working folder, and without a sheet's name."""
    path = Path(file if Path(file).exists() else file.rpartition("#")[0] or file)
    if "://" in file or not path.exists():
        return file
    return (path.absolute().relative_to(Path.cwd()) if path.absolute().is_relative_to(Path.cwd()) else path).as_posix()
