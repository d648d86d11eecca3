import re
from collections.abc import Iterator
from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, Item, count, grouped, letter, quote
from checks._measures.findings import Findings, fault_counts

# What pandas.read_csv takes for a missing value by default; the CSV loader of datasets follows it.
_NULLS = frozenset("None NA N/A n/a NULL null NaN nan -NaN -nan <NA> #NA 1.#IND -1.#IND 1.#QNAN -1.#QNAN".split())
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?Z?)?")
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
_PADDED = re.compile(r"[-+]?0\d.*|\+.*")


@dataclass(frozen=True)
class FragileValue(Check):
    """Values that are right here, and that common readers destroy.

    ## What it finds
    A question, option or answer such as `None` or `NA`, which pandas reads as missing. A column that holds only
    dates, which the JSON loader of `datasets` turns into timestamps. A column of numbers with leading zeros. All
    are warnings, or notes in a column that is not scored.

    ## Why it matters
    Your users' copy then differs from yours, and nobody is told.

    ## Limits
    It reports these in every format, since files get converted. Parquet, which `benchlint export` writes, keeps
    them all.

    ## Example
    "How many wheels has a sledge?" with the option `None`.

    ## Use instead
    Words that no reader takes for a gap, such as `No wheels`, or a format with types, such as JSON Lines.
    """

    id = "fragile-value"
    family = "text"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        findings, faulty = Findings(self.id, benchmark), []
        for item in benchmark.items:
            if value := next(iter(sorted(_NULLS.intersection((item.question, *item.choices, *item.answers)))), None):
                faulty.append(item)
                hint = "Reword it, publish Parquet, or tell users to read with keep_default_na=False."
                findings.add("null", "warning", [item], f"pandas reads {quote(value)} as a missing value.", hint)
        for items in grouped(benchmark.items, lambda item: item.location.file).values():
            for name, values, scored in _columns(items):
                if fate := _fate(values):
                    faulty += items if scored else []
                    findings.add(
                        "column",
                        "warning" if scored else "note",
                        items,
                        f"{name} {fate}.",
                        "Publish Parquet; `benchlint export` writes it.",
                        about=name,
                    )
        return self.result(
            len(benchmark.items),
            findings.done(),
            f"{count(len(set(faulty)), 'item')} at risk",
            fault_counts(benchmark.items, faulty),
        )


def _columns(items: list[Item]) -> Iterator[tuple[str, list[str], bool]]:
    """Each column's name and values, and whether it is scored."""
    yield "the answer column", [answer for item in items for answer in item.answers], True
    if len(items) > 2:
        for place in range(len(items[0].choices)):
            if _fate(values := [item.choices[place] for item in items if place < len(item.choices)]):
                yield f"the column of option {letter(place)}", values, True
                break
        first = items[0]
        for name, value in first.fields.items():
            if isinstance(value, str) and value not in (*first.choices, *first.answers) and _ISO_DATE.fullmatch(value):
                yield f"the column {name!r}", [str(item.fields[name]) for item in items if item.fields.get(name)], False


def _fate(values: list[str]) -> str | None:
    if values and all(map(_ISO_DATE.fullmatch, values)):
        return f"holds only dates, so datasets turns {quote(min(values))} into a timestamp"
    if all(map(_NUMBER.fullmatch, values)) and (padded := min(filter(_PADDED.fullmatch, values), default=None)):
        return f"holds only numbers, so a CSV reader drops the start of {quote(padded)}"
    return None
