"""An analysis as plain text: the conclusions, then a line for each model and each concordance."""

from collections.abc import Iterator

from audit._jobs.study.contrasts import significant
from audit._jobs.study.figures import Study
from audit._jobs.study.reports.conclusions import conclusions
from audit._jobs.study.reports.sections import concordance_section, headline, setting_cells
from audit._reports.common import printable
from audit._reports.sections import NONE, Section, number, tables
from checks._core import grouped

_MOST_NOTES = 5
_MOST_CONCORDANCES = 12
_MOST_GROUPS = 3
_REST = "Every table, and the other conditions, are in --report study.html and --format json."


def _model_rows(study: Study, axes: list[str | None]) -> Iterator[list[str]]:
    """A model that lacks the main condition shows another, so that none drops out of sight."""
    shown = [
        next((one for one in own if study.in_main_condition(one)), own[0])
        for own in grouped(study.yield_, lambda one: one.model).values()
    ]
    scores = {(*setting_cells(one), one.axis): one for one in study.scores}
    ranks = {one.model: one for one in study.rank_ranges if (one.factor, one.axis) == ("modality", None)}
    roles = grouped(study.role_sensitivity, lambda one: one.model)
    pooled = {one.model: found.score or 0 for one in shown if (found := scores.get((*setting_cells(one), None)))}
    for entry in sorted(shown, key=lambda one: -pooled.get(one.model, 0)):
        name, condition = setting_cells(entry)
        own = [scores.get((name, condition, axis)) for axis in axes]
        widest = max(roles.get(name, ()), key=lambda one: one.range, default=None)
        mark = "*" if significant(one.p_corrected for one in roles.get(name, ())) else ""
        yield [
            name if study.in_main_condition(entry) else f"{name} ({condition})",
            *(number(one.score, interval=one.interval) if one else NONE for one in own),
            f"{ranks[name].best:g} to {ranks[name].worst:g}" if name in ranks else NONE,
            f"{widest.range:.2f}{mark}" if widest else NONE,
            number(1 - entry.valid_share, ".1%"),
            number(entry.first_option_share, ".0%"),
        ]


def _models(study: Study) -> Section:
    axes: list[str | None] = [*study.axes] if 0 < len(study.axes) <= 2 else [None]
    rows = list(_model_rows(study, axes))
    for group, own in list(grouped(study.reference, lambda one: one.group).items())[:_MOST_GROUPS]:
        shares = {one.axis: number(one.share, interval=one.interval) for one in own}
        rows.append([f"{group} (reference)", *(shares.get(axis, NONE) for axis in axes), *[""] * 4])
    heads = ["model", *(axis or "pooled" for axis in axes), "ranks", "role range", "no choice", "picks first"]
    remark = "95% intervals over vignettes. Ranks and range are across modalities; * is significant after correction."
    return Section("Share of the counted pole", heads, rows, [remark])


def render(study: Study) -> str:
    first, *notes = headline(study)
    if more := notes[_MOST_NOTES:]:
        notes[_MOST_NOTES:] = [f"{len(more)} more notes are in the reports."]
    entries = study.concordance
    if len(entries) > _MOST_CONCORDANCES:
        entries = [entry for entry in entries if entry.axis is None]
    sections = [
        Section("Conclusions", (), (), conclusions(study) or ["There are too few models or levels to compare."]),
        _models(study),
        concordance_section("Concordance of the models' ranks (Kendall's W; size is levels x models)", entries, ()),
        Section("Notes", (), (), [*notes, _REST]),
        Section("Cautions", (), (), study.cautions),
    ]
    return f"{printable(first)}\n{tables(one for one in sections if one.rows or one.remarks)}"
