"""`benchlint review start`"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from audit._engine.run import run_checks
from audit._files import write_file
from audit._jobs.review.packet import Choice, Packet, choose, entries, open_findings
from audit._jobs.review.page import render_packet
from audit._jobs.review.rubric import MODEL_MARK, model_decisions
from audit._jobs.review.sheet import as_csv, as_workbook
from audit._reports.stored import StoredReport
from audit._sources import SourcedBenchmark
from checks._core import AuditError, Inputs, count
from checks._measures.reviews import Standing

_WRITERS: dict[str, Callable[[Packet], str | bytes]] = {".html": render_packet, ".xlsx": as_workbook, ".csv": as_csv}


@dataclass(frozen=True)
class ReviewPacket:
    out: Path | None
    """None if there was nothing to review."""
    reviewer: str
    items: int
    undecided: int
    """In a model's pass, the items whose reply failed or did not parse."""
    notices: list[str]

    @property
    def exit_code(self) -> int:
        return 2 if self.undecided else 0


@dataclass(frozen=True)
class Order:
    """Who the packet is for, and in what form."""

    reviewer: str
    round: str
    out: Path
    blind: bool

    def __post_init__(self) -> None:
        if self.out.suffix.lower() not in _WRITERS:
            raise AuditError(f"{self.out}: a packet's name must end in .html, .xlsx or .csv.")
        if not all(name.strip() and name.isprintable() for name in (self.reviewer, self.round)):
            raise AuditError("--reviewer and --pass must each be a name.")
        if self.blind and self.out.suffix.lower() != ".html":
            raise AuditError("--blind needs a page, since a sheet shows its answers.")
        if self.out.exists() and self.out.suffix.lower() != ".html":
            raise AuditError(
                f"{self.out} exists, and may hold somebody's decisions. Choose another --out, or remove it."
            )


def start(
    benchmark: SourcedBenchmark,
    standing: Standing,
    order: Order,
    choice: Choice,
    stored: Sequence[StoredReport],
    inputs: Inputs,
) -> ReviewPacket:
    reviewer = f"{order.reviewer} {MODEL_MARK}{inputs.model.identity['name']})" if inputs.model else order.reviewer
    report = run_checks(benchmark, benchmark.profile, replace(inputs, model=None), ignore="cues,review")
    findings = open_findings(report, stored)
    items = choose(benchmark, standing, findings, choice, reviewer, order.round)
    if not items:
        return ReviewPacket(None, reviewer, 0, 0, [])
    chosen = list(entries(benchmark, items, findings, standing, order.round, inputs.documents))
    decided = model_decisions(inputs.model, chosen) if inputs.model else {}
    packet = Packet(benchmark, reviewer, order.round, chosen, order.blind, decided)
    write_file(order.out, _WRITERS[order.out.suffix.lower()](packet))
    undecided = len(items) - len(decided) if inputs.model else 0
    return ReviewPacket(order.out, reviewer, len(items), undecided, list(_notices(benchmark, order.out, undecided)))


def _notices(benchmark: SourcedBenchmark, out: Path, undecided: int) -> Iterator[str]:
    if undecided:
        yield f"error: the model gave no usable reply for {count(undecided, 'item')}, whose decisions are blank."
    if benchmark.rejected:
        yield f"Not in the packet: {count(len(benchmark.rejected), 'invalid row')}. `benchlint check` names them."
    is_inside = any(one.is_folder and out.resolve().is_relative_to(one.root.resolve()) for one in benchmark.sources)
    if is_inside and out.suffix.lower() != ".html" and not out.name.startswith("benchlint"):
        yield f"{out} lies inside the source, and would be read as data. Move it, or begin its name with benchlint."
