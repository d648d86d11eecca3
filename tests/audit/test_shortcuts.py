"""What makes the audit quick must not change what it finds."""

import json
import subprocess
import sys

import pytest

import audit
from audit._profile import load_profile
from checks._measures.promises import expectations
from tests.helpers import item, read_jsonl, rows, write

SCRIPT = """
import os, sys, audit
os.register_at_fork(after_in_parent=lambda: print("forked", file=sys.stderr))
if sys.argv[2:] == ["one core"]:
    os.sched_getaffinity = lambda _: {0}
print(audit.render(audit.run(sys.argv[1]), "json"))
print("great_expectations" in sys.modules, file=sys.stderr)
"""


def audited(*arguments):
    done = subprocess.run([sys.executable, "-c", SCRIPT, *arguments], capture_output=True, text=True, check=True)
    return json.loads(done.stdout), done.stderr.split()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux uses a second process")
def test_two_cores_give_the_report_of_one(tmp_path):
    source = write(tmp_path / "test.jsonl", [*rows(2100), item("In the figure above, which caf\ufffd is it?")])
    (apart, _), (alone, said) = audited(source), audited(source, "one core")
    assert apart == alone and "forked" not in said
    assert {"missing-context", "text-damage"} <= {one["check"] for one in apart["results"] if one["findings"]}


def test_great_expectations_loads_only_for_a_new_doubt(tmp_path):
    contract = '[[expectations]]\ntype = "expect_column_values_to_be_in_set"\ncolumn = "level"\nvalue_set = ["easy"]'
    write(tmp_path / "benchlint.toml", contract)
    path = write(tmp_path / "test.jsonl", rows(8, level="easy"))
    assert audited(path)[1] == ["False"]
    write(path, [*read_jsonl(path), item(level="hard")])
    first, said = audited(path)
    assert first["exit_code"] == 1 and said[-1] == "True"
    write(path, [*rows(8, seed=1, level="easy"), item(level="hard")])
    again, said = audited(path)
    assert again["exit_code"] == 1 and said == ["False"]


def test_what_is_plainly_met_great_expectations_passes_too():
    from checks._measures.promises.great import verdict

    sound = [expectations._row(one) for one in audit.load("sample:heritage") if one.choices][:3]
    for entry in load_profile("heritage-ko-bench").expectations:
        column = next(iter(entry["kwargs"].values()))
        for value in (sound[0][column], None, 7, float("nan"), "other"):
            changed = [sound[0] | {column: value}, *sound[1:]]
            assert not expectations._is_plainly_met(entry, changed) or verdict(entry, changed, []) == ([], None)
    assert expectations._is_plainly_met(entry, sound)
