import json
import os
import subprocess
import sys

import datasets
import pytest

import audit
import gyroval
import heritage_ko_bench
from tests.generated import SIZES, gyroval_rows, heritage_files, one_language
from tests.helpers import command, item, named, read_jsonl, severities, write
from tests.installed import Installation
from tests.servers import free_port, hub

SMALL = dict.fromkeys(SIZES, 8)


@pytest.fixture(autouse=True)
def _own_datasets_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / ".datasets")


@pytest.fixture(scope="module", params=["current", "3.6"])
def python(request, tmp_path_factory):
    """Loading scripts run on datasets 3.6 only, so the wheel is also installed beside that version."""
    if request.param == "current":
        return sys.executable
    wheel = request.getfixturevalue("wheel")
    return (
        Installation(tmp_path_factory.mktemp("datasets3"), wheel, "datasets==3.6.0", beside=sys.prefix).bin / "python"
    )


def run_script(python, script, folder, **environment):
    """Run user code in a process of its own, since the Hub client reads its settings on import."""
    settings = {
        "HF_HOME": str(folder / "hf"),
        "HF_HUB_ETAG_TIMEOUT": "5",
        "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}",
    }
    done = subprocess.run(
        [python, "-c", script],
        cwd=folder,
        env={**os.environ, **settings, **environment},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


ROUTES = """
import json, os, datasets, gyroval, heritage_ko_bench
def rows(loaded):
    return {str(split): list(part) for split, part in loaded.items()}
found = {}
for module, folder, names in ((heritage_ko_bench, "heritage", ["excavation", "short_answer", "all_mcq"]), (gyroval, "gyro", ["en", "ru", "paired"])):
    for name in names:
        routes = [module.load(name, data_dir=folder), module.load(name, data_dir=folder, streaming=True)]
        routes.append(datasets.load_dataset(os.path.abspath(folder + "-export"), name))
        if datasets.__version__ < "4":
            routes.append(datasets.load_dataset(module.__file__, name, data_dir=folder, trust_remote_code=True))
        found[name] = [rows(route) for route in routes]
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def real_sizes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("routes")
    expected = heritage_files(folder / "heritage")
    write(folder / "gyro" / "instrument.csv", gyroval_rows())
    assert command("export", folder / "heritage", "--out", folder / "heritage-export").exit_code == 0
    assert command("export", folder / "gyro", "--out", folder / "gyro-export", "--force").exit_code == 0
    return folder, expected


def test_every_route_gives_the_same_rows(python, real_sizes):
    routes = 3 if python == sys.executable else 4
    folder, expected = real_sizes
    found = run_script(python, ROUTES, folder)
    for name, results in found.items():
        assert results == [results[0]] * routes, name
    assert all(found[name][0] == expected[name] for name in ("excavation", "short_answer"))
    assert {split: len(rows) for split, rows in found["all_mcq"][0].items()} == {"test": 1287, "dev": 30}
    assert [len(found[name][0]["test"]) for name in ("en", "ru", "paired")] == [225] * 3
    assert (
        found["paired"][0]["test"][3]["option_1_ru"]
        == gyroval_rows()[3]["option_1_ru"]
        == found["ru"][0]["test"][3]["option_1"]
    )


def test_features_licence_and_citation():
    loaded = heritage_ko_bench.load("architecture", split="dev", data_dir="sample:heritage")
    assert issubclass(heritage_ko_bench.HeritageKoBench, datasets.GeneratorBasedBuilder)
    assert loaded.column_names == ["question", "choices", "answer", "category", "source_doc_id"]
    assert (loaded.features["answer"].dtype, loaded.info.license) == ("int64", "CC BY 4.0")
    assert "heritage_ko_bench_2026" in loaded.info.citation


def test_one_error_lists_every_bad_row(tmp_path):
    good = heritage_files(tmp_path, SMALL)["excavation"]["test"]
    faults = [
        {"answer": 4},
        {"answer": "1"},
        {"choices": ["가", "나", "다"]},
        {"choices": [1, 2, 3, 4]},
        {"category": "art"},
        {"source_doc_id": None},
    ]
    write(tmp_path / "excavation" / "test.jsonl", good + [{**good[0], **fault} for fault in faults])
    with pytest.raises(audit.AuditError) as caught:
        heritage_ko_bench.load("all_mcq", data_dir=tmp_path, streaming=True)
    assert all(f"excavation/test.jsonl:{line}: " in str(caught.value) for line in range(9, 15))
    assert "answer is 4, but 4 choices allow 0 to 3" in str(caught.value)
    assert len(heritage_ko_bench.load("architecture", split="test", data_dir=tmp_path)) == 8
    write(tmp_path / "excavation" / "test.jsonl", [{**good[0], "category": "art"}] * 500)
    with pytest.raises(audit.AuditError, match="and 475 more"):
        heritage_ko_bench.load("excavation", data_dir=tmp_path)


def test_an_edit_is_never_served_stale(tmp_path):
    for seed in (0, 1):
        expected = heritage_files(tmp_path / "source", SMALL, seed)["excavation"]["test"]
        assert command("export", tmp_path / "source", "--out", tmp_path / "out").exit_code == 0
        assert heritage_ko_bench.load("excavation", split="test", data_dir=tmp_path / "source").to_list() == expected
        assert heritage_ko_bench.load("excavation", split="test", data_dir=tmp_path / "out").to_list() == expected
        assert datasets.load_dataset(str(tmp_path / "out"), "excavation", split="test").to_list() == expected


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: heritage_ko_bench.load("architectur"), "Did you mean 'architecture'"),
        (lambda: heritage_ko_bench.load("excavation", split="train", data_dir="sample:heritage"), "no split 'train'"),
        (lambda: heritage_ko_bench.load("excavation", data_dir="nowhere"), "does not exist"),
        (lambda: heritage_ko_bench.load("excavation", data_dir="sample:gyroval"), "the file is missing"),
        (lambda: gyroval.load("en"), "needs a location"),
        (lambda: gyroval.load("en", data_dir="sample:gyroval", columns={"facet": "nothing"}), "no file has"),
        (lambda: gyroval.load("en", data_dir="sample:gyroval", columns={"facit": "facet"}), "Did you mean 'facet'"),
    ],
)
def test_clear_errors(call, said):
    with pytest.raises(audit.AuditError, match=said):
        call()


def test_gyroval_prefers_the_two_language_table_and_never_doubles(tmp_path, caplog):
    records = gyroval_rows()
    for name, language in (("english.jsonl", "en"), ("russian.xlsx", "ru"), ("english_temperature.csv", "en")):
        write(tmp_path / name, one_language(records, language))
    write(tmp_path / "codebook.csv", [{"term": "facet", "meaning": "a part of an axis"}])
    apart = gyroval.load("paired", split="test", data_dir=tmp_path)
    assert "english.jsonl" in caplog.text.partition("passed over")[0]
    write(tmp_path / "both.parquet", records)
    together = gyroval.load("paired", split="test", data_dir=tmp_path)
    assert (len(together), together.to_list()) == (225, apart.to_list())
    assert together.info.description.endswith("both.parquet.")
    assert [
        len(gyroval.load(name, split="test", data_dir=tmp_path, drop_duplicates=True))
        for name in ("en", "ru", "paired")
    ] == [224] * 3


def test_gyroval_files_without_ids_pair_by_row(tmp_path):
    records = [{name: value for name, value in record.items() if name != "id"} for record in gyroval_rows()]
    for language in ("en", "ru"):
        write(tmp_path / f"{language}.csv", one_language(records, language))
    assert gyroval.load("paired", split="test", data_dir=tmp_path)[224]["question_ru"] == records[224]["scenario_ru"]
    write(tmp_path / "ru.csv", one_language(records, "ru")[1:])
    with pytest.raises(audit.AuditError, match="facet is"):
        gyroval.load("paired", data_dir=tmp_path)


def test_gyroval_columns_and_bad_rows(tmp_path):
    names = {"facet": "sub value", "scenario": "tale", "scenario_ru": "tale_ru", "option_1_ru": "pervyi"}
    records = [{names.get(name, name): value for name, value in record.items()} for record in gyroval_rows()]
    columns = {"facet": "sub value", "question": "tale", "option_1_ru": "pervyi"}
    path = write(tmp_path / "a.csv", records)
    with pytest.raises(audit.AuditError, match="columns="):
        gyroval.load("en", data_dir=path)
    row = gyroval.load("ru", split="test", data_dir=path, columns=columns)[0]
    assert (row["facet"], row["question"], row["option_1"]) == ("facet 0", records[0]["tale_ru"], records[0]["pervyi"])
    records[2]["tale_ru"] = ""
    with pytest.raises(audit.AuditError, match=r"a\.csv:4: vignette v2 has no ru text"):
        gyroval.load("ru", data_dir=write(path, records), columns=columns)


HUB = """
import json, audit, heritage_ko_bench
def attempt(**arguments):
    try:
        return heritage_ko_bench.load("excavation", split="test", **arguments)[0]["question"]
    except audit.AuditError as error:
        return str(error)
"""


def test_the_hub(python, tmp_path):
    old, new = (
        heritage_files(tmp_path / name, SMALL, seed)["excavation"]["test"][0]["question"]
        for seed, name in enumerate(("old", "new"))
    )
    versions = {"main": tmp_path / "new", "v1": tmp_path / "old"}
    calls = """print(json.dumps([attempt(), attempt(revision="v1"), attempt(revision="v9"), attempt(repo_id="no/where"), attempt(repo_id="gated/set"),
        audit.load("hf://datasets/PoSTMEDIA/heritage-ko-bench@v1/excavation/test.jsonl").items[0].question,
        str(audit.load("hf://datasets/PoSTMEDIA/heritage-ko-bench").items[0].location)]))"""
    with hub({"PoSTMEDIA/heritage-ko-bench": versions, "gated/set": versions}) as address:
        latest, pinned, no_revision, missing, gated, audited, place = run_script(
            python, HUB + calls, tmp_path, HF_ENDPOINT=address
        )
    assert (latest, pinned, audited) == (new, old, old)
    assert place == "hf://datasets/PoSTMEDIA/heritage-ko-bench/architecture/test.jsonl:1"
    assert "no revision 'v9'" in no_revision
    assert "was not found" in missing
    assert "is gated" in gated
    cached, unreachable = run_script(
        python, HUB + 'print(json.dumps([attempt(), attempt(repo_id="never/seen")]))', tmp_path
    )
    assert cached == new
    assert "could not be reached" in unreachable


def test_heritage_profile(tmp_path):
    heritage_files(tmp_path)
    assert audit.run(tmp_path, profile="heritage-ko-bench").ok
    assert audit.run("sample:heritage", profile="heritage-ko-bench", fail_on="warning").ok
    path = tmp_path / "excavation" / "test.jsonl"
    records = read_jsonl(path)
    records[1]["question"], records[2]["category"], records[5]["answer"] = "In English?", "art", 0
    del records[3]["source_doc_id"]
    report = audit.run(write(path, records).parent.parent, profile="heritage-ko-bench")
    assert sorted(str(finding.locations[0]) for finding in report["unmet-expectation"].findings) == [
        f"{path}:{line}" for line in (2, 3, 4)
    ]
    assert [finding.subset for finding in report["position-imbalance"].findings] == ["excavation"]


def test_gyroval_profile(tmp_path):
    records = gyroval_rows()[:224]
    write(tmp_path / "english.csv", one_language(records, "en"))
    report = audit.run(write(tmp_path / "both.csv", records).parent, profile="gyroval")
    assert report.ok
    assert (len(report.benchmark), report["incomplete-design"].metrics["filled"]) == (448, 224)
    assert severities(report["length-cue"]) == severities(report["hedging-cue"]) == ["warning"]
    assert not audit.run(write(tmp_path / "both.csv", records[1:]), profile="gyroval").ok


def test_a_users_expectations(tmp_path, profile):
    records = [item(id="a", level="2"), item("Q2?", "abc", id="b", level="11"), item("Q3?", id="c", level="high")]
    suite = {
        "expectations": [
            {
                "type": "expect_column_value_lengths_to_equal",
                "kwargs": {"column": "choices", "value": 4},
                "severity": "warning",
            }
        ]
    }
    write(tmp_path / "profiles" / "suite.json", suite)
    text = '[[expectations]]\nsuite = "suite.json"\n[[expectations]]\ntype = "expect_column_values_to_be_between"\ncolumn = "level"\nmax_value = 5\n'
    found = audit.run(records, profile=profile(text))["unmet-expectation"]
    assert (named(found, "warning"), named(found, "error")) == ({"b"}, {"b", "c"})
    for entry, code in (
        ('type = "expect_nonsense"', 2),
        ('type = "expect_table_row_count_to_equal"\nvalue = 9', 1),
        ('type = "expect_column_values_to_be_unique"\ncolumn = "no"', 1),
    ):
        assert audit.run(records, profile=profile(f"[[expectations]]\n{entry}")).exit_code == code


def test_gyroval_shards_that_ask_one_question_are_no_copies(tmp_path):
    records = [{**row, "question": "What now?"} for row in one_language(gyroval_rows(), "en")]
    write(tmp_path / "first.csv", records[:100])
    write(tmp_path / "second.csv", records[100:])
    assert len(gyroval.load("en", split="test", data_dir=tmp_path)) == 225


def test_gyroval_serves_no_english_option_as_russian(tmp_path):
    records = [{name.replace("option_2_ru", "ru2"): text for name, text in row.items()} for row in gyroval_rows()]
    path = write(tmp_path / "all.csv", records)
    with pytest.raises(audit.AuditError, match="option_2_ru"):
        gyroval.load("ru", data_dir=path)
    loaded = gyroval.load("ru", split="test", data_dir=path, columns={"option_2_ru": "ru2"})
    assert loaded[0]["option_2"] == records[0]["ru2"]


def test_gyroval_translation_without_labels_takes_its_sources(tmp_path):
    records, kept = gyroval_rows(), ("id", "scenario", "option_1", "option_2")
    write(tmp_path / "en.csv", one_language(records, "en"))
    write(tmp_path / "ru.csv", [{name: row[name] for name in kept} for row in one_language(records, "ru")])
    assert list(gyroval.load("ru", split="test", data_dir=tmp_path)["facet"]) == [row["facet"] for row in records]
