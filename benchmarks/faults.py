"""Random faults in the middle of runs, on both set-ups. Each run must equal an undisturbed one.

python -m benchmarks.faults [COUNT]
"""

import random
import sys
import tempfile
from collections import Counter

from tests.support.faults import Ordeal
from tests.support.lab import Lab
from tests.support.services import Postgres, Redis

FAULTS_IN_A_RUN = 5


def torment(ordeal: Ordeal, count: int, rng: random.Random) -> bool:
    faults = rng.choices(ordeal.faults, k=count)
    equal = []
    for start in range(0, count, FAULTS_IN_A_RUN):
        ordeal.begin(seed=start)
        for fault in faults[start : start + FAULTS_IN_A_RUN]:
            ordeal.inject(fault)
        disturbed, undisturbed = ordeal.conclude()
        equal.append(disturbed == undisturbed)
    [(open_runs,)] = ordeal.query("SELECT count(*) FROM experiments_run WHERE state <> 'done'")
    print("PostgreSQL and Redis" if ordeal.postgres else "SQLite and the file-system broker")
    print(" ", dict(Counter(fault.__name__ for fault in faults)))
    print(f"  {sum(equal)} of {len(equal)} runs equal an undisturbed one; {open_runs} unfinished.")
    return all(equal) and not open_runs


def main(count: int) -> None:
    rng = random.Random(2027)
    with tempfile.TemporaryDirectory() as home, Lab(home) as lab:
        passed = torment(Ordeal(lab), count // 2, rng)
    with (
        tempfile.TemporaryDirectory() as home,
        Postgres() as postgres,
        Redis() as redis,
        Lab(home) as lab,
    ):
        passed &= torment(Ordeal(lab, postgres, redis), count - count // 2, rng)
    sys.exit(not passed)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
