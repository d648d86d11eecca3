"""Reading a dataset card: its configs, and the sizes that it states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from audit._sources.discovery.card_prose import is_of_other_data
from checks._core import AuditError, Location, SizeClaim

_FRONT = re.compile(r"\A\ufeff?\s*---[ \t]*\r?\n(.*?)^---[ \t]*\r?$\n?", re.DOTALL | re.MULTILINE)
_SUBSET_HEADS = (
    *("subset", "subsets", "config", "configuration", "subject", "category", "task", "name", "domain"),
    *("서브셋", "과목", "분야", "предмет", "категория"),
)
_SPLIT_HEADS = ("test", "dev", "train", "validation", "valid", "val")
_TOTAL_HEADS = ("total", "items", "size", "rows", "examples", "questions", "samples", "count", "n", "문항 수", "문항수")
_AROUND_HEAD = re.compile(
    r"^(?:#|no\.|number\b|num)[\s_]*(?:of\s*)?(?=\w)|\s*\(.*\)$|(?<=\w)\s+(?:set|split|items|questions|examples|rows|size)$"
)
_SUM_ROW = re.compile(r"(?:total|all|sum|overall|합계|전체|총계|итого|всего)(?:\s*\(.*\)|:)?")


class Pattern(NamedTuple):
    config: str
    split: str | None
    glob: str | None
    """None where the config names no files, so that `datasets` goes by their names."""
    folder: str = "."
    field: str | None = None
    """The key of a JSON file that holds the records."""
    delimiter: str | None = None

    def __str__(self) -> str:
        return str(Path(self.folder, self.glob or "**/*"))


class Stated(NamedTuple):
    """A size, and where its digits stand in the card."""

    claim: SizeClaim
    span: tuple[int, int]


@dataclass(frozen=True)
class CardFile:
    path: Path
    text: str
    metadata: dict[str, Any]
    body_start: int
    patterns: tuple[Pattern, ...]
    stated: tuple[Stated, ...]


def read_card(path: Path, shown: str) -> CardFile:
    text = path.read_bytes().decode("utf-8", "surrogateescape")
    front, sizes = _FRONT.match(text), []
    metadata: dict[str, Any] = {}
    if front:
        import yaml

        try:
            # BaseLoader keeps every value a string: the language `no` stays "no", and version 1.10 stays "1.10".
            source = re.sub("[\udc80-\udcff]", "?", front[1])
            metadata = yaml.load(source, yaml.BaseLoader) or {}
            sizes = [
                (*size[:2], front.start(1) + size[2], front.start(1) + size[3], None)
                for size in _yaml_sizes(yaml.compose(source, yaml.BaseLoader))
            ]
        except (yaml.YAMLError, RecursionError) as error:
            raise AuditError(f"{shown}: the card's YAML is invalid: {' '.join(str(error).split())}") from None
    try:
        patterns = tuple(_patterns(metadata.get("configs") or []))
    except (AttributeError, KeyError, TypeError):
        raise AuditError(f"{shown}: `configs` must be a list of entries with config_name and data_files.") from None
    body_start = front.end() if front else 0
    stated = tuple(
        Stated(
            SizeClaim(
                subset,
                split,
                int(re.sub(r"\D", "", text[start:end])),
                Location(shown, None, text.count("\n", 0, start) + 1),
                table,
            ),
            (start, end),
        )
        for subset, split, start, end, table in (*sizes, *_table_sizes(text, body_start))
        if table is None or not is_of_other_data(text, table)
    )
    return CardFile(path, text, metadata, body_start, patterns, stated)


def _patterns(configs: list[dict[str, Any]]) -> Iterator[Pattern]:
    for config in configs:
        files, folder = config.get("data_files") or None, config.get("data_dir", ".")
        field, delimiter = config.get("field"), config.get("sep") or config.get("delimiter")
        if isinstance(files, dict):
            files = [{"split": split, "path": path} for split, path in files.items()]
        for entry in files if isinstance(files, list) else [files]:
            split, paths = (entry["split"], entry["path"]) if isinstance(entry, dict) else (None, entry)
            for glob in paths if isinstance(paths, list) else [paths]:
                if not all(isinstance(value, str | None) for value in (split, glob, folder, field, delimiter)):
                    raise TypeError(config)
                yield Pattern(str(config.get("config_name", "default")), split, glob, folder, field, delimiter)


_Size = tuple[str | None, str | None, int, int]


def _yaml_sizes(root: Any) -> Iterator[_Size]:
    def members(node: Any) -> dict[str, Any]:
        return (
            {key.value: value for key, value in node.value if key.id == "scalar"}
            if node and node.id == "mapping"
            else {}
        )

    def entries(node: Any) -> list[dict[str, Any]]:
        return [members(entry) for entry in node.value] if node and node.id == "sequence" else [members(node)]

    for info in entries(members(root).get("dataset_info")):
        config = str(info["config_name"].value) if "config_name" in info else None
        for split in entries(info.get("splits")):
            size = split.get("num_examples")
            if "name" in split and size and re.fullmatch(r"\d[\d_]{0,14}", str(size.value)):
                yield (
                    None if config == "default" else config,
                    str(split["name"].value),
                    size.start_mark.index,
                    size.end_mark.index,
                )


def _table_sizes(text: str, start: int) -> Iterator[tuple[*_Size, int | None]]:
    """Sizes in Markdown tables that have a row for each subset, or for each split."""
    heads: list[str] | None = None
    fenced, naming = False, 0
    for line in re.compile(r"[^\r\n]*(?:\r?\n|$)").finditer(text, start):
        fenced ^= line[0].lstrip().startswith("```")
        if fenced or "|" not in line[0]:
            heads = None
            continue
        first = line.start() + (line[0].index("|") + 1 if line[0].lstrip().startswith("|") else 0)
        cells = list(re.compile(r"([^|\r\n]*)\|?").finditer(text, first, line.end()))
        plain = [re.sub(r"\[([^\]]*)\]\(.*\)", r"\1", cell[1]).strip(" \t`*") for cell in cells]
        if heads is None:
            table = line.start()
            heads = [_AROUND_HEAD.sub("", head.lower()) for head in plain]
            naming = int(heads[0] in ("", "#", "no", "no.", "№"))
        elif heads[naming:] and heads[naming] in (*_SUBSET_HEADS, "split") and plain[naming:]:
            by_split = heads[naming] == "split"
            name = None if _SUM_ROW.fullmatch(plain[naming].lower()) else plain[naming]
            for head, cell in zip(heads[1:], cells[1:], strict=False):
                digits = re.fullmatch(r"[\s*`]*(\d{1,3}(?:,\d{3})+|\d{1,12})[\s*`]*", cell[1])
                if digits and head in (_TOTAL_HEADS if by_split else (*_SPLIT_HEADS, *_TOTAL_HEADS)):
                    subset, split = (
                        (None, name and name.lower()) if by_split else (name, head if head in _SPLIT_HEADS else None)
                    )
                    yield subset, split, cell.start() + digits.start(1), cell.start() + digits.end(1), table
