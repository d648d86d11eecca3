"""benchlint in a maintainer's repository."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import audit
from audit._samples import SAMPLES
from tests.helpers import ROOT, command, read_jsonl, rows, write
from tests.installed import commit_all, run


@pytest.fixture
def repository(tmp_path, monkeypatch):
    folder = tmp_path / "bench"
    write(folder / "data" / "test.jsonl", [{"ask": row.pop("question"), "junk": "a b?", **row} for row in rows(8)])
    write(folder / "benchlint.toml", '[columns]\nquestion = "ask"\n')
    commit_all(folder)
    run("git", "tag", "v1", cwd=folder)
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize("source", ["git:v1", "git:v1:data", "git:HEAD:data/test.jsonl", "git:v1:data/*.jsonl"])
def test_a_revision_is_read_with_its_own_profile_and_the_work_tree_stays(repository, source):
    write(repository / "data" / "test.jsonl", rows(4, seed=1))
    (repository / "benchlint.toml").unlink()
    state = run("git", "status", "--porcelain")
    benchmark = audit.load(source)
    assert [one.question for one in benchmark] == [row["question"] for row in rows(8)]
    assert benchmark.items[0].location.file.startswith("git:") and run("git", "status", "--porcelain") == state


def test_without_a_path_the_working_folder_is_meant(repository, monkeypatch):
    write(repository / "other" / "test.jsonl", [{"ask": row.pop("question"), **row} for row in rows(4, seed=2)])
    commit_all(repository)
    monkeypatch.chdir(repository / "other")
    assert [len(audit.load(source)) for source in ("git:HEAD", "git:HEAD:data", "git:HEAD:../data")] == [4, 8, 8]
    assert not audit.diff("git:HEAD", ".").changes


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("git:v9", "no revision 'v9'"),
        ("git:--help", "no revision"),
        ("git:v1:gone", "gone"),
        ("git:v1:../x", "outside"),
        ("git:", "REVISION"),
    ],
)
def test_bad_revisions(repository, source, cause):
    done = command("check", source)
    assert done.exit_code == 2 and cause in done.stderr


def test_an_export_is_named_as_the_work_trees_would_be(repository, tmp_path):
    assert audit.export("git:v1", tmp_path / "hub").manifest.group == "bench"


def test_outside_a_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "not a git repository" in command("check", "git:v1").stderr


def test_large_files_come_from_the_local_lfs_store(repository):
    content = (repository / "data" / "test.jsonl").read_bytes()
    name = hashlib.sha256(content).hexdigest()
    write(
        repository / "data" / "test.jsonl", f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize 1\n"
    )
    commit_all(repository)
    assert "LFS" in command("check", "git:HEAD").stderr
    write(repository / ".git" / "lfs" / "objects" / name[:2] / name[2:4] / name, content)
    assert len(audit.load("git:HEAD")) == 8


def test_a_link_out_of_the_repository_is_not_followed(repository, tmp_path):
    (repository / "data" / "dev.jsonl").symlink_to(write(tmp_path / "outside.jsonl", rows(4, seed=3)))
    commit_all(repository)
    report = audit.run("git:HEAD")
    assert len(report.benchmark) == 8 and not report.ok


def action_step(name, folder, tmp_path, **variables):
    (step,) = [
        one for one in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"] if one.get("name") == name
    ]
    settings = {"RUNNER_TEMP": str(tmp_path), "GITHUB_ACTION_PATH": str(ROOT), "PYTHON": sys.executable}
    outputs = dict.fromkeys(("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT"), str(tmp_path / "said"))
    run("bash", "-eo", "pipefail", "-c", step["run"], cwd=folder, env=os.environ | settings | outputs | variables)
    return (tmp_path / "said").read_text()


def test_the_action_posts_a_diff_from_a_shallow_clone(repository, tmp_path):
    base = run("git", "branch", "--show-current").strip()
    run("git", "switch", "--quiet", "--create", "change")
    write(repository / "data" / "test.jsonl", read_jsonl(repository / "data" / "test.jsonl")[1:])
    commit_all(repository)
    run("git", "clone", "--quiet", "--depth=1", repository.as_uri(), tmp_path / "clone")
    (tmp_path / "benchlint").symlink_to(sys.prefix)
    summary = action_step("Compare", tmp_path / "clone", tmp_path, SOURCE="data", AGAINST=f"origin/{base}", BIN="bin")
    assert "Removed (1)" in summary and rows(8)[0]["question"] in summary


def test_the_action_names_its_installation(tmp_path):
    assert re.fullmatch(r"key=[0-9a-f]{64}\nbin=bin\n", action_step("Name the installation", tmp_path, tmp_path))


LOAD = """
import datasets, json, sys, warnings
warnings.simplefilter("error")
datasets.disable_progress_bars()
print(json.dumps({name: datasets.load_dataset(sys.argv[1], name).num_rows for name in datasets.get_dataset_config_names(sys.argv[1])}))
"""


def test_from_a_tagged_version_to_the_next_release(tmp_path):
    folder = shutil.copytree(SAMPLES / "heritage", tmp_path / "bench")

    def benchlint(line, status=0):
        program = Path(sys.executable).with_name("benchlint")
        done = subprocess.run([program, *line.split()], cwd=folder, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    benchlint("card . --write")
    commit_all(folder)
    run("git", "tag", "v1.0", cwd=folder)

    # An author repeats one item and gives another a new source, and a third's document turns up in a corpus.
    records = read_jsonl(path := folder / "architecture" / "test.jsonl")
    records[1]["source_doc_id"] = "new-report-2026"
    write(path, [*records, records[0]])
    leaked = read_jsonl(folder / "excavation" / "test.jsonl")[0]
    write(tmp_path / "corpus" / "0.jsonl", [{"id": leaked["source_doc_id"], "text": "A crawled copy."}])
    failed = benchlint("check . --corpus ../corpus --report ../first.json", 1)
    assert all(check in failed for check in ("duplicate-item", "source-leak", "data hash"))

    benchlint("fix . --in-place --drop source-leak --from ../first.json")
    notes = benchlint("diff git:v1.0 . --format markdown --fail-on answer-changed")
    assert leaked["question"] in notes and "new-report-2026" in notes
    benchlint("check . --corpus ../corpus --report ../second.json")
    benchlint("card . --write --from ../second.json")
    commit_all(folder)
    run("git", "tag", "v1.1", cwd=folder)

    benchlint("export git:v1.1 --out ../hub --version 1.1")
    benchlint("check ../hub")
    assert (tmp_path / "hub" / "lm_eval" / "_heritage_ko.yaml").exists()
    assert "| `source-leak` | 0 of" in (tmp_path / "hub" / "README.md").read_text()
    settings = os.environ | {"HF_HOME": str(tmp_path / "hf"), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run([sys.executable, "-c", LOAD, tmp_path / "hub"], capture_output=True, text=True, env=settings)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["architecture"] == {"test": 12, "dev": 5}
