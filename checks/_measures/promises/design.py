"""The factors of an instrument, and their misspelt levels."""

import re
from collections import Counter
from collections.abc import Sequence

from checks._core import Benchmark


def factors_of(benchmark: Benchmark) -> tuple[str, ...]:
    """The declared factors, or else those detected on preference items."""
    if benchmark.design.factors:
        return benchmark.design.factors
    found = {name for item in benchmark.items if item.kind == "preference" for name in item.factors}
    if "facet" in found:
        found.discard("axis")  # Facets are nested in axes, not crossed with them.
    return tuple(name for name in ("domain", "modality", "facet", "axis") if name in found) if len(found) > 1 else ()


def nearest_level(level: str, known: Sequence[str]) -> str | None:
    """The known level of which this one looks like a misspelling. `grade 1` is none of `grade 2`."""
    from rapidfuzz.distance import OSA

    def plain(text: str) -> str:
        return re.sub(r"[\W_]+", "", text.casefold())

    for other in known:
        first, second = plain(level), plain(other)
        if (
            first
            and first == second
            and re.findall(r"-?\d[\d.]*|[+<>]", level) == re.findall(r"-?\d[\d.]*|[+<>]", other)
        ):
            return other
        same_digits = re.findall(r"\d+", first) == re.findall(r"\d+", second)
        if same_digits and len(second) >= 4 and 0 < OSA.distance(first, second) <= 1 + (len(second) >= 9):
            return other
    return None


def stray_levels(counts: Counter[str], declared: int | Sequence[str] | None) -> dict[str, str | None]:
    """Levels that do not belong, each with the level that was probably meant."""
    if declared is not None and not isinstance(declared, int):
        return {level: nearest_level(level, declared) for level in counts if level not in declared}
    ranked = sorted(counts, key=lambda level: (-counts[level], level))
    if declared is not None and len(ranked) <= declared:
        # A level that is missing must not be made up for by a misspelling of another.
        declared = None
    strays: dict[str, str | None] = {}
    if len(ranked) <= 200:
        for place, level in enumerate(ranked):
            commoner = [other for other in ranked[:place] if other not in strays]
            twin = next((other for other in commoner if other.strip().casefold() == level.strip().casefold()), None)
            if meant := twin or nearest_level(
                level, [other for other in commoner if counts[other] >= 3 * counts[level]]
            ):
                strays[level] = meant
    sound = [level for level in ranked if level not in strays]
    if declared is not None and len(sound) > declared and counts[sound[declared - 1]] > counts[sound[declared]]:
        strays |= {level: nearest_level(level, sound[:declared]) for level in sound[declared:]}
    return strays
