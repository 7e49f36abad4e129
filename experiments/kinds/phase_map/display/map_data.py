"""What the sources of `map_figures` hold, for one view of a map."""

from typing import Any

import numpy as np

from experiments.kinds.parameters import as_text
from experiments.kinds.phase_map.display.map_figures import CELL_COLUMNS, MEASURES
from experiments.kinds.phase_map.display.report import MapReport
from experiments.kinds.phase_map.display.view import View
from experiments.kinds.phase_map.grid import PLANE
from experiments.storage import Arrays
from kernels.bags.order import RULES

Sources = dict[str, dict[str, Any]]


def landscape_data(measures: Arrays, view: View) -> Sources:
    """From measures over the view's series and plane. `painted_*` ones, if any, colour the maps."""
    measures = dict(measures)
    shape = measures["cell"].shape
    for axis, name in (("x", view.x), ("y", view.y or view.x)):
        values = view.axes[name] if view.is_numeric(name) else [*map(as_text, view.axes[name])]
        for column, along in ((axis, view.positions(name)[0]), (f"{axis}_value", np.array(values))):
            measures[column] = np.broadcast_to(along[:, None] if name == view.y else along, shape)

    sources: Sources = {}
    for at in range(shape[0]):
        solved = measures["problems"][at] > 0
        cells = {name: _compact(measures[name][at][solved]) for name in CELL_COLUMNS}
        sources[f"cells-{at}"] = cells
        if not view.y:
            if not view.positions(view.x)[1]:
                cells["x"] = cells["x"] + 0.08 * (at - (shape[0] - 1) / 2)
            continue
        sources[f"images-{at}"] = {
            name: [_compact(measures.get(f"painted_{name}", measures[name])[at])]
            for name in MEASURES
        }
        sources[f"diagonal-{at}"] = _diagonal(view, at)
        rules = measures["rule"][at]
        empty = (rules >= 0) | (~solved & (measures["not_drawn"][at] > 0))
        reasons = [*(f"Cannot exist. {rule.reason}." for rule in RULES), "The balls leave no room."]
        sources[f"impossible-{at}"] = {
            **{axis: _compact(measures[axis][at][empty]) for axis in "xy"},
            "reason": [reasons[rule] for rule in rules[empty]],
        }
    return sources


def _compact(array: np.ndarray) -> Any:
    if array.dtype.kind == "U":
        return array.tolist()
    return np.ascontiguousarray(array, np.float32 if array.dtype.kind == "f" else None)


def _diagonal(view: View, series: int) -> dict[str, Any]:
    """The line n/N = n′/N′."""
    if {view.x, view.y} != set(PLANE):
        return {"x": [], "y": []}
    slope = view.value("size_neg", series) / view.value("size_pos", series)
    slope = slope if view.x == "relevant_pos" else 1 / slope
    across, up = (np.array(view.axes[name], float) for name in (view.x, view.y))
    ends = max(across[0], up[0] / slope), min(across[-1], up[-1] / slope)
    x = np.linspace(*ends, 50 if ends[0] < ends[1] else 0)
    return {
        "x": np.interp(x, across, view.positions(view.x)[0]),
        "y": np.interp(x * slope, up, view.positions(view.y)[0]),
    }


def band_axis(report: MapReport, view: View) -> str | None:
    """The parameter against which the band's width is drawn."""
    if len(view.axes["relevant_neg"]) < 3 or "relevant_neg" not in (view.x, view.y):
        return None
    names = (name for name in view.varying if name in report.grid.panel_names)
    return next((name for name in names if view.is_numeric(name)), None)


def band_data(report: MapReport, view: View, name: str) -> Sources:
    grid = report.grid
    index = [slice(None) if axis == name else view.fixed.get(axis, 0) for axis in grid.panel_names]
    width, low, high = report.band("band_width").reshape(*grid.shape[:-2], 3)[*index].T.copy()
    return {"widths": {"x": view.axes[name], "width": width, "low": low, "high": high}}
