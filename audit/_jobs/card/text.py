"""Editing a dataset card as text. A round trip through YAML would drop comments and turn `1.10` into `1.1`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import yaml

from audit._reports.common import severity_counts, version
from audit._reports.markdown import escape
from audit._reports.report import Report
from checks._core import AuditError, Benchmark, CheckResult, digest
from checks._text.comparable import texts

START, END = "<!-- benchlint:start -->", "<!-- benchlint:end -->"
_CODE_OR_MARKER = re.compile(
    rf"^ {{0,3}}(?P<fence>```|~~~)[^`\n]*\n.*?^ {{0,3}}(?P=fence)|`[^`\n]+`|(?P<marker>{START}|{END})",
    re.DOTALL | re.MULTILINE,
)
_METHODS = {
    "incomplete-design": "count of items in each cell",
    "polarity-partition": "count by axis and slot",
    "position-imbalance": "count of keys by position",
    "length-cue": "characters in each option; ties share the credit",
    "hedging-cue": "word lists of hedges and absolutes",
    "surface-cue": "guessing from whitespace, punctuation, capitals and overlap",
    "choices-only-probe": "linear model on character n-grams, 5-fold cross-validation; 95% interval",
    "choices-only-shortcut": "every cyclic rotation of the options; 95% interval",
    "duplicate-option": "exact comparison after trimming and NFC",
    "duplicate-item": "exact comparison in any option order",
    "conflicting-answer": "exact comparison in any option order",
    "near-duplicate": "MinHash candidates, verified by edit similarity",
    "split-leak": "exact comparison across splits",
    "unpaired-translation": "pairing by id or row",
    "translation-mismatch": "keys, option counts, shared fields and numbers",
}


def data_hash(benchmark: Benchmark) -> str:
    """Follows the items, their option order and their places; not the file format or the order of rows."""
    known = texts(benchmark)
    return digest(
        *sorted(digest(known[item].identity, *item.choices, f"{item.subset}/{item.split}") for item in benchmark.items)
    )


def _row(result: CheckResult, report: Report) -> str:
    method, figure = _METHODS[result.check], result.summary
    if "method" in result.metrics and (model := report.settings["model"]):
        name = f"{model['name']}{'@' + model['revision'][:12] if 'revision' in model else ''}"
        method = f"{name}, scored by {result.metrics['method']}, {result.metrics['shots']}-shot, {method}"
    if result.reason:
        figure = f"{figure + '; ' if figure else ''}{result.status}: {result.reason}"
    return f"| `{result.check}` | {escape(figure)} | {result.examined:,} | {escape(method)} |"


def integrity_section(report: Report, remarks: Sequence[str] = (), sizes: Sequence[str] = ()) -> str:
    """The marked section. It holds no date, so that unchanged data gives an unchanged card."""
    benchmark = report.benchmark
    measured = [
        result
        for result in report.results
        if result.check in _METHODS and result.status not in ("skipped", "not_applicable")
    ]
    lines = [
        START,
        "## Integrity",
        "",
        f"Audit: {report.verdict.lower()} ({severity_counts(report.findings)}). Measured by benchlint {version()} with seed "
        f"{report.settings['seed']} on {len(benchmark.items):,} items, data hash `{data_hash(benchmark)}`.",
        "",
        *sizes,
        "| Check | Figure | Sample size | Method |",
        "|---|---|--:|---|",
        *(_row(result, report) for result in measured),
        *(line for remark in remarks for line in ("", escape(remark))),
        END,
    ]
    return "\n".join(lines)


def section_span(card: str) -> tuple[int, int] | None:
    """Where the marked section stands. Markers that are quoted as code are the author's own text."""
    marks = [match for match in _CODE_OR_MARKER.finditer(card) if match["marker"]]
    if not marks:
        return None
    if [match["marker"] for match in marks] != [START, END]:
        raise AuditError(f"the card must have one {START} followed by one {END}, or neither.")
    return marks[0].start(), marks[1].end()


def with_section(card: str, section: str) -> str:
    """Replace the marked section, or add it at the end."""
    newline = "\r\n" if "\r\n" in card else "\n"
    section = section.replace("\n", newline)
    if span := section_span(card):
        return card[: span[0]] + section + card[span[1] :]
    return card + (newline * (2 - card.endswith("\n")) if card else "") + section + newline


def with_metadata(front: str, body: str, metadata: Mapping[str, Any]) -> str:
    """A card whose YAML has these top-level keys replaced, and every other line of `front` as it was."""

    def kept() -> Iterator[str]:
        inside = False
        for line in front.lstrip("\ufeff").strip().splitlines()[1:-1]:
            if key := re.match(r"""["']?(\w[\w-]*)["']?\s*:""", line):
                inside = key[1] in metadata
            if not inside or line.startswith("#"):
                yield f"{line}\n"

    return f"---\n{''.join(kept())}{yaml.safe_dump(dict(metadata), allow_unicode=True, sort_keys=False)}---\n{body}"
