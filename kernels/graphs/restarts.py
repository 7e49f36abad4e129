"""The heuristic search: one careful start, then rounds of challengers to the best matching."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kernels.graphs.annealing import anneal
from kernels.graphs.batch import Batch, inner
from kernels.graphs.batching import BATCH_ENTRIES
from kernels.graphs.hopfield import relax_network
from kernels.graphs.swaps import ascend, tabu_search

Effort = Literal["fast", "default", "thorough"]

# Noise on the exponents of a fresh start, and of one that sets out from the best matching.
NUDGE, KICK = 0.02, 5.0
# The spread of the logarithms of a random start.
SCATTER = 3.0
# Budgets for one pair, in matrix entries; they keep large graphs from taking too long.
DEFAULT_BUDGET, THOROUGH_BUDGET, TABU_BUDGET = 160_000, 80_000, 70_000_000
MOST_CHALLENGERS = 32
# For estimates of time: what rounding and the ascent cost, in steps.
ROUNDING_STEPS, USUAL_MISFIT = 10, 0.25


@dataclass(frozen=True)
class Plan:
    """With `by_misfit`, a pair gets only the share of `challengers` that its edges fail to fit."""

    hopfield: bool
    steps: int
    rounds: int = 0
    challengers: int = 0
    challenger_steps: int = 0
    by_misfit: bool = False
    tabu_moves: int = 0

    def seconds(self, rows: int, columns: int, channels: int) -> float:
        """About how long one pair of a full batch takes."""
        entries = rows * columns
        step = 5e-7 + entries * (3e-9 + 2.5e-11 * channels * (rows + columns))
        step *= 2 if self.hopfield else 1
        move = 2e-6 + entries * 2.5e-9
        challenger = (self.challenger_steps + ROUNDING_STEPS) * step + self.tabu_moves * move
        challengers = self.rounds * self.challengers * (USUAL_MISFIT if self.by_misfit else 1)
        return (self.steps + ROUNDING_STEPS) * step + challengers * challenger


def make_plan(hopfield: bool, effort: Effort, rows: int, columns: int, channels: int) -> Plan:
    steps = min(max(40 if hopfield else 20, columns**2 // 110, columns**3 // 7_000), 150)
    many = min(MOST_CHALLENGERS, max(2, THOROUGH_BUDGET // columns**2))
    if effort == "fast":
        return Plan(hopfield, max(10, steps // 2))
    if hopfield:
        return Plan(True, steps, 1, 2 if effort == "default" else many, steps)
    if effort == "default":
        affordable = DEFAULT_BUDGET // (rows * columns * (channels + 3))
        return Plan(
            False, steps, 1, min(MOST_CHALLENGERS, affordable), steps * 2 // 5, by_misfit=True
        )
    moves = min(130 * columns, TABU_BUDGET // (many * columns**2))
    return Plan(False, steps, 3 if many > 2 else 1, many, steps, tabu_moves=moves)


def best_of_starts(batch: Batch, plan: Plan, seed: int) -> np.ndarray:
    rows, columns = batch.shape
    # Every pair of this shape gets the same draws, so its batch makes no difference.
    generator = np.random.default_rng([seed, rows, columns])
    noise = generator.standard_normal((1, rows, columns), dtype=np.float32)
    uniform = np.full_like(batch.linear, 1 / columns)
    best = _settle(batch, plan, uniform, NUDGE * noise, plan.steps)
    for _ in range(plan.rounds if plan.challengers > 1 else 0):
        best = _hold_round(batch, plan, best, generator)
    return best


def _hold_round(
    batch: Batch, plan: Plan, best: np.ndarray, generator: np.random.Generator
) -> np.ndarray:
    rows, columns = batch.shape
    noise = generator.standard_normal((plan.challengers, rows, columns), dtype=np.float32)
    tenures = generator.integers(columns // 2, columns + 1, plan.challengers)
    share = _misfit(batch, best) if plan.by_misfit else np.ones(len(batch))
    # Challengers come in twos, one of each kind. The last place holds the best so far.
    counts = plan.challengers * share // 2 * 2
    pairs, turns = np.nonzero(np.arange(plan.challengers) < counts[:, None])
    found = np.repeat(best[:, None], plan.challengers + 1, axis=1)
    values = np.full(found.shape[:2], -np.inf)
    values[:, -1] = batch.values(best)

    size = max(2, 2 * BATCH_ENTRIES // (rows * columns))
    for first in range(0, len(pairs), size):
        pair, turn = pairs[first : first + size], turns[first : first + size]
        searches = batch[pair]
        reached = _challenge(searches, plan, best[pair], noise[turn], turn % 2 == 1)
        if plan.tabu_moves:
            reached = tabu_search(searches, reached, tenures[turn], plan.tabu_moves)
        found[pair, turn], values[pair, turn] = reached, searches.values(reached)
    return found[np.arange(len(batch)), values.argmax(axis=1)]


def _challenge(
    batch: Batch, plan: Plan, best: np.ndarray, noise: np.ndarray, near_best: np.ndarray
) -> np.ndarray:
    """Some challengers shake the best matching up; the others begin at random."""
    scattered = np.exp(SCATTER * noise)
    scattered /= scattered.sum(axis=2, keepdims=True)
    near_best = near_best[:, None, None]
    start = np.where(near_best, batch.assignments(best), scattered)
    noise *= np.where(near_best, np.float32(KICK), np.float32(NUDGE))
    return _settle(batch, plan, start, noise, plan.challenger_steps)


def _settle(
    batch: Batch, plan: Plan, start: np.ndarray, noise: np.ndarray, steps: int
) -> np.ndarray:
    if plan.hopfield:
        return relax_network(batch, start, noise, steps)
    return ascend(batch, anneal(batch, start, noise, steps))


def _misfit(batch: Batch, permutations: np.ndarray) -> np.ndarray:
    """1 − the cosine between the matched edges. Where it is small, restarts gain little."""
    assignments = batch.assignments(permutations)
    assignments *= np.expand_dims(batch.small.any(axis=(1, 3)), 2)
    matched = assignments[:, None] @ batch.large @ assignments[:, None].mT
    norms = np.sqrt(inner(matched, matched) * inner(batch.small, batch.small))
    return (1 - inner(matched, batch.small) / np.maximum(norms, 1e-30)).clip(0, 1)
