"""benchlint's Python API: load a benchmark, audit it and render the report."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from audit._api import load, open_model, render, run
    from audit._reports.report import Report
    from checks._core import AuditError

__all__ = ["AuditError", "Report", "load", "open_model", "render", "run"]


def __getattr__(name: str) -> object:
    # Resolved on first use, so that `benchlint --help` does not wait for numpy.
    if name not in __all__:
        raise AttributeError(f"module 'audit' has no attribute {name!r}")
    return getattr(import_module("audit._api"), name)


def __dir__() -> list[str]:
    return __all__
