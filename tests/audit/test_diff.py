import json
from copy import deepcopy

import pytest

from tests.helpers import ROOT, command, rows, write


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
