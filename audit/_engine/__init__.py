"""Running the checks."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from audit._engine.waivers import Accepted, Waivers, signed
from audit._profile import Profile
from audit._reports.report import Report
from checks._catalog import BY_ID, CHECKS, family
from checks._core import AuditError, Benchmark, Check, CheckResult, Finding, Inputs, suggestion
from checks._rules.waivers.unused_waiver import UnusedWaiver


def check_ids(names: str | Iterable[str] | None) -> list[str]:
    """Check ids from ids and family names, in a list or separated by commas."""
    families = {family(check) for check in CHECKS}
    found = []
    for entry in [names] if isinstance(names, str) else names or ():
        for name in entry.replace(",", " ").split():
            if name not in BY_ID and name not in families:
                raise AuditError(f"there is no check {name!r}. {suggestion(name, [*BY_ID, *families])}")
            found += [check.id for check in CHECKS if name in (check.id, family(check))]
    return found


def run_checks(
    benchmark: Benchmark,
    profile: Profile,
    inputs: Inputs,
    select: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] | None = None,
    fail_on: str = "error",
    baseline: Sequence[Accepted] = (),
) -> Report:
    if fail_on not in ("error", "warning"):
        raise AuditError(f"fail_on is {fail_on!r}, but must be 'error' or 'warning'.")
    if inputs.limit is not None and inputs.limit < 1:
        raise AuditError(f"limit is {inputs.limit}, but must be 1 or more.")
    select = [select] if isinstance(select, str) else list(select or ())
    selected, ignored = check_ids(select), check_ids(ignore)
    checks = [
        profile.checks.get(kind.id) or kind()
        for kind in CHECKS
        if kind.id in (selected or BY_ID) and kind.id not in ignored
    ]
    if not checks:
        raise AuditError("every selected check is also ignored, so there is nothing to run.")
    results = tuple(_finished(_run(check, benchmark, inputs), profile) for check in checks)
    # A check that was named must run; of a family that was named, those that apply.
    named = {name for entry in select for name in entry.replace(",", " ").split()}
    settings = {
        "profile": profile.origin,
        "select": selected,
        "ignore": ignored,
        "required": [check.id for check in checks if check.id in named],
        "fail_on": fail_on,
        "seed": inputs.seed,
        "limit": inputs.limit,
        "model": dict(inputs.model.identity) if inputs.model else None,
        "encoder": dict(getattr(inputs.encoder, "identity", {})) or None,
        "documents": inputs.documents and len(inputs.documents),
        "corpus": inputs.corpus and inputs.corpus.name,
        "checks": {check.id: options for check in checks if (options := asdict(check))},
        "severities": dict(profile.severities),
    }
    report = Report(benchmark, results, settings)
    return waive(report, [*profile_waivers(profile), *baseline], profile)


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
            _finished(_run(UnusedWaiver(), report.benchmark, Inputs(waivers=waivers.audit(results))), profile)
        )
    return replace(report, results=tuple(results))


def _run(check: Check, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
    try:
        return check.run(benchmark, inputs)
    except AuditError as error:
        return CheckResult(check.id, "error", reason=str(error))
    except Exception as error:  # One broken check must not hide the others' findings. Its status fails the audit.
        return CheckResult(check.id, "error", reason=f"the check crashed: {type(error).__name__}: {error}")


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
