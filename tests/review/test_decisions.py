"""`fix --decisions`"""

import re
import shlex
import shutil

import pytest

import audit
from audit._samples import SAMPLES
from tests.helpers import command, item, rows, write
from tests.sheets import fill


def decided(data, decide, name="a", **options):
    sheet = data.parent / f"{name}.csv"
    audit.start_review(data, name, sheet, **options)
    merged = audit.merge_review(data, fill(sheet, decide))
    assert not merged.bad_rows
    return merged.log


def as_columns(row):
    return {
        "id": row["id"],
        "Q": row["question"],
        **dict(zip("ABCD", row["choices"], strict=True)),
        "answer": "ABCD"[row["answer"]],
    }


def as_arc(row):
    choices = [{"label": mark, "text": text} for mark, text in zip("ABCD", row["choices"], strict=True)]
    return {
        "id": row["id"],
        "question": {"stem": row["question"], "choices": choices},
        "answerKey": "ABCD"[row["answer"]],
    }


def with_key_text(row):
    return row | {"answer": row["choices"][row["answer"]]}


def with_distractors(row):
    others = {
        f"distractor{at}": text for at, text in enumerate(set(row["choices"]) - {row["choices"][row["answer"]]}, 1)
    }
    return {"id": row["id"], "question": row["question"], "correct_answer": row["choices"][row["answer"]], **others}


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("test.jsonl", dict),
        ("test.csv", as_columns),
        ("test.xlsx", as_columns),
        ("test.json", as_arc),
        ("test.parquet", with_key_text),
        ("test.tsv", with_distractors),
    ],
)
def test_edits_and_drops_keep_the_layout(tmp_path, name, shape):
    data = write(tmp_path / "data" / name, [shape(row) | {"note": "kept"} for row in rows(12)]).parent
    cells = {
        "q0-0": {"decision": "drop", "reason": "Dull."},
        "q0-1": {"decision": "edit", "question": "Which is new?", "C": "fresh", "answer": "C"},
    }
    fixed = audit.fix(data, tmp_path / "out", decisions=decided(data, lambda row: cells.get(row["id"], "accept")))
    old, new = ({one.id: one for one in audit.load(folder)} for folder in (data, tmp_path / "out"))
    assert set(old) - set(new) == {"q0-0"} and list(new["q0-1"].fields) == list(old["q0-1"].fields)
    assert (new["q0-1"].question, new["q0-1"].choices[new["q0-1"].answer]) == ("Which is new?", "fresh")
    assert '"reviewer": "a"' in fixed.log.as_json() and "Dull." in fixed.log.as_json()
    status = audit.review_status(tmp_path / "out")
    assert (status.reviewed, status.stale, status.pending) == (11, 0, 0)


def test_a_conflict_is_left(tmp_path):
    data = write(tmp_path / "data" / "test.jsonl", rows(8)).parent
    decided(data, lambda row: "drop" if row["id"] == "q0-0" else None)
    fixed = audit.fix(data, tmp_path / "out", decisions=decided(data, lambda row: "accept", "b"))
    assert len(audit.load(tmp_path / "out")) == 8 and "1 conflict" in " ".join(fixed.log.notes)


def test_one_of_two_copies_is_dropped(tmp_path):
    data = write(tmp_path / "data" / "test.jsonl", [*rows(8, by="x"), rows(1)[0] | {"by": "y"}]).parent
    log = decided(data, lambda row: "drop" if row["copy"] == "1 of 2" else "accept")
    audit.fix(data, in_place=True, decisions=log)
    audit.fix(data, in_place=True, decisions=log)
    assert [one.fields["by"] for one in audit.load(data) if one.id == "q0-0"] == ["y"]


def test_an_accept_waives_only_what_was_shown_and_only_with_a_reason(tmp_path):
    twice = [item(f"Which {name} is a tree?", ("oak", name, name, "rye"), id=name) for name in ("moss", "fern")]
    data = write(tmp_path / "data" / "test.jsonl", [*rows(8), *twice]).parent
    log = decided(data, lambda row: {"decision": "accept", "reason": "Meant." * (row["id"] == "moss")}, flagged=True)
    write(data / "benchlint.toml", "[checks.option-count]\nexpected = 5\n")
    report = audit.fix(data, tmp_path / "out", decisions=log).report
    assert [one.waiver for one in report["duplicate-option"].findings] == ["a: Meant.", None]
    assert not any(case.waiver for one in report["option-count"].findings for case in one.cases)


def test_hints_run_as_printed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLES / "heritage-draft", tmp_path / "my data")
    for source in ("my data", "sample:heritage-draft"):
        lines = {line for one in audit.run(source).findings for line in re.findall("`benchlint (.*?)`", one.hint)}
        assert lines
        for line in lines:
            done = command(*shlex.split(line))
            assert done.exit_code in (0, 1), done.output
            shutil.rmtree("fixed", ignore_errors=True)
