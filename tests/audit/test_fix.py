import json
import tempfile
from collections import Counter
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import audit
from tests.helpers import DATA, command, item, needs_data, player, read_jsonl, rows, vignettes, write
from tests.servers import model_server


def first_keyed(n, **extra):
    return [{**record, "answer": 0} for record in rows(n, **extra)]


def fixed(source, out, *flags):
    done = command("fix", source, "--out", out, *flags)
    assert done.exit_code in (0, 1) and out.exists(), done.output
    return json.loads((out / "benchlint-fix.json").read_text())


def keyed(source):
    return Counter((one.question, tuple(sorted(one.choices)), one.choices[one.answer]) for one in audit.load(source))


def positions(source):
    return sorted(Counter(one.answer for one in audit.load(source)).values())


def changes(old, new):
    return json.loads(command("diff", old, new, "--format", "json").stdout)["counts"]


def columns(record):
    return {"question": record["question"], **dict(zip("ABCD", record["choices"], strict=True)), "answer": "A"}


SHAPES = {
    "list": lambda record: record,
    "columns": columns,
    "text key": lambda record: {**record, "answer": record["choices"][0]},
    "key in a list": lambda record: {**record, "answer": [0]},
    "text key in a list": lambda record: {**record, "answer": record["choices"][:1]},
    "mask": lambda record: {**record, "answer": [1, 0, 0, 0]},
    "labelled": lambda record: {
        "question": {
            "stem": record["question"],
            "choices": [{"text": text, "label": label} for text, label in zip(record["choices"], "ABCD", strict=True)],
        },
        "answerKey": "A",
    },
    "marked": lambda record: {
        "question": record["question"],
        "mc1_targets": {text: int(at == 0) for at, text in enumerate(record["choices"])},
    },
    "inline": lambda record: {
        "question": "\n".join(
            [record["question"], *(f"({m}) {t}" for m, t in zip("ABCD", record["choices"], strict=True))]
        ),
        "answer": "A",
    },
}


@pytest.mark.parametrize(
    ("shape", "suffix"),
    [
        (shape, suffix)
        for shape in ("list", "columns", "text key", "inline")
        for suffix in ("jsonl", "json", "csv", "tsv", "parquet", "arrow", "xlsx")
    ]
    + [("labelled", "jsonl"), ("labelled", "parquet"), ("marked", "json")]
    + [("key in a list", "jsonl"), ("key in a list", "csv"), ("text key in a list", "parquet"), ("mask", "jsonl")],
)
def test_every_shape_is_balanced_with_the_fewest_moves(tmp_path, shape, suffix):
    source = write(tmp_path / f"test.{suffix}", [SHAPES[shape](record) for record in first_keyed(22)])
    log = fixed(source, tmp_path / "out")
    result = tmp_path / "out" / source.name
    assert positions(result) == [5, 5, 6, 6] and log["counts"] == {"reorder": 16}
    assert keyed(result) == keyed(source)
    assert audit.load(result).files[0].mapping == audit.load(source).files[0].mapping
    assert fixed(result, tmp_path / "again")["counts"] == {}
    assert (tmp_path / "again" / source.name).read_bytes() == result.read_bytes()


@pytest.mark.parametrize(("separator", "encoding"), [(";", "cp949"), (", ", "utf-8-sig"), ("\t", "utf-16")])
def test_untouched_rows_keep_their_bytes(tmp_path, separator, encoding):
    lines = [separator.join(["question", *"ABCD", "answer"])]
    lines += [
        separator.join([f"다음 중 옳은 것은 무엇인가 {r['question']}", *r["choices"], "A"]) for r in first_keyed(12)
    ]
    source = write(tmp_path / "test.csv", "\r\n".join([*lines, ""]).encode(encoding))
    log = fixed(source, tmp_path / "out")
    after = (tmp_path / "out" / "test.csv").read_bytes().decode(encoding).split("\r\n")
    moved = {change["location"]["row"] for change in log["changes"]}
    assert {at for at, line in enumerate(lines) if after[at] != line} == moved and len(moved) == 9
    assert keyed(tmp_path / "out") == keyed(source)


def test_text_is_tidied_and_copies_go_into_the_log(tmp_path):
    test = [*rows(8), item(normalize("NFD", " 근정전은? "), ("궁궐 ", "사찰", "서원", "향교"), id="k")]
    conflict = {**test[1], "id": "conflict", "answer": 3}
    write(tmp_path / "in" / "test.jsonl", [*test, {**test[0], "id": "copy"}, conflict])
    write(tmp_path / "in" / "dev.jsonl", [*rows(4, seed=5), {**test[2], "id": "leak"}])
    log = fixed(tmp_path / "in", tmp_path / "out")
    assert {change["record"]["id"] for change in log["changes"] if "record" in change} == {"copy", "leak"}
    after = {record["id"]: record for record in read_jsonl(tmp_path / "out" / "test.jsonl")}
    assert after["k"]["question"] == "근정전은?" and "궁궐" in after["k"]["choices"] and "conflict" in after


@pytest.mark.parametrize(
    ("choices", "reason"),
    [(("1", "2", "30", "400"), "ordered numbers"), (("oak", "elm", "ash", "All of the above"), "refer to others")],
)
def test_an_order_that_matters_is_kept_and_said(tmp_path, choices, reason):
    source = write(tmp_path / "test.jsonl", [item(record["question"], choices, "A") for record in rows(8)])
    log = fixed(source, tmp_path / "out")
    assert (tmp_path / "out" / "test.jsonl").read_bytes() == source.read_bytes()
    assert reason in log["unbalanced"][0]


def test_preference_items_keep_their_order(tmp_path):
    source = write(tmp_path / "test.csv", vignettes())
    fixed(source, tmp_path / "out")
    assert (tmp_path / "out" / "test.csv").read_bytes() == source.read_bytes()


def test_translations_share_one_permutation(tmp_path):
    english = first_keyed(12, language="en")
    russian = [
        {**r, "language": "ru", "question": f"Что {r['question']}", "choices": [f"я{c}" for c in r["choices"]]}
        for r in english
    ]
    write(tmp_path / "in" / "en.jsonl", english)
    write(tmp_path / "in" / "ru.jsonl", russian[::-1])
    fixed(tmp_path / "in", tmp_path / "out")
    pairs = list(
        zip(read_jsonl(tmp_path / "out" / "en.jsonl"), read_jsonl(tmp_path / "out" / "ru.jsonl")[::-1], strict=True)
    )
    assert all([f"я{c}" for c in en["choices"]] == ru["choices"] and en["answer"] == ru["answer"] for en, ru in pairs)
    assert positions(tmp_path / "out" / "ru.jsonl") == [3, 3, 3, 3]


def test_seeds_dry_runs_and_full_folders(tmp_path):
    source = write(tmp_path / "test.jsonl", first_keyed(40))
    logs = [fixed(source, tmp_path / name, "--seed", seed)["changes"] for name, seed in (("a", 1), ("b", 1), ("c", 2))]
    assert logs[0] == logs[1] != logs[2]
    assert "30 reordered" in command("fix", source, "--dry-run", "--out", tmp_path / "d").stdout
    assert not (tmp_path / "d").exists()
    assert command("fix", source, "--out", tmp_path).exit_code == 2


def test_drop_shortcuts_names_the_model_in_log_and_card(tmp_path):
    records = rows(40)
    for record in records:  # The player's blind pick, the first in the alphabet, is then never the key.
        record["choices"][record["answer"] - 1] = "aaa" + record["id"]
    write(tmp_path / "in" / "test.jsonl", records)
    with model_server(player(records, 0.25)) as (url, _):
        log = fixed(tmp_path / "in", tmp_path / "out", "--drop-shortcuts", "--model", "openai:judge", "--base-url", url)
    assert {record["id"] for record in read_jsonl(tmp_path / "out" / "test.jsonl")} == {r["id"] for r in records[10:]}
    assert positions(tmp_path / "out") == [7, 7, 8, 8]
    for text in (" ".join(log["notes"]), (tmp_path / "out" / "README.md").read_text()):
        assert "openai:judge" in text and "another model" in text


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(2, 5), st.integers(0, 4), st.sampled_from("ab")), min_size=1, max_size=40),
    st.sampled_from(["jsonl", "csv", "parquet"]),
)
def test_any_set_is_balanced_and_no_answer_changes(shapes, suffix):
    records = [
        {**rows(1, seed=at, size=size)[0], "answer": "ABCDE"[key % size], "subset": subset}
        for at, (size, key, subset) in enumerate(shapes)
    ]
    with tempfile.TemporaryDirectory() as folder:
        source, out = write(Path(folder, "in", f"test.{suffix}"), records).parent, Path(folder, "out")
        moves = fixed(source, out)["counts"].get("reorder", 0)
        counts = Counter((one.subset, len(one.choices), one.answer) for one in audit.load(out))
        for subset, size, _ in counts:
            by_place = [counts[subset, size, place] for place in range(size)]
            assert max(by_place) - min(by_place) <= 1
        assert keyed(out) == keyed(source)
        found = changes(source, out)
        assert found.pop("options-reordered") == moves and not any(found.values())


@needs_data
@pytest.mark.parametrize("name", ["click", "truthfulqa"])
def test_real_position_errors_are_cleared(tmp_path, name):
    def errors(source):
        return [one for one in audit.run(source, select="position-imbalance").findings if one.severity == "error"]

    fixed(DATA / name, tmp_path / name)
    assert errors(DATA / name) and not errors(tmp_path / name)
    found = changes(DATA / name, tmp_path / name)
    assert found.pop("options-reordered") > 100 and not any(found.values())


@pytest.mark.parametrize(
    "choices",
    [
        "1 год|2 года|5 лет|10 лет",
        "0,02 с|0,5 с|100 с|200 с",
        "1~2명|3~5명|6~8명|9명 이상",
        "under 50|50 to 60|61 to 70|over 71|It cannot be known",
        "$110|$140|$1,900|2000",
        "A|B",
        "(A)|(B)|(C)",
        "tension|compression|Both.|Neither.",
        "oak|elm|ash|All of the options given are correct",
        "oak|elm|ash|a. and c. above",
        "oak|elm|ash|All of (a), (b) and (c) will be true.",
        "oak|elm|ash|A B and C",
        "oak|elm|ash|The same as Option A",
        "дуб|вяз|ель|Верны А и Б",
        "дуб|вяз|ель|Оба варианта верны",
        "궁궐|사찰|서원|①과 ② 모두",
        "궁궐|사찰|서원|1번과 2번",
        "궁궐|사찰|서원|둘 다",
    ],
)
def test_scales_and_summing_options_stay_in_place(tmp_path, choices):
    source = write(tmp_path / "test.jsonl", [item(record["question"], choices.split("|")) for record in rows(8)])
    assert fixed(source, tmp_path / "out")["counts"] == {}


@pytest.mark.parametrize(
    "choices", ["1 год|20 лет|5 лет|10 лет", "C, B, A|B, A, C|C, A, B", "All the King's Men|Up|Jaws"]
)
def test_their_look_alikes_move(tmp_path, choices):
    source = write(tmp_path / "test.jsonl", [item(record["question"], choices.split("|")) for record in rows(8)])
    assert not fixed(source, tmp_path / "out")["unbalanced"]


def listed_twice(record):
    return {**record, "question": SHAPES["inline"](record)["question"]}


@pytest.mark.parametrize(
    ("shape", "reason"),
    [(listed_twice, "also lists"), (lambda record: {**record, "answer": 1}, "answer_base")],
)
def test_a_key_is_not_moved_where_that_could_change_its_meaning(tmp_path, shape, reason):
    source = write(tmp_path / "test.jsonl", list(map(shape, first_keyed(12))))
    log = fixed(source, tmp_path / "out")
    assert log["counts"] == {} and reason in log["unbalanced"][0]


def test_options_without_their_question_keep_their_key(tmp_path):
    records = [
        {
            "question_en": record["question"],
            "question_ru": f"Что это такое {'я' * at}?" if at % 3 else "",
            "choices_en": record["choices"],
            "choices_ru": [f"я{choice}" for choice in record["choices"]],
            "answer": 0,
        }
        for at, record in enumerate(first_keyed(24))
    ]
    assert fixed(write(tmp_path / "test.jsonl", records), tmp_path / "out")["counts"]
    for record in read_jsonl(tmp_path / "out" / "test.jsonl"):
        assert record["choices_ru"] == [f"я{choice}" for choice in record["choices_en"]]


def test_other_columns_follow_the_key_or_are_named(tmp_path):
    records = [{**record, "level": at % 4} for at, record in enumerate(first_keyed(16, gold_letter="A"))]
    records[3]["gold_letter"] = ""
    log = fixed(write(tmp_path / "test.jsonl", records), tmp_path / "out")
    assert all(r["gold_letter"] in ("", "ABCD"[r["answer"]]) for r in read_jsonl(tmp_path / "out" / "test.jsonl"))
    assert "gold_letter" in log["notes"][0] and "level" in log["notes"][1]


def test_items_with_different_pictures_are_no_copies(tmp_path):
    records = [item("What is shown?", image=f"{name}.png") for name in "aab"]
    assert fixed(write(tmp_path / "test.jsonl", records), tmp_path / "out")["counts"]["drop-duplicate"] == 1


def test_an_unread_file_is_never_lost_in_silence(tmp_path):
    write(tmp_path / "in" / "a.jsonl", first_keyed(8))
    write(tmp_path / "in" / "b.jsonl", "{broken\n")
    done = command("fix", tmp_path / "in" / "*.jsonl", "--out", tmp_path / "out")
    assert done.exit_code == 2 and "b.jsonl" in done.stderr and not (tmp_path / "out").exists()
    assert "b.jsonl" in fixed(tmp_path / "in", tmp_path / "out")["notes"][0]


def test_a_linked_folder_keeps_its_place(tmp_path):
    write(tmp_path / "elsewhere" / "test.jsonl", first_keyed(8))
    write(tmp_path / "in" / "README.md", "# Card\n")
    (tmp_path / "in" / "a").symlink_to(tmp_path / "elsewhere")
    fixed(tmp_path / "in", tmp_path / "out")
    assert (tmp_path / "out" / "README.md").exists() and positions(tmp_path / "out" / "a") == [2, 2, 2, 2]


def test_out_in_or_at_the_working_folder(tmp_path, monkeypatch):
    source = write(tmp_path / "in" / "test.jsonl", first_keyed(8)).parent
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    assert command("fix", source, "--out", ".").exit_code == 2 and not list((tmp_path / "here").iterdir())
    assert "both versions" in command("fix", source, "--out", source / "v2").stdout


def test_a_saved_dataset_still_loads_and_has_no_stale_cache(tmp_path):
    from datasets import Dataset, DatasetDict, load_from_disk

    records = first_keyed(8)
    DatasetDict(test=Dataset.from_list(records), dev=Dataset.from_list(records[:1])).save_to_disk(tmp_path / "in")
    write(tmp_path / "in" / "test" / "cache-0a.arrow", b"old")
    fixed(tmp_path / "in", tmp_path / "out")
    assert load_from_disk(tmp_path / "out").num_rows == {"test": 8, "dev": 0}
    assert not list((tmp_path / "out").rglob("cache-*"))


def test_an_empty_formatted_sheet_is_not_taken_for_the_items(tmp_path):
    import openpyxl

    book = openpyxl.load_workbook(source := write(tmp_path / "test.xlsx", list(map(columns, first_keyed(8)))))
    book.create_sheet("blank").cell(60, 1).number_format = "0.00"
    book.save(source)
    assert fixed(source, tmp_path / "out")["counts"] == {"reorder": 6}


def test_trimming_never_makes_two_options_equal(tmp_path):
    source = write(tmp_path / "test.jsonl", [item(r["question"], ("    x = 1", "x = 1", "y", "z"), 2) for r in rows(8)])
    assert "whitespace" in fixed(source, tmp_path / "out")["notes"][0]
    assert (tmp_path / "out" / "test.jsonl").read_bytes() == source.read_bytes()


CARD = """---
license: mit
configs:
- config_name: art
  data_files:
  - split: dev
    path: art/dev.jsonl
  # scored
  - split: test
    path: art/test.jsonl
- config_name: copy
  data_files:
    test: copy/test.jsonl
dataset_info:
- config_name: art
  splits:
  - {name: dev, num_examples: 2}
  - {name: test, num_examples: 8}
- config_name: copy
  splits:
  - name: test
    num_examples: 3
---
| subset | test |
|---|---|
| art | 8 |
| copy | 3 |
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_emptied_file_leaves_the_card_too(newline, tmp_path):
    for name, size in (("art/test", 8), ("art/dev", 2), ("copy/test", 3)):
        write(tmp_path / "in" / f"{name}.jsonl", rows(size))
    write(tmp_path / "in" / "README.md", CARD.replace("\n", newline))
    assert command("fix", tmp_path / "in", "--out", tmp_path / "out").exit_code == 0
    card = (tmp_path / "out" / "README.md").read_bytes().decode()
    assert "copy" not in card and "dev" not in card and f"  # scored{newline}  - split: test" in card
    assert not audit.run(tmp_path / "out", select="card-mismatch").findings
