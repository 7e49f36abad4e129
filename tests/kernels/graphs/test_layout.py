import numpy as np
import pytest
from scipy.spatial.distance import pdist

from kernels.graphs.layout import aligned, layout
from tests.support.graphs import graph_dataset, path, ring


def test_a_ring_is_a_regular_polygon():
    positions = layout(graph_dataset([ring(6)]), 0)
    sides = np.linalg.norm(positions - np.roll(positions, 1, axis=0), axis=1)
    radii = np.linalg.norm(positions - positions.mean(axis=0), axis=1)
    assert np.r_[sides, radii] == pytest.approx(np.ones(12), abs=0.1)


def test_twins_and_loose_parts_do_not_overlap():
    edges = [(0, 1), (0, 2), (0, 3), (0, 4), (5, 6), (7, 7)]
    assert pdist(layout(graph_dataset([(10, edges)]), 0)).min() > 0.7


def test_given_coordinates_keep_their_shape():
    coordinates = np.array([(9, 9), (0, 0), (4, 0), (4, 2.0)])
    dataset = graph_dataset([(1, []), path(3)], coordinates=coordinates)
    assert layout(dataset, 1).tolist() == [[-2, -1], [2, -1], [2, 1]]


def test_alignment_undoes_a_turn_a_mirror_and_a_relabelling():
    fixed = np.random.default_rng(0).normal(size=(5, 2))
    moving = fixed[[3, 1, 0, 2]] @ np.array([[0.6, 0.8], [0.8, -0.6]]) + 7
    assert aligned(moving, fixed, np.array([2, 1, 3, 0, 4])) == pytest.approx(fixed[[3, 1, 0, 2]])
