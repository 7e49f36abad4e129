from functools import cached_property
from typing import Any

from django.urls import path, reverse

from experiments.kinds.parameters import as_text
from experiments.kinds.phase_map.display import actions
from experiments.kinds.phase_map.display.map_data import band_axis, band_data, landscape_data
from experiments.kinds.phase_map.display.map_figures import MapFigures, band_widths
from experiments.kinds.phase_map.display.report import MapReport
from experiments.kinds.phase_map.display.view import View, label_of
from experiments.pages import Page


class MapPage(Page):
    report: MapReport
    template = "phase_map/map.html"
    fragments = {"caveats": "phase_map/caveats.html", "tables": "runs/overview.html"}
    urls = [
        path("cell/", actions.explain_cell, name="phase-cell"),
        path("add-problems/", actions.add_problems, name="phase-add-problems"),
        path("refine/", actions.refine, name="phase-refine"),
    ]

    @cached_property
    def view(self) -> View:
        return View(self.report.cells.axes, self.options)

    def layout(self) -> Any:
        return [self.view.x, self.view.y, self.view.series]

    def figures(self) -> dict[str, Any]:
        cell_url = None if self.read_only else reverse("phase-cell", args=[self.run.pk])
        builder = MapFigures(self.view, cell_url)
        figures = builder.landscape()
        if self.view.varying:
            figures["relation"] = builder.error_against_unsatisfiability()
        if name := band_axis(self.report, self.view):
            figures["widths"] = band_widths(name)
        return figures

    def data(self) -> dict[str, Any]:
        sources = landscape_data(self.report, self.view)
        if name := band_axis(self.report, self.view):
            sources |= band_data(self.report, self.view, name)
        return sources

    def context(self) -> dict[str, Any]:
        view, summary = self.view, self.report.job.summary
        totals = {
            name: int(summary[name].sum()) for name in summary if summary[name].dtype.kind == "i"
        }
        solved = summary["problems"][self.report.grid.broken_rules < 0] if summary else []
        return {
            "view": view,
            "selectors": self._selectors(),
            "has_widths": band_axis(self.report, view),
            "has_diagonal": {view.x, view.y} == {"relevant_pos", "relevant_neg"},
            "panels": len(view.axes[view.series]),
            "totals": totals,
            "fewest_problems": min(solved, default=0),
            "values": self.run.setting.parameters,
            "cell_choices": [
                (name, label_of(name), [as_text(value) for value in view.axes[name]])
                for name in view.varying
                if name != "cost"
            ],
        }

    def _selectors(self) -> list[dict[str, Any]]:
        view = self.view

        def selector(name: str, label: str, choices: dict[str, str], chosen: str) -> dict[str, Any]:
            return {"name": name, "label": label, "choices": choices, "chosen": chosen}

        selectors = [
            selector(
                f"at.{name}",
                label_of(name),
                {as_text(value): as_text(value) for value in view.axes[name]},
                as_text(view.axes[name][at]),
            )
            for name, at in view.fixed.items()
        ]
        labels = {name: label_of(name) for name in view.varying}
        if len(labels) > 1:
            vertical = {name: label for name, label in labels.items() if name != view.x}
            selectors.append(selector("x", "Across", labels, view.x))
            selectors.append(selector("y", "Up", {"": "(curves)", **vertical}, view.y))
        if view.series_choices:
            choices = {name: labels[name] for name in view.series_choices}
            if view.series not in choices:
                choices = {"": "(one)", **choices}
            selectors.append(
                selector("series", "Panels" if view.y else "Curves", choices, view.series)
            )
        return selectors
