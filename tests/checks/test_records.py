import audit
from tests.helpers import item, named, result, rows, severities, write


def test_every_row_is_an_item_or_rejected(tmp_path):
    lines = ['{"id": "x1", "question": "Cut', "[1, 2]", '{"id": "x3", "question": "q?", "question": "r?"}']
    path = write(
        tmp_path / "a.jsonl",
        [*rows(8), item(answer=4, id="x4"), item(question=" ", id="x5"), item(choices=["a", None], id="x6")],
    )
    write(path, path.read_text() + "\n".join(lines))
    found = result("invalid-record", path)
    assert (found.examined, found.metrics["rejected"], len(audit.load(path))) == (14, 6, 8)
    assert named(found) >= {"x1", "x3", "x4", "x5", "x6"}
    assert sorted(finding.locations[0].line for finding in found.findings) == list(range(9, 15))
    assert any("answer is 4, but 4 choices allow 0 to 3" in finding.message for finding in found.findings)


def test_one_cause_is_one_finding():
    found = result("invalid-record", rows(50) + [item(question="", id=f"x{at}") for at in range(200)])
    assert [len(finding.item_ids) for finding in found.findings] == [200]


def test_contradicted_base_is_one_finding(profile):
    shifted = [{**row, "answer": row["answer"] + 1} for row in rows(400)]
    report = audit.run(shifted, profile=profile("[columns]\nanswer_base = 0"))
    assert [finding.severity for finding in report.findings] == ["error"]
    assert len(named(report["answer-base"])) == 100
    assert audit.run(shifted, profile=profile("[columns]\nanswer_base = 1")).findings == ()


def test_keys_that_fit_either_base_count_from_zero_with_a_note():
    records = [item(answer=1), item("Which is an evergreen?", answer=2)]
    assert [one.answer for one in audit.load(records)] == [1, 2]
    assert severities(result("answer-base", records)) == ["note"]


def test_files_that_count_differently_are_a_warning(tmp_path):
    write(tmp_path / "test.jsonl", [{**row, "answer": row["answer"] + 1} for row in rows(8)])
    write(tmp_path / "dev.jsonl", [item(answer=1)])
    assert "warning" in severities(result("answer-base", tmp_path))


def test_duplicate_ids(tmp_path):
    write(tmp_path / "a.jsonl", [*rows(4), item(id="q0-1")])
    write(tmp_path / "b.jsonl", [item("What is the oldest?", id="q0-2")])
    found = result("duplicate-id", tmp_path)
    assert (named(found, "error"), named(found, "warning")) == ({"q0-1"}, {"q0-2"})
    assert result("duplicate-id", [item(id="a", lang="en"), item(id="a", lang="ru")]).status == "passed"
    assert result("duplicate-id", [item()]).status == "not_applicable"


def test_duplicate_options():
    records = [
        item(choices=["6", "8", " 6"], id="key"),
        item(choices=["a", "b", "b"], id="other"),
        item(choices=["TT", "Tt", "-1", "1"], id="fine"),
    ]
    found = result("duplicate-option", records)
    assert (named(found, "error"), named(found, "warning")) == ({"key"}, {"other"})
    assert severities(result("duplicate-option", [{"question": "Stay?", "option_1": "Yes", "option_2": "Yes"}])) == [
        "error"
    ]


def test_option_count(profile):
    records = [*rows(20), item(choices=["a", "b", "c"], id="x")]
    assert named(result("option-count", records), "note") == {"x"}
    assert named(result("option-count", records, profile=profile("[checks.option-count]\nexpected = 4")), "error") == {
        "x"
    }
