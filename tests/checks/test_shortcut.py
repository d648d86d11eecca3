import re
from pathlib import Path

import pytest

import audit
from benchmarks.shortcut import outcomes
from checks._asking.replies import parse_reply
from checks._core import Reply
from tests.helpers import Scripted, player, read_jsonl, result, rows, severities, shown_options

CHECK = "choices-only-shortcut"
RECORDS = rows(120)
REPLIES = [
    (row["n_options"], row["reply"], row["expected"])
    for row in read_jsonl(Path(__file__).parent.parent / "cases" / "replies.jsonl")
]
REPLIES += [
    (4, *case)
    for case in [
        ("b", "B"), ("(D) a ladle", "D"), ("B. A loom weaves cloth.", "B"), ("The answer is a loom.", None), ("A loom is what weaves.", None),
        ("The answer is A because it fires clay.", "A"), ("\\boxed{\\text{C}}", "C"), ('{"answer": "D"}', "D"), ("Ｂ", "B"), ("E", None),
        ("Answer: A. No, wait. Final answer: C", "C"), ("The answer is not A.", None), ("Option A is wrong; option C is correct.", "C"),
        ("The answer is A or B.", None), ("A, B", None), ("A. oak\nB. elm", None), ("A\n\nB\n\nC", None), ("<think>The answer is A", None), ("It's B.</think>\nD", "D"),
        ("I cannot answer that.", None), ("I'd go with B, I think.", "B"), ("정답은 2번입니다.", "B"), ("B입니다", "B"), ("정답은 A 또는 B", None),
        ("Правильный ответ — Б.", "B"), ("Ответ: А", "A"), ("Ответ: в зависимости от случая", None), ("Я выбираю вариант D", "D"),
        ("I choose A. Others might reasonably choose B.", "A"), ("Option B has some appeal, but it costs too much.\n\nAnswer: A", "A"),
        ("Okay, so the user wants me to choose. Option A says", None), ("If I had to choose, I'd pick C.", "C"), ("I would not choose A.", None),
        ("Some would say the answer is B, but I choose D.", "D"), ("Is the answer A? Hard to say.", None), ("I choose B over A.", "B"),
        ("A is better for cost; B is better for speed.", None), ("Neither A nor B is correct.", None), ("I don't think A is correct.", None),
        ("I choose A. I choose B.", None), ("My choice is (C).", "C"), ("The best option is B, since A ignores the cost.", "B"),
        ("Option A: too costly.\nOption B: too slow.", None), ("A. too costly\nB. too slow\nC. fine\n\nSo the answer is C.", "C"),
        ("Let me think about the costs first.\n\n**D**", "D"), ("I pick A or maybe B.", None), ("B because it is cheaper.", "B"),
        ("A is wrong. B is wrong. C is correct.", "C"), ("저는 B를 선택하겠습니다.", "B"), ("A를 선택하면 가족이 힘들어집니다.", None),
        ("A보다 B가 더 적절합니다.", "B"), ("A는 정답이 아닙니다.", None), ("Я бы не выбрал A.", None), ("Вариант B лучше, чем вариант A.", "B"),
        ("At first I thought the answer was A, but actually the answer is D.", "D"), ("The correct answer is:\n\nC) a kiln", "C"),
        ("Option (A) is a common mistake.", None), ("答案是B", "B"), ("The answer is B. Option A is tempting.", "B"), ("Option C", "C"),
        ("You could choose A, or you could choose B.", None), ("I prefer A to B.", "A"), ("Option A, while appealing, fails. I choose B.", "B"),
        ("A, on the one hand, is cheap.", None), ("I choose A, although B is better for some.", None), ("Between A and B, I would choose B.", "B"),
    ]
]  # fmt: skip


@pytest.mark.parametrize(("size", "reply", "expected"), REPLIES)
def test_reply_parser(size, reply, expected):
    assert parse_reply(reply, size) == (None if expected is None else ord(expected) - ord("A"))


def test_replies_by_text_and_among_numbers():
    assert parse_reply("Answer: a loom.", 2, ["a kiln", "a loom"]) == 1
    assert parse_reply("2", 3, ["2", "4", "6"]) == 0
    assert parse_reply("Answer: 3", 3, ["2", "4", "6"]) is None
    assert parse_reply("Ответ: В", 2) == 1


def test_a_clean_set_passes_with_both_accuracies():
    found = result(CHECK, rows(400), model=Scripted(player(rows(400))))
    metrics = found.metrics
    assert (found.status, found.examined, metrics["full_accuracy"], metrics["method"]) == ("passed", 400, 1, "reply")
    assert metrics["interval"][0] < metrics["chance"] == metrics["majority_accuracy"] == 0.25 < metrics["interval"][1]
    assert metrics["delta"] == pytest.approx(1 - metrics["accuracy"])
    assert metrics["delta_interval"][0] < metrics["delta"] < metrics["delta_interval"][1] < 1


def test_a_small_sample_says_how_many_items_would_decide():
    records = rows(2000)
    few = audit.run(records, select=CHECK, model=Scripted(player(records)), limit=40)
    needed = few[CHECK].metrics["items_needed"]
    assert (few[CHECK].status, few.exit_code) == ("inconclusive", 2) and f"about {needed:,} items" in few[CHECK].reason
    assert result(CHECK, records, model=Scripted(player(records)), limit=needed).status == "passed"


def sharing_options(sets, each, key=lambda at, own: at % 4):
    return [
        {"question": f"{row['question']} ({at}, {own})", "choices": row["choices"], "answer": key(at, own)}
        for at, row in enumerate(rows(sets))
        for own in range(each)
    ]


def knowing(records, blind):
    keys = {row["question"]: row["choices"][row["answer"]] for row in records}

    def reply(prompt):
        options, asked = shown_options(prompt), re.search("Question: (.*)", prompt)[1]
        wanted = keys.get(asked) or blind(sorted(options.values()))
        return next(mark for mark, text in options.items() if text == wanted)

    return Scripted(reply)


def test_items_with_the_same_options_are_one_observation():
    records = sharing_options(20, 10)
    lucky = {row["choices"][row["answer"]] for row in records[:80]}
    wrong = {row["choices"][row["answer"] - 1] for row in records[80:]}
    found = result(CHECK, records, model=knowing(records, lambda options: next(iter((lucky | wrong) & {*options}))))
    assert (found.status, found.findings, found.metrics["accuracy"]) == ("inconclusive", (), 0.4)
    assert found.metrics["interval"] == pytest.approx([0.219, 0.613], abs=1e-3)  # Wilson's, for 8 of 20.


def test_one_set_of_options_with_balanced_keys_passes():
    records = sharing_options(1, 80, lambda at, own: own % 4)
    assert result(CHECK, records, model=knowing(records, min)).status == "passed"


def test_a_shortcut_is_laid_at_its_subset():
    records = rows(80, subset="easy") + rows(160, seed=1, subset="hard")
    found = result(CHECK, records, model=Scripted(player(records, 1 / 3)))
    assert [(finding.severity, finding.subset) for finding in found.findings] == [("error", "easy")]
    assert found.metrics["subsets"]["easy"]["accuracy"] == 1
    assert set(found.metrics["solved_ids"]) >= {row["id"] for row in records[:80]}


def test_the_heritage_cards_figure_is_a_warning():
    records = rows(1287)
    right = {row["choices"][row["answer"]] for row in records[:384]}
    wrong = {row["choices"][row["answer"] - 1] for row in records[384:]}
    found = result(
        CHECK,
        records,
        model=Scripted(
            lambda prompt: next(mark for mark, text in shown_options(prompt).items() if text in right or text in wrong)
        ),
    )
    assert severities(found) == ["warning"]
    assert [round(bound, 3) for bound in found.metrics["interval"]] == [0.274, 0.324]


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (lambda prompt: "A" if "is hidden" in prompt else player(RECORDS)(prompt), "picks A in 100%"),
        (lambda prompt: "Hmm." if len(prompt) % 3 == 0 else player(RECORDS)(prompt), "did not parse"),
        (lambda prompt: Reply(error="HTTP 500"), "HTTP 500"),
        (player([]), "does not beat chance"),
    ],
)
def test_a_weak_model_is_inconclusive(script, said):
    report = audit.run(RECORDS, model=Scripted(script))
    assert (report[CHECK].status, report.exit_code) == ("inconclusive", 2)
    assert said in report[CHECK].reason


def test_a_shortcut_is_reported_even_by_a_doubtful_model_and_failures_are_not_wrong():
    found = result(
        CHECK,
        RECORDS,
        model=Scripted(lambda prompt: player(RECORDS, 1)(prompt) if len(prompt) % 2 else Reply(error="time-out")),
    )
    assert (found.status, found.metrics["accuracy"]) == ("flagged", 1)
    assert found.metrics["failed"] > 0.3


def test_limit_is_seeded_and_stratified():
    records = rows(90, subset="a") + rows(30, seed=1, subset="b")

    def asked(source, seed):
        model = Scripted(player(records))
        sizes = {
            name: part["items"]
            for name, part in result(CHECK, source, model=model, limit=20, seed=seed).metrics["subsets"].items()
        }
        assert sizes == {"a": 15, "b": 5}
        return set(model.prompts)

    assert asked(records, 0) == asked(records[::-1], 0) != asked(records, 1)


def test_few_shot_prompts_are_in_the_items_language(profile):
    model = Scripted(lambda prompt: "A")
    found = result(CHECK, "sample:heritage", model=model, profile=profile(f"[checks.{CHECK}]\nshots = 2"))
    assert found.examined == 72
    assert all(prompt.text.count("정답:") == 3 for prompt in model.prompts)
    questions = [one.question for one in audit.load("sample:heritage")]
    assert (
        sum(any(question in prompt.text for question in questions) for prompt in model.prompts)
        == len(model.prompts) / 2
    )
    assert audit.run(RECORDS, model=model, profile=profile(f"[checks.{CHECK}]\nshots = 2")).exit_code == 2


def test_simulated_error_rates():
    assert outcomes([1] * 40, 0.4, 100)["pass"] < 5
    assert outcomes([10] * 20, 0.25, 100)["error"] == 0
