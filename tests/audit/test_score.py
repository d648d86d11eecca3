import csv
import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import audit
from checks._core import Reply
from tests.helpers import (
    DATA,
    Scripted,
    command,
    needs_data,
    player,
    rows,
    write,
)
from tests.installed import run
from tests.servers import model_server

RECORDS = rows(30, subset="big") + rows(10, seed=1, subset="small")
RIGHT = np.random.default_rng(0).random((4, 40)) < np.array([[0.9], [0.7], [0.5], [0.3]])


def responses(right=RIGHT, records=RECORDS):
    return [
        {"model": f"m{model}", "item_id": row["id"], "choice": "ABCD"[row["answer"] - (not is_right)]}
        for model, own in enumerate(right)
        for row, is_right in zip(records, own, strict=True)
    ]


def wholes(found, kind="choice"):
    return {one.model: one.accuracy for one in found.scores if one.subset is None and one.kind == kind}


def test_figures_equal_scipys():
    found = audit.score(RECORDS, responses=responses())
    assert list(wholes(found).values()) == pytest.approx(RIGHT.mean(axis=1))
    small = next(one for one in found.scores if (one.model, one.subset) == ("m1", "small"))
    wilson = stats.binomtest(int(RIGHT[1, 30:].sum()), 10).proportion_ci(method="wilson")
    assert (small.items, small.interval) == (10, pytest.approx(tuple(wilson)))
    pair = next(one for one in found.comparisons if one.models == ("m0", "m3"))
    wins, losses = int((RIGHT[0] & ~RIGHT[3]).sum()), int((RIGHT[3] & ~RIGHT[0]).sum())
    assert pair.uncorrected_p == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)
    assert min(one.p for one in found.comparisons) == 6 * min(one.uncorrected_p for one in found.comparisons)
    assert pair.interval == pytest.approx(
        tuple(stats.ttest_rel(RIGHT[0] * 1.0, RIGHT[3] * 1.0).confidence_interval()), abs=0.01
    )
    covariance = np.cov(RIGHT.T)
    assert found.reliability.kr20 == pytest.approx(40 / 39 * (1 - covariance.trace() / covariance.sum()))
    for at, one in enumerate(found.items):
        own, rest = RIGHT[:, at] * 1.0, RIGHT.sum(axis=1) - RIGHT[:, at]
        assert one.difficulty == own.mean()
        assert one.discrimination == (pytest.approx(stats.pearsonr(own, rest)[0]) if own.std() else None)
    assert len(found.reliability.all_right) == RIGHT.all(axis=0).sum()


def test_translations_are_one_observation():
    english = rows(40, language="en")
    russian = [{**row, "language": "ru", "question": f"Что {row['question']}"} for row in english]
    answers = [{**one, "language": language} for language in ("en", "ru") for one in responses(RIGHT[:1], english)]
    alone, both = (audit.score(items, responses=answers).scores[0] for items in (english, english + russian))
    assert (both.items, both.interval) == (80, pytest.approx(alone.interval))


def test_the_ranking_without_flagged_items():
    records = rows(20)
    for row in records[:6]:
        row["choices"][row["answer"] - 2] = row["choices"][row["answer"] - 1]
    right = [[True] * 14 + [False] * 6, [False] * 10 + [True] * 10]
    found = audit.score(records, responses=responses(right, records)).without_flagged
    assert (found.flagged, found.ranking, found.ranking_changes) == (6, ["m1", "m0"], True)


def test_short_answers_are_scored_apart():
    records = [*rows(4), *({"id": f"s{at}", "question": f"Where is {at}?", "answer": "근정전"} for at in range(4))]
    said = [
        {"model": "m0", "item_id": f"s{at}", "choice": text}
        for at, text in enumerate([" 「근정전」", "근정전.", "경회루", ""])
    ]
    found = audit.score(audit.load(records[:4], records[4:]), responses=[*responses([[True] * 4], records[:4]), *said])
    assert (wholes(found), wholes(found, "open")) == ({"m0": 1}, {"m0": 0.5})


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"choice": "1"}, "name no option"), ({"item_id": "other"}, "match no item")],
)
def test_responses_that_cannot_be_used_never_give_a_quiet_score(change, cause, tmp_path):
    table = write(tmp_path / "r.csv", [one | change for one in responses()])
    done = command("score", write(tmp_path / "test.jsonl", RECORDS), "--responses", table)
    assert done.exit_code == 2 and cause in done.output


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_a_table_of_a_model_scores_as_the_model_did(suffix, tmp_path):
    source, table = write(tmp_path / "test.jsonl", RECORDS), tmp_path / f"answers.{suffix}"
    replies = {RECORDS[0]["question"]: "I cannot say.", RECORDS[1]["question"]: "=1+1"}

    def script(prompt, *_):
        return next((reply for question, reply in replies.items() if question in prompt), None) or player(RECORDS)(
            prompt
        )

    with model_server(script) as (url, _):
        for name in ("one", "two"):
            done = command(
                "score", source, "--model", f"openai:{name}", "--base-url", url, "--out", table, "--format", "json"
            )
    asked = json.loads(done.stdout)
    assert asked["scores"][0]["accuracy"] == 0.95
    assert [asked["calls"][0][name] for name in ("answer", "refusal", "unparsed", "failure")] == [38, 1, 1, 0]
    reordered = [{**row, "choices": row["choices"][::-1], "answer": 3 - row["answer"]} for row in RECORDS]
    assert wholes(audit.score(reordered, responses=table)) == {"openai:one": 0.95, "openai:two": 0.95}
    assert command("score", source, "--model", "openai:x", "--base-url", url, "--out", source).exit_code == 2


def test_failures_are_left_out_and_fail_the_run():
    model = Scripted(
        lambda prompt: Reply(error="down") if RECORDS[0]["question"] in prompt else player(RECORDS)(prompt)
    )
    found = audit.score(RECORDS, models=model)
    assert (found.exit_code, found.scores[0].accuracy, found.scores[0].items) == (
        2,
        1,
        39,
    ) and "down" in found.obstacles[0]


def test_a_key_that_always_comes_first_is_not_shown_first():
    records = [
        {"question": row["question"], "correct_answer": row["choices"][0], "distractors": row["choices"][1:]}
        for row in rows(80)
    ]
    assert audit.score(records, models=Scripted(lambda _: "A")).scores[0].accuracy < 0.45


def test_few_shot_examples_come_from_dev_and_are_of_the_items_kind():
    found = audit.score("sample:heritage", models=(model := Scripted(lambda _: "A")), shots=2)
    assert len(found.items) == len(model.prompts) == 84
    assert all(prompt.text.count("정답:") == 3 for prompt in model.prompts)
    assert sum(prompt.text.count("\nA. ") == 0 for prompt in model.prompts) == 12


def test_the_card_takes_the_report(tmp_path):
    source = write(tmp_path / "data" / "test.jsonl", RECORDS).parent
    audit.score(source, models=Scripted(player(RECORDS)), reports=[tmp_path / "s.json", tmp_path / "s.html"])
    audit.card(source, write=True, from_reports=tmp_path / "s.json")
    assert (
        "| `score` on choice items | 100.0% (91.2% to 100.0%); subsets 100.0% to 100.0% | 40 | scripted, reply, 0-shot"
        in audit.card(source).text
    )
    assert "<svg" in (tmp_path / "s.html").read_text()
    assert "other data" in command("card", "sample:heritage", "--from", tmp_path / "s.json").stderr


def log_of(scores, **metrics):
    doc = {"question": "Which?", "choices": ["ox", "a much longer option", "elm"], "answer": 1}
    texts = [f" {text}" for text in doc["choices"]] * (len(scores) // 3)
    arguments = {f"gen_args_{at}": {"arg_0": "Q", "arg_1": text} for at, text in enumerate(texts)}
    return doc, [
        {"doc": doc, "arguments": arguments, "filtered_resps": [[str(one), "False"] for one in scores], **metrics}
    ]


@pytest.mark.parametrize(
    ("scores", "metrics", "metric", "accuracy"),
    [
        ([-3, -9, -8], {"acc_norm": 1}, None, 1),
        ([-3, -9, -8], {"acc": 0, "acc_norm": 1}, None, 0),
        ([-3, -9, -8], {"acc": 0, "acc_norm": 1}, "acc_norm", 1),
        ([-5, -3, -8, -1, -2, -3], {"acc": 1, "acc_mutual_info": 1}, None, 1),
        ([-3, -9, -8, -1, -30, -3], {"acc_mutual_info": 1}, None, 1),
    ],
)
def test_logs_are_read_by_their_metric(scores, metrics, metric, accuracy, tmp_path):
    doc, samples = log_of(scores, **metrics)
    write(tmp_path / "m" / "samples_task_2026.jsonl", samples)
    assert wholes(audit.score([doc], responses=tmp_path, metric=metric)) == {"m": accuracy}


def test_two_runs_of_one_model_are_not_averaged(tmp_path):
    for day, scores in enumerate(([-1, -2, -3], [-2, -1, -3])):
        doc, samples = log_of(scores, acc=day)
        write(tmp_path / "m" / f"samples_task_{day}.jsonl", samples)
    assert list(wholes(audit.score([doc], responses=tmp_path)).values()) == [0, 1]


def test_it_agrees_with_the_harness_on_a_real_run(tmp_path, tiny_model):
    audit.export("sample:heritage", tmp_path / "hub")
    arguments = (
        "--model",
        "hf",
        "--model_args",
        f"pretrained={tiny_model},dtype=float32",
        "--device",
        "cpu",
        "--limit",
        4,
    )
    tasks = ("--include_path", tmp_path / "hub" / "lm_eval", "--tasks", "heritage_ko", "--gen_kwargs", "max_gen_toks=4")
    logs = ("--log_samples", "--output_path", tmp_path / "logs")
    run(
        Path(sys.executable).with_name("lm_eval"),
        *arguments,
        *tasks,
        *logs,
        env=os.environ | {"HF_DATASETS_CACHE": str(tmp_path / "c")},
    )
    theirs = json.loads(next((tmp_path / "logs").glob("*/results_*.json")).read_text())["results"]
    for metric in ("acc", "acc_norm"):
        scores = audit.score("sample:heritage", responses=tmp_path / "logs", metric=metric).scores
        assert len(scores) == 9
        for one in scores:
            task = "_".join(filter(None, ["heritage_ko", one.subset if one.kind == "choice" else "short_answer"]))
            assert one.accuracy == pytest.approx(
                theirs[task][f"{metric if one.kind == 'choice' else 'exact_match'},none"]
            )


@needs_data
def test_it_agrees_with_a_count_of_fourteen_real_models():
    path = DATA / "mmlu_responses" / "all.csv"
    with path.open(encoding="utf-8", newline="") as stream:
        records = list(csv.DictReader(stream))
    models = sorted(list(records[0])[4:18])
    right = np.array([[row[model] == "ABCD"[int(row["groundtruth_answer"])] for row in records] for model in models])
    found = audit.score(path, responses=path)
    assert list(wholes(found)) == models and list(wholes(found).values()) == pytest.approx(
        right.mean(axis=1), abs=1e-12
    )
    kr20 = 5700 / 5699 * (1 - right.var(axis=0).sum() / right.sum(axis=1).var())
    assert found.reliability.kr20 == pytest.approx(kr20, abs=1e-9)
