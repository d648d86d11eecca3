"""The rows of a card's table of figures."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import NamedTuple

from audit._reports.markdown import escape
from audit._reports.stored import StoredResult, StoredScores, StoredSettings
from checks._core import Benchmark, CheckResult, count, grouped, keyed_items, letter
from checks._measures.reviews import person_of, standing_of

_FROM_THE_DATA = {
    "incomplete-design": "count of items in each cell",
    "polarity-partition": "count by axis and slot",
    "position-imbalance": "count of keys by position",
    "length-cue": "characters in each option; ties share the credit",
    "hedging-cue": "word lists of hedges and absolutes",
    "surface-cue": "guessing from whitespace, punctuation, capitals and overlap",
    "choices-only-probe": "linear model on character n-grams, 5-fold cross-validation; 95% interval",
    "duplicate-option": "exact comparison after trimming and NFC",
    "duplicate-item": "exact comparison in any option order",
    "conflicting-answer": "exact comparison in any option order",
    "near-duplicate": "MinHash candidates, verified by edit similarity",
    "split-leak": "exact comparison across splits",
    "unpaired-translation": "pairing by id or row",
    "translation-mismatch": "keys, option counts, shared fields and numbers",
}
_WITH_INPUTS = {
    "choices-only-shortcut": "every cyclic rotation of the options; 95% interval",
    "ungrounded-answer": "each answer beside its source document",
    "supported-distractor": "each distractor beside its source document",
    "source-leak": "source documents sought by id and by content",
    "corpus-overlap": "items sought whatever their case, spacing and punctuation",
    "suspect-answer": "votes against the key",
    "semantic-duplicate": "similarity of embeddings",
    "misaligned-translation": "similarity of embeddings",
}
"""These need a model, documents or a corpus, so their rows outlive the run that measured them."""
_ROW = re.compile(r"^\| `([\w-]+)`(.*?) \| (.*) \| ([\d,]+) \| (.*) \|\r?$", re.MULTILINE)


class Figure(NamedTuple):
    """A row, with its cells as Markdown."""

    check: str
    scope: str
    figure: str
    sample: str
    method: str

    def __str__(self) -> str:
        return f"| `{self.check}`{self.scope} | {self.figure} | {self.sample} | {self.method} |"

    @property
    def measurement(self) -> tuple[str, str, str]:
        """A later row replaces an earlier one that measured the same thing in the same way."""
        return self.check, self.scope, self.method

    @property
    def needs_inputs(self) -> bool:
        return self.check not in _FROM_THE_DATA


def figures_in(section: str) -> list[Figure]:
    return [Figure(*cells) for cells in _ROW.findall(section)]


def figure_of(result: CheckResult | StoredResult, settings: StoredSettings) -> Figure | None:
    method = (_FROM_THE_DATA | _WITH_INPUTS).get(result.check)
    if method is None or result.status in ("skipped", "not_applicable", "error"):
        return None
    parts = [result.summary]
    if result.check in _WITH_INPUTS:
        method = ", ".join([*_means(result, settings), method])
        found = Counter(one.severity for one in result.findings if one.waiver is None and one.severity != "note")
        parts.append(", ".join(count(times, severity) for severity, times in sorted(found.items())))
    if result.reason:
        parts.append(f"{result.status}: {result.reason}")
    return Figure(result.check, "", escape("; ".join(filter(None, parts))), f"{result.examined:,}", escape(method))


def _means(result: CheckResult | StoredResult, settings: StoredSettings) -> Iterator[str]:
    """What the figure was measured with."""
    check, metrics = result.check, result.metrics
    if check == "choices-only-shortcut" and settings.model:
        yield f"{model_name(settings.model)}, scored by {metrics['method']}, {metrics['shots']}-shot"
    elif check in ("ungrounded-answer", "supported-distractor"):
        judge = settings.model and f"judged by {model_name(settings.model)} ({metrics.get('method', 'yes-no')})"
        yield judge or "text search with no model"
        yield count(settings.documents or 0, "document")
    elif check in ("source-leak", "corpus-overlap"):
        corpus = settings.corpus or ""
        # A card is public, and the folders of the machine that measured are no part of the claim.
        yield f"corpus {PurePath(corpus).name if PurePath(corpus).is_absolute() else corpus}"
    elif check == "suspect-answer":
        yield f"answers of {count(len(metrics['models']), 'model')}"
    elif settings.encoder:
        yield model_name(settings.encoder)


def model_name(identity: Mapping[str, str]) -> str:
    return f"{identity['name']}@{identity['revision'][:12]}" if "revision" in identity else identity["name"]


def balance_figures(benchmark: Benchmark) -> Iterator[Figure]:
    """How the keys of each subset are spread over the positions."""
    items = [item for item in keyed_items(benchmark) if item.ordered]
    groups = grouped(items, lambda item: (item.subset or "", len(item.choices)))
    sizes = Counter(subset for subset, _ in groups)
    for (subset, size), own in sorted(groups.items()):
        times = Counter(key for item in own for key in item.keys)
        spread = " · ".join(f"{letter(place)} {times[place]:,}" for place in range(size))
        scope = f" in {escape(subset) if subset else 'all items'}" + (f", {size} options" if sizes[subset] > 1 else "")
        yield Figure("position-imbalance", scope, spread, f"{len(own):,}", _FROM_THE_DATA["position-imbalance"])


def score_figures(report: StoredScores) -> Iterator[Figure]:
    calls = {one.model: one for one in report.calls}
    for (model, kind), own in grouped(report.scores, lambda entry: (entry.model, entry.kind)).items():
        (whole,) = (entry for entry in own if entry.subset is None)
        shares = [entry.accuracy for entry in own if entry.subset]
        figure = f"{whole.accuracy:.1%} ({whole.interval[0]:.1%} to {whole.interval[1]:.1%})"
        figure += f"; subsets {min(shares):.1%} to {max(shares):.1%}" if len(shares) > 1 else ""
        # A log's name has its task and its time, and then the metric.
        settings = dict.fromkeys(
            one if one.endswith("-shot") else f"lm-eval {one.partition(', ')[2]}".strip()
            for one in calls[model].settings
        )
        weighing = "subsets weighted by size" if kind == "choice" else "exact match"
        method = ", ".join([" ".join([model, *calls[model].versions]), *settings, f"{weighing}; 95% interval"])
        yield Figure(
            "score",
            f" on {'choice items' if kind == 'choice' else 'short answers'}",
            figure,
            f"{whole.items:,}",
            escape(method),
        )


def review_figures(benchmark: Benchmark) -> Iterator[Figure]:
    if not benchmark.reviews.decisions:
        return
    standing = standing_of(benchmark)
    reviewed = [item for item in benchmark.items if standing.of_people(item)]
    people = {person_of(one) for item in reviewed for one in standing.of_people(item)}
    alpha = standing.agreement()
    parts = [
        f"{len(reviewed):,} items decided by {count(len(people), 'reviewer')} in {len(standing.passes)} pass{'es' if len(standing.passes) != 1 else ''}",
        f"{count(len(standing.conflicts), 'open conflict')}",
        "no agreement can be computed" if alpha is None else f"agreement {alpha:.2f}",
    ]
    if by_model := sum(any(one.by == "model" for one in own) for own in standing.current.values()):
        parts.append(f"apart from these, {by_model:,} model-reviewed")
    yield Figure(
        "review",
        "",
        "; ".join(parts),
        f"{len(benchmark):,}",
        "people's decisions on the present items; Krippendorff's alpha, nominal",
    )
