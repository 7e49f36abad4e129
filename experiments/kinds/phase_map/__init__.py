"""Phase-transition maps of multiple-instance kernels, and the explanation of one cell."""

from dataclasses import dataclass
from typing import Any

from experiments.kinds.base import Job, Kind, RunFailure
from experiments.kinds.parameters import as_text
from experiments.kinds.phase_map.display.names import symbol_of
from experiments.kinds.phase_map.explanation import Explain
from experiments.kinds.phase_map.grid import Grid
from experiments.kinds.phase_map.parameters import CellParameters, MapParameters
from experiments.kinds.phase_map.presets import PRESETS
from experiments.kinds.phase_map.stages import MeasureBands, SolveProblems


@dataclass(eq=False)
class PhaseMap(Kind):
    def describe(self, parameters: Any) -> str:
        fields = self.parameters.model_fields
        changes = [
            f"{symbol_of(name)} = {as_text(value)}"
            for name, value in parameters.model_dump().items()
            if value != fields[name].default
        ]
        return "; ".join([*changes[:6], *["…"] * (len(changes) > 6)]) or "Table 1's setting"

    def size(self, parameters: Any, resolved: dict[str, Any]) -> str:
        cells = Grid(parameters.model_dump()).possible_cells
        return f"{cells * parameters.problems:,} problems in {cells:,} cell{'s' * (cells > 1)}"

    def finish(self, run: Any, job: Job) -> None:
        if not job.summary["problems"].any():
            raise RunFailure(
                "No problem could be drawn: the balls leave no room for background instances, or "
                "for bags that miss them. Lower radius or concepts, or raise dimension."
            )


MAP = PhaseMap(
    name="phase-map",
    title="Phase map",
    description="Where does a bag kernel fail? Satisfiability and SVM error on random problems.",
    parameters=MapParameters,
    stages=[SolveProblems(), MeasureBands()],
    presets=PRESETS,
    report_path=f"{__name__}.display.report.MapReport",
    page_path=f"{__name__}.display.map_page.MapPage",
)
CELL = Kind(
    name="phase-cell",
    title="One problem of a cell",
    parameters=CellParameters,
    stages=[Explain()],
    listed=False,
    report_path=f"{__name__}.display.cell_page.CellReport",
    page_path=f"{__name__}.display.cell_page.CellPage",
)
KINDS = [MAP, CELL]
