"""From a dataset's raw columns to attributed graphs. Nothing here reads a label."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from kernels.datasets import GraphDataset
from kernels.graphs.features import Categories, Features, fit_features, spread_sample
from kernels.graphs.graph import MAX_ORDER, AttributedGraph
from kernels.graphs.neighbourhoods import Neighbourhoods, arcs_of, fit_neighbourhoods

MAX_PATH_LENGTH, MAX_NEIGHBOURHOOD = 8, 5
# The graphs are dense arrays, and the solver keeps a second copy.
MAX_ENCODED_BYTES = 800 * 2**20
# Every edge channel costs the solver a matrix product, while vertex channels are almost free.
VERTEX_RANK, EDGE_RANK = 64, 5
BALANCING_SAMPLE = 200
# Each further distance gets this much of the share of the one before.
PATH_DECAY = 0.7
# The neighbourhoods' part of what is left for the vertices.
NEIGHBOURHOOD_SHARE = 0.5


@dataclass(frozen=True)
class Encoding:
    """How attributes become vectors.

    Weights go by column name; the default is 1, and 0 leaves a column out. `edge_share` is the
    edges' part of a typical graph's squared norm. `numbers` compares standardised numbers by a
    Gaussian of their distance, whose width `bandwidth` scales, or by their product. Vertices up to
    `path_length` edges apart are joined in a channel for that distance. Vertices that have
    categories are also compared by those up to `neighbourhood` edges around them. `plain` is the
    paper's encoding: one-hot categories and raw numbers, to which only the weights apply.
    """

    vertex_weights: Mapping[str, float] = field(default_factory=dict)
    edge_weights: Mapping[str, float] = field(default_factory=dict)
    edge_share: float = 0.3
    numbers: Literal["gaussian", "product"] = "gaussian"
    bandwidth: float = 1.0
    path_length: int = 3
    plain: bool = False
    neighbourhood: int = 2

    def __post_init__(self) -> None:
        weights = [*self.vertex_weights.values(), *self.edge_weights.values()]
        for holds, rule in [
            (all(0 <= weight < np.inf for weight in weights), "weights must be 0 or more"),
            (0 <= self.edge_share <= 1, "edge_share must be from 0 to 1"),
            (self.numbers in ("gaussian", "product"), "numbers must be gaussian or product"),
            (0 < self.bandwidth < np.inf, "bandwidth must be above 0"),
            (
                self.path_length in range(1, MAX_PATH_LENGTH + 1),
                f"path_length must be from 1 to {MAX_PATH_LENGTH}",
            ),
            (
                self.neighbourhood in range(MAX_NEIGHBOURHOOD + 1),
                f"neighbourhood must be from 0 to {MAX_NEIGHBOURHOOD}",
            ),
        ]:
            if not holds:
                raise ValueError(rule)


DEFAULT_ENCODING = Encoding()
PAPER_ENCODING = Encoding(plain=True)


@dataclass(frozen=True)
class Encoder:
    vertex_features: Features
    edge_features: Features
    neighbourhoods: Neighbourhoods
    # For the distances 2, 3 and so on.
    path_scales: np.ndarray
    vertex_scale: float = 1
    neighbourhood_scale: float = 1
    edge_scale: float = 1

    def encode(
        self, dataset: GraphDataset, indices: Iterable[int] | None = None
    ) -> list[AttributedGraph]:
        """The graphs of the fitted dataset, or of another with the same columns."""
        chosen = np.arange(len(dataset)) if indices is None else np.fromiter(indices, dtype=int)
        check_orders(dataset)
        channels = self.edge_features.width + len(self.path_scales)
        width = self.vertex_features.width + self.neighbourhoods.width
        orders = dataset.sizes[chosen]
        size = 8 * int(orders @ (width + channels * orders))
        if size > MAX_ENCODED_BYTES:
            raise ValueError(
                f"with {channels} edge channels these graphs need {size >> 20:,} MB, and the limit "
                f"is {MAX_ENCODED_BYTES >> 20:,} MB: use fewer graphs, edge attributes or paths"
            )
        return [self._graph(dataset, index) for index in chosen.tolist()]

    def _graph(self, dataset: GraphDataset, index: int) -> AttributedGraph:
        vertex_rows = slice(*dataset.vertex_bounds[index : index + 2])
        edge_rows = slice(*dataset.edge_bounds[index : index + 2])
        vertices = self.vertex_scale * self.vertex_features(dataset.vertex_columns, vertex_rows)
        attributes = self.edge_scale * self.edge_features(dataset.edge_columns, edge_rows)
        order, width = len(vertices), attributes.shape[1]
        edges = np.zeros((order, order, width + len(self.path_scales)))
        ends = dataset.edge_ends[edge_rows]
        for sources, targets in [ends.T] if dataset.directed else [ends.T, ends.T[::-1]]:
            edges[sources, targets, :width] = attributes
        arcs = arcs_of(ends, dataset.directed)
        adjacent = np.eye(order, dtype=np.float32)
        adjacent[*arcs.T] = 1
        near = adjacent > 0
        for channel, scale in enumerate(self.path_scales, start=width):
            reached = near @ adjacent > 0
            edges[:, :, channel] = scale * (reached ^ near)
            near = reached
        around = self.neighbourhoods(dataset.vertex_columns, vertex_rows, arcs)
        return AttributedGraph(np.hstack([vertices, self.neighbourhood_scale * around]), edges)


def check_orders(dataset: GraphDataset) -> None:
    if dataset.sizes.max(initial=0) > MAX_ORDER:
        largest = dataset.sizes.argmax()
        raise ValueError(
            f"graph {dataset.ids[largest]} has {dataset.sizes[largest]:,} vertices; "
            f"the limit is {MAX_ORDER:,}"
        )


def fit_encoder(dataset: GraphDataset, encoding: Encoding = DEFAULT_ENCODING) -> Encoder:
    numbers = "raw" if encoding.plain else encoding.numbers
    vertex_features, edge_features = (
        fit_features(owner, columns, weights, numbers, encoding.bandwidth, rank)
        for owner, columns, weights, rank in [
            ("vertex", dataset.vertex_columns, encoding.vertex_weights, VERTEX_RANK),
            ("edge", dataset.edge_columns, encoding.edge_weights, EDGE_RANK),
        ]
    )
    path_scales = np.ones(0 if encoding.plain else encoding.path_length - 1)
    names = [part.names[0] for _, part in vertex_features.parts if isinstance(part, Categories)]
    around = fit_neighbourhoods(dataset, names, 0 if encoding.plain else encoding.neighbourhood)
    encoder = Encoder(vertex_features, edge_features, around, path_scales)
    return encoder if encoding.plain else _balanced(encoder, dataset, encoding.edge_share)


def _balanced(encoder: Encoder, dataset: GraphDataset, edge_share: float) -> Encoder:
    """Scale the parts to their shares, so that sparse and complete graphs need no other setting."""
    width = encoder.edge_features.width
    channels = np.zeros(width + len(encoder.path_scales))
    vertices = order = 0.0
    for index in spread_sample(len(dataset), BALANCING_SAMPLE):
        [graph] = encoder.encode(dataset, [index])
        channels += np.einsum("ijc,ijc->c", graph.edges, graph.edges)
        own = graph.vertices[:, : encoder.vertex_features.width]
        vertices += np.vdot(own, own)
        order += graph.order
    order = max(order, 1)
    # A kind of edge that is rarer than one a vertex is not inflated to make up its share.
    energies = np.maximum([channels[:width].sum(), *channels[width:]], order)
    portions = PATH_DECAY ** np.arange(len(energies))
    portions /= portions[np.r_[True, channels[width:] > 0]].sum()
    scales = np.sqrt(edge_share * portions * order / energies)
    depth = len(encoder.neighbourhoods.depths)
    around = (1 - edge_share) * NEIGHBOURHOOD_SHARE * bool(depth)
    return replace(
        encoder,
        vertex_scale=np.sqrt((1 - edge_share - around) * order / (vertices or order)),
        neighbourhood_scale=np.sqrt(around / (depth or 1)),
        edge_scale=scales[0],
        path_scales=scales[1:],
    )
