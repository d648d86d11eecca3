import json
import os
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest

import audit
from tests.helpers import ROOT, command, item, rows, vignettes, write
from tests.servers import hub


@pytest.fixture
def diff(tmp_path):
    def run(old, new, *flags, suffix="jsonl"):
        done = command(
            "diff",
            write(tmp_path / "old.jsonl", old),
            write(tmp_path / f"new.{suffix}", new),
            "--format",
            "json",
            *flags,
        )
        return {**json.loads(done.stdout), "exit": done.exit_code}

    return run


def kinds(found):
    return sorted(change["kind"] for change in found["changes"])


def without_ids(records):
    return [{name: value for name, value in record.items() if name != "id"} for record in records]


EDITS = {
    "options-reordered": lambda r: r.update(choices=r["choices"][::-1], answer=3 - r["answer"]),
    "answer-changed": lambda r: r.update(answer=(r["answer"] + 1) % 4),
    "answer-changed options-reordered": lambda r: r.update(choices=r["choices"][::-1]),
    "reworded": lambda r: r.update(question="Tell me: " + r["question"]),
    "options-changed": lambda r: r["choices"].__setitem__(r["answer"] - 1, "another"),
    "answer-changed options-changed": lambda r: r["choices"].__setitem__(r["answer"], "another"),
    "moved": lambda r: r.update(subset="other"),
}


@pytest.mark.parametrize("strip", [list, without_ids])
@pytest.mark.parametrize("expected", EDITS)
def test_each_edit_has_its_kind(diff, expected, strip):
    old = strip(rows(12, subset="main"))
    new = deepcopy(old)
    EDITS[expected](new[5])
    found = diff(old, new[::-1], suffix="csv")
    assert kinds(found) == expected.split()
    assert found["comparable"] == (expected in ("options-reordered", "moved"))


def test_ids_that_slid_are_not_trusted(diff):
    old = [{**record, "id": at} for at, record in enumerate(rows(12))]
    new = [{**record, "id": at} for at, record in enumerate([*old[1:], *rows(1, seed=9)])]
    assert kinds(diff(old, new)) == ["added", *["id-changed"] * 11, "removed"]


def test_a_translation_left_behind_and_findings(diff):
    english = rows(8, language="en")
    old = english + [
        {**r, "language": "ru", "question": f"Что такое {'я' * (at + 3)}?", "choices": [f"{c}ы" for c in "абвг"]}
        for at, r in enumerate(english)
    ]
    new = deepcopy(old)
    new[2]["question"] += " Say which."
    new[3]["choices"][0] = new[3]["choices"][1]
    found = diff(old, new, "--fail-on", "stale-translation")
    assert [entry["id"] for entry in found["stale_translations"]] == ["q0-2", "q0-3"] and found["exit"] == 1
    assert "duplicate-option" in [finding["check"] for finding in found["findings"]["gained"]]
    assert "duplicate-option" in [finding["check"] for finding in diff(new, old)["findings"]["lost"]]


def test_fail_on_and_release_notes():
    versions = [ROOT / "tests" / "cases" / f"version_{age}.jsonl" for age in ("old", "new")]
    assert command("diff", *versions).exit_code == 0
    assert command("diff", *versions, "--fail-on", "answer-changed").exit_code == 1
    assert command("diff", versions[0], versions[0], "--fail-on", "any").exit_code == 0
    assert "answer-changed" in command("diff", *versions, "--fail-on", "answer-chnged").stderr
    assert "### Answer-changed (1)" in command("diff", *versions, "--format", "markdown").stdout


@pytest.mark.parametrize(
    ("keyed", "order", "changed"),
    [
        ("Both A and B", (0, 2, 1, 3), True),
        ("Both A and B", (1, 0, 2, 3), False),
        ("All of the above", (0, 1, 3, 2), True),
        ("All of the above", (2, 1, 0, 3), False),
    ],
)
def test_a_key_that_refers_to_other_options_is_compared_by_what_it_means(diff, keyed, order, changed):
    old, choices = rows(8), ["oak", "elm", "ash", keyed]
    old[0].update(choices=choices, answer=3)
    new = [{**old[0], "choices": [choices[at] for at in order], "answer": order.index(3)}, *old[1:]]
    assert kinds(diff(old, new)) == ["answer-changed"] * changed + ["options-reordered"]


def test_a_key_that_moves_between_equal_options_is_a_change(diff):
    old = rows(8)
    old[0]["choices"][2] = old[0]["choices"][0]
    assert kinds(diff(old, [{**old[0], "answer": 2}, *old[1:]])) == ["options-reordered"]


def test_a_row_that_became_invalid_passes_no_gate(diff):
    old = rows(8)
    broken = [{**old[0], "answer": 9}, *old[1:]]
    assert diff(old, broken, "--fail-on", "answer-changed")["exit"] == 2
    assert not diff(old[1:], broken)["comparable"]
    assert diff(broken, broken, "--fail-on", "any")["exit"] == 0


def test_preference_items_change_by_slot_and_by_cell(diff):
    old = vignettes()
    first, second = (name for name in old[0] if name.lower().startswith("option"))
    assert not diff(old, [{**old[0], first: old[0][second], second: old[0][first]}, *old[1:]])["comparable"]
    (change,) = diff(old, [{**old[0], "modality": "judge"}, *old[1:]])["changes"]
    assert (change["kind"], change["old"], change["new"]) == ("moved", "free/actor", "free/judge")


def test_an_id_begins_no_heading_or_list_in_release_notes(tmp_path):
    old = rows(8)
    new = [*old, *({**record, "id": name} for record, name in zip(rows(2, seed=1), ("# big", "1. one"), strict=True))]
    notes = command("diff", write(tmp_path / "a.jsonl", old), write(tmp_path / "b.jsonl", new), "--format", "markdown")
    assert "- \\# big" in notes.stdout and "- 1\\. one" in notes.stdout


def test_across_hub_revisions(tmp_path):
    records = rows(8)
    write(tmp_path / "old" / "test.jsonl", records)
    records[2]["answer"] = 0
    write(tmp_path / "new" / "test.parquet", records)
    plain = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    with hub({"some/set": {"v1": tmp_path / "old", "main": tmp_path / "new"}}) as address:
        done = subprocess.run(
            [
                Path(sys.executable).with_name("benchlint"),
                "diff",
                "hf://datasets/some/set@v1",
                "hf://datasets/some/set",
                "--format",
                "json",
            ],
            env=plain | {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path / "home")},
            capture_output=True,
        )
    assert [(change["kind"], change["new_id"]) for change in json.loads(done.stdout)["changes"]] == [
        ("answer-changed", "q0-2")
    ]


def test_a_changed_column_is_named_with_its_question(tmp_path):
    old = rows(8, source_doc_id="doc-1", tags=["a"], checked=True, weight=2.0)
    new = [{**record, "note": "x"} for record in old]
    new[2]["source_doc_id"] = "doc-2"
    found = audit.diff(write(tmp_path / "a.jsonl", old), write(tmp_path / "b.csv", new), fail_on="metadata-changed")
    assert [(one.kind, one.column, one.before, one.after) for one in found.changes] == [
        ("metadata-changed", "source_doc_id", "doc-1", "doc-2")
    ]
    assert found.exit_code == 1 and found.comparability[0] and found.columns_added == ("note",)
    assert old[2]["question"] in audit.render(found, "markdown")


def test_another_picture_makes_scores_incomparable():
    assert not audit.diff(rows(8, image="a.png"), rows(8, image="b.png")).comparability[0]


@pytest.mark.parametrize("key", ["The first two", "1 and 2", "A + B", "A和B", "앞의 두 가지", "Первые два"])
def test_a_key_that_points_elsewhere_after_a_move_has_changed(key):
    old, new = (
        item(choices=("iron", "nickel", key, "zinc"), answer=2),
        item(choices=("zinc", "nickel", key, "iron"), answer=2),
    )
    assert audit.diff([old], [new]).counts["answer-changed"] == 1
