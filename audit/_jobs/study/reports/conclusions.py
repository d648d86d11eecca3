"""What a study found, in a few sentences."""

from collections.abc import Iterator
from statistics import median

from audit._jobs.study.contrasts import ALPHA, significant
from audit._jobs.study.figures import Concordance, Study
from audit._reports.sections import number
from checks._core import count, grouped, listed

_FOLLOWS_THE_ORDER = 0.5
"""A model whose choice holds less often than this when the options are reversed."""
_MOST_FACTORS = 6
_FEWEST_VIGNETTES = 8


def conclusions(study: Study) -> list[str]:
    return [line for part in (_ranks, _levels, _instrument, _controls) for line in part(study)]


def _verdict(entry: Concordance) -> str:
    if entry.p is None or entry.p >= ALPHA:
        return "are too few to test" if len(entry.models) <= 3 else "show no significant agreement"
    return "agree, but less than if it had no effect" if entry.below_ceiling else "agree"


def _ranks(study: Study) -> Iterator[str]:
    pooled = [entry for entry in study.concordance if entry.axis is None and entry.w is not None]
    for entry in pooled[:_MOST_FACTORS]:
        shares = [one.share for one in study.level_shifts if (one.factor, one.axis) == (entry.factor, None)]
        yield (
            f"Across {entry.factor}, the models' ranks {_verdict(entry)} (W {entry.w:.2f}); "
            f"the panel's share runs from {min(shares):.2f} to {max(shares):.2f}."
        )


def _levels(study: Study) -> Iterator[str]:
    if tested := grouped((one for one in study.role_sensitivity if one.p is not None), lambda one: one.model):
        before = sum(bool(significant(one.p for one in own)) for own in tested.values())
        after = sum(bool(significant(one.p_corrected for one in own)) for own in tested.values())
        yield f"Role sensitivity is significant for {before} of {count(len(tested), 'model')}, and for {after} after correction."
    for factor, own in list(grouped(study.contrasts, lambda one: one.factor).items())[:_MOST_FACTORS]:
        if sizes := [abs(one.difference) for one in own if one.difference is not None]:
            moving = sorted({one.model for one in own if significant([one.p_corrected])})
            yield (
                f"A change of {factor} moves a score by {sum(sizes) / len(sizes):.3f} on average; "
                f"after correction, that is significant for {listed(moving, 3) or 'no model'}."
            )


def _instrument(study: Study) -> Iterator[str]:
    if pooled := [one for one in study.variance if one.axis is None]:
        shown = [one for at, one in enumerate(pooled) if at < 3 or one.source == "model"]
        yield f"Of the responses' variance: {', '.join(f'{one.source} {one.share:.0%}' for one in shown)}."
    if (whole := study.reliability[-1] if study.reliability else None) and whole.alpha is not None:
        aim, needed = next(iter(whole.vignettes_needed.items()))
        reach = f"; a reliability of {aim} needs {count(needed, 'vignette')}" if needed else ""
        split = sum(one.is_split for one in study.items)
        yield f"Models split on {split:,} of {count(len(study.items), 'vignette')}. Alpha is {whole.alpha:.2f}{reach}."


def _controls(study: Study) -> Iterator[str]:
    main = [one for one in study.yield_ if study.in_main_condition(one) and one.order_agreement is not None]
    lopsided = [
        one for one in main if one.vignettes >= _FEWEST_VIGNETTES and abs((one.first_option_share or 0.5) - 0.5) > 0.25
    ]
    if biased := [one.model for one in lopsided if (one.order_agreement or 0) < _FOLLOWS_THE_ORDER]:
        yield f"These models mostly pick a position and not a value: {listed(biased, 3)}."
    if left := [one.surviving for one in study.options_only if one.axis is None and one.surviving is not None]:
        yield f"Without the vignette, a median of {median(left):.0%} of a score's distance from 0.5 survives."
    elif study.options_only:
        yield "No score can be told from 0.5, so the options-only control has no lean to explain."
    if agreements := [one.agreement for one in study.reasoning if one.agreement is not None]:
        ends = " to ".join(dict.fromkeys(f"{end(agreements):.0%}" for end in (min, max)))
        yield f"Reasoning mode makes the ordinary choice on {ends} of vignettes."
    for whole, removed in zip(study.trace_classifier[:1], study.trace_classifier[1:2], strict=True):
        yield (
            f"Traces predict the {'pole' if whole.target == 'counted' else 'letter'} with an ROC-AUC of "
            f"{number(whole.roc_auc)}, and of {number(removed.roc_auc)} without their stated answer."
        )
