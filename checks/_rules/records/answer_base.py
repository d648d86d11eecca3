from collections import Counter
from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Finding, Inputs, count, digest, grouped, only
from checks._measures.findings import Findings


@dataclass(frozen=True)
class AnswerBase(Check):
    """Keys that count from another number than was declared, or from one that had to be guessed.

    ## What it finds
    A file whose keys contradict the profile's `answer_base` (error). Files of one benchmark that count differently,
    and keys that read equally well in two ways (warning). Keys that count from 1, or fit either base (note).

    ## Why it matters
    A key read one place off makes every score wrong, and nothing crashes.

    ## Limits
    The encoding is decided once for each file. Where no key is 0 and none equals the number of options, the data
    cannot tell, and 0 is assumed.

    ## Example
    Keys run from 1 to 4 on four options, and the profile says `answer_base = 0`.

    ## Use instead
    `answer_base = 1` under `[columns]` in a profile, or keys that count from 0.
    """

    id = "answer-base"
    family = "records"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        encodings = Counter(
            file.mapping["answer_encoding"] for file in benchmark.files if "answer_encoding" in file.mapping
        )
        if not encodings:
            return self.not_applicable("no file has keys to decode")
        guesses = Findings(self.id, benchmark)
        guesses.add_remarks(benchmark.remarks)
        refused = grouped((row for row in benchmark.rejected if row.check == self.id), lambda row: row.location.file)
        findings = [
            Finding(
                "error",
                f"{rows[0].message} Only the other base fits this file; {count(len(rows), 'row')} rejected.",
                rows[0].hint,
                digest(self.id, *sorted(row.content for row in rows)),
                only(row.subset for row in rows),
                tuple(row.item_id for row in rows if row.item_id),
                tuple(row.location for row in rows),
            )
            for rows in refused.values()
        ]
        examined = sum(bool(item.keys) for item in benchmark.items) + sum(map(len, refused.values()))
        summary = "; ".join(f"{name} in {count(files, 'file')}" for name, files in encodings.most_common())
        return self.result(examined, findings + guesses.done(fold_above=1), summary, {"encodings": dict(encodings)})
