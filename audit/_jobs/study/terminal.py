"""An analysis as plain text."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len, set_cell_size

from audit._jobs.study.concordance import Figure
from audit._jobs.study.sections import Section, headline, sections
from audit._reports.common import printable
from checks._core import count

_MOST_SETTINGS = 16
_REST = "See them all with --report study.html, or --format json."


def _lines(section: Section) -> Iterator[str]:
    yield from ("", section.title)
    rows = [list(map(printable, row)) for row in (section.heads, *section.rows)] if section.rows else []
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(set_cell_size, row, widths)).rstrip()
    yield from (f"  {printable(remark)}" for remark in section.remarks)


def tables(shown: Iterable[Section]) -> str:
    return "".join(f"{line}\n" for section in shown if not section.detail for line in _lines(section))


def _in_main_condition(entries: list[Figure], condition: Figure) -> list[Figure]:
    """A model that lacks the main condition keeps all its rows, so that none drops out of sight."""

    def main(entry: Figure) -> bool:
        return not entry["reasoning"] and all(entry[name] == level for name, level in condition.items() if level)

    covered = {entry["model"] for entry in entries if main(entry)}
    return [entry for entry in entries if main(entry) or entry["model"] not in covered]


def render(study: Figure) -> str:
    lines = headline(study)
    if (settings := len(study["yield"])) > _MOST_SETTINGS:
        study = study | {name: _in_main_condition(study[name], study["main_condition"]) for name in ("scores", "yield")}
        if hidden := settings - len(study["yield"]):
            lines.append(f"Scores and yield leave out {count(hidden, 'row')} of other conditions. {_REST}")
    head = "".join(f"{printable(line)}\n" for line in lines)
    return head + tables([*sections(study), Section("Cautions", (), (), study["cautions"])])
