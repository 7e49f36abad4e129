import numpy as np
import pytest

from kernels.learning.folds import given_folds, make_folds

LABELS = np.repeat([0, 1, 2], [70, 27, 3])


@pytest.mark.parametrize("count", [2, 3, 10, 20, 100])
def test_each_item_is_tested_once_and_never_reaches_its_inner_folds(count):
    folds = make_folds(LABELS, count)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(100))
    for fold in folds:
        assert sorted([*fold.train, *fold.test]) == list(range(100))
        assert sorted(np.concatenate([split.test for split in fold.inner])) == list(fold.train)
        for split in fold.inner:
            assert sorted([*split.train, *split.test]) == list(fold.train)


def test_folds_are_stratified_even_for_a_class_smaller_than_their_count():
    counts = np.array([np.bincount(LABELS[fold.test], minlength=3) for fold in make_folds(LABELS)])
    assert np.ptp(counts, axis=0).max() == 1
    assert set(counts.sum(axis=1)) == {10}


def test_repeats_differ_and_do_not_depend_on_how_many_there_are():
    one, two = make_folds(LABELS), make_folds(LABELS, repeats=2)
    assert [list(fold.test) for fold in one] == [list(fold.test) for fold in two[:10]]
    assert list(two[0].test) != list(two[10].test) != list(make_folds(LABELS, seed=1)[0].test)


@pytest.mark.parametrize("count", [3, 10])
def test_no_group_is_on_both_sides_of_any_split(count):
    groups = np.random.default_rng(0).integers(30, size=100).astype(str)
    folds = make_folds(LABELS, count, groups=groups)
    assert max(len(fold.test) for fold in folds) < 1.5 * 100 / count
    for fold in folds:
        for train, test in [(fold.train, fold.test), *fold.inner]:
            assert len(test)
            assert not set(groups[train]) & set(groups[test])


def test_given_folds_are_kept():
    parts = np.arange(100) % 4
    assert [set(parts[fold.test]) for fold in given_folds(LABELS, parts)] == [{0}, {1}, {2}, {3}]


def test_a_given_validation_part_chooses_and_then_joins_the_training_items():
    parts = np.resize(["train", "validation", "test"], 100)
    (fold,) = given_folds(LABELS, parts)
    ((train, validation),) = fold.inner
    assert [set(parts[items]) for items in (train, validation, fold.test, fold.train)] == [
        {"train"},
        {"validation"},
        {"test"},
        {"train", "validation"},
    ]


def test_too_many_folds_are_refused():
    with pytest.raises(ValueError, match="10 folds cannot be made from 3 groups"):
        make_folds(LABELS, groups=LABELS)
