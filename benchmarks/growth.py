"""Time and memory of `mipt run`, with two processes, as each size grows tenfold.

python -m benchmarks.growth
"""

import csv
import re
from pathlib import Path

import numpy as np

from benchmarks.lab import measure_command, new_lab

CUT = ["phase-map", "near_miss=20", "problems=2"]
ONE_CELL = [*CUT, "relevant_pos=30", "relevant_neg=30"]
MAPS = {
    "problems, 2 and 20": [CUT, [*CUT[:2], "problems=20"]],
    "cells, 735 and 7,171": [
        [*CUT, "relevant_pos=30:100:5", "relevant_neg=4:100:2"],
        [*CUT, "relevant_pos=30:100:1", "relevant_neg=0:100:1"],
    ],
    "bag size, 100 and 1,000": [ONE_CELL, [*ONE_CELL, "size_pos=1000", "size_neg=1000"]],
}
GRAPHS = {
    "graphs, 100 and 1,000": [(100, 12), (1_000, 12)],
    "order, 12 and 120": [(40, 12), (40, 120)],
}


def write_graphs(folder: Path, count: int, order: int) -> list[str]:
    """Random trees with four vertex colours."""
    rng = np.random.default_rng(order)
    nodes = [(g, v, "abcd"[rng.integers(4)], g % 2) for g in range(count) for v in range(order)]
    edges = [(g, v, rng.integers(v)) for g in range(count) for v in range(1, order)]
    folder.mkdir()
    for name, header, rows in [
        ("nodes", ("graph", "node", "colour", "class"), nodes),
        ("edges", ("graph", "source", "target"), edges),
    ]:
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])
    return ["graph-study", f"dataset={folder}", "methods=SH"]


def write_bags(file: Path, count: int, size: int = 200) -> list[str]:
    bags = np.arange(count).repeat(size)
    instances = np.random.default_rng(count).normal(bags[:, None] % 2 / 10, size=(len(bags), 30))
    header = ",".join(["bag", "label", *(f"x{feature}" for feature in range(30))])
    np.savetxt(file, np.c_[bags, bags % 2, instances], "%.5g", ",", header=header, comments="")
    return ["bag-study", f"dataset={file}", "methods=mean"]


def main() -> None:
    with new_lab() as lab:
        cases = dict(MAPS)
        for label, sizes in GRAPHS.items():
            cases[label] = [
                write_graphs(lab.home / f"trees-{n}-{order}", n, order) for n, order in sizes
            ]
        cases["instances, 12,000 and 120,000"] = [
            write_bags(lab.home / f"bags-{count}.csv", count) for count in (60, 600)
        ]
        for label, settings in cases.items():
            cells = []
            for setting in settings:
                _, megabytes = measure_command(lab, "run", *setting, "--fresh", "--workers", 2)
                seconds = re.findall(r"done in ([\d.]+) s", lab.log.read_text())[-1]
                cells.append(f"{seconds:>8} s{megabytes:6.0f} MB")
            print(f"{label:30}{''.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
