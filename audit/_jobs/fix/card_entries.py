"""Taking out of a card what it says of files that `fix` emptied."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from audit._sources import SourcedBenchmark
from audit._sources.discovery.card import CardFile, Pattern
from checks._core import column_key

_Span = tuple[int, int]


def without_emptied(before: SourcedBenchmark, after: SourcedBenchmark) -> str:
    """The card of `after`, less the lines for configs, splits and subsets that only `before` has."""
    card = after.sources[0].card
    assert card
    unmatched = set(after.sources[0].unmatched) - set(before.sources[0].unmatched)
    gone = {pattern for pattern in card.patterns if (pattern.config, str(pattern)) in unmatched}
    subsets = {column_key(name) for name in _subsets(before) - _subsets(after)}
    spans = list(_yaml_entries(card, gone)) if gone else []
    for claim, (start, end) in card.stated:
        if claim.table is not None and column_key(claim.subset or "") in subsets:
            spans.append((card.text.rfind("\n", 0, start) + 1, end))
    doomed: set[int] = set()
    for start, end in spans:
        doomed.update(range(card.text.count("\n", 0, start), card.text.count("\n", 0, end - 1) + 1))
    return "".join(line for at, line in enumerate(re.split(r"(?<=\n)", card.text)) if at not in doomed)


def _subsets(benchmark: SourcedBenchmark) -> set[str]:
    names = [item.subset for item in benchmark.items] + [row.subset for row in benchmark.rejected]
    return set(filter(None, names))


def _yaml_entries(card: CardFile, gone: set[Pattern]) -> Iterator[_Span]:
    """Only entries with lines of their own. One inside `[…]` stays, and the copy's audit names it."""
    front = re.sub("[\udc80-\udcff]", "?", card.text[: card.text.rindex("---", 0, card.body_start)])
    root = _members(yaml.compose(front.replace("\ufeff", " ").replace("---", "   ", 1), yaml.BaseLoader))
    kept = set(card.patterns) - gone
    configs = {one.config for one in gone} - {one.config for one in kept}
    splits = {one[:2] for one in gone} - {one[:2] for one in kept}
    for section, inner, naming in (("configs", "data_files", "split"), ("dataset_info", "splits", "name")):
        node = root.get(section)
        for entry in _entries(node) or [node]:
            fields = _members(entry)
            name = fields["config_name"].value if "config_name" in fields else "default"
            if name in configs and entry is not node:
                yield entry.start_mark.index, _end(entry)
                continue
            folder = fields["data_dir"].value if "data_dir" in fields else "."
            globs = {one.glob for one in gone if one.config == name}
            parts: Any = fields.get(inner)
            for key, value in parts.value if _members(parts) and not parts.flow_style else ():
                if (name, key.value) in splits:
                    yield key.start_mark.index, _end(value)
            for part in _entries(parts):
                if naming in _members(part) and (name, _members(part)[naming].value) in splits:
                    yield part.start_mark.index, _end(part)
                for path in (part, *_entries(_members(part).get("path"))):
                    if path.id == "scalar" and str(Path(folder, path.value)) in globs:
                        yield path.start_mark.index, _end(path)


def _members(node: Any) -> dict[str, Any]:
    return {str(key.value): value for key, value in node.value} if node and node.id == "mapping" else {}


def _entries(node: Any) -> list[Any]:
    return list(node.value) if node and node.id == "sequence" and not node.flow_style else []


def _end(node: Any) -> int:
    """A block's own end mark lies at whatever follows it, past any comment."""
    if node.id == "scalar" or node.flow_style:
        return int(node.end_mark.index)
    return _end(node.value[-1][1] if node.id == "mapping" else node.value[-1])
