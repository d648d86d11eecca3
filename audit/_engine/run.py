"""Running the checks."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import cast

from audit._cache import remembered
from audit._engine.cores import run_each, run_one
from audit._engine.hints import completed
from audit._engine.waivers import Accepted, Waivers, signed
from audit._profile import Profile
from audit._reports.report import Report, Settings
from audit._sources.assemble import SourcedBenchmark
from checks._core import AuditError, Benchmark, CheckResult, Finding, Inputs, Severity, split_names
from checks._rules.records.invalid_record import InvalidRecord
from checks._rules.waivers.unused_waiver import UnusedWaiver


def run_checks(
    benchmark: Benchmark,
    profile: Profile,
    inputs: Inputs,
    *,
    select: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] | None = None,
    fail_on: str = "error",
    baseline: Sequence[Accepted] = (),
) -> Report:
    if fail_on not in ("error", "warning"):
        raise AuditError(f"fail_on is {fail_on!r}, but must be 'error' or 'warning'.")
    catalog, named = profile.catalog, split_names(select)
    selected, ignored = catalog.ids(named), catalog.ids(split_names(ignore))
    usual = [kind.id for kind in catalog.checks if not kind.on_request or kind.id in profile.checks]
    checks = [
        profile.checks.get(kind.id) or kind()
        for kind in catalog.checks
        if kind.id in (selected or usual) and kind.id not in ignored
    ]
    if not checks:
        raise AuditError("every selected check is also ignored, so there is nothing to run.")
    model = inputs.model.identity["name"] if inputs.model else None
    outcomes = run_each(checks, benchmark, replace(inputs, memory=remembered))
    results = tuple(_with_commands(_finished(result, profile), benchmark, model) for result in outcomes)
    settings = Settings(
        profile=profile.origin,
        select=selected,
        ignore=ignored,
        # A check that was named must run; of a family that was named, those that apply.
        required=[check.id for check in checks if check.id in named],
        fail_on=cast(Severity, fail_on),
        seed=inputs.seed,
        limit=inputs.limit,
        model=dict(inputs.model.identity) if inputs.model else None,
        encoder=dict(getattr(inputs.encoder, "identity", {})) or None,
        documents=None if inputs.documents is None else len(inputs.documents),
        corpus=inputs.corpus.name if inputs.corpus else None,
        checks={check.id: options for check in checks if (options := asdict(check))},
        severities=dict(profile.severities),
    )
    notices = (
        ("--limit applies only with --model; every item is audited.",) if inputs.limit and not inputs.model else ()
    )
    return waive(
        Report(benchmark, results, settings, catalog, notices), [*profile_waivers(profile), *baseline], profile
    )


def profile_waivers(profile: Profile) -> list[Accepted]:
    return [Accepted(waiver.fingerprint, waiver.reason, profile.origin or "") for waiver in profile.waivers]


def waive(report: Report, accepted: Sequence[Accepted], profile: Profile) -> Report:
    """Mark the accepted findings, and only then ask which waivers were of no use."""
    if not accepted:
        return report
    waivers = Waivers(accepted)
    results = [waivers.apply(result) for result in report.results if result.check != UnusedWaiver.id]
    if len(results) < len(report.results):
        results.append(
            _finished(
                run_one(UnusedWaiver(), report.benchmark, Inputs(waivers=waivers.audit(results, report.catalog))),
                profile,
            )
        )
    return replace(report, results=tuple(results), excused=_excused_files(report.benchmark, accepted, profile))


def _excused_files(benchmark: Benchmark, accepted: Sequence[Accepted], profile: Profile) -> frozenset[str]:
    """Asked apart, since `invalid-record` may not be among the checks that were selected."""
    if not any(one.holds_data for one in benchmark.unread_files):
        return frozenset()
    result = Waivers(accepted).apply(_finished(run_one(InvalidRecord(), benchmark, Inputs()), profile))
    cases = (case for finding in result.findings for case in finding.cases)
    return frozenset(place.file for case in cases if case.waiver for place in case.locations)


def _with_commands(result: CheckResult, benchmark: Benchmark, model: str | None) -> CheckResult:
    hints = {finding.hint: completed(finding.hint, benchmark, model) for finding in result.findings}

    def hinted(finding: Finding) -> Finding:
        if (hint := hints.get(finding.hint, finding.hint)) == finding.hint:
            return finding
        return replace(finding, hint=hint, parts=tuple(map(hinted, finding.parts)))

    return replace(result, findings=tuple(map(hinted, result.findings)))


def _finished(result: CheckResult, profile: Profile) -> CheckResult:
    """Complete the fingerprints, and give errors and warnings the profile's severity. Notes stay notes."""
    severity = profile.severities.get(result.check)

    def graded(finding: Finding) -> Finding:
        if severity is None or finding.severity == "note":
            return finding
        return replace(finding, severity=severity, parts=tuple(map(graded, finding.parts)))

    findings = tuple(signed(result.check, graded(finding)) for finding in result.findings)
    return replace(
        result,
        findings=findings,
        status="passed" if severity == "note" and result.status == "flagged" else result.status,
    )


def audit_of(benchmark: SourcedBenchmark, seed: int = 0, ignore: str | None = None) -> Report:
    """Every check that needs only the benchmark, under its own profile."""
    return run_checks(benchmark, benchmark.profile, Inputs(seed=seed), ignore=ignore)
