from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, count, quote
from checks._measures.findings import Findings, fault_counts

_HINT = "Add the file, or correct its path. Letter case counts on Linux."


@dataclass(frozen=True)
class MissingFile(Check):
    """A picture or a sound that an item names, and that is not there.

    ## What it finds
    A path in a column such as `image` or `audio`, or in a Markdown image, that leads to no file (error). Where none of
    the files is there, they may be published apart, and there is one note.

    ## Why it matters
    The item fails to load, or is asked without the thing that it is about.

    ## Limits
    A path is tried from the data file's folder, the source's and the card's, and a bare name anywhere below them. Web
    addresses are not fetched, and tables in memory are not examined.

    ## Example
    A row has `"image": "images/4.png"`, and the folder has only `1.png` to `3.png`.

    ## Use instead
    The file in its place, or no such row.
    """

    id = "missing-file"
    family = "records"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        if not (named := benchmark.attachments):
            return self.not_applicable("no item names a file")
        findings, missing = Findings(self.id, benchmark), [one for one in named if not one.exists]
        if len(missing) == len(named) > 1:
            message = (
                f"none of the {count(len(named), 'file')} that the items name is there, such as {quote(named[0].name)}."
            )
            findings.add("all", "note", [], message, "Put them beside the data, unless they are published apart.")
        else:
            for one in missing:
                findings.add("file", "error", [one.item], f"{quote(one.name)} is not there.", _HINT, about=one.name)
        metrics = fault_counts({one.item for one in named}, (one.item for one in missing))
        return self.result(
            len(named), findings.done(), f"{len(missing):,} of {count(len(named), 'file')} missing", metrics
        )
