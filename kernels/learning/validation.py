"""Nested cross-validation in one call, for scripts and notebooks."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from kernels.learning.classifiers import CLASSIFIERS
from kernels.learning.folds import Fold, make_folds
from kernels.learning.scores import Accuracy, accuracy
from kernels.learning.search import Search, select, select_among

SH_METHODS = ("PPC", "PPC-RBF", "SH", "SH-RBF_N", "SH-RBF_E", "SH-clip")


def class_numbers(labels: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The classes in sorted order, and each item's place among them."""
    classes, numbers = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        found = f"only the class {classes[0]}" if len(classes) else "no labels"
        raise ValueError(f"a study needs at least two classes, but there is {found}")
    return classes, numbers


def cross_validate(
    matrices: ArrayLike,
    labels: ArrayLike,
    methods: Sequence[str] = SH_METHODS,
    folds: Sequence[Fold] | None = None,
) -> Mapping[str, Accuracy]:
    """Each method's accuracy, and that of `auto`, which chooses the method in the inner folds.

    `matrices` is one normalised (items, items) matrix, or a stack of them to choose from in the
    inner folds. The method SH is a plain kernel SVM and needs no normalisation.
    """
    numbers = class_numbers(labels)[1]
    family = np.array(matrices, dtype=float, ndmin=3, copy=None)
    if family.shape[1:] != (len(numbers),) * 2 or not np.isfinite(family).all():
        raise ValueError(f"each matrix must hold {len(numbers)} × {len(numbers)} finite numbers")
    if unknown := set(methods) - set(CLASSIFIERS):
        raise ValueError(f"methods must be among {', '.join(CLASSIFIERS)}, not {min(unknown)!r}")
    search = Search(numbers, folds or make_folds(numbers))
    selections = {
        method: select(search.run(CLASSIFIERS[method], matrix).hits for matrix in family)
        for method in methods
    }
    selections["auto"] = select_among(list(selections.values()))[0]
    return {method: accuracy(chosen, search.folds) for method, chosen in selections.items()}
