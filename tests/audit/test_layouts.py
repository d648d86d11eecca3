import pytest

import audit
from tests.helpers import item, result, rows, severities, write

BASE = rows(8)
LETTERS = "ABCD"


def content(source, **arguments):
    benchmark = audit.load(source, **arguments)
    assert not benchmark.rejected
    return [(one.question, list(one.choices), one.answer) for one in benchmark]


def spread(names):
    return lambda q, c, a: {"question": q, **dict(zip(names, c, strict=True)), "answer": a}


LAYOUTS = {
    "letter": lambda q, c, a: {"question": q, "options": c, "answer": LETTERS[a]},
    "from one": lambda q, c, a: {"question": q, "options": c, "label": str(a + 1)},
    "float": lambda q, c, a: {"question": q, "options": c, "gold": f"{a}.0"},
    "circled": lambda q, c, a: {"문제": q, "보기": c, "정답": "①②③④"[a]},
    "Korean form": lambda q, c, a: {"문제 내용": q, "보기": c, "답": a + 1},
    "cyrillic": lambda q, c, a: {"Вопрос": q, "Варианты": c, "Ответ": "АБВГ"[a]},
    "text": lambda q, c, a: {"question": q, "choices": c, "answer": c[a]},
    "python list": lambda q, c, a: {"question": q, "choices": repr(c), "answer": a},
    "numpy list": lambda q, c, a: {"question": q, "choices": repr(c).replace(",", ""), "answer": a},
    "A to D": spread(LETTERS),
    "option_a": spread([f"option_{mark}" for mark in "abcd"]),
    "ans0": spread([f"ans{at}" for at in range(4)]),
    "Choice 1": spread([f" Choice {at} " for at in range(1, 5)]),
    "column name": lambda q, c, a: {**spread([f"opt{at}" for at in range(1, 5)])(q, c, a), "answer": f"opt{a + 1}"},
    "arc": lambda q, c, a: {
        "question": {
            "stem": q,
            "choices": [{"text": t, "label": m} for t, m in zip(c, LETTERS if a else "1234", strict=True)],
        },
        "answerKey": LETTERS[a] if a else "1",
    },
    "parallel lists": lambda q, c, a: {
        "question": q,
        "choices": {"text": c, "label": list(LETTERS)},
        "answerKey": LETTERS[a],
    },
    "by letter": lambda q, c, a: {"question": q, "options": dict(zip(LETTERS, c, strict=True)), "answer": LETTERS[a]},
    "targets": lambda q, c, a: {"question": q, "mc1_targets": {text: int(at == a) for at, text in enumerate(c)}},
    "flags": lambda q, c, a: {
        "question": q,
        "answers": [{"text": text, "correct": at == a} for at, text in enumerate(c)],
    },
    "one-hot": lambda q, c, a: {"question": q, "choices": c, "labels": [int(at == a) for at in range(4)]},
    "lines": lambda q, c, a: {
        "question": q + "".join(f"\n({at}) {text}" for at, text in enumerate(c, 1)),
        "answer": a + 1,
    },
    "one line": lambda q, c, a: {
        "question": q + "".join(f" {mark} {text}" for mark, text in zip("①②③④", c, strict=True)),
        "answer": "①②③④"[a],
    },
    "sparse rival": lambda q, c, a: {"question": q, "choices": c, "answer": None if a else 2, "gold": a},
    "odd key name": lambda q, c, a: {"question": q, "choices": c, "truth_value": LETTERS[a]},
}


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_items(name, suffix, tmp_path):
    if name == "arc" and suffix == ".csv":
        suffix = ".parquet"
    expected = [(row["question"], row["choices"], row["answer"]) for row in BASE]
    assert content(write(tmp_path / f"items{suffix}", [LAYOUTS[name](*row) for row in expected])) == expected


@pytest.mark.parametrize(
    ("as_key", "expected"),
    [
        (lambda row: row["answer"], 2),
        (lambda row: row["answer"] + 1, 1),
        (lambda row: row["choices"][row["answer"]], 1),
    ],
)
def test_key_two_among_numbers_follows_its_file(as_key, expected, tmp_path):
    records = [{**row, "answer": as_key(row)} for row in BASE] + [item("Half of four?", "1234", 2, id="n")]
    assert content(write(tmp_path / "a.csv", records))[-1][2] == expected


def test_keys_that_fit_two_readings_are_reported_and_can_be_declared(profile):
    records = [item(f"Q{at}?", "4321", str(at)) for at in (1, 2, 3, 4)]
    assert "warning" in severities(result("answer-base", records))
    assert [key for *_, key in content(records, profile=profile('[columns]\nanswer_encoding = "text"'))] == [3, 2, 1, 0]
    assert [key for *_, key in content(records, profile=profile("[columns]\nanswer_base = 1"))] == [0, 1, 2, 3]


@pytest.mark.parametrize("odd", ["B", "oak", [1], 1.5, True, None])
def test_a_key_in_another_encoding_is_rejected(odd):
    assert [row.item_id for row in audit.load([*BASE, item(answer=odd, id="x")]).rejected] == ["x"]


def test_multi_answer_sets():
    assert [one.keys for one in audit.load([item(answer=[0, 2]), item(answer=[3])])] == [(0, 2), (3,)]


def test_key_with_distractors_has_no_position():
    records = [
        {"question": row["question"], "correct_answer": row["choices"][0], "incorrect_answers": row["choices"][1:]}
        for row in rows(60)
    ]
    assert result("position-imbalance", records).status == "not_applicable"
    assert result("length-cue", records).examined == 60


def test_a_blank_last_option_is_a_fault_unless_the_table_is_ragged(tmp_path):
    records = [spread(LETTERS)(row["question"], row["choices"], 0) for row in rows(20)]
    records[3]["D"] = ""
    assert len(audit.load(write(tmp_path / "a.csv", records)).rejected) == 1
    records[5]["E"] = "fifth"
    assert sorted({len(one.choices) for one in audit.load(write(tmp_path / "a.csv", records))}) == [3, 4, 5]


def test_a_repeated_name_in_a_mapping_is_a_repeated_option(tmp_path):
    path = write(tmp_path / "a.jsonl", '{"question": "Q?", "mc1_targets": {"oak": 1, "elm": 0, "oak": 0}}')
    assert severities(result("duplicate-option", path)) == ["error"]


def test_unfound_options_are_not_read_as_short_answers():
    with pytest.raises(audit.AuditError, match=r"\[columns\] choices"):
        audit.load([{"question": "Q?", "first": "oak", "second": "elm", "answer": "B"}])


def test_a_missing_key_column_is_no_silent_pass():
    assert severities(result("invalid-record", [{"question": "Q?", "choices": ["a", "b", "c"]}])) == ["warning"]


def test_profile_reaches_into_nested_records(profile):
    records = [{"a": {"b": "Q?"}, "x": "yes", "y": "no", "k": 2}]
    columns = profile('[columns]\nquestion = "a.b"\nchoices = ["x", "y"]\nanswer = "k"\nanswer_base = 1')
    assert content(records, profile=columns) == [("Q?", ["yes", "no"], 1)]


def test_derived_ids_ignore_order():
    first, second = (
        audit.load([one]).items[0].id for one in (item(), item(choices=["ash", "elm", "pine", "oak"], answer=3))
    )
    assert first == second != audit.load([item("Another?")]).items[0].id


@pytest.mark.parametrize(
    "pattern",
    [
        "{subset}/{split}.jsonl",
        "{split}/{subset}_{split}.jsonl",
        "data/{subset}/{split}-00000-of-00001.jsonl",
        "{subset}-{split}.jsonl",
    ],
)
def test_subset_and_split_from_paths(pattern, tmp_path):
    places = {(subset, split) for subset in ("human_development", "it_law") for split in ("test", "dev")}
    for subset, split in places:
        write(tmp_path / pattern.format(subset=subset, split=split), BASE)
    for source in (tmp_path, f"{tmp_path}/**/*.jsonl"):
        assert {(one.subset, one.split) for one in audit.load(source)} == places


def test_a_cards_configs_decide_and_each_file_is_read_once(tmp_path):
    write(tmp_path / "1.jsonl", rows(4))
    write(tmp_path / "2.jsonl", rows(4, seed=1))
    configs = [("all", "'*.jsonl'"), ("art", "1.jsonl"), ("law", "2.jsonl")]
    entries = "".join(
        f"- config_name: {name}\n  data_files:\n  - split: test\n    path: {path}\n" for name, path in configs
    )
    write(tmp_path / "README.md", f"\ufeff---\nconfigs:\n{entries}---\n")
    assert [(one.subset, one.split) for one in audit.load(tmp_path)] == [("art", "test")] * 4 + [("law", "test")] * 4


def test_an_unreadable_file_in_a_folder_fails_the_audit(tmp_path):
    write(tmp_path / "good.jsonl", BASE)
    write(tmp_path / "settings.json", '{"version": 3}')
    assert audit.run(tmp_path).ok
    write(tmp_path / "bad.json", '[{"question": ')
    assert audit.run(tmp_path).exit_code == 1


def test_a_keys_label_must_agree_with_its_text():
    records = [{**row, "answer": f"{LETTERS[row['answer']]}. {row['choices'][row['answer']]}"} for row in BASE]
    assert content(records) == content(BASE)
    records[3]["answer"] = "A" + records[3]["answer"][1:]
    (rejected,) = audit.load(records).rejected
    assert rejected.location.row == 4 and "that text is option D" in rejected.message


def test_two_key_columns_that_differ_say_where(tmp_path):
    records = [{**row, "answer_text": row["choices"][row["answer"]]} for row in BASE]
    records[5]["answer_text"] = records[5]["choices"][0]
    (finding,) = result("invalid-record", write(tmp_path / "test.jsonl", records)).findings
    assert finding.locations[0].line == 6 and "1 row (line 6)" in finding.message
