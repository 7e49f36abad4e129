"""SVMs on a precomputed matrix, without scikit-learn's per-call overhead."""

from dataclasses import dataclass

import numpy as np

# SVC spends several times longer checking its input than libsvm spends on a small matrix.
from sklearn.svm import _libsvm

# An indefinite matrix or a huge cost can keep libsvm going for hours.
MAX_ITERATIONS = 1_000_000


@dataclass(frozen=True)
class SvmFit:
    """The hypothesis h(x) = Σ weights[i]·K(x_i, x) + bias, positive for the class +1."""

    weights: np.ndarray
    bias: float
    cost: float
    capped: bool

    def decide(self, gram: np.ndarray) -> np.ndarray:
        """Decision values for a (test, train) matrix."""
        return gram @ self.weights + self.bias

    @property
    def holds_at_higher_costs(self) -> bool:
        return _is_free(self.weights, self.cost, self.capped)


@dataclass(frozen=True)
class Duels:
    """An SVM for each pair of classes.

    `weights[i, c]` is training item i's multiplier in the duel of its own class against class c.
    `biases[a, b]` favours a over b, and is infinite against a class with no training item.
    """

    labels: np.ndarray
    weights: np.ndarray
    biases: np.ndarray
    cost: float
    capped: bool

    def decide(self, gram: np.ndarray) -> np.ndarray:
        """For a (test, train) matrix, the decision values [test, a, b] in favour of a over b."""
        if len(self.biases) == 2:
            # Each column of weights is zero outside the other class.
            pulls = (gram @ self.weights)[:, None, :] * [[0, 1], [1, 0]]
        else:
            members = self.labels == np.arange(len(self.biases))[:, None]
            supports = members & self.weights.any(axis=1)
            pulls = np.stack([gram[:, own] @ self.weights[own] for own in supports], axis=1)
        return pulls - pulls.transpose(0, 2, 1) + self.biases

    def signed_weights(self, favoured: int, rival: int) -> np.ndarray:
        """The weight of each training item in one duel's decision value."""
        of_favoured = self.weights[:, rival] * (self.labels == favoured)
        return of_favoured - self.weights[:, favoured] * (self.labels == rival)

    @property
    def holds_at_higher_costs(self) -> bool:
        return _is_free(self.weights, self.cost, self.capped)


def winners(decisions: np.ndarray) -> np.ndarray:
    """The class that wins most duels. Ties fall as in libsvm."""
    later = np.tri(decisions.shape[1], k=-1, dtype=bool)
    return ((decisions > 0) | ((decisions == 0) & later)).sum(axis=2).argmax(axis=1)


def fit_duels(
    gram: np.ndarray,
    labels: np.ndarray,
    classes: int,
    cost: float,
    max_iterations: int = MAX_ITERATIONS,
) -> Duels:
    """Fit on a (train, train) matrix and labels in range(classes), as `SVC` does."""
    seen = np.bincount(labels, minlength=classes) > 0
    weights = np.zeros((len(labels), classes))
    biases = np.zeros((classes, classes))
    biases[seen[:, None] > seen] = np.inf
    present, capped = np.flatnonzero(seen), False
    if len(present) > 1:
        support, coefficients, intercepts, capped = _solve(gram, labels, cost, max_iterations)
        # libsvm lists a support vector's rivals in order, leaving out its own class.
        rivals = np.where(
            present[:-1, None] < labels[support], present[:-1, None], present[1:, None]
        )
        weights[support, rivals] = np.abs(coefficients)
        biases[np.tri(classes, k=-1, dtype=bool).T & seen & seen[:, None]] = intercepts
    return Duels(labels, weights, biases - biases.T, cost, capped)


def fit_svm(
    gram: np.ndarray, labels: np.ndarray, cost: float, max_iterations: int = MAX_ITERATIONS
) -> SvmFit:
    """Fit on a (train, train) matrix and labels ±1, of which both occur."""
    support, coefficients, intercepts, capped = _solve(gram, labels, cost, max_iterations)
    weights = np.zeros(len(labels))
    # libsvm favours the lower label.
    weights[support] = -coefficients[0]
    return SvmFit(weights, -float(intercepts[0]), cost, capped)


def _solve(
    gram: np.ndarray, labels: np.ndarray, cost: float, max_iterations: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
    _libsvm.set_verbosity_wrap(0)
    support, _, _, coefficients, intercepts, _, _, capped, _ = _libsvm.fit(
        np.ascontiguousarray(gram, dtype=np.float64),
        labels.astype(np.float64),
        kernel="precomputed",
        C=cost,
        max_iter=max_iterations,
    )
    return support, coefficients, intercepts, bool(capped)


def _is_free(weights: np.ndarray, cost: float, capped: bool) -> bool:
    """With no multiplier at its bound, the optimality conditions do not involve the cost."""
    return not capped and bool(np.abs(weights).max() < cost)
