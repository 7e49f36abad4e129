"""The first paper's criterion for a bag kernel: how often its LPP can be satisfied."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from experiments.kinds.base import Job, Load, Stage, Task
from experiments.kinds.study.case import cases_of, changing
from experiments.kinds.study.loading import Json, family_of, user_errors
from experiments.kinds.study.methods import contenders
from experiments.storage import Arrays
from kernels.real_bags.satisfiability import lpp_rate


class RateSatisfiability(Stage):
    name = "study-lpp"
    activity = "Solving the LPP on random splits"

    def plan(self, job: Job) -> Iterator[Task]:
        values = job.parameters
        sizes = {"train_bags": values.train_bags, "test_bags": values.test_bags}
        options = {"splits": values.lpp_splits, "seed": values.seed, **sizes}
        for case in cases_of(job):
            for name in contenders(case.method_names) if values.lpp_splits else []:
                member = case.outcome(name)["best"]["point"][0]
                source = case.source(case.methods[name].measure, [member])
                inputs = {"source": source, "items": case.state["items"], "options": options}
                seconds = 0.02 + ("measure" in source) * min(case.items["sizes"].sum() / 40_000, 3)
                yield Task(inputs, [case.number, name], values.lpp_splits * seconds)

    def compute(self, inputs: Json, load: Load) -> Mapping[str, Any]:
        family, labels = family_of(inputs["source"], load), load(inputs["items"])["labels"]
        with user_errors():
            rate = lpp_rate(lambda train: family(train)[0], labels, **inputs["options"])
        return {**asdict(rate), "rate": rate.rate, "caveat": rate.caveat}

    def fold(self, job: Job, place: Any, result: Arrays) -> None:
        with changing(job, place[0]) as case:
            case.outcome(place[1])["lpp"] = {name: value.item() for name, value in result.items()}
