"""Generated rows in the shapes of public benchmarks, and of tables typed by hand."""

import json

import pytest

import audit
from tests.helpers import item, named, result, rows, severities, vignettes, write

BASE = rows(8)
EXPECTED = [(row["question"], row["choices"], row["answer"]) for row in BASE]
LETTERS = "ABCD"


def content(source):
    benchmark = audit.load(source)
    assert not benchmark.rejected
    assert all(remark.severity == "note" for remark in benchmark.remarks)
    return [(one.question, list(one.choices), one.answer) for one in benchmark]


def labelled(form, joint, choices, marks=LETTERS):
    return joint.join(form.format(*pair) for pair in zip(marks, choices, strict=True))


def columns(form, marks, choices):
    return {form.format(mark): text for mark, text in zip(marks, choices, strict=True)}


SHAPES = {
    "ARC on the Hub": lambda q, c, a: {"question": q, "choices": {"text": c, "label": list(LETTERS)}, "answerKey": LETTERS[a]},
    "MERA": lambda q, c, a: {"instruction": "Задание: {text}", "inputs": {"text": q, **columns("option_{}", "abcd", c)}, "outputs": LETTERS[a]},
    "fixed instruction": lambda q, c, a: {"instruction": "Choose one.", "input": q, "choices": c, "output": a},
    "SWAG": lambda q, c, a: {"startphrase": q, "sent1": "x", **columns("ending{}", "0123", c), "label": a},
    "KoBEST": lambda q, c, a: {"context": q, **columns("ending_{}", "1234", c), "label": a},
    "HAE-RAE": lambda q, c, a: {"query": f"{q}\n### 선택지:\n" + labelled("({}) {}", "\n", c) + "\n### 정답:", "answer": f"({LETTERS[a]})"},
    "closing request": lambda q, c, a: {"question": f"{q}\n" + labelled("{}. {}", "\n", c) + "\nPlease answer with a letter.", "answer": a},
    "MathQA": lambda q, c, a: {"Problem": q, "options": labelled("{} ) {}", " , ", c, "abcd"), "correct": "abcd"[a]},
    "HEAD-QA": lambda q, c, a: {"qtext": q, "ra": a + 1, "answers": [{"atext": text} for text in c]},
    "decorated": lambda q, c, a: {"Question:": q, **columns("{}.", LETTERS, c), "Correct answer (A-D)": LETTERS[a]},
    "numbered": lambda q, c, a: {"문제": q, **columns("{}번", "1234", c), "정답": f"{a + 1}번"},
    "odd names": lambda q, c, a: {"exam_question": q, **columns("pick{}", "1234", c), "answer": c[a]},
    "key in a phrase": lambda q, c, a: {"question": q, "choices": c, "answer": f"Answer: {LETTERS[a]}"},
    "full-width key": lambda q, c, a: {"question": q, "choices": c, "answer": chr(0xFF21 + a)},
}  # fmt: skip


@pytest.mark.parametrize("name", SHAPES)
def test_shapes_read_with_no_warning(name):
    assert content([SHAPES[name](*row) for row in EXPECTED]) == EXPECTED


@pytest.mark.parametrize("form", ["{row},biology", "biology,{row}", "{row},because it is so"])
def test_extra_columns_without_a_header(form, tmp_path):
    lines = [form.format(row=",".join([q, *c, LETTERS[a]])) for q, c, a in EXPECTED]
    assert content(write(tmp_path / "a.csv", "\n".join(lines))) == EXPECTED


@pytest.mark.parametrize(("above", "joint"), [("", ", "), ("Subject,Language\nBiology,English\n", ",")])
def test_tables_typed_by_hand(above, joint, tmp_path):
    grid = [["question", *LETTERS, "answer"], *([q, *(f'"{text}"' for text in c), str(a)] for q, c, a in EXPECTED)]
    assert content(write(tmp_path / "a.csv", above + "\n".join(map(joint.join, grid)))) == EXPECTED


@pytest.mark.parametrize(
    "whole",
    [
        {"name": "task", "data": {"test": BASE}},
        {"columns": list(BASE[0]), "data": [list(row.values()) for row in BASE]},
    ],
)
def test_wrapped_json(whole, tmp_path):
    assert content(write(tmp_path / "a.json", json.dumps(whole))) == EXPECTED


def test_options_that_cannot_be_parsed_do_not_make_short_answers():
    assert content([{"question": "Q?", "choices": "[1 2 3]", "answer": 0}]) == [("Q?", ["1", "2", "3"], 0)]
    with pytest.raises(audit.AuditError, match=r"\[columns\] choices"):
        audit.load([{"question": "Q?", "choices": "[a, b, c]", "answer": 0}])


def test_truth_values_pick_yes_or_no():
    assert [key for *_, key in content([item(choices=["yes", "no"], answer=key) for key in (True, False)])] == [0, 1]


def test_a_lost_label_inside_the_question_is_rejected():
    records = [{"id": end[0], "question": f"Q?\nA: x\nB: y\n{end}", "answer": "A"} for end in ("C: z", "C: w", "D: z")]
    assert [row.item_id for row in audit.load(records).rejected] == ["D"]


@pytest.mark.parametrize("name", ["text", "narrative", "dialogue"])
def test_passages_under_other_names(name):
    assert audit.load([item(**{name: "Acorns fell all night."})]).items[0].context == "Acorns fell all night."


def test_a_prompt_that_quotes_the_question_is_no_passage():
    assert not audit.load([item("Who is it?", text="Q: Who is it? A:")]).items[0].context


def test_the_id_of_a_passage_is_no_duplicate():
    records = [{**row, "id": f"high{at // 2}.txt", "article": f"Passage {at // 2}"} for at, row in enumerate(BASE)]
    assert not result("duplicate-id", records).findings
    records[1]["article"] = "Another"
    assert result("duplicate-id", records).findings


def test_two_options_without_a_key_are_a_stated_guess():
    assert severities(result("invalid-record", [{"goal": "Q?", "sol1": "a", "sol2": "b"}])) == ["note"]


@pytest.mark.parametrize(
    ("name", "place"),
    [("training", (None, "train")), ("artDev", ("art", "dev")), ("software_testing", ("software_testing", None))],
)
def test_other_names_of_splits(name, place, tmp_path):
    write(tmp_path / "law_testset.jsonl", BASE)
    write(tmp_path / f"{name}.jsonl", BASE)
    assert {(one.subset, one.split) for one in audit.load(tmp_path)} == {("law", "test"), place}


def test_a_subject_alone_in_its_language_keeps_its_name(tmp_path):
    write(tmp_path / "art.jsonl", BASE)
    write(tmp_path / "sums.jsonl", [item("1 + 1?", "1234")])
    assert {one.subset for one in audit.load(tmp_path)} == {"art", "sums"}


@pytest.mark.parametrize(
    "ids",
    [
        lambda at, lang: {"id": f"q{at}_{lang.upper()}"},
        lambda at, lang: {"id": f"x-{lang}-{at}"},
        lambda at, lang: {"id": at + 100 * (lang == "ru"), "pair_id": at},
    ],
)
def test_pairing_where_ids_differ(ids):
    records = [{**row, "lang": lang, **ids(at, lang)} for lang in ("en", "ru") for at, row in enumerate(BASE)]
    assert named(result("unpaired-translation", records[:-1]), "error") == {str(records[7]["id"])}


def test_a_text_key_serves_every_language_of_its_row():
    record = item(choices=["pine", "oak"], answer="oak", question_ru="Что это?", choices_ru=["сосна", "дуб"])
    assert [key for *_, key in content([record])] == [1, 1]


def test_side_by_side_languages_take_the_same_column():
    record = {
        **vignettes()[0],
        "question": "What now?",
        "scenario_ru": "Что?",
        "option_1_ru": "да",
        "option_2_ru": "нет",
    }
    assert [one.question for one in audit.load([record])] == [record["scenario"], "Что?"]


@pytest.mark.parametrize("names", [("A", "B", "D"), ("option_1", "option_2", "option_4")])
def test_a_gap_in_the_option_columns_is_refused(names):
    records = [
        {"question": row["question"], **dict(zip(names, row["choices"], strict=False)), "answer": "A"} for row in BASE
    ]
    with pytest.raises(audit.AuditError, match=f"jump from {names[1]} to {names[2]}"):
        audit.load(records)
