"""One run of `score`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from audit._engine.run import run_checks
from audit._jobs.score.asking import ask_model, earlier_rows, save_rows
from audit._jobs.score.figures import Calls, Scores
from audit._jobs.score.marks import Marks, mark, scorable
from audit._jobs.score.statistics import Analysis
from audit._profile import Profile
from audit._reports.report import Report
from audit._responses.answers import read_responses
from audit._responses.harness_logs import METRICS
from audit._responses.table import ResponseRow
from checks._asking.sampling import stratified
from checks._core import AuditError, Benchmark, Inputs, Item, Model, Response, count, listed
from checks._text.comparable import data_hash

_MOST_UNREAD = 0.5
_FEW_MODELS = 10


@dataclass(frozen=True)
class Asking:
    method: str = "auto"
    shots: int = 0
    limit: int | None = None
    out: Path | None = None

    def __post_init__(self) -> None:
        if self.shots < 0 or (self.limit is not None and self.limit < 1):
            raise AuditError("shots must be 0 or more, and limit 1 or more.")


def recorded_responses(source: Any, metric: str | None) -> list[Response]:
    if metric is not None and (source is None or metric not in METRICS):
        raise AuditError(f"--metric is one of {listed(METRICS)}, and needs --responses.")
    return [] if source is None else read_responses(source, [metric] if metric else METRICS)


def score_benchmark(
    benchmark: Benchmark,
    profile: Profile,
    responses: Sequence[Response],
    models: list[Model],
    asking: Asking,
    split: str | None,
    seed: int,
) -> Scores:
    if asking.out:
        earlier_rows(asking.out)  # Refused before a model is asked anything.
    items, rows, responses = stratified(benchmark, scorable(benchmark, split), asking.limit, seed), [], list(responses)
    while models:  # Taken off the list, so that one model's weights are freed before the next is loaded.
        asked = ask_model(benchmark, items, models.pop(0), asking.method, asking.shots, seed)
        if asking.out:
            save_rows(asking.out, asked.rows)
        rows += asked.rows
        responses += asked.responses
    marks = mark(benchmark, responses, split)
    if not marks.items:
        raise AuditError(f"every call failed{_first_failure(rows)}.")
    report = run_checks(benchmark, profile, Inputs(seed=seed), ignore="cues")
    analysis, flagged = Analysis(benchmark, marks), _flagged(report)
    return Scores(
        source=benchmark.name,
        data_hash=data_hash(benchmark),
        seed=seed,
        scores=list(analysis.scores()),
        comparisons=list(analysis.comparisons()),
        reliability=analysis.reliability(),
        items=analysis.items(flagged),
        without_flagged=analysis.without(flagged),
        calls=[_calls(marks, model, rows) for model in marks.models],
        cautions=list(_cautions(benchmark, marks, len(scorable(benchmark, split)), rows)),
        obstacles=list(_obstacles(report, marks, len(responses), rows)),
    )


def _flagged(report: Report) -> set[Item]:
    cases = (case for finding in report.findings for case in finding.cases)
    places = {
        place
        for case in cases
        if case.severity != "note" and not case.waiver and case.size is None
        for place in case.locations
    }
    return {item for item in report.benchmark.items if item.location in places}


def _calls(marks: Marks, model: str, rows: Sequence[ResponseRow]) -> Calls:
    found = marks.outcomes[model]
    versions = sorted({row["model_version"] for row in rows if row["model"] == model and row["model_version"]})
    return Calls(
        model, found["answer"], found["refusal"], found["unparsed"], found["failure"], marks.settings[model], versions
    )


def _first_failure(rows: Sequence[ResponseRow]) -> str:
    return next((f" (the first: {row['reply']})" for row in rows if row["outcome"] == "failure"), "")


def _obstacles(report: Report, marks: Marks, responses: int, rows: Sequence[ResponseRow]) -> Iterator[str]:
    yield from (obstacle for obstacle in report.obstacles if obstacle not in report.unfinished)
    if failures := sum(found["failure"] for found in marks.outcomes.values()):
        yield f"{count(failures, 'call')} failed and are left out{_first_failure(rows)}. Run it again."
    if marks.unmatched > _MOST_UNREAD * responses:
        yield f"{marks.unmatched:,} of {responses:,} responses match no single item. Are they of this version of the data?"
    if unread := [model for model, found in marks.outcomes.items() if found["unparsed"] > _MOST_UNREAD * found.total()]:
        yield f"most responses of {listed(unread)} name no option. A choice must be a letter, or the option's text."


def _cautions(benchmark: Benchmark, marks: Marks, scorable_items: int, rows: Sequence[ResponseRow]) -> Iterator[str]:
    answered = (~np.isnan(marks.table)).sum(axis=1).tolist()
    if partial := [
        f"{model} ({size:,})" for model, size in zip(marks.models, answered, strict=True) if size < scorable_items
    ]:
        yield f"Scored on fewer than the {scorable_items:,} items: {listed(partial)}."
    if marks.unmatched:
        yield f"Left out: {count(marks.unmatched, 'response')} that match no item, or several."
    if benchmark.rejected:
        yield f"Left out: {count(len(benchmark.rejected), 'invalid row')} of the benchmark."
    if warm := sorted({row["model"] for row in rows if row["applied_temperature"] is None}):
        yield f"Run at the server's own temperature, and not at 0: {listed(warm)}."
    if 1 < len(marks.models) < _FEW_MODELS:
        yield f"KR-20 and the items' figures rest on only {len(marks.models)} models, and are rough."
