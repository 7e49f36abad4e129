from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from django.core.paginator import Paginator

from experiments.kinds.study.case import Case
from experiments.kinds.study.display.places import item_url
from experiments.kinds.study.prediction import PredictItems
from experiments.models import Run
from experiments.pages import Page
from experiments.reports import Report
from experiments.tables import Table

PAGE_LENGTH = 100


class PredictionReport(Report):
    @cached_property
    def case(self) -> Case:
        return Case(self.job, 1)

    @cached_property
    def rows(self) -> list[tuple[Any, ...]]:
        for _, key in self.job.finished(PredictItems.name):
            made, classes = self.job.load(key), np.array(self.case.training.state["classes"])
            columns = [
                *(self.case.items["ids"].astype(str), classes[made["predicted"]], made["score"]),
                *(classes[made["favoured"]], classes[made["rival"]]),
            ]
            return list(zip(*(column.tolist() for column in columns), strict=True))
        return []

    def results(self) -> Table:
        columns = ["id", "class", "score", "for_class", "against_class"]
        return Table("Predictions", columns, self.rows, name="results")

    def tables(self) -> dict[str, Callable[[], Table]]:
        return {"results": self.results}

    def overview(self) -> list[Table]:
        if not self.rows:
            return []
        model, expected = self.job.resolved["model"], self.job.resolved["accuracy"]
        predicted = [row[1] for row in self.rows]
        note = (
            f"By {model['method']} ({model['text']}), fitted on all of {self.case.training.title}. "
            f"The study's nested accuracy was {expected['accuracy']:.3f} "
            f"({expected['low']:.2f}–{expected['high']:.2f}), which holds for items like its own."
        )
        counts = [[name, predicted.count(name)] for name in self.case.training.state["classes"]]
        return [Table(f"Predicted classes of {self.case.title}", ["class", "items"], counts, note)]


class PredictionPage(Page):
    report: PredictionReport
    template = "study/prediction.html"

    def layout(self) -> Any:
        return [self.run.state, self.options.get("page")]

    def context(self) -> dict[str, Any]:
        listing = Paginator(list(enumerate(self.report.rows)), PAGE_LENGTH).get_page(
            self.options.get("page")
        )
        return {
            "listing": listing,
            "rows": [(item_url(self.run, self.report.case, item), *row) for item, row in listing],
            "study": Run.objects.filter(pk=self.run.setting.parameters["study"]).first(),
        }
