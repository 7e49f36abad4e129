"""Why one problem is, or is not, satisfiable."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from experiments.kinds.parameters import as_text
from experiments.kinds.phase_map.display.cell_figures import CLASSES, cell_figures
from experiments.kinds.phase_map.display.names import caption
from experiments.kinds.phase_map.display.view import FIRST_CHOICES
from experiments.kinds.phase_map.grid import PLANE, Grid
from experiments.pages import Page
from experiments.reports import Report
from experiments.storage import Arrays
from experiments.tables import Table
from kernels.bags.sweep import SATISFIABLE, UNSATISFIABLE


class CellReport(Report):
    def overview(self) -> list[Table]:
        return [self.means(), self.errors()] if self.job.summary else []

    def tables(self) -> dict[str, Callable[[], Table]]:
        return {"means": self.means, "errors": self.errors} if self.job.summary else {}

    def archives(self) -> dict[str, Callable[[], Arrays]]:
        return {"problem": lambda: self.job.summary}

    def means(self) -> Table:
        found = self.job.summary
        tests, trains = found["test_gram"].shape
        quarters = found["test_gram"].reshape(2, tests // 2, 2, trains // 2)
        columns = {
            "measured mean": quarters.mean(axis=(1, 3)),
            "spread (SD)": quarters.std(axis=(1, 3)),
        }
        note = "Expectations are known only for the Gaussian mean kernel, normalised by size."
        if "exact_means" in found:
            columns["paper's expectation"] = found["paper_means"]
            columns["exact expectation"] = found["exact_means"]
            note = (
                "Expectations are over all concepts, and assume balls that do not overlap; this "
                "problem has one concept. The exact one allows for balls cut at the cube's faces."
            )
        rows = [
            [
                CLASSES[test],
                CLASSES[train],
                *(f"{means[test, train]:.5g}" for means in columns.values()),
            ]
            for test, train in np.ndindex(2, 2)
        ]
        return Table("Kernel values", ["test bag", "training bag", *columns], rows, note, "means")

    def errors(self) -> Table:
        found = self.job.summary
        rows = [
            [
                f"auto ({used:.3g})" if cost == "auto" else as_text(cost),
                wrong,
                wrong / len(found["test_labels"]),
            ]
            for cost, used, wrong in zip(
                self.job.parameters.cost, found["costs"], found["mistakes"].tolist(), strict=True
            )
        ]
        return Table("SVM on this problem", ["C", "test mistakes", "error"], rows, name="errors")


class CellPage(Page):
    template = "phase_map/cell.html"
    fragments = {"tables": "runs/overview.html"}

    @cached_property
    def cell(self) -> dict[str, Any]:
        return Grid(self.run.setting.parameters).cell(0)

    @cached_property
    def varying(self) -> list[str]:
        assert self.run.parent
        axes = Grid(self.run.parent.setting.parameters).axes
        names = dict.fromkeys([*FIRST_CHOICES, *axes])
        return [name for name in names if len(axes[name]) > 1 or name in PLANE]

    @property
    def title(self) -> str:
        place = ", ".join(caption(name, self.cell[name]) for name in self.varying)
        return f"Problem {self.run.setting.parameters['problem']} at {place}"

    def layout(self) -> Any:
        return bool(self.report.job.summary)

    def figures(self) -> dict[str, Any]:
        return cell_figures(self.report.job.summary) if self.layout() else {}

    def context(self) -> dict[str, Any]:
        found, values = self.report.job.summary, self.run.setting.parameters
        return {
            "ready": bool(found),
            "satisfiable": found.get("verdict") == SATISFIABLE,
            "unsatisfiable": found.get("verdict") == UNSATISFIABLE,
            "culprits": np.count_nonzero(found.get("farkas", [])),
            "used": np.count_nonzero(found.get("alpha", [])),
            "cell": {name: as_text(self.cell[name]) for name in self.varying},
            "values": values,
        }
