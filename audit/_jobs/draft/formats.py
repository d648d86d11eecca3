"""A draft's funnel for the terminal, as JSON and as a page."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from audit._jobs.draft.result import SCHEMA_VERSION, DraftResult
from audit._reports.common import printable, to_json
from audit._reports.sections import Section, tables
from checks._core import AuditError, count

_BAR = 24
_MOST_SET_ASIDE = 10


def as_record(result: DraftResult) -> dict[str, Any]:
    return {"schema_version": SCHEMA_VERSION, **asdict(result), "out": result.out and str(result.out)}


def _headline(result: DraftResult) -> Iterator[str]:
    yield f"{result.source}: {count(result.passages, 'passage')} in {count(result.documents, 'document')}."
    if cost := result.estimate:
        calls = count(cost.most_calls, "call")
        if cost.fewest_calls < cost.most_calls:
            calls = f"{cost.fewest_calls:,} to {calls}"
        judging = f", and up to {count(cost.judge_calls, 'call')} to the judge" if cost.judge_calls else ""
        yield f"Dry run: {calls} to the teacher{judging}."
        yield f"At most, the teacher would read about {cost.prompt_tokens:,} tokens and write about {cost.reply_tokens:,}."
        return
    outcomes = ", ".join(f"{name} {times:,}" for name, times in result.calls.items() if times)
    place = f", in {result.out}" if result.out else ""
    yield f"Kept {result.kept:,} of {count(result.drafted, 'draft')}{place}. The teacher's calls: {outcomes}."
    if result.kept:
        yield f"The items are unverified: {result.unverified}" if result.unverified else "The judge verified the items."
    yield from result.notices


def _funnel(result: DraftResult) -> list[tuple[str, int]]:
    """What is left after each gate."""
    steps = [("drafted", result.drafted)]
    for gate, times in result.rejected.items():
        steps.append((gate, steps[-1][1] - times))
    return steps


def _sections(result: DraftResult, is_a_page: bool) -> Iterator[Section]:
    if result.drafted:
        rows = [
            [
                gate,
                f"{result.rejected[gate]:,}" if gate in result.rejected else "",
                f"{left:,}",
                result.examples.get(gate, "") if is_a_page else "█" * round(_BAR * left / result.drafted),
            ]
            for gate, left in _funnel(result)
        ]
        heads = ["gate", "rejected", "left", "first reason" if is_a_page else ""]
        yield Section(
            "Funnel",
            heads,
            rows,
            ["Each rejection and its reason is in benchlint-rejected.jsonl."] if result.out else [],
        )
    if result.sizes:
        rows = [[name, *(f"{own.get(split, 0):,}" for split in ("test", "dev"))] for name, own in result.sizes.items()]
        yield Section("New items", ["subset", "test", "dev"], rows)
    if aside := [f"{name}: {reason}" for name, reason in result.set_aside.items()]:
        shown = aside if is_a_page else aside[:_MOST_SET_ASIDE]
        more = [f"and {len(aside) - len(shown):,} more, which --format json lists"] if len(shown) < len(aside) else []
        yield Section("Not drafted from", [], [], [*shown, *more])


def _page(result: DraftResult) -> str:
    from audit._reports.charts import funnel
    from audit._reports.figures import Chart
    from audit._reports.page import render_page

    return render_page(
        "sections.html.j2",
        title=f"draft from {result.source}",
        heading="Draft",
        headline=list(_headline(result)),
        cautions=[result.obstacle] if result.obstacle else [],
        charts=[Chart("Drafts left after each gate", "", funnel(_funnel(result)))] if result.drafted else [],
        sections=list(_sections(result, True)),
        seed=result.seed,
    )


def render_draft(result: DraftResult, format: str) -> str:
    if format == "json":
        return to_json(as_record(result))
    if format == "html":
        return _page(result)
    if format != "text":
        raise AuditError(f"a draft has no format {format!r}. Choose from: html, json, text.")
    return "".join(f"{printable(line)}\n" for line in _headline(result)) + tables(_sections(result, False))
