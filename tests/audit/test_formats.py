import datetime as dt
import gzip
import json
import random

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import audit
from audit._sources.formats import limits
from tests.helpers import command, item, result, rows, severities, write

SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
CLEAN = "question,A,B,C,answer\nWhat is fired in it?,a kiln,a loom,None,A\nWhich one weaves?,a net,a loom,007,B\nWhat is the third?,1.50,2,3,C\n"
KOREAN = "question,A,B,answer\n도자기를 굽는 시설은?,가마,베틀,A\n천을 짜는 도구는?,가마,베틀,B\n"
RUSSIAN = "question,A,B,answer\nВ чём обжигают керамику?,в печи,на станке,A\n"


def content(source, **arguments):
    benchmark = audit.load(source, **arguments)
    assert not benchmark.rejected
    return [(one.question, one.choices, one.keys) for one in benchmark]


def each_line(change):
    return "".join(f"{change(at, line)}\n" for at, line in enumerate(CLEAN.splitlines()))


SAVED = {
    "mark": "\ufeff" + CLEAN,
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "semicolons": CLEAN.replace(",", ";"),
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "titles": "My benchmark, version 2\n,,,,\nExported today,,,,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "empty columns": each_line(lambda _, line: f",{line},,"),
    "index column": each_line(lambda at, line: f"{at - 1 if at else ''},{line}"),
    "header case": CLEAN.replace("question,A,B,C,answer", " QUESTION ,Option A,option_b,OPTION-C,Correct Answer"),
    "no header": CLEAN.partition("\n")[2],
    "no header, ids": each_line(lambda at, line: f"q{at},{line}").partition("\n")[2],
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
}


@pytest.mark.parametrize("name", SAVED)
def test_csv_as_people_save_it(name, tmp_path):
    expected = content(write(tmp_path / "clean.csv", CLEAN))
    assert [choices[-1] for _, choices, _ in expected] == ["None", "007", "3"]
    assert content(write(tmp_path / "saved.csv", SAVED[name])) == expected


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (KOREAN, "cp949"),
        (KOREAN.replace("가마", "똠방각하"), "cp949"),
        (RUSSIAN, "cp1251"),
        (CLEAN.replace("kiln", "café à côté où"), "cp1252"),
        ("question,A,B,answer\nWhich city is in Poland?,Łódź,Brno,A\n", "cp1250"),
        ("question,A,B,answer\nやきものをやくところは?,かま,はた,A\n", "cp932"),
    ],
)
def test_legacy_encodings_are_read_and_named(text, encoding, tmp_path):
    path = write(tmp_path / "old.csv", text.encode(encoding))
    assert content(path) == content(write(tmp_path / "new.csv", text))
    assert f"read as {encoding}" in result("invalid-record", path).findings[0].message


@pytest.mark.parametrize("text", ["é", "Ã©", "±", "+AGE-", "~{<:Ky~}", "<meta charset=koi8-r> я"])
def test_valid_utf_8_is_never_read_as_anything_else(text, tmp_path):
    path = write(tmp_path / "a.csv", CLEAN.replace("a kiln", text))
    assert content(path)[0][1][0] == text and not result("invalid-record", path).findings


def test_a_declared_encoding_is_used_and_a_stray_byte_is_placed(tmp_path, profile):
    path = write(tmp_path / "a.csv", CLEAN.replace("kiln", "café").encode("mac-roman"))
    assert content(path, profile=profile('[reading]\nencoding = "mac-roman"'))[0][1][0] == "a café"
    with pytest.raises(audit.AuditError, match=r"not utf-8 text \(byte 0x8e on line 2\)"):
        audit.load(path, profile=profile('[reading]\nencoding = "utf-8"'))


def test_unbalanced_quotes_in_tsv_lose_no_row(tmp_path):
    questions = ['"Hamlet is by whom?', "Is it plain?", 'Who is 6 foot 2"', '"Emma" is by whom?', '"Quoted whole"']
    text = "question\tA\tB\tanswer\n" + "".join(f"{question}\tyes\tno\tA\n" for question in questions)
    assert [question for question, *_ in content(write(tmp_path / "a.tsv", text))] == questions


def test_a_lost_quote_in_csv_spoils_no_other_row(tmp_path):
    assert len(audit.load(write(tmp_path / "a.csv", CLEAN.replace("Which one", '"Which one')))) == 3


@pytest.mark.parametrize(
    "save",
    [
        json.dumps,
        lambda records: json.dumps(records, indent=2),
        lambda records: json.dumps({"version": 1, "data": records}),
        lambda records: "\n".join(json.dumps(record, indent=1) for record in records),
        lambda records: "\r\n\r\n".join(map(json.dumps, records)),
        lambda records: json.dumps({name: [record[name] for record in records] for name in records[0]}),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_json_shapes_under_either_extension(save, name, tmp_path):
    assert content(write(tmp_path / name, save(rows(4)))) == content(rows(4))


def test_json_numbers_keep_their_spelling(tmp_path):
    assert content(write(tmp_path / "a.jsonl", '{"question": "Q?", "choices": [1.50, 2, 1e3], "answer": 0}'))[0][1] == (
        "1.50",
        "2",
        "1e3",
    )


def test_excel_sheets_dates_and_numbers(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "notes"
    book.active.append(["Read me first"])
    book.active.append(["Each sheet is a subject."])
    cells = [
        (dt.datetime(1962, 12, 20), "yyyy-mm-dd"),
        (dt.datetime(2024, 1, 2), "d-mmm"),
        (0.25, "0%"),
        (1.5, "0.00"),
        (7.0, "General"),
        (7, "000"),
    ]
    for name in ("art", "law"):
        sheet = book.create_sheet(name)
        sheet.append(["question", *"ABCDEF", "answer"])
        sheet.append([f"{name}?", *(value for value, _ in cells), 0])
        for column, (_, style) in enumerate(cells, 2):
            sheet.cell(2, column).number_format = style
    book.save(tmp_path / "a.xlsx")
    benchmark = audit.load(tmp_path / "a.xlsx")
    assert [(one.subset, one.choices) for one in benchmark] == [
        (name, ("1962-12-20", "2-Jan", "25%", "1.50", "7", "007")) for name in ("art", "law")
    ]
    assert severities(result("invalid-record", benchmark)) == ["warning"]


def test_datasets_and_data_frames(tmp_path):
    import datasets
    import pandas as pd

    records = rows(8)
    both = datasets.DatasetDict(
        {"test": datasets.Dataset.from_list(records[:4]), "dev": datasets.Dataset.from_list(records[4:])}
    )
    both.save_to_disk(tmp_path)
    for source in (tmp_path, both):
        assert sorted((one.id, one.split) for one in audit.load(source)) == [
            (row["id"], "test" if at < 4 else "dev") for at, row in enumerate(records)
        ]
    assert content(both["test"].select([2, 0])) == content([records[2], records[0]])
    assert (
        content(both["test"].to_pandas()) == content(pd.DataFrame(records[:4]).set_index("id")) == content(records[:4])
    )


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("deep.json", b"[" * 100_000, "nest deeper"),
        ("deep.jsonl", b'{"question": ' + b"[" * 70 + b"]" * 70 + b"}", "nest deeper"),
        ("long.csv", CLEAN.encode() + b"x" * 16_000_001 + b",a,b,c,A\n", "field is longer"),
        ("long.jsonl", json.dumps(item("x" * 16_000_001)).encode(), "field is longer"),
        ("bomb.jsonl.gz", gzip.compress(b" " * 2**26, mtime=0) * 4, "unpacks to more"),
        ("cut.jsonl.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-9], "damaged"),
        ("a.parquet", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_refuse_clearly(name, data, said, tmp_path):
    with pytest.raises(audit.AuditError, match=said):
        audit.load(write(tmp_path / name, data))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.csv").open("wb") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(audit.AuditError, match="over the limit"):
        audit.load(tmp_path / "a.csv")


TEXT = st.text("ab가나я ,;\"'\n", min_size=1, max_size=8).map(lambda text: f"x{text}") | st.sampled_from(
    ["None", "All of the above", "2-Jan", "0.7"]
)
ITEMS = st.lists(
    st.builds(item, TEXT, st.lists(TEXT, min_size=3, max_size=3), st.integers(0, 2)), min_size=1, max_size=8
)


@settings(SEEDED, max_examples=30)
@given(ITEMS, st.integers(0, 99))
def test_same_items_same_findings_in_every_format_and_order(tmp_path_factory, drawn, seed):
    records = [
        {**record, "id": f"i{at}", "lang": "en"} for at, record in enumerate(rows(36, size=3) + drawn + drawn[:2])
    ]
    folder, seen = tmp_path_factory.mktemp("formats"), []
    for suffix in (".jsonl", ".json", ".csv", ".tsv", ".parquet", ".arrow", ".xlsx"):
        random.Random(seed + len(seen)).shuffle(records)
        report = audit.run(write(folder / f"items{suffix}", records))
        findings = sorted(
            (finding.fingerprint, finding.severity, sorted(finding.item_ids)) for finding in report.findings
        )
        seen.append(
            (
                findings,
                [(found.status, found.examined) for found in report.results],
                report["choices-only-probe"].metrics,
            )
        )
    assert seen == [seen[0]] * 7


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 5) | st.floats() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["text", "label", "A", "stem"]), inner, max_size=3)
    ),
    max_leaves=6,
)
RECORDS = st.dictionaries(
    st.sampled_from(["question", "choices", "answer", "id", "lang", "split", "subset", "context"]), VALUES, max_size=3
)


def audited(path):
    """The report, or None for a clear refusal. No check may crash."""
    try:
        report = audit.run(path)
    except audit.AuditError:
        return None
    assert not [found.reason for found in report.results if found.status == "error"]
    assert json.loads(audit.render(report, "json"))["items"] == len(report.benchmark)
    return report


@settings(SEEDED, max_examples=200)
@given(st.lists(RECORDS, max_size=5))
def test_rows_read_are_items_or_rejected(tmp_path_factory, changes):
    records = rows(8) + [{**item(), **change} for change in changes]
    benchmark = audited(write(tmp_path_factory.mktemp("rows") / "a.jsonl", records)).benchmark
    assert sorted(entry.location.row for entry in (*benchmark.items, *benchmark.rejected)) == list(
        range(1, len(records) + 1)
    )


@settings(SEEDED, max_examples=400)
@given(
    st.sampled_from([".jsonl", ".json", ".csv", ".tsv", ".parquet", ".arrow", ".xlsx"]),
    st.binary(max_size=40) | st.text(',"\t\n[]{}:aA1', max_size=30).map(str.encode),
    st.floats(0, 1),
    st.floats(0, 1),
)
def test_arbitrary_bytes_never_crash(tmp_path_factory, suffix, junk, first, second):
    path = write(tmp_path_factory.mktemp("bytes") / f"a{suffix}", rows(3))
    data = path.read_bytes()
    audited(
        write(path, data[: int(len(data) * min(first, second))] + junk + data[int(len(data) * max(first, second)) :])
    )
    audited(write(path, junk))


def test_own_output_beside_the_data_is_not_data(tmp_path):
    source = write(tmp_path / "test.jsonl", [*rows(8), item(choices=("oak", "elm", "elm"))])
    command("check", source, "--report", tmp_path / "report.json", "--write-baseline", tmp_path / "known.json")
    write(tmp_path / "changes.json", command("diff", "sample:heritage", source, "--format", "json").stdout)
    assert len(audit.load(tmp_path).items) == 9
    assert severities(result("invalid-record", tmp_path)) == ["note"] * 3


@pytest.mark.parametrize("name", ["quiz.yaml", "quiz.txt", "quiz.docx"])
def test_a_file_in_another_format_is_told_the_formats(name, tmp_path):
    with pytest.raises(audit.AuditError, match="Convert it to JSON"):
        audit.load(write(tmp_path / name, "- question: Which?\n"))
    assert len(audit.load(write(tmp_path / name, CLEAN)).items) == 3


def test_an_open_document_sheet_is_not_passed_over(tmp_path):
    write(tmp_path / "a.jsonl", rows(8))
    write(tmp_path / "b.ods", b"PK\x03\x04")
    (finding,) = result("invalid-record", tmp_path).findings
    assert finding.severity == "error" and "Save it as .xlsx" in finding.message


def test_an_empty_list_is_not_the_working_folder(tmp_path, monkeypatch):
    write(tmp_path / "test.jsonl", rows(8))
    write(tmp_path / "benchlint.toml", '[[sources]]\npath = "test.jsonl"\n')
    monkeypatch.chdir(tmp_path)
    assert len(audit.load().items) == 8
    with pytest.raises(audit.AuditError, match="empty"):
        audit.run([])
