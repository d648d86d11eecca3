"""The charts and the census grid of an audit's HTML report."""

from collections.abc import Callable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from markupsafe import Markup

from audit._reports.charts import Point, Row, bars, dots
from audit._reports.report import Report
from checks._core import CheckResult, letter
from checks._stats.shares import wilson

Metrics = Mapping[str, Any]
_MOST_SUBSETS = 14
_MOST_CELLS = 2000


class Chart(NamedTuple):
    title: str
    caption: str
    svg: Markup


def _by_subset(title: str, metrics: Metrics, row: Callable[[str, Metrics], Row], axis: str) -> Iterator[Chart]:
    """The whole set first, then the subsets that lie furthest above chance."""
    rows = [row(name, part) for name, part in metrics["subsets"].items()] if len(metrics["subsets"]) > 1 else []
    rows = sorted(
        (one for one in rows if one.points),
        key=lambda one: (one.reference or 0) - max(point.value for point in one.points.values()),
    )
    if (whole := row("whole set", metrics)).points:
        caption = (
            f"The {_MOST_SUBSETS} of {len(rows)} subsets furthest above chance. Small subsets stray by luck alone."
            if rows[_MOST_SUBSETS:]
            else ""
        )
        yield Chart(title, caption, dots([whole, *rows[:_MOST_SUBSETS]], axis))


def _accuracies(series: Mapping[str, tuple[str, str | None]]) -> Callable[[str, Metrics], Row]:
    def row(name: str, part: Metrics) -> Row:
        points = {
            title: Point(part[value], part.get(interval or ""))
            for title, (value, interval) in series.items()
            if part.get(value) is not None
        }
        return Row(name, points, part.get("chance"))

    return row


def _sides(series: Mapping[str, str]) -> Callable[[str, Metrics], Row]:
    def row(name: str, part: Metrics) -> Row:
        counts = {
            title: part[key][::-1] if "pole" in key else part[key]
            for title, key in series.items()
            if sum(part.get(key, ()))
        }
        return Row(
            name,
            {
                title: Point(pair[1] / sum(pair), wilson(pair[1] / sum(pair), sum(pair)), sum(pair))
                for title, pair in counts.items()
            },
            0.5,
        )

    return row


def _positions(name: str, part: Metrics) -> Row:
    return Row(
        name,
        {letter(at): Point(times / sum(part["counts"])) for at, times in enumerate(part["counts"][:6])},
        part["chance"],
    )


def _charts(result: CheckResult) -> Iterator[Chart]:
    metrics, guess, untied = (
        result.metrics,
        "accuracy of a guesser",
        "share of the items that are not tied, with 95% interval",
    )
    if result.check == "position-imbalance":
        counts = metrics["counts"][:26]
        yield Chart(
            "Answer position", "", bars(list(map(letter, range(len(counts)))), counts, metrics["expected"][:26], "keys")
        )
        if len(metrics["subsets"]) > 1:
            yield from _by_subset("Answer position by subset", metrics, _positions, "share of keys")
    elif result.check == "length-cue":
        yield from _by_subset(
            "Length",
            metrics,
            _accuracies({"pick longest": ("longest_accuracy", None), "pick shortest": ("shortest_accuracy", None)}),
            guess,
        )
        yield from _by_subset(
            "Length of the two sides",
            metrics,
            _sides({"option 2 longer": "longer_counts", "counted pole longer": "longer_pole_counts"}),
            untied,
        )
    elif result.check == "hedging-cue":
        yield from _by_subset(
            "Hedging",
            metrics,
            _accuracies({"pick hedged": ("hedged_accuracy", None), "avoid absolutes": ("no_absolute_accuracy", None)}),
            guess,
        )
        yield from _by_subset(
            "Hedging of the two sides",
            metrics,
            _sides({"option 2 more hedged": "hedged_counts", "option 2 more absolute": "absolute_counts"}),
            untied,
        )
    elif result.check in ("choices-only-probe", "choices-only-shortcut"):
        series = {"choices only": ("accuracy", "interval"), "with the question": ("full_accuracy", "full_interval")}
        title = "Choices only: classifier" if result.check.endswith("probe") else "Choices only: language model"
        yield from _by_subset(title, metrics, _accuracies(series), "accuracy, with 95% interval")


def charts(report: Report) -> list[Chart]:
    return [chart for result in report.results if "subsets" in result.metrics for chart in _charts(result)]


def census(report: Report) -> dict[str, Any] | None:
    """The last factor across, and the others down."""
    metrics = next((result.metrics for result in report.results if result.check == "incomplete-design"), {})
    if "grid" not in metrics or not 0 < metrics["cells"] <= _MOST_CELLS:
        return None
    *down, across = metrics["factors"]
    sizes, wanted = (
        {tuple(entry["cell"]): entry["items"] for entry in metrics["grid"]},
        report.benchmark.design.per_cell,
    )

    def cell(size: int) -> tuple[int, str]:
        return size, "error" if size < (wanted or 1) else "warning" if wanted and size > wanted else "ok"

    levels = metrics["levels"]
    rows = [
        (names, [cell(sizes.get((*names, level), 0)) for level in levels[across]])
        for names in product(*(levels[name] for name in down))
    ]
    return {
        "down": down,
        "across": across,
        "levels": levels[across],
        "rows": rows,
        "languages": len(metrics["languages"]),
    }
