"""Items that are the same but carry different labels."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path

from kernels.datasets import BagDataset, Columns, Dataset, GraphDataset, MatrixDataset

_ROUNDS = 4


def conflicting_duplicates(dataset: Dataset) -> list[list[int]]:
    """Groups of equal items with more than one label. The order within an item is immaterial."""
    groups = [list(range(len(dataset.labels)))]
    for key in _keys(dataset) if len(dataset.labels) else []:
        groups = [part for group in groups for part in _split(group, key)]
        groups = [group for group in groups if len(set(dataset.labels[group].tolist())) > 1]
    return [group for group in groups if group]


def _split(items: Iterable[int], key: Callable[[int], Hashable]) -> Iterable[list[int]]:
    parts = defaultdict(list)
    for item in items:
        parts[key(item)].append(item)
    return parts.values()


def _keys(dataset: Dataset) -> list[Callable[[int], Hashable]]:
    """Tests of equality, the cheapest first."""
    if isinstance(dataset, BagDataset):
        rows = np.array([hash(row.tobytes()) for row in dataset.instances]).view(np.uint64)
        return [np.add.reduceat(_mix(rows), dataset.instance_bounds[:-1]).__getitem__]
    if isinstance(dataset, MatrixDataset):
        return [lambda item: hash(dataset.similarities[item].tobytes())]
    assert isinstance(dataset, GraphDataset)
    colours = _refined_colours(dataset)
    return [
        np.add.reduceat(colours, dataset.vertex_bounds[:-1]).__getitem__,
        lambda item: _distance_profile(dataset, colours, item),
    ]


def _mix(values: np.ndarray) -> np.ndarray:
    """SplitMix64's scrambler. A sum of its outputs names a multiset."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ values >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return values ^ values >> np.uint64(31)


def _colours(columns: Columns, count: int) -> np.ndarray:
    colours = np.zeros(count, np.uint64)
    for values in columns.values():
        colours = _mix(_mix(colours) + np.unique(values, return_inverse=True)[1].astype(np.uint64))
    return colours


def _refined_colours(graphs: GraphDataset) -> np.ndarray:
    """Weisfeiler-Lehman colours of all vertices."""
    colours = _colours(graphs.vertex_columns, graphs.vertex_bounds[-1])
    edges = _colours(graphs.edge_columns, len(graphs.edge_ends))
    offsets = np.repeat(graphs.vertex_bounds[:-1], np.diff(graphs.edge_bounds))
    sources, targets = graphs.edge_ends.T + offsets
    for _ in range(_ROUNDS):
        sums = _mix(~colours)
        np.add.at(sums, sources, _mix(_mix(colours[targets]) + edges))
        np.add.at(sums, targets, _mix(_mix(colours[sources]) + edges + np.uint64(graphs.directed)))
        colours = _mix(sums)
    return colours


def _distance_profile(graphs: GraphDataset, colours: np.ndarray, item: int) -> int:
    """Tells apart graphs that have the same colours, such as a 6-ring and two 3-rings."""
    colours = colours[slice(*graphs.vertex_bounds[item : item + 2])]
    ends = graphs.edge_ends[slice(*graphs.edge_bounds[item : item + 2])]
    adjacency = coo_array((np.ones(len(ends)), ends.T.astype(np.int32)), (len(colours),) * 2)
    distances = shortest_path(adjacency.tocsr(), directed=graphs.directed, unweighted=True)
    seen = _mix(_mix(np.ascontiguousarray(distances).view(np.uint64)) + colours).sum(axis=1)
    return int(_mix(seen + colours).sum())
