"""A packet as one HTML file that works offline, and the file of decisions that the page gives back."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from audit._jobs.review.packet import Entry, Packet
from audit._jobs.review.returned import Returned
from audit._reports.page import render_page
from audit._reports.side_by_side import card
from checks._core import AuditError, Edit, digest, letter
from checks._measures.reviews import content_keys, copies_of

FORMAT_VERSION = 1
_EMBEDDED = re.compile(rb'<script id="data" type="application/json">(.*?)</script>', re.DOTALL)


def render_packet(packet: Packet) -> str:
    items = [_entry(packet, entry) for entry in packet.entries]
    decisions = [
        {**own["about"], "decision": decided[0], "reason": decided[1]}
        for entry, own in zip(packet.entries, items, strict=True)
        if (decided := packet.decided.get(entry.item))
    ]
    data = {
        "schema_version": FORMAT_VERSION,
        "reviewer": packet.reviewer,
        "pass": packet.round,
        "packet": digest(packet.reviewer, packet.round, *sorted(own["about"]["item"] for own in items)),
        "blind": packet.blind,
        "items": items,
        "decisions": decisions,
    }
    title = f"review of {packet.benchmark.name}"
    return render_page(
        "review.html.j2",
        title=title,
        source=packet.benchmark.name,
        reviewer=packet.reviewer,
        round=packet.round,
        data=data,
    )


def _entry(packet: Packet, entry: Entry) -> dict[str, Any]:
    item, copy = entry.item, copies_of(packet.benchmark).get(entry.item)
    about: dict[str, Any] = {
        "item": content_keys(packet.benchmark)[item],
        "id": item.id,
        "subset": item.subset,
        "split": item.split,
    }
    about |= {"copy": copy and asdict(copy), "findings": [one.fingerprint for one in entry.findings]}
    marks = [mark for one in entry.findings if len(one.places) == 1 for mark in one.marks]
    return {
        "about": about,
        "card": card(item, faults=marks),
        "findings": [(one.severity, one.check, one.message) for one in entry.findings],
        "beside": [
            card(other, item, remark="translation" if other.language != item.language else "similar")
            for other in entry.beside
        ],
        "support": entry.support,
        "earlier": [
            f"{one.reviewer}: {one.decision}. {one.reason} {described(one.edit)}".strip() for one in entry.earlier
        ],
    }


def described(edit: Edit | None) -> str:
    if edit is None:
        return ""
    options = [f"{letter(at)}. {text}{' ✓' if at in edit.keys else ''}" for at, text in enumerate(edit.choices)]
    return f"Proposed: {' / '.join([edit.question, *options, *edit.answers])}"


def read_decisions(path: Path) -> Iterator[Returned]:
    """From the file that a page downloads, or from a page that has a model's decisions in it."""
    data = path.read_bytes()
    embedded = _EMBEDDED.search(data) if path.suffix.lower() == ".html" else None
    try:
        content = json.loads(embedded[1] if embedded else data)
        if content["schema_version"] > FORMAT_VERSION:
            raise AuditError(f"{path} was written by a newer benchlint. Upgrade to merge it.")
        entries = [
            {"reviewer": content["reviewer"], "pass": content["pass"], **entry} for entry in content["decisions"]
        ]
    except (ValueError, KeyError, TypeError):
        raise AuditError(f"{path} is no file of decisions. A review page makes one with its Download button.") from None
    if embedded and not entries:
        raise AuditError(f"{path} is the page itself. Its Download button makes the file of decisions.")
    for number, entry in enumerate(entries, 1):
        yield Returned(f"{path}: decision {number}", entry)
