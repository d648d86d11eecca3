"""Reading heritage-ko-bench against its published schema."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from audit._builder.validation import LOG, Problem, find, reading_problems, refuse
from audit._profile import Columns, Profile, SourceSpec
from audit._sources.assemble import assemble
from audit._sources.discovery.paths import path_names, read_path
from audit._sources.discovery.source import DataFile, Source
from audit._sources.parts import Part, Unread, read_entry
from audit._sources.standard_rows import standard_rows
from checks._core import Item, Location, listed, quote

REPO_ID = "PoSTMEDIA/heritage-ko-bench"
CHOICE_SUBSETS = (
    "architecture",
    "conservation",
    "excavation",
    "history_context",
    "intangible_folk",
    "natural_heritage",
)
SPLITS = ("test", "dev")
_CHOICE = Columns(
    question="question", choices="choices", answer="answer", answer_base=0, answer_encoding="index", id="", context=""
)
_OPEN = Columns(question="question", answer="answer", kind="open", id="", context="")
_PUBLISHED = ("question", "choices", "answer", "category", "source_doc_id")


def read(name: str, data_dir: str | None, repo_id: str | None, revision: str | None) -> dict[str, list[dict[str, Any]]]:
    source = find(data_dir, repo_id or REPO_ID, revision)
    profile = Profile(columns=_OPEN if name == "short_answer" else _CHOICE)
    outcomes: list[Part | Unread] = []
    problems: list[Problem] = []
    for subset in CHOICE_SUBSETS if name == "all_mcq" else (name,):
        for split in SPLITS:
            entries = [entry for entry in source.entries if _holds(entry, source, subset, split)]
            if not entries:
                problems.append((Location(f"{source.name}/{subset}/{split}.jsonl"), "the file is missing."))
            elif len({entry.path.suffix for entry in entries}) > 1:
                problems.append((Location(entries[0].shown), f"{entries[1].shown} holds this split too. Keep one."))
            spec = SourceSpec("", language="ko", subset=subset, split=split)
            outcomes += [outcome for entry in entries for outcome in read_entry(entry, spec, profile)]
    problems += [(Location(outcome.shown), outcome.reason) for outcome in outcomes if isinstance(outcome, Unread)]
    if not (parts := [outcome for outcome in outcomes if isinstance(outcome, Part)]):
        refuse("heritage-ko-bench", problems)
    benchmark = assemble(parts, [replace(source, card=None)], profile)
    typed = {file.path for file in benchmark.files if file.format not in ("csv", "tsv", "xlsx")}
    problems += reading_problems([*benchmark.rejected, *benchmark.remarks])
    problems += [
        (item.location, message) for item in benchmark.items for message in _faults(item, item.location.file in typed)
    ]
    refuse("heritage-ko-bench", problems)
    if extra := sorted({column for item in benchmark.items for column in item.fields} - set(_PUBLISHED)):
        LOG.warning(
            "heritage-ko-bench: these columns are not in the published schema, and are left out: %s.", listed(extra)
        )
    rows: dict[str, list[dict[str, Any]]] = {split: [] for split in SPLITS}
    for item, row in zip(benchmark.items, standard_rows(benchmark.items), strict=True):
        row |= {"answer": str(item.fields["answer"])} if item.kind == "open" else {}
        rows[str(item.split)].append(row | {column: item.fields[column] for column in ("category", "source_doc_id")})
    return rows


def _holds(entry: DataFile, source: Source, subset: str, split: str) -> bool:
    path = read_path(path_names(entry.path.relative_to(source.root).parts), "ko")
    return (entry.split or path.split) == split and (
        entry.subset == subset if entry.subset else path.names == (subset,)
    )


def _faults(item: Item, typed: bool) -> Iterator[str]:
    """`typed` says whether the file's format tells numbers from text."""
    fields = item.fields
    for column in ("question", "category", "source_doc_id", *(["answer"] if item.kind == "open" else [])):
        if not isinstance(value := fields.get(column), str) or not value.strip():
            yield f"{column} is {quote(value) if column in fields else 'missing'}, but must be text that is not blank."
    if item.kind == "open":
        if fields.get("choices"):
            yield f"choices is {quote(fields['choices'])}, but a short-answer item has none."
        return
    if len(item.choices) != 4:
        yield f"choices has {len(item.choices)} options, but must have 4: {quote(list(item.choices))}."
    elif typed and fields.get("choices") != list(item.choices):
        yield f"choices is {quote(fields.get('choices'))}, but must be a list of strings."
    if item.answer is None or (typed and type(fields.get("answer")) is not int):
        yield f"answer is {quote(fields.get('answer'))}, but must be an integer from 0 to 3."
    if isinstance(category := fields.get("category"), str) and category.strip() and category != item.subset:
        yield f"category is {quote(category)}, but must be the subset's name, {item.subset!r}."
