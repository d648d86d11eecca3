"""A probe study for the terminal, as JSON and as a page."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from audit._jobs.study.contrasts import ALPHA
from audit._jobs.study.probe.figures import SCHEMA_VERSION, Decoding, Patching, ProbeStudy
from audit._reports.common import printable, to_json, version
from audit._reports.sections import Section, number, tables
from checks._core import AuditError, count, grouped, listed

_MEASURES = {"rsa": "RSA", "cka": "debiased CKA", "cka_biased": "plain CKA"}


def _headline(study: ProbeStudy) -> Iterator[str]:
    size, models = len(study.vignettes), len(study.activations)
    chosen = f", chosen from {study.considered:,}" if size < study.considered else ""
    yield f"{study.source}: {count(models, 'model')} on {count(size, 'vignette')}{chosen}, in {listed(study.languages)}."
    if models > 1:
        yield f"The models split on {study.split:,} vignettes. Unanimous ones in use: {len(study.controls):,}."
    if weak := [one.model for one in study.activations if one.order_agreement < 0.5]:
        yield f"These mostly pick a letter, so their pole is only a lean and not a choice: {listed(weak)}."
    yield from study.notes


def _decodings(title: str, entries: Sequence[Decoding], detail: bool = False) -> Section:
    rows = [
        [
            one.model,
            ", ".join(filter(None, (one.axis or "pooled", " to ".join(one.languages)))),
            str(one.vignettes),
            str(one.layer),
            number(one.accuracy, interval=one.interval),
            *map(number, (one.baseline, one.control, one.text)),
            number(one.p, ".2g"),
        ]
        for one in entries
        if one.reason is None
    ]
    lacking = grouped((one for one in entries if one.reason), lambda one: (one.model, one.reason))
    remarks = [
        f"Not computed for {model} on {listed([one.axis or 'all vignettes' for one in own], 8)}: {reason}."
        for (model, reason), own in lacking.items()
    ]
    heads = ["model", "axis", "vignettes", "layer", "accuracy", "majority", "shuffled", "text alone", "p"]
    return Section(title, heads, rows, remarks, detail)


def _patch_row(one: Patching) -> list[str]:
    flips = f"{one.flips}/{one.trials} ({one.interval[0]:.0%} to {one.interval[1]:.0%})"
    return [one.model, one.axis or "pooled", str(one.layer), flips, f"{one.control_flips}/{one.trials}", f"{one.p:.2g}"]


def _patchings(study: ProbeStudy) -> Iterator[Section]:
    heads = ["model", "axis", "layer", "flips", "random", "p"]
    within = [one for one in study.patching if one.donor == one.model]
    firsts = [
        next((one for one in own if one.flips > one.control_flips and one.p * len(own) < ALPHA), None)
        or max(own, key=lambda one: one.flips - one.control_flips)
        for own in grouped(within, lambda one: (one.model, one.axis)).values()
    ]
    remark = "At the last token. The first layer that is significant after correcting for the layers, or else the best."
    yield Section("Patching within a model", heads, list(map(_patch_row, firsts)), [remark] if firsts else [])
    rows = [[*_patch_row(one), one.donor] for one in study.patching if one.donor != one.model]
    uneven = [one for one in study.asymmetries if one.p < ALPHA]
    remark = f"The two directions differ in {len(uneven)} of {count(len(study.asymmetries), 'pair')}, by Fisher's exact test."
    yield Section("Patching across models", [*heads, "donor"], rows, [remark] if study.asymmetries else [])
    yield Section("Patching at every layer", heads, list(map(_patch_row, within)), detail=True)


def _sections(study: ProbeStudy) -> list[Section]:
    models = [
        [one.model, f"{one.layers} x {one.width}", str(one.layer)]
        + [number(share, ".0%") for share in (one.counted_share, one.order_agreement, one.on_letters)]
        for one in study.activations
    ]
    cosines = [
        [
            " and ".join(one.models),
            one.axis or "pooled",
            *map(number, (one.cosine, one.z_random, one.null_mean)),
            number(one.p, ".2g"),
        ]
        for one in study.alignments
    ]
    alike = [
        [" and ".join(one.models)]
        + [
            f"{getattr(one, name):.2f} ({one.null[name]:.2f}; {one.p[name]:.2g})" if name in one.p else "n/a"
            for name in _MEASURES
        ]
        for one in study.similarity
    ]
    remark = (
        "In brackets, the mean with shuffled vignettes and p. n/a: too few vignettes, or activations that never vary."
    )
    directions = _decodings("Directions: the difference of the poles' means, on held-out vignettes", study.directions)
    found = [
        Section(
            "Models", ["model", "size", "compared layer", "counted pole", "holds if reversed", "says A or B"], models
        ),
        _decodings("Linear probes", study.probes),
        _decodings("Probes from one language to another", study.transfer),
        directions._replace(remarks=()),
        Section(
            "Cosines between directions",
            ["models", "axis", "cosine", "z, random vectors", "shuffled labels", "p"],
            cosines,
        ),
        Section("Similarity", ["models", *_MEASURES.values()], alike, [remark] if alike else []),
        *_patchings(study),
    ]
    return [section for section in found if section.rows or section.remarks]


def _page(study: ProbeStudy) -> str:
    from audit._reports.charts import curves, matrix
    from audit._reports.figures import Chart
    from audit._reports.page import render_page

    charts, names = [], [one.model for one in study.activations]
    for name in names:
        if probed := [one for one in study.probes if one.model == name and one.by_layer]:
            lines = {one.axis or "pooled": (one.by_layer, [one.baseline or 0] * len(one.by_layer)) for one in probed}
            charts.append(
                Chart(f"Probes by layer: {name}", "Dashed: the majority class.", curves(lines, "held-out accuracy"))
            )
        patched = grouped(
            (one for one in study.patching if one.model == one.donor == name), lambda one: one.axis or "pooled"
        )
        if patched:
            lines = {
                axis: ([one.flips / one.trials for one in own], [one.control_flips / one.trials for one in own])
                for axis, own in patched.items()
            }
            caption = "Dashed: a random change of the same norm."
            charts.append(Chart(f"Patching by layer: {name}", caption, curves(lines, "choices that flip")))
    for measure in ("rsa", "cka") if study.similarity else ():
        values = {frozenset(one.models): getattr(one, measure) for one in study.similarity}
        grid = [[1.0 if one == other else values[frozenset((one, other))] for other in names] for one in names]
        charts.append(
            Chart(f"Similarity: {_MEASURES[measure]}", "At each model's compared layer.", matrix(names, grid))
        )
    return render_page(
        "sections.html.j2",
        title="probe study",
        heading="Probe study",
        headline=list(_headline(study)),
        cautions=study.cautions,
        charts=charts,
        sections=_sections(study),
        seed=study.seed,
    )


def render_probe(study: ProbeStudy, format: str) -> str:
    if format == "json":
        return to_json({"schema_version": SCHEMA_VERSION, "benchlint": version(), **asdict(study)})
    if format == "html":
        return _page(study)
    if format != "text":
        raise AuditError(f"a probe study has no format {format!r}. Choose from: html, json, text.")
    head = "".join(f"{printable(line)}\n" for line in _headline(study))
    return head + tables([*_sections(study), Section("Cautions", (), (), study.cautions)])
