"""The figures of a phase map. They are built empty; `map_data` fills their named sources."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from bokeh import models

from experiments.kinds.parameters import as_text
from experiments.kinds.phase_map.display.names import caption, label_of, symbol_of
from experiments.kinds.phase_map.display.view import View
from experiments.plots.parts import colour_bar, empty_source, legend, new_plot, side_by_side
from experiments.plots.style import CATEGORY_COLOURS, DIVERGING, MARKERS, MUTED, SEQUENTIAL

MEASURES = {"satisfiability": "LPP satisfiability", "error": "SVM test error"}
NOISE_COLOUR = "#eceff3"
CELL_COLUMNS = (
    *("x", "y", "x_value", "y_value", "cell", "problems", "satisfiable", "undecided"),
    *("unsatisfiability", "error_bound"),
    *(measure + end for measure in MEASURES for end in ("", "_low", "_high")),
)


class MapFigures:
    """With `differences`, the values are one run's minus another's."""

    def __init__(self, view: View, cell_url: str | None = None, differences: bool = False) -> None:
        self.view = view
        self.differences = differences
        self.labels = {
            measure: f"Change in {label}" if differences else label
            for measure, label in MEASURES.items()
        }
        self.captions = [caption(view.series, value) for value in view.axes[view.series]]
        link = [{"post": cell_url, "column": "cell"}] if cell_url else []
        self.sources: dict[str, models.ColumnDataSource] = {}
        self.cells = [
            self._source(f"cells-{at}", CELL_COLUMNS, tags=link) for at in range(len(self.captions))
        ]
        self.x_range = self._range(view.x, "x_range")

    def landscape(self) -> dict[str, models.UIElement]:
        if not self.view.y:
            return {measure: self._curves(measure) for measure in MEASURES}
        y_range = self._range(self.view.y, "y_range")
        overlays = [
            (
                self._source(f"impossible-{at}", ("x", "y", "reason")),
                self._source(f"diagonal-{at}", ("x", "y")),
                self._source(f"images-{at}", MEASURES),
            )
            for at in range(len(self.captions))
        ]
        return {measure: self._maps(measure, y_range, overlays) for measure in MEASURES}

    def _source(self, name: str, columns: Iterable[str], **properties: Any) -> Any:
        self.sources[name] = empty_source(name, columns, **properties)
        return self.sources[name]

    def _maps(self, measure: str, y_range: models.Range1d, overlays: list[Any]) -> models.UIElement:
        # As in the paper, the hard region is the dark one in both figures.
        palette, high = (SEQUENTIAL, 1) if measure == "satisfiability" else (SEQUENTIAL[::-1], 0.5)
        colours = models.LinearColorMapper(palette, low=0, high=high, nan_color="#00000000")
        if self.differences:
            colours.update(palette=DIVERGING, low=-high, nan_color=NOISE_COLOUR)
        width, height = self._step(self.view.x), self._step(self.view.y)
        extent = {
            "x": self.x_range.start,
            "y": y_range.start,
            "dw": width * len(self.view.axes[self.view.x]),
            "dh": height * len(self.view.axes[self.view.y]),
        }
        image = models.Image(image=measure, color_mapper=colours, **extent)
        cell = {"width": width, "height": height, "line_color": None, "fill_color": None}
        unpainted = models.Rect(x="x", y="y", **cell)
        hatching = models.Rect(x="x", y="y", **cell, hatch_pattern="/", hatch_color=MUTED)
        lines = [
            models.Line(line_color=colour, line_width=thickness, line_dash=[5, 4])
            for colour, thickness in (("white", 2.5), ("black", 1))
        ]
        plots = []
        for at, (impossible, diagonal, images) in enumerate(overlays):
            plot = self._plot(self.captions[at], y_range, label_of(self.view.y) if at == 0 else "")
            self._label_ticks(plot.left[0], self.view.y)
            plot.add_glyph(images, image)
            forbidden = plot.add_glyph(impossible, hatching)
            plot.add_tools(
                models.HoverTool(renderers=[forbidden], tooltips="@reason", visible=False)
            )
            # An image paints fastest; these unpainted cells answer the pointer.
            self._respond(plot, plot.add_glyph(self.cells[at], unpainted))
            for line in lines:
                plot.add_glyph(diagonal, line)
            plots.append(plot)
        plots[-1].add_layout(colour_bar(colours, self.labels[measure]), "right")
        return side_by_side(plots)

    def _curves(self, measure: str) -> models.UIElement:
        y_range = models.Range1d(-0.03, 1.03) if measure == "satisfiability" else _error_range()
        if self.differences:
            y_range = models.DataRange1d(min_interval=0.1)
        plot = self._plot("", y_range, self.labels[measure], grid=True)
        if self.differences:
            plot.add_layout(models.Span(location=0, dimension="width", line_color=MUTED))
        entries = []
        for at, source in enumerate(self.cells):
            colour, ends = CATEGORY_COLOURS[at], (f"{measure}_low", f"{measure}_high")
            if self.view.positions(self.view.x)[1]:
                band = models.VArea(
                    x="x", y1=ends[0], y2=ends[1], fill_color=colour, fill_alpha=0.15
                )
                plot.add_glyph(source, band)
                plot.add_glyph(
                    source, models.Line(x="x", y=measure, line_color=colour, line_width=2)
                )
            else:
                bar = models.Segment(x0="x", x1="x", y0=ends[0], y1=ends[1], line_color=colour)
                plot.add_glyph(source, bar)
            entries.append(plot.add_glyph(source, _dots(at, "x", measure, size=8)))
        self._respond(plot, *entries)
        if len(entries) > 1 or self.differences:
            plot.add_layout(legend(self.captions, entries), "above")
        return plot

    def error_against_unsatisfiability(self) -> models.UIElement:
        plot = new_plot(
            x_range=models.Range1d(-0.03, 1.03),
            y_range=_error_range(),
            x_label="LPP unsatisfiability",
            y_label=MEASURES["error"],
        )
        entries = [
            plot.add_glyph(source, _dots(at, "unsatisfiability", "error", size=5, alpha=0.6))
            for at, source in enumerate(self.cells)
        ]
        self._respond(plot, *entries)
        if len(entries) > 1:
            plot.add_layout(legend(self.captions, entries), "above")
        return plot

    def _plot(self, title: str, y_range: models.Range, y_label: str, grid: bool = False) -> Any:
        plot = new_plot(
            title=title,
            x_range=self.x_range,
            y_range=y_range,
            x_label=label_of(self.view.x),
            y_label=y_label,
            x_log=self._is_logarithmic(self.view.x),
            grid=grid,
        )
        self._label_ticks(plot.below[0], self.view.x)
        return plot

    def _respond(self, plot: models.Plot, *renderers: Any) -> None:
        view = self.view
        place = [name for name in (view.x, view.y) if name]
        # Names of a lab's own parameters are Python identifiers, so none is markup.
        tooltips = [
            (symbol_of(name), f"@{axis}_value" + "{%g}" * view.is_numeric(name))
            for axis, name in zip("xy", place, strict=False)
        ]
        tooltips += [
            (name, f"@{name}{{0.000}} [@{name}_low{{0.000}}, @{name}_high{{0.000}}]")
            for name in MEASURES
        ]
        if not self.differences:
            tooltips.append(("error bound", "@error_bound{0.0000}"))
            tooltips.append(("satisfiable", "@satisfiable of @problems (@undecided undecided)"))
        formatters: Any = {
            f"@{axis}_value": "printf"
            for axis, name in zip("xy", place, strict=False)
            if view.is_numeric(name)
        }
        plot.add_tools(
            models.HoverTool(
                renderers=[*renderers],
                tooltips=tooltips,
                formatters=formatters,
                limit=1,
                visible=False,
            ),
            models.TapTool(renderers=[*renderers], visible=False),
        )

    def _is_logarithmic(self, name: str) -> bool:
        positions, true = self.view.positions(name)
        uneven = len(positions) > 2 and np.ptp(np.diff(positions)) > np.diff(positions).min()
        return bool(true and uneven and 0 < 30 * positions[0] < positions[-1])

    def _step(self, name: str) -> float:
        positions = self.view.positions(name)[0]
        return float(np.ptp(positions) / (len(positions) - 1)) if len(positions) > 1 else 1.0

    def _range(self, name: str, model_name: str) -> models.Range1d:
        positions, margin = self.view.positions(name)[0], self._step(name) / 2
        start, end = positions[0] - margin, positions[-1] + margin
        if self._is_logarithmic(name):
            start, end = positions[0] / 1.3, positions[-1] * 1.3
        return models.Range1d(float(start), float(end), bounds="auto", name=model_name)

    def _label_ticks(self, axis: Any, name: str) -> None:
        values = self.view.axes[name]
        if not self.view.positions(name)[1]:
            shown = range(0, len(values), -(-len(values) // 10))
            axis.ticker = models.FixedTicker(ticks=[*shown])
            axis.major_label_overrides = {at: models.PlainText(as_text(values[at])) for at in shown}
        elif isinstance(values[0], int) and not self._is_logarithmic(name):
            axis.ticker = models.BasicTicker(min_interval=1, num_minor_ticks=0)


def band_widths(name: str) -> models.UIElement:
    plot = new_plot(
        y_range=models.DataRange1d(start=0, range_padding=0.2),
        x_range=models.DataRange1d(range_padding=0.3),
        x_label=label_of(name),
        y_label="Width of the 50% contour, in n′",
    )
    source = empty_source("widths", ("x", "width", "low", "high"))
    colour = CATEGORY_COLOURS[0]
    plot.add_glyph(source, models.Segment(x0="x", x1="x", y0="low", y1="high", line_color=colour))
    plot.add_glyph(source, models.Line(x="x", y="width", line_color=colour, line_width=2))
    dots = plot.add_glyph(source, _dots(0, "x", "width", size=8))
    tooltips = [(symbol_of(name), "@x"), ("width", "@width{0.0} [@low{0.0}, @high{0.0}]")]
    plot.add_tools(models.HoverTool(renderers=[dots], tooltips=tooltips, visible=False))
    return plot


def _error_range() -> models.Range:
    return models.DataRange1d(start=-0.015, range_padding=0.1, min_interval=0.1)


def _dots(series: int, x: str, y: str, size: int, alpha: float = 1) -> models.Scatter:
    return models.Scatter(
        x=x,
        y=y,
        marker=MARKERS[series],
        size=size,
        fill_color=CATEGORY_COLOURS[series],
        fill_alpha=alpha,
        line_color=None,
    )
