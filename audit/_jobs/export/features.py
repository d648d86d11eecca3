"""Column types: those that the source declares, and the one that each column is stored with."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import yaml
from datasets import ClassLabel, Features, Value
from datasets.info import DatasetInfosDict
from huggingface_hub import DatasetCardData

from audit._sources import SourcedBenchmark
from audit._sources.formats import read_bytes
from audit._sources.formats.arrow import open_arrow
from audit._sources.formats.packing import decompressed
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.view import Column
from audit._sources.parts import Part
from audit._sources.records import Written, is_same

_DOES_NOT_FIT = (pa.ArrowException, ValueError, TypeError, OverflowError, KeyError)


class SourceTypes:
    """Features of `datasets`, from the card or else from a typed file."""

    def __init__(self, benchmark: SourcedBenchmark) -> None:
        self.parts = {layout: part for part in benchmark.parts for layout in part.layouts}
        carded = _card_features(benchmark)
        only_one = next(iter(carded.values())) if len(carded) == 1 else {}
        self._features = {
            part: _file_features(part) | dict(carded.get(part.entry.subset or "", only_one)) for part in benchmark.parts
        }

    def of(self, layout: Layout, column: Column) -> Any:
        return column.get(self._features[self.parts[layout]])


def _card_features(benchmark: SourcedBenchmark) -> dict[str, Features]:
    card = benchmark.sources[0].card
    if card is None or "dataset_info" not in card.metadata:
        return {}
    # A card that `datasets` cannot read declares nothing to it.
    with suppress(yaml.YAMLError, AttributeError, *_DOES_NOT_FIT):
        front = next(yaml.safe_load_all(card.text[: card.body_start].lstrip("\ufeff")))
        entries = front["dataset_info"] if isinstance(front["dataset_info"], list) else [front["dataset_info"]]
        typed = [{key: entry[key] for key in ("config_name", "features") if key in entry} for entry in entries]
        infos = DatasetInfosDict.from_dataset_card_data(DatasetCardData(dataset_info=typed))
        return {name: info.features for name, info in infos.items() if info.features}
    return {}


def _file_features(part: Part) -> dict[str, Any]:
    if part.table.format not in ("parquet", "arrow") or part.table.member:
        return {}
    schema, found = open_arrow(decompressed(read_bytes(part.entry.path)), part.table.format).schema, {}
    for field in schema:
        with suppress(*_DOES_NOT_FIT):  # `datasets` has no type for a map.
            found[field.name] = Features.from_arrow_schema(pa.schema([field], schema.metadata))[field.name]
    return found


def class_names(feature: Any) -> list[str]:
    return list(feature.names) if isinstance(feature, ClassLabel) else []


@dataclass(frozen=True)
class StoredColumn:
    values: list[Any]
    feature: Any
    as_json: bool = False


def stored(values: Sequence[Any], declared: Any) -> StoredColumn:
    """The declared type, or else the inferred one, if every value reads back from it. Otherwise JSON text."""
    plain = [_plain(value) for value in values]
    if (names := class_names(declared)) and (numbers := _class_numbers(plain, names)):
        return StoredColumn(numbers, declared)
    for feature in _candidates(plain, declared):
        with suppress(*_DOES_NOT_FIT):
            kind = Features({"column": feature}).arrow_schema.field(0).type
            if "struct<>" not in str(kind) and is_same(_sorted(pa.array(plain, kind).to_pylist()), _sorted(plain)):
                return StoredColumn(plain, feature)
    texts = [None if value is None else json.dumps(value, ensure_ascii=False, default=_jsonable) for value in plain]
    return StoredColumn(texts, Value("string"), as_json=True)


def _candidates(values: list[Any], declared: Any) -> Iterator[Any]:
    if declared is not None:
        yield declared
    if all(isinstance(value, str | None) for value in values):
        yield Value("string")
    with suppress(*_DOES_NOT_FIT):
        yield Features.from_arrow_schema(pa.schema([("column", pa.array(values).type)]))["column"]


def _class_numbers(values: list[Any], names: list[str]) -> list[int | None] | None:
    """A text file gives a class by its name or by its number, and `datasets` loads the number."""
    numbers = {str(at): at for at in range(-1, len(names))} | {name: at for at, name in enumerate(names)}
    if not all(isinstance(value, str | None) and (not value or value in numbers) for value in values):
        return None
    return [numbers[value] if value else None for value in values]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(entry) for name, entry in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return float(value) if isinstance(value, Written) else value


def _sorted(value: Any) -> Any:
    """The order of a record's members is the column's, and not each row's."""
    if isinstance(value, dict):
        return {name: _sorted(value[name]) for name in sorted(value)}
    return list(map(_sorted, value)) if isinstance(value, list) else value


def is_stored(table: Any, rows: list[dict[str, Any]]) -> bool:
    return is_same(_sorted(table.to_pylist()), _sorted(rows))


def _jsonable(value: Any) -> Any:
    return {"base64": b64encode(value).decode()} if isinstance(value, bytes) else str(value)


def arrow_schema(features: Features) -> Any:
    """Its metadata names only classes and media, since datasets 3.6 cannot read what later versions write of lists."""
    special = {
        name: one for name, one in features.items() if not isinstance(one, Value) and getattr(one, "pa_type", None)
    }
    schema = features.arrow_schema
    return schema.with_metadata(Features(special).arrow_schema.metadata) if special else schema.remove_metadata()


def has_media(feature: Any) -> bool:
    return any(f"{kind}(" in repr(feature) for kind in ("Image", "Audio", "Video", "Pdf"))
