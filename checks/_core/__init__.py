"""Data types, protocols and errors. Standard library only."""

from checks._core.benchmark import Benchmark, Card, Design, Remark, SizeClaim, SourceFile, Translation, per_benchmark
from checks._core.check import Check, Inputs
from checks._core.corpus import Block, Corpus, Hit, Scan, Searcher
from checks._core.errors import AuditError, missing_extra, suggestion
from checks._core.item import Item, Kind, Location, column_key, digest
from checks._core.protocols import Encoder, Model, Progress, Prompt, Reply, Response, silent
from checks._core.results import SEVERITIES, CheckResult, Finding, Report, Severity, Status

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
    "Report",
    "Response",
    "Scan",
    "Searcher",
    "Severity",
    "SizeClaim",
    "SourceFile",
    "Status",
    "Translation",
    "column_key",
    "digest",
    "missing_extra",
    "per_benchmark",
    "silent",
    "suggestion",
]
