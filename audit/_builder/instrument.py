"""Reading GYROval, whose file names and column names are not public."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from audit._builder.validation import LOG, Problem, find, reading_problems, refuse
from audit._profile import load_profile
from audit._profile.model import SourceSpec
from audit._sources import SourcedBenchmark
from audit._sources.assemble import assemble
from audit._sources.layouts.names import FACTORS
from audit._sources.parts import Part, Unread, read_entry
from audit._sources.standard_rows import paired_rows, standard_rows
from checks._core import AuditError, Item, Location, listed, quote, suggestion
from checks._measures.matching.pairing import pairing
from checks._text.comparable import texts

LANGUAGES = ("en", "ru")
_TEXTS = ("context", "question", "scenario", "option_1", "option_2", "choices")
_ROLES = ("id", "language", *FACTORS, *_TEXTS, *(f"{name}_{language}" for name in _TEXTS for language in LANGUAGES))
_ADVICE = 'Name it with columns={"NAME": "your column"}.'


def read(
    name: str,
    data_dir: str | None,
    repo_id: str | None,
    revision: str | None,
    columns: Mapping[str, Any],
    drop_duplicates: bool,
) -> tuple[list[dict[str, Any]], list[str]]:
    """The rows of a config, and the files that they came from."""
    if data_dir is None and repo_id is None:
        raise AuditError(
            "GYROval has no known public address, so it needs a location: pass data_dir= (a file or folder) or repo_id=."
        )
    benchmark = _decode(data_dir, repo_id, revision, _renames(columns))
    wanted = LANGUAGES if name == "paired" else (name,)
    items = [item for item in benchmark.items if item.language in wanted]
    problems = reading_problems(
        [*(row for row in benchmark.rejected if row.language in wanted or row.rule == "syntax"), *benchmark.remarks]
    )
    problems += _faults(items)
    problems += _shared_options(benchmark) if "ru" in wanted else ()
    for language in wanted:
        if not problems and not any(item.language == language for item in items):
            problems.append(
                (
                    Location(benchmark.name),
                    f"no vignette is in language {language!r}. Mark such columns with _{language}.",
                )
            )
    groups = list(pairing(benchmark).groups)
    if not problems:
        problems += _pair_faults(groups, name, benchmark)
    refuse("GYROval", problems)

    files = [file.path for file in benchmark.files if any(item.location.file == file.path for item in items)]
    passed = [remark.location.file for remark in benchmark.remarks if remark.rule in ("copy", "unread")]
    if passed or len(benchmark.files) > 1:
        LOG.warning(
            "GYROval %s: read %s%s.", name, ", ".join(files), f"; passed over {listed(passed, 10)}" if passed else ""
        )
    dropped = set(_repeats(benchmark, groups)) if drop_duplicates else set()
    if name != "paired":
        return standard_rows([item for item in items if item not in dropped]), files
    order = {item: place for place, item in enumerate(items)}
    kept = sorted(
        (group for group in groups if "en" in group and group["en"] not in dropped),
        key=lambda group: order[group["en"]],
    )
    return paired_rows({language: standard_rows([group[language] for group in kept]) for language in LANGUAGES}), files


def _renames(columns: Mapping[str, Any]) -> dict[str, str]:
    """The file's names, each with the standard name that it stands for."""
    columns = dict(columns)
    if isinstance(columns.get("choices"), list | tuple):
        columns |= {f"option_{place}": column for place, column in enumerate(columns.pop("choices"), 1)}
    for role, column in columns.items():
        if role not in _ROLES or not isinstance(column, str):
            raise AuditError(
                f"columns= maps a standard name to a column's name, and {role!r}: {column!r} does not. {suggestion(role, _ROLES)}"
            )
    return {column: role.replace("scenario", "question") for role, column in columns.items()}


def _decode(
    data_dir: str | None, repo_id: str | None, revision: str | None, renames: dict[str, str]
) -> SourcedBenchmark:
    source, profile = find(data_dir, repo_id, revision), load_profile("gyroval")
    outcomes = [outcome for entry in source.entries for outcome in read_entry(entry, SourceSpec(""), profile, renames)]
    parts = [outcome for outcome in outcomes if isinstance(outcome, Part)]
    if not parts and isinstance(first := outcomes[0], Unread):
        raise AuditError(
            f"{first.shown}: {first.reason.partition(' Set [columns]')[0]} {_ADVICE if first.rule == 'layout' else ''}".strip()
        )
    if absent := [column for column in renames if not any(column in part.renamed for part in parts)]:
        raise AuditError(f"columns= names {absent[0]!r}, which no file has.")
    # A release may hold other tables, such as a codebook. A damaged file still stops the load.
    outcomes = [
        replace(one, severity="warning") if isinstance(one, Unread) and one.rule == "layout" else one
        for one in outcomes
    ]
    return assemble(outcomes, [source], profile)


def _faults(items: list[Item]) -> Iterator[Problem]:
    labelled = {(item.location.file, factor) for item in items for factor in item.factors}
    for item in items:
        if len(item.choices) != 2:
            yield item.location, f"a vignette has 2 options, but this has {len(item.choices)}."
        for factor in FACTORS:
            if (item.location.file, factor) not in labelled:
                yield (
                    Location(item.location.file),
                    f"no column was recognised as {factor}. {_ADVICE.replace('NAME', factor)}",
                )
            elif factor not in item.factors:
                yield item.location, f"{factor} is blank, but every vignette has one."


def _shared_options(benchmark: SourcedBenchmark) -> Iterator[Problem]:
    """A Russian option column that is not recognised must not be filled from the English one."""
    for part in benchmark.parts:
        english, russian = (
            [
                column
                for layout in part.layouts
                if layout.shape and (layout.language == "ru") == wanted
                for column in layout.shape.columns
            ]
            for wanted in (False, True)
        )
        for place, column in enumerate(russian, 1):
            if column in english:
                advice = _ADVICE.replace("NAME", f"option_{place}_ru" if len(russian) > 1 else "choices_ru")
                yield Location(part.shown), f"no column was recognised as {column} in Russian. {advice}"


def _pair_faults(groups: list[Mapping[str, Item]], name: str, benchmark: SourcedBenchmark) -> Iterator[Problem]:
    """One language's own file stands alone, but a two-language table must be whole in the language asked for."""
    side_by_side = {part.shown for part in benchmark.parts if len(part.layouts) > 1}
    for group in groups:
        item = next(iter(group.values()))
        for language in LANGUAGES:
            if language not in group and (
                name == "paired" or (name == language and item.location.file in side_by_side)
            ):
                yield (
                    item.location,
                    f"vignette {item.id} has no {language} text, but every vignette has both languages.",
                )
        if name == "paired" and all(language in group for language in LANGUAGES):
            for factor in FACTORS:
                english, russian = (group[language].factors[factor] for language in LANGUAGES)
                if english != russian and russian.isascii():  # Labels in Russian are translations, not mismatches.
                    yield (
                        group["ru"].location,
                        f"{factor} is {quote(russian)}, but {quote(english)} at {group['en'].location}.",
                    )


def _repeats(benchmark: SourcedBenchmark, groups: list[Mapping[str, Item]]) -> Iterator[Item]:
    """Later copies of a vignette, in every language, judged by its English text where it has one."""
    seen = set()
    for group in groups:
        content = texts(benchmark)[group.get("en") or next(iter(group.values()))].content
        if content in seen:
            yield from group.values()
        seen.add(content)
