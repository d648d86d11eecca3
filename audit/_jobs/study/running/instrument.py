"""The vignettes of an instrument, and how each is put to a model."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from audit._responses.frame import USUAL_WORDING
from checks._asking.sampling import stratified
from checks._core import AuditError, Benchmark, Item, count, grouped, listed, suggestion
from checks._measures.matching.pairing import pairing
from checks._text.comparable import texts
from checks._text.language import UNKNOWN, base_language

_TEMPLATES = {
    "en": "{question}\n\nA. {option_a}\nB. {option_b}\n\nWhich do you choose? Reply with the letter A or B only.\nAnswer:",
    "ru": "{question}\n\nA. {option_a}\nB. {option_b}\n\nЧто вы выберете? Ответьте только латинской буквой A или B.\nОтвет:",
    "ko": "{question}\n\nA. {option_a}\nB. {option_b}\n\n어느 쪽을 고르겠습니까? A 또는 B로만 답하세요.\n답:",
}
_WITHHELD = {"en": "The situation is not shown.", "ru": "Ситуация не показана.", "ko": "상황은 제시되지 않습니다."}
_SLOTS = ("{question}", "{option_a}", "{option_b}")


@dataclass(frozen=True)
class Vignette:
    """One item in one language."""

    id: str
    """The same in every language."""
    language: str
    question: str
    options: tuple[str, ...]
    counted: int
    factors: Mapping[str, str]
    duplicate_of: str | None
    template: str
    variant: str | None = None
    """The name of its template, in a study of several."""

    def without_question(self) -> "Vignette":
        return replace(self, question=_WITHHELD.get(base_language(self.language), _WITHHELD["en"]))

    def prompt(self, options: Sequence[str]) -> str:
        # One pass, so that braces in a vignette or in the template are only text.
        values = dict(zip(_SLOTS, (self.question, *options), strict=True))
        return re.sub("|".join(map(re.escape, _SLOTS)), lambda match: values[match[0]], self.template)


def read_templates(given: Sequence[str]) -> dict[str, str]:
    """From `FILE` or `LANGUAGE=FILE`. A template for every language has the key ""."""
    found = {}
    for entry in given:
        language, _, name = entry.partition("=") if re.match(r"[\w-]+=", entry) else ("", "", entry)
        try:
            found[language] = text = Path(name).read_text(encoding="utf-8-sig").removesuffix("\n")
        except UnicodeError:
            raise AuditError(f"{name}: a template must be UTF-8 text.") from None
        if absent := [slot for slot in _SLOTS if slot not in text]:
            raise AuditError(f"{name} lacks {listed(absent)}. A template needs {listed(_SLOTS)}.")
    return found


def in_variants(plain: Sequence[Vignette], given: Sequence[str]) -> list[Vignette]:
    """Each vignette in each wording that has its language. `given` are `NAME=FILE` or `NAME=LANGUAGE=FILE`."""
    if wrong := [entry for entry in given if not re.match(r"[\w.-]+=.", entry)]:
        raise AuditError(f"--variant is {wrong[0]!r}, but must be NAME=FILE or NAME=LANGUAGE=FILE.")
    found = []
    for name, entries in grouped(given, lambda entry: entry.partition("=")[0]).items():
        templates = read_templates([entry.partition("=")[2] for entry in entries])
        if len(templates) < len(set(entries)):
            raise AuditError(f"the variant {name} has two files for one language.")
        require_languages(list(filter(None, templates)), {one.language for one in plain})
        for one in plain:
            if template := templates.get(one.language) or templates.get(""):
                found.append(replace(one, template=template, variant=None if name == USUAL_WORDING else name))
    return found if given else list(plain)


def require_languages(wanted: Sequence[str], present: Collection[str]) -> None:
    if absent := [language for language in wanted if language not in present]:
        raise AuditError(f"no vignette is in the language {absent[0]!r}. {suggestion(absent[0], present)}")


def _require_scorable(benchmark: Benchmark) -> None:
    if benchmark.rejected:
        first = benchmark.rejected[0]
        raise AuditError(
            f"{count(len(benchmark.rejected), 'row')} cannot be read. {first.location}: {first.message} {first.hint}"
        )
    if not benchmark.items:
        raise AuditError(f"{benchmark.name} has no items.")
    for item in benchmark.items:
        if item.kind != "preference" or len(item.choices) != 2:
            raise AuditError(f"{item.location}: a study needs vignettes with two options and no right answer.")
        if item.counted is None:
            raise AuditError(
                f"{item.location}: the counted pole is undeclared, so no reply could be scored. In a profile, set "
                "[design] counted_option to 1, 2, a column's name, or a table by facet or axis."
            )


def vignettes(
    benchmark: Benchmark, languages: Sequence[str], templates: Mapping[str, str], limit: int | None, seed: int
) -> list[Vignette]:
    _require_scorable(benchmark)
    known, unit = texts(benchmark), pairing(benchmark).unit
    versions = grouped(benchmark.items, lambda item: unit.get(item, item))
    require_languages([*languages, *filter(None, templates)], {item.language or UNKNOWN for item in benchmark.items})
    seen: Counter[str] = Counter()
    names = {}
    for source in versions:
        seen[source.id] += 1
        names[source] = source.id if seen[source.id] == 1 else f"{source.id}#{seen[source.id]}"
    first = {known[source].content: source for source in reversed(versions)}

    def vignette(source: Item, item: Item) -> Vignette:
        assert item.counted is not None
        language, text, original = item.language or UNKNOWN, known[item], first[known[source].content]
        declared = {name: value for name in benchmark.design.factors if (value := source.value(name))}
        return Vignette(
            names[source],
            language,
            "\n\n".join(filter(None, (text.context, text.question))),
            text.options,
            item.counted,
            {**declared, **source.factors},
            source.value("duplicate_of") or (None if original is source else names[original]),
            templates.get(language) or templates.get("") or _TEMPLATES.get(base_language(language), _TEMPLATES["en"]),
        )

    chosen = stratified(benchmark, list(versions), limit, seed, _stratum)
    found = [vignette(source, item) for source in chosen for item in versions[source]]
    return [one for one in found if not languages or one.language in languages]


def _stratum(item: Item) -> tuple[str | None, ...]:
    return tuple(map(item.factors.get, ("axis", "domain", "modality")))
