import hashlib
import json
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

import audit
from audit._jobs.export import configs
from audit._jobs.export.templates import tasks
from tests.generated import SIZES, heritage_files
from tests.helpers import DATA, SMALL_MODEL, command, item, needs_data, rows, write


def test_refuses_errors_unless_forced(tmp_path):
    assert command("export", "sample:heritage-draft", "--out", tmp_path / "out").exit_code == 1
    assert not list(tmp_path.iterdir())
    assert command("export", "sample:heritage-draft", "--out", tmp_path / "out", "--force").exit_code == 0
    assert "Audit: failed" in (tmp_path / "out" / "README.md").read_text()


def test_card_manifest_and_suite(tmp_path, profile):
    heritage_files(tmp_path / "source", dict.fromkeys(SIZES, 8))
    out = tmp_path / "out"
    assert command("export", tmp_path / "source", "--out", out, "--profile", "heritage-ko-bench").exit_code == 0
    card = (out / "README.md").read_text()
    assert "license: cc-by-4.0\n# a comment\nversion: 1.10\n" in card
    assert "Generated prose." in card
    manifest = json.loads((out / "benchlint-manifest.json").read_text())
    assert len(manifest["files"]) > 14
    assert all(
        hashlib.sha256((out / name).read_bytes()).hexdigest() == value for name, value in manifest["files"].items()
    )
    again = audit.run(out, profile=profile(f'[[expectations]]\nsuite = "{out}/benchlint-expectations.json"'))
    assert (again.ok, len(again.benchmark), again["unmet-expectation"].metrics["expectations"]) == (True, 91, 12)
    import great_expectations as gx

    assert len(gx.ExpectationSuite(**json.loads((out / "benchlint-expectations.json").read_text())).expectations) == 12


def test_other_columns_are_kept(tmp_path):
    records = [
        {
            "question": {"stem": row["question"], "topic": "x", "choices": row["choices"]},
            "answerKey": "ABCD"[row["answer"]],
            "tags": ["a"],
            "more": {"k": 1},
        }
        for row in rows(4)
    ]
    assert command("export", write(tmp_path / "a.jsonl", records), "--out", tmp_path / "out").exit_code == 0
    row = pq.read_table(tmp_path / "out" / "default" / "test.parquet").to_pylist()[1]
    assert (row["answer"], row["question_topic"], row["tags"], row["more"]) == (1, "x", ["a"], '{"k": 1}')


def test_a_row_that_reads_back_otherwise_stops_the_export(tmp_path, monkeypatch):
    honest = configs.standard_rows
    monkeypatch.setattr(configs, "standard_rows", lambda items: [{**row, "answer": 0} for row in honest(items)])
    done = command("export", write(tmp_path / "a.jsonl", rows(4)), "--out", tmp_path / "out")
    assert (done.exit_code, [path.name for path in tmp_path.iterdir()]) == (2, ["a.jsonl"])
    assert "a.jsonl:2 does not read back" in done.stderr


def test_a_folder_with_other_files_is_never_replaced(tmp_path):
    assert command("export", "sample:gyroval", "--out", tmp_path).exit_code == 0
    assert audit.run(tmp_path)["polarity-partition"].metrics["counted_slots"] == [32, 32]
    write(tmp_path / "notes.txt", "mine")
    assert command("export", "sample:gyroval", "--out", tmp_path).exit_code == 2
    assert (tmp_path / "notes.txt").exists()


@needs_data
@pytest.mark.parametrize("name", ["click", "truthfulqa", "kmmlu", "cdeval", "xquad"])
def test_real_benchmarks_export(name, tmp_path):
    assert command("export", DATA / name, "--out", tmp_path, "--force").exit_code == 0
    before, after = (
        [(one.question, one.choices, one.keys, one.answers) for one in audit.load(source)]
        for source in (DATA / name, tmp_path)
    )
    assert sorted(before) == sorted(after)


@pytest.mark.parametrize(
    ("key", "reply", "right"),
    [
        ("근정전", " 근정전", 1),
        ("근정전", "「근정전」。", 1),
        ("UNESCO", "unesco.", 1),
        ("1.5m", "15m", 0),
        ("1.5m", "1.5M.", 1),
        ("1500", "1,500", 1),
        ("-3", "3", 0),
        ("?", "", 0),
    ],
)
def test_short_answer_matching(key, reply, right):
    assert tasks.score_short_answer({"answer": key}, [reply]) == {"exact_match": right}


@pytest.mark.parametrize(
    ("reply", "right"),
    [("B", 1), ("정답은 (B)입니다", 1), ("A loom, so the answer is B.", 1), ("B or C", 0), ("A", 0), ("", 0)],
)
def test_letter_matching(reply, right):
    assert tasks.score_letter(item(answer=1), [reply]) == {"exact_match": right}


HARNESS = """
import json, sys
import lm_eval
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager
model, manager = HFLM(sys.argv[2], device="cpu", dtype="float32"), TaskManager(include_path=sys.argv[1], include_defaults=False)
def run(names, shots, limit):
    return lm_eval.simple_evaluate(model, tasks=names, num_fewshot=shots, limit=limit, task_manager=manager, gen_kwargs={"max_gen_toks": 4}, bootstrap_iters=0)
zero, few = run(["heritage_ko"], None, 3), run(["heritage_ko_excavation", "heritage_ko_short_answer", "heritage_ko_excavation_gen"], 2, 1)
prompts = {name: samples[0]["arguments"][0][0] for name, samples in few["samples"].items()}
print(json.dumps({"zero": zero["results"], "few": few["results"], "prompts": prompts}, default=str))
"""


def test_the_real_harness_runs_the_exported_sample(tmp_path):
    assert command("export", "sample:heritage", "--out", tmp_path / "first").exit_code == 0
    out = (tmp_path / "first").rename(tmp_path / "moved")
    # One subset is cut to one item, so that a weighted mean differs from a plain one.
    small = out / "conservation" / "test.parquet"
    pq.write_table(pq.read_table(small).slice(0, 1), small)
    done = subprocess.run(
        [sys.executable, "-c", HARNESS, out / "lm_eval", SMALL_MODEL], capture_output=True, text=True, cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr[-3000:]
    found = json.loads(done.stdout.splitlines()[-1])
    sizes = {f"heritage_ko_{name}": 1 if name == "conservation" else 3 for name in SIZES if name != "short_answer"}
    for metric in ("acc,none", "acc_norm,none"):
        weighted = sum(found["zero"][name][metric] * size for name, size in sizes.items()) / sum(sizes.values())
        assert found["zero"]["heritage_ko"][metric] == pytest.approx(weighted)
        assert weighted != pytest.approx(sum(found["zero"][name][metric] for name in sizes) / len(sizes))
    assert "exact_match,none" in found["zero"]["heritage_ko_short_answer"]
    assert "exact_match,none" in found["few"]["heritage_ko_excavation_gen"]
    dev = pq.read_table(out / "excavation" / "dev.parquet").to_pylist()[0]
    assert f"{dev['question']}\n정답: {dev['choices'][dev['answer']]}" in found["prompts"]["heritage_ko_excavation"]
    assert f"D. {dev['choices'][3]}\n정답: {'ABCD'[dev['answer']]}" in found["prompts"]["heritage_ko_excavation_gen"]
