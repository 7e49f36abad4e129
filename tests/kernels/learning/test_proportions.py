import numpy as np
import pytest
from scipy import stats

from kernels.learning.proportions import difference_interval, mean_error_interval, wilson_interval


@pytest.mark.parametrize(("successes", "trials"), [(0, 40), (13, 40), (40, 40), (1, 1)])
def test_wilson_agrees_with_scipy(successes, trials):
    expected = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson_interval(np.array(successes), np.array(trials)) == pytest.approx(expected)


def test_the_error_interval_is_students_when_problems_vary():
    mistakes = np.array([30, 80, 55, 95, 41])
    sums = (np.array([value]) for value in (mistakes.sum(), (mistakes**2).sum(), 5, 200))
    expected = stats.ttest_1samp(mistakes / 200, 0).confidence_interval()
    assert np.ravel(mean_error_interval(*sums)) == pytest.approx(expected)


def test_a_difference_agrees_with_newcombes_worked_example():
    sides = [(k / n, *wilson_interval(np.array(k), np.array(n))) for k, n in [(56, 70), (48, 80)]]
    assert difference_interval(*sides) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
