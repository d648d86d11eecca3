"""The terminal report: one screenful or two, however bad the data."""

from collections.abc import Iterator
from textwrap import wrap

from audit._reports.common import (
    extent,
    left_aside,
    mappings,
    printable,
    severity_counts,
    short_name,
    where,
    worst_first,
)
from audit._reports.report import Report
from checks._core import CheckResult, Finding, grouped, listed

Line = list[tuple[str, str]]
"""Pieces of text, each with a colour's name or none."""

MOST_LINES = 78
_MOST_PER_CHECK = 4
_FEWEST_FOR_FINDINGS = 9
_MOST_FILES = 6
_MOST_UNFOLDED = 12
_MOST_REASONS = 5
_WIDEST = 400
_COLOURS = {
    "error": "red",
    "warning": "yellow",
    "note": "cyan",
    "ok": "green",
    "waived": "green",
    "unsure": "magenta",
    "broken": "red",
}
_VERDICTS = {"PASSED": "green", "FAILED": "red", "INCOMPLETE": "magenta"}


def render(report: Report) -> str:
    return "".join("".join(text for text, _ in line) + "\n" for line in lines(report))


def lines(report: Report) -> list[Line]:
    head, foot = [*_head(report), [], *_checks(report)], list(_idle(report))
    if len(head) > (room := MOST_LINES - len(foot) - _FEWEST_FOR_FINDINGS):
        head[room - 1 :] = [[(f"  and {len(head) - room + 1} more lines of checks, in --report report.html", "dim")]]
    body = _findings(report, MOST_LINES - len(head) - len(foot))
    return [[(_clip(printable(text)), colour) for text, colour in line] for line in (*head, *body, *foot)]


def _clip(text: str) -> str:
    return text if len(text) <= _WIDEST else f"{text[:_WIDEST]}…"


def _head(report: Report) -> Iterator[Line]:
    word, benchmark = report.verdict, report.benchmark
    yield [(word, _VERDICTS[word]), (f"  {benchmark.name}: {severity_counts(report.findings)}", "")]
    if report.exit_code == 2:
        yield [
            (f"  not a pass, because of {listed([obstacle.partition(':')[0] for obstacle in report.obstacles])}", "")
        ]
    profile = report.settings["profile"]
    yield [(f"  {extent(benchmark)}; {f'profile {_short(profile)}' if profile else 'no profile'}", "")]
    if 1 < len(benchmark.files) <= _MOST_FILES:
        yield [(f"  files: {', '.join(short_name(benchmark, file.path) for file in benchmark.files)}", "dim")]
    ways = mappings(benchmark)
    for way in ways[:3]:
        yield [(f"  {way}", "dim")]
    if ways[3:]:
        yield [(f"  and {len(ways) - 3} more mappings, listed in the JSON report", "dim")]
    for line in left_aside(benchmark):
        yield [(f"  {line}", "dim")]


def _short(path: str) -> str:
    return path if len(path) < 50 else f"…{path[-40:]}"


def state(result: CheckResult) -> str:
    if result.status in ("inconclusive", "error"):
        return "unsure" if result.status == "inconclusive" else "broken"
    severities = {finding.severity for finding in result.findings if finding.waiver is None}
    return next(
        (name for name in ("error", "warning") if name in severities), "waived" if result.status == "flagged" else "ok"
    )


def _checks(report: Report) -> Iterator[Line]:
    """Where many checks ran, those that passed with nothing to say share a line for each family."""
    ran = [result for result in report.results if result.status not in ("skipped", "not_applicable")]
    for family, results in grouped(ran, lambda result: report.catalog.by_id[result.check].family).items():
        quiet = [
            result
            for result in results
            if len(ran) > _MOST_UNFOLDED
            and result.status == "passed"
            and not result.findings
            and not report.catalog.by_id[result.check].needs_input
        ]
        folded = quiet if len(quiet) > 1 else []
        for result in (result for result in results if result not in folded):
            yield from _check(result)
        if folded:
            yield [(f"  {'ok':<8}", _COLOURS["ok"]), (f"{family:<24}{_folded(folded)}", "")]


def _folded(results: list[CheckResult]) -> str:
    effects = [result.metrics["smallest_effect"] for result in results if "smallest_effect" in result.metrics]
    passed = f"{len(results)} checks passed"
    if not effects:
        return passed
    return f"{passed}; " + (
        f"each could find {100 * max(effects):+.0f} points"
        if all(effects)
        else "too few items for some to find anything"
    )


def _check(result: CheckResult) -> Iterator[Line]:
    counts, word = f"  [{severity_counts(result.findings)}]" if result.findings else "", state(result)
    yield [
        (f"  {word:<8}", _COLOURS[word]),
        (f"{result.check:<23} {result.summary or result.reason}", ""),
        (counts, "dim"),
    ]
    if result.reason and result.summary:
        yield [(f"{'':<34}{result.reason}", "magenta")]


def _idle(report: Report) -> Iterator[Line]:
    for status, title in (("skipped", "Skipped"), ("not_applicable", "Not applicable")):
        idle = [result for result in report.results if result.status == status]
        reasons = grouped(idle, lambda result: result.reason)
        if reasons:
            yield from ([], [(f"{title}:", "dim")])
        if status == "not_applicable" and len(reasons) > _MOST_REASONS:
            yield from (
                [(f"  {line}", "dim")]
                for line in wrap(", ".join(one.check for one in idle), 116, break_on_hyphens=False)
            )
            continue
        for reason, results in reasons.items():
            yield [(f"  {', '.join(result.check for result in results)}: {reason}", "dim")]


def _findings(report: Report, room: int) -> list[Line]:
    ordered = worst_first(report.results)
    shown: dict[tuple[str, str], list[Finding]] = {}
    room = max(room - 3, 6)
    for check, finding in ordered:
        before = shown.get((finding.severity, check), [])
        cost = 2 + all(finding.hint != other.hint for other in before)
        if cost <= room and len(before) < _MOST_PER_CHECK:
            shown[finding.severity, check] = [*before, finding]
            room -= cost
    body: list[Line] = [[]] if ordered else []
    for (severity, check), findings in shown.items():
        for hint, alike in grouped(findings, lambda finding: finding.hint).items():
            for finding in alike:
                body.append(
                    [
                        (severity, _COLOURS[severity]),
                        (f" {check}", "bold"),
                        (f"  {where(finding)}", ""),
                        (f"  [{finding.fingerprint}]", "dim"),
                    ]
                )
                body.append([(f"    {finding.message}", "")])
            body.append([(f"    -> {hint}", "dim")])
    if hidden := len(ordered) - sum(map(len, shown.values())):
        body += [[], [(f"{hidden:,} more not shown. See them all with --report report.html, or --format json.", "")]]
    return body
