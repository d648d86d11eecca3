"""Both ways of judging, on OneStopQA with planted wrong keys and planted second right answers.

Usage: python -m benchmarks.judge DATA SPEC [ITEMS]

The controls are reported and not enforced, so that a judge that fails them is measured too.
"""

import json
import random
import sys
from pathlib import Path

import audit
from checks._asking import comparing, yes_no
from checks._asking.controls import control_cases
from checks._asking.judging import Judged, by_comparison, by_yes_or_no
from checks._core import Item
from checks._text.comparable import Text, text_of
from checks._text.passages import Passages

Cases = dict[Item, tuple[Text, Passages]]


def cases(data: Path, size: int, wrong_key: bool) -> Cases:
    """One question for each elementary paragraph. With a wrong key, the true one is a second right answer."""
    articles = json.loads(next((data / "onestop_qa").glob("*.json")).read_bytes())["data"]
    rng, found = random.Random(0), {}
    for paragraph in rng.sample([one for article in articles for one in article["paragraphs"]], size):
        asked = rng.choice(paragraph["qas"])
        options, planted = rng.sample(asked["answers"], 4), rng.choice(asked["answers"][1:])
        keys = (options.index(planted if wrong_key else asked["answers"][0]),)
        item = Item(str(len(found)), "choice", asked["question"], tuple(options), keys, language="en")
        found[item] = (text_of("", item.question, item.choices, keys, ()), Passages(paragraph["Ele"]["context"]))
    return found


def items_with(judged: Judged, verdict: bool | None) -> int:
    return len({item for (item, _), (said, _) in judged.items() if said is verdict})


def main() -> None:
    data, model, size = Path(sys.argv[1]), audit.open_model(sys.argv[2]), int((*sys.argv[3:], 30)[0])
    print("yes-no controls:", yes_no.controls(model, control_cases("yes-no", ["en"])["en"]), flush=True)
    for with_answer in (True, False):
        found = comparing.controls(model, control_cases("comparison", ["en"])["en"], "en", with_answer)
        print(f"comparison controls, {'with' if with_answer else 'without'} the answer:", found, flush=True)
    sound, planted = cases(data, size, False), cases(data, size, True)
    for name, judge in (("comparison", by_comparison), ("yes-no", by_yes_or_no)):
        right, wrong = judge(model, sound, "keys"), judge(model, planted, "keys")
        print(
            f"{name}, of {size}: wrong keys flagged {items_with(wrong, False)}, confirmed {items_with(wrong, True)}; "
            f"right keys flagged {items_with(right, False)}, confirmed {items_with(right, True)}",
            flush=True,
        )
    for name, judge in (("comparison", by_comparison), ("yes-no", by_yes_or_no)):
        print(
            f"{name}: a distractor flagged in {items_with(judge(model, planted, 'distractors'), True)} items that have a "
            f"right one, and in {items_with(judge(model, sound, 'distractors'), True)} that have none",
            flush=True,
        )


if __name__ == "__main__":
    main()
