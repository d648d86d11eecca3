"""One run of `draft`, from the documents to the folder."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from audit._jobs.draft.drafts import audited
from audit._jobs.draft.judge import Judge
from audit._jobs.draft.passages import Passage, passages_of, spread
from audit._jobs.draft.placing import placed_rows
from audit._jobs.draft.result import DraftResult, Estimate
from audit._jobs.draft.rounds import Drafting, Order
from audit._jobs.draft.teacher import TOKENS_FOR_AN_ITEM
from audit._jobs.draft.write import has_our_layout, write_folder
from audit._profile import Profile
from audit._sources import SourcedBenchmark
from audit._sources.documents import DocumentSet
from audit._sources.formats.office import require_library
from checks._asking.calls import tally
from checks._core import AuditError, Benchmark, Corpus, Inputs, Model, count, grouped, listed

_FIRST_GATES = ("malformed", "wrong-language", "quote")
_LAST_GATES = (
    *("duplicate", "ungrounded-answer", "supported-distractor", "choices-only-shortcut", "no-verdict"),
    *("length-cue", "hedging-cue", "surface-cue", "surplus"),
)
_BYTES_IN_A_TOKEN = 4
_JUDGE_CALLS = {"choice": 11, "open": 1, "both": 6}
"""For an item: four on the key, three on the distractors and four without the question."""


def prepare(
    name: str, found: DocumentSet, corpus: Corpus | None, language: str | None, order: Order
) -> tuple[DraftResult, list[Passage]]:
    """Everything that comes before the first call."""
    for one in (one for one in found.unread if one.holds_data):
        require_library(Path(one.file))
    documents = dict(found.documents)
    aside = {one.file: one.reason for one in found.unread}
    if len(documents) > 1 and "README" in documents:
        aside["README"] = "it describes the folder."
    aside |= _in_training_data(found, corpus, order.profile) if corpus else {}
    cut = {key: passages_of(document, language) for key, document in documents.items() if key not in aside}
    aside |= {key: "it has too little text." for key, own in cut.items() if not own}
    if not (passages := spread([passage for own in cut.values() for passage in own], order.seed)):
        causes = listed([f"{key}: {reason}" for key, reason in aside.items()], 3)
        raise AuditError(f"no document of {name} is left to draft from. {causes}")
    return DraftResult(name, sum(map(bool, cut.values())), len(passages), aside, order.seed), passages


def _in_training_data(found: DocumentSet, corpus: Corpus, profile: Profile) -> dict[str, str]:
    inputs = Inputs(corpus=corpus, documents={name: one.text for name, one in found.documents.items()})
    result = audited(Benchmark(()), profile, inputs, "source-leak")["source-leak"]
    if result.status == "inconclusive":
        raise AuditError(f"the documents cannot be shown to be held out, because {result.reason}")
    cases = (case for finding in result.findings for case in finding.cases if "document" in case.evidence)
    return {case.evidence["document"]: case.message for case in cases}


def estimate(passages: Sequence[Passage], order: Order, has_judge: bool) -> Estimate:
    allowed, brief = passages[: order.max_calls], order.brief
    written = sum(len(brief.prompt(passage).messages()[-1]["content"].encode(errors="replace")) for passage in allowed)
    drafts = len(allowed) * brief.per_passage
    return Estimate(
        fewest_calls=min(len(allowed), math.ceil((order.items or drafts) / brief.per_passage)),
        most_calls=len(allowed),
        prompt_tokens=written // _BYTES_IN_A_TOKEN,
        reply_tokens=drafts * TOKENS_FOR_AN_ITEM,
        judge_calls=drafts * _JUDGE_CALLS[brief.kind] if has_judge else 0,
    )


def draft_to(
    out: Path,
    prepared: DraftResult,
    passages: Sequence[Passage],
    order: Order,
    teacher: Model,
    judge: Model | None,
    existing: SourcedBenchmark | None,
) -> DraftResult:
    texts = {passage.document.id: passage.document.text for passage in passages}
    drafting = Drafting(
        order, teacher, Judge(judge, texts, order.profile) if judge else None, existing.items if existing else ()
    )
    stopped = drafting.run(passages)
    extended = existing if existing and has_our_layout(existing) else None
    rows = placed_rows(drafting.kept, extended.items if extended else (), order.seed)
    by_gate = grouped(drafting.rejected, lambda one: one.gate)
    gates = [*_FIRST_GATES, *sorted(by_gate.keys() - {*_FIRST_GATES, *_LAST_GATES}), *_LAST_GATES]
    result = replace(
        prepared,
        out=out,
        teacher=dict(teacher.identity),
        judge=dict(judge.identity) if judge else None,
        drafted=len(drafting.kept) + len(drafting.rejected),
        kept=len(drafting.kept),
        rejected={gate: len(by_gate[gate]) for gate in gates if gate in by_gate},
        examples={gate: by_gate[gate][0].reason for gate in gates if gate in by_gate},
        calls=tally(drafting.calls.elements()),
        stopped=stopped,
        unverified=_unverified(drafting.judge),
        sizes={
            subset: {split: len(rows[subset, split]) for _, split in places}
            for subset, places in grouped(rows, lambda place: place[0]).items()
        },
    )
    result = replace(result, obstacle=_obstacle(result, drafting), notices=list(_notices(result, drafting, existing)))
    return write_folder(out, result, rows, drafting, extended)


def _unverified(judge: Judge | None) -> str | None:
    if judge is None:
        return "no judge has checked their keys and distractors."
    return " ".join(f"For {what}, {why}." for what, why in judge.doubts.items()) or None


def _obstacle(result: DraftResult, drafting: Drafting) -> str | None:
    if result.stopped == "failures":
        return f"the teacher's calls fail: {drafting.failure}. Run the command again to go on from here."
    if result.kept:
        return None
    if not result.rejected:
        return "nothing was kept, because the teacher's replies held no items."
    gate = max(result.rejected, key=result.rejected.__getitem__)
    share = f"{result.rejected[gate]:,} of {count(result.drafted, 'draft')}"
    return f"nothing was kept. The gate {gate} rejected {share}, the first because {result.examples[gate]}"


def _notices(result: DraftResult, drafting: Drafting, existing: SourcedBenchmark | None) -> Iterator[str]:
    if (wanted := drafting.order.items) and result.stopped in ("passages", "budget"):
        cause = "the passages ran out" if result.stopped == "passages" else "--max-calls was reached"
        yield f"Only {result.kept:,} of the {wanted:,} items that were asked for were kept before {cause}."
    if (failed := result.calls["failure"]) and result.stopped != "failures":
        yield f"{count(failed, 'call')} failed, the last with: {drafting.failure}. Another run asks them again."
    if existing and not has_our_layout(existing):
        yield f"{existing.name} is not laid out as SUBSET/SPLIT.jsonl, so the output holds only the new items."
    has_dev = {item.subset for item in existing.items if item.split == "dev"} if existing else set()
    if lacking := [subset for subset, sizes in result.sizes.items() if "dev" not in sizes and subset not in has_dev]:
        yield f"There is no dev split in {listed(lacking)}, since that needs items from a document of its own."
