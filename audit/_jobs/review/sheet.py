"""A packet as a sheet with a row for each item, and the decisions in one that comes back."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any, get_args

from audit._jobs.review.packet import Entry, Packet
from audit._jobs.review.page import described
from audit._jobs.review.returned import Returned
from audit._sources.plain_tables import cell, file_table
from checks._core import AuditError, Benchmark, Edit, Item, Verdict, column_key, letter
from checks._measures.reviews import content_keys, copies_of, items_by_key, key_after
from checks._text.normal import tidy

FORMAT_VERSION = 1
_NEEDED = ("item", "reviewer", "decision")
_ANSWERS_APART = "\n"
_LONGEST_CELL = 32_767
_REINTERPRETED = re.compile(
    r"'*\s*(?:[=+\-@\t\r]|(?![1-9]\d{0,10}\Z|0\Z)[$€£(]?\.?\d[\d\s.,:/eE+%)-]*(?:[ap]m)?\Z|(?:true|false)\Z|\d+[ -][a-z]{3}\Z|[a-z]{3,9}[ -]\d+\Z|\d+월)",
    re.IGNORECASE,
)
"""What a spreadsheet would run as a formula, or turn into another number or a date."""
_A_DATE = re.compile(
    r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?: [\d:]+)?|\d\d?[-. ][^\W\d]{3}\.?|[^\W\d]{3}[-. ]\d\d|\d+월 ?\d+일"
)
_FINGERPRINT = re.compile(r"\[([a-z][\w-]*:[0-9a-f]{16})\]$", re.MULTILINE)
_UNWRITABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WIDTHS = {"question": 60, "passage": 60, "findings": 50, "reason": 35, "support": 50, "earlier": 40, "item": 6}


def _row(packet: Packet, entry: Entry, width: int) -> dict[str, str]:
    item, copy = entry.item, copies_of(packet.benchmark).get(entry.item)
    decision, reason = packet.decided.get(item, ("", ""))
    options = dict.fromkeys(map(letter, range(width)), "") | {letter(at): text for at, text in enumerate(item.choices)}
    return {
        "item": content_keys(packet.benchmark)[item],
        "id": item.id,
        "passage": item.context,
        "question": item.question,
        **options,
        "answer": ", ".join(map(letter, item.keys)) or _ANSWERS_APART.join(item.answers),
        "findings": "\n".join(f"{one.severity}: {one.message} [{one.fingerprint}]" for one in entry.findings),
        "decision": decision,
        "reason": reason,
        "earlier": "\n".join(
            f"{one.reviewer}: {one.decision}. {one.reason} {described(one.edit)}" for one in entry.earlier
        ),
        "support": entry.support,
        "reviewer": packet.reviewer,
        "pass": packet.round,
        "subset": item.subset or "",
        "split": item.split or "",
        "copy": f"{copy.number} of {copy.of}" if copy else "",
        "schema_version": str(FORMAT_VERSION),
    }


def _grid(packet: Packet) -> list[list[str]]:
    width = max((len(entry.item.choices) for entry in packet.entries), default=0)
    rows = [_row(packet, entry, width) for entry in packet.entries]
    optional = ("passage", "earlier", "support", "subset", "split", "copy")
    names = [name for name in rows[0] if name not in optional or any(row[name] for row in rows)]
    return [names, *([_as_shown(row[name]) for name in names] for row in rows)]


def _as_shown(text: str) -> str:
    """What a cell can hold of a text."""
    return _UNWRITABLE.sub("\ufffd", text)[:_LONGEST_CELL]


def as_csv(packet: Packet) -> bytes:
    """An apostrophe keeps a cell as text, and the byte-order mark tells Excel that the file is UTF-8."""
    rows = ([f"'{text}" if _REINTERPRETED.match(text) else text for text in row] for row in _grid(packet))
    csv.writer(out := StringIO()).writerows(rows)
    return out.getvalue().encode("utf-8-sig")


def as_workbook(packet: Packet) -> bytes:
    import openpyxl
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book, grid = openpyxl.Workbook(), _grid(packet)
    sheet, wrapped = book.active, Alignment(wrap_text=True, vertical="top")
    for line, row in enumerate(grid, 1):
        for column, text in enumerate(row, 1):
            own = sheet.cell(line, column, text or None)
            own.data_type, own.number_format, own.alignment = "s" if text else "n", "@", wrapped
    for column, name in enumerate(grid[0], 1):
        sheet.cell(1, column).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = _WIDTHS.get(name, 22 if len(name) == 1 else 12)
    choices = DataValidation("list", f'"{",".join(get_args(Verdict))}"', allow_blank=True, showErrorMessage=True)
    deciding = get_column_letter(grid[0].index("decision") + 1)
    choices.add(f"{deciding}2:{deciding}{len(grid)}")
    sheet.add_data_validation(choices)
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions
    book.save(out := BytesIO())
    return out.getvalue()


def read_sheet(path: Path, benchmark: Benchmark) -> Iterator[Returned]:
    table = file_table(path, _NEEDED)
    if not {column_key(name) for record in table.records for name in record.values} >= set(_NEEDED):
        raise AuditError(f"{path} is no review sheet: it needs the columns item, reviewer and decision.")
    for record in table.records:
        row = {column_key(name): _unguarded(cell(value)) for name, value in record.values.items()}
        if record.error:
            yield Returned(table.place(record), {}, record.error)
        elif (_number(row.get("schemaversion", "")) or 0) > FORMAT_VERSION:
            raise AuditError(f"{path} was written by a newer benchlint. Upgrade to merge it.")
        elif row.get("item") and (returned := _returned(f"{table.place(record)} (id {row.get('id')})", row, benchmark)):
            yield returned
        elif not row.get("item") and row.get("decision", "").strip():
            yield Returned(table.place(record), {}, "it has a decision, but its item cell is empty.")


def _unguarded(text: str) -> str:
    """In a workbook too, since a CSV file may be saved as one."""
    bare = text.lstrip(" ")
    return bare[1:] if bare.startswith("'") and _REINTERPRETED.match(bare) else text


def _returned(place: str, row: Mapping[str, str], benchmark: Benchmark) -> Returned | None:
    decision, key = row.get("decision", "").strip().lower(), row["item"].strip()
    original = next(iter(items_by_key(benchmark).get(key, ())), None)
    copy = re.fullmatch(r"(\d+) of (\d+)", row.get("copy", "").strip())
    entry: dict[str, Any] = {name: row.get(name, "").strip() for name in ("id", "reviewer", "pass", "reason")}
    entry |= {name: row.get(name) or None for name in ("subset", "split")}
    entry |= {"item": key, "decision": decision, "findings": _FINGERPRINT.findall(tidy(row.get("findings", "")))}
    entry["copy"] = copy and {"number": int(copy[1]), "of": int(copy[2])}
    try:
        edit = _edit(row, original)
    except ValueError as error:
        return (
            Returned(place, entry, str(error)) if decision == "edit" else Returned(place, entry) if decision else None
        )
    if decision == "edit":
        kept = zip(edit.choices, (row.get(column_key(letter(at)), "") for at in range(len(edit.choices))), strict=True)
        put_back = [
            f"{text!r} for {cell!r}"
            for text, cell in kept
            if cell.strip() and _is_converted(cell, text) and cell != text
        ]
        return Returned(place, entry | {"edit": asdict(edit)}, restored=put_back)
    if original and decision in ("", "accept") and "question" in row and key_after(edit) != key:
        return Returned(
            place, entry, f"its cells were changed, but the decision is {decision or 'blank'} and not edit."
        )
    if not decision:
        return Returned(place, entry, "it has a reason, but no decision.") if entry["reason"] else None
    return Returned(place, entry)


def _edit(row: Mapping[str, str], original: Item | None) -> Edit:
    """The item that a row's cells describe."""
    texts = [row.get(column_key(letter(at)), "") for at in range(99)]
    while texts and not texts[-1].strip():
        texts.pop()
    context, question, answer = row.get("passage", ""), row.get("question", ""), row.get("answer", "")
    if original:
        context, question = (
            _restored(context, [original.context]) if "passage" in row else original.context,
            _restored(question, [original.question]),
        )
        texts = [
            _restored(text, [*original.choices[at : at + 1], *original.choices], set(texts))
            for at, text in enumerate(texts)
        ]
    if not texts:
        whole = _restored(answer, [_ANSWERS_APART.join(original.answers)] if original else [])
        is_unchanged = original is not None and whole == _ANSWERS_APART.join(original.answers)
        return Edit(
            context,
            question,
            answers=original.answers if original and is_unchanged else tuple(filter(str.strip, whole.splitlines())),
        )
    keys = [_place(mark, texts) for mark in re.findall(r"[^\s,;]+", answer)]
    # An option that was emptied is taken out, and the key keeps to its text.
    kept = [at for at, text in enumerate(texts) if text.strip()]
    return Edit(context, question, tuple(texts[at] for at in kept), tuple(sorted({kept.index(key) for key in keys})))


def _place(mark: str, texts: Sequence[str]) -> int:
    # On a Russian keyboard these look the same as ours.
    mark = mark.upper().translate(str.maketrans("АВСЕ", "ABCE"))
    places = [at for at, text in enumerate(texts) if letter(at) == mark and text.strip()]
    if not places:
        raise ValueError(f"its answer is {mark!r}, which is not the letter of one of its options.")
    return places[0]


def _restored(text: str, originals: Sequence[str], present: Collection[str] = ()) -> str:
    """The original, where the cell is only what a sheet or a spreadsheet made of it."""
    for original in originals:
        if tidy(text) in (tidy(_as_shown(original)), _unguarded(original)):
            return original
    fragile = (one for one in originals if one not in present and _REINTERPRETED.match(one))
    return next((original for original in fragile if _is_converted(text, original)), text)


def _is_converted(text: str, original: str) -> bool:
    """Whether a spreadsheet that took the original for a formula, a number or a date could have made this of it."""
    if text.startswith(("#", "Err:")):
        return original.startswith(("=", "+", "-", "@"))
    if _number(text) is not None:
        return _number(text) == _number(original)
    if not (_A_DATE.fullmatch(text) and re.fullmatch(r"\d{1,4}(?:[-/.]\d{1,4})+", original)):
        return False
    now, before = ({int(digits) % 100 for digits in re.findall(r"\d+", one)} for one in (text, original))
    has_a_month_name = bool(re.search(r"[^\W\d]{3}", text))
    has_another_form = re.sub(r"\d", "0", text) != re.sub(r"\d", "0", original)
    return has_another_form and len(before - now) <= has_a_month_name


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", "").rstrip("%"))
    except ValueError:
        return None
