"""Charts as inline SVG. Their text stays text, so the browser's fonts draw Korean and Russian."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import StringIO
from typing import Any, NamedTuple

import matplotlib as mpl
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from audit._reports.common import printable

# The Okabe-Ito colours, which stay distinct under colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS = "osD^vP"
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "benchlint",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
}


class Point(NamedTuple):
    value: float
    interval: Sequence[float] | None = None
    size: int | None = None
    """How many items it rests on, where that should be written beside it."""


class Row(NamedTuple):
    label: str
    points: Mapping[str, Point]
    reference: float | None = None


def label(text: str) -> str:
    return printable(text if len(text) <= 38 else f"{text[:17]}…{text[-20:]}")


@contextmanager
def _axes(height: float, drawn: list[Markup]) -> Iterator[Any]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):  # It warns of glyphs that only it lacks.
        figure, out = Figure(figsize=(6.4, height), layout="constrained"), StringIO()
        yield (axes := figure.add_subplot())
        if axes.get_legend_handles_labels()[0]:
            figure.legend(loc="outside upper center", ncols=6, columnspacing=1, handletextpad=0.2)
        figure.savefig(
            out, format="svg", transparent=True, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
    svg = out.getvalue()
    drawn.append(Markup(re.sub(r' xmlns(?::\w+)?="[^"]*"', "", svg[svg.index("<svg") :], count=2)))


def dots(rows: Sequence[Row], axis: str, reference: str = "chance", percent: bool = True) -> Markup:
    """A line for each row, with a mark and any interval for each series, and a tick at the reference."""
    drawn: list[Markup] = []
    names = list(dict.fromkeys(name for row in rows for name in row.points))
    spaced = any(point.interval for row in rows for point in row.points.values()) and len(names) > 1
    with _axes(1.1 + len(rows) * (0.32 if spaced else 0.2), drawn) as axes:
        for number, name in enumerate(names):
            shift, colour = (number - (len(names) - 1) / 2) * 0.6 / len(names) * spaced, COLOURS[number % len(COLOURS)]
            points = [(at + shift, row.points[name]) for at, row in enumerate(rows) if name in row.points]
            if spans := [(at, *point.interval) for at, point in points if point.interval]:
                axes.hlines(*zip(*spans, strict=True), color=colour, linewidth=1.2)
            axes.plot(
                [point.value for _, point in points],
                [at for at, _ in points],
                _MARKERS[number % len(_MARKERS)],
                color=colour,
                markersize=4.5,
                label=label(name),
            )
            for at, point in (pair for pair in points if pair[1].size is not None):
                end = (point.interval or [point.value])[-1]
                axes.annotate(f" n={point.size:,}", (end, at), va="center", size=7, color=colour)
        if ticks := [(row.reference, at) for at, row in enumerate(rows) if row.reference is not None]:
            axes.plot(*zip(*ticks, strict=True), "|", color="#222222", markersize=13, label=reference)
        axes.set_yticks(range(len(rows)), [label(row.label) for row in rows])
        axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=axis)
        axes.grid()
        if percent:
            axes.xaxis.set_major_formatter(PercentFormatter(1))
    return drawn[0]


def bars(names: Sequence[str], counts: Sequence[float], expected: Sequence[float], axis: str) -> Markup:
    drawn: list[Markup] = []
    with _axes(2.3, drawn) as axes:
        axes.bar([f"{name}: {size:,}" for name, size in zip(names, counts, strict=True)], counts, 0.6, color=COLOURS[0])
        axes.hlines(
            expected,
            [at - 0.4 for at in range(len(names))],
            [at + 0.4 for at in range(len(names))],
            color="#222222",
            label="chance",
        )
        axes.set_ylabel(axis)
    return drawn[0]


def funnel(steps: Sequence[tuple[str, int]]) -> Markup:
    drawn: list[Markup] = []
    with _axes(0.8 + 0.26 * len(steps), drawn) as axes:
        axes.bar_label(
            axes.barh([label(name) for name, _ in steps], [size for _, size in steps], color=COLOURS[0]), padding=3
        )
        axes.invert_yaxis()
    return drawn[0]


def histogram(values: Sequence[float], span: tuple[float, float], bins: int, axis: str) -> Markup:
    drawn: list[Markup] = []
    with _axes(2.3, drawn) as axes:
        axes.hist(values, bins, span, color=COLOURS[0], rwidth=0.9)
        axes.set(xlabel=axis, ylabel="items")
    return drawn[0]


def plane(points: Mapping[str, tuple[Point, Point]], across: str, up: str) -> Markup:
    """Numbered marks with intervals both ways, and their names in a key beside them."""
    drawn: list[Markup] = []
    with _axes(max(4.2, 0.8 + 0.17 * len(points)), drawn) as axes:
        marks: dict[tuple[float, float], list[str]] = {}  # Equal scores share a mark, or one would hide the other.
        for number, (x, y) in enumerate(points.values(), 1):
            axes.plot(
                x.interval or [x.value] * 2,
                [y.value] * 2,
                [x.value] * 2,
                y.interval or [y.value] * 2,
                color="#b5cfe0",
                linewidth=1,
            )
            marks.setdefault((round(x.value, 3), round(y.value, 3)), []).append(str(number))
        box = {"boxstyle": "round,pad=0.3", "color": COLOURS[0]}
        for place, numbers in marks.items():
            axes.annotate(", ".join(numbers), place, color="white", ha="center", va="center", size=7, bbox=box)
        key = "\n".join(f"{number}  {label(name)}" for number, name in enumerate(points, 1))
        axes.annotate(key, (1.03, 1), xycoords="axes fraction", va="top", size=8, linespacing=1.4)
        axes.set(xlabel=label(across), ylabel=label(up))
        axes.grid()
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1, 0))
    return drawn[0]


def slopes(levels: Sequence[str], ranks: Mapping[int, Sequence[float]]) -> Markup:
    """A grey line for each number through its ranks. The page colours the one that is picked out."""
    drawn: list[Markup] = []
    with _axes(1.1 + 0.17 * min(len(ranks), 40), drawn) as axes:
        for number, own in ranks.items():
            axes.plot(own, marker="o", markersize=3, color="#b9c0c8", linewidth=1, gid=f"line-{number}")
        axes.set_xticks(range(len(levels)), list(map(label, levels)), rotation=20 * (len(levels) > 4))
        axes.set(ylim=(len(ranks) + 0.5, 0.5), yticks=range(1, len(ranks) + 1, 1 + len(ranks) // 25), ylabel="rank")
        axes.grid(axis="y")
    return Markup(re.sub(r' id="line-(\d+)"', r' data-line="\1"', str(drawn[0])))


def curves(lines: Mapping[str, tuple[Sequence[float], Sequence[float]]], axis: str) -> Markup:
    """Shares by layer. Each name has a line, and a dashed one for its control."""
    drawn: list[Markup] = []
    with _axes(2.9, drawn) as axes:
        for number, (name, (values, control)) in enumerate(lines.items()):
            colour = "#222222" if name == "pooled" else COLOURS[number % len(COLOURS)]
            axes.plot(values, marker=_MARKERS[number % len(_MARKERS)], markersize=3, color=colour, label=label(name))
            axes.plot(control, "--", color=colour, linewidth=0.8)
        axes.set(xlabel="layer", ylabel=axis, ylim=(-0.03, 1.03))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid()
    return drawn[0]


def matrix(names: Sequence[str], values: Sequence[Sequence[float | None]]) -> Markup:
    """Values from 0 to 1 for each pair of names. The columns are numbered as the rows are."""
    drawn: list[Markup] = []
    with _axes(0.7 + 0.45 * len(names), drawn) as axes:
        axes.pcolormesh([[value or 0 for value in row] for row in values], cmap="Blues", vmin=0, vmax=1.6)
        for down, row in enumerate(values):
            for across, value in enumerate(row):
                axes.text(
                    across + 0.5, down + 0.5, "n/a" if value is None else f"{value:.2f}", ha="center", va="center"
                )
        middles = [at + 0.5 for at in range(len(names))]
        axes.set_xticks(middles, range(1, len(names) + 1))
        axes.set_yticks(middles, [f"{label(name)}  {at}" for at, name in enumerate(names, 1)])
        axes.invert_yaxis()
    return drawn[0]
