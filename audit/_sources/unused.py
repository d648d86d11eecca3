"""Columns that have no role. One that tells look-alike items apart is part of what they say."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from audit._profile import Profile, overlay
from audit._profile.writing import toml_value
from audit._sources.layouts.contents import Contents, flat_text
from audit._sources.layouts.decode import Content, Draft
from audit._sources.layouts.find_shape import KEY_LIKE
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.names import ID_WORDS, KNOWN_NAMES, has_word, language_affixes, words
from audit._sources.layouts.view import Column, leaves
from audit._sources.parts import Part
from audit._sources.plain_tables import cell
from checks._core import Remark, UnusedColumn, column_key, count, digest, grouped, listed
from checks._text.normal import tidy

_MEDIA = re.compile(r"image|img|picture|photo|figure|diagram|audio|video|table|이미지|그림|사진|изображени")
_MACHINE_MADE = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4,}){1,4}|\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*", re.IGNORECASE)
"""A hash, a UUID or a time stamp."""
_NUMBERED = re.compile(r"(\D{0,30}?)(\d{1,9})")
_MARK = re.compile(
    r"|\w|[-+]?\d*\.\d+(?:e-?\d+)?|https?://\S+(?<!\.png)(?<!\.jpg)|ok|n/a|none|true|false", re.IGNORECASE
)
_MOSTLY = 0.8


def is_media(column: str) -> bool:
    return bool(_MEDIA.search(column.lower()))


def unused_columns(part: Part, profile: Profile) -> list[UnusedColumn]:
    """A column is unused also where the card, a profile or the path overrides what it says."""
    overridden = [
        column for layout in part.layouts for role, column in layout.roles.items() if role in part.place.fixed
    ]
    design = profile.design
    counted = [design.counted_option] if isinstance(design.counted_option, str) else []
    in_design = set(map(column_key, (*design.factors, *design.nested, *design.nested.values(), *counted)))
    columns = dict.fromkeys((*_without_role(part), *overridden))
    return [UnusedColumn(part.shown, str(column)) for column in columns if column_key(str(column)) not in in_design]


def _without_role(part: Part) -> list[Column]:
    return leaves(part.contents, [column for layout in part.layouts for column in layout.columns])


def tell_apart(parts: Sequence[Part], drafts: Sequence[Draft], profile: Profile) -> list[Remark]:
    """Give each draft the values that set it apart from others with its text, and say where that happened."""
    spare = {part.layouts[0]: _may_be_content(part, profile) for part in parts}
    spare |= {layout: spare[part.layouts[0]] for part in parts for layout in part.layouts}
    if not any(spare.values()):
        return []
    groups = _look_alikes(drafts)
    differing: dict[Column, list[list[Draft]]] = defaultdict(list)
    for group in groups:
        for column in _differing(group, spare):
            differing[column].append(group)
    holders = {column: [part for part in parts if column in spare[part.layouts[0]]] for column in differing}
    telling = [
        column
        for column in sorted(differing, key=str)
        if not _is_bookkeeping(column, holders[column], differing[column])
        and not _is_annotation(column, differing[column], len(drafts))
    ]
    for draft in drafts if telling else ():
        draft.extras = tuple(
            (str(column), _value(draft, column)) for column in telling if column in spare[draft.layout]
        )
    apart = [group for group in groups if set(telling) & set(_differing(group, spare))]
    _give_own_ids(apart)
    return [_told_apart(apart, telling)] if apart else []


def _may_be_content(part: Part, profile: Profile) -> set[Column]:
    """Not what the profile calls bookkeeping, nor a translation of a column that is read."""
    declared = set(map(column_key, overlay(profile.columns, part.spec.columns).bookkeeping or ()))
    return {
        column
        for column in _without_role(part)
        if part.contents[column].values
        and not declared & {column_key(str(column)), column_key(column.path[0])}
        and not any(column_key(stem) in KNOWN_NAMES for stem, _ in language_affixes(column.path[-1]))
    }


def _look_alikes(drafts: Sequence[Draft]) -> list[list[Draft]]:
    """Groups with the same passage and question, and the same options or the same key."""
    sound = {draft: draft.text for draft in drafts if draft.text}
    asking = grouped(sound, lambda draft: (draft.language, sound[draft].context, sound[draft].question))
    groups: list[list[Draft]] = []
    for same in (group for group in asking.values() if len(group) > 1):
        groups += grouped(same, lambda draft: sound[draft].content).values()
        by_key = grouped((draft for draft in same if sound[draft].keyed), lambda draft: sound[draft].keyed)
        groups += [group for group in by_key.values() if len({sound[draft].content for draft in group}) > 1]
    return [group for group in groups if len(group) > 1]


def _value(draft: Draft, column: Column) -> str:
    value = column.get(draft.record.values)
    return digest(repr(value)) if isinstance(value, list | dict | bytes) else tidy(cell(value))


def _differing(group: Sequence[Draft], spare: Mapping[Layout, set[Column]]) -> list[Column]:
    shared = set.intersection(*(spare[layout] for layout in {draft.layout for draft in group}))
    return [column for column in shared if len({_value(draft, column) for draft in group}) > 1]


def _is_bookkeeping(column: Column, parts: Sequence[Part], groups: Sequence[Sequence[Draft]]) -> bool:
    drafts = [draft for part in parts for draft in part.drafts if draft.text and _value(draft, column)]
    if _names_the_place(column, drafts) or _restates_the_item(column, drafts):
        return True
    if is_media(str(column)) or not all(_is_id(column, part.contents[column]) for part in parts):
        return False
    # Where most rows would conflict without it, an id points at something that the items are about.
    conflicting = sum(len(group) for group in groups if _conflicts(group))
    return conflicting < max(4, len(drafts) / 2)


def _conflicts(group: Sequence[Draft]) -> bool:
    return len({draft.text.keyed for draft in group if draft.text}) > 1


def _is_annotation(column: Column, groups: Sequence[Sequence[Draft]], rows: int) -> bool:
    """Whether a few copies with one key differ only in a mark, a figure, a link or a remark that one of them lacks."""
    is_systematic = 5 * len({draft for group in groups for draft in group}) >= rows
    if is_systematic or is_media(str(column)) or 2 * sum(map(_conflicts, groups)) >= len(groups):
        return False
    said = [all(_says_something(column.get(draft.record.values)) for draft in group) for group in groups]
    return 2 * sum(said) < len(said)


def _says_something(value: object) -> bool:
    return isinstance(value, bytes | dict | list) or not _MARK.fullmatch(flat_text(value).strip())


def _names_the_place(column: Column, drafts: Sequence[Draft]) -> bool:
    """Whether it only says which file, subset or split a row is in."""
    places = grouped(drafts, lambda draft: (draft.location.file, draft.subset, draft.split)).values()
    is_constant = all(len({_value(draft, column) for draft in own}) == 1 for own in places)
    return is_constant and len(drafts) >= 2 * len(places)


def _restates_the_item(column: Column, drafts: Sequence[Draft]) -> bool:
    """Whether it holds an option, the key once more, or a prompt that was made from the item."""
    contents = [(flat_text(column.get(draft.record.values)).strip(), draft.content) for draft in drafts]
    rows = [(text, content) for text, content in contents if isinstance(content, Content)]
    if sum(_is_made_from(text, content) for text, content in rows) >= _MOSTLY * len(rows):
        return True
    marks = {(text, content.keys) for text, content in rows}
    is_one_to_one = len(marks) == len({text for text, _ in marks}) == len({keys for _, keys in marks}) > 1
    is_named = has_word(str(column), "answer") or "correct" in str(column).lower()
    return (
        is_one_to_one
        and (is_named or len(rows) >= 3 * len(marks))
        and all(KEY_LIKE.fullmatch(text) for text, _ in marks)
    )


def _is_made_from(text: str, content: Content) -> bool:
    if text in content.choices or text in content.answers:
        return True
    whole = len(content.context) + len(content.question) + sum(map(len, content.choices))
    lists_the_options = bool(content.choices) and all(option.strip() in text for option in content.choices)
    return lists_the_options and content.question.strip() in text and len(text) < whole + 300


def _is_id(column: Column, contents: Contents) -> bool:
    """Values that are each one row's own, and are named as ids, count the rows, or were made by a machine."""
    if not contents.is_scalar or not contents.is_unique or contents.share(lambda text: " " in text.strip()) > 0.5:
        return contents.is_scalar and contents.share(_MACHINE_MADE.fullmatch) == 1 and contents.is_unique
    name = words(column.path[-1])
    if not name or name[-1] in ID_WORDS or name[0] in ("unnamed", "row", "index"):
        return True
    return contents.share(_MACHINE_MADE.fullmatch) == 1 or _counts_rows(contents.texts)


def _counts_rows(texts: Sequence[str]) -> bool:
    matches = [_NUMBERED.fullmatch(text.strip().removesuffix(".0")) for text in texts]
    numbers = [int(match[2]) for match in matches if match]
    if len(numbers) < len(texts) or len({match[1] for match in matches if match}) > 1:
        return False
    steps = [following - number for number, following in pairwise(sorted(numbers))]
    return steps.count(1) >= _MOSTLY * len(steps) and (len(numbers) > 4 or min(numbers) < 2)


def _give_own_ids(groups: Sequence[Sequence[Draft]]) -> None:
    """An id that is derived from the text alone would be the same for items that are not."""
    for draft in {draft for group in groups if len({draft.id for draft in group}) == 1 for draft in group}:
        if not draft.own_id:
            draft.id = digest(draft.id, *(value for _, value in draft.extras))[:12]


def _told_apart(groups: Sequence[Sequence[Draft]], telling: Sequence[Column]) -> Remark:
    names = [str(column) for column in telling]
    size, first = len({draft for group in groups for draft in group}), groups[0]
    message = (
        f"{count(size, 'item')} look like others but for {listed(names)}, and were taken to be different items. "
        f"The first are at {listed([draft.location for draft in first], 2)}."
    )
    hint = f"If a model never sees {'them' if names[1:] else 'it'}, set [columns] bookkeeping = {toml_value(names)}."
    return Remark("invalid-record", "told-apart", "note", message, hint, first[0].location, content="/".join(names))
