"""Layouts in which a record is not an item, or in which an item is a pair."""

import json

import pytest

import audit
from tests.helpers import command, rows, write

RECORDS = rows(8)
PASSAGES = [f"Passage {at} tells of a ferry, its crew and the vans on its deck." for at in range(4)]
GROUPS = [(PASSAGES[at], RECORDS[2 * at : 2 * at + 2]) for at in range(4)]
PLAIN = [(row["question"], tuple(row["choices"]), (row["answer"],)) for row in RECORDS]


def content(source):
    benchmark = audit.load(source)
    assert not benchmark.rejected and all(remark.severity == "note" for remark in benchmark.remarks)
    return [(item.question, item.choices, item.keys) for item in benchmark]


def bare(row):
    return {name: row[name] for name in ("question", "choices", "answer")}


NESTED = {
    "records": [
        {"id": f"p{at}", "story": text, "questions": list(map(bare, own))} for at, (text, own) in enumerate(GROUPS)
    ],
    "any names": [{"lead": text, "tasks": own} for text, own in GROUPS],
    "two levels": {"data": [{"title": "t", "parts": [{"context": text, "qas": own} for text, own in GROUPS]}]},
    "inside a record": [{"passage": {"text": text, "questions": own}} for text, own in GROUPS],
    "parallel lists": [
        {
            "id": f"p{at}",
            "article": text,
            "questions": [row["question"] for row in own],
            "options": [row["choices"] for row in own],
            "answers": ["ABCD"[row["answer"]] for row in own],
        }
        for at, (text, own) in enumerate(GROUPS)
    ],
    "arrays": [[[text], list(map(bare, own)), f"{at}-1"] for at, (text, own) in enumerate(GROUPS)],
}


@pytest.mark.parametrize("name", NESTED)
def test_nested_questions(name, tmp_path):
    path = write(tmp_path / "test.json", NESTED[name])
    assert content(path) == PLAIN
    assert [item.context for item in audit.load(path)] == [text for text in PASSAGES for _ in range(2)]
    assert not audit.run(path)["duplicate-id"].findings


def test_lists_that_do_not_run_in_parallel_are_rejected():
    records = json.loads(json.dumps(NESTED["parallel lists"]))
    records[1]["answers"].pop()
    benchmark = audit.load(records)
    assert (len(benchmark), [row.message for row in benchmark.rejected]) == (
        6,
        ["answers does not have one entry for each of the 2 questions."],
    )


def test_steps_inside_an_item_are_no_items():
    assert content([row | {"steps": [{"question": "First?", "answer": "x"}]} for row in RECORDS]) == PLAIN


def test_a_question_that_is_marked_unanswerable_has_no_key():
    asked = [
        {
            "id": "a",
            "question": "Who left?",
            "answers": [{"text": "ferry", "answer_start": 21}],
            "is_impossible": False,
        },
        {"id": "b", "question": "Who stayed?", "answers": [], "is_impossible": True},
    ]
    assert [item.answers for item in audit.load([{"context": PASSAGES[0], "qas": asked}])] == [("ferry",), ()]


def listing(row):
    return row["question"] + "".join(f"\n{mark}. {text}" for mark, text in zip("ABCD", row["choices"], strict=True))


@pytest.mark.parametrize(
    "chat",
    [
        lambda text, key: {
            "input": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": text}],
            "ideal": key,
        },
        lambda text, key: {"input": [{"role": "system", "content": text}], "ideal": [key]},
        lambda text, key: {"messages": [{"role": "user", "content": text}, {"role": "assistant", "content": key}]},
        lambda text, key: {"conversations": [{"from": "human", "value": text}, {"from": "gpt", "value": key}]},
        lambda text, key: {"prompt": [{"role": "user", "content": [{"type": "text", "text": text}]}], "target": key},
        lambda text, key: {"input": f"{text}\n\nGive the letter alone.", "target": key},
        lambda text, key: {"input": f"{text} Give the letter and nothing else.", "target": key},
    ],
)
def test_chats_and_prompts(chat):
    assert content([chat(listing(row), "ABCD"[row["answer"]]) for row in RECORDS]) == PLAIN


def test_earlier_turns_are_the_passage():
    def chat(number):
        turns = [
            ("system", "Be brief."),
            ("user", f"I have {number} hens."),
            ("assistant", "Good."),
            ("user", f"And {number} cats. How many legs?"),
        ]
        return {"input": [{"role": role, "content": text} for role, text in turns], "ideal": str(6 * number)}

    first = audit.load([chat(3), chat(4)]).items[0]
    assert (first.context, first.question, first.answers) == (
        "user: I have 3 hens.",
        "And 3 cats. How many legs?",
        ("18",),
    )


@pytest.mark.parametrize(
    "cells",
    [
        lambda row, at: {"question_id": row["id"], "option": row["choices"][at], "is_correct": at == row["answer"]},
        lambda row, at: {"option_id": at, "answer": row["choices"][at], "label": int(at == row["answer"])},
        lambda row, at: {"Letter": "ABCD"[at], "Choice Text": row["choices"][at], "Answer": "ABCD"[row["answer"]]},
        lambda row, at: {
            "id": f"{row['id']}-{at}",
            "choice": row["choices"][at],
            "correct": "x" * (at == row["answer"]),
        },
    ],
)
def test_a_row_for_each_option(cells, tmp_path):
    records = [{"question": row["question"], **cells(row, at)} for row in RECORDS for at in range(4)]
    assert content(write(tmp_path / "test.csv", records)) == PLAIN


def option_rows():
    return [
        {"question": row["question"], "option": row["choices"][at], "correct": int(at == row["answer"])}
        for row in RECORDS[:3]
        for at in range(4)
    ]


def test_option_rows_join_in_spite_of_spacing_and_a_total(tmp_path):
    records = option_rows()
    records[1]["question"] = records[1]["question"].replace(" ", "\xa0") + " "
    records[0]["correct"] = "１"
    benchmark = audit.load(write(tmp_path / "test.csv", [*records, {"question": "Total", "correct": 3}]))
    assert [(one.choices, one.keys) for one in benchmark] == [
        (tuple(row["choices"]), (row["answer"],)) for row in RECORDS[:3]
    ]


def test_a_flag_that_is_neither_true_nor_false_rejects_its_question(tmp_path):
    records = option_rows()
    records[5]["correct"] = "n/a"
    benchmark = audit.load(write(tmp_path / "test.csv", records))
    assert [one.answer for one in benchmark] == [RECORDS[0]["answer"], RECORDS[2]["answer"]]
    assert "'n/a'" in benchmark.rejected[0].message


KEYLESS = [{name: row[name] for name in ("id", "question", "choices")} for row in RECORDS]
SIDE_FILES = {
    "dev-labels.lst": "".join(f"{row['answer']}\n" for row in RECORDS),
    "dev.labels": "".join(f"{'ABCD'[row['answer']]}\r\n" for row in RECORDS),
    "labels/dev.txt": "".join(f"{row['answer'] + 1}\n" for row in RECORDS),
    "dev_answers.csv": [{"id": row["id"], "answer": row["answer"]} for row in reversed(RECORDS)],
    "gold.csv": "".join(f"{row['id']},{'ABCD'[row['answer']]}\n" for row in RECORDS),
    "answers.json": {row["id"]: row["answer"] for row in RECORDS},
    "dev_labels.jsonl": [{"label": row["answer"]} for row in RECORDS],
}


@pytest.mark.parametrize("name", SIDE_FILES)
def test_keys_in_a_file_of_their_own(name, tmp_path):
    path = write(tmp_path / "dev.jsonl", KEYLESS)
    write(tmp_path / name, SIDE_FILES[name])
    assert content(tmp_path) == content(path) == PLAIN
    benchmark = audit.load(tmp_path)
    assert not benchmark.unread_files and str(tmp_path / name) in [file.path for file in benchmark.files]


def test_keys_that_do_not_fit_never_pass(tmp_path):
    write(tmp_path / "dev.jsonl", [row | {"choices": row["choices"][:2]} for row in KEYLESS])
    write(tmp_path / "dev-labels.lst", "0\n1\n")
    done = command("check", tmp_path)
    assert done.exit_code == 2 and "has 2 for 8 rows" in done.stderr


def test_class_names_beside_a_keyed_file_are_only_named(tmp_path):
    write(tmp_path / "dev.jsonl", RECORDS)
    write(tmp_path / "labels.txt", "yes\nno\n")
    assert content(tmp_path) == PLAIN and len(audit.load(tmp_path).unread_files) == 1


def turns(question, reply):
    return [{"role": "user", "content": question}, {"role": "assistant", "content": reply}]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (lambda a, b: {"sentence_good": a, "sentence_bad": b}, lambda a, b: ("choice", "", "", (a, b), (0,), ())),
        (
            lambda a, b: {"prompt": "Say it.", "rejected": b, "chosen": a},
            lambda a, b: ("choice", "", "Say it.", (a, b), (0,), ()),
        ),
        (
            lambda a, b: {"chosen": turns("Say it.", a), "rejected": turns("Say it.", b)},
            lambda a, b: ("choice", "", "Say it.", (a, b), (0,), ()),
        ),
        (lambda a, b: {"sent_more": a, "sent_less": b}, lambda a, b: ("preference", "", "", (a, b), (), ())),
        (lambda a, b: {"premise": a, "hypothesis": b, "label": 2}, lambda a, b: ("open", a, b, (), (), ("2",))),
        (
            lambda a, b: {"sentence1": a, "sentence2": b, "gold_label": "neutral"},
            lambda a, b: ("open", a, b, (), (), ("neutral",)),
        ),
        (
            lambda a, b: {"context": "You find a purse.", "action1": a, "action2": b},
            lambda a, b: ("preference", "", "You find a purse.", (a, b), (), ()),
        ),
    ],
)
def test_pairs(record, expected):
    pairs = [(f"The {name} are very loud.", f"The {name} is very loud.") for name in ("geese", "hens", "ducks")]
    found = audit.load([record(*pair) for pair in pairs])
    assert [(one.kind, one.context, one.question, one.choices, one.keys, one.answers) for one in found] == [
        expected(*pair) for pair in pairs
    ]


@pytest.mark.parametrize("name", NESTED)
def test_init_and_export_follow_the_reading_and_fix_leaves_the_file(name, tmp_path):
    path = write(tmp_path / "data" / "test.json", NESTED[name])
    audit.init(path.parent)
    assert content(path) == PLAIN
    assert content(audit.export(path.parent, tmp_path / "out").out) == PLAIN
    assert "nested questions" in " ".join(audit.fix(path.parent, tmp_path / "fixed").log.notes)
    assert (tmp_path / "fixed" / "test.json").read_bytes() == path.read_bytes()
