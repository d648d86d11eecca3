"""A diff as terminal text, JSON, or Markdown release notes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from os.path import commonpath

from audit._jobs.diff.changes import KINDS, Change, Diff
from audit._reports.as_json import finding_dict
from audit._reports.common import printable, to_json
from audit._reports.markdown import escape
from checks._core import AuditError, count, listed, quote, suggestion
from checks._text.normal import tidy

SCHEMA_VERSION = 1
_ORDER = ("answer-changed", *(kind for kind in KINDS if kind != "answer-changed"))


def _as_json(diff: Diff) -> str:
    comparable, reason = diff.comparability
    changes = [
        {
            "kind": change.kind,
            "old_id": change.old and change.old.id,
            "new_id": change.new and change.new.id,
            "subset": change.item.subset,
            "language": change.item.language,
            "old_location": change.old and asdict(change.old.location),
            "new_location": change.new and asdict(change.new.location),
            "old": change.before,
            "new": change.after,
            "column": change.column,
            "question": change.item.question,
        }
        for change in diff.changes
    ]
    return to_json(
        {
            "schema_version": SCHEMA_VERSION,
            "changes": changes,
            "counts": diff.counts,
            "items": {
                "old": len(diff.old),
                "new": len(diff.new),
                "unchanged": diff.unchanged,
                "normalised": diff.normalised,
            },
            "rejected": {"old": len(diff.old.rejected), "new": len(diff.new.rejected)},
            "columns": {"added": diff.columns_added, "removed": diff.columns_removed},
            "comparable": comparable,
            "comparable_reason": reason,
            "stale_translations": [
                {"id": source.id, "language": target.language, "location": asdict(target.location)}
                for source, target in diff.stale
            ],
            "findings": {
                name: [{"check": check, **finding_dict(finding)} for check, finding in found]
                for name, found in (("gained", diff.gained), ("lost", diff.lost))
            },
        }
    )


def _describe(change: Change, multilingual: bool) -> str:
    item, before, after = change.item, change.before, change.after
    details = ", ".join(filter(None, [item.subset if item.own_id else None, item.language if multilingual else None]))
    name = f"{item.id if item.own_id else item.location}{f' ({details})' if details else ''}"
    if change.kind in ("added", "removed", "options-reordered"):
        return f"{name}: {quote(item.question)}"
    if change.kind == "options-changed":
        was, now = Counter(before), Counter(after)
        before, after = list((was - now).elements()), list((now - was).elements())
    if not isinstance(before, str):
        before, after = "; ".join(before), "; ".join(after)
    # In a long text, show where the two part.
    skip = max(0, len(commonpath([before, after])) - 30)
    if skip:
        before, after = f"…{before[skip:]}", f"…{after[skip:]}"
    shows_question = change.kind == "reworded" and change.after == tidy(item.question) and not skip
    asked = "" if shows_question else f" {quote(item.question)}"
    column = f"{change.column} " if change.column else ""
    return f"{name}{asked}: {column}{quote(before, 80)} -> {quote(after, 80)}"


def _headline(diff: Diff) -> list[str]:
    comparable, reason = diff.comparability
    changed = ", ".join(f"{times:,} {kind}" for kind, times in diff.counts.items() if times) or "no item changed"
    tidied = f"; {diff.normalised:,} only tidied" if diff.normalised else ""
    lines = [
        f"Items: {len(diff.old):,} before, {len(diff.new):,} now; {changed}{tidied}; {diff.unchanged:,} unchanged.",
        f"Scores {'stay' if comparable else 'are not'} comparable: {reason}",
    ]
    for title, columns in (("added", diff.columns_added), ("removed", diff.columns_removed)):
        if columns:
            lines.append(f"Columns {title}: {listed(columns, 12)}.")
    if diff.old.rejected or diff.new.rejected:
        lines.append(
            f"Not compared: {count(len(diff.old.rejected), 'invalid row')} before, {len(diff.new.rejected):,} now."
        )
    return lines


def _sections(diff: Diff, most: int) -> Iterator[tuple[str, list[str]]]:
    multilingual = len({item.language for item in (*diff.old.items, *diff.new.items)}) > 1
    sections = {
        kind: [_describe(change, multilingual) for change in diff.changes if change.kind == kind] for kind in _ORDER
    }
    sections["translations left behind"] = [
        f"{source.id} {quote(source.question)}: edited in {source.language}, but not in {target.language} ({target.location})"
        for source, target in diff.stale
    ]
    for name, found in (("findings gained", diff.gained), ("findings lost", diff.lost)):
        sections[name] = [
            f"{finding.severity} {check}{f' in {finding.subset}' if finding.subset else ''}: {finding.message}"
            for check, finding in found
        ]
    for title, lines in sections.items():
        if lines:
            yield (
                f"{title} ({len(lines):,})",
                lines[:most] + ([f"and {len(lines) - most:,} more"] if lines[most:] else []),
            )


def _as_text(diff: Diff) -> str:
    lines = [f"{diff.old.name} -> {diff.new.name}", *_headline(diff)]
    for title, entries in _sections(diff, 4):
        lines += ["", title, *(f"  {entry}" for entry in entries)]
    return "".join(f"{printable(line)}\n" for line in lines)


def _as_markdown(diff: Diff) -> str:
    lines = [
        f"## Changes from {escape(diff.old.name)} to {escape(diff.new.name)}",
        *(f"\n{escape(line)}" for line in _headline(diff)),
    ]
    for title, entries in _sections(diff, 50):
        lines += [
            "",
            f"### {title[0].upper()}{title[1:]}",
            "",
            *(f"- {escape(entry.replace(' -> ', ' → '))}" for entry in entries),
        ]
    return "\n".join([*lines, ""])


def render_diff(diff: Diff, format: str) -> str:
    formats = {"text": _as_text, "json": _as_json, "markdown": _as_markdown}
    if format not in formats:
        raise AuditError(f"a diff has no format {format!r}. {suggestion(format, formats)}")
    return formats[format](diff)
