"""Nested cross-validation beside scikit-learn's GridSearchCV in each fold, on the same grid.

python -m benchmarks.cross_validation [--items 188] [--classes 2]
"""

import argparse
import time

from threadpoolctl import threadpool_limits

from kernels.learning.folds import make_folds
from kernels.learning.validation import SH_METHODS
from tests.support.plain_validation import indefinite_problem, lab_nested, plain_nested


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=188)
    parser.add_argument("--classes", type=int, default=2)
    matrix, labels = indefinite_problem(**vars(parser.parse_args()))
    folds = make_folds(labels)
    print("method     lab CPU s  GridSearchCV CPU s  times faster  folds with the same outcome")
    for method in SH_METHODS:
        start = time.process_time()
        ours = lab_nested(method, matrix, labels, folds)
        middle = time.process_time()
        theirs = plain_nested(method, matrix, labels, folds)
        lab, plain = middle - start, time.process_time() - middle
        same = sum(one == other for one, other in zip(ours, theirs, strict=True))
        print(f"{method:9} {lab:10.2f} {plain:19.2f} {plain / lab:13.1f}  {same} of {len(folds)}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
