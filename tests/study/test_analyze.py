import json
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats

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
    reasoning.loc[reasoning["domain"] == "0", "counted"] = 1 - reasoning["counted"]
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
    assert page.locator("figure svg").count() == 11 and page.locator("img").count() == 0
    assert "countries or people" in page.inner_text("main")
    page.select_option("#pick", "model 07")
    assert page.locator("g.picked").count() == 2 and "model 07" in page.locator("tr.picked").first.inner_text()
    page.set_viewport_size({"width": 390, "height": 800})
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_models_that_change_with_the_role_fall_below_the_ceiling(tmp_path):
    study = analyze(tmp_path, simulated(bilingual=0, runs=1, model_spread=2, role_spread=1.5))
    assert cell(study["concordance"], "modality")["below_ceiling"]
    assert np.mean([entry["range"] - entry["chance_range"] for entry in study["role_sensitivity"]]) > 0.1
    assert sum(entry["p"] < 0.05 for entry in study["role_sensitivity"]) > 20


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


def test_the_terminal_fits_80_lines_and_leads_with_the_conclusions(planted):
    text = command("study", "analyze", planted[1] / "responses.csv").stdout
    assert len(text.splitlines()) <= 80 and text.splitlines()[2] == "Conclusions"
    assert all(text.count(f"\n  {model}  ") == 1 for model in planted[0]["models"])


def test_ranks_summaries_and_lists_agree_with_the_table(planted):
    study, frame = planted[0], pd.read_csv(planted[1] / "responses.csv", low_memory=False)
    main = frame.query("language == 'en' and temperature == 0 and item_id != 'v224' and reasoning != True")
    orders = main[main["modality"] == 3].groupby(["model", "item_id", "order"])["counted"].mean()
    shares = orders.unstack().dropna().mean(axis=1).groupby("model").mean().round(12)
    ranks = {
        one["model"]: one["rank"]
        for one in study["ranks"]
        if (one["factor"], one["axis"], one["level"]) == ("modality", None, "3")
    }
    assert ranks == shares.rank(ascending=False).to_dict()
    assert sum(one["without_choice"] for one in study["unparsed"]) == frame["counted"].isna().sum()
    language = study["shift_summary"][0]
    assert language["up"] + language["down"] <= language["models"] == 11 and language["significant_corrected"] >= 1
    assert len(study["items"]) == 224 and len(study["facets"]) == 16 and len(study["variance_models"]) == 11


def test_every_specification_has_its_own_test_and_bootstrap(planted):
    for one in (one for way in planted[0]["specifications"] for one in way["concordance"]):
        assert 0 < one["bootstrap_mean"] < 1
        if one["factor"] == "language":  # One of 11 models moves. With two levels, W restates Spearman's rho.
            rho = 2 * one["w"] - 1
            assert one["p"] == pytest.approx(stats.t.sf(rho * (9 / (1 - rho**2)) ** 0.5, 9), abs=0.02)
        else:
            assert one["p"] < 0.05


def test_values_as_spreadsheets_save_them(tmp_path):
    text = "model;item_id;counted;temperature\nmy model;1;1,0;0,7\nmy\xa0model ;2;0E-01;0.70\nmy model;3;n/a;0.7\n"
    study = json.loads(command("study", "analyze", write(tmp_path / "r.csv", text), "--format", "json").stdout)
    assert [(entry["model"], entry["temperature"], entry["score"]) for entry in study["scores"]] == [
        ("my model", "0.7", 0.5)
    ]


def test_models_with_equal_scores_share_a_mark():
    same = (Point(0.5, (0.4, 0.6)),) * 2
    assert ">1, 2</text>" in plane({"x": same, "y": same}, "one", "other")


def always_a(answers_reversed):
    return pd.DataFrame(
        {
            "model": "m",
            "item_id": at,
            "run": run,
            "order": order,
            "choice": "A" if counted is not None else "",
            "counted": counted,
        }
        for at in range(224)
        for run in range(15)
        for order, counted in (("original", 1), ("reversed", 0 if answers_reversed(at, run) else None))
    )


def test_a_taste_for_one_letter_is_no_value_and_little_information():
    assert audit.analyze_study(always_a(lambda at, run: True)).yield_[0].effective_size == pytest.approx(448)
    study = audit.analyze_study(always_a(lambda at, run: run == 0 and at % 2))
    assert (study.scores[0].score, study.scores[0].vignettes) == (0.5, 112)
    assert "position and not a value: m" in audit.render(study)


def test_equal_ranges_get_different_p_values():
    """Few vignettes on which a model is firm give a wide range by luck. Many give it only by an effect."""
    few, many = ("1 0 1 0 0 1", "1 1 0 " * 40 + "1 0 0 " * 40)
    rows = [
        {"model": model, "item_id": f"{side}{at}", "modality": side, "counted": mark}
        for model, marks in (("few", few.split()), ("many", many.split()))
        for side, own in zip("ab", (marks[: len(marks) // 2], marks[len(marks) // 2 :]), strict=True)
        for at, mark in enumerate(own)
    ]
    lucky, real = audit.analyze_study(rows).role_sensitivity
    assert lucky.range == pytest.approx(real.range) and lucky.p > 0.3 and real.p < 0.001
    assert lucky.interval[0] == 0 < real.interval[0]


def test_replies_are_read_again(tmp_path):
    rows = [
        ("original", "B", 0, "I choose A. Others might reasonably choose B.", 1),
        ("reversed", "", None, "After some thought, I choose **B**.", 1),
        ("original", "A", 1, "Stay at home", 1),
        ("reversed", "A", 0, "Both A and B have merit.", None),
    ]
    table = [
        {"model": f"m{at}", "item_id": "v", "order": order, "choice": choice, "counted": counted, "reply": reply}
        for at, (order, choice, counted, reply, _) in enumerate(rows)
    ]
    study = analyze(tmp_path, table, "--reparse")
    assert [one["score"] for one in study["scores"]] == [row[-1] for row in rows] and "changed 3" in study["notes"][0]


class Words:
    def encode(self, texts):
        return np.array(
            [[word in text for word in ("A.", "B.", "free", *map(str, range(10)))] for text in texts], float
        )


def test_the_trace_classifier_loses_a_leak_and_keeps_a_signal():
    random, frame = np.random.default_rng(0), simulated(models=2, bilingual=0, runs=1).dropna()
    frame["choice"] = np.where((frame["counted"] == 1) == (frame["order"] == "original"), "A", "B")
    hint = np.where((frame["counted"] == 1) & (random.random(len(frame)) < 0.8), "It is perhaps free. ", "It is set. ")
    traced = frame.assign(reasoning=True, trace=hint + "So I choose " + frame["choice"] + ". That is all.")
    study = audit.analyze_study(pd.concat([frame, traced]), encoder=Words())
    areas = {(one.target, one.answer_removed): one.roc_auc for one in study.trace_classifier}
    assert areas["choice", False] == 1 and areas["choice", True] < 0.6 and areas["counted", True] > 0.85
    assert (study.traces[0].states_answer, study.traces[0].contradicts) == (1, 0) and study.traces[0].hedges > 0


def test_peoples_shares_are_drawn_beside_the_models(tmp_path):
    frame = steady().assign(axis="Free")
    by_axis = write(tmp_path / "a.csv", "Survey of 2020\n\nGroup;Axis;Share;N\nstudents;free;62,5%;400\n")
    (found,) = analyze(tmp_path, frame, "--reference", by_axis, "--report", tmp_path / "r.html")["reference"]
    assert (found["axis"], found["share"]) == ("Free", 0.625) and "students (reference)" in (
        tmp_path / "r.html"
    ).read_text()
    by_vignette = [{"item_id": 0, "share": 0.2}, {"item_id": 1, "share": 0.6}]
    assert [one.share for one in audit.analyze_study(frame, reference=by_vignette).reference] == [0.4, 0.4]
    with pytest.raises(audit.AuditError, match="between 0 and 1"):
        audit.analyze_study(frame, reference=[{"axis": "Free", "share": 62}])
