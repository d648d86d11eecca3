"""Which source documents an item names."""

import re
from collections.abc import Mapping

from checks._core import Benchmark, Item, grouped
from checks._text.normal import tidy

_EXTENSION = re.compile(r"\.(?:txt|text|md|markdown|pdf|hwpx?|docx?|html?)$")
_LISTED = re.compile(r"""'([^']+)'|"([^"]+)"|([^\s,'"]+)""")


def _alias(name: str) -> str:
    """An id without the folder, extension, case or zeros that a file name or a spreadsheet may add."""
    bare = _EXTENSION.sub("", name.casefold() if "://" in name else re.split(r"[/\\]", name.casefold())[-1])
    return re.sub(r"^0*(\d+?)(?:\.0)?$", r"\1", bare)


class CitedDocuments:
    """The documents that each item names, under the ids that the items use."""

    def __init__(self, benchmark: Benchmark, documents: Mapping[str, str] | None) -> None:
        self._documents = documents or {}
        self._aliases = grouped(self._documents, _alias)
        cells = {cell: self._names(tidy(cell)) for cell in {item.document or "" for item in benchmark.items}}
        self.of = {item: cells[item.document or ""] for item in benchmark.items}
        self.items: dict[str, list[Item]] = {}
        for item, names in self.of.items():
            for name in names:
                self.items.setdefault(name, []).append(item)

    def get(self, name: str) -> str | None:
        if name in self._documents:
            return self._documents[name]
        alike = self._aliases.get(_alias(name), ())
        return self._documents[alike[0]] if len(alike) == 1 else None

    def text(self, names: tuple[str, ...]) -> str:
        """Blank unless all are there, since the answer may be in the one that is not."""
        parts = [self.get(name) or "" for name in names]
        return "\n\n".join(parts) if all(part and not part.isspace() for part in parts) else ""

    def _names(self, cell: str) -> tuple[str, ...]:
        """A cell may list several ids, but a title may have commas too."""
        if cell in self._documents:
            return (cell,)
        if cell.startswith("[") and cell.endswith("]"):
            return tuple(dict.fromkeys("".join(found) for found in _LISTED.findall(cell[1:-1])))
        parts = [part.strip() for part in re.split(r"[,;|\n]", cell) if part.strip()]
        several = any(map(self.get, parts)) or all(re.fullmatch(r"\S*\d\S*", part) for part in parts)
        return tuple(dict.fromkeys(parts)) if several else (cell,)
