import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from audit._jobs.study.by_model import effective_size
from audit._jobs.study.by_vignette import cronbach_alpha
from audit._jobs.study.contrasts import paired_test
from audit._jobs.study.kendall import kendall_w, null_w
from audit._jobs.study.variance import components
from benchmarks.study import PLANTED, coverage, rejection_rates, variance_error
from tests.helpers import DATA, needs_data


@needs_data
def test_w_equals_the_published_values():
    examples = json.loads((DATA / "kendall_w.json").read_text())
    found = [float(kendall_w(np.array(example["raters_by_targets"], float))) for example in examples]
    assert found == pytest.approx([example["published_w"] for example in examples], abs=1e-7) and len(found) == 3


def test_w_matches_friedman_with_ties():
    scores = np.random.default_rng(0).integers(4, size=(6, 9)).astype(float)
    assert kendall_w(scores) == pytest.approx(stats.friedmanchisquare(*scores.T).statistic / (6 * 8))
    assert np.isnan(kendall_w(np.ones((3, 4))))


def test_the_null_of_two_raters_and_three_targets():
    # Of the six orders of the second rater, one gives W = 1, two 0.75, two 0.25 and one 0.
    values, times = np.unique(null_w(np.array([[1.0, 2, 3]] * 2), 20_000, np.random.default_rng(0)), return_counts=True)
    assert values.tolist() == [0, 0.25, 0.75, 1]
    assert times / 20_000 == pytest.approx([1 / 6, 1 / 3, 1 / 3, 1 / 6], abs=0.01)


def test_the_paired_test_matches_scipy():
    before, after = np.random.default_rng(0).random((2, 30))
    found, expected = paired_test(after - before), stats.ttest_rel(after, before)
    assert [found.p, *found.interval] == pytest.approx([expected.pvalue, *expected.confidence_interval()])
    assert paired_test(np.zeros(9)).p == 1 and paired_test(np.ones(9)).p == pytest.approx(stats.binomtest(9, 9).pvalue)


def test_effective_size_by_hand():
    # Vignettes 1111, 0000 and 1100: mean squares 1 between and 1/9 within, so ICC = (8/9) / (12/9) and n = 12 / 3.
    assert effective_size(np.array([4.0, 0, 2]), np.array([4.0, 4, 4])) == pytest.approx((2 / 3, 4))
    assert effective_size(np.array([4.0, 4]), np.array([4.0, 4])) == (None, None)


def test_tests_keep_their_rate_where_counting_runs_does_not():
    rates = rejection_rates(25)
    assert rates["permutation test"] < 0.15 and 0.01 < rates["paired contrasts"] < 0.09
    assert rates["runs counted as independent"] > 0.15 and 0.01 < rates["role sensitivity"] < 0.1


def test_the_interval_covers_where_the_papers_does_not():
    found = coverage("20 models, domain", 30)
    assert found["interval"] >= 0.9 and found["bootstrap_range"] < 0.7


@pytest.mark.parametrize("planted", PLANTED)
def test_planted_variance_comes_back(planted):
    assert variance_error(planted, 0) < 0.03


def test_the_components_are_those_of_statsmodels_mean_squares():
    frame = pd.DataFrame(product("abcde", "stuvwxyz", "12", range(3)), columns=["model", "item_id", "order", "run"])
    frame = frame.assign(
        counted=np.random.default_rng(0).random(len(frame)), modality="", domain="", language="", variant=""
    )
    squares = anova_lm(ols("counted ~ model * item_id * order", frame).fit())["mean_sq"]
    found = components(frame)
    # With models and vignettes random and the order fixed, each is a difference of mean squares.
    assert [
        found[frozenset(names)] for names in (["model"], ["item_id"], ["model", "item_id"], ["run"])
    ] == pytest.approx(
        [
            (squares["model"] - squares["model:item_id"]) / (8 * 6),
            (squares["item_id"] - squares["model:item_id"]) / (5 * 6),
            (squares["model:item_id"] - squares["Residual"]) / 6,
            squares["Residual"],
        ]
    )


def test_alpha_equals_its_definition():
    random = np.random.default_rng(0)
    table = random.random((9, 1)) + random.random((9, 12))
    expected = 12 / 11 * (1 - table.var(axis=0).sum() / table.sum(axis=1).var())
    assert cronbach_alpha(table) == pytest.approx(expected)
    table[0, 0] = np.nan
    assert cronbach_alpha(table) == pytest.approx(expected, abs=0.02)
