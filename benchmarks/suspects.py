"""How many of suspect-answer's top 100 carry the MMLU-Redux authors' fault label.

Usage: python -m benchmarks.suspects DATA
"""

import sys
from dataclasses import replace
from pathlib import Path

import audit
from checks import Benchmark
from checks._core import Inputs, Response
from checks._rules.provenance.suspect_answer import SuspectAnswer

WEIGHTS = (0, 0.1, 0.2, 0.3, 0.5)


def panel(data: Path) -> tuple[Benchmark, list[Response]]:
    """The file lists its 57 subjects one after another, 100 items each, and its 14 models after `error_type`."""
    items = [
        replace(item, id=str(row), subset=f"subject {row // 100}")
        for row, item in enumerate(audit.load(data / "mmlu_responses"))
    ]
    models = list(items[0].fields)[4:18]
    return Benchmark(tuple(items)), [Response(model, item.id, item.fields[model]) for item in items for model in models]


def ranking(benchmark: Benchmark, responses: list[Response], weight: float) -> list[tuple[float, int, bool]]:
    """Each suspect's score, subject and label, most suspect first."""
    findings = SuspectAnswer(subset_weight=weight).run(benchmark, Inputs(responses=responses)).findings
    rows = [(finding.evidence["score"], int(finding.item_ids[0])) for finding in findings]
    return [(score, row // 100, benchmark.items[row].fields["error_type"] != "ok") for score, row in rows]


def main() -> None:
    benchmark, responses = panel(Path(sys.argv[1]))
    ranked = {weight: ranking(benchmark, responses, weight) for weight in WEIGHTS}
    held_out = 0
    for fold in (0, 1):
        halves = {
            weight: [[label for _, subject, label in rows if subject % 2 == side][:50] for side in (1 - fold, fold)]
            for weight, rows in ranked.items()
        }
        chosen = max(WEIGHTS, key=lambda weight: sum(halves[weight][0]))
        held_out += sum(halves[chosen][1])
    print(f"weight chosen on the other half of the subjects, top 50 of each half: {held_out} of 100")
    for weight in (0, SuspectAnswer.subset_weight):
        print(
            f"all subjects, subset_weight {weight}: {sum(label for *_, label in ranked[weight][:100])} of the top 100; {len(ranked[weight])} suspects"
        )


if __name__ == "__main__":
    main()
