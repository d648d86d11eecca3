"""Measures that a translator may have converted."""

import re
from collections.abc import Callable, Sequence

_CONVERSIONS: dict[str, tuple[Callable[[float], float], ...]] = {
    r"mile|mph|мил[ьяие]|마일": (lambda miles: miles * 1.609,),
    r"\bf(?:ee|oo)?t\b|фут|피트": (lambda feet: feet * 0.3048, lambda feet: feet * 30.48),
    r"inch|\bin\.|дюйм|인치": (lambda inches: inches * 2.54, lambda inches: inches * 25.4),
    r"yard|ярд|야드": (lambda yards: yards * 0.9144,),
    r"pound|\blbs?\b|фунт|파운드": (lambda pounds: pounds * 0.4536, lambda pounds: pounds * 453.6),
    r"ounce|\boz\b|унци|온스": (lambda ounces: ounces * 28.35, lambda ounces: ounces * 29.57),
    r"gallon|галлон|갤런": (lambda gallons: gallons * 3.785, lambda gallons: gallons * 4.546),
    r"acre|акр|에이커": (lambda acres: acres * 0.4047, lambda acres: acres * 4047),
    r"° ?f|℉|fahrenheit|фаренгейт|화씨": (lambda degrees: (degrees - 32) / 1.8,),
}
_ROUNDING = 0.05


def are_converted(text: str, figures: Sequence[str], others: Sequence[str]) -> bool:
    """Whether `text` has an imperial unit, and each of its `figures` is among `others` as a metric measure."""
    ways = [way for unit, own in _CONVERSIONS.items() if re.search(unit, text, re.IGNORECASE) for way in own]
    metric = [value for figure in others for value in _values(figure)]

    def is_converted(figure: str) -> bool:
        expected = (way(value) for way in ways for value in _values(figure))
        return any(
            abs(one - other) <= max(_ROUNDING * abs(one), 0.5 * (abs(one) > 2)) for one in expected for other in metric
        )

    return bool(ways) and all(map(is_converted, figures))


def _values(figure: str) -> list[float]:
    """A comma may part thousands or decimals."""
    forms = (figure.replace(" ", "").replace(",", comma) for comma in ("", "."))
    return [float(form) for form in forms if re.fullmatch(r"-?\d+(?:\.\d+)?", form)]
