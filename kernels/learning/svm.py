"""A two-class SVM on a precomputed matrix, without scikit-learn's per-call overhead."""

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
        """With no multiplier at its bound, the optimality conditions do not involve the cost."""
        return not self.capped and bool(np.abs(self.weights).max() < self.cost)


def fit_svm(
    gram: np.ndarray, labels: np.ndarray, cost: float, max_iterations: int = MAX_ITERATIONS
) -> SvmFit:
    """Fit on a (train, train) matrix and labels ±1, as `SVC(kernel="precomputed")` does."""
    _libsvm.set_verbosity_wrap(0)
    support, _, _, coefficients, intercept, _, _, capped, _ = _libsvm.fit(
        np.ascontiguousarray(gram, dtype=np.float64),
        (labels > 0).astype(np.float64),
        kernel="precomputed",
        C=cost,
        max_iter=max_iterations,
    )
    # libsvm's decision values are positive for its first class, which is −1 here.
    weights = np.zeros(len(labels))
    weights[support] = -coefficients[0]
    return SvmFit(weights, -float(intercept[0]), cost, bool(capped))
