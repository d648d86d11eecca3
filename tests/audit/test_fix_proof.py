"""`fix` changes only what it can show to keep its meaning."""

import json

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

import audit
from tests.helpers import command, item, read_jsonl, rows, write


def first_keyed(n, **extra):
    return [{**record, "answer": 0} for record in rows(n, **extra)]


def repaired(tmp_path, records, name="test.jsonl", **options):
    return audit.fix(write(tmp_path / "in" / name, records), tmp_path / "out", **options).log


POINTING = """
The first two|1 and 2|A + B|A/C|A-C|AB|a, b|(a) only|Only 2|#1 and #3|I and II|The latter|Same as B|Options 1-3|Not A
Both are mammals|None apply|All three|Everything listed|The second one, but only in winter when the lakes freeze over
A和B|Ａ、Ｂ|以上都对|前两项|甲和乙|Todas las anteriores|Las dos primeras|Ninguna es correcta|A y B|앞의 두 가지|첫 번째와 두 번째
가와 나|①, ②|Первые два|Всё вышеперечисленное|А и Б|Les deux premières|Aucune de ces réponses|Die ersten beiden|Keine davon
Nenhuma das opções acima|Tutte le precedenti|上記のすべて|アとイ|最初の二つ|جميع ما سبق|أ و ب|उपरोक्त सभी|पहले दो|উপরের সবগুলো
مندرجہ بالا تمام|Semua jawaban di atas|Yukarıdakilerin hepsi|Cả A và B|Tất cả các ý trên|A oraz B|α και β
Tout ce qui précède|상동|先の三つ|The ones that follow|NOTA
"""


@pytest.mark.parametrize("option", POINTING.strip().replace("\n", "|").split("|"))
def test_an_option_that_may_point_pins_its_item(option, tmp_path):
    records = [{**record, "choices": [*record["choices"][:3], option]} for record in first_keyed(8)]
    assert repaired(tmp_path, records).counts == {}


@pytest.mark.parametrize(
    "choices",
    [
        "A dog that barks|A cat|A horse in a field|An owl",
        "Vitamin D|Vitamin B|Vitamin C|Vitamin A",
        "I know it|I have no idea|Ask me later|Who knows",
        "All birds can fly south|Some birds swim|Birds sing|Birds nest",
        "12|2|150|7",
        "경복궁|창덕궁|덕수궁|창경궁",
        "в лесу|в поле|в реке|в горах",
    ],
)
def test_ordinary_options_move(choices, tmp_path):
    assert repaired(tmp_path, [item(row["question"], choices.split("|")) for row in rows(8)]).counts == {"reorder": 6}


def polish():
    records = first_keyed(24, language="pl")
    for record in records[:8]:
        record["choices"][3] = "wszystkie powyższe"
    return records


def test_without_a_word_list_stock_options_stay_and_the_rest_is_counted(tmp_path):
    log = repaired(tmp_path, polish())
    assert read_jsonl(tmp_path / "out" / "test.jsonl")[:8] == polish()[:8]
    assert log.moved_unchecked == log.counts["reorder"] == 16
    assert any("16 items" in note and "--leave-unchecked" in note for note in log.notes)


def test_unchecked_items_can_be_left(tmp_path):
    log = repaired(tmp_path, polish(), leave_unchecked=True)
    assert log.counts == {} and "no word list" in log.unbalanced[0]


@pytest.mark.parametrize(
    "extra",
    [
        {"explanation": "B confuses the two dynasties."},
        {"해설": "따라서 ①이 옳다."},
        {"meta": {"origin": "So the answer is A."}},
        {"rationale": "The first option names the only tree."},
        {"解析": "故选A。"},
        {f"note_{mark}": mark.lower() * 20 for mark in "ABCD"},
        {"exp": "Ans. is 'a' i.e., river"},
        {"rationale": "Distractors two and three are wrong."},
        {"votes": {"A": 9, "B": 2, "C": 1, "D": 1}},
        {"shares": "10,3,2,2"},
        {"mask": "1000"},
        {"annotators": [0, 0, 1, 0, 0]},
        {"human_pick": "B"},
        {"choices_in_words": ["w", "x", "y", "z"]},
    ],
)
def test_a_column_that_names_options_pins_its_item(extra, tmp_path):
    log = repaired(tmp_path, first_keyed(12, **extra))
    assert log.counts == {} and next(iter(extra)) in log.unbalanced[0]
    assert audit.fix(tmp_path / "in", dry_run=True, bookkeeping=list(extra)).log.counts == {"reorder": 9}


def test_an_explanation_without_letters_pins_nothing(tmp_path):
    assert repaired(tmp_path, first_keyed(12, explanation="A tree of this kind bears a nut.")).counts == {"reorder": 9}


@pytest.mark.parametrize(
    "values",
    [("print(1)", "print(2)"), ("doc-1", "doc-2"), ("", "checked"), (0.5, 0.25), ([1], [2]), ({"a": 1}, {"a": 2})],
)
def test_a_row_that_differs_in_any_column_is_no_copy(values, tmp_path):
    records = [*rows(40), *(item(id=f"twin{at}", more=value) for at, value in enumerate(values))]
    log = repaired(tmp_path, records)
    assert "drop-duplicate" not in log.counts and any("more" in note for note in log.notes)
    assert audit.fix(tmp_path / "in", dry_run=True, bookkeeping="more").log.counts["drop-duplicate"] == 1


def test_copies_with_other_translations_both_stay(tmp_path):
    write(tmp_path / "in" / "en.jsonl", [item(id=name, language="en") for name in "ab"])
    write(tmp_path / "in" / "ru.jsonl", [item(f"Что {name}?", "гдеж", id=name, language="ru") for name in "ab"])
    assert "drop-duplicate" not in audit.fix(tmp_path / "in", dry_run=True).log.counts


def test_a_reordered_copy_whose_key_points_is_no_copy(tmp_path):
    records = [
        item(choices=(*trees, "The first two"), answer=3) for trees in (("oak", "elm", "ash"), ("ash", "elm", "oak"))
    ]
    assert repaired(tmp_path, records).counts == {}


def test_an_unknown_bookkeeping_column_is_refused(tmp_path):
    with pytest.raises(audit.AuditError, match="Did you mean 'added'"):
        repaired(tmp_path, rows(8, added="May"), bookkeeping="aded")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("def f(x):\n", "    y = x\n    return y"),
        ("def f(x):\n", "return x"),
        ("Go on.", "    pass"),
        ("Go on.", "\tnext"),
    ],
)
def test_code_keeps_its_whitespace(question, answer, tmp_path):
    records = [{"question": f"# {at}\n{question}", "answer": answer} for at in range(4)]
    assert "indentation" in repaired(tmp_path, records).notes[0]
    assert read_jsonl(tmp_path / "out" / "test.jsonl") == records


def test_an_item_about_whitespace_keeps_it(tmp_path):
    records = [item(f'What is "a{at}".center(6)?', (f"  a{at}  ", "b", "c", "d")) for at in range(4)]
    assert "normalise" not in repaired(tmp_path, records).counts


def test_indented_options_move_as_they_are(tmp_path):
    records = [{**row, "choices": [f"    {text}()\n    return" for text in row["choices"]]} for row in first_keyed(8)]
    assert repaired(tmp_path, records).counts == {"reorder": 6}
    for old, new in zip(records, read_jsonl(tmp_path / "out" / "test.jsonl"), strict=True):
        assert sorted(new["choices"]) == sorted(old["choices"]) and new["choices"][new["answer"]] == old["choices"][0]


def test_a_passage_with_offsets_is_not_trimmed(tmp_path):
    records = [
        {"context": f" It is oak {at}.", "question": "Which?", "answer": "oak", "answer_start": 7} for at in range(4)
    ]
    assert repaired(tmp_path, records).counts == {}


def workbook(path, records):
    book = openpyxl.Workbook()
    book.active.append(["question", *"ABCD", "answer", "link"])
    for line, record in enumerate(records, 2):
        power = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "4"), record["choices"][0])
        book.active.append([record["question"], power, *record["choices"][1:], "A", record["id"]])
        book.active.row_dimensions[line].hidden = record["id"] == "q0-5"
        book.active.cell(line, 2).font = Font(bold=True)
        book.active.cell(line, 7).hyperlink = f"https://example.org/{record['id']}"
    book.save(path)
    return book


def test_cells_of_a_workbook_move_whole(tmp_path):
    records = rows(8)
    workbook(tmp_path / "test.xlsx", [records[0], records[0], *records[1:4], records[3], *records[4:]])
    assert audit.fix(tmp_path / "test.xlsx", tmp_path / "out").log.counts == {"drop-duplicate": 2, "reorder": 6}
    lines = list(openpyxl.load_workbook(tmp_path / "out" / "test.xlsx", rich_text=True).active.iter_rows(min_row=2))
    assert [line[0].value for line in lines] == [record["question"] for record in records]
    for line in lines:
        key = line[1 + "ABCD".index(line[5].value)]
        assert key.value[1].font.vertAlign == "superscript"
        assert [cell for cell in line if cell.font.bold] == [key]
        assert key.parent.row_dimensions[key.row].hidden == (line[6].value == "q0-5")
        assert line[6].hyperlink.target.endswith(line[6].value)


def test_a_workbook_with_a_chart_is_refused(tmp_path):
    from openpyxl.chart import BarChart

    book = workbook(tmp_path / "test.xlsx", rows(8))
    book.active.add_chart(BarChart(), "K1")
    book.save(tmp_path / "test.xlsx")
    with pytest.raises(audit.AuditError, match="charts"):
        audit.fix(tmp_path / "test.xlsx", tmp_path / "out")


def test_in_place_touches_only_what_changes_and_keeps_the_earlier_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records, sound = first_keyed(8), write(tmp_path / "data" / "b" / "test.jsonl", rows(8, seed=1))
    path, stamp = write(tmp_path / "data" / "a" / "test.jsonl", records), sound.stat().st_mtime_ns
    write(tmp_path / "README.md", "| subset | test |\n|---|---|\n| a | 9 |\n| b | 8 |\n")
    assert command("fix", "data", "--in-place").exit_code == 0
    log = tmp_path / "data" / "benchlint-fix.json"
    first = log.read_text()
    assert "none needed" in command("fix", "data", "--in-place").stdout and log.read_text() == first
    write(path, [*read_jsonl(path), {**read_jsonl(path)[0], "id": "copy"}])
    assert command("fix", "data", "--in-place").exit_code == 0
    second = json.loads(log.read_text())
    assert second["counts"] == {"drop-duplicate": 1} and second["earlier"][0]["changes"] == json.loads(first)["changes"]
    assert sound.stat().st_mtime_ns == stamp and "| a | 8 |" in (tmp_path / "README.md").read_text()


@pytest.mark.parametrize(
    "flags", [("sample:heritage-draft", "--in-place"), ("sample:heritage", "--in-place", "--out", "x")]
)
def test_in_place_is_refused(flags):
    assert command("fix", *flags).exit_code == 2


@pytest.fixture
def leaky(tmp_path):
    records = [{**record, "source_doc_id": f"report-2020-{at // 2:03}"} for at, record in enumerate(rows(12))]
    source = write(tmp_path / "data" / "test.jsonl", records).parent
    corpus = write(tmp_path / "corpus" / "0.jsonl", [{"id": "report-2020-001", "text": "Some text."}]).parent
    audit.run(source, corpus=corpus, reports=tmp_path / "report.json")
    return source, tmp_path / "report.json"


def test_findings_of_a_report_drop_their_rows(leaky, tmp_path):
    source, report = leaky
    moved = source.rename(tmp_path / "moved")
    done = command("fix", moved, "--in-place", "--drop", "source-leak", "--from", report)
    assert "2 dropped for source-leak" in done.stdout
    assert {record["id"] for record in rows(12)} - {one.id for one in audit.load(moved)} == {"q0-2", "q0-3"}
    again = command("fix", moved, "--in-place", "--drop", "source-leak", "--from", report)
    assert again.exit_code == 2 and "other data" in again.stderr


@pytest.mark.parametrize(("check", "cause"), [("suspect-answer", "did not run"), ("source-leek", "Did you mean")])
def test_a_check_that_says_nothing_drops_nothing(leaky, check, cause):
    done = command("fix", leaky[0], "--dry-run", "--drop", check, "--from", leaky[1])
    assert done.exit_code == 2 and cause in done.stderr


def test_a_statistic_drops_nothing(tmp_path):
    audit.run(source := write(tmp_path / "test.jsonl", first_keyed(60)), reports=tmp_path / "r.json")
    with pytest.raises(audit.AuditError, match="whole subset"):
        audit.fix(source, dry_run=True, drop="position-imbalance", from_reports=tmp_path / "r.json")


def test_of_each_folded_case_one_copy_stays_and_invalid_rows_go(tmp_path):
    records = [*rows(30), *({**row, "id": f"c{row['id']}"} for row in rows(30)), item(answer=9, id="bad")]
    audit.run(source := write(tmp_path / "test.jsonl", records), reports=tmp_path / "r.json")
    result = audit.fix(source, tmp_path / "out", drop="duplicate-item,invalid-record", from_reports=tmp_path / "r.json")
    assert [one.id for one in result.report.benchmark] == [row["id"] for row in rows(30)] and result.report.ok
