"""Studies: how well graphs or bags classify, and the matchings and predictions behind that."""

from experiments.kinds.study.harder import HarderParameters, SearchAgain, SearchHarder
from experiments.kinds.study.parameters import BagStudyParameters, GraphStudyParameters
from experiments.kinds.study.prediction import Prediction, PredictionParameters, PredictItems
from experiments.kinds.study.presets import PRESETS
from experiments.kinds.study.resolution import BagStudy, GraphStudy
from experiments.kinds.study.satisfiability import RateSatisfiability
from experiments.kinds.study.similarities import (
    AssembleMatrices,
    ComputeBlocks,
    LoadData,
    MeasureGeometry,
)
from experiments.kinds.study.validation import PredictFolds, SearchGrids

_MATRICES = [LoadData(), ComputeBlocks(), AssembleMatrices()]
_STUDY = [*_MATRICES, MeasureGeometry(), SearchGrids(), PredictFolds()]
_REPORT = f"{__name__}.display.report.StudyReport"
_PAGE = f"{__name__}.display.study_page.StudyPage"

GRAPH_STUDY = GraphStudy(
    name="graph-study",
    title="Graph study",
    description="How well do graphs classify by the SH inner product, and why are two alike?",
    parameters=GraphStudyParameters,
    stages=_STUDY,
    presets=PRESETS,
    report_path=_REPORT,
    page_path=_PAGE,
)
BAG_STUDY = BagStudy(
    name="bag-study",
    title="Bag study",
    description="Which bag kernel suits your bags? Accuracy and LPP satisfiability on stored data.",
    parameters=BagStudyParameters,
    stages=[*_STUDY, RateSatisfiability()],
    report_path=_REPORT,
    page_path=_PAGE,
)
PREDICTION = Prediction(
    name="predict",
    title="Prediction",
    description="Classify new graphs or bags with a finished study's model.",
    parameters=PredictionParameters,
    stages=[*_MATRICES, PredictItems()],
    report_path=f"{__name__}.display.prediction_page.PredictionReport",
    page_path=f"{__name__}.display.prediction_page.PredictionPage",
)
HARDER = SearchHarder(
    name="search-harder",
    title="A harder search",
    parameters=HarderParameters,
    stages=[SearchAgain()],
    listed=False,
    page_path=f"{__name__}.display.pair_page.HarderPage",
)
KINDS = [GRAPH_STUDY, BAG_STUDY, PREDICTION, HARDER]
