"""The SH solver on QAPLIB, beside SciPy's FAQ (best of 10 starts), on one core.

    MIPT_MIRROR=data python -m benchmarks.sh_qaplib [SEED]

Minimising Σ A[i, j]·B[p(i), p(j)] is maximising the SH inner product of A and −B.
"""

import sys
import time

import numpy as np
from scipy.optimize import quadratic_assignment
from threadpoolctl import threadpool_limits

from benchmarks.data import data_folder
from kernels import AttributedGraph, sh_inner_product


def sh_cost(first: np.ndarray, second: np.ndarray, effort: str, seed: int) -> float:
    x, y = (AttributedGraph(np.zeros((len(m), 0)), m[..., None]) for m in (first, -second))
    return -sh_inner_product(x, y, effort=effort, seed=seed).value


def faq_cost(first: np.ndarray, second: np.ndarray, seed: int) -> float:
    options = {"P0": "randomized", "rng": np.random.default_rng(seed)}
    return min(quadratic_assignment(first, second, options=options).fun for _ in range(10))


def main(seed: int = 0) -> None:
    print("| instance | listed | FAQ gap % | default gap % | thorough gap % | thorough s |")
    print("|---|---|---|---|---|---|")
    gaps = []
    for path in sorted((data_folder() / "qaplib").glob("*.dat")):
        order, *entries = map(int, path.read_text().split())
        matrices = np.reshape(entries, (2, order, order))
        listed = int(path.with_suffix(".sln").read_text().split()[1])
        costs = [faq_cost(*matrices, seed), sh_cost(*matrices, "default", seed)]
        began = time.process_time()
        costs.append(sh_cost(*matrices, "thorough", seed))
        seconds = time.process_time() - began
        gaps.append(100 * (np.array(costs) / listed - 1))
        cells = " | ".join(f"{gap:.3f}" for gap in gaps[-1])
        print(f"| {path.stem} | {listed} | {cells} | {seconds:.2f} |", flush=True)
    for limit in (0.01, 0.2):
        counts = " | ".join(map(str, (np.array(gaps) <= limit).sum(axis=0)))
        print(f"| within {limit}% | | {counts} | |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*map(int, sys.argv[1:]))
