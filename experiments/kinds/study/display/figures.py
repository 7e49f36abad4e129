"""The figures of a study's page. They are built empty, and `StudyPage.data` fills their sources."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh import models

from experiments.kinds.parameters import as_text
from experiments.kinds.study.case import Case
from experiments.kinds.study.loading import dataset_of
from experiments.kinds.study.methods import AUTO, BASELINES
from experiments.plots.parts import colour_bar, empty_source, legend, new_plot
from experiments.plots.style import CATEGORY_COLOURS, INK, MARKERS, MUTED, SEQUENTIAL
from kernels.builtin.characters import model_contour

POINT_COLUMNS = ("x", "y", "pick", "id", "label", "predicted")
# With more classes than this, a legend would leave no room for the plot.
MAX_LEGEND_CLASSES = 16
SPECTRUM_POINTS = 300


def matrix_figure(case: Case, pair_url: str | None) -> Any:
    shown = case.get("shown")
    side, labels = len(shown), case.items["labels"][shown].astype(str)
    plot = new_plot(
        x_label="class",
        grid=False,
        height=500,
        # The colour bar is laid out before it has any values to label.
        min_border_right=90,
        x_range=models.Range1d(0, side, bounds="auto"),
        y_range=models.Range1d(0, side, bounds="auto"),
        tags=[{"get": pair_url}] if pair_url else [],
    )
    colours = models.LinearColorMapper(SEQUENTIAL, nan_color="#eceff3")
    image = models.Image(image="image", x=0, y=0, dw=side, dh=side, color_mapper=colours)
    cells = plot.add_glyph(empty_source("matrix", ["image"]), image)
    plot.add_layout(colour_bar(colours, "similarity"), "right")
    _hover_beside(plot, cells, "@image{0.000}", "right")

    places = np.arange(side)
    names = {"id": case.items["ids"][shown].astype(str).tolist(), "label": labels.tolist()}
    for attachment, edges in [
        ("left", {"left": 0, "right": side, "bottom": side - places - 1, "top": side - places}),
        ("above", {"left": places, "right": places + 1, "bottom": 0, "top": side}),
    ]:
        columns = {name: np.full(side, edge) for name, edge in edges.items()}
        strip = models.Quad(**{name: name for name in edges}, fill_color=None, line_color=None)
        strips = plot.add_glyph(models.ColumnDataSource(columns | names), strip)
        _hover_beside(plot, strips, "@id (class @label)", attachment)

    starts = np.flatnonzero(np.r_[True, labels[1:] != labels[:-1]])
    middles = (starts + np.r_[starts[1:], side]) / 2
    for axis, ticks in ((plot.below[0], middles), (plot.left[0], side - middles)):
        _name_ticks(axis, ticks, labels[starts].tolist())
    borders = models.ColumnDataSource({"x": starts[1:], "y": side - starts[1:]})
    plot.add_glyph(borders, models.VSpan(x="x", line_color="white"))
    plot.add_glyph(borders, models.HSpan(y="y", line_color="white"))
    return plot


def _name_ticks(axis: Any, ticks: np.ndarray, names: list[str]) -> None:
    axis.ticker = models.FixedTicker(ticks=sorted(ticks.tolist()))
    texts = map(models.PlainText, names)
    axis.major_label_overrides = dict(zip(ticks.tolist(), texts, strict=True))
    axis.major_label_policy = models.NoOverlap()


def _hover_beside(plot: Any, renderer: Any, text: str, attachment: str) -> None:
    look: Any = {"attachment": attachment, "point_policy": "follow_mouse", "visible": False}
    plot.add_tools(models.HoverTool(renderers=[renderer], tooltips=text, **look))


def embedding_figure(case: Case, item_url: str | None) -> Any:
    plot = new_plot(x_label="first component", y_label="second component", height=400)
    link = [{"get": item_url, "column": "pick"}] if item_url else []
    classes, dots = case.state["classes"], []
    for number in range(len(classes)):
        # Colour and marker run out of step, so that 64 classes all differ.
        colour = CATEGORY_COLOURS[number % len(CATEGORY_COLOURS)]
        marker = MARKERS[(number + number // len(MARKERS)) % len(MARKERS)]
        size = 8 if case.state["count"] < 600 else 5
        dot = models.Scatter(
            size=size, marker=marker, fill_color=colour, fill_alpha=0.8, line_color=None
        )
        dots.append(plot.add_glyph(empty_source(f"class-{number}", POINT_COLUMNS, tags=link), dot))
    ring = models.Scatter(size=size + 6, fill_color=None, line_color=INK, line_width=1.2)
    rings = plot.add_glyph(empty_source("misclassified", ("x", "y")), ring)
    tooltips = [("item", "@id"), ("class", "@label"), ("predicted", "@predicted")]
    plot.add_tools(models.HoverTool(renderers=dots, tooltips=tooltips, limit=3, visible=False))
    if link:
        plot.add_tools(models.TapTool(renderers=dots, visible=False))
    named = len(classes) * (len(classes) <= MAX_LEGEND_CLASSES)
    key = legend([*classes[:named], "misclassified"], [*dots[:named], rings])
    key.ncols = 6
    plot.add_layout(key, "below")
    return plot


def embedding_data(case: Case, method: str) -> dict[str, Any]:
    points, predicted = case.get("embedding"), case.predicted(method)
    classes = np.array([*case.state["classes"], "–"])
    truth = np.unique(case.items["labels"], return_inverse=True)[1]
    values = [
        *points.T,
        np.array([f"{item} {method}" for item in range(len(truth))]),
        case.items["ids"].astype(str),
        classes[truth],
        classes[predicted],
    ]
    wrong = points[(predicted >= 0) & (predicted != truth)]
    return {
        "misclassified": {"x": wrong[:, 0], "y": wrong[:, 1]},
        **{
            f"class-{number}": {
                name: column[truth == number].tolist()
                for name, column in zip(POINT_COLUMNS, values, strict=True)
            }
            for number in range(len(classes) - 1)
        },
    }


def spectrum_figure() -> Any:
    plot = new_plot(
        x_label="rank by size, within its sign", y_label="|eigenvalue|", height=400, x_log=True
    )
    plot.y_scale = models.LogScale()
    plot.left[0].update(ticker=models.LogTicker(), formatter=models.LogTickFormatter())
    signs, lines = ("positive", "negative"), []
    for sign, colour, marker in zip(signs, CATEGORY_COLOURS, MARKERS, strict=False):
        source = empty_source(sign, ("x", "y"))
        plot.add_glyph(source, models.Line(line_color=colour))
        lines.append(
            plot.add_glyph(
                source, models.Scatter(marker=marker, fill_color=colour, line_color=None)
            )
        )
    plot.add_layout(legend(signs, lines), "below")
    return plot


def spectrum_data(eigenvalues: np.ndarray) -> dict[str, Any]:
    sources = {}
    for sign, sizes in (("positive", eigenvalues), ("negative", -eigenvalues[::-1])):
        count = int((sizes > 0).sum())
        ranks = np.unique(np.geomspace(1, max(count, 1), SPECTRUM_POINTS).round().astype(int))[
            :count
        ]
        sources[sign] = {"x": ranks, "y": sizes[ranks - 1]}
    return sources


def characters_figure(sweep: Sequence[Case]) -> Any:
    """As in the paper's Figure 1: the models, then one corrupted copy at each noise level."""
    classes = sweep[0].state["classes"]
    columns = {"model": [model_contour(name) for name in classes]}
    for case in sweep:
        data = dataset_of(case.data_spec, case.job.load)
        drawings = np.split(data.coordinates, data.vertex_bounds[1:-1])
        firsts = np.unique(data.labels, return_index=True)[1]
        columns[f"σ = {as_text(case.facts['noise'])}"] = [drawings[first] for first in firsts]
    plot = new_plot(
        grid=False, height=300, match_aspect=True, toolbar_location=None, outline_line_color=None
    )
    plot.left[0].visible = False
    _name_ticks(plot.below[0], np.arange(len(columns)), list(columns))
    for row, drawings in enumerate(zip(*columns.values(), strict=True)):
        centred = [points - points.mean(axis=0) for points in drawings]
        x, y = np.concatenate(
            [0.44 * points / np.abs(points).max() + (at, -row) for at, points in enumerate(centred)]
        ).T
        dot = models.Scatter(size=4, fill_color=CATEGORY_COLOURS[row], line_color=None)
        plot.add_glyph(models.ColumnDataSource({"x": x, "y": y}), dot)
    return plot


def noise_figure(methods: Sequence[str], measure: str, label: str) -> Any:
    plot = new_plot(
        x_label="noise σ", y_label=label, height=380, y_range=models.Range1d(0.35, 1.02)
    )
    dots = []
    for number, method in enumerate(methods):
        colour = MUTED if method in BASELINES else CATEGORY_COLOURS[number]
        source = empty_source(f"{measure}-{method}", ("x", "y", "low", "high", "method"))
        if method == AUTO and measure == "accuracy":
            band = models.VArea(x="x", y1="low", y2="high", fill_color=colour, fill_alpha=0.08)
            plot.add_glyph(source, band)
        dash = "dashed" if method in BASELINES else "solid"
        plot.add_glyph(source, models.Line(line_color=colour, line_width=1.5, line_dash=dash))
        dot = models.Scatter(
            marker=MARKERS[number % len(MARKERS)], size=8, fill_color=colour, line_color=None
        )
        dots.append(plot.add_glyph(source, dot))
    plot.add_tools(models.HoverTool(renderers=dots, tooltips="@method: @y{0.000}", visible=False))
    plot.add_layout(legend(methods, dots), "below")
    return plot


def noise_data(sweep: Sequence[Case], measure: str) -> dict[str, Any]:
    sources = {}
    for method in sweep[0].method_names:
        known = [case for case in sweep if measure in case.outcome(method)]
        parts = {"y": measure, "low": "low", "high": "high"}
        sources[f"{measure}-{method}"] = {
            "x": [case.facts["noise"] for case in known],
            "method": [method] * len(known),
            **{
                name: [case.outcome(method)[part] for case in known] for name, part in parts.items()
            },
        }
    return sources
