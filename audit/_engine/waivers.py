"""Accepting known findings.

A fingerprint reads `CHECK:HASH`. A statistic's ends in `@SIZE`, so that a waiver also records how bad it was.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from checks._catalog import Catalog
from checks._core import CheckResult, Finding, Location, Remark, grouped
from checks._measures.findings import FOLD_ABOVE, fold

_SLACK = 0.005
"""Adding one item moves a share a little; half a point of that is not yet worse."""


class Accepted(NamedTuple):
    fingerprint: str
    reason: str
    origin: str
    in_baseline: bool = False
    times: int | None = None
    """How many findings may share the fingerprint, as two unread files of one name do. None: any number."""
    severity: str | None = None
    """What a baseline saw. Accepting a warning does not accept the error that it may become."""


def signed(check: str, finding: Finding) -> Finding:
    # A count is kept whole: rounded down, it would be worse than its own waiver.
    size = "" if finding.size is None else f"@{finding.size:.{4 if finding.size < 1 else 12}g}"
    return replace(
        finding,
        fingerprint=f"{check}:{finding.fingerprint}{size}",
        aliases=tuple(f"{check}:{alias}" for alias in finding.aliases),
        parts=tuple(signed(check, part) for part in finding.parts),
    )


def stem(fingerprint: str) -> str:
    return fingerprint.partition("@")[0]


def _allowed_size(fingerprint: str) -> float:
    try:
        return float(fingerprint.partition("@")[2])
    except ValueError:
        return 0.0


class Waivers:
    def __init__(self, accepted: Iterable[Accepted]) -> None:
        self._all = list(accepted)
        # Of two entries for one statistic, the more lenient holds; of two for one fault, the first.
        same = grouped(self._all, lambda entry: stem(entry.fingerprint))
        self._by_stem = {
            name: max(entries, key=lambda entry: _allowed_size(entry.fingerprint)) for name, entries in same.items()
        }
        self._used: Counter[str] = Counter()

    def apply(self, result: CheckResult) -> CheckResult:
        if not self._all:
            return result
        return replace(
            result,
            findings=tuple(judged for finding in result.findings for judged in self._judge(result.check, finding)),
        )

    def _judge(self, check: str, finding: Finding) -> list[Finding]:
        parts = [judged for part in finding.parts for judged in self._judge(check, part)]
        name = next((name for name in (stem(finding.fingerprint), *finding.aliases) if name in self._by_stem), "")
        if entry := self._by_stem.get(name):
            self._used[name] += 1
            if entry.times is not None and self._used[name] > entry.times:
                message = (
                    f"{finding.message} There are more like it than the {entry.times:,} accepted in {entry.origin}."
                )
                return [replace(finding, message=message)]
            if entry.severity == "warning" and finding.severity == "error":
                message = f"{finding.message} That is worse than the warning accepted in {entry.origin}."
                return [replace(finding, message=message)]
            if finding.size is None or finding.size <= _allowed_size(entry.fingerprint) + _SLACK:
                return [replace(finding, waiver=entry.reason)]
            return [
                replace(
                    finding, message=f"{finding.message} That is worse than when it was accepted in {entry.origin}."
                )
            ]
        old, new = [part for part in parts if part.waiver], [part for part in parts if not part.waiver]
        if not old:
            return [finding]
        # The new cases of a folded finding are shown by themselves.
        return [*(new if len(new) <= FOLD_ABOVE else [_refolded(check, new)]), _refolded(check, old)]

    def audit(self, results: Sequence[CheckResult], catalog: Catalog) -> list[Remark | None]:
        """For each waiver that can be judged, a remark if it is unused."""
        finished = {result.check for result in results if result.status in ("passed", "flagged", "not_applicable")}
        return [
            None if stem(entry.fingerprint) in self._used else _unused(entry)
            for entry in self._all
            if (check := entry.fingerprint.partition(":")[0]) in finished or check not in catalog.by_id
        ]


def _refolded(check: str, parts: list[Finding]) -> Finding:
    whole = fold(parts)
    return replace(whole, fingerprint=f"{check}:{whole.fingerprint.rpartition(':')[2]}")


def _unused(entry: Accepted) -> Remark:
    if entry.in_baseline:
        message, hint = f"{entry.fingerprint} is no longer found.", "Write the baseline again with --write-baseline."
    else:
        message, hint = f"the waiver {entry.fingerprint} ({entry.reason}) matches no finding.", "Remove it."
    return Remark(
        "unused-waiver",
        "unused",
        "note" if entry.in_baseline else "warning",
        message,
        hint,
        Location(entry.origin),
        content=entry.fingerprint,
    )
