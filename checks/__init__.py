"""The types that benchlint's checks read and return, and what the author of a plug-in builds on."""

from checks._core import Benchmark, Check, CheckResult, Finding, Inputs, Item, Location, Model
from checks._measures.findings import Findings
from checks._measures.item_check import Fault, ItemCheck

__all__ = [
    "Benchmark",
    "Check",
    "CheckResult",
    "Fault",
    "Finding",
    "Findings",
    "Inputs",
    "Item",
    "ItemCheck",
    "Location",
    "Model",
]
