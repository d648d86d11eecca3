"""Excel workbooks, with each cell as the sheet shows it."""

import datetime as dt
import re
import warnings
import zipfile
from io import BytesIO
from typing import Any

from audit._profile import ReadingOptions
from audit._sources.formats import limits
from audit._sources.formats.grid import Row, to_table
from audit._sources.records import HeaderTest, Table
from checks._core import AuditError

_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
_DATE_PART = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|am/pm|y+|m+|d+|h+|s+|.', re.IGNORECASE)


def read_excel(data: bytes, reading: ReadingOptions, is_header: HeaderTest) -> list[Table]:
    import openpyxl

    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            limits.check_unpacked(len(data), sum(entry.file_size for entry in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):
            # A formula has a value only if a spreadsheet program has saved one, so both views are needed.
            values, formulas = (
                openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=only) for only in (True, False)
            )
            sheets = {sheet.title: _rows(sheet, formulas[sheet.title]) for sheet in values.worksheets}
    except AuditError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
        raise AuditError(f"this is no readable .xlsx workbook ({error}). Save it again as .xlsx or CSV.") from None
    tables = []
    for title, rows in sheets.items():
        if (table := to_table("xlsx", rows, is_header, reading.header)).records:
            table.name = title
            tables.append(table)
    return tables or [Table("xlsx", [])]


def _rows(values: Any, formulas: Any) -> list[Row]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # The stated size is often wrong, and would cut rows off.
    rows = [
        Row([shown(cell if cell.value is not None else typed) for cell, typed in zip(*pair, strict=False)], line)
        for line, pair in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1)
        if pair[0]
    ]
    width = max((len(row.cells) for row in rows), default=0)
    for row in rows:
        limits.check_value(row.cells)
        row.cells.extend([""] * (width - len(row.cells)))
    return rows


def shown(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return str(value).upper()
    style = (cell.number_format or "General").split(";")[0]
    if isinstance(value, dt.date | dt.time):
        return _date(value, style)
    return _number(value, style) if isinstance(value, int | float) else str(value)


def _number(value: float, style: str) -> str:
    if "?/" in style:
        from fractions import Fraction

        return str(Fraction(value).limit_denominator(999))
    style = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", style)
    match = re.fullmatch(r"([^#0]*)([#,0]+)(?:\.(0+))?([^#0]*)", re.sub(r'\[[^\]]*\]|[_*].|["\\]', "", style))
    if match is None:
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    before, whole, decimals, after = match.groups(default="")
    value = float(f"{value * 100:.15g}") if "%" in after else value
    # A format that hides digits is not followed, or two different options could read the same.
    places = max(len(decimals), len(f"{value:.10f}".rstrip("0").partition(".")[2]))
    digits = f"{value:0{whole.count('0')}{',' if ',' in whole else ''}.{places}f}"
    return f"{before}{digits}{after}".strip()


def _date(value: dt.date | dt.time, style: str) -> str:
    moment = (
        dt.datetime.combine(dt.date.min, value) if isinstance(value, dt.time) else dt.datetime(*value.timetuple()[:6])
    )
    # The second is the built-in format that each locale shows in its own way.
    if moment.time() == dt.time.min and style.lower().startswith(("yyyy-mm-dd", "mm-dd-yy")):
        return moment.date().isoformat()
    parts = _DATE_PART.findall(style)
    codes = [part.lower()[0] for part in parts if part.lower()[0] in "ymdhs"]
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in style.lower() else moment.hour
    text, seen = [], 0
    for part in parts:
        code, size = part.lower()[0], len(part)
        if code not in "ymdhs":
            text.append(
                ("AM", "PM")[moment.hour >= 12]
                if size == 5 and code == "a"
                else ""
                if code == "["
                else part.strip('"\\')
            )
            continue
        minutes = code == "m" and (codes[seen - 1 : seen] == ["h"] or codes[seen + 1 : seen + 2] == ["s"])
        seen += 1
        if code == "m" and size > 2:
            text.append(_MONTHS[moment.month - 1][: 3 if size == 3 else None])
        elif code == "d" and size > 2:
            text.append(moment.strftime("%a" if size == 3 else "%A"))
        else:
            year = moment.year % 100 if size < 3 else moment.year
            number = {
                "y": year,
                "m": moment.minute if minutes else moment.month,
                "d": moment.day,
                "h": hour,
                "s": moment.second,
            }[code]
            text.append(f"{number:0{min(size, 2)}d}")
    return "".join(text)
