"""Equation (1) for a whole block of (n, n′) cells at once.

The kernel is a sum over pairs of instances, and the cells' bags share their instances. So each
pair is computed once, and two products with the pools' membership marks give every cell's sum.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from operator import iadd

import numpy as np
from numpy.typing import DTypeLike

from kernels.bags.gram import BagKernel
from kernels.bags.instance_kernels import InstanceKernel
from kernels.bags.order import OrderParameters
from kernels.bags.pieces import Piece
from kernels.bags.problems import Pool, Replicate

# Sums over the pieces that near_miss does not change, for the next panel to reuse.
SharedSums = dict[tuple[object, ...], np.ndarray]


def float32_suffices(kernel: InstanceKernel, order: OrderParameters) -> bool:
    """Whether float32 tiles give a Gram matrix that is well within a relative 1e-6."""
    if min(order.size_pos, order.size_neg) < 10:  # too few pairs for rounding to average out
        return False
    if kernel.name == "gaussian":
        # Large exponents cancel; small ones leave the signal in the last digits.
        return 1 <= order.dimension / (4 * kernel.sigma**2) <= 8
    return kernel.name == "polynomial" and 2 <= kernel.degree <= 4


class _Side:
    """One class's bags at several numbers of relevant instances.

    With `split`, its relevant instances are a piece of their own, which no other panel has.
    """

    def __init__(
        self, pool: Pool, counts: Sequence[int], kernel: BagKernel, dtype: DTypeLike, split: bool
    ) -> None:
        instances, marks = pool.members(counts)
        cut = max(counts) if split else 0
        self.pieces = [
            Piece(instances[:, part], marks[:, part], kernel.instance, dtype)
            for part in (slice(cut), slice(cut, None))
            if marks[:, part].size
        ]
        self.unshared = self.pieces[0] if cut else None
        self.norms = np.ones((len(counts), len(instances)))
        if kernel.normalization == "size":
            self.norms *= pool.size
        elif kernel.normalization == "self":
            pairs = product(self.pieces, repeat=2)
            self.norms = np.sqrt(sum(own.alone(other) for own, other in pairs))


class PooledGrams:
    """The mean kernel's matrices for every pair of a positive and a negative count."""

    def __init__(
        self,
        replicate: Replicate,
        relevant_pos: Sequence[int],
        relevant_neg: Sequence[int],
        kernel: BagKernel,
        dtype: DTypeLike,
        shared: SharedSums | None = None,
    ) -> None:
        positive = _Side(replicate.positive, relevant_pos, kernel, dtype, split=False)
        negative = _Side(replicate.negative, relevant_neg, kernel, dtype, split=shared is not None)
        self._half = half = len(replicate.train_labels) // 2

        def total(
            sums: Callable[..., np.ndarray], own: _Side, other: _Side, *at: int
        ) -> np.ndarray:
            def of(pair: tuple[Piece, Piece]) -> np.ndarray:
                if shared is None or negative.unshared in pair:
                    return sums(*pair, *at)
                key = (sums, *(piece.content for piece in pair), *at)
                if key not in shared:
                    shared[key] = sums(*pair, *at)
                    shared[key].flags.writeable = False
                return shared[key]

            first, *rest = map(of, product(own.pieces, other.pieces))
            return reduce(iadd, rest, np.require(first, requirements="W"))

        def within(side: _Side) -> np.ndarray:
            norms = side.norms[:, :, None] * side.norms[:, None, :half]
            return total(Piece.within, side, side, half) / norms

        def across(own: _Side, other: _Side, first: int) -> np.ndarray:
            values = total(Piece.across, own, other, half, first)
            values /= own.norms[:, None, None, :half]
            values /= other.norms[:, first:, None]
            return values

        self._positive, self._negative = within(positive), within(negative)
        self._to_positive = across(positive, negative, first=0)
        self._to_negative = across(negative, positive, first=half)
        self._counts = list(relevant_pos), list(relevant_neg)

    def __call__(self, relevant_pos: int, relevant_neg: int) -> tuple[np.ndarray, np.ndarray]:
        """One cell's (ℓ, ℓ) training matrix and (t, ℓ) test matrix."""
        half = self._half
        row, column = self._counts[0].index(relevant_pos), self._counts[1].index(relevant_neg)
        positive, negative = self._positive[row], self._negative[column]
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
