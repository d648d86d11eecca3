import pytest

import audit
from tests.helpers import named, result, severities, vignettes

DESIGN = '[design]\nfactors = ["domain", "modality", "facet"]\nlevels = { domain = 2, modality = 2, facet = 2 }\nnested = { facet = "axis" }\nper_cell = 1\n'


def census(records, profile):
    return result("incomplete-design", records, profile=profile(DESIGN))


def test_full_design_passes(profile):
    found = census(vignettes(), profile)
    assert (found.status, found.metrics["cells"], found.metrics["filled"]) == ("passed", 8, 8)


def test_right_total_hides_no_gap(profile):
    records = vignettes()
    records[0]["role"] = "judge"
    found = census(records, profile)
    assert (severities(found), named(found, "warning"), found.metrics["filled"]) == (
        ["error", "warning"],
        {"v0", "v2"},
        7,
    )


@pytest.mark.parametrize("typo", ["famliy", "Family", "family "])
def test_misspelt_level_is_one_finding(profile, typo):
    records = vignettes()
    records[-1]["domain"] = typo
    (finding,) = census(records, profile).findings
    assert (finding.item_ids, finding.hint) == (("v7",), "Did you mean 'family'?")


def test_absent_level(profile):
    found = census(vignettes(domains=["work"]), profile)
    assert (severities(found), found.metrics["cells"], found.metrics["filled"]) == (["error"], 8, 4)


def test_broken_nesting_names_the_odd_item(profile):
    records = vignettes()
    records[0]["axis"] = "sacred"
    assert named(census(records, profile), "error") == {"v0"}


def test_each_language_is_counted_apart(profile):
    records = [{**row, "lang": "en"} for row in vignettes()] + [{**row, "lang": "ru"} for row in vignettes()[1:]]
    (finding,) = census(records, profile).findings
    assert finding.message.endswith("(language ru).")


def test_unknown_factor_fails_the_audit(profile):
    report = audit.run(vignettes(), profile=profile('[design]\nfactors = ["domian"]'))
    assert report.exit_code == 2
    assert "Did you mean 'domain'?" in report["incomplete-design"].reason


def test_undeclared_pole_is_a_note_and_axes_are_still_checked():
    records = vignettes()
    assert severities(result("polarity-partition", records)) == ["note"]
    records[0]["axis"], records[1]["axis"] = "", "free; sacred"
    assert named(result("polarity-partition", records), "error") == {"v0", "v1"}


def test_poles_by_facet(profile):
    found = result(
        "polarity-partition", vignettes(), profile=profile("[design]\ncounted_option = { voice = 1, sacred = 2 }")
    )
    assert found.status == "passed"
    assert found.metrics["by_facet"] == {"faith": {"counted_slots": [0, 4]}, "voice": {"counted_slots": [4, 0]}}
    partial = result("polarity-partition", vignettes(), profile=profile("[design]\ncounted_option = { voice = 1 }"))
    assert named(partial, "error") == {"v1", "v3", "v5", "v7"}


def test_pole_column_must_name_one_slot(profile):
    records = [
        {**row, "pole": pole}
        for row, pole in zip(vignettes(), ["1", "2", "A", "option_2", "1,2", "", "0", "2"], strict=True)
    ]
    assert named(result("polarity-partition", records, profile=profile('[design]\ncounted_option = "pole"'))) == {
        "v4",
        "v5",
        "v6",
    }
