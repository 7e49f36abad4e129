"""Equation (1) for a whole block of (n, n′) cells at once.

The kernel is a sum over pairs of instances, and the cells' bags share their instances. So each
pair is computed once, and two products with the pools' membership marks give every cell's sum.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from kernels.bags.gram import BagKernel
from kernels.bags.instance_kernels import InstanceKernel
from kernels.bags.order import OrderParameters
from kernels.bags.problems import Pool, Replicate

TILE_BYTES = 1 << 18
CUBE_CENTRE = 0.5


def float32_suffices(kernel: InstanceKernel, order: OrderParameters) -> bool:
    """Whether float32 tiles give a Gram matrix that is well within a relative 1e-6."""
    if min(order.size_pos, order.size_neg) < 10:  # too few pairs for rounding to average out
        return False
    if kernel.name == "gaussian":
        # Large exponents cancel; small ones leave the signal in the last digits.
        return 1 <= order.dimension / (4 * kernel.sigma**2) <= 8
    return kernel.name == "polynomial" and 2 <= kernel.degree <= 4


class _Side:
    """One class's bags at several numbers of relevant instances."""

    def __init__(
        self, pool: Pool, counts: Sequence[int], kernel: BagKernel, dtype: DTypeLike
    ) -> None:
        instances, marks = pool.members(counts)
        self.kernel = kernel.instance
        self.bags, self.width, dimension = instances.shape
        rows, self.columns = self.kernel.factors(
            instances.reshape(-1, dimension), CUBE_CENTRE, dtype
        )
        self.rows = rows.reshape(self.bags, self.width, -1)
        self.marks = marks.astype(dtype)
        self.exact_marks = marks.astype(np.float64)
        self.norms = np.full((len(counts), self.bags), 1.0)
        if kernel.normalization == "size":
            self.norms *= pool.size
        elif kernel.normalization == "self":
            for bag in range(self.bags):
                self.norms[:, bag] = np.sqrt(self._same_count_sums(bag, bag, bag + 1)[:, 0])

    def within(self, training: int) -> np.ndarray:
        """Kernel values inside the class, shaped (counts, bags, training bags)."""
        sums = np.empty((len(self.marks), self.bags, training))
        for bag in range(training):
            sums[:, bag:, bag] = self._same_count_sums(bag, bag, self.bags)
            sums[:, :bag, bag] = sums[:, bag, :bag]
        return sums / (self.norms[:, :, None] * self.norms[:, None, :training])

    def across(self, other: "_Side", training: int, first: int) -> np.ndarray:
        """Values of the other class's bags from `first` on with this one's training bags,
        shaped (own counts, other's counts, other's bags, training bags)."""
        values = np.empty((len(self.marks), len(other.marks), other.bags - first, training))
        for bag in range(training):
            partial = self._sum_own_instances(bag, other, first, other.bags)
            values[..., bag] = other.exact_marks @ partial.transpose(0, 2, 1)
        values /= self.norms[:, None, None, :training]
        values /= other.norms[:, first:, None]
        return values

    def _same_count_sums(self, bag: int, first: int, end: int) -> np.ndarray:
        partial = self._sum_own_instances(bag, self, first, end)
        return np.matvec(partial, self.exact_marks)

    def _sum_own_instances(self, bag: int, other: "_Side", first: int, end: int) -> np.ndarray:
        """Sums over this bag's instances, shaped (own counts, other's bags, their instances)."""
        columns = other.columns[:, first * other.width : end * other.width]
        rows, total = self.rows[bag], columns.shape[1]
        step = max(TILE_BYTES // (self.width * rows.itemsize) // 64, 1) * 64
        tile = np.empty((self.width, step), rows.dtype)
        sums = np.empty((len(self.marks), total), rows.dtype)
        for start in range(0, total, step):
            part = columns[:, start : start + step]
            values = self.kernel.tile(rows, part, out=tile if part.shape[1] == step else None)
            np.matmul(self.marks, values, out=sums[:, start : start + step])
        return sums.astype(np.float64).reshape(len(self.marks), end - first, other.width)


class PooledGrams:
    """The mean kernel's matrices for every pair of a positive and a negative count."""

    def __init__(
        self,
        replicate: Replicate,
        relevant_pos: Sequence[int],
        relevant_neg: Sequence[int],
        kernel: BagKernel,
        dtype: DTypeLike,
    ) -> None:
        positive = _Side(replicate.positive, relevant_pos, kernel, dtype)
        negative = _Side(replicate.negative, relevant_neg, kernel, dtype)
        self._half = half = len(replicate.train_labels) // 2
        self._positive = dict(zip(relevant_pos, positive.within(half), strict=True))
        self._negative = dict(zip(relevant_neg, negative.within(half), strict=True))
        self._to_positive = positive.across(negative, half, first=0)
        self._to_negative = negative.across(positive, half, first=half)
        self._counts = list(relevant_pos), list(relevant_neg)

    def __call__(self, relevant_pos: int, relevant_neg: int) -> tuple[np.ndarray, np.ndarray]:
        """One cell's (ℓ, ℓ) training matrix and (t, ℓ) test matrix."""
        half = self._half
        row, column = self._counts[0].index(relevant_pos), self._counts[1].index(relevant_neg)
        positive, negative = self._positive[relevant_pos], self._negative[relevant_neg]
        cross = self._to_positive[row, column]
        return (
            _blocks(positive[:half], cross[:half].T, cross[:half], negative[:half]),
            _blocks(positive[half:], self._to_negative[column, row], cross[half:], negative[half:]),
        )


def _blocks(*quarters: np.ndarray) -> np.ndarray:
    """np.block for four equal quarters in reading order, at a fraction of its overhead."""
    height, width = quarters[0].shape
    whole = np.empty((2, height, 2, width))
    whole[0, :, 0], whole[0, :, 1], whole[1, :, 0], whole[1, :, 1] = quarters
    return whole.reshape(2 * height, 2 * width)
