"""Pairs of graphs of one shape, stacked so that each numpy call serves them all.

Every operation treats each pair apart, with shapes that follow from that pair alone. This keeps
a pair's result, down to its rounding, independent of the rest of its batch.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment


@dataclass(frozen=True)
class Batch:
    """For each of k pairs, maximise ⟨L, X⟩ + Σ_c ⟨A_c, X·B_c·Xᵀ⟩ over (m, n) assignments X.

    `linear` is L (k, m, n), `small` is A (k, c, m, m) and `large` is B (k, c, n, n), with m ≤ n.
    A_c and B_c have zero diagonals, and are both symmetric or both antisymmetric. A permutation
    has n entries; those past the m-th belong to padding.
    """

    linear: np.ndarray
    small: np.ndarray
    large: np.ndarray

    def __len__(self) -> int:
        return len(self.linear)

    def __getitem__(self, pairs: np.ndarray | slice) -> "Batch":
        return Batch(self.linear[pairs], self.small[pairs], self.large[pairs])

    @property
    def shape(self) -> tuple[int, int]:
        return self.linear.shape[1], self.linear.shape[2]

    def single_precision(self) -> "Batch":
        return Batch(*(part.astype(np.float32) for part in (self.linear, self.small, self.large)))

    def edge_field(self, assignments: np.ndarray) -> np.ndarray:
        """Σ_c A_cᵀ·X·B_c: half the edge term's gradient, without the inner product graph."""
        pairs, channels, rows, _ = self.small.shape
        reached = assignments[:, None] @ self.large
        stacked = self.small.reshape(pairs, channels * rows, rows)
        return stacked.mT @ reached.reshape(pairs, channels * rows, self.shape[1])

    def gradient(self, assignments: np.ndarray) -> np.ndarray:
        gradient = self.edge_field(assignments)
        gradient += gradient
        gradient += self.linear
        return gradient

    def assignments(self, permutations: np.ndarray) -> np.ndarray:
        rows, columns = self.shape
        return np.eye(columns, dtype=self.linear.dtype)[permutations[:, :rows]]

    def values(self, permutations: np.ndarray) -> np.ndarray:
        assignments = self.assignments(permutations)
        return inner(assignments, self.linear + self.edge_field(assignments))


def inner(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The inner products of two stacks of matrices."""
    return np.vecdot(first.reshape(len(first), -1), second.reshape(len(second), -1))


def nearest_permutations(scores: np.ndarray) -> np.ndarray:
    """The best linear assignment of each (m, n) matrix."""
    costs = np.negative(scores, dtype=np.float64)
    return completed(np.array([linear_sum_assignment(cost)[1] for cost in costs]), costs.shape[2])


def completed(heads: np.ndarray, order: int) -> np.ndarray:
    """Permutations that begin with `heads`, and go on with the unused vertices in order."""
    unused = np.ones((len(heads), order), dtype=bool)
    unused[np.arange(len(heads))[:, None], heads] = False
    tails = unused.nonzero()[1].reshape(len(heads), order - heads.shape[1])
    return np.concatenate([heads, tails], axis=1)
