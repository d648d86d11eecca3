import json

import numpy as np
import pytest
from scipy import stats

from audit._jobs.study.by_model import effective_size
from audit._jobs.study.contrasts import paired_test
from audit._jobs.study.kendall import kendall_w, null_w
from benchmarks.study import rejection_rates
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
    rates = rejection_rates(40)
    assert rates["permutation test"] < 0.15 and 0.01 < rates["paired contrasts"] < 0.09
    assert rates["runs counted as independent"] > 0.15
