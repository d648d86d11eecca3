"""Each command as a function, and what notebooks use."""

import datasets
import pandas as pd
import pytest

import audit
from tests.helpers import Scripted, command, item, named, result, rows

FAULTY = [*rows(8), {**rows(8)[2], "id": "copy"}, item(choices="abbc", id="twice"), item(answer=9, id="bad")]


def test_a_release_from_python(tmp_path):
    fixed = audit.fix("sample:heritage-draft", tmp_path / "v2")
    assert isinstance(fixed, audit.FixResult) and fixed.report.ok and fixed.exit_code == 0
    assert sum(fixed.log.counts.values()) == len(fixed.log.changes) > 0
    changes = audit.diff("sample:heritage-draft", fixed.out, fail_on="removed")
    assert changes.counts["removed"] == 122 - len(fixed.report.benchmark) > 0 and changes.exit_code == 1
    assert (
        audit.render(changes, "json") == command("diff", "sample:heritage-draft", fixed.out, "--format", "json").stdout
    )
    card = audit.card(fixed.out, write=True)
    assert card.changed and card.path.read_text() == card.text and not audit.card(fixed.out).changed
    exported = audit.export(fixed.out, tmp_path / "hub")
    assert exported.manifest.items == len(audit.load(exported.out)) == len(fixed.report.benchmark)
    assert audit.init(fixed.out).path == fixed.out / "benchlint.toml"


def test_a_refused_export_raises_with_its_report(tmp_path):
    with pytest.raises(audit.AuditError, match="did not pass") as caught:
        audit.export("sample:heritage-draft", tmp_path / "hub")
    assert caught.value.report.exit_code == 1 and not list(tmp_path.iterdir())


def test_commands_that_write_files_refuse_a_table_in_memory(tmp_path):
    with pytest.raises(audit.AuditError, match="works on files"):
        audit.fix(rows(8), tmp_path / "out")


def test_run_writes_reports_and_a_baseline(tmp_path):
    report = audit.run(FAULTY, write_baseline=tmp_path / "known.json", reports=tmp_path / "r.md")
    assert report.ok and "PASSED" in (tmp_path / "r.md").read_text() and "Wrote 3 findings" in report.notices[0]
    assert audit.run(FAULTY, baseline=tmp_path / "known.json").ok and not audit.run(FAULTY).ok


def test_a_study_with_a_model_of_ones_own(tmp_path):
    done = audit.run_study("sample:gyroval", Scripted(lambda _: "A"), tmp_path / "r.csv", runs=1, languages="en")
    assert (done.asked, done.exit_code, done.yields[0].first_option_share) == (64, 0, 1)
    from_file, from_frame = audit.analyze_study(done.out), audit.analyze_study(pd.read_csv(done.out))
    assert from_file == from_frame and pd.DataFrame(from_file.scores)["score"].tolist() == [0.5] * 3


def test_items_and_findings_as_data_frames():
    report = audit.run([*FAULTY, *({**row, "answer": 7} for row in rows(30, seed=1))])
    items, findings = report.benchmark.to_pandas(), report.to_pandas()
    assert items.loc[9, ["id", "choices", "keys", "row"]].tolist() == ["twice", tuple("abbc"), (0,), 10]
    assert findings.groupby("check").size().to_dict() == {
        "duplicate-item": 1,
        "duplicate-option": 1,
        "invalid-record": 31,
    }
    assert findings.loc[findings["check"] == "duplicate-option", "row"].tolist() == [10]
    assert "check" in audit.run("sample:heritage", select="duplicate-item").to_pandas().columns


def test_a_notebook_shows_text_as_text():
    report = audit.run([item("<script>x</script>?", ("<b>", "<b>", "c"))])
    for shown in (report._repr_html_(), report.benchmark._repr_html_()):
        assert "&lt;b&gt;" in shown and "<script>" not in shown
    assert "duplicate-option" in report._repr_html_()


@pytest.mark.parametrize("make", [datasets.Dataset.from_list, pd.DataFrame, list])
def test_dropping_flagged_rows(make):
    table = make(FAULTY)
    report = audit.run(table)

    def gone(**options):
        kept = audit.drop_flagged(table, report, **options)
        assert type(kept) is type(table)
        return {row["id"] for row in FAULTY} - set(pd.DataFrame(kept)["id"])

    assert gone() == {"copy", "bad"}
    assert gone(severity="warning") == {"copy", "bad", "twice"}
    assert gone(checks="duplicates") == {"copy"}
    with pytest.raises(audit.AuditError, match="other rows"):
        audit.drop_flagged(make(FAULTY[::-1]), report)


def test_a_leak_is_dropped_from_dev_and_a_statistic_drops_nothing():
    test = [{**row, "answer": 0} for row in rows(60)]
    splits = datasets.DatasetDict(dev=datasets.Dataset.from_list(test[:1]), test=datasets.Dataset.from_list(test))
    report = audit.run(splits)
    assert report["position-imbalance"].findings
    assert audit.drop_flagged(splits, report).num_rows == {"dev": 0, "test": 60}


@pytest.mark.parametrize("make", [datasets.Dataset.from_list, pd.DataFrame, list])
def test_documents_and_responses_in_memory(make):
    asked = [{"id": name, "question": f"Who built {name}?", "answer": "Ola", "doc_id": name} for name in "ab"]
    texts = {"a": "Ola built it.", "b": "Ben built it."}
    for documents in (texts, make([{"id": name, "text": text} for name, text in texts.items()])):
        assert named(result("ungrounded-answer", asked, documents=documents)) == {"b"}
    votes = make([{"model": name, "item_id": "q0-0", "choice": "C"} for name in "xyz"])
    assert named(result("suspect-answer", rows(4), responses=votes)) == {"q0-0"}
