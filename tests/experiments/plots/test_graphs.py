import json

import numpy as np
import pytest
from bokeh import models

from experiments.plots.embed import embed
from experiments.plots.graphs import gallery, graph_figure, matching_figure
from kernels import sh_inner_product
from kernels.graphs.inner_product import shares
from tests.support.graphs import graph_dataset, path, ring

DATASET = graph_dataset(
    [path(3), ring(5), (0, []), (1, [(0, 0)])],
    {"element": [*"CNO", *"OCCCN", "$$x$$"]},
    {"type": ["single", "double", *["single"] * 3, "aromatic", "double", "single"]},
)


def pair_figure(first, second):
    x, y = DATASET.items[first], DATASET.items[second]
    permutation = sh_inner_product(x, y).permutation
    return matching_figure(DATASET, first, DATASET, second, permutation, shares(x, y, permutation))


def data_with(figure, column):
    sources = figure.select(models.ColumnDataSource)
    return next(source.data for source in sources if column in source.data)


def test_partners_point_at_each_other_and_the_unmatched_have_no_share():
    vertices = data_with(pair_figure(0, 1), "partner_x")
    partners = [
        np.flatnonzero((vertices["x"] == x) & (vertices["y"] == y)).tolist()
        for x, y in zip(vertices["partner_x"], vertices["partner_y"], strict=True)
    ]
    assert partners == [[6], [7], [3], [2], [], [], [0], [1]]
    assert np.flatnonzero(np.isnan(vertices["share"])).tolist() == [4, 5]


@pytest.mark.parametrize("pair", [(0, 1), (1, 0), (1, 1)])
def test_the_shares_of_each_drawing_sum_to_the_value(pair):
    figure = pair_figure(*pair)
    vertices, strokes = data_with(figure, "partner_x"), data_with(figure, "xs")
    for side in (-1, 1):
        parts = [part["share"][side * part["x"] > 0] for part in (vertices, strokes)]
        assert np.nansum(np.concatenate(parts)) == pytest.approx(100)


def test_a_double_bond_has_two_lines():
    assert data_with(graph_figure(DATASET, 0), "xs")["edge"] == [0, 1, 1]


def test_odd_graphs_are_drawn_without_scripts_or_tex():
    figures = [
        *(pair_figure(*pair) for pair in [(2, 2), (2, 3), (3, 0)]),
        *(graph_figure(DATASET, index) for index in range(4)),
        gallery(DATASET, range(4), captions=["$$a$$"] * 4, urls=["/a/"] * 4),
        gallery(DATASET, []),
    ]
    text = json.dumps(embed(dict(enumerate(figures))), allow_nan=False)
    assert "$$a$$" in text
    assert "CustomJS" not in text
    assert '"TeX' not in text
