import numpy as np
import pytest
from scipy import stats

from kernels.learning.paired import paired_interval


def test_it_is_students_paired_interval_widened_for_overlap():
    first, second = np.random.default_rng(0).uniform(0.6, 1, (2, 10))
    plain = stats.ttest_rel(first, second).confidence_interval()
    assert paired_interval(first, second, 0)[1:] == pytest.approx(plain)
    _, low, high = paired_interval(first, second, 1 / 9)
    assert high - low == pytest.approx((plain.high - plain.low) * (1 + 10 / 9) ** 0.5)
