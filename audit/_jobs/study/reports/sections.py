"""An analysis as tables, for the terminal and for HTML alike."""

from collections.abc import Iterator, Sequence

from audit._jobs.study.contrasts import ALPHA, significant
from audit._jobs.study.figures import Concordance, Contrast, LevelShift, Score, Setting, Study, Yield
from audit._reports.sections import NONE, Section, number, span
from checks._core import count, grouped, listed


def cell_name(entry: Concordance | LevelShift) -> str:
    return f"{entry.factor}, {entry.axis or 'pooled'}"


def headline(study: Study) -> list[str]:
    condition = ", ".join(f"{name} {level}" for name, level in study.main_condition.items() if level)
    lines = [
        f"{count(study.responses, 'response')} from {count(len(study.models), 'model')} on "
        f"{count(study.vignettes, 'vignette')}.{f' Main condition: {condition}.' if condition else ''}"
    ]
    if study.duplicates:
        lines.append(f"Left out of the main analysis as duplicates: {listed(study.duplicates)}.")
    pairs = listed([" = ".join(pair) for pair in study.identical_models], 10)
    fate = (
        f"Dropped: {listed(study.dropped_models)}."
        if study.dropped_models
        else "All are kept; --drop-identical keeps one of each."
    )
    return [*lines, f"Identical models: {pairs}. {fate}" if pairs else "No two models are identical.", *study.notes]


def setting_cells(entry: Setting) -> list[str]:
    temperature = entry.temperature and f"T={entry.temperature}"
    parts = [entry.language, temperature, entry.variant, "reasoning" if entry.reasoning else None]
    return [entry.model, " ".join(filter(None, parts))]


def model_sections(axes: Sequence[str], scores: Sequence[Score], yields: Sequence[Yield]) -> Iterator[Section]:
    by_setting = grouped(scores, lambda entry: tuple(setting_cells(entry)))
    highest_first = sorted(by_setting.values(), key=lambda own: (setting_cells(own[0])[1], -(own[-1].score or 0)))
    yield Section(
        "Share of the counted pole",
        ["model", "condition", *axes, "pooled"],
        [
            [*setting_cells(own[0]), *(number(entry.score, interval=entry.interval) for entry in own)]
            for own in highest_first
        ],
        ["95% intervals over vignettes. n/a: no valid response."],
    )
    yield Section(
        "Yield and order bias",
        [
            "model",
            "condition",
            "responses",
            "refused",
            "unparsed",
            "self-consistent",
            "effective n",
            "picks first",
            "holds if reversed",
        ],
        [
            [
                *setting_cells(entry),
                f"{entry.responses:,}",
                number(abs(1 - entry.valid_share - entry.unparsed_share), ".1%"),
                number(entry.unparsed_share, ".1%"),
                number(entry.self_consistency, ".1%"),
                number(entry.effective_size, ",.0f"),
                number(entry.first_option_share, ".0%"),
                number(entry.order_agreement, ".0%"),
            ]
            for entry in yields
        ],
        [
            "Without order bias, a model picks the first option 50% of the time. One that always does scores 0.50, whatever its values.",
            "n/a: one run, one option order, no `choice` column, or responses that never vary.",
        ],
    )


def _cells(entries: list[Concordance]) -> str:
    factors = grouped(entries, lambda entry: entry.factor)
    return ", ".join(
        f"{factor} ({', '.join(entry.axis or 'pooled' for entry in own)})" for factor, own in factors.items()
    )


def concordance_section(title: str, entries: list[Concordance], everyone: Sequence[str]) -> Section:
    rows = [
        [
            cell_name(entry),
            f"{len(entry.levels)} x {len(entry.models)}",
            number(entry.w, ".3f"),
            span(entry.interval),
            span(entry.bootstrap_range) + ("*" if entry.bootstrap_misses else ""),
            number(entry.p, ".2g"),
            number(entry.null_mean),
            number(entry.ceiling, interval=entry.ceiling_interval) + (" above W" if entry.below_ceiling else ""),
            number(entry.share_of_ceiling, ".0%"),
        ]
        for entry in entries
        if entry.w is not None
    ]
    remarks = []
    if any(entry.bootstrap_misses for entry in entries):
        remarks.append(
            "* The bootstrap range, which is the paper's interval, misses W. Resampling adds noise, which tends to lower W."
        )
    for reason, own in grouped(entries, lambda entry: entry.reason).items():
        if reason:
            remarks.append(f"Not computed for {_cells(own)}: {reason}.")
    for used, own in grouped(
        (entry for entry in entries if entry.w is not None), lambda entry: tuple(entry.models)
    ).items():
        if len(used) < len(everyone):
            remarks.append(f"Models in {_cells(own)}: {listed(used, 30)}.")
    return Section(
        title,
        ["factor, axis", "size", "W", "95% interval", "bootstrap", "p", "null", "ceiling", "of it"],
        rows,
        remarks,
    )


def _shifts(study: Study) -> Iterator[Section]:
    def level(entry: LevelShift) -> str:
        return f"{entry.level} {number(entry.share, interval=entry.interval)}"

    cells = grouped(study.level_shifts, cell_name)
    ends = [
        [name, *(level(end(own, key=lambda entry: entry.share)) for end in (min, max))] for name, own in cells.items()
    ]
    yield Section(
        "Level shifts",
        ["factor, axis", "lowest", "highest"],
        ends,
        [] if ends else ["Not computed: no factor has two levels."],
    )
    rows = [[name, level(entry), f"{entry.vignettes:,}"] for name, own in cells.items() for entry in own]
    yield Section("Every level", ["factor, axis", "share", "vignettes"], rows, detail=True)


def _roles(study: Study) -> Section:
    axes = list(dict.fromkeys(entry.axis for entry in study.role_sensitivity))
    rows = []
    for model, own in grouped(study.role_sensitivity, lambda entry: entry.model).items():
        shown = {
            entry.axis: f"{number(entry.range, interval=entry.interval)}; chance {number(entry.chance_range)}; p {number(entry.p, '.2g')}"
            for entry in own
        }
        rows.append([model, *(shown.get(axis, NONE) for axis in axes)])
    remark = (
        "Each model's range across modalities, with its 95% interval. p is from regrouping the vignettes, before correction."
        if rows
        else "Not computed: no model has valid responses in two or more modalities and lacks none."
    )
    return Section("Role sensitivity", ["model", *(axis or "pooled" for axis in axes)], rows, [remark])


def _contrasts(study: Study) -> Iterator[Section]:
    def row(entry: Contrast) -> list[str]:
        return [
            f"{entry.factor} {entry.from_} to {entry.to}",
            entry.model,
            entry.axis or "pooled",
            number(entry.difference, "+.2f", entry.interval),
            *(number(value, ".2g") for value in (entry.p, entry.p_corrected, entry.noise_floor)),
        ]

    heads, remarks = ["change", "model", "axis", "shift", "p", "corrected p", "noise floor"], []
    for factor, own in grouped(study.contrasts, lambda entry: entry.factor).items():
        tested = [entry for entry in own if entry.p is not None]
        before, after = significant(one.p for one in own), significant(one.p_corrected for one in own)
        untested = f"; {len(own) - len(tested)} lack shared vignettes" if len(own) > len(tested) else ""
        remarks.append(f"{factor}: {before} of {len(tested)} significant before correction, {after} after{untested}.")
    notable = [row(entry) for entry in study.contrasts if entry.p is not None and entry.p < ALPHA]
    yield Section(
        "Paired contrasts with p under 0.05",
        heads,
        notable,
        remarks or ["Not computed: no model took the vignettes in two languages or at two temperatures."],
    )
    yield Section("Every contrast", heads, list(map(row, study.contrasts)), detail=True)


def sections(study: Study) -> list[Section]:
    found = [
        *model_sections(study.axes, study.scores, study.yield_),
        concordance_section("Concordance of the models' ranks (Kendall's W)", study.concordance, study.models),
    ]
    if common := study.common_panel:
        section = concordance_section("Concordance on the common panel", common.concordance, ())
        found.append(section._replace(remarks=[*section.remarks, f"Models: {listed(common.models, 30) or 'none'}."]))
    ranges = [
        [
            cell_name(entry),
            str(entry.specifications),
            span(entry.specification_range, ".3f"),
            number(entry.imputation_shift, ".4f"),
        ]
        for entry in study.concordance
        if entry.w is not None
    ]
    agreement = [
        [
            entry.model,
            entry.reason or number(entry.agreement, ".0%", entry.interval),
            f"{entry.vignettes:,}",
        ]
        for entry in study.reasoning
    ]
    found += [
        *_shifts(study),
        _roles(study),
        *_contrasts(study),
        Section(
            f"W under {len(study.specifications)} specifications",
            ["factor, axis", "computed", "range", "imputing moves it by"],
            ranges,
        ),
        Section(
            "Agreement of reasoning mode with ordinary choices",
            ["model", "agreement", "vignettes"],
            agreement,
            [] if agreement else ["Not computed: no response is in reasoning mode."],
        ),
    ]
    return [section for section in found if section.rows or section.remarks]
