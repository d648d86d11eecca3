import re
from collections.abc import Iterable
from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, Item, count, grouped, letter, quote
from checks._measures.findings import Findings, fault_counts
from checks._text.labels import ALPHABETS, Label, label_of, option_labels, refers
from checks._text.normal import tidy

_UNMISTAKABLE = re.compile(r"[①-⑮]|\(?[A-J]\)\s")
"""Forms that are labels even alone. `B. subtilis` is not."""
_NAME = re.compile(r"(?:[A-ZА-ЯЁ]\. ?)+[A-ZА-ЯЁ][\w'’-]+")
_ASKS_WHO = re.compile(
    r"\b(?:who|whom|whose|author|writer|scientist|poet|painter|composer|founder|inventor|person|name|кто|кем|кому|чь\w+|автор\w*|уч[её]н\w+)\b|누구|인물|학자|저자|사람",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class EmbeddedLabel(Check):
    """Labels inside options that are out of order or inconsistent.

    ## What it finds
    Labels such as `(A)` or `①` that do not match their options' places, or that skip one, as `A. B. C. E.` do (error).
    Labels on only some options of an item, in mixed styles, or on only some items of a file (warning).

    ## Why it matters
    A harness adds labels of its own, so the model sees `A. ② …` and two answers are right.

    ## Limits
    Labels that are in order on every item pass, and the other checks set them aside. Initials and references such
    as `E. coli` or `(가) - (나)` are not labels.

    ## Example
    `["② 베틀", "① 가마", "③ 쟁기", "④ 맷돌"]`.

    ## Use instead
    `["베틀", "가마", "쟁기", "맷돌"]`
    """

    id = "embedded-label"
    family = "text"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        items = [item for item in benchmark.items if item.choices]
        if not items:
            return self.not_applicable("no item has options")
        findings, faulty, orderly = Findings(self.id, benchmark), [], set()
        hint = "Remove the labels from the options' text."
        unlabelled = []
        for item in items:
            if not (labels := _labels(item)):
                unlabelled.append(item)
                continue
            astray = [place for place, label in labels.items() if label.place != place]
            styles = {
                (label.alphabet, re.sub(r"\w", "", tidy(item.choices[place]).removesuffix(label.rest).strip()))
                for place, label in labels.items()
            }
            if astray and item.ordered:
                findings.add(
                    "order",
                    "error",
                    [item],
                    f"option {letter(astray[0])} is labelled out of order: {quote(item.choices[astray[0]])}.",
                    hint,
                )
            elif len(labels) < len(item.choices):
                findings.add(
                    "partial",
                    "warning",
                    [item],
                    f"{len(labels)} of {len(item.choices)} options carry a label: {quote(item.choices[min(labels)])}.",
                    hint,
                )
            elif len(styles) > 1:
                findings.add(
                    "styles",
                    "warning",
                    [item],
                    f"the options' labels are in {len(styles)} styles: {quote(list(item.choices))}.",
                    hint,
                )
            else:
                orderly.add(item)
                continue
            faulty.append(item)
        labelling = {item.location.file for item in orderly}
        for item in unlabelled:
            if skipped := _skipped(item, item.location.file in labelling):
                faulty.append(item)
                message = f"the options' labels skip {skipped}: {quote(list(item.choices))}."
                findings.add("gap", "error", [item], message, "Restore the missing option, or mend the labels.")
        for part in grouped(items, lambda item: item.location.file).values() if orderly else ():
            labelled = [item for item in part if item in orderly]
            bare = [item for item in part if item not in orderly and not any(map(label_of, item.choices))]
            if labelled and bare and len(labelled) >= len(part) / 2:
                faulty += bare
                message = (
                    f"{len(bare):,} of the file's {len(part):,} items lack the labels that the others' options carry."
                )
                findings.add("most", "warning", bare, message, hint)
            elif 0 < len(labelled) < len(part) / 2:
                faulty += labelled
                findings.add(
                    "few",
                    "warning",
                    labelled,
                    f"only {len(labelled):,} of the file's {len(part):,} items carry labels in their options.",
                    hint,
                )
        return self.result(
            len(items), findings.done(), f"{count(len(faulty), 'item')} with faulty labels", fault_counts(items, faulty)
        )


def _labels(item: Item) -> dict[int, Label]:
    options = [choice.strip() for choice in item.choices]
    if not any(map(label_of, options)) or _are_people(item, options):
        return {}
    options = list(map(tidy, options))
    found = {place: label for place, label in enumerate(option_labels(options)) if label}
    if not found:
        sure = {
            place: label
            for place, option in enumerate(options)
            if _UNMISTAKABLE.match(option) and (label := label_of(option))
        }
        found = {} if any(map(refers, sure.values())) else sure
    return {} if _defined(item, found.values()) else found


def _are_people(item: Item, options: list[str]) -> bool:
    """Initials, where the question asks for a person and the letters are not simply in order."""
    is_in_order = all((label := label_of(option)) and label.place == place for place, option in enumerate(options))
    return not is_in_order and all(map(_NAME.fullmatch, options)) and bool(_ASKS_WHO.search(item.question))


def _defined(item: Item, labels: Iterable[Label]) -> bool:
    """Marks that the question defines are what the options speak about."""
    marks = [ALPHABETS[label.alphabet][label.place] for label in labels]
    asked = f"{item.context} {item.question}"
    return all(re.search(mark if "①" <= mark < "가" else rf"(?<!\w){mark}[)\].:]", asked) for mark in marks)


def _skipped(item: Item, usual: bool) -> str | None:
    """The one mark that a rising run of labels leaves out. Names have initials, so they count only where labels are usual."""
    size = len(item.choices)
    if size < 3 or not item.ordered or not label_of(item.choices[0].strip()):
        return None
    labels = [label for choice in item.choices if (label := label_of(tidy(choice)))]
    places = [label.place for label in labels]
    if len(labels) < size or places != sorted(set(places)) or places[-1] != size:
        return None
    if len({label.alphabet for label in labels}) > 1 or any(map(refers, labels)) or _defined(item, labels):
        return None
    if not usual and all(label.alphabet in ("upper", "cyrillic") and label.rest[0].isupper() for label in labels):
        return None
    return ALPHABETS[labels[0].alphabet][min(set(range(size)) - set(places))]
