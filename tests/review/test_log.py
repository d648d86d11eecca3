"""Packets, the log and the status."""

import json
import random
import shutil

import krippendorff
import numpy as np
import openpyxl
import pytest

import audit
from checks._stats.agreement import nominal_alpha
from tests.helpers import Scripted, command, item, named, read_jsonl, result, rows, write
from tests.sheets import fill, read_rows, through_libreoffice


@pytest.fixture
def data(tmp_path):
    return write(tmp_path / "data" / "test.jsonl", rows(12)).parent


def reviewed(data, name, decide=lambda row: "accept", **options):
    sheet = data.parent / f"{name}-{len(list(data.parent.iterdir()))}.csv"
    audit.start_review(data, name, sheet, **options)
    return audit.merge_review(data, fill(sheet, decide))


def test_merging_twice_changes_nothing(data):
    reviewed(data, "a")
    log = data / "benchlint-review.jsonl"
    before = log.read_bytes()
    again = audit.merge_review(data, *data.parent.glob("*.csv"))
    assert (again.added, again.known, log.read_bytes()) == (0, 12, before)
    assert {"schema_version", "reviewer", "pass", "time", "decision", "reason", "item"} <= set(read_jsonl(log)[0])
    assert len(audit.load(data)) == 12 and audit.run(data).ok


def test_an_old_file_does_not_undo_a_newer_one(data):
    reviewed(data, "a")
    (old,) = data.parent.glob("*.csv")
    reviewed(data, "a", lambda row: "drop", again=True)
    assert audit.merge_review(data, old).added == 0 and audit.review_status(data).pending == 12


def test_decisions_survive_reordering_and_go_stale_on_an_edit(data):
    reviewed(data, "a")
    records = rows(12)[::-1]
    for record in records:
        record["choices"].reverse()
        record["answer"] = 3 - record["answer"]
    records[0]["question"] += " Now?"
    records[1]["answer"] = (records[1]["answer"] + 1) % 4
    write(data / "test.jsonl", records)
    status = audit.review_status(data)
    assert (status.items, status.reviewed, status.stale) == (12, 10, 2)
    audit.start_review(data, "a", data.parent / "next.csv")
    assert [row["id"] for row in read_rows(data.parent / "next.csv")] == ["q0-11", "q0-10"]


def test_bad_rows_are_named_and_the_rest_is_kept(data):
    cells = {
        "q0-0": {"decision": "perhaps"},
        "q0-1": {"decision": "edit"},
        "q0-2": {"decision": "edit", "answer": "F"},
        "q0-3": {"decision": "accept", "question": "Changed?"},
        "q0-4": {"decision": "accept", "item": "7"},
        "q0-5": {"reason": "Hm."},
        "q0-6": {"decision": " Accept "},
    }
    merged = reviewed(data, "a", lambda row: cells.get(row["id"], "accept"))
    assert (merged.added, merged.exit_code) == (6, 1)
    causes = [
        "must be one of",
        "nothing was changed",
        "not the letter",
        "cells were changed",
        "no content key",
        "no decision",
    ]
    for line, (cause, said) in enumerate(zip(causes, merged.bad_rows, strict=True), 2):
        assert cause in said and f".csv:{line}" in said


def test_shares_cover_everything_and_overlap_as_asked(tmp_path):
    source = write(tmp_path / "data" / "test.jsonl", rows(100))
    shares = []
    for at in (1, 2, 3):
        audit.start_review(source, "a", tmp_path / f"{at}.csv", share=f"{at}/3", overlap=0.1)
        shares.append({row["id"] for row in read_rows(tmp_path / f"{at}.csv")})
    assert list(map(len, shares)) == [40] * 3 and len(set.union(*shares)) == 100
    assert len(set.intersection(*shares)) == 10


def test_status_by_pass_and_a_conflict_that_a_later_pass_settles(data):
    reviewed(data, "a", lambda row: "drop" if row["id"] in ("q0-0", "q0-1") else "accept")
    reviewed(data, "b", lambda row: "drop" if row["id"] == "q0-0" else "accept")
    status = json.loads(command("review", "status", data, "--format", "json").stdout)
    expected = krippendorff.alpha([[1, 1] + [0] * 10, [1] + [0] * 11], level_of_measurement="nominal")
    assert status["conflicts"] == ["q0-1"] and status["agreement"] == pytest.approx(expected)
    assert reviewed(data, "c", pass_name="final", conflicts=True).added == 1
    status = audit.review_status(data)
    assert not status.conflicts and [one.reviewed for one in status.passes] == [12, 1]
    assert "final" in audit.render(status)


@pytest.mark.parametrize("seed", range(20))
def test_alpha_equals_an_independent_one(seed):
    rng = random.Random(seed)
    table = [[rng.choice([0, 0, 1, 2, np.nan]) for _ in range(30)] for _ in range(rng.randint(2, 5))]
    units = [[value for value in unit if value is not np.nan] for unit in zip(*table, strict=True)]
    assert nominal_alpha(units) == pytest.approx(krippendorff.alpha(table, level_of_measurement="nominal"))


def test_alpha_is_undefined_without_pairs_or_variety():
    assert nominal_alpha([["a"], ["b"]]) is None and nominal_alpha([["a", "a"]]) is None


def test_a_profile_gates_the_release_and_the_card_reports(data):
    write(data / "benchlint.toml", "[checks.unreviewed-item]\nreviewers = 2\n")
    reviewed(data, "a")
    assert audit.run(data).exit_code == 1
    reviewed(data, "b", lambda row: {"q0-0": "unsure", "q0-1": "drop"}.get(row["id"], "accept"))
    assert named(result("unreviewed-item", data)) == {"q0-0", "q0-1"}
    reviewed(data, "c", pass_name="final", conflicts=True)
    assert audit.run(data).ok and "Krippendorff" in audit.card(data).text


def test_a_log_with_conflict_markers_is_named(data):
    write(data / "benchlint-review.jsonl", "<<<<<<< HEAD\n")
    done = command("review", "status", data)
    assert done.exit_code == 2 and "keep both sides" in done.stderr and audit.run(data).ok


def rubric(prompt):
    broken = {
        "mammal": "one_right_answer",
        "Italy": "one_right_answer",
        "the report": "self_contained",
        "It is mercury": "no_cue",
        rows(1)[0]["question"]: "clear",
    }
    rules = ("one_right_answer", "self_contained", "clear", "plausible_distractors", "no_cue")
    verdicts = dict.fromkeys(rules, True) | {rule: False for sign, rule in broken.items() if sign in prompt}
    return f"```json\n{json.dumps({'reason': 'Read it.', **verdicts})}\n```"


@pytest.mark.parametrize("form", ["csv", "xlsx", "html"])
def test_a_models_pass_never_counts_as_a_persons(data, form):
    packet = audit.start_review(data, "a", data.parent / f"model.{form}", model=Scripted(rubric))
    assert audit.merge_review(data, packet.out).added == 12
    log, status = read_jsonl(data / "benchlint-review.jsonl"), audit.review_status(data)
    assert (log[0]["decision"], log[0]["reason"], log[1]["decision"]) == ("unsure", "clear: Read it.", "accept")
    assert (status.reviewed, status.reviewed_by_model, status.agreement) == (0, 12, None)
    assert len(named(result("unreviewed-item", data))) == 12


def test_a_model_that_accepts_everything_writes_nothing(data):
    with pytest.raises(audit.AuditError, match="4 of 8 controls"):
        audit.start_review(data, "a", data.parent / "model.csv", model=Scripted(lambda prompt: rubric("")))
    assert not (data.parent / "model.csv").exists()


FRAGILE = [
    item("Which is a half?", ("1/2", "007", "1e5", "3-4"), id="007"),
    item("=1+1", ("=SUM(1,2)", "-5", "+3", "@x"), id="1/2"),
    item("다음 중 옳은 것은?\n둘째 줄", ("1월 2일", "TRUE", "0.50", "'т'"), id="c"),
]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice on PATH")
@pytest.mark.parametrize(("sent", "back"), [("xlsx", "xlsx"), ("xlsx", "csv"), ("csv", "csv"), ("csv", "xlsx")])
def test_a_round_trip_through_libreoffice(tmp_path, sent, back):
    data, sheet = write(tmp_path / "data" / "test.jsonl", FRAGILE).parent, tmp_path / f"sheet.{sent}"
    audit.start_review(data, "a", sheet)
    if sent == "csv":
        fill(sheet, lambda row: {"decision": "edit", "question": f"{row['question']} So?"})
    else:
        book = openpyxl.load_workbook(sheet)
        heads = [cell.value for cell in book.active[1]]
        assert "accept,edit,drop,unsure" in book.active.data_validations.dataValidation[0].formula1
        for row in book.active.iter_rows(min_row=2):
            question = row[heads.index("question")]
            row[heads.index("decision")].value, question.value = "edit", f"{question.value} So?"
            question.data_type = "s"
        book.save(sheet)
    merged = audit.merge_review(data, through_libreoffice(sheet, back))
    assert (merged.added, merged.bad_rows) == (3, [])
    edits = [(one["id"], one["edit"]["question"], one["edit"]["choices"]) for one in read_jsonl(merged.log)]
    assert edits == [(row["id"], f"{row['question']} So?", row["choices"]) for row in FRAGILE]


def test_a_sheet_comes_back_sorted_filtered_and_titled(data):
    audit.start_review(data, "a", data.parent / "a.csv")
    back = [
        {name.upper(): value for name, value in reversed(row.items())}
        for row in read_rows(fill(data.parent / "a.csv", lambda row: "accept"))
    ]
    path = write(data.parent / "back.tsv", back[:4:-1])
    write(path, f"My review\n\n{path.read_text()}")
    assert audit.merge_review(data, path).added == 7


def test_a_sheet_that_exists_is_not_overwritten(data):
    done = command("review", "start", data, "--reviewer", "a", "--out", write(data.parent / "a.csv", "work"))
    assert done.exit_code == 2 and (data.parent / "a.csv").read_text() == "work"


@pytest.mark.parametrize(
    ("original", "cell", "logged"),
    [
        ("1/2", "2-Jan", "1/2"),
        ("007", "7", "007"),
        ("1/2", "2026-01-05", "2026-01-05"),
        ("1/2/2020", "2/1/2020", "2/1/2020"),
    ],
)
def test_only_a_conversion_is_put_back(tmp_path, original, cell, logged):
    data = write(tmp_path / "data" / "test.jsonl", [item(choices=(original, "x", "y"))]).parent
    merged = reviewed(data, "a", lambda row: {"decision": "edit", "question": "Which now?", "A": cell})
    assert read_jsonl(merged.log)[0]["edit"]["choices"][0] == logged and bool(merged.restored) == (logged != cell)


def test_letters_that_a_code_page_lost_are_refused(tmp_path):
    data = write(tmp_path / "data" / "test.jsonl", [item(choices=("Толстой", "Chekhov"))]).parent
    assert "CSV UTF-8" in reviewed(data, "a", lambda row: {"decision": "edit", "A": "???????"}).bad_rows[0]


def test_another_benchmarks_sheet_is_refused(data):
    reviewed(data, "a")
    with pytest.raises(audit.AuditError, match="another benchmark"):
        audit.merge_review(write(data.parent / "other" / "test.jsonl", rows(6, seed=1)), *data.parent.glob("*.csv"))
