"""Making findings, and folding those of one cause into one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from checks._core import SEVERITIES, Benchmark, Finding, Item, Remark, Severity, count, digest, grouped, listed, only
from checks._text.comparable import texts, without_inferred_passage
from checks._text.words import word_pattern

FOLD_ABOVE = 25
"""More findings of one rule than this have one cause, such as a bad export, and become one finding."""


def by_subset(items: Iterable[Item], measure: Callable[[list[Item]], Any]) -> dict[str, Any]:
    groups = grouped(items, lambda item: item.subset)
    return {name: measure(groups[name]) for name in sorted(name for name in groups if name is not None)}


class Findings:
    """Collects one check's findings, rule by rule."""

    def __init__(self, check: str, benchmark: Benchmark) -> None:
        self._check = check
        self._benchmark, self._texts = benchmark, texts(benchmark)
        self._rules: dict[tuple[str, Severity], list[Finding]] = defaultdict(list)

    def add(
        self,
        rule: str,
        severity: Severity,
        items: Sequence[Item],
        message: str,
        hint: str,
        *,
        about: str = "",
        evidence: Mapping[str, Any] | None = None,
    ) -> None:
        """The fingerprint follows the items' content and `about`, so it survives any reordering."""
        finding = Finding(
            severity,
            message,
            hint,
            digest(self._check, rule, about, *sorted(self._texts[item].identity for item in items)),
            only(item.subset for item in items),
            tuple(dict.fromkeys(item.id for item in items)),
            tuple(dict.fromkeys(item.location for item in items)),
            evidence=evidence or {},
            aliases=self._without_passages(rule, about, items),
        )
        self._rules[rule, severity].append(finding)

    def _without_passages(self, rule: str, about: str, items: Sequence[Item]) -> tuple[str, ...]:
        if not any(item.inferred_context for item in items):
            return ()
        return (digest(self._check, rule, about, *sorted(without_inferred_passage(item).identity for item in items)),)

    def add_remarks(self, remarks: Iterable[Remark]) -> None:
        for remark in remarks:
            if remark.check == self._check:
                fingerprint = digest(self._check, remark.rule, remark.content)
                ids = () if remark.item_id is None else (remark.item_id,)
                self._rules[remark.rule, remark.severity].append(
                    Finding(
                        remark.severity,
                        remark.message,
                        remark.hint,
                        fingerprint,
                        remark.subset,
                        ids,
                        (remark.location,),
                        aliases=tuple(digest(self._check, remark.rule, content) for content in remark.earlier),
                    )
                )

    def with_words(self, items: Sequence[Item], *lists: str) -> list[Item]:
        """The items in a language that has one of these word lists. A note says if others were skipped."""
        languages = {item.language for item in items}
        known = {
            language for language in languages if any(word_pattern(self._benchmark, language, name) for name in lists)
        }
        if skipped := [item for item in items if item.language not in known]:
            message = f"skipped {count(len(skipped), 'item')} in a language with no word list."
            self.add("no-word-list", "note", [], message, f"There is {self.no_words(skipped)}.")
        return [item for item in items if item.language in known]

    @staticmethod
    def no_words(items: Sequence[Item]) -> str:
        names = listed(sorted({str(item.language) for item in items}))
        return f"no word list for language {names}; declare the language, or add [words.LANGUAGE] to a profile"

    def done(self, fold_above: int = FOLD_ABOVE) -> list[Finding]:
        result: list[Finding] = []
        for _, found in sorted(self._rules.items(), key=lambda entry: (SEVERITIES.index(entry[0][1]), entry[0][0])):
            result += found if len(found) <= fold_above else [fold(found)]
        return result


def fold(found: list[Finding]) -> Finding:
    if len(found) == 1:
        return found[0]
    return replace(
        found[0],
        message=f"{len(found):,} cases, the first: {found[0].message}",
        fingerprint=digest(*sorted(finding.fingerprint.rpartition(":")[2] for finding in found)),
        subset=only(finding.subset for finding in found),
        item_ids=tuple(dict.fromkeys(name for finding in found for name in finding.item_ids)),
        locations=tuple(dict.fromkeys(place for finding in found for place in finding.locations)),
        parts=tuple(found),
        aliases=(digest(*sorted((*finding.aliases, finding.fingerprint)[0].rpartition(":")[2] for finding in found)),),
    )


def fault_counts(examined: Iterable[Item], faulty: Iterable[Item]) -> dict[str, Any]:
    """The metrics of a check that passes or fails each item: how many failed, overall and in each subset."""
    failed = set(faulty)
    return {
        "faulty": len(failed),
        "subsets": by_subset(examined, lambda part: {"faulty": len(failed.intersection(part))}),
    }
