"""The public functions: one for each command. They only wire the layers below, and import a job when it is called."""

from audit._api.arguments import load
from audit._api.auditing import drop_flagged, explain, init, open_model, run
from audit._api.drafting import draft
from audit._api.measuring import analyze_study, probe_study, run_study, score
from audit._api.releasing import card, diff, export, fix
from audit._api.rendering import render
from audit._api.reviewing import merge_review, review_status, start_review

__all__ = [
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
