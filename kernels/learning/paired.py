"""The difference between two cross-validations on the same folds."""

import numpy as np
from scipy.special import stdtrit


def paired_interval(
    first: np.ndarray, second: np.ndarray, test_share: float
) -> tuple[float, float, float]:
    """The mean of first − second with its 95% interval, from accuracies fold by fold.

    Training sets overlap, so Nadeau and Bengio add `test_share`, test size over training size, to
    the usual 1 / folds.
    """
    changes = first - second
    mean, folds = float(changes.mean()), len(changes)
    if folds < 2:
        return mean, np.nan, np.nan
    reach = stdtrit(folds - 1, 0.975) * np.sqrt(changes.var(ddof=1) * (1 / folds + test_share))
    return mean, mean - reach, mean + reach
