import pytest

import audit
from tests.helpers import Scripted, command, player, rows, shown_options, write

CARD = (
    "\ufeff---\r\nversion: 1.10 # kept\r\nlanguage: [no]\r\n---\r\n# Title  \r\n\r\n"
    "| subset | test | topic |\r\n|---|--:|---|\r\n| `alpha` | 99 | 99 things |\r\n| `beta` | 8 | others |\r\n"
)


def folder(tmp_path, card=CARD):
    write(tmp_path / "alpha" / "test.jsonl", rows(12))
    write(tmp_path / "beta" / "test.jsonl", rows(8, seed=1))
    return write(tmp_path / "README.md", card.encode())


def test_write_changes_only_sizes_and_the_section(tmp_path):
    path = folder(tmp_path)
    assert "| 12 |" in command("card", tmp_path).stdout and path.read_bytes() == CARD.encode()
    assert command("card", tmp_path, "--write").exit_code == 0
    first = path.read_bytes().decode()
    assert first.startswith(CARD.replace("| 99 |", "| 12 |")) and "data hash" in first
    assert command("check", tmp_path, "--select", "card-mismatch").exit_code == 0
    write(path, (first + "After the section.\r\n").encode())
    assert "up to date" in command("card", tmp_path, "--write").stdout
    write(tmp_path / "beta" / "test.jsonl", rows(8, seed=2))
    command("card", tmp_path, "--write")
    second = path.read_bytes().decode()
    assert second.count("## Integrity") == 1 and second.endswith("After the section.\r\n")
    assert not second.startswith(first)


def test_broken_markers_leave_the_card_alone(tmp_path):
    path = folder(tmp_path, card := CARD + "<!-- benchlint:start -->\r\nMy own text.\r\n")
    assert command("card", tmp_path, "--write").exit_code == 2
    assert path.read_bytes() == card.encode()


def test_a_sample_is_never_written():
    assert command("card", "sample:heritage-draft", "--write").exit_code == 2


@pytest.mark.parametrize("quoted", ["`{}` my text `{}`\r\n", "```\r\n{}\r\nmy text\r\n{}\r\n```\r\n"])
def test_markers_quoted_as_code_are_the_authors_text(tmp_path, quoted):
    path = folder(tmp_path, card := quoted.format("<!-- benchlint:start -->", "<!-- benchlint:end -->"))
    command("card", tmp_path, "--write")
    assert path.read_bytes().startswith(card.encode()) and b"## Integrity" in path.read_bytes()
    assert "up to date" in command("card", tmp_path, "--write").stdout


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("beta/test.jsonl", b"{broken\n"),
        ("README.md", CARD.encode("utf-16")),
        ("benchlint-fix.json", b'{"filters": [{}]}'),
    ],
)
def test_a_card_that_would_come_out_false_or_broken_is_left_alone(tmp_path, name, content):
    path = folder(tmp_path)
    write(tmp_path / name, content)
    before, done = path.read_bytes(), command("card", tmp_path, "--write")
    assert done.exit_code == 2 and name in done.stderr and path.read_bytes() == before


@pytest.mark.parametrize(
    "places", [({"subset": "Art & Design"}, {"subset": "_x"}), ({"subset": "a"}, {}), ({"split": "test"}, {})]
)
def test_a_new_card_passes_its_own_check(tmp_path, places):
    write(tmp_path / "items.jsonl", [*rows(12, **places[0]), *rows(8, seed=1, **places[1])])
    assert "Still to mend" not in command("card", tmp_path, "--write").output
    assert command("check", tmp_path, "--select", "card-mismatch").exit_code == 0


@pytest.fixture
def measured(tmp_path):
    """A benchmark, and a report on it that took a model, documents and a corpus."""
    records = [{**row, "source_doc_id": f"report-2020-{at:03}"} for at, row in enumerate(rows(60))]
    source = write(tmp_path / "data" / "Fine Art" / "test.jsonl", records).parent.parent
    documents = {row["source_doc_id"]: f"{row['question']} {row['choices'][row['answer']]}" for row in records}
    corpus = write(tmp_path / "crawl" / "0.jsonl", [{"id": "web", "text": "Nothing of it is here."}]).parent
    model = Scripted(lambda prompt: player(records)(prompt) if shown_options(prompt) else "Yes")
    select = "choices-only-shortcut,ungrounded-answer,supported-distractor,source-leak,corpus-overlap"
    audit.run(
        source,
        select=select,
        model=model,
        documents=documents,
        corpus=corpus,
        reports=tmp_path / "r.json",
    )
    return source, tmp_path / "r.json"


def measured_rows(card):
    checks = ("choices-only-shortcut", "ungrounded-answer", "supported-distractor", "source-leak", "corpus-overlap")
    return {check: line for line in card.splitlines() for check in checks if line.startswith(f"| `{check}`")}


def test_measured_rows_stay_while_the_data_does(measured, tmp_path):
    source, report = measured
    assert command("card", source, "--write", "--from", report).exit_code == 0
    card = (source / "README.md").read_text()
    found = measured_rows(card)
    assert len(found) == 5 and str(tmp_path) not in card
    assert (
        "scripted, scored by reply, 0-shot" in found["choices-only-shortcut"]
        and "| 60 |" in found["choices-only-shortcut"]
    )
    assert "corpus crawl" in found["source-leak"] and "judged by scripted" in found["supported-distractor"]
    assert "up to date" in command("card", source, "--write").stdout
    audit.export(source, tmp_path / "hub")
    assert measured_rows((tmp_path / "hub" / "README.md").read_text()) == found
    assert measured_rows(audit.card(tmp_path / "hub").text) == found and audit.run(tmp_path / "hub").ok


def test_figures_of_other_data_fail_the_audit_and_leave_the_card(measured):
    source, report = measured
    audit.card(source, write=True, from_reports=report)
    write(source / "Fine Art" / "test.jsonl", rows(60, seed=4))
    (finding,) = audit.run(source, select="card-mismatch").findings
    assert finding.severity == "error" and "data hash" in finding.message
    refused = command("card", source, "--write", "--from", report)
    assert refused.exit_code == 2 and "other data" in refused.stderr
    done = command("card", source, "--write")
    assert "are gone" in done.stderr and not measured_rows((source / "README.md").read_text())
    assert audit.run(source).ok


def test_a_second_model_adds_a_row(measured):
    source, report = measured
    audit.card(source, write=True, from_reports=report)
    other = Scripted(player(rows(60)))
    other.identity = {"name": "another"}
    assert audit.card(source, model=other).text.count("| `choices-only-shortcut`") == 2


def test_balance_is_given_for_each_subset(tmp_path):
    folder(tmp_path)
    card = audit.card(tmp_path).text
    assert "in alpha | A 3 · B 3 · C 3 · D 3 | 12 |" in card and "in beta | A 2 · B 2 · C 2 · D 2 | 8 |" in card


@pytest.mark.parametrize("content", ["", "[]", '{"schema_version": 1, "changes": []}', '{"schema_version": 9}'])
def test_what_is_no_report_is_refused(content, tmp_path):
    done = command("card", "sample:heritage", "--from", write(tmp_path / "r.json", content))
    assert done.exit_code == 2 and "r.json" in done.stderr


@pytest.mark.parametrize(
    ("sentence", "is_wrong"),
    [
        ("**1,587 items (test 1,552 · dev 35)** in seven subsets.", True),
        ("It has 20 items (test 15, dev 5).", True),
        ("The benchmark contains 1,200 multiple-choice questions.", True),
        ("25 questions: 20 test, 5 validation.", True),
        ("총 1,587문항 (test 1,552 · dev 35)", True),
        ("Набор содержит 1 587 вопросов.", True),
        ("**20 items (test 16 · dev 4)** on trees.", False),
        ("The benchmark contains 16 questions.", False),
        ("50 items (test 16, dev 4, train 30)", False),
        ("The benchmark contains about 25 questions.", False),
        ("It is derived from ARC, a dataset of 7,787 questions.", False),
        ("MMLU contains 14,042 questions.", False),
        ("Trees contains 14,042 questions.", True),
        ("A benchmark of 2024 exam questions.", False),
        ("This dataset has 10 examples with images.", False),
        ("## Original sizes\n\n| split | rows |\n|---|---|\n| test | 14042 |", False),
        ("We drafted 300 questions.", False),
        ("Each subset has 7 questions.", False),
        ("## Changelog\n\n- 12 items (test 10, dev 2)", False),
        ("```\n99 items (test 90, dev 9)\n```", False),
    ],
)
def test_headline_counts(sentence, is_wrong, tmp_path):
    write(tmp_path / "test.jsonl", rows(16))
    write(tmp_path / "dev.jsonl", rows(4, seed=1))
    write(tmp_path / "README.md", f"# Trees\n\n{sentence}\n")
    found = audit.run(tmp_path)["card-mismatch"].findings
    assert [(one.severity, one.locations[0].line) for one in found] == [("warning", 3)] * is_wrong
