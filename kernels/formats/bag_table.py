"""Bags in a table with one instance a row, which includes the UCI Musk layout."""

from dataclasses import replace

from kernels.datasets import BagDataset
from kernels.formats.bag_assembly import assemble_bags
from kernels.formats.columns import Column, Grouping
from kernels.formats.errors import FormatError
from kernels.formats.items import LABEL_NAMES
from kernels.formats.matrix import MOST_SIDE_COLUMNS
from kernels.formats.options import NO_COLUMN, Reading, sample
from kernels.formats.table import Table

BAG_NAMES = ("bag", "bag id", "bag ids", "bag name", "bags", "molecule name", "molecule")


def read_bag_table(table: Table, reading: Reading) -> BagDataset:
    bag = reading.choose("bag", table.names, BAG_NAMES, table.file)
    label = reading.choose("label", table.names, LABEL_NAMES, table.file)
    if not table.has_header or table.names[:2] == ["0", "1"]:
        bag, label = _find_layout(table, bag, label, reading)
    if bag is None:
        cause = f"choose the bag column among {sample(table.names)}"
        if len(table) > 2 and 0 < len(table.columns) - len(table) <= MOST_SIDE_COLUMNS:
            cause += "; or, if this is a similarity matrix, order its columns like its rows"
        raise FormatError(table.file, cause)
    if bag == label:
        raise FormatError(table.file, "the bag and the label must be two different columns")
    others = table.without(bag, label)
    if label is None and reading.options.label != NO_COLUMN:
        _refuse_hidden_label(table, table.columns[bag], others)
    if table.index:
        reading.remarks.append("The first column has no name: it numbers the rows and is skipped.")
    if not table.has_header:
        others = _named_features(others)
    labels = None if label is None else table.columns[label]
    return assemble_bags(table.file, table.columns[bag], labels, others, reading)


def _find_layout(
    table: Table, bag: str | None, label: str | None, reading: Reading
) -> tuple[str, str | None]:
    """Tries the layouts in use: label, bag, ...; bag, label, ...; bag, ..., label."""
    names = table.names
    if reading.options.label == NO_COLUMN:
        bag = bag or names[0]
    elif not (bag and label):
        layouts = [(1, 0), (0, 1), (0, -1)] if len(names) > 2 else []
        pairs = dict.fromkeys((bag or names[at], label or names[of]) for at, of in layouts)
        faults = {pair: _faults(*(table.columns[name] for name in pair)) for pair in pairs}
        likely = [pair for pair in pairs if faults[pair] <= 0.5]
        if not likely:
            cause = "there is no header; choose the bag and label columns by their numbers"
            raise FormatError(table.file, f"{cause}, or {NO_COLUMN} for the label")
        bag, label = min(likely, key=faults.__getitem__)
    assert bag is not None
    reading.chosen |= {"bag": bag} | ({"label": label} if label else {})
    labels = f" and column {label} for the label" if label else ""
    reading.remarks.append(f"There is no header: column {bag} was taken for the bag{labels}.")
    return bag, label


def _faults(bag: Column, label: Column) -> float:
    """The share of bags with two labels; 1 if these cannot be bag and label."""
    if bag is label or not (bag.is_code and label.is_code):
        return 1
    bags = Grouping.by(bag, "bag")
    classes = len(set(label.texts().tolist()))
    if len(bags.ids) == 1 or classes > max(2, len(bags.ids) // 2):
        return 1
    mixed = len(set(bags.owners[bags.dissenters(label)].tolist()))
    # One class, or one row to each bag, agrees trivially: it must not beat a label with one slip.
    return 0.5 if classes == 1 or len(bags.ids) == len(bag.cells) else mixed / len(bags.ids)


def _refuse_hidden_label(table: Table, bag: Column, others: list[Column]) -> None:
    """A label under an unusual name must not become a feature."""
    ends = {column.name: column for column in others[:2] + others[-2:]}
    likely = [name for name, column in ends.items() if _faults(bag, column) == 0]
    if likely:
        cause = f"choose the label column, perhaps {sample(likely)}, or {NO_COLUMN}"
        raise FormatError(table.file, cause)


def _named_features(columns: list[Column]) -> list[Column]:
    """Features are f1, f2, ... wherever the other columns stand, so that layouts agree."""
    names = [f"f{place + 1}" for place in range(len(columns))]
    if (
        columns
        and not columns[0].is_numeric
        and 2 * len(columns[0].distinct) > len(columns[0].cells)
    ):
        names = ["instance", *names]
    return [replace(column, name=name) for column, name in zip(columns, names, strict=False)]
