"""Each kept draft's subset, split and key position."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from audit._jobs.draft.drafts import Draft
from checks._core import Item, digest, grouped
from checks._text.normal import tidy

OPEN_SUBSET = "short_answer"
_DEV_ITEMS = 5
Place = tuple[str, str]
"""A subset and a split."""


def topic_of(draft: Draft) -> str:
    """Its document's subset, as a name that is safe for a folder and for a config."""
    name = re.sub(r"[^\w-]+", "_", tidy(draft.passage.document.subset or "").lower())[:60].strip("_-")
    return name if name not in ("", OPEN_SUBSET) else "general"


def subset_of(draft: Draft) -> str:
    return topic_of(draft) if draft.distractors else OPEN_SUBSET


def dev_documents(drafts: Sequence[Draft], existing: Sequence[Item], seed: int) -> set[str]:
    """Whole documents, those with the fewest items first. Every subset keeps a document for `test`."""
    in_test = {item.document for item in existing if item.split != "dev"}
    dev = {item.document for item in existing if item.split == "dev" and item.document} - in_test
    by_document = grouped(drafts, lambda draft: draft.passage.document.id)
    by_subset = {
        subset: Counter(draft.passage.document.id for draft in own)
        for subset, own in grouped(drafts, subset_of).items()
    }
    for subset, sizes in sorted(by_subset.items(), key=lambda entry: (entry[0] == OPEN_SUBSET, entry[0])):
        already = sum(item.subset == subset and item.split == "dev" for item in existing)
        wanted = min(_DEV_ITEMS, max(1, sizes.total() // 5)) - already
        for name in sorted(sizes, key=lambda name: (len(by_document[name]), digest(str(seed), name))):
            if sum(sizes[one] for one in dev) >= wanted:
                break
            leaves_a_test = all(by_subset[subset_of(draft)].keys() - dev - {name} for draft in by_document[name])
            if leaves_a_test and name not in in_test:
                dev.add(name)
    return {name for name in dev if name}


def placed_rows(drafts: Sequence[Draft], existing: Sequence[Item], seed: int) -> dict[Place, list[dict[str, Any]]]:
    dev = dev_documents(drafts, existing, seed)
    keys: dict[tuple[str | None, str | None], Counter[int]] = defaultdict(Counter)
    for item in existing:
        keys[item.subset, item.split].update(item.keys)
    places = grouped(drafts, lambda draft: (subset_of(draft), "dev" if draft.passage.document.id in dev else "test"))
    rows: dict[Place, list[dict[str, Any]]] = {}
    for subset, split in sorted(places, key=lambda place: (place[0], place[1] == "dev")):
        own, other = keys[subset, split], keys[subset, "dev" if split == "test" else "test"]
        rows[subset, split] = [_row(draft, _next_key(draft, own, other, seed)) for draft in places[subset, split]]
    return rows


def _next_key(draft: Draft, own: Counter[int], other: Counter[int], seed: int) -> int:
    """The position that its split has used least, and of those the one that the subset's other split has."""
    key = min(range(4), key=lambda at: (own[at], other[at], digest(str(seed), draft.id, str(at))))
    own[key] += 1
    return key


def _row(draft: Draft, key: int) -> dict[str, Any]:
    choices = [text for text in draft.item.choices if text != draft.answer]
    choices.insert(key, draft.answer)
    keyed = {"choices": choices, "answer": key} if draft.distractors else {"answer": draft.answer}
    source = {"category": topic_of(draft), "source_doc_id": draft.passage.document.id, "quote": draft.quote}
    return {"question": draft.question, **keyed, **source}
