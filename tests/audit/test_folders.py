"""Every file is read or named, and a folder means what it means to `datasets`."""

import bz2
import gzip
import json
import lzma
import sys
import tarfile
import tomllib
import zipfile
from collections import Counter

import datasets
import pyarrow as pa
import pytest
import yaml

import audit
from tests.helpers import command, read_jsonl, rows, write
from tests.installed import run
from tests.servers import hub

PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}


def lines(records):
    return "".join(json.dumps(row) + "\n" for row in records).encode()


def card(folder, **metadata):
    return write(folder / "README.md", f"---\n{yaml.safe_dump(metadata)}---\n")


def unread(source):
    return sorted(one.file.removeprefix(f"{source}/") for one in audit.load(source).unread_files)


def many_formats(folder):
    for seed, (suffix, pack) in enumerate(PACKERS.items()):
        write(folder / f"s{seed}.jsonl.{suffix}", pack(lines(rows(4, seed=seed))))
    write(folder / "cache-coherence.JSONL", lines(rows(4, seed=5)))
    write(folder / "tabbed.txt", write(folder.parent / "t.tsv", rows(4, seed=6)).read_bytes())
    write(folder / "wings.feather", write(folder.parent / "t.arrow", rows(4, seed=7)).read_bytes())
    write(folder / "macros.xlsm", write(folder.parent / "t.xlsx", rows(4, seed=8)).read_bytes())
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        archive.writestr("music/test.jsonl", lines(rows(4, seed=9)))
        archive.writestr("cover.png", b"")
    with tarfile.open(folder / "old.tar.gz", "w:gz") as archive:
        archive.add(write(folder.parent / "t.jsonl", rows(4, seed=10)), "dance.jsonl")
    for name in ("notes.txt", "figure.png", ".hidden.jsonl", "benchlint-report.json"):
        write(folder / name, "Some words.")
    return [".hidden.jsonl", "benchlint-report.json", "figure.png", "more.zip#cover.png", "notes.txt"]


def test_each_file_is_read_or_named(tmp_path):
    left = many_formats(tmp_path / "data")
    benchmark = audit.load(tmp_path / "data")
    assert (len(benchmark), unread(tmp_path / "data")) == (40, left)
    assert {"music", "dance", "s3", "cache-coherence"} <= {item.subset for item in benchmark}


def test_the_hub_gives_the_same_as_the_folder(tmp_path, monkeypatch):
    left = many_formats(tmp_path / "data")
    with hub({"owner/name": {"main": tmp_path / "data"}}) as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
        program = "from audit._cli import main; main()"
        report = json.loads(run(sys.executable, "-c", program, "check", "hf://datasets/owner/name", "--format", "json"))
    assert report["items"] == 40
    assert sorted(one["file"].removeprefix("hf://datasets/owner/name/") for one in report["unread_files"]) == left


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dev.jsonl.xz", lzma.compress(lines(rows(9)))[:-30]),
        ("dev.zip", b"PK\x03\x04 cut short"),
        ("dev.pkl", b"\x80\x04"),
        ("dev.txt", b"One question on each line?\n"),
        ("more.xml", b"<set>" + b"<question>Why?</question>" * 3 + b"</set>"),
        ("deep.json", json.dumps({"a": {"b": {"c": rows(2)}}}).encode()),
    ],
)
def test_a_data_file_that_cannot_be_read_is_never_a_pass(name, content, tmp_path):
    write(tmp_path / "test.jsonl", rows(8))
    write(tmp_path / name, content)
    assert (audit.run(tmp_path).exit_code, audit.run(tmp_path, select="duplicate-item").exit_code) == (1, 2)
    (finding,) = audit.run(tmp_path)["invalid-record"].findings
    for profile in (
        f'[[waivers]]\nfingerprint = "{finding.fingerprint}"\nreason = "x"',
        f'[reading]\nexclude = ["{name}"]',
    ):
        write(tmp_path / "benchlint.toml", profile)
        assert audit.run(tmp_path, select="duplicate-item").ok and unread(tmp_path) == [name]


@pytest.mark.parametrize("suffix", [*PACKERS, "zip"])
def test_fix_keeps_the_packing(suffix, tmp_path):
    data, path = lines(row | {"answer": 0} for row in rows(40)), tmp_path / "data" / f"test.jsonl.{suffix}"
    write(path, PACKERS.get(suffix, bytes)(data))
    if suffix == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("test.jsonl", data)
    fixed = audit.fix(path.parent, tmp_path / "out")
    assert fixed.report.ok and (fixed.out / path.name).read_bytes()[:2] == path.read_bytes()[:2]


def split(name, path):
    return {"split": name, "path": path}


FOLDERS = {
    "dev": (["train.jsonl", "dev.jsonl", "test.jsonl"], None),
    "eval": (["train.jsonl", "eval.jsonl"], None),
    "digits": (["train1.jsonl", "train2.jsonl", "test1.jsonl"], None),
    "folders": (["train/a.jsonl", "val/a.jsonl"], None),
    "shards": (["data/hard-00000-of-00001.jsonl", "data/easy-00000-of-00001.jsonl"], None),
    "a plain string": (["test.jsonl"], {"data_files": "test.jsonl"}),
    "a star does not descend": (["data/a.jsonl", "data/old/b.jsonl"], {"data_files": [split("test", "data/*")]}),
    "two stars": (["data/a.jsonl", "data/old/b.jsonl"], {"data_files": [split("test", "data/**")]}),
    "a folder alone": (["v2/dev.jsonl", "v2/test.jsonl", "v1/test.jsonl"], {"data_dir": "v2"}),
    "one file in two splits": (
        ["data/a.jsonl", "data/b.jsonl"],
        {"data_files": [split("train", "data/*"), split("test", "data/b.jsonl")]},
    ),
}


@pytest.mark.parametrize("name", FOLDERS)
def test_files_and_sizes_are_those_of_datasets(name, tmp_path):
    folder, (files, config) = tmp_path / "odd name", FOLDERS[name]
    for seed, file in enumerate(files):
        write(folder / file, rows(4 + seed, seed=seed))
    configs = {"configs": [{"config_name": "default", **config}]} if config else {}
    card(folder, license="mit", **configs)
    loaded = datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
    items = audit.load(folder).items
    ours = {frozenset(item.id for item in items if item.split == name) for name in {item.split for item in items}}
    assert ours == {frozenset(part["id"]) for part in loaded.values()}

    card(folder, **configs, dataset_info={"splits": [{"name": name, "num_examples": 99} for name in loaded]})
    written = yaml.safe_load(audit.card(folder, write=True).text.split("---")[1])["dataset_info"]["splits"]
    assert {entry["name"]: entry["num_examples"] for entry in written} == loaded.num_rows


def test_a_file_under_two_splits_is_one_leak(tmp_path):
    write(tmp_path / "all.jsonl", rows(8))
    card(tmp_path, configs=[{"data_files": [split("train", "all.jsonl"), split("test", "all.jsonl")]}])
    (finding,) = (one for one in audit.run(tmp_path).findings if one.severity != "note")
    assert finding.fingerprint.startswith("split-leak") and len(finding.item_ids) == 8


def test_a_config_picks_a_key_of_a_json_file(tmp_path):
    write(tmp_path / "set.json", {"items": rows(8), "drafts": rows(4, seed=1)})
    card(tmp_path, configs=[{"data_files": "set.json", "field": "items"}])
    assert (len(audit.load(tmp_path)), unread(tmp_path)) == (8, ["set.json#drafts"])


def with_umbrella(folder, change=lambda records: records, name="all"):
    subjects = {"art": rows(24), "law": rows(24, seed=1)}
    subjects[name] = change(json.loads(json.dumps([*subjects["art"], *subjects["law"]])))
    for subject, records in subjects.items():
        write(folder / subject / "test.jsonl", records)
    configs = [{"config_name": one, "data_files": [split("test", f"{one}/test.jsonl")]} for one in subjects]
    sizes = [
        {"config_name": one, "splits": [{"name": "test", "num_examples": len(own)}]} for one, own in subjects.items()
    ]
    card(folder, configs=configs, dataset_info=sizes)
    return folder


@pytest.mark.parametrize("name", ["all", "mixed"])
def test_an_umbrella_config_counts_once(name, tmp_path):
    report = audit.run(with_umbrella(tmp_path, name=name))
    assert Counter(item.subset for item in report.benchmark) == {"art": 24, "law": 24}
    assert {finding.severity for finding in report.findings} == {"note"}


def test_an_umbrella_that_is_out_of_step_fails(tmp_path):
    report = audit.run(with_umbrella(tmp_path, lambda records: [records[0] | {"answer": 3}, *records[1:], records[5]]))
    assert [report[check].findings[0].item_ids for check in ("conflicting-answer", "duplicate-item")] == [
        ("q0-0",),
        ("q0-5",),
    ]


def test_fix_keeps_an_umbrella_in_step(tmp_path):
    folder = with_umbrella(tmp_path / "data")
    for path in folder.glob("*/test.jsonl"):
        write(path, [row | {"answer": 0} for row in read_jsonl(path)])
    fixed = audit.fix(folder, tmp_path / "out")
    art, law, whole = (read_jsonl(fixed.out / name / "test.jsonl") for name in ("art", "law", "all"))
    assert fixed.report.ok and whole == art + law


@pytest.fixture
def repository(tmp_path, monkeypatch):
    write(tmp_path / "benchlint.toml", "not a profile, and above the repository")
    (tmp_path / "repository" / ".git").mkdir(parents=True)
    write(tmp_path / "repository" / "data" / "test.jsonl", rows(8))
    monkeypatch.chdir(tmp_path / "repository")
    return tmp_path / "repository"


@pytest.mark.parametrize("source", ["data", "data/test.jsonl", "data/*.jsonl"])
def test_the_profile_is_looked_for_up_to_the_repositorys_root(repository, source):
    assert "no profile" in command("check", source).stdout
    write(repository / "benchlint.toml", "[checks.option-count]\nexpected = 5")
    done = command("check", source)
    assert done.exit_code == 1 and "profile benchlint.toml" in done.stdout
    assert audit.run("sample:heritage").ok


@pytest.mark.parametrize("configs", [{}, {"configs": [{"data_files": [split("test", "data/test*")]}]}])
def test_the_card_at_the_root_is_checked_and_written(repository, configs):
    path = card(repository, **configs, dataset_info={"splits": [{"name": "test", "num_examples": 9}]})
    write(repository / "other" / "test.jsonl", rows(4))
    if not configs:
        (repository / "other" / "test.jsonl").rename(repository / "other" / "rows.jsonl")
    assert (command("check", "data").exit_code, command("check", "other").exit_code) == (1, 0)
    assert command("card", "data", "--write").exit_code == 0
    assert "num_examples: 8" in path.read_text() and not (repository / "data" / "README.md").exists()


def test_one_config_of_a_card_is_judged_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(with_umbrella(tmp_path))
    assert audit.run("art").ok
    write(tmp_path / "art" / "test.jsonl", rows(20))
    assert ["24 rows, but it has 20" in one.message for one in audit.run("art")["card-mismatch"].findings] == [True]


@pytest.mark.parametrize("given", ["heritage-ko-bench", "strict.toml", None])
def test_init_extends_the_profile_in_force(repository, given):
    write(repository / (given if given == "strict.toml" else "benchlint.toml"), "[checks.option-count]\nexpected = 5")
    before = audit.run("data", profile=given, select="option-count").settings["checks"]
    assert command("init", "data", *(["--profile", given] if given else [])).exit_code == 0
    extends = tomllib.loads((repository / "data" / "benchlint.toml").read_text())["extends"]
    assert extends == (given if given == "heritage-ko-bench" else f"../{given or 'benchlint.toml'}")
    assert audit.run("data", select="option-count").settings["checks"] == before


SENTENCES = {
    "pl": "Która rzeka przepływa przez to stare miasto na południu kraju",
    "cs": "Která řeka protéká tímto starým městem na jihu naší země",
    "da": "Hvilken flod løber gennem den gamle by i den sydlige del af landet",
    "hu": "Melyik folyó folyik át ezen a régi városon az ország déli részén",
    "en": "Which river runs through this old town in the south of the country",
    "quy": "Mayqin mayutaq kay ñawpa llaqtanta purin suyupa uray lawninpi",
    "bzd": "Wé̱ di' tso' ká̱ e' a̱ ie' ujché̱ ta̱ i̱ma̱ i kiè se' ditsö̀",
}


def in_language(code):
    return [row | {"question": f"{SENTENCES[code]} {at}?"} for at, row in enumerate(rows(40))]


@pytest.mark.parametrize("code", ["pl", "cs", "da", "hu"])
def test_other_languages_in_latin_letters_are_not_english(code):
    report = audit.run(in_language(code))
    assert ({item.language for item in report.benchmark}, report["hedging-cue"].status) == ({code}, "skipped")


def test_any_iso_code_in_a_path_is_a_language_and_no_subject_is(tmp_path):
    for code in SENTENCES:
        write(tmp_path / "languages" / code / f"test.{code}.jsonl", in_language(code))
    for seed, subject in enumerate(["law", "bio", "cs", "it", "med"]):
        write(tmp_path / "subjects" / f"{subject}.jsonl", rows(8, seed=seed))
    assert {(item.language, item.subset) for item in audit.load(tmp_path / "languages")} == {
        (code, None) for code in SENTENCES
    }
    assert (
        len({(item.language, item.subset) for item in audit.load(tmp_path / "subjects") if item.language == "en"}) == 5
    )
