"""The pairs of instances behind a bag kernel's value."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist


def instance_matching(
    bag: np.ndarray, other: np.ndarray, sigma: float, bag_kernel: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows of `bag`, rows of `other` and their Gaussian kernel values, the largest first.

    For `assignment` these are its pairs. Otherwise each instance is paired with its nearest in
    the other bag: all of `best-match`, and the largest terms of `mean`.
    """
    values = np.exp(cdist(bag, other, "sqeuclidean") / (-2 * sigma**2))
    if bag_kernel == "assignment":
        rows, columns = linear_sum_assignment(values, maximize=True)
    else:
        nearest = np.zeros(values.shape, bool)
        nearest[np.arange(len(bag)), values.argmax(axis=1)] = True
        nearest[values.argmax(axis=0), np.arange(len(other))] = True
        rows, columns = np.nonzero(nearest)
    order = np.argsort(-values[rows, columns], kind="stable")
    return rows[order], columns[order], values[rows, columns][order]
