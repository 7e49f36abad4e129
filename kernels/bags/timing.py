"""Expected seconds of one core for a sweep, from the sizes of its problems."""

from collections.abc import Mapping, Sequence
from typing import Any

# Seconds for each pair of instances: a part for the product, per dimension, and a fixed part.
PAIR_SECONDS = {
    "mean": (2.2e-11, 0.55e-9),
    "best-match": (4.5e-11, 3e-9),
    "assignment": (4.5e-11, 2.4e-8),
    "miles": (2.2e-11, 1.2e-9),
}
OWN_KERNEL_PAIR_SECONDS = (1e-10, 5e-9)


class Timing:
    def __init__(
        self, panel: Mapping[str, Any], costs: Sequence[Any], sampling: str, lpp_solver: str
    ) -> None:
        self.panel = panel
        self.pooled = sampling == "coupled" and panel["bag_kernel"] == "mean"
        train, test = panel["train_bags"], panel["test_bags"]
        fits = sum(12 if cost == "auto" else 1 for cost in costs)
        svm = fits * (6e-5 + 2.5e-8 * train**2)
        lpp = (3.5e-9 if lpp_solver == "auto" else 6e-8) * train * test * min(train, test) / 3
        self.cell_seconds = 2e-4 + svm + lpp
        self.problem_seconds = self.cell_seconds + self._kernel_seconds(0, 0, 2)

    def block_seconds(self, relevant_pos: Sequence[int], relevant_neg: Sequence[int]) -> float:
        cells = len(relevant_pos) * len(relevant_neg)
        if not self.pooled:
            return cells * self.problem_seconds
        spans = relevant_pos[-1] - relevant_pos[0], relevant_neg[-1] - relevant_neg[0]
        counts = len(relevant_pos) + len(relevant_neg)
        return cells * self.cell_seconds + self._kernel_seconds(*spans, counts)

    def _kernel_seconds(self, span_pos: int, span_neg: int, counts: int) -> float:
        panel = self.panel
        train, test, name = panel["train_bags"], panel["test_bags"], panel["bag_kernel"]
        # Pools hold every instance that some cell of the block uses.
        size = (panel["size_pos"] + span_pos + panel["size_neg"] + span_neg) / 2
        bag_pairs = train * (train / 2 + test)
        per_dimension, fixed = PAIR_SECONDS.get(name, OWN_KERNEL_PAIR_SECONDS)
        per_pair = per_dimension * panel["dimension"] + fixed + 2e-11 * counts
        per_bag_pair = 8e-6 if name == "assignment" else 0
        drawing = (train + test) * size * (2e-8 * panel["dimension"] + 5e-9 * panel["concepts"])
        return 3e-3 + drawing + bag_pairs * (size**2 * per_pair + per_bag_pair)
