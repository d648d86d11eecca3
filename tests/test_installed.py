"""Every command and example in the manual, run as a subprocess against an installed package.

The tests stand in for the reader's own data and servers, and for nothing else.
"""

import json
import re
import shutil
import zipfile
from contextlib import ExitStack

import pytest
import yaml

import audit
from audit._samples import SAMPLES
from checks._core import digest
from tests.helpers import DATA, PAGES, ROOT, needs_data, read_jsonl, rows, write
from tests.installed import Installation, outside_environment, run
from tests.servers import dask_cluster, hub, model_server
from tests.sheets import fill
from tests.teacher import CONTROL_KEYS

NOT_RUN = ("make test", "hf upload")
"""The first would run these tests again, and the second needs the real Hub."""
NEEDS_EXTRAS = re.compile(r"pip install|hf:\w|--encoder|--scheduler|lm_eval")
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


def lines_of(page):
    return [line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines()]


@pytest.fixture(scope="module")
def plain(wheel, tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("plain"), wheel)


@pytest.fixture(scope="module")
def with_extras(wheel, plain, tmp_path_factory):
    # The small CPU build of torch, and the harness that the manual's export is run with.
    folder = tmp_path_factory.mktemp("extras")
    return Installation(folder, f"{wheel}[models,cluster]", "torch==2.13.0", "lm_eval[hf]==0.4.13", beside=plain.folder)


@pytest.fixture
def workspace(tmp_path):
    """The files that the manual speaks of."""
    folder = tmp_path / "workspace"
    for name, sample in (("data", "heritage"), ("heritage-ko-bench", "heritage"), ("gyroval", "gyroval")):
        shutil.copytree(SAMPLES / sample, folder / name)
    table = folder / "gyroval" / "vignettes.csv"
    write(table, table.read_text().replace("facet", "sub_value", 1))
    for document in read_jsonl(SAMPLES / "heritage-documents.jsonl"):
        write(folder / "reports" / f"{document['id']}.txt", document["text"])
    write(folder / "train" / "0.jsonl", [{"id": "web-1", "text": "Nothing of the benchmark is here."}])
    return folder


def expected_status(line):
    return int(stated[1]) if (stated := re.search(r"# exits (\d)", line)) else 0


def test_the_wheel_holds_every_tracked_file_of_the_package(clone, wheel):
    tracked = run("git", "ls-files", "audit", "checks", "gyroval.py", "heritage_ko_bench.py", cwd=clone).splitlines()
    packed = [name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name]
    assert sorted(packed) == sorted(tracked)


def sample_drafts(prompt):
    """The sample's own items for a document, each with the sentence that holds its key."""
    return [
        {"question": item.question, "answer": key, "distractors": sorted(set(item.choices) - {key}), "quote": quote}
        for item in SAMPLE
        if DOCUMENTS[item.document] in prompt and (key := item.choices[item.answer])
        for quote in [one for one in DOCUMENTS[item.document].split(". ") if key in one][:1]
    ]


def knowing(prompt, *_):
    """A model that knows the sample's keys, also as a teacher and a judge, and otherwise picks an option by its text."""
    if '{"items":' in prompt:
        return json.dumps({"items": sample_drafts(prompt)})
    if claim := re.search(r"Passage: (.*)\nQuestion: (.*)\nProposed answer: (.*)", prompt):
        return "Yes" if (claim[2], claim[3]) in RIGHT else "No"
    options = {text: mark for mark, text in re.findall(r"^([A-Z])\. (.*)$", prompt, re.MULTILINE)}
    known = [answer for question, answer in RIGHT if question in prompt and answer in options]
    return options[known[0] if known else min(options, key=digest)] if options else "I do not know."


SAMPLE = [item for item in audit.load("sample:heritage") if item.choices]
DOCUMENTS = {row["id"]: row["text"] for row in read_jsonl(SAMPLES / "heritage-documents.jsonl")}
RIGHT = {(item.question, item.choices[item.answer]) for item in SAMPLE} | CONTROL_KEYS


@pytest.mark.parametrize("page", pages_with("sh"))
def test_the_manuals_commands(page, request, clone, workspace, tmp_path):
    lines = [line for line in lines_of(page) if not line.startswith((*NOT_RUN, "make "))]
    extras = any(map(NEEDS_EXTRAS.search, lines))
    installation = request.getfixturevalue("with_extras" if extras else "plain")
    answers = [
        {"model": name, "item_id": item.id, "choice": "ABCD"[item.answer]}
        for item in audit.load("sample:heritage")
        if item.choices
        for name in "xy"
    ]
    write(workspace / "answers.csv", answers)
    with ExitStack() as stack:
        server, _ = stack.enter_context(model_server(knowing))
        hub_address = stack.enter_context(hub({"OWNER/NAME": {"REVISION": workspace}}))
        own = {
            "http://localhost:8000/v1": server,
            "--limit 40": "--limit 1",
        }
        if any("pretrained=NAME" in line for line in lines):
            own["pretrained=NAME"] = f"pretrained={request.getfixturevalue('tiny_model')} --limit 2"
        if any("--scheduler" in line for line in lines):
            own["tcp://HOST:8786"], _ = stack.enter_context(
                dask_cluster(
                    installation.bin / "dask", tmp_path, env=outside_environment() | {"HF_ENDPOINT": hub_address}
                )
            )
        for line in lines:
            typed = line
            if "review merge" in line:
                for sheet in workspace.glob("kim.csv"):
                    fill(sheet, lambda row: "accept")
            for placeholder, value in own.items():
                typed = typed.replace(placeholder, value)
            variables = {"OPENAI_BASE_URL": server} | ({"HF_ENDPOINT": hub_address} if "hf://" in line else {})
            done = installation.shell(typed, clone if line.startswith("pip") else workspace, **variables)
            assert done.returncode == expected_status(line), f"{line}\n{done.stdout}{done.stderr[-3000:]}"
            assert "benchlint failed" not in done.stderr and "crashed" not in done.stdout


@pytest.mark.parametrize("page", pages_with("python"))
def test_the_manuals_python(page, plain, workspace, tmp_path):
    write(workspace / "example.py", "\n".join(blocks(page, "python")))
    with hub({"PoSTMEDIA/heritage-ko-bench": {"main": SAMPLES / "heritage"}}) as address:
        done = plain.shell("python example.py", workspace, HF_ENDPOINT=address, HF_HOME=str(tmp_path / "hf"))
    assert done.returncode == 0, done.stderr[-3000:]


def test_make_run_in_a_fresh_clone(clone, tmp_path):
    run("git", "clone", clone, tmp_path / "fresh")
    (line,) = (line for line in lines_of(PAGES[0]) if line.startswith("make ") and not line.startswith(NOT_RUN))
    assert "\nPASSED  sample:heritage" in run("bash", "-c", line, cwd=tmp_path / "fresh", env=outside_environment())


def test_the_readme_after_installing_from_a_git_url(clone, plain, tmp_path):
    installation = Installation(tmp_path / "environment", f"git+{clone.as_uri()}", beside=plain.folder)
    for line in blocks(PAGES[0], "sh")[1].splitlines():
        assert installation.shell(line, tmp_path).returncode == expected_status(line), line
    assert "FAILED" in (tmp_path / "report.html").read_text()
    printed = installation.shell("benchlint check sample:heritage-draft", tmp_path).stdout.splitlines()
    assert set(blocks(PAGES[0], "text")[0].splitlines()) <= set(printed)


@needs_data
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_a_real_benchmarks_report_opens(plain, tmp_path, browse):
    assert plain.shell(f"benchlint check '{DATA / 'click'}' --report r.html", tmp_path).returncode == 1
    page = browse((tmp_path / "r.html").read_text())
    assert "1,995 items" in page.inner_text("header") and "KIIP" in page.inner_text("#list")


def test_a_scan_on_a_cluster_equals_the_local_one(with_extras, tmp_path):
    records = rows(12)
    write(tmp_path / "test.jsonl", records)
    for at, record in enumerate(records[:5]):
        write(tmp_path / "train" / f"{at}.jsonl", [{"text": " ".join([record["question"], *record["choices"]])}])
    check = "benchlint check test.jsonl --corpus train --select corpus-overlap --format json"
    local = with_extras.shell(check, tmp_path, BENCHLINT_CACHE="one")
    with dask_cluster(with_extras.bin / "dask", tmp_path, workers=2, env=outside_environment()) as (address, _):
        remote = with_extras.shell(f"{check} --scheduler {address}", tmp_path, BENCHLINT_CACHE="another")
    assert remote.stdout == local.stdout and len(json.loads(local.stdout)["results"][0]["findings"]) == 5


@pytest.mark.parametrize(("source", "status"), [("sample:heritage", 0), ("sample:heritage-draft", 1), ("$(exit 0)", 2)])
def test_the_action_passes_the_status_on(plain, tmp_path, source, status):
    (tmp_path / "benchlint").symlink_to(plain.folder)
    summary = tmp_path / "summary.md"
    inputs = {"SOURCE": source, "FAIL_ON": "error", "REPORT": "benchlint.html"}
    script = ACTION["runs"]["steps"][-1]["run"]
    done = plain.shell(script, tmp_path, RUNNER_TEMP=str(tmp_path), GITHUB_STEP_SUMMARY=str(summary), **inputs)
    assert done.returncode == status
    assert ("::error file=" in done.stdout) == (status == 1)
    assert summary.exists() == (tmp_path / "benchlint.html").exists() == (status < 2)


def test_from_a_draft_through_a_disputed_review_to_a_release(plain, tmp_path):
    def typed(line):
        done = plain.shell(f"benchlint {line}", tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def review(name, decide, flags=""):
        typed(f"review start sample:heritage-draft --reviewer {name} --out {name}.csv --log log.jsonl {flags}")
        typed(f"review merge sample:heritage-draft {fill(tmp_path / f'{name}.csv', decide)} --log log.jsonl")
        return json.loads(typed("review status sample:heritage-draft --log log.jsonl --format json"))

    def careful(row):
        if "duplicate-option" in row["findings"]:
            return {"decision": "edit", "D": "약과", "reason": "An option was there twice."}
        return {"decision": "accept", "reason": "Both wordings are wanted." * ("near-duplicate" in row["findings"])}

    review("first", careful)
    status = review("second", lambda row: "drop" if "duplicate-option" in row["findings"] else "accept")
    assert (status["reviewed"], len(status["conflicts"])) == (122, 1) and status["agreement"] < 1
    assert not review("third", careful, "--pass deciding --conflicts")["conflicts"]
    typed("fix sample:heritage-draft --decisions log.jsonl --out v1")
    assert "PASSED" in typed("check v1 --fail-on warning") and "PASSED" in typed("check v1 --select review")
    typed("export v1 --out release --version 1.0")
    assert "Krippendorff" in (tmp_path / "release" / "README.md").read_text()
