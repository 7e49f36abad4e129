"""Maps side by side and as differences, over the cells that they have in common."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from experiments.kinds.phase_map.display.map_data import landscape_data
from experiments.kinds.phase_map.display.map_figures import MEASURES, MapFigures
from experiments.kinds.phase_map.display.names import caption
from experiments.kinds.phase_map.display.report import MapReport
from experiments.kinds.phase_map.display.view import View
from experiments.pages import Comparison
from experiments.storage import Arrays
from kernels.learning.proportions import difference_interval

RUN = "run"


def compare_maps(reports: Sequence[MapReport], options: Mapping[str, str]) -> Comparison:
    own_axes = [report.cells.axes for report in reports]
    shared = {
        name: [value for value in values if all(value in axes.get(name, ()) for axes in own_axes)]
        for name, values in own_axes[0].items()
    }
    # A parameter with no value in common is what is being compared.
    axes = {name: values or own_axes[0][name][:1] for name, values in shared.items()}
    view = View(axes, {**options, "series": ""})
    sides = [_measures(report, view, shared) for report in reports]
    numbers = [f"#{report.run.pk}" for report in reports]
    changes = [_difference(side, sides[0]) for side in sides[1:]]
    figures = _figures(view, numbers, sides)
    differences = _figures(view, [f"{one} − {numbers[0]}" for one in numbers[1:]], changes, True)

    noise = "Grey cells lie inside the noise" if view.y else "Bands and bars show the noise"
    first_values = [
        f"{number} is shown at {caption(name, own[name][0])}."
        for number, own in zip(numbers, own_axes, strict=True)
        for name in own
        if not shared.get(name) and len(own[name]) > 1
    ]
    return Comparison(
        figures | {f"{name}-change": figure for name, figure in differences.items()},
        {
            key: text
            for name, label in MEASURES.items()
            for key, text in [
                (name, f"{label}."),
                (f"{name}-change", f"Change in {label}. {noise}."),
            ]
        },
        selectors=[menu for menu in view.selectors() if menu["name"] != "series"],
        note=" ".join(
            [
                "Noise is the 95% interval of a difference between independent runs; runs with "
                "one seed share draws, so for them it is generous.",
                *first_values,
            ]
        ),
    )


def _measures(report: MapReport, view: View, shared: Mapping[str, list[Any]]) -> Arrays:
    own = report.cells.axes
    places = {name: [own[name].index(value) for value in shared[name]] or [0] for name in shared}
    fixed = {name: at[view.fixed.get(name, 0)] for name, at in places.items()}
    cells = np.ix_(*(places[name] for name in view.plane))
    return {name: array[cells] for name, array in report.cells.measures(view.plane, fixed).items()}


def _difference(side: Arrays, reference: Arrays) -> Arrays:
    change = {
        **side,
        "problems": np.minimum(side["problems"], reference["problems"]),
        "rule": np.maximum(side["rule"], reference["rule"]),
    }
    for name in MEASURES:
        keys = name, f"{name}_low", f"{name}_high"
        estimates = ([one[key] for key in keys] for one in (side, reference))
        value, low, high = difference_interval(*estimates)
        change |= dict(zip(keys, (value, low, high), strict=True))
        change[f"painted_{name}"] = np.where((low > 0) | (high < 0), value, np.nan)
    return change


def _figures(
    common: View, names: list[str], sides: list[Arrays], differences: bool = False
) -> dict[str, Any]:
    view = common.with_series(RUN, names)
    builder = MapFigures(view, differences=differences)
    figures = builder.landscape()
    measures = {name: np.stack([side[name] for side in sides]) for name in sides[0]}
    for name, columns in landscape_data(measures, view).items():
        builder.sources[name].data = columns
    return figures
