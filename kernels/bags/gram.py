"""Bag kernels on bags of any sizes, in float64 and in bounded memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from kernels.bags.instance_kernels import InstanceKernel, InstanceKernelName

Normalization = Literal["size", "self", "none"]
BAG_KERNELS = ("mean", "best-match", "assignment", "miles")
# The other two are means by definition.
NORMALIZED_KERNELS = ("mean", "assignment")

MAX_BAG_SIZE = 5_000
# A tile holds whole bags: about this many instances by twice as many.
TILE_SIDE = 200


def bag_gram(
    bags: Sequence[ArrayLike],
    others: Sequence[ArrayLike] | None = None,
    *,
    sigma: float = 1.0,
    bag_kernel: str = "mean",
    instance_kernel: InstanceKernelName = "gaussian",
    degree: int = 2,
    normalization: Normalization = "size",
) -> np.ndarray:
    """The (bags, others) matrix of bag kernel values; `others` are the training bags."""
    kernel = BagKernel(bag_kernel, InstanceKernel(instance_kernel, sigma, degree), normalization)
    rows = _checked(bags, "bags")
    columns = rows if others is None else _checked(others, "others")
    if rows[0].shape[1] != columns[0].shape[1]:
        raise ValueError(
            f"bags have {rows[0].shape[1]} features but others have {columns[0].shape[1]}"
        )
    return kernel(rows, columns)


@dataclass(frozen=True)
class BagKernel:
    name: str = "mean"
    instance: InstanceKernel = InstanceKernel()  # noqa: RUF009 (it is frozen)
    normalization: Normalization = "size"

    def __post_init__(self) -> None:
        for parameter, value, known in [
            ("bag_kernel", self.name, BAG_KERNELS),
            ("normalization", self.normalization, get_args(Normalization)),
        ]:
            if value not in known:
                raise ValueError(f"{parameter} must be one of {', '.join(known)}, not {value!r}")

    def __call__(self, bags: Sequence[np.ndarray], others: Sequence[np.ndarray]) -> np.ndarray:
        centre = np.concatenate(others).mean(axis=0)
        rows = _Stack(bags, self.instance, centre)
        columns = rows if others is bags else _Stack(others, self.instance, centre)
        if self.name == "miles":
            return _miles(rows, columns)
        gram = _pairwise(rows, columns, _REDUCTIONS[self.name])
        if self.name in NORMALIZED_KERNELS:
            gram /= np.outer(self._norms(rows), self._norms(columns))
        return gram

    def _norms(self, stack: "_Stack") -> np.ndarray:
        """1 / f(x) in equation (1)."""
        sizes = np.diff(stack.bounds).astype(float)
        if self.normalization == "none":
            return np.ones_like(sizes)
        if self.normalization == "size":
            # A sum has N·N′ terms, an assignment about √(N·N′).
            return sizes if self.name == "mean" else np.sqrt(sizes)
        own = np.sum if self.name == "mean" else np.trace
        squares = np.array([own(tile) for tile in stack.own_tiles()])
        return np.sqrt(np.where(squares > 0, squares, 1))


class _Group(NamedTuple):
    """Neighbouring bags: their numbers, their instances, and where each begins among those."""

    bags: slice
    instances: slice
    bounds: np.ndarray


class _Stack:
    """The instances of many bags, end to end."""

    def __init__(
        self, bags: Sequence[np.ndarray], kernel: InstanceKernel, centre: np.ndarray
    ) -> None:
        self.kernel = kernel
        self.count = len(bags)
        self.bounds = np.cumsum([0, *map(len, bags)])
        self.rows, self.columns = kernel.factors(np.concatenate(bags), centre)

    def groups(self, side: int) -> list[_Group]:
        _, firsts = np.unique(self.bounds[:-1] // side, return_index=True)
        return [
            _Group(
                slice(first, end),
                slice(self.bounds[first], self.bounds[end]),
                self.bounds[first : end + 1] - self.bounds[first],
            )
            for first, end in pairwise([*firsts, self.count])
        ]

    def own_tiles(self) -> Iterator[np.ndarray]:
        for start, end in pairwise(self.bounds):
            yield self.kernel.tile(self.rows[start:end], self.columns[:, start:end])

    def tiles(self, other: "_Stack", upper: bool) -> Iterator[tuple[_Group, _Group, np.ndarray]]:
        """With `upper`, tiles that lie wholly below the diagonal are left out."""
        column_groups = other.groups(2 * TILE_SIDE)
        for row in self.groups(TILE_SIDE):
            for column in column_groups:
                if not upper or column.bags.stop > row.bags.start:
                    factors = self.rows[row.instances], other.columns[:, column.instances]
                    yield row, column, self.kernel.tile(*factors)


# From a tile and the bounds of its bags along each side to those bags' values.
_Reduction = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def _pairwise(rows: _Stack, columns: _Stack, reduce: _Reduction) -> np.ndarray:
    gram = np.zeros((rows.count, columns.count))
    for row, column, tile in rows.tiles(columns, upper=rows is columns):
        gram[row.bags, column.bags] = reduce(tile, row.bounds, column.bounds)
    return np.triu(gram) + np.triu(gram, 1).T if rows is columns else gram


def _over_rows(operation: np.ufunc, tile: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    # reduceat is slow along the first axis.
    return np.array([operation.reduce(tile[start:end]) for start, end in pairwise(bounds)])


def _sums(tile: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.add.reduceat(_over_rows(np.add, tile, rows), columns[:-1], axis=1)


def _best_matches(tile: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    of_columns = np.add.reduceat(_over_rows(np.maximum, tile, rows), columns[:-1], axis=1)
    of_rows = np.add.reduceat(np.maximum.reduceat(tile, columns[:-1], axis=1), rows[:-1])
    return (of_columns / np.diff(columns) + of_rows / np.diff(rows)[:, None]) / 2


def _assignments(tile: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.array(
        [
            [_assignment(tile[top:bottom, left:right]) for left, right in pairwise(columns)]
            for top, bottom in pairwise(rows)
        ]
    )


def _assignment(values: np.ndarray) -> float:
    costs = -values
    if len(values) == values.shape[1] > 20:
        # Shifting whole columns leaves the best square assignment alone and shortens the search.
        costs += values.mean(axis=0)
    return values[linear_sum_assignment(costs)].sum()


_REDUCTIONS: dict[str, _Reduction] = {
    "mean": _sums,
    "best-match": _best_matches,
    "assignment": _assignments,
}


def _miles(rows: _Stack, training: _Stack) -> np.ndarray:
    """φ·φ′ over the training instances, where φ(B) holds B's best kernel value with each."""
    gram = np.zeros((rows.count, training.count))
    for start in range(0, training.bounds[-1], 2 * TILE_SIDE):
        prototypes = training.columns[:, start : start + 2 * TILE_SIDE]
        features = _embed(rows, prototypes)
        gram += features @ (features if rows is training else _embed(training, prototypes)).T
    return gram / training.bounds[-1]


def _embed(stack: _Stack, prototypes: np.ndarray) -> np.ndarray:
    return np.vstack(
        [
            _over_rows(np.maximum, stack.kernel.tile(stack.rows[instances], prototypes), bounds)
            for _, instances, bounds in stack.groups(TILE_SIDE)
        ]
    )


def _checked(bags: Sequence[ArrayLike], name: str) -> list[np.ndarray]:
    arrays = [np.asarray(bag, dtype=np.float64) for bag in bags]
    if not arrays:
        raise ValueError(f"{name} is empty")
    for index, bag in enumerate(arrays):
        place = f"{name}[{index}]"
        if bag.ndim != 2 or bag.size == 0:
            raise ValueError(f"{place} has shape {bag.shape}; a bag is an (instances, d) array")
        if bag.shape[1] != arrays[0].shape[1]:
            raise ValueError(
                f"{place} has {bag.shape[1]} features but {name}[0] has {arrays[0].shape[1]}"
            )
        if len(bag) > MAX_BAG_SIZE:
            raise ValueError(f"{place} has {len(bag):,} instances; the limit is {MAX_BAG_SIZE:,}")
        if not np.isfinite(bag).all():
            raise ValueError(f"{place} holds a value that is NaN or infinite")
    return arrays
