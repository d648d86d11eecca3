import pytest
from scipy import stats

from checks._stats.shares import holm, upper_tail, wilson


@pytest.mark.parametrize(("hits", "n", "chance"), [(0, 10, 0.25), (7, 10, 0.5), (384, 1287, 0.25), (40, 40, 0.25)])
def test_tail_and_interval_match_scipy(hits, n, chance):
    assert upper_tail(hits, n, chance) == pytest.approx(stats.binomtest(hits, n, chance, alternative="greater").pvalue)
    assert wilson(hits / n, n) == pytest.approx(tuple(stats.binomtest(hits, n).proportion_ci(method="wilson")))


def test_holm_matches_a_worked_example():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
