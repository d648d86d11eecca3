"""Choosing among the drafts that passed, so that neither length nor wording gives the keys away."""

import math
from collections.abc import Sequence

from audit._jobs.draft.drafts import Draft, Rejection, as_benchmark, audited
from audit._profile import Profile
from checks._core import Finding, Inputs, digest

_CUE_CHECKS = "length-cue hedging-cue surface-cue"
_ABOVE_CHANCE = 0.02
"""What is left of a cue, which is under the size of a warning."""
_MOST_GIVEN_UP = 0.5


def choose(
    drafts: Sequence[Draft], wanted: int | None, profile: Profile, seed: int
) -> tuple[list[Draft], list[Rejection]]:
    kept, rejected = list(drafts), list[Rejection]()
    while found := _against_a_cue(kept, int(_MOST_GIVEN_UP * len(drafts)) - len(rejected), profile, seed):
        gone = {one.draft for one in found}
        kept, rejected = [draft for draft in kept if draft not in gone], [*rejected, *found]
    surplus = dict.fromkeys(_least_wanted(kept)[: max(0, len(kept) - wanted)] if wanted else ())
    rejected += [
        Rejection(draft, "surplus", f"it is sound, but only {wanted:,} items were asked for.") for draft in surplus
    ]
    return [draft for draft in kept if draft not in surplus], rejected


def _against_a_cue(drafts: Sequence[Draft], most: int, profile: Profile, seed: int) -> list[Rejection]:
    """Some of the drafts that the strongest cue solves. A cue that solves all cannot be weakened by choosing."""
    choice = [draft for draft in drafts if draft.distractors]
    if not choice:
        return []
    report = audited(as_benchmark(choice, profile), profile, Inputs(), _CUE_CHECKS)
    cues = [(result.check, one) for result in report.results for one in result.findings if one.size]
    cues = [(check, one) for check, one in cues if len(one.item_ids) < len(choice)]
    if not cues:
        return []
    check, strongest = max(cues, key=lambda cue: cue[1].size or 0)
    solved = set(strongest.item_ids)
    drawn = sorted((one for one in choice if one.id in solved), key=lambda one: digest(str(seed), one.id))
    reason = f"it adds to a cue: {strongest.message}"
    return [Rejection(draft, check, reason) for draft in drawn[: min(most, _to_remove(strongest))]]


def _to_remove(cue: Finding) -> int:
    """How many solved items must go for the cue's accuracy to fall to the target."""
    target = cue.evidence["chance"] + _ABOVE_CHANCE
    return math.ceil(float(cue.evidence["items"] * (cue.evidence["accuracy"] - target) / (1 - target)))


def _least_wanted(drafts: Sequence[Draft]) -> list[Draft]:
    """Those whose key is the longest option, as far as they exceed chance; then the latest."""
    choice = [draft for draft in drafts if draft.distractors]
    longest = [draft for draft in reversed(choice) if len(draft.answer) > max(map(len, draft.distractors))]
    excess = max(0, (4 * len(longest) - len(choice)) // 3)
    return list(dict.fromkeys([*longest[:excess], *reversed(drafts)]))
