"""Data types, protocols, errors, and the wording that everyone uses."""

from checks._core.benchmark import (
    Benchmark,
    Card,
    Design,
    Remark,
    SizeClaim,
    SourceFile,
    Translation,
    keyed_items,
    per_benchmark,
)
from checks._core.check import Check, Inputs
from checks._core.corpus import Block, Corpus, Hit, Scan, Searcher
from checks._core.errors import AuditError, missing_extra
from checks._core.grouping import grouped, only
from checks._core.item import Item, Kind, Location, column_key, digest
from checks._core.protocols import Encoder, Model, Progress, Prompt, Reply, Response, silent
from checks._core.results import SEVERITIES, CheckResult, Finding, Severity, Status
from checks._core.wording import count, letter, listed, quote, suggestion

__all__ = [
    "SEVERITIES",
    "AuditError",
    "Benchmark",
    "Block",
    "Card",
    "Check",
    "CheckResult",
    "Corpus",
    "Design",
    "Encoder",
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
    "column_key",
    "count",
    "digest",
    "grouped",
    "keyed_items",
    "letter",
    "listed",
    "missing_extra",
    "only",
    "per_benchmark",
    "quote",
    "silent",
    "suggestion",
]
