"""Outer and inner folds for nested cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

# With this many folds, the other outer folds serve as the inner ones. Training without folds i
# and j then validates on j for i and on i for j, which halves the fits.
SHARING_FOLDS = range(4, 13)
INNER_FOLDS = 5
# The standard error of an accuracy on this many items is at most 0.02.
ENOUGH_VALIDATION = 625
HOLDOUT_PARTS = {"train", "validation", "test"}


class Split(NamedTuple):
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Fold:
    """An outer fold. Its `inner` splits lie within `train`."""

    repeat: int
    train: np.ndarray
    test: np.ndarray
    inner: list[Split]


def make_folds(
    labels: np.ndarray,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 0,
    groups: np.ndarray | None = None,
) -> list[Fold]:
    """Stratified folds, which keep each of the `groups` together."""
    available, what = (len(labels), "items") if groups is None else (len(set(groups)), "groups")
    if not 2 <= folds <= available:
        raise ValueError(f"{folds} folds cannot be made from {available} {what}")
    made: list[Fold] = []
    for repeat in range(repeats):
        random = np.random.default_rng([seed, repeat])
        made += _nest(_deal(labels, folds, groups, random), labels, groups, repeat, random)
    return made


def given_folds(labels: np.ndarray, parts: np.ndarray, seed: int = 0) -> list[Fold]:
    """A fold for each value of `parts`; or one, if they are train, test and maybe validation."""
    random = np.random.default_rng(seed)
    names = np.char.lower(parts.astype(str))
    if {"train", "test"} <= set(names) <= HOLDOUT_PARTS:
        train = np.flatnonzero(names != "test")
        inner = (
            [Split(np.flatnonzero(names == "train"), np.flatnonzero(names == "validation"))]
            if "validation" in names
            else list(_fresh_splits(train, labels, None, random))
        )
        return [Fold(0, train, np.flatnonzero(names == "test"), inner)]
    values, places = np.unique(parts, return_inverse=True)
    if len(values) < 2:
        raise ValueError("the given folds put every item in the same fold")
    return list(_nest(places, labels, None, 0, random))


def _deal(
    labels: np.ndarray, folds: int, groups: np.ndarray | None, random: np.random.Generator
) -> np.ndarray:
    """Each item's fold."""
    classes = np.unique(labels, return_inverse=True)[1]
    if groups is None:
        order = np.lexsort([random.permutation(len(labels)), classes])
        return order.argsort() % folds
    members = np.unique(groups, return_inverse=True)[1]
    counts = np.zeros((members.max() + 1, classes.max() + 1))
    np.add.at(counts, (members, classes), 1)
    shares = counts / counts.sum(axis=0)
    filled = np.zeros((folds, counts.shape[1]))
    places = np.empty(len(counts), dtype=int)
    # Largest group first, each to the fold that has least of its classes.
    for group in np.lexsort([random.permutation(len(counts)), -counts.sum(axis=1)]):
        places[group] = np.lexsort([filled.sum(axis=1), filled @ shares[group]])[0]
        filled[places[group]] += counts[group]
    return places[members]


def _nest(
    places: np.ndarray,
    labels: np.ndarray,
    groups: np.ndarray | None,
    repeat: int,
    random: np.random.Generator,
) -> Iterator[Fold]:
    count = int(places.max()) + 1
    # The nearest folds on a ring, so that j validates for i whenever i does for j.
    reach = np.ceil(ENOUGH_VALIDATION / (2 * len(places) / count))
    for fold in range(count):
        kept = places != fold
        train = np.flatnonzero(kept)
        if count in SHARING_FOLDS:
            inner = [
                Split(np.flatnonzero(kept & (places != other)), np.flatnonzero(places == other))
                for other in range(count)
                if 0 < min((fold - other) % count, (other - fold) % count) <= reach
            ]
        else:
            inner = list(_fresh_splits(train, labels, groups, random))
        yield Fold(repeat, train, np.flatnonzero(~kept), inner)


def _fresh_splits(
    items: np.ndarray, labels: np.ndarray, groups: np.ndarray | None, random: np.random.Generator
) -> Iterator[Split]:
    places = _deal(labels[items], INNER_FOLDS, None if groups is None else groups[items], random)
    for place in np.unique(places):
        if (places != place).any():
            yield Split(items[places != place], items[places == place])
