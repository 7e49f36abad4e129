"""95% intervals for rates, from integer counts. Where there are no trials, they are NaN."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri, stdtrit

Z = ndtri(0.975)


def wilson_interval(successes: np.ndarray, trials: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    trials = np.where(trials > 0, trials, np.nan)
    middle = (successes + Z**2 / 2) / (trials + Z**2)
    reach = Z * np.sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    # Rounding must not push a rate of 0 or 1 outside its own interval.
    rate = successes / trials
    return np.clip(middle - reach, 0, rate), np.clip(middle + reach, rate, 1)


def mean_error_interval(
    mistakes: np.ndarray, squared_mistakes: np.ndarray, problems: np.ndarray, tests: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For the mean error over problems of `tests` test items each.

    Student's interval over the problems, widened to Wilson's over all test items where that is
    wider: problems that happen to agree exactly do not make the mean certain.
    """
    count = np.where(problems > 1, problems, np.nan)
    variance = np.maximum(squared_mistakes - mistakes.astype(float) ** 2 / count, 0) / (count - 1)
    distinct, places = np.unique(problems, return_inverse=True)
    reach = stdtrit(distinct - 1, 0.975)[places] * np.sqrt(variance / count) / tests
    mean = mistakes / count / tests
    low, high = wilson_interval(mistakes, problems * tests)
    return np.clip(mean - reach, 0, low), np.clip(mean + reach, high, 1)


def difference_interval(
    first: Sequence[np.ndarray], second: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """First minus second, each an independent (estimate, low, high), by Newcombe's method."""
    (one, one_low, one_high), (other, other_low, other_high) = first, second
    change = one - other
    below = np.hypot(one - one_low, other_high - other)
    return change, change - below, change + np.hypot(one_high - one, other - other_low)
