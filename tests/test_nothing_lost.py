"""Over every format, and with extra columns of any type, `fix` and `export` keep each value that their log does not name."""

import csv
import datetime
import json
import tempfile
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import feather, parquet

import audit
from tests.helpers import read_jsonl, rows, write

TEXT = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from(' \n",;=\t'), max_size=12)
LEAVES = (
    st.none() | st.booleans() | st.integers(-(2**70), 2**70) | st.floats(allow_nan=False, allow_infinity=False) | TEXT
)
ANY_JSON = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3), max_leaves=5
)
JSON_COLUMNS = [
    ANY_JSON,
    TEXT,
    st.integers(),
    st.lists(TEXT, max_size=3),
    st.fixed_dictionaries({"x": st.integers(0, 99), "y": TEXT}),
]
ARROW_COLUMNS = {
    pa.int8(): st.integers(-128, 127),
    pa.uint64(): st.integers(0, 2**64 - 1),
    pa.float32(): st.floats(width=32),
    pa.large_string(): TEXT,
    pa.binary(): st.binary(max_size=8),
    pa.date32(): st.dates(),
    pa.timestamp("ns", "UTC"): st.integers(0, 2**60),
    pa.decimal128(9, 2): st.integers(0, 10**6).map(lambda cents: Decimal(cents) / 100),
    pa.dictionary(pa.int32(), pa.string()): st.sampled_from(["red", "green"]),
    pa.list_(pa.list_(pa.int32())): st.lists(st.lists(st.integers(0, 9), max_size=2), max_size=2),
    pa.struct({"bytes": pa.binary(), "path": pa.string()}): st.fixed_dictionaries({"bytes": st.binary(), "path": TEXT}),
}
CELLS = [
    TEXT.filter(lambda text: text.strip() and not text.startswith("=")),
    st.integers(-(10**9), 10**9),
    st.booleans(),
    st.integers(1, 999).map(lambda number: number + 0.25),
    st.datetimes(datetime.datetime(1950, 1, 1), datetime.datetime(2050, 1, 1)).map(
        lambda one: one.replace(microsecond=0)
    ),
]
SIZE = 10


@st.composite
def tables(draw):
    """Skewed keys, a row to trim and a row that repeats another's text, so that every kind of repair is at hand."""
    suffix = draw(st.sampled_from(["jsonl", "json", "csv", "tsv", "xlsx", "parquet", "arrow"]))
    records = [
        {"id": row["id"], "question": row["question"], **dict(zip("ABCD", row["choices"], strict=True)), "answer": "A"}
        for row in rows(SIZE)
    ]
    records[1]["question"] += " "
    records[-1] = {**records[0], "id": "twin"}
    types = {}
    for name in draw(st.lists(st.sampled_from(["extra", "more stuff", "기타"]), min_size=1, unique=True)):
        if suffix in ("parquet", "arrow"):
            types[name] = draw(st.sampled_from(list(ARROW_COLUMNS)))
            values = st.none() | ARROW_COLUMNS[types[name]]
        else:
            values = draw(
                st.sampled_from({"jsonl": JSON_COLUMNS, "json": JSON_COLUMNS, "xlsx": CELLS}.get(suffix, [TEXT]))
            )
        for record in records:
            record[name] = draw(values)
    return suffix, records, types


def save(path, records, types):
    if not types:
        return write(path, records)
    path.parent.mkdir()
    table = pa.table({name: pa.array([record[name] for record in records], types.get(name)) for name in records[0]})
    (parquet.write_table if path.suffix == ".parquet" else feather.write_feather)(table, path)
    return path


def load(path):
    """By each format's own library, and not by benchlint."""
    if path.suffix in (".parquet", ".arrow"):
        return (parquet if path.suffix == ".parquet" else feather).read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        names, *lines = openpyxl.load_workbook(path).active.iter_rows(values_only=True)
        return [dict(zip(names, line, strict=True)) for line in lines]
    if path.suffix in (".csv", ".tsv"):
        with path.open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream, delimiter="," if path.suffix == ".csv" else "\t"))
    return read_jsonl(path) if path.suffix == ".jsonl" else json.loads(path.read_bytes())


def but(record, *names):
    return repr({name: value for name, value in record.items() if name not in names})


@settings(max_examples=150, deadline=None, derandomize=True)
@given(tables())
def test_fix_keeps_what_its_log_does_not_name(table):
    suffix, records, types = table
    with tempfile.TemporaryDirectory() as folder:
        source = save(Path(folder, "in", f"test.{suffix}"), records, types)
        audit.fix(source, Path(folder, "out"))
        changes = json.loads(Path(folder, "out", "benchlint-fix.json").read_bytes())["changes"]
        before, after = load(source), {record["id"]: record for record in load(Path(folder, "out", source.name))}
    assert changes
    for old in before:
        own = [change for change in changes if change["id"] == old["id"]]
        if old["id"] not in after:
            assert own[0]["action"] == "drop-duplicate" and but(old, "id") == but(before[0], "id")
            continue
        named, new = [name for change in own for name in change["columns"]], after[old["id"]]
        assert set(named) <= {"question", *"ABCD", "answer"} and but(new, *named) == but(old, *named)
        assert new[new["answer"]] == old["A"] and {new[mark] for mark in "ABCD"} == {old[mark] for mark in "ABCD"}


@settings(max_examples=100, deadline=None, derandomize=True)
@given(tables())
def test_export_keeps_what_its_manifest_does_not_name(table):
    suffix, records, types = table
    with tempfile.TemporaryDirectory() as folder:
        source = save(Path(folder, "in", f"test.{suffix}"), records, types)
        manifest = audit.export(source, Path(folder, "out"), force=True).manifest
        # A workbook's cells are exported as the sheet shows them.
        before = [one.fields for one in audit.load(source)] if suffix == "xlsx" else load(source)
        after = load(Path(folder, "out", "default", "test.parquet"))
    for old, new in zip(before, after, strict=True):
        assert (new["id"], new["question"], new["choices"][new["answer"]]) == (old["id"], old["question"], old["A"])
        for name in old.keys() - {"id", "question", *"ABCD", "answer"}:
            is_json = name in manifest.json_columns.get("default", ()) and new[name] is not None
            found = json.loads(new[name]) if is_json else new[name]
            assert found == old[name] or repr(found) == repr(old[name]) == "nan"
            assert isinstance(found, bool) == isinstance(old[name], bool)
