"""SVMs on one problem's training bags, at given costs or at a cost tuned on those bags."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from kernels.learning.svm import SvmFit, fit_svm

Cost = float | Literal["auto"]

# In units of 1 / the training bags' variance in feature space, so they suit any kernel's scale.
AUTO_COSTS = (0.1, 1.0, 10.0, 100.0, 1_000.0)
AUTO_FOLDS = 5


def fit_costs(train_gram: np.ndarray, labels: np.ndarray, costs: Sequence[Cost]) -> list[SvmFit]:
    """A fit for each cost, to be applied to uncentred kernel values."""
    # libsvm caches in float32, which would lose the few percent by which kernel values differ.
    means = train_gram.mean(axis=0)
    centred = train_gram - means - (means - means.mean())[:, None]
    chosen = [_tune_cost(centred, labels) if cost == "auto" else cost for cost in costs]
    return [
        SvmFit(fit.weights, fit.bias - float(means @ fit.weights), fit.cost, fit.capped)
        for fit in _fit_path(centred, labels, chosen)
    ]


def _fit_path(gram: np.ndarray, labels: np.ndarray, costs: Sequence[float]) -> list[SvmFit]:
    fits: dict[float, SvmFit] = {}
    fit = None
    for cost in sorted(costs):
        if fit is None or not fit.holds_at_higher_costs:
            fit = fit_svm(gram, labels, cost)
        fits[cost] = fit
    return [fits[cost] for cost in costs]


def _tune_cost(centred: np.ndarray, labels: np.ndarray) -> float:
    """The lowest cost with the fewest cross-validated mistakes."""
    variance = np.abs(centred.diagonal()).mean()
    costs = [cost / variance if variance > 1e-300 else cost for cost in AUTO_COSTS]
    per_class = len(labels) // 2
    if per_class < 2:
        return costs[len(costs) // 2]
    # The bags are independent draws, listed class by class, so dealing them out stratifies.
    folds = np.arange(len(labels)) % per_class % AUTO_FOLDS
    mistakes = np.zeros(len(costs))
    for fold in np.unique(folds):
        held, kept = folds == fold, folds != fold
        fits = _fit_path(centred[kept][:, kept], labels[kept], costs)
        mistakes += [count_mistakes(fit, centred[held][:, kept], labels[held]) for fit in fits]
    return costs[mistakes.argmin()]


def count_mistakes(fit: SvmFit, gram: np.ndarray, labels: np.ndarray) -> int:
    return int(np.count_nonzero((fit.decide(gram) > 0) != (labels > 0)))
