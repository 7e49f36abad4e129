"""Measures of out-of-fold predictions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from kernels.learning.folds import Fold
from kernels.learning.proportions import wilson_interval
from kernels.learning.search import Selection


class Accuracy(NamedTuple):
    """The nested accuracy with its standard error and 95% interval, and the best grid point's."""

    accuracy: float
    standard_error: float
    low: float
    high: float
    tuned_accuracy: float


def accuracy(selection: Selection, folds: Sequence[Fold]) -> Accuracy:
    """The interval is Nadeau and Bengio's, which allows for training sets that overlap.

    It is widened to Wilson's on the distinct test items where that is wider: folds that happen
    to agree do not make the accuracy certain, and neither do repeats on the same items.
    """
    sizes = np.array([len(fold.test) for fold in folds])
    items = np.array(sum(len(fold.test) for fold in folds if fold.repeat == 0))
    mean = selection.nested_hits.sum() / sizes.sum()
    low, high = wilson_interval(mean * items, items)
    error = np.sqrt(mean * (1 - mean) / items)
    if len(folds) > 1:
        variance = np.average((selection.nested_hits / sizes - mean) ** 2, weights=sizes)
        overlap = sizes.sum() / sum(len(fold.train) for fold in folds)
        error = np.sqrt(variance * len(folds) / (len(folds) - 1) * (1 / len(folds) + overlap))
        reach = stdtrit(len(folds) - 1, 0.975) * error
        low, high = np.clip(mean - reach, 0, low), np.clip(mean + reach, high, 1)
    return Accuracy(*map(float, (mean, error, low, high, selection.best_hits / sizes.sum())))


def confusion_matrix(labels: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Counts [true class, predicted class]."""
    return np.bincount(labels * classes + predicted, minlength=classes**2).reshape(classes, -1)


def balanced_accuracy(confusion: np.ndarray) -> float:
    tested = confusion.sum(axis=1)
    return float((confusion.diagonal()[tested > 0] / tested[tested > 0]).mean())


def ranked_pairs(labels: np.ndarray, decisions: np.ndarray) -> np.ndarray:
    """For each two classes a < b in one test fold: [pairs that their duel ranks right, all pairs].

    These add up over folds, whose decision values are not on one scale and so cannot be pooled.
    """
    counts = np.zeros((2, *decisions.shape[1:]))
    present = np.unique(labels)
    for place, first in enumerate(present):
        for second in present[place + 1 :]:
            duel = decisions[:, first, second]
            own, other = duel[labels == first], np.sort(duel[labels == second])
            doubled = other.searchsorted(own, "left") + other.searchsorted(own, "right")
            counts[:, first, second] = doubled.sum() / 2, len(own) * len(other)
    return counts


def auc(ranked: np.ndarray) -> float | None:
    """The mean over pairs of classes (Hand and Till), or None if no test fold held two classes."""
    right, pairs = ranked
    return float((right[pairs > 0] / pairs[pairs > 0]).mean()) if pairs.any() else None
