"""Data types, protocols, errors, and the wording that everyone uses."""

from checks._core.benchmark import (
    Benchmark,
    Card,
    ColumnMapping,
    Count,
    Design,
    Expectation,
    Remark,
    SizeClaim,
    SourceFile,
    Translation,
    UnreadFile,
    UnusedColumn,
    keyed_items,
    per_benchmark,
)
from checks._core.check import Check, Inputs
from checks._core.corpus import Block, Corpus, Hit, Scan, Searcher
from checks._core.errors import AuditError, missing_extra
from checks._core.grouping import grouped, only
from checks._core.item import Item, Kind, Location, column_key, digest, field_text
from checks._core.protocols import Encoder, Model, Progress, Prompt, Reply, Response, silent
from checks._core.results import SEVERITIES, CheckResult, Finding, Severity, Status
from checks._core.wording import count, letter, listed, quote, split_names, suggestion

__all__ = [
    "SEVERITIES",
    "AuditError",
    "Benchmark",
    "Block",
    "Card",
    "Check",
    "CheckResult",
    "ColumnMapping",
    "Corpus",
    "Count",
    "Design",
    "Encoder",
    "Expectation",
    "Finding",
    "Hit",
    "Inputs",
    "Item",
    "Kind",
    "Location",
    "Model",
    "Progress",
    "Prompt",
    "Remark",
    "Reply",
    "Response",
    "Scan",
    "Searcher",
    "Severity",
    "SizeClaim",
    "SourceFile",
    "Status",
    "Translation",
    "UnreadFile",
    "UnusedColumn",
    "column_key",
    "count",
    "digest",
    "field_text",
    "grouped",
    "keyed_items",
    "letter",
    "listed",
    "missing_extra",
    "only",
    "per_benchmark",
    "quote",
    "silent",
    "split_names",
    "suggestion",
]
