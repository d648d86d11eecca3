import hashlib
import json
import os
import re
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

import audit
from audit._jobs.export import columns
from audit._jobs.export.templates import tasks
from tests.generated import SIZES, heritage_files
from tests.helpers import DATA, command, item, needs_data, rows, write
from tests.installed import Installation, run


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
    assert (row["answer"], row["question_topic"], row["tags"], row["more"]) == (1, "x", ["a"], {"k": 1})


def test_a_row_that_reads_back_otherwise_stops_the_export(tmp_path, monkeypatch):
    honest = columns.standard_rows
    monkeypatch.setattr(columns, "standard_rows", lambda items: [{**row, "answer": 0} for row in honest(items)])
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


def test_the_real_harness_runs_the_exported_sample(tmp_path, tiny_model):
    assert command("export", "sample:heritage", "--out", tmp_path / "first").exit_code == 0
    out = (tmp_path / "first").rename(tmp_path / "moved")
    # One subset is cut to one item, so that a weighted mean differs from a plain one.
    small = out / "conservation" / "test.parquet"
    pq.write_table(pq.read_table(small).slice(0, 1), small)
    done = subprocess.run(
        [sys.executable, "-c", HARNESS, out / "lm_eval", tiny_model], capture_output=True, text=True, cwd=tmp_path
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


@pytest.fixture(scope="module")
def old_harness(tmp_path_factory):
    """lm-eval 0.4.8, which heritage-ko-bench's card pins, with the libraries of its day."""
    requirements = ("lm_eval==0.4.8", "transformers<5", "datasets==3.6.0")
    return Installation(tmp_path_factory.mktemp("harness"), *requirements, beside=sys.prefix).bin / "python"


DUMMY_RUN = """
import json, sys
import lm_eval
from lm_eval.tasks import TaskManager
manager = TaskManager(include_path=sys.argv[1], include_defaults=False)
found = lm_eval.simple_evaluate("dummy", tasks=["data", "data_gen"], task_manager=manager, bootstrap_iters=0)
prompts = {name: [sample["arguments"][0][0] for sample in samples] for name, samples in found["samples"].items()}
print(json.dumps({"versions": found["versions"], "prompts": prompts}))
"""


@pytest.mark.parametrize("harness", ["current", "0.4.8"])
def test_both_harness_versions_run_every_task(harness, tmp_path, request):
    for seed, (name, size) in enumerate({"code": 4, "code_gen": 4, "gen": 4, "wide": 30}.items()):
        write(tmp_path / "data" / name / "test.jsonl", rows(4, seed=seed, size=size))
    pictures(tmp_path / "data" / "shown" / "test.parquet")
    assert command("export", tmp_path / "data", "--out", tmp_path / "hub [1]", "--version", "1.10").exit_code == 0
    python = sys.executable if harness == "current" else request.getfixturevalue("old_harness")
    settings = os.environ | {"HF_HOME": str(tmp_path / "hf"), "HF_HUB_OFFLINE": "1"}
    out = (tmp_path / "hub [1]").rename(tmp_path / "moved")
    found = json.loads(run(python, "-c", DUMMY_RUN, out / "lm_eval", cwd=tmp_path, env=settings).splitlines()[-1])
    assert len(found["prompts"]) == 10 and set(found["versions"].values()) == {"1.10"}
    assert f"30. {rows(4, seed=3, size=30)[0]['choices'][29]}" in found["prompts"]["data_wide_gen"][0]


def test_options_past_z_are_numbered():
    doc = item(choices=map(str, range(30)), answer=29)
    assert tasks.key_letter(doc) == "30"
    assert [
        tasks.score_letter(doc, [reply])["exact_match"] for reply in ("30", "The answer is 30.", "3", "30 or 2")
    ] == [1, 1, 0, 0]


def pictures(path):
    from datasets import ClassLabel, Dataset, Image

    records = [
        {**row, "image": {"bytes": PIXEL, "path": f"{at}.gif"}, "level": at % 2}
        for at, row in enumerate(rows(8, seed=9))
    ]
    table = (
        Dataset.from_list(records).cast_column("image", Image()).cast_column("answer", ClassLabel(names=list("ABCD")))
    )
    path.parent.mkdir(parents=True)
    table.cast_column("level", ClassLabel(names=["no", "yes"])).to_parquet(path)
    return path


PIXEL = (
    b"GIF89a\x01\x00\x01\x00\x80\x00\x00\xff\xff\xff\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"
)


def loaded(folder, *config):
    from datasets import load_dataset

    return load_dataset(str(folder), *config, split="test", cache_dir=str(folder.parent / "cache"))


def test_pictures_and_class_names_load_as_they_did(tmp_path):
    audit.export(pictures(tmp_path / "in" / "test.parquet"), tmp_path / "out")
    table = loaded(tmp_path / "out")
    assert table[0]["image"].size == (1, 1)
    assert (table.features["answer"].names, table.features["level"].names) == (list("ABCD"), ["no", "yes"])


CARD = """---
license: other
license_link: terms/use.md
configs:
- {config_name: art, data_files: [{split: test, path: art.jsonl}]}
- {config_name: fine-wine, default: true, data_files: [{split: test, path: wine.jsonl}]}
dataset_info:
- config_name: fine-wine
  features:
  - {name: level, dtype: {class_label: {names: [easy, hard]}}}
---
![Chart](docs/my%20chart.png "title") <img src="docs/logo.svg"> [raw](art.jsonl#L1) [web](https://example.org/a) [top](#top)
[key](.env) [up](../secret.txt) [gone](gone.md) [linked](linked.txt)
"""


def test_the_default_config_the_cards_classes_and_named_files_come_along(tmp_path):
    source = write(tmp_path / "in" / "README.md", CARD).parent
    write(source / "art.jsonl", rows(8, image="img/a.png"))
    write(source / "wine.jsonl", rows(8, seed=1, level="hard"))
    along = ["docs/my chart.png", "docs/logo.svg", "terms/use.md", "img/a.png"]
    for name in (*along, ".env", "../secret.txt"):
        write(source / name, name)
    (source / "linked.txt").symlink_to(tmp_path / "secret.txt")
    result, out = audit.export(source, tmp_path / "out"), tmp_path / "out"
    assert [(out / name).read_text() for name in along] == along and (out / "art.jsonl").exists()
    assert ".env, ../secret.txt, gone.md, linked.txt" in result.notices[0]
    assert not (out / ".env").exists() and not (out / "linked.txt").exists()
    assert loaded(out).features["level"].int2str(loaded(out)[0]["level"]) == "hard"
    assert audit.run(out, fail_on="warning").ok


def test_what_an_options_record_holds_besides_is_kept(tmp_path):
    records = [{**row, "choices": [{"text": text, "why": text.upper()} for text in row["choices"]]} for row in rows(4)]
    audit.export(write(tmp_path / "a.jsonl", records), tmp_path / "out")
    assert loaded(tmp_path / "out")[1]["source_choices"] == records[1]["choices"]


def test_export_and_card_honour_a_baseline(tmp_path):
    baseline = tmp_path / "benchlint-baseline.json"
    audit.run("sample:heritage-draft", write_baseline=baseline)
    assert command("export", "sample:heritage-draft", "--out", tmp_path / "out", "--baseline", baseline).exit_code == 0
    for card in (
        command("card", "sample:heritage-draft", "--baseline", baseline).stdout,
        (tmp_path / "out" / "README.md").read_text(),
    ):
        assert re.search(r"Audit: passed \(.*waived\)", card)


def test_answer_offsets_are_kept(tmp_path):
    records = [
        {"context": f"It is oak {at}.", "question": "Which?", "answers": {"text": ["oak"], "answer_start": [6]}}
        for at in range(4)
    ]
    audit.export(write(tmp_path / "a.jsonl", records), tmp_path / "out")
    assert loaded(tmp_path / "out")[0]["answers"] == records[0]["answers"]
