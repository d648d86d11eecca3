"""Every column has a role or is listed, and one without a role may still be part of an item."""

import json
import re

import pytest

import audit
from tests.helpers import command, item, named, result, rows, severities, write

COPIES = ("duplicate-item", "conflicting-answer", "near-duplicate", "split-leak")
STORY = "The ferry left the harbour at dawn, and the crew counted the vans on the deck again. " * 4


def copies_found(source, **options):
    report = audit.run(source, **options)
    return {check for check in COPIES if report[check].findings}


def warnings(source):
    return [remark.message for remark in audit.load(source).remarks if remark.severity == "warning"]


def test_unused_columns_are_listed_in_every_report(tmp_path):
    path = write(tmp_path / "test.jsonl", rows(8, difficulty="easy", meta={"year": 2020, "topic": "art"}))
    report = audit.run(path)
    listed = json.loads(audit.render(report, "json"))["unused_columns"]
    assert listed == [{"file": str(path), "column": name} for name in ("difficulty", "meta.year")]
    for form in ("text", "markdown", "html"):
        assert "difficulty" in audit.render(report, form)


@pytest.mark.parametrize("name", ["code", "zzz", "notes", "Zusatz", "source"])
@pytest.mark.parametrize("values", [["print(1)", "print(2)", "print(3)"], [1990, 1974, 2003], [["a"], ["b"], ["c"]]])
@pytest.mark.parametrize("keys", [(0, 0, 0), (0, 1, 2)])
def test_a_column_of_any_name_tells_items_apart(name, values, keys):
    twins = [item(answer=key, **{name: value}) for key, value in zip(keys, values, strict=True)]
    records = [{key: value for key, value in row.items() if key != "id"} for row in rows(60)]
    assert copies_found({"test": [*records, *twins[:2]], "dev": twins[2:]}) == set()
    assert len({one.id for one in audit.load(twins)}) == 3
    assert "split-leak" in copies_found({"test": [*records, *twins[:2]], "dev": twins[:1]})


@pytest.mark.parametrize(
    "extra",
    [
        lambda at, row: {"Unnamed: 0": at},
        lambda at, row: {"position": at + 1},
        lambda at, row: {"ref": f"Q-{at:03}"},
        lambda at, row: {"upstream_id": at * 7919 % 1000},
        lambda at, row: {"made": f"2024-01-01T10:00:{at:02}Z"},
        lambda at, row: {"accuracy": at / 97},
        lambda at, row: {"link": f"https://example.org/{at * at}"},
        lambda at, row: {"keyed": row["choices"][row["answer"]]},
    ],
)
def test_bookkeeping_hides_no_copy(extra):
    records = rows(40)
    records.append({**records[0], "id": "copy"})
    assert copies_found([row | extra(at, row) for at, row in enumerate(records)]) == {"duplicate-item"}


def test_the_key_written_twice_hides_no_conflict():
    records = [*rows(20), item(id="a"), item(id="b", answer=1)]
    for row in records:
        row |= {"letter": "ABCD"[row["answer"]], "right": row["choices"][row["answer"]]}
    assert copies_found(records) == {"conflicting-answer"}


def test_a_column_that_one_split_lacks_hides_no_leak():
    records = rows(8)
    assert "split-leak" in copies_found({"test": records, "dev": [{**records[0], "hint": "Think of the oak."}]})


def test_the_note_names_the_setting_that_makes_them_copies(tmp_path):
    path = write(tmp_path / "test.jsonl", [item(writer="first team"), item(writer="second team")])
    (note,) = (one for one in audit.run(path)["invalid-record"].findings if "writer" in one.message)
    write(tmp_path / "benchlint.toml", "[columns]\n" + re.search(r"bookkeeping = \[.*\]", note.hint)[0])
    assert copies_found(path) == {"duplicate-item"}


@pytest.mark.parametrize("name", ["Body", "reading_passage", "Lesetext"])
def test_a_passage_is_known_by_what_it_holds(name):
    records = [{name: f"Case {at // 2}. {STORY}", **row} for at, row in enumerate(rows(8))]
    assert [one.context for one in audit.load(records)] == [row[name] for row in records]


def test_long_prose_that_is_not_taken_is_warned_of(tmp_path):
    records = [
        {"Zusatz": f"Case {at}. {STORY}", "explanation": f"{at} {STORY}", **row} for at, row in enumerate(rows(8))
    ]
    path = write(tmp_path / "test.jsonl", records)
    assert warnings(path) == ["Zusatz looks like a passage, but was not read as that."]
    write(tmp_path / "benchlint.toml", '[columns]\nbookkeeping = ["zusatz"]')
    assert warnings(path) == []


def test_a_column_that_begins_late_is_seen():
    records = rows(3000)
    records[2999]["meta"] = {"late": 1}
    assert [one.column for one in audit.load(records).unused_columns] == ["meta.late"]


def test_a_waiver_written_without_the_passage_still_matches(tmp_path):
    records = [{"Body": f"Case {at // 2}. {STORY}", **row} for at, row in enumerate(rows(8))]
    records[0]["choices"][1] = records[0]["choices"][2]
    path = write(tmp_path / "test.jsonl", records)
    (old,) = audit.run(path, profile=write(tmp_path / "old.toml", '[columns]\ncontext = ""'))[
        "duplicate-option"
    ].findings
    profile = write(tmp_path / "new.toml", f'[[waivers]]\nfingerprint = "{old.fingerprint}"\nreason = "known"')
    (new,) = audit.run(path, profile=profile)["duplicate-option"].findings
    assert new.fingerprint != old.fingerprint and new.waiver == "known"


@pytest.mark.parametrize(
    ("question", "answer"),
    [("Problem Statement", "Short Answer"), ("user_query", "goldLabel"), ("题目内容", "标准答案")],
)
def test_compound_names(question, answer):
    records = [{"answer_type": "x", question: f"How many legs have {n} hens?", answer: 2 * n} for n in range(4, 9)]
    assert [(one.question, one.answers) for one in audit.load(records)] == [
        (row[question], (str(row[answer]),)) for row in records
    ]


@pytest.mark.parametrize("key", [lambda at: at, lambda at: "ABCD"[at], lambda at: ["ABCD"[at]]])
def test_options_under_any_name_are_taken_or_refused(key):
    records = [
        {"question": row["question"], "Auswahl": row["choices"], "answer": key(row["answer"])} for row in rows(12)
    ]
    try:
        assert {one.kind for one in audit.load(records)} == {"choice"}
    except audit.AuditError as error:
        assert 'choices = "Auswahl"' in str(error)


@pytest.mark.parametrize("form", ["{}", "({})", "Option {}"])
def test_answers_that_are_nearly_all_letters_are_no_short_answers(form):
    records = [{"question": row["question"], "answer": form.format("ABCD"[row["answer"]])} for row in rows(30)]
    records[3]["answer"], records[7]["answer"] = "none of them", "AC"
    with pytest.raises(audit.AuditError, match="looks like a key"):
        audit.load(records)


def test_a_flag_beside_two_options_is_warned_of():
    records = [{"question": row["question"], "choices": row["choices"], "y": row["answer"]} for row in rows(8, size=2)]
    assert warnings(records) == ["y looks like a key, but was not read as that."]


def test_hundreds_of_subjects_are_subsets():
    records = [row | {"subject": f"subject {at // 5}"} for at, row in enumerate(rows(2000))]
    assert len({one.subset for one in audit.load(records)}) == 400


def test_a_number_is_no_translation():
    assert len(audit.load([row | {"question_no": at, "question_cat": "art"} for at, row in enumerate(rows(8))])) == 8


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (
            lambda row: {
                "x": row["question"],
                **dict(zip(["nord", "sud", "est", "ouest"], row["choices"], strict=True)),
                "y": row["answer"],
            },
            "choice",
        ),
        (lambda row: {"x": row["question"][:-1], "liste": row["choices"], "y": row["answer"]}, "choice"),
        (lambda row: {"x": row["question"][:-1], 'y "1"': row["choices"][0]}, "open"),
        (lambda row: {"question": row["question"], "answer": "ABCD"[row["answer"]]}, "open"),
    ],
)
def test_a_refusal_shows_a_profile_that_works(make, kind, tmp_path):
    path = write(tmp_path / "test.jsonl", list(map(make, rows(12))))
    refused = command("check", path)
    assert refused.exit_code == 2
    write(tmp_path / "benchlint.toml", refused.stderr[refused.stderr.rindex("[columns]\n") :])
    benchmark = audit.load(path)
    assert (len(benchmark), {one.kind for one in benchmark}) == (12, {kind})


def test_a_copy_that_differs_is_reported_row_by_row(tmp_path):
    records = [{key: value for key, value in row.items() if key != "answer"} for row in rows(12, size=2)]
    write(tmp_path / "main.jsonl", records)
    records[2]["choices"].reverse()
    records[5]["choices"][0] = "reworded"
    write(tmp_path / "a-run.jsonl", records)
    write(tmp_path / "benchlint.toml", '[reading]\nskip_copies = true\ncopies = ["*-RUN.*"]')
    found = result("invalid-record", tmp_path)
    assert named(found, "warning") == {"q0-2", "q0-5"} and severities(found).count("warning") == 3
    assert [file.path for file in audit.load(tmp_path).files] == [str(tmp_path / "main.jsonl")]


def listing(marks):
    records = rows(12)
    for record in records:
        lines = [f"{mark}. {text}" for mark, text in zip(marks, record.pop("choices"), strict=True)]
        record |= {"question": "\n".join([record["question"], *lines]), "answer": lines[record["answer"]]}
    return records


@pytest.mark.parametrize("marks", ["أبجد", "ابجد", "αβγδ", "कखगघ", "アイウエ"])
def test_options_under_the_labels_of_other_scripts(marks):
    assert [(list(one.choices), one.answer) for one in audit.load(listing(marks))] == [
        (record["choices"], record["answer"]) for record in rows(12)
    ]


def test_options_under_unknown_labels_never_pass_for_short_answers():
    (finding,) = audit.run(listing("ሀለሐመ"), select="invalid-record").findings
    assert finding.severity == "warning" and "may list options" in finding.message


def test_the_guess_in_a_refusal_prefers_words_to_a_rating():
    records = [
        {"question": row["question"], "answer_en_origin": " ".join(row["choices"]), "answer_rating": row["answer"]}
        | {"answer_pt_origin": " ".join(row["choices"][::-1])}
        for row in rows(12)
    ]
    with pytest.raises(audit.AuditError, match='answer = "answer_en_origin"'):
        audit.load(records)
