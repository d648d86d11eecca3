"""Cells keep their meaning, and limits hold in every format."""

import csv
import io
import random

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from pyarrow import feather, parquet

import audit
from audit._sources.formats import limits
from checks._stats.similarity import ratios
from tests.helpers import named, result, rows, severities, word, write

CELL = st.text(alphabet='ab,"\nAB1', min_size=1, max_size=25).filter(str.strip)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.tuples(CELL, CELL, CELL), min_size=2, max_size=6))
def test_valid_csv_is_read_as_csv_reads_it(tmp_path_factory, cells):
    out = io.StringIO()
    csv.writer(out).writerows([("question", "A", "B", "answer"), *((*row, "A") for row in cells)])
    benchmark = audit.load(write(tmp_path_factory.mktemp("csv") / "test.csv", out.getvalue()))
    assert [(item.question, *item.choices) for item in benchmark] == cells


def table(size):
    body = [
        f"{row['id']},{row['question']},{','.join(row['choices'])},{'ABCD'[row['answer']]},book" for row in rows(size)
    ]
    return ["id,question,A,B,C,D,answer,source", *body]


@pytest.mark.parametrize(("last", "severity"), [(4, "warning"), (9, "error")])
def test_swallowed_rows_are_reported_and_not_cut_again(last, severity, tmp_path):
    lines = table(24)
    lines[3], lines[last] = lines[3].replace(",What", ',"What'), lines[last].replace("?,", '",')
    path = write(tmp_path / "test.csv", "\n".join(lines))
    (finding,) = result("invalid-record", path).findings
    assert (finding.severity, finding.locations[0].line, len(audit.load(path))) == (severity, 4, 24 - (last - 3))


def test_a_row_that_is_a_cell_short(tmp_path):
    lines = table(24)
    lines[5] = lines[5].removesuffix(",book")
    assert named(result("invalid-record", write(tmp_path / "a.csv", "\n".join(lines))), "error") == {"q0-4"}
    lines[6] = lines[6].removesuffix("book")  # The column may be empty, so the short row may be whole.
    assert severities(result("invalid-record", write(tmp_path / "b.csv", "\n".join(lines)))) == ["warning"]


def raised(before, text, position="superscript"):
    return CellRichText(before, TextBlock(InlineFont(vertAlign=position), text))


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (raised("10", "2"), "General", "10²"),
        (raised("10", "-4"), "General", "10⁻⁴"),
        (raised("e", "2x"), "General", "e^{2x}"),
        (raised("CO", "2", "subscript"), "General", "CO₂"),
        (raised("2", "nd"), "General", "2nd"),
        (1.5, "# ?/?", "1 1/2"),
        (-2.25, "# ??/??", "-2 1/4"),
        (0.5, "# ?/8", "4/8"),
        (1.5, "?/?", "3/2"),
        ("one_x000D_\ntwo", "General", "one\r\ntwo"),
    ],
)
def test_excel_cells(value, style, text, tmp_path):
    book = openpyxl.Workbook()
    for row in (["question", "A", "B", "answer"], ["Which is it?", value, "neither", "A"]):
        book.active.append(row)
    book.active["B2"].number_format = style
    book.save(tmp_path / "test.xlsx")
    assert audit.load(tmp_path / "test.xlsx").items[0].choices[0] == text


@pytest.mark.parametrize("writer", [parquet.write_table, feather.write_feather])
def test_repeated_values_count_against_the_expansion_limit(writer, tmp_path):
    repeated = pa.DictionaryArray.from_arrays(pa.array([0] * 3000), pa.array(["x" * 100_000]))
    writer(pa.table({"question": repeated, "answer": ["y"] * 3000}), tmp_path / "test.bin", compression="zstd")
    with pytest.raises(audit.AuditError, match="500 times"):
        audit.load(tmp_path / "test.bin")


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json", "a.parquet", "a.arrow", "a.xlsx", None])
def test_the_column_limit_holds_in_every_format(name, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 20)
    records = rows(2, **{f"extra {at}": 1 for at in range(20)})
    with pytest.raises(audit.AuditError, match="over the limit of 20"):
        audit.load(write(tmp_path / name, records) if name else records)


def test_long_texts_are_compared_without_an_edit_distance(monkeypatch):
    rng = random.Random(0)
    first, other = (" ".join(word(rng) for _ in range(4000)) for _ in range(2))
    edited = f"A new opening. {first[:9000]}{first[9300:]}"
    monkeypatch.setattr("rapidfuzz.process.cpdist", None)
    close, far = ratios([first, first], [edited, other])
    assert close > 98 and far < 1
