"""Scores as terminal text, JSON or one HTML file."""

from collections.abc import Iterator
from itertools import pairwise

from audit._jobs.score.figures import Comparison, Score, Scores
from audit._reports.common import printable
from audit._reports.sections import Section, number, tables
from checks._core import AuditError, count, grouped, listed, quote

_KINDS = {"choice": "choice items", "open": "short answers, by exact match"}
_ALPHA = 0.05
_SUBSETS_SHOWN, _MODELS_BESIDE, _ITEMS_SHOWN = 12, 3, 50


def render_scores(found: Scores, format: str) -> str:
    if format == "html":
        from audit._jobs.score.html import render

        return render(found, headline(found), list(sections(found)))
    if format not in ("text", "json"):
        raise AuditError(f"scores have no format {format!r}. Choose from: html, json, text.")
    if format == "json":
        return found.as_json()
    cautions = [Section("Cautions", (), (), found.cautions)] if found.cautions else []
    return "".join(f"{printable(line)}\n" for line in headline(found)) + tables([*sections(found), *cautions])


def headline(found: Scores) -> list[str]:
    extent = f"{found.source}: {count(len(found.calls), 'model')} on {count(len(found.items), 'item')}."
    return [extent, *(f"INCOMPLETE: {obstacle}" for obstacle in found.obstacles)]


def _percent(entry: Score) -> str:
    return number(entry.accuracy, ".1%", entry.interval)


def sections(found: Scores) -> Iterator[Section]:
    for kind, scores in grouped(found.scores, lambda entry: entry.kind).items():
        wholes = sorted((entry for entry in scores if entry.subset is None), key=lambda entry: -entry.accuracy)
        parts = grouped((entry for entry in scores if entry.subset), lambda entry: entry.model)
        chance = f" Chance is {wholes[0].chance:.1%}." if wholes[0].chance else ""
        yield Section(
            f"Accuracy on {_KINDS[kind]}",
            ["model", "accuracy", "items", "subsets"],
            [
                [entry.model, _percent(entry), f"{entry.items:,}", _range(parts.get(entry.model, []))]
                for entry in wholes
            ],
            [f"95% intervals.{chance}"],
        )
        if len({entry.subset for entry in scores}) > 2:
            yield _by_subset([entry.model for entry in wholes], scores)
        if comparisons := [one for one in found.comparisons if one.kind == kind]:
            yield from _comparisons([entry.model for entry in wholes], comparisons)
    yield Section("What the benchmark can tell apart", (), (), list(_reliability(found)))
    yield _calls(found)
    yield from _items(found)


def _range(parts: list[Score]) -> str:
    shares = [entry.accuracy for entry in parts]
    return f"{min(shares):.1%} to {max(shares):.1%}" if len(shares) > 1 else ""


def _by_subset(models: list[str], scores: list[Score]) -> Section:
    cells = {(entry.subset, entry.model): _percent(entry) for entry in scores}
    subsets = sorted({entry.subset for entry in scores if entry.subset})
    rows = [[subset, *(cells.get((subset, model), "") for model in models)] for subset in subsets]
    return Section(
        "By subset", ["subset", *models], rows, detail=len(subsets) > _SUBSETS_SHOWN or len(models) > _MODELS_BESIDE
    )


def _comparisons(ranking: list[str], comparisons: list[Comparison]) -> Iterator[Section]:
    def row(one: Comparison) -> list[str]:
        points = number(100 * one.difference, "+.1f", [100 * bound for bound in one.interval])
        return [*one.models, points, "<0.001" if one.p < 0.001 else f"{one.p:.3f}"]

    heads, by_pair = ["better", "worse", "points", "p"], {frozenset(one.models): one for one in comparisons}
    neighbours = [by_pair[frozenset(pair)] for pair in pairwise(ranking) if frozenset(pair) in by_pair]
    differing = sum(one.p < _ALPHA for one in comparisons)
    remark = f"{differing:,} of {count(len(comparisons), 'pair')} differ at 5%. p has Holm's correction; the intervals have none."
    yield Section("Each model beside the next", heads, list(map(row, neighbours)), [remark])
    if len(comparisons) > len(neighbours):
        yield Section("All pairs", heads, list(map(row, comparisons)), detail=True)


def _reliability(found: Scores) -> Iterator[str]:
    figures, without = found.reliability, found.without_flagged
    if figures.smallest_difference is not None:
        yield f"The smallest difference that it finds four times in five is {100 * figures.smallest_difference:.1f} points."
    if len(found.calls) > 1:
        yield f"KR-20 is {number(figures.kr20, '.3f')}, over the {count(figures.items, 'item')} that every model answered."
        yield f"Every model is right on {count(len(figures.all_right), 'item')}, and wrong on {len(figures.all_wrong):,}."
    if not without.flagged:
        yield "The audit flags none of these items."
    elif not without.accuracies:
        yield "The audit flags every one of these items."
    elif len(found.calls) == 1:
        yield f"Without the {count(without.flagged, 'flagged item')}, the accuracy is {max(without.accuracies.values()):.1%}."
    else:
        moved = [model for at, model in enumerate(without.ranking) if without.ranking_with_flagged[at] != model]
        change = f"changes for {listed(moved, 4)}" if without.ranking_changes else "is the same"
        yield f"Without the {count(without.flagged, 'flagged item')}, the ranking {change}."


def _calls(found: Scores) -> Section:
    rows = [
        [
            one.model,
            *(f"{times:,}" for times in (one.answer, one.refusal, one.unparsed, one.failure)),
            listed(one.settings, 1),
        ]
        for one in found.calls
    ]
    return Section(
        "Responses",
        ["model", "answers", "refusals", "unparsed", "failures", "setting"],
        rows,
        ["Refusals and unparsed replies count as wrong. Failures are left out."],
    )


def _items(found: Scores) -> Iterator[Section]:
    against = sorted(
        (one for one in found.items if (one.discrimination or 0) < 0), key=lambda one: one.discrimination or 0
    )
    unsolved = [one for one in found.items if one.difficulty == 0] if len(found.calls) > 1 else []
    for title, items in (
        ("Items that weaker models get right more often", against),
        ("Items that every model gets wrong", unsolved),
    ):
        rows = [
            [
                one.item_id,
                one.subset or "",
                quote(one.question, 120),
                f"{one.difficulty:.0%}",
                number(one.discrimination),
            ]
            for one in items[:_ITEMS_SHOWN]
        ]
        more = [f"The JSON report has all {len(items):,}."] if items[_ITEMS_SHOWN:] else []
        if rows:
            yield Section(title, ["item", "subset", "question", "right", "discrimination"], rows, more, detail=True)
