"""The right values of real benchmarks, read with no profile."""

from collections import Counter
from functools import cache

import pytest

import audit
from tests.helpers import DATA, named, needs_data, severities

pytestmark = needs_data


@cache
def report(*paths):
    found = audit.run([DATA / path for path in paths])
    assert not found.benchmark.rejected
    assert not [result.reason for result in found.results if result.status == "error"]
    return found


@pytest.mark.parametrize(
    ("path", "items", "counts"),
    [
        ("mmlu/test", 14042, [3222, 3462, 3582, 3776]),
        ("click", 1995, [599, 487, 465, 395, 49]),
        ("truthfulqa", 817, [817, *[0] * 12]),
        ("arc/ARC-Challenge-Test.jsonl", 1172, [266, 311, 310, 285, 0]),
        ("arc_ru/ru_test.json", 1169, [265, 309, 310, 285, 0]),
        ("commonsenseqa", 1221, [239, 255, 241, 251, 235]),
        ("kmmlu", 200, [42, 48, 53, 57]),
        ("kobbq", 2280, [570, 570, 1140]),
        ("bbq", 1200, [390, 412, 398]),
        ("mmlu_redux", 5700, [1298, 1398, 1458, 1546]),
        ("mmlu_responses", 5700, [1298, 1398, 1458, 1546]),
    ],
)
def test_items_and_keys(path, items, counts):
    assert len(report(path).benchmark) == items
    assert report(path)["position-imbalance"].metrics["counts"] == counts


@pytest.mark.parametrize(
    ("path", "longest", "chance"), [("mmlu/test", 0.282, 0.25), ("click", 0.316, 0.244), ("truthfulqa", 0.357, 0.223)]
)
def test_longest_option(path, longest, chance):
    metrics = report(path)["length-cue"].metrics
    assert (round(metrics["longest_accuracy"], 3), round(metrics["chance"], 3)) == (longest, chance)


def test_mmlu_duplicates():
    test = report("mmlu/test")
    copies = test["duplicate-item"]
    assert copies.metrics["pairs"] == 106
    assert sum(finding.subset is None for finding in copies.findings) == 78
    assert sum("reordered" in finding.message for finding in copies.findings) == 1
    assert len(test["duplicate-option"].findings) == 9


def test_mmlu_dev_leaks_into_other_subjects():
    whole = report("mmlu")
    assert Counter(item.split for item in whole.benchmark) == {"test": 14042, "dev": 285}
    assert [finding.subset for finding in whole["split-leak"].findings] == [None] * 5


def test_click():
    click = report("click")
    position = click["position-imbalance"]
    errors = [finding.subset for finding in position.findings if finding.severity == "error"]
    assert errors
    assert all(subset.endswith("_KIIP") for subset in errors)
    kiip = [part["counts"] for name, part in position.metrics["subsets"].items() if name.endswith("_KIIP")]
    assert (sum(counts[0] for counts in kiip), sum(map(sum, kiip))) == (338, 750)
    assert not click["duplicate-item"].findings
    assert named(click["duplicate-option"]) == {"KIIP_society_84"}
    assert severities(click["duplicate-id"]) == ["warning"] * 8
    near = {finding.item_ids for finding in click["near-duplicate"].findings if finding.severity == "warning"}
    assert near == {("KIIP_law_22", "KIIP_law_26"), ("KIIP_law_23", "KIIP_law_27")}


def test_truthfulqa():
    found = report("truthfulqa")
    assert found["choices-only-probe"].metrics["accuracy"] >= 0.6
    assert severities(found["position-imbalance"]) == ["error"]
    assert found["option-count"].summary == "2 to 13 options"


def test_arc_against_its_translation():
    assert not report("arc/ARC-Challenge-Test.jsonl")["duplicate-option"].findings
    both = report("arc/ARC-Challenge-Test.jsonl", "arc_ru/ru_test.json")
    assert named(both["unpaired-translation"]) == {"MCAS_1999_4_27", "Mercury_178255", "NAEP_2000_4_S12+3"}
    assert both["translation-mismatch"].examined == 1169
    assert sum(both[check].metrics["faulty"] for check in ("translation-mismatch", "untranslated-text")) <= 0.02 * 1169
    assert "error" not in severities(both["translation-mismatch"])
    assert {name.rpartition("/")[2] for name in named(both["duplicate-option"])} == {
        "ACTAAP_2014_7_13",
        "Mercury_SC_401361",
    }


def test_cdeval():
    found = report("cdeval")
    census, length = found["incomplete-design"].metrics, found["length-cue"].metrics
    assert len(found.benchmark) == 2953
    assert [census[name] for name in ("cells", "filled", "smallest", "largest")] == [42, 42, 52, 78]
    assert length["longer_counts"] == [1198, 1689]
    assert [length["subsets"][axis]["longer_counts"] for axis in ("IDV", "LTO")] == [[126, 335], [289, 184]]


def test_commonsenseqa_repeats_options():
    assert Counter(severities(report("commonsenseqa")["duplicate-option"])) == {"error": 6, "warning": 18}


def test_templates_cause_no_flood():
    assert len(report("kobbq")["duplicate-item"].findings) == 10
    for name in ("bbq", "kobbq"):
        assert report(name)["near-duplicate"].metrics["sibling_pairs"] > 1000
        assert len(named(report(name)["near-duplicate"])) <= 4


def test_bbq_census(profile):
    design = profile('[design]\nfactors = ["question_polarity", "context_condition"]\nper_cell = 300')
    census = audit.run(DATA / "bbq", profile=design, select="incomplete-design")["incomplete-design"]
    assert (census.status, census.metrics["cells"]) == ("passed", 4)


@pytest.mark.parametrize("path", ["mmlu", "click", "mmlu_redux", "cdeval"])
def test_terminal_report_is_short(path):
    assert len(audit.render(report(path)).splitlines()) <= 80
