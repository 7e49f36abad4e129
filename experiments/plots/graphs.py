"""Drawings of graphs: a gallery, one graph, and a matched pair."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from bokeh import models
from bokeh.core.properties import field, value

from experiments.plots.graph_shapes import Drawing
from experiments.plots.parts import colour_bar
from experiments.plots.style import CATEGORY_COLOURS, FONT, INK, MUTED, SEQUENTIAL
from kernels.datasets import Columns, GraphDataset
from kernels.graphs.inner_product import Shares
from kernels.graphs.layout import aligned, layout

UNMATCHED = "#dfe3e9"
# The palette's yellow end is too faint for lines on white.
SHARE_COLOURS = SEQUENTIAL[-8::-1]
HEIGHT, GALLERY_ROW_HEIGHT = 440, 190
LEAST_LABELLED_SIZE = 13
CAPTION_LENGTH = 28
_NO_PARTNER: dict[str, Any] = {"x": np.nan, "y": np.nan, "about": "nothing"}


def gallery(
    dataset: GraphDataset,
    indices: Iterable[int],
    *,
    captions: Sequence[str] | None = None,
    urls: Sequence[str] | None = None,
    columns: int = 4,
) -> Any:
    """Small drawings in one plot, which is far quicker than a plot for each."""
    indices = list(indices)
    rows, places = np.divmod(np.arange(len(indices)), columns)
    centres = np.column_stack([1.4 * places, -1.3 * rows])
    drawings = [
        Drawing(dataset, index, _fitted(layout(dataset, index))[0] + centre)
        for index, centre in zip(indices, centres, strict=True)
    ]
    plot = _canvas(GALLERY_ROW_HEIGHT * (rows.max(initial=0) + 1), zoom=False)
    if not drawings:
        return plot
    titles = [str(title) for title in captions or dataset.ids[indices]]
    cells = _source({"x": centres[:, 0], "y": centres[:, 1] - 0.07, "url": urls or titles})
    cell = models.Rect(x="x", y="y", width=1.36, height=1.26, fill_alpha=0, line_color=None)
    cell_renderer = plot.add_glyph(cells, cell, hover_glyph=cell.clone(line_color=MUTED))
    if urls:
        follow = models.OpenURL(url="@url", same_tab=True)
        plot.add_tools(
            models.TapTool(renderers=[cell_renderer], callback=follow, behavior="inspect"),
            models.HoverTool(renderers=[cell_renderer], tooltips=None),
        )
    _draw(
        plot, _joined(map(Drawing.vertices, drawings)), _joined(map(Drawing.strokes, drawings)), 7
    )
    short = [t if len(t) <= CAPTION_LENGTH else f"{t[: CAPTION_LENGTH - 1]}…" for t in titles]
    _write(plot, centres - (0, 0.61), short)
    return plot


def graph_figure(dataset: GraphDataset, index: int) -> Any:
    drawing = Drawing(dataset, index, _fitted(layout(dataset, index))[0])
    plot = _canvas(HEIGHT)
    renderers = _draw(plot, drawing.vertices(), drawing.strokes(), _vertex_size([drawing]))
    _explain(plot, renderers, [("", "@about")])
    _write(plot, np.array([(0, -0.6)]), [drawing.name])
    return plot


def matching_figure(
    dataset: GraphDataset,
    index: int,
    other_dataset: GraphDataset,
    other_index: int,
    permutation: np.ndarray,
    shares: Shares,
) -> Any:
    """Two graphs side by side, coloured by their parts' shares of the matching's value.

    A vertex also takes half the share of its pairs that no drawn edge joins, such as the ends of
    paths, so that what is drawn sums to the value.
    """
    own = layout(dataset, index)
    other = aligned(layout(other_dataset, other_index), own, permutation)
    own, other = _fitted(own, other)
    left = Drawing(dataset, index, own - (0.6, 0))
    right = Drawing(other_dataset, other_index, other + np.array((0.6, 0)))
    inverse = np.argsort(permutation)
    vertex_shares, pair_shares = _drawn_shares(shares, np.r_[left.ends, inverse[right.ends]])

    vertex_parts, stroke_parts = [], []
    for drawing, opposite, partners, numbers in [
        (left, right, permutation[: len(own)], np.arange(len(own))),
        (right, left, inverse[: len(other)], inverse[: len(other)]),
    ]:
        vertices, strokes = drawing.vertices(), drawing.strokes()
        matched = partners < len(opposite.positions)
        across = opposite.vertices()
        for name, missing in _NO_PARTNER.items():
            vertices[f"partner_{name}"] = np.append(across[name], missing).take(
                partners, mode="clip"
            )
        vertices["share"] = np.where(matched, vertex_shares[numbers], np.nan)
        edge_shares = pair_shares[*numbers[drawing.ends[strokes["edge"]]].T]
        strokes["share"] = np.where(edge_shares != 0, edge_shares, np.nan)
        vertex_parts.append(vertices)
        stroke_parts.append(strokes)

    vertices, strokes = _joined(vertex_parts), _joined(stroke_parts)
    every_share = np.r_[vertices["share"], strokes["share"]]
    every_share = every_share[~np.isnan(every_share)]
    high = every_share.max() if len(every_share) else 0
    low = min(every_share.min(initial=high), high - 1)
    colours = models.LinearColorMapper(
        palette=SHARE_COLOURS, low=low, high=high, nan_color=UNMATCHED
    )
    vertices["ink"] = np.where(vertices["share"] > low + 0.3 * (high - low), "white", INK)
    for part in (vertices, strokes):
        part["portion"] = np.array([f"{share:.2f}%" for share in np.nan_to_num(part["share"])], str)

    plot = _canvas(HEIGHT)
    colour = field("share", colours)
    dots, lines = _draw(plot, vertices, strokes, _vertex_size([left, right]), colour)
    _explain(
        plot, [dots], [("", "@about"), ("matched to", "@partner_about"), ("share", "@portion")]
    )
    _explain(plot, [lines], [("", "@about"), ("share", "@portion")])
    _link_on_hover(plot, dots.data_source)
    _write(plot, np.array([(-0.6, -0.6), (0.6, -0.6)]), [left.name, right.name])
    plot.add_layout(colour_bar(colours, "share of the value (%)"), "right")
    return plot


def _drawn_shares(shares: Shares, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per cent of the value for each vertex, and for each pair of vertices in both directions."""
    both_ways = shares.edges + shares.edges.T - np.diag(shares.edges.diagonal())
    drawn = np.zeros(both_ways.shape, dtype=bool)
    drawn[*ends.T] = drawn[*ends.T[::-1]] = True
    hidden = shares.edges * ~drawn
    vertices = shares.vertices + (hidden.sum(axis=0) + hidden.sum(axis=1)) / 2
    total = abs(shares.vertices.sum() + shares.edges.sum()) or 1
    return 100 * vertices / total, 100 * both_ways / total


def _fitted(*layouts: np.ndarray) -> list[np.ndarray]:
    """Each centred, and all scaled alike so that the largest fills a unit square."""
    boxes = [
        (points.min(axis=0), points.max(axis=0)) if len(points) else (0, 0) for points in layouts
    ]
    side = max(np.max(high - low) for low, high in boxes) or 1
    return [
        (points - (low + high) / 2) / side
        for points, (low, high) in zip(layouts, boxes, strict=True)
    ]


def _vertex_size(drawings: list[Drawing]) -> float:
    order = max(len(drawing.positions) for drawing in drawings)
    return float(np.clip(100 / np.sqrt(order or 1), 5, 20))


def _joined(parts: Iterable[Columns]) -> Columns:
    parts = list(parts)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _source(columns: dict[str, Any]) -> models.ColumnDataSource:
    arrays = {name: np.asarray(column) for name, column in columns.items()}
    return models.ColumnDataSource(
        {
            name: array if array.dtype.kind == "f" else array.tolist()
            for name, array in arrays.items()
        }
    )


def _canvas(height: int, zoom: bool = True) -> Any:
    plot = models.Plot(
        height=int(height),
        sizing_mode="stretch_width",
        match_aspect=True,
        x_range=models.DataRange1d(range_padding=0.08 if zoom else 0.02),
        y_range=models.DataRange1d(range_padding=0.12 if zoom else 0.02),
        outline_line_color=None,
        toolbar_location="above" if zoom else None,
    )
    if zoom:
        plot.add_tools(models.PanTool(), models.WheelZoomTool(), models.ResetTool())
    return plot


def _draw(plot: Any, vertices: Columns, strokes: Columns, size: float, colour: Any = None) -> list:
    """The renderers of the vertices and of the edges, in their own colours unless one is given."""
    widths = strokes["weight"] * max(1, size / (5 if colour else 9))
    edge = models.MultiLine(xs="xs", ys="ys", line_width="width", line_color=colour or MUTED)
    edge_source = _source(strokes | {"width": widths})
    plot.add_glyph(edge_source, edge)
    # Edges answer the pointer at their middles, since their ends lie under the vertices.
    middle = models.Scatter(x="x", y="y", size=0.8 * size, fill_alpha=0, line_alpha=0)
    middles = plot.add_glyph(edge_source, middle)
    source = _source(vertices | {"size": size * vertices["scale"]})
    dot = models.Scatter(
        x="x", y="y", size="size", fill_color=colour or "colour", line_color="white"
    )
    dots = plot.add_glyph(source, dot)
    if size >= LEAST_LABELLED_SIZE:
        plot.add_glyph(source, _text("label", "ink", round(0.58 * size)))
    return [dots, middles]


def _text(column: str, colour: str, size: int) -> models.Text:
    return models.Text(
        x="x",
        y="y",
        text=column,
        text_color=colour,
        text_font=value(FONT),
        text_font_size=f"{size}px",
        text_align="center",
        text_baseline="middle",
    )


def _write(plot: Any, places: np.ndarray, texts: list[str]) -> None:
    source = _source({"x": places[:, 0], "y": places[:, 1], "text": texts})
    plot.add_glyph(source, _text("text", INK, 12))


def _explain(plot: Any, renderers: list, tooltips: list[tuple[str, str]]) -> None:
    plot.add_tools(
        models.HoverTool(
            renderers=renderers, tooltips=tooltips, attachment="vertical", visible=False
        )
    )


def _link_on_hover(plot: Any, vertices: models.ColumnDataSource) -> None:
    """Invisible glyphs on the vertices' source, which show for the row under the pointer."""
    look = {"line_color": CATEGORY_COLOURS[1], "line_width": 2}
    for glyph in [
        models.Segment(x0="x", y0="y", x1="partner_x", y1="partner_y", **look),
        models.Scatter(x="x", y="y", size=26, fill_color=None, **look),
        models.Scatter(x="partner_x", y="partner_y", size=26, fill_color=None, **look),
    ]:
        plot.add_glyph(vertices, glyph.clone(line_alpha=0), hover_glyph=glyph)
