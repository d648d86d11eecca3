import random

import pytest

import audit
from tests.helpers import edit_keys, item, result, rows, severities, vignettes, word

CUES = ["position-imbalance", "length-cue", "hedging-cue", "choices-only-probe"]


def keyed_first(records):
    return [{**record, "answer": 0} for record in records]


@pytest.mark.parametrize("check", CUES)
def test_clean_set_passes(check):
    assert result(check, rows(400)).status == "passed"


@pytest.mark.parametrize("check", CUES)
def test_copies_are_no_evidence(check):
    assert not result(check, [item(choices=["probably an oak", "elm"])] * 200).findings


@pytest.mark.parametrize("check", CUES)
def test_hidden_keys_are_said(check):
    found = result(check, [{**row, "answer": -1} for row in rows(40)])
    assert (found.status, found.reason) == ("not_applicable", "the keys are hidden")


def test_skew_in_one_subset_is_laid_there():
    records = keyed_first(rows(100, subset="bad")) + rows(200, seed=1, subset="good")
    assert [(f.severity, f.subset) for f in result("position-imbalance", records).findings] == [("error", "bad")]


def test_skew_everywhere_is_one_finding():
    records = [row for seed in range(12) for row in keyed_first(rows(30, seed=seed, subset=f"s{seed}"))]
    assert [finding.subset for finding in result("position-imbalance", records).findings] == [None]


@pytest.mark.parametrize(
    ("size", "extra", "expected"), [(12, 4, []), (2000, 160, ["warning"]), (20000, 400, []), (400, 100, ["error"])]
)
def test_a_finding_needs_significance_and_size(size, extra, expected):
    assert severities(result("position-imbalance", rows(size) + keyed_first(rows(extra, seed=1)))) == expected


def test_chance_follows_each_items_option_count():
    assert result("position-imbalance", rows(600, size=2) + rows(600, seed=1, size=6)).status == "passed"
    last = [{**row, "answer": size - 1} for size in range(2, 8) for row in rows(20, seed=size, size=size)]
    assert result("position-imbalance", last).findings[0].evidence["cue"] == "pick:last"


def test_a_translation_is_no_further_evidence():
    once = rows(8) + keyed_first(rows(6, seed=1))
    many = [
        {**row, "lang": lang, "question": lang + row["question"]}
        for lang in ("en", "ko", "ru", "de", "fr", "es")
        for row in once
    ]
    assert not result("position-imbalance", many).findings


def test_max_spread_takes_either_reading_of_dev(profile):
    strict = profile("[checks.position-imbalance]\nmax_spread = 1")
    dev = keyed_first(rows(2, seed=1, split="dev"))
    test = rows(12, split="test")
    assert result("position-imbalance", test + dev, profile=strict).status == "passed"
    short = [row for row in test if row["id"] not in ("q0-0", "q0-4")]
    assert result("position-imbalance", short + dev, profile=strict).status == "passed"
    assert severities(result("position-imbalance", short, profile=strict)) == ["error"]


@pytest.mark.parametrize(
    ("change", "metric"), [(lambda text: text * 3, "longest_accuracy"), (lambda text: text[:3], "shortest_accuracy")]
)
def test_length_cue(change, metric):
    found = result("length-cue", edit_keys(rows(40), change))
    assert (severities(found), found.metrics[metric]) == (["error"], 1)


def test_ties_share_the_credit():
    assert result("length-cue", [item(choices=["aaa", "bbb", "c", "d"])]).metrics["longest_accuracy"] == 0.5


@pytest.mark.parametrize(
    ("lang", "phrase"),
    [
        ("en", "tends to"),
        ("en", "never"),
        ("ko", "할 수 있습니다"),
        ("ko", "절대로"),
        ("ru", "вероятнее"),
        ("ru", "каждому"),
    ],
)
def test_hedges_and_absolutes_in_each_language(lang, phrase):
    assert severities(result("hedging-cue", edit_keys(rows(40, lang=lang), lambda text: f"{text} {phrase}"))) == [
        "error"
    ]


def test_language_without_a_list_is_skipped_until_a_profile_adds_one(profile):
    records = edit_keys(rows(40, lang="de"), lambda text: f"vielleicht {text}")
    assert result("hedging-cue", records).status == "skipped"
    assert result("hedging-cue", records, profile=profile('[words.de]\nhedges = ["vielleicht"]')).status == "flagged"


@pytest.mark.parametrize("check", ["length-cue", "hedging-cue"])
def test_slot_against_slot_and_pole_against_pole(check, profile):
    plain = vignettes(domains="abcdefghijkl")
    assert result(check, plain).status == "passed"
    slot = [{**row, "option_2": row["option_2"] + " perhaps"} for row in plain]
    assert result(check, slot).findings[0].message.startswith("option 2 is")
    pole = [
        {**row, name: row[name] + " perhaps"}
        for row in plain
        for name in ["option_1" if row["axis"] == "free" else "option_2"]
    ]
    found = result(check, pole, profile=profile("[design]\ncounted_option = { free = 1, sacred = 2 }"))
    assert [finding.subset for finding in found.findings if finding.message.startswith("the counted pole")] == [None]


def test_probe_learns_recurring_wording():
    found = result("choices-only-probe", edit_keys(rows(200), lambda text: text[:-3] + "qux"))
    assert found.metrics["accuracy"] > 0.9
    assert severities(found) == ["error"]


def test_probe_is_not_graded_on_memorised_options():
    once = rows(150)
    assert (
        result("choices-only-probe", once + [{**row, "question": row["question"] + " Again?"} for row in once]).metrics[
            "accuracy"
        ]
        < 0.35
    )


def test_probe_falls_back_where_options_chain_all_items():
    rng = random.Random(0)
    pool = [word(rng) for _ in range(150)]
    found = result("choices-only-probe", [{**row, "choices": rng.sample(pool, 4)} for row in rows(300)])
    assert found.status == "passed"
    assert found.metrics["kept_together"] != ["any shared option"]


def test_probe_needs_items():
    assert audit.run(rows(8), select="choices-only-probe").exit_code == 2


@pytest.mark.parametrize(("size", "smallest"), [(100, 0.2), (1000, 0.06)])
def test_a_pass_says_what_it_could_have_found(size, smallest):
    found = result("position-imbalance", rows(size))
    assert found.metrics["smallest_effect"] == pytest.approx(smallest, abs=0.015) and "could find +" in found.summary


def test_a_probe_that_is_too_large_to_keep_gives_the_same_figure(monkeypatch):
    from checks._measures.cues import probe

    records = edit_keys(rows(300)[:100], lambda key: f"{key}ing") + rows(300)[100:]
    kept = result("choices-only-probe", records).metrics["accuracy"]
    monkeypatch.setattr(probe, "_MOST_KEPT", 0)
    monkeypatch.setattr(probe, "_ITEMS_IN_A_PART", 70)
    assert result("choices-only-probe", records).metrics["accuracy"] == kept > 0.4
