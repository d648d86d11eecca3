import random
from itertools import combinations

import pytest
from rapidfuzz import fuzz

import audit
from checks._stats.similarity import similar_pairs
from tests.helpers import item, named, result, rows, severities, word

CHECKS = ["duplicate-item", "conflicting-answer", "near-duplicate", "split-leak"]
LONG = "Which broad-leaved tree of the northern temperate forests bears acorns every autumn?"


def flagged(records):
    report = audit.run(records, select="duplicates")
    return {check: severities(report[check]) for check in CHECKS if report[check].findings}


@pytest.mark.parametrize(
    ("twin", "expected"),
    [
        (item(LONG, ["ash", "oak", "elm", "pine"], 1, subset="b"), {"duplicate-item": ["error"]}),
        (item(LONG + " ", ["(A) oak", "(B) pine", "(C) elm", "(D) ash"]), {"duplicate-item": ["error"]}),
        (item(LONG, answer=1), {"conflicting-answer": ["error"]}),
        (item(LONG, split="dev"), {"split-leak": ["error"]}),
        (item(LONG, ["oak", "a weeping willow", "a silver birch", "a red maple"]), {"near-duplicate": ["warning"]}),
        (item(LONG.replace("every", "each")), {"near-duplicate": ["note"]}),
        (item(LONG.replace("acorns", "cones"), answer=1), {}),
        (item(LONG, context="A wholly different passage about the woods of the far south, long enough to matter."), {}),
    ],
)
def test_each_kind_of_twin_has_one_finding(twin, expected):
    assert flagged([{"split": "test", **record} for record in (*rows(4), item(LONG), twin)]) == expected


def test_translations_are_not_duplicates():
    assert flagged([item("2 + 2?", "4567", id="a", lang=lang) for lang in ("en", "ru")]) == {}


def test_a_copy_in_every_language_is_one_finding():
    records = [item(f"{lang}?", id=name, lang=lang) for lang in ("en", "ru") for name in "ab"]
    assert [finding.item_ids for finding in result("duplicate-item", records).findings] == [("a", "b")]


def test_generic_stem_keyed_all_of_the_above_is_no_duplicate():
    records = [
        item("Which is true?", [*choices, "All of the above"], 2, lang="en")
        for choices in (["Ice is cold", "Owls fly"], ["2 is even", "Tin melts"])
    ]
    assert flagged(records) == {}


def test_similar_preference_items_are_a_warning():
    records = [
        {"id": end, "scenario": LONG + end, "option_1": "Keep it.", "option_2": "Fell it."} for end in ("!", "?!")
    ]
    assert named(result("near-duplicate", records), "warning") == {"!", "?!"}


def test_a_template_is_only_a_metric():
    records = [
        item(
            f"A store holds {at} jars and receives {at % 7} more. How many now?",
            [str(at + step) for step in range(4)],
            at % 4,
        )
        for at in range(3000)
    ]
    found = result("near-duplicate", records)
    assert not found.findings
    assert found.metrics["sibling_pairs"] > 3000


def test_all_identical_is_one_finding():
    assert [len(finding.locations) for finding in audit.run([item()] * 5000).findings] == [5000]


@pytest.mark.parametrize("alphabet", ["abcdefghijklmnop ", "가나다라마바사아자차카타파하거너더러머버 "])
def test_search_agrees_with_all_pairs(alphabet):
    rng = random.Random(0)
    texts = ["".join(rng.choices(alphabet, k=rng.randint(30, 300))) for _ in range(200)]
    texts += [text[:cut] + word(rng, 2) + text[cut + 2 :] for text in texts for cut in [rng.randrange(len(text))]]
    expected = {pair for pair in combinations(range(400), 2) if fuzz.ratio(texts[pair[0]], texts[pair[1]]) >= 90}
    assert set(map(tuple, similar_pairs(texts, 90)[0].tolist())) == expected
    assert len(expected) == 200


def test_other_spacing_hides_no_conflict():
    twins = [item("Which tree is it?"), item("Which\xa0tree  is it?", answer=1)]
    assert severities(result("conflicting-answer", twins)) == ["warning"]
    assert severities(result("conflicting-answer", [twins[0], item("Which tree was it?", answer=1)])) == []


def test_one_question_about_two_pictures_is_two_items():
    records = [item(image="a.png"), item(image="b.png", answer=1), item(image="c.png")]
    assert not result("duplicate-item", records).findings and not result("conflicting-answer", records).findings
    assert result("duplicate-item", [*records, item(image="a.png")]).findings


def test_conflicting_keys_that_begin_alike_are_told_apart():
    choices = [f"the broad-leaved tree that we call the {name}" for name in ("oak", "elm")]
    (finding,) = result("conflicting-answer", [item(choices=choices, answer=at) for at in (0, 1)]).findings
    assert "2 ways" in finding.message and "oak" in finding.message and "elm" in finding.message
