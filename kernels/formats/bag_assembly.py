"""What every bag reader ends with: rows gathered into bags, with one label for each."""

from collections.abc import Sequence

import numpy as np

from kernels.bags.gram import MAX_BAG_SIZE
from kernels.datasets import BagDataset
from kernels.formats.columns import Column, Grouping
from kernels.formats.errors import (
    MAX_CATEGORIES,
    MAX_INSTANCES,
    MAX_VALUES,
    FormatError,
    check_limit,
    quote,
)
from kernels.formats.items import SPLIT_NAMES, describe_items
from kernels.formats.options import Reading, Use, plain_name

_INSTANCE_NAMES = ("id", "index", "instance", "instanceid", "instancename", "instancelabel")


def assemble_bags(
    place: str,
    bag: Column,
    label: Column | None,
    others: Sequence[Column],
    reading: Reading,
    facts: Sequence[Column] = (),
) -> BagDataset:
    """All columns have a cell for each instance. A bag's rows need not be neighbours.

    `facts` are known to describe whole bags.
    """
    check_limit(place, len(bag.cells), MAX_INSTANCES, "instances")
    bags = Grouping.by(bag, "bag")
    sizes = np.bincount(bags.owners)
    what = f"instances in bag {quote(bags.ids[sizes.argmax()])}"
    check_limit(place, sizes.max(), MAX_BAG_SIZE, what)

    for column in others:
        wanted = reading.wanted_use(column.name)
        reading.uses[column.name] = wanted or _usual_use(column, bags)
    reading.check_uses(place)
    for use, what in [
        ("ignore", "Columns that are not features"),
        ("group", "Columns that describe whole bags, and are not features"),
        ("category", "Columns of categories, with one feature for each category"),
    ]:
        reading.report(what, [name for name, used in reading.uses.items() if used == use])

    facts = [*facts, *(column for column in others if reading.uses[column.name] == "group")]
    groups = [bags.shared(column) for column in facts]
    label = label and _bag_labels(label, bags, reading)
    kept, fields = describe_items(bags.ids, label, groups, sizes > 0, place, reading)
    rows = np.flatnonzero(np.isin(bags.owners, kept))
    rows = rows[np.argsort(bags.owners[rows], kind="stable")]
    in_order = np.array_equal(rows, np.arange(len(bags.owners)))

    used = [column for column in others if reading.uses[column.name] in ("number", "category")]
    used = used if in_order else [column.take(rows) for column in used]
    names, instances = _features(place, used, reading)
    return BagDataset(
        **fields,
        instance_bounds=np.concatenate([[0], np.cumsum(sizes[kept])]),
        instances=instances,
        feature_names=np.array(names),
        remarks=tuple(reading.remarks),
    )


def _usual_use(column: Column, bags: Grouping) -> Use:
    name = plain_name(column.name)
    if name in _INSTANCE_NAMES:
        return "ignore"
    if name in SPLIT_NAMES and not len(bags.dissenters(column)):
        return "group"
    if column.declared or column.is_numeric:
        return column.declared or "number"
    if not len(bags.dissenters(column)):
        return "group"
    return "ignore" if 2 * len(column.distinct) > len(column.cells) else "category"


def _bag_labels(label: Column, bags: Grouping, reading: Reading) -> Column:
    if reading.options.bag_labels == "same":
        advice = "; if these label instances, set bag_labels to highest"
        return bags.shared(label, "labels", advice)
    order = np.lexsort((-label.numbers(), bags.owners))
    return label.take(order[np.unique(bags.owners[order], return_index=True)[1]])


def _features(place: str, columns: list[Column], reading: Reading) -> tuple[list[str], np.ndarray]:
    """A column of categories gives a feature of 0 or 1 for each, called column=category."""
    if not columns:
        raise FormatError(place, "no column is left to serve as a feature")
    categories = {}
    for column in columns:
        if reading.uses[column.name] == "category":
            what = f"categories in {quote(column.name)}, which can be ignored"
            check_limit(column.place(0), len(column.distinct), MAX_CATEGORIES, what)
            categories[column.name] = np.unique(column.categories(), return_inverse=True)
    width = len(columns) + sum(len(known) - 1 for known, _ in categories.values())
    check_limit(place, width * len(columns[0].cells), MAX_VALUES, "feature values")
    instances = np.zeros((len(columns[0].cells), width))
    names: list[str] = []
    for column in columns:
        if column.name in categories:
            known, codes = categories[column.name]
            instances[np.arange(len(codes)), len(names) + codes] = 1
            names += [f"{column.name}={category}" for category in known]
        else:
            instances[:, len(names)] = column.numbers()
            names.append(column.name)
    return names, instances
