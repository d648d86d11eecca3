from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, Item, count, grouped, listed
from checks._measures.findings import Findings, by_subset


@dataclass(frozen=True)
class DuplicateId(Check):
    """One id on several items.

    ## What it finds
    An id that repeats within a file and language (error), or across files in one language (warning). Numbers that
    start again in each subset or split are a note.

    ## Why it matters
    Results joined on the id land on the wrong item.

    ## Limits
    An id shared between languages pairs a translation and is no fault. Files without ids are not examined.

    ## Example
    Two rows of `test.jsonl` with `"id": "q7"`.

    ## Use instead
    `"id": "q7"` and `"id": "q8"`.
    """

    id = "duplicate-id"
    family = "records"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        # A row that a card lists under two splits is one row.
        rows = grouped((item for item in benchmark.items if item.own_id), lambda item: (item.location, item.language))
        items = [item for same in rows.values() for item in same if item.split == same[0].split]
        if not items:
            return self.not_applicable("the items have no id column")
        findings = Findings(self.id, benchmark)
        repeated, restarting = _repeated(items), 0
        for group in repeated:
            name, files = group[0].id, grouped(group, lambda item: item.location.file)
            for twins in files.values():
                if len(twins) > 1:
                    message = f"id {name!r} is on {len(twins)} items of one file."
                    findings.add("within-file", "error", twins, message, "Give each item its own id.", about=name)
            if len(files) > 1:
                message = f"id {name!r} recurs in {listed([file.rsplit('/', 1)[-1] for file in files], 3)}."
                hint = "Prefix ids with their subset and split, so that results can be joined on them."
                if name.isdecimal() and len({(item.subset, item.split) for item in group}) == len(files):
                    restarting += 1
                else:
                    findings.add("across-files", "warning", group, message, hint, about=name)
        if restarting:
            message = f"the ids are numbers that start again in each subset or split; {restarting:,} recur."
            findings.add("restarting", "note", [], message, "Join results on subset and split too.")
        metrics = {
            "repeated": len(repeated),
            "subsets": by_subset(items, lambda part: {"repeated": len(_repeated(part))}),
        }
        return self.result(len(items), findings.done(), f"{count(len(repeated), 'id')} repeated", metrics)


def _repeated(items: list[Item]) -> list[list[Item]]:
    return [group for group in grouped(items, lambda item: (item.language, item.id)).values() if len(group) > 1]
