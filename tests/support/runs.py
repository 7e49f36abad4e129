"""Launching and working runs inside the test process."""

from experiments.fingerprint import fingerprint
from experiments.kinds.registry import all_kinds
from experiments.lifecycle.claims import claim
from experiments.lifecycle.execute import execute
from experiments.lifecycle.launch import launch, propose
from experiments.models import Worker

# A phase map of 12 cells whose problems take a few milliseconds.
SMALL_MAP = {
    "dimension": "8",
    "concepts": "4",
    "train_bags": "12",
    "test_bags": "40",
    "size_pos": "12",
    "size_neg": "12",
    "relevant_pos": "4:12:4",
    "relevant_neg": "0:12:4",
    "near_miss": "2",
    "problems": "3",
}


def words(values):
    return [f"{name}={value}" for name, value in values.items()]


def start(owner, kind, values, **options):
    return launch(propose(all_kinds()[kind], values), owner, **options)


def work(units=float("inf")):
    """Claim and work units as a worker would, until there are none. Returns how many."""
    worker, count = Worker(name="test", fingerprint=fingerprint()), 0
    while count < units and (unit := claim(worker)):
        execute(unit)
        count += 1
    return count


def finish(owner, kind, values, **options):
    run = start(owner, kind, values, **options)
    work()
    run.refresh_from_db()
    assert run.state == "done", [
        run.reason,
        *run.units.exclude(traceback="").values_list("traceback"),
    ]
    return run
