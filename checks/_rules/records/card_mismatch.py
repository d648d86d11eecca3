from collections.abc import Iterator
from dataclasses import dataclass

from checks._core import (
    Benchmark,
    Card,
    Check,
    CheckResult,
    Inputs,
    Location,
    Remark,
    Severity,
    column_key,
    count,
    grouped,
    listed,
    quote,
)
from checks._measures.findings import Findings
from checks._measures.promises.card_hash import is_outdated
from checks._measures.promises.card_headlines import contradicted
from checks._measures.promises.card_sizes import actual_sizes
from checks._text.comparable import data_hash


@dataclass(frozen=True)
class CardMismatch(Check):
    """A dataset card that disagrees with the data.

    ## What it finds
    A size in the YAML's `dataset_info`, or in a Markdown table of subsets or splits, that differs from the rows; a
    config whose files are missing; a subset that only the card or only the data has; an integrity section that was
    measured on other data (errors). A data file that no config names, and that was therefore not read; a headline
    count in prose that the data contradicts (warnings).

    ## Why it matters
    `load_dataset` refuses a split of the wrong size, and readers quote the table.

    ## Limits
    The card is the `README.md` in or above a folder given as the only SOURCE. A table counts if its first column is headed
    `subset`, `config`, `split` or the like, perhaps after row numbers. A size with no split may be that of `test`.
    In prose, a count is read if it is broken down by split, as in "1,587 items (test 1,552 · dev 35)", or if it is the
    first of the introduction and is said of the whole set. Nothing is read under a heading such as "Original sizes" or
    "Changelog".

    ## Example
    The card says `num_examples: 5`, and the file has 4 rows.

    ## Use instead
    `num_examples: 4`, which `benchlint card --write` puts there.
    """

    id = "card-mismatch"
    family = "records"
    repair = "`fix` corrects sizes and the integrity section, and leaves prose."

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        card = benchmark.card
        statements = (*card.configs, *card.headlines, *filter(None, [card.stamp])) if card else ()
        if card is None or not (examined := len(actual_sizes(benchmark)) + len(statements)):
            return self.not_applicable("no card states sizes or configs")
        findings, faults = Findings(self.id, benchmark), list(self._faults(benchmark, card))
        findings.add_remarks(faults)
        return self.result(
            examined,
            findings.done(),
            f"{len(faults):,} of {count(examined, 'statement')} wrong",
            {"wrong": len(faults)},
        )

    def _faults(self, benchmark: Benchmark, card: Card) -> Iterator[Remark]:
        def fault(
            rule: str,
            about: object,
            message: str,
            hint: str,
            place: Location,
            subset: str | None = None,
            severity: Severity = "error",
        ) -> Remark:
            return Remark(self.id, rule, severity, message, hint, place, subset=subset, content=repr(about))

        sizes, whole, gone = actual_sizes(benchmark), Location(card.path), {config for config, _ in card.unmatched}
        for config, pattern in card.unmatched:
            yield fault(
                "no-file",
                (config, pattern),
                f"config {config!r} names {pattern!r}, which matches no data file.",
                "Mend the path, or drop it.",
                whole,
                config,
            )
        for claim, actual in sizes.items():
            if claim.subset in gone:
                continue
            if actual is None:
                gone.add(str(claim.subset))
                yield fault(
                    "no-subset",
                    claim.subset,
                    f"the card lists {claim.subset!r}, which the data lacks.",
                    "Remove it from the card.",
                    claim.location,
                )
            elif actual != claim.size:
                what = " ".join(filter(None, [claim.subset, claim.split])) or "the whole set"
                about = (claim.subset, claim.split, claim.size, actual, claim.table is None)
                yield fault(
                    "size",
                    about,
                    f"the card gives {what} {claim.size:,} rows, but it has {actual:,}.",
                    "Run `benchlint card --write`.",
                    claim.location,
                    claim.subset,
                )
        for claims in grouped((claim for claim in sizes if claim.subset), lambda claim: claim.table).values():
            names = {column_key(claim.subset or "") for claim in claims}
            subsets = {item.subset for item in benchmark.items if item.subset}
            absent = sorted(subset for subset in subsets if column_key(subset) not in names)
            if 0 < len(absent) < len(subsets):
                yield fault(
                    "unlisted-subset",
                    (absent, claims[0].table is None),
                    f"these sizes leave out {listed(absent)}.",
                    "Add them to the card.",
                    claims[0].location,
                )
        if card.stamp and is_outdated(benchmark):
            message = f"the integrity figures are of the data hash {card.stamp.hashes[0]}, but the data's is {data_hash(benchmark)}."
            yield fault("hash", card.stamp.hashes, message, "Run `benchlint card --write`.", card.stamp.location)
        for headline, actual_size in contradicted(benchmark).items():
            message = f"the card says {quote(headline.text, 80)}, but the data has {actual_size}."
            yield fault("prose", headline.text, message, "Correct the sentence.", headline.location, severity="warning")
        for file in card.unlisted:
            message = "no config of the card names this file, so it was not audited and will not load."
            yield fault(
                "unlisted-file",
                file.removeprefix(card.path.removesuffix("README.md")),
                message,
                "Add it to `configs`, or remove it.",
                Location(file),
                severity="warning",
            )
