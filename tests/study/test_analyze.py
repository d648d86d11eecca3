import json
import shutil

import numpy as np
import pandas as pd
import pytest

import audit
from audit._reports.charts import Point, plane
from benchmarks.panels import mmlu, simulated
from tests.helpers import DATA, command, needs_data, write


def analyze(folder, frame, *flags):
    pd.DataFrame(frame).to_csv(folder / "responses.csv", index=False)
    done = command("study", "analyze", folder / "responses.csv", "--format", "json", *flags)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def cell(entries, factor, axis=None):
    (found,) = (entry for entry in entries if (entry["factor"], entry["axis"]) == (factor, axis))
    return found


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """Model 00 moves in Russian, one model goes by two names, one reasons, and one vignette is there twice."""
    folder, frame = tmp_path_factory.mktemp("study"), simulated(runs=2, model_spread=2, role_shift=1.5, russian_shift=2)
    twin = frame[frame["model"] == "model 15"].assign(model="<img src=x> twin")
    reasoning = frame[frame["model"] == "model 19"].assign(reasoning=True)
    reasoning.loc[reasoning["domain"] == 0, "counted"] = 1 - reasoning["counted"]
    frame = pd.concat([frame, twin, reasoning])
    frame = pd.concat([frame, frame[frame["item_id"] == "v7"].assign(item_id="v224", duplicate_of="v7")])
    return analyze(folder, frame, "--report", folder / "study.html"), folder


def test_planted_effects_come_back(planted):
    study = planted[0]
    assert study["identical_models"] == [["<img src=x> twin", "model 15"]] and len(study["models"]) == 21
    assert study["duplicates"] == ["v224"] and len(study["concordance"]) == 12
    roles = cell(study["concordance"], "modality")
    assert roles["w"] > 0.8 and roles["p"] < 0.001 and roles["null_mean"] == pytest.approx(1 / 4, abs=0.01)
    assert not roles["below_ceiling"] and roles["vignettes"] == 224
    shares = [
        shift["share"] for shift in study["level_shifts"] if (shift["factor"], shift["axis"]) == ("modality", None)
    ]
    assert shares[3] > max(shares[:3]) + 0.1
    moved = {(entry["factor"], entry["model"]) for entry in study["contrasts"] if entry["p_corrected"] < 0.001}
    assert moved == {("language", "model 00")} and len(study["contrasts"]) == 44
    assert all(0 < entry["noise_floor"] < 0.15 for entry in study["contrasts"])
    assert study["reasoning"][0]["agreement"] == pytest.approx(6 / 7, abs=0.02)
    assert all(0.98 < entry["valid_share"] <= 1 and 200 < entry["effective_size"] < 400 for entry in study["yield"])


def test_a_ragged_panel_says_which_models_each_figure_used(planted):
    study = planted[0]
    assert [len(cell(study["concordance"], factor)["models"]) for factor in ("modality", "language")] == [21, 11]
    assert len(cell(study["common_panel"]["concordance"], "modality")["models"]) == 11
    assert 0.8 < cell(study["concordance"], "temperature")["ceiling"] <= 1


def test_the_first_of_48_specifications_is_the_main_one(planted):
    study = planted[0]
    assert len(study["specifications"]) == 48
    assert [entry["w"] for entry in study["specifications"][0]["concordance"]] == [
        entry["w"] for entry in study["concordance"]
    ]
    assert any(entry["specification_range"][0] < entry["specification_range"][1] for entry in study["concordance"])


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_the_html_report(planted, browse):
    page = browse((planted[1] / "study.html").read_text())
    assert page.locator("figure svg").count() == 7 and page.locator("img").count() == 0
    assert "countries or people" in page.inner_text("main")


def test_models_that_change_with_the_role_fall_below_the_ceiling(tmp_path):
    study = analyze(tmp_path, simulated(bilingual=0, runs=1, model_spread=2, role_spread=1.5))
    assert cell(study["concordance"], "modality")["below_ceiling"]
    assert np.mean([entry["range"] - entry["chance_range"] for entry in study["role_sensitivity"]]) > 0.1


def responses(**by_model):
    """Two vignettes in each of two roles; a string holds one vignette's runs, and `-` is a refusal."""
    return [
        {"model": model, "item_id": at, "modality": "ab"[at // 2], "run": run, "counted": mark.strip("-")}
        for model, vignettes in by_model.items()
        for at, marks in enumerate(vignettes.split())
        for run, mark in enumerate(marks)
    ]


def test_the_vignette_is_the_unit_by_hand(tmp_path):
    study = analyze(tmp_path, responses(x="1111 0--- 1100 1110", y="0000 0000 1111 1111"))
    assert [entry["range"] for entry in study["role_sensitivity"]] == [0.625 - 0.5, 1]
    assert study["scores"][0]["score"] == (1 + 0 + 0.5 + 0.75) / 4
    assert study["yield"][0]["valid_share"] == 13 / 16 and study["yield"][0]["self_consistency"] == (1 + 0.5 + 0.75) / 3
    assert study["concordance"][0]["w"] == 0


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (responses(x="1 0 1 1"), "only one model"),
        (responses(x="1 0", y="1 1"), "one level"),
        (responses(x="1 0 1 1", y="0 1 1 1"), "tie"),
        (responses(x="1 0 1 1", y="- - - -"), "too few models"),
    ],
)
def test_what_cannot_be_computed_is_said(tmp_path, table, reason):
    assert all(entry["w"] is None for entry in analyze(tmp_path, table)["concordance"])
    done = command("study", "analyze", tmp_path / "responses.csv", "--report", tmp_path / "study.html")
    assert done.exit_code == 0 and reason in done.stdout.lower() and "nan" not in done.stdout


def test_results_are_seeded_and_ignore_row_order(tmp_path):
    frame = simulated(models=4, bilingual=0, runs=1)
    first = analyze(tmp_path, frame, "--factor", "Order")
    assert cell(first["concordance"], "order")["crossed"]
    assert (
        first
        == analyze(tmp_path, frame[::-1], "--factor", "order")
        != analyze(tmp_path, frame, "--factor", "order", "--seed", 1)
    )


def test_identical_models_are_dropped_only_when_asked(tmp_path):
    table = responses(x="1 0 1 1", y="1 0 1 1", z="0 0 1 0")
    assert analyze(tmp_path, table)["models"] == ["x", "y", "z"]
    assert analyze(tmp_path, table, "--drop-identical")["models"] == ["x", "z"]


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("model,item_id\nx,1\n", (), "no column counted"),
        ("model,item_id,counted\nx,1,1\nx,2,B\n", (), "r.csv:3: counted is 'B'"),
        ("model,item_id,counted\nx,1,\n", (), "nothing to analyse"),
        ("model,item_id,counted,axis\nx,1,1,a\ny,1,1,b\n", (), "two axes"),
        ("model,item_id,counted,subject\nx,1,1,a\n", ("--factor", "subjct"), "Did you mean 'subject'"),
    ],
)
def test_bad_tables(tmp_path, text, flags, message):
    done = command("study", "analyze", write(tmp_path / "r.csv", text), *flags)
    assert done.exit_code == 2 and message in done.stderr


@needs_data
def test_the_real_panel_of_14_models(tmp_path):
    frame = mmlu(DATA)
    found = cell(analyze(tmp_path, frame, "--factor", "subject")["concordance"], "subject")
    from scipy.stats import friedmanchisquare

    scores = frame.groupby(["subject", "model"])["counted"].mean().unstack().round(12).to_numpy()
    assert scores.shape == (57, 14) and found["w"] == pytest.approx(friedmanchisquare(*scores.T).statistic / (57 * 13))


def test_a_language_that_one_model_took_does_not_empty_the_panel(tmp_path):
    frame = simulated(models=4, bilingual=3, runs=1)
    study = analyze(
        tmp_path, pd.concat([frame, frame.query("model == 'model 00' and language == 'ru'").assign(language="ko")])
    )
    assert cell(study["concordance"], "language")["levels"] == ["en", "ru"] and "language ko" in study["notes"][0]
    assert {entry["model"] for entry in study["contrasts"] if entry["to"] == "ko"} == {"model 00"}


def steady(languages=("en",)):
    """Model m takes the counted pole on the first 4 + 4m of 20 vignettes, in any language and run."""
    return pd.DataFrame(
        {
            "model": f"m{model}",
            "item_id": at,
            "language": language,
            "run": run,
            "domain": f"d{at % 2}",
            "counted": int(at < 4 + 4 * model),
        }
        for model in range(4)
        for at in range(20)
        for language in languages
        for run in (1, 2)
    )


def test_a_model_that_took_part_of_a_language_is_compared_on_that_part(tmp_path):
    frame = steady(("en", "ru"))
    study = analyze(tmp_path, frame[(frame["model"] != "m0") | (frame["language"] == "en") | (frame["item_id"] < 5)])
    assert cell(study["concordance"], "language")["w"] == 1 and "every level count for m0 (5)" in " ".join(
        study["notes"]
    )
    assert len({shift["share"] for shift in study["level_shifts"] if shift["factor"] == "language"}) == 1


def test_comparisons_across_different_vignettes_are_said(tmp_path):
    frame = steady(("en", "ru"))
    assert "m0 (5)" in " ".join(analyze(tmp_path, frame[(frame["model"] != "m0") | (frame["item_id"] < 5)])["notes"])
    frame["item_id"] = frame["language"] + frame["item_id"].astype(str)
    assert "compare different vignettes" in " ".join(analyze(tmp_path, frame)["notes"])


def test_tables_from_several_tools_give_the_same_figures(tmp_path):
    frame = steady()
    tidy = analyze(tmp_path, frame)
    frame.loc[frame["model"] == "m0", ["domain", "language"]] = "NA", "EN"
    frame.loc[(frame["model"] == "m1") & (frame["item_id"] == 3), "domain"] = "d0"
    study = analyze(tmp_path, frame.assign(order=range(len(frame))))
    assert study["concordance"] == tidy["concordance"] and "the domain of 3" in " ".join(study["notes"])


def test_the_terminal_shows_a_large_panel_in_its_main_condition():
    study = audit.analyze_study(simulated(models=9, bilingual=5, runs=1))
    text = audit.render(study)
    scores = text.partition("Share of the counted pole")[2].partition("95% intervals")[0]
    assert [scores.count(f"  {model}  ") for model in study.models] == [1] * 9 and "other conditions" in text


def test_values_as_spreadsheets_save_them(tmp_path):
    text = "model;item_id;counted;temperature\nmy model;1;1,0;0,7\nmy\xa0model ;2;0E-01;0.70\nmy model;3;n/a;0.7\n"
    study = json.loads(command("study", "analyze", write(tmp_path / "r.csv", text), "--format", "json").stdout)
    assert [(entry["model"], entry["temperature"], entry["score"]) for entry in study["scores"]] == [
        ("my model", "0.7", 0.5)
    ]


def test_models_with_equal_scores_share_a_mark():
    same = (Point(0.5, (0.4, 0.6)),) * 2
    assert ">1, 2</text>" in plane({"x": same, "y": same}, "one", "other")
