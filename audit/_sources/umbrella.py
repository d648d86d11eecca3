"""A config such as `all`, whose own files repeat the other configs. Its rows count once."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence

from audit._sources.layouts.decode import Draft
from audit._sources.layouts.names import words
from audit._sources.parts import Part
from checks._core import grouped

_NAMES = ("all", "default", "full", "combined", "total", "everything")


def repeated_drafts(parts: Sequence[Part]) -> dict[Draft, Draft]:
    """Each draft of an umbrella config that repeats one of another, with that one. A row that differs stays an item."""
    by_config = grouped((part for part in parts if part.entry.subset), lambda part: str(part.entry.subset))
    configs = {name: [draft for part in own for draft in part.drafts] for name, own in by_config.items()}
    holders: dict[Hashable, list[tuple[str, Draft]]] = defaultdict(list)
    for name, drafts in configs.items():
        for draft in drafts:
            holders[_essence(draft)].append((name, draft))
    repeats: dict[Draft, Draft] = {}
    # The smaller first, so that a row of `all` is matched with a subject's row, and not with one of `stem`.
    for name in sorted(configs, key=lambda name: (len(configs[name]), _is_named_so(name))):
        shared = Counter(
            other for essence in set(map(_essence, configs[name])) for other, _ in holders[essence] if other != name
        )
        covered = {other for other, times in shared.items() if 2 * times > len(configs[other]) <= len(configs[name])}
        smaller = {other for other in covered if len(configs[other]) < len(configs[name])}
        if len(smaller) > 1 or (covered and _is_named_so(name)):
            repeats |= _matched(configs[name], holders, covered, repeats)
    return repeats


def _is_named_so(name: str) -> bool:
    return bool(set(words(name)) & set(_NAMES))


def _essence(draft: Draft) -> Hashable:
    return (draft.text.identity, draft.text.options) if draft.text else (draft.id, str(draft.content))


def _matched(
    drafts: Sequence[Draft],
    holders: Mapping[Hashable, list[tuple[str, Draft]]],
    covered: set[str],
    repeats: Mapping[Draft, Draft],
) -> dict[Draft, Draft]:
    """One to one, and within a split first, so that a row which only the umbrella has twice is still a duplicate."""
    found: dict[Draft, Draft] = {}
    for essence, own in grouped(drafts, _essence).items():
        free = [draft for name, draft in holders[essence] if name in covered and draft not in repeats]
        for same_split in (True, False):
            for draft in own:
                twin = next((other for other in free if not same_split or other.split == draft.split), None)
                if twin and draft not in found:
                    free.remove(twin)
                    found[draft] = twin
    return found
