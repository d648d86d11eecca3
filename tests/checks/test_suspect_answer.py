import pytest

import audit
from benchmarks.suspects import panel, ranking
from tests.helpers import DATA, needs_data, result, rows, write

RECORDS = rows(8)


def votes(**wrong):
    """Five models that are right, except that the first so many choose D on the named rows."""
    return [
        {
            "model": f"m{model}",
            "item_id": row["id"],
            "choice": "D" if model < wrong.get(f"row{at}", 0) else "ABCD"[row["answer"]],
        }
        for at, row in enumerate(RECORDS)
        for model in range(5)
    ]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_most_suspect_first_with_the_votes(suffix, tmp_path):
    junk = [
        {"model": "m9", "item_id": name, "choice": choice}
        for name, choice in (("q0-0", ""), ("q0-1", "The"), ("q0-2", "Z"), ("other", "A"))
    ]
    found = result(
        "suspect-answer", RECORDS, responses=write(tmp_path / f"r{suffix}", votes(row0=4, row1=5, row2=2) + junk)
    )
    assert [finding.item_ids for finding in found.findings] == [("q0-1",), ("q0-0",)]
    assert found.findings[1].evidence["votes"] == {"m0": "D", "m1": "D", "m2": "D", "m3": "D", "m4": "A"}
    assert found.metrics["responses"] == {"valid": 40, "blank": 1, "junk": 2, "unmatched": 1, "ambiguous": 0}


def test_sound_keys_pass_and_unusable_responses_do_not(tmp_path):
    def status(responses):
        return result("suspect-answer", RECORDS, responses=write(tmp_path / "r.csv", responses)).status

    assert status(votes()) == "passed"
    assert status([{**row, "model": "one"} for row in votes(row0=5)]) == "inconclusive"
    assert status([{**row, "item_id": "x"} for row in votes()]) == "inconclusive"
    with pytest.raises(audit.AuditError, match="no column item_id, choice"):
        status([{"model": "m", "answer": "A"}])


def test_harness_logs_match_by_content(tmp_path):
    records = [{name: value for name, value in row.items() if name != "id"} for row in RECORDS]
    for model in "abc":
        samples = [
            {
                "doc_id": at,
                "doc": row,
                "arguments": {
                    f"gen_args_{place}": {"arg_0": "Q", "arg_1": f" {text}"}
                    for place, text in enumerate(row["choices"])
                },
                "filtered_resps": [
                    ["-2.5" if place == (row["answer"] if at else 2) else "-10.0", "False"] for place in range(4)
                ],
            }
            for at, row in enumerate(records)
        ]
        write(tmp_path / model / "samples_task_2026.jsonl", samples)
        write(tmp_path / model / "results_2026.json", {"results": {}})
    (finding,) = result("suspect-answer", records[::-1], responses=tmp_path).findings
    assert (finding.locations[0].row, finding.evidence["votes"]) == (8, dict.fromkeys("abc", "C"))


@needs_data
def test_half_of_the_top_hundred_are_known_faults():
    assert sum(label for *_, label in ranking(*panel(DATA), 0)[:100]) >= 50
