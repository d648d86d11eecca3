"""The models that a benchmark was filtered with. The log of `fix` records them, and the card must name them."""

import json
from dataclasses import dataclass, fields

from audit._sources.assemble import SourcedBenchmark
from checks._core import AuditError, count

FIX_LOG = "benchlint-fix.json"


@dataclass(frozen=True)
class ModelFilter:
    """One run of `fix --drop-shortcuts`."""

    model: dict[str, str]
    method: str
    asked: int
    dropped: int
    lost_replies: int

    @property
    def remark(self) -> str:
        return (
            f"Filtered with {self.model['name']}: {count(self.dropped, 'item')} of {self.asked:,} were removed because it solved "
            "them without the question under every rotation. Its own choices-only score is therefore biased low; measure with another model."
        )


def earlier_filters(benchmark: SourcedBenchmark) -> list[ModelFilter]:
    if not benchmark.sources or not (path := benchmark.sources[0].root / FIX_LOG).exists():
        return []
    try:
        entries = json.loads(path.read_text(encoding="utf-8"))["filters"]
        found = [ModelFilter(**{field.name: entry[field.name] for field in fields(ModelFilter)}) for entry in entries]
        if all(one.remark for one in found):
            return found
    except (ValueError, KeyError, TypeError):
        pass
    raise AuditError(f"{path} is not a log of `benchlint fix`. Restore or remove it.")
