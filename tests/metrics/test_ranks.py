import numpy as np
import pytest
from scipy import stats

from frontrace.metrics.ranks import holm, rank_rows, rank_sum_p, signed_rank_p


@pytest.mark.parametrize("seed", range(8))
def test_against_scipy(seed):
    random = np.random.default_rng(seed)
    table = random.integers(0, 6, (2, 25)).astype(float)
    assert (rank_rows(table) == stats.rankdata(table, axis=1)).all()
    assert rank_sum_p(*table) == pytest.approx(stats.mannwhitneyu(*table).pvalue)
    tied, distinct = table[0] - table[1], random.normal(0.3, 1, 20)
    approximate = stats.wilcoxon(tied, correction=True, method="asymptotic")
    assert signed_rank_p(tied) == pytest.approx(approximate.pvalue)
    assert signed_rank_p(distinct) == pytest.approx(stats.wilcoxon(distinct).pvalue)


def test_no_difference_is_no_evidence():
    assert signed_rank_p(np.zeros(5)) == rank_sum_p(np.ones(3), np.ones(4)) == 1


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])
