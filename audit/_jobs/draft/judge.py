"""The gates that ask a judge."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from audit._jobs.draft.drafts import Draft, Rejection, as_benchmark
from audit._profile import Profile
from checks._asking.judging import Method, Target, Verdicts, judge_items
from checks._asking.rotations import ask_rotations, pick_method
from checks._core import Benchmark, Inputs, Item, Model, quote

_NO_VERDICT = "no-verdict"


class Judge:
    def __init__(self, model: Model, documents: Mapping[str, str], profile: Profile) -> None:
        self._model, self._profile = model, profile
        self._inputs = Inputs(model=model, documents=documents)
        self.doubts: dict[str, str] = {}
        """What could not be verified, and why."""
        self.asked_blind = 0

    def rejections(self, drafts: Sequence[Draft]) -> Iterator[Rejection]:
        """Each gate is asked only about the drafts that the earlier ones let through."""
        choice = [draft for draft in drafts if draft.distractors]
        steps: tuple[Callable[[Sequence[Draft]], Iterator[Rejection]], ...] = (
            self._keys,
            self._distractors,
            self._shortcuts,
        )
        for step in steps:
            found = {one.draft: one for one in step(choice)} if choice else {}
            choice = [draft for draft in choice if draft not in found]
            yield from found.values()
        yield from self._short_answers([draft for draft in drafts if not draft.distractors])

    def _verdicts(self, items: Sequence[Item], target: Target, method: Method, what: str) -> Verdicts | None:
        """None if the judge may not be believed."""
        verdicts = judge_items(Benchmark(tuple(items)), self._inputs, target, method)
        if not verdicts.passed_controls:
            self.doubts[what] = str(verdicts.doubt)
            return None
        return verdicts

    def _keys(self, drafts: Sequence[Draft]) -> Iterator[Rejection]:
        return self._unsupported({draft.item: draft for draft in drafts}, "auto", "keys")

    def _short_answers(self, drafts: Sequence[Draft]) -> Iterator[Rejection]:
        """Each is put as an item whose only option is its answer."""
        items = {replace(one.item, choices=(one.answer,), keys=(0,), answers=()): one for one in drafts}
        return self._unsupported(items, "yes-no", "short answers")

    def _unsupported(self, drafts: Mapping[Item, Draft], method: Method, what: str) -> Iterator[Rejection]:
        if not drafts or not (verdicts := self._verdicts(list(drafts), "keys", method, what)):
            return
        said = {item: verdict for (item, _), verdict in verdicts.supported.items()}
        for item, draft in drafts.items():
            if item not in said:
                yield Rejection(draft, _NO_VERDICT, "the judge's replies on the key failed, or left it undecided.")
            elif not said[item][0]:
                reason = f"the judge finds no support for the key in {quote(said[item][1], 300)}"
                yield Rejection(draft, "ungrounded-answer", reason)

    def _distractors(self, drafts: Sequence[Draft]) -> Iterator[Rejection]:
        if not (verdicts := self._verdicts([draft.item for draft in drafts], "distractors", "auto", "distractors")):
            return
        for draft in drafts:
            said = {text: verdicts.supported.get((draft.item, text)) for text in draft.distractors}
            if right := next((text for text, verdict in said.items() if verdict and verdict[0]), None):
                yield Rejection(draft, "supported-distractor", f"the judge finds that {quote(right)} is right too.")
            elif None in said.values():
                yield Rejection(draft, _NO_VERDICT, "the judge's replies on a distractor failed, or left it undecided.")

    def _shortcuts(self, drafts: Sequence[Draft]) -> Iterator[Rejection]:
        if "keys" in self.doubts:
            return
        items, method = [draft.item for draft in drafts], pick_method(self._model, "auto")
        (answers,) = ask_rotations(as_benchmark(drafts, self._profile), self._model, items, method, (False,))
        self.asked_blind += len(drafts)
        for draft, answer in zip(drafts, answers, strict=True):
            if answer.always_right:
                reason = "the judge finds the key without the question, under every rotation of the options."
                yield Rejection(draft, "choices-only-shortcut", reason)
            elif "failure" in answer.outcomes:
                yield Rejection(draft, _NO_VERDICT, "a call failed when the judge was asked without the question.")
