"""The types that benchlint's checks read and return."""

from checks._core import Benchmark, CheckResult, Finding, Item, Location, Model

__all__ = ["Benchmark", "CheckResult", "Finding", "Item", "Location", "Model"]
