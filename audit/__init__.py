"""benchlint's Python API: a function for each command, and the types that they return."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from audit._api import (
        analyze_study,
        card,
        diff,
        draft,
        drop_flagged,
        explain,
        export,
        fix,
        init,
        load,
        merge_review,
        open_model,
        probe_study,
        render,
        review_status,
        run,
        run_study,
        score,
        start_review,
    )
    from audit._jobs.card.write import CardResult
    from audit._jobs.diff.changes import Diff
    from audit._jobs.draft.result import DraftResult
    from audit._jobs.export.write import ExportResult
    from audit._jobs.fix.repair import FixResult
    from audit._jobs.init.write import StarterProfile
    from audit._jobs.review.merge import Merged
    from audit._jobs.review.start import ReviewPacket
    from audit._jobs.review.status import ReviewStatus
    from audit._jobs.score.figures import Scores
    from audit._jobs.study.figures import Study
    from audit._jobs.study.probe.figures import ProbeStudy
    from audit._jobs.study.running.run import StudyRun
    from audit._reports.report import Report
    from checks._core import AuditError

__all__ = [
    "AuditError",
    "CardResult",
    "Diff",
    "DraftResult",
    "ExportResult",
    "FixResult",
    "Merged",
    "ProbeStudy",
    "Report",
    "ReviewPacket",
    "ReviewStatus",
    "Scores",
    "StarterProfile",
    "Study",
    "StudyRun",
    "analyze_study",
    "card",
    "diff",
    "draft",
    "drop_flagged",
    "explain",
    "export",
    "fix",
    "init",
    "load",
    "merge_review",
    "open_model",
    "probe_study",
    "render",
    "review_status",
    "run",
    "run_study",
    "score",
    "start_review",
]
_TYPES = {
    "AuditError": "checks._core",
    "CardResult": "audit._jobs.card.write",
    "Diff": "audit._jobs.diff.changes",
    "DraftResult": "audit._jobs.draft.result",
    "ExportResult": "audit._jobs.export.write",
    "FixResult": "audit._jobs.fix.repair",
    "ProbeStudy": "audit._jobs.study.probe.figures",
    "Report": "audit._reports.report",
    "Merged": "audit._jobs.review.merge",
    "ReviewPacket": "audit._jobs.review.start",
    "ReviewStatus": "audit._jobs.review.status",
    "Scores": "audit._jobs.score.figures",
    "StarterProfile": "audit._jobs.init.write",
    "Study": "audit._jobs.study.figures",
    "StudyRun": "audit._jobs.study.running.run",
}


def __getattr__(name: str) -> object:
    # Resolved on first use, so that `benchlint --help` does not wait for numpy.
    if name not in __all__:
        raise AttributeError(f"module 'audit' has no attribute {name!r}")
    return getattr(import_module(_TYPES.get(name, "audit._api")), name)


def __dir__() -> list[str]:
    return __all__
