"""Small datasets for studies, and reading what a study offers for download."""

import csv
import io

import numpy as np

from experiments.lifecycle.jobs import kind_of

RINGS = ("c1ccccc1", "C1CCCCC1", "C1CCCC1", "C1CC1")
ENDS = {"acid": "OC(=O)", "amidine": "NC(=N)", "halide": "ClC(Cl)"}


def write_molecules(path):
    """36 molecules in three classes, on four scaffolds, in a given split."""
    rows = [
        f"{label}-{ring}-{length},{end}{'C' * (length - 1)}{RINGS[ring]},{label},{part}"
        for label, end in ENDS.items()
        for ring in range(len(RINGS))
        for length, part in enumerate(("train", "validation", "test"), start=1)
    ]
    path.write_text("\n".join(["id,smiles,label,split", *rows]))
    return path


def write_bags(path, seed=0, labelled=True):
    """30 bags, of which the odd ones hold an instance far from all others."""
    random, rows = np.random.default_rng(seed), []
    for bag in range(30):
        instances = random.normal(size=(random.integers(1, 6), 2))
        instances[0] += 8 * (bag % 2)
        rows += [f"b{bag},{f'{bag % 2},' * labelled}{x},{1e6 * y}" for x, y in instances]
    path.write_text("\n".join([f"bag,{'label,' * labelled}x,y", *rows]))
    return path


def report_of(run):
    return kind_of(run).report(run)


def rows_of(run, table="results"):
    return list(csv.DictReader(io.StringIO(report_of(run).tables()[table]().as_csv())))


def accuracies(run):
    return {row["method"]: float(row["accuracy"]) for row in rows_of(run)}


def computed(run, stage):
    """How many of a stage's units were computed, not reused."""
    return run.units.filter(stage=stage).exclude(seconds=None).count()
