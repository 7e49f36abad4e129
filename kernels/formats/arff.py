"""Weka's multi-instance ARFF: an id, one relational attribute that holds the bag, and a class."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from kernels.datasets import BagDataset
from kernels.formats.bag_assembly import assemble_bags
from kernels.formats.columns import Column, as_cells
from kernels.formats.errors import MAX_COLUMNS, MAX_VALUES, FormatError, at, check_limit, quote
from kernels.formats.files import lines_of
from kernels.formats.items import LABEL_NAMES
from kernels.formats.options import NO_COLUMN, Reading, find_name
from kernels.formats.records import Records

_QUOTED = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'"""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"""\s*+({_QUOTED}|[^,'"]*+)\s*+(,|$)""")
_NUMERIC = ("numeric", "real", "integer")


@dataclass
class _Header:
    """Attribute names with their types, outside and inside the relational attribute."""

    outer: dict[str, str] = field(default_factory=dict)
    inner: dict[str, str] = field(default_factory=dict)
    relation: str = ""
    end: int = 0


def read_arff(file: str, data: bytes, reading: Reading) -> BagDataset:
    lines = [line.strip() for line in lines_of(file, data)]
    header = _read_header(file, lines)
    check_limit(file, data.count(b","), MAX_VALUES, "values")
    bags, blocks, empty = Records(), [], []
    for line in reading.track(range(header.end + 1, len(lines) + 1)):
        if lines[line - 1] and not lines[line - 1].startswith("%"):
            place = at(file, line)
            values = _cells(lines[line - 1], len(header.outer), place)
            bag = dict(zip(header.outer, values, strict=True))
            instances = [row for row in bag.pop(header.relation).split("\\n") if row.strip()]
            if instances in ([], ["?"]):
                empty.append(f"line {line}")
                continue
            blocks.append(as_cells([_cells(row, len(header.inner), place) for row in instances]))
            bags.add(bag, file, line)
    reading.report("Left out, without an instance", empty, warn=True)
    if not blocks:
        raise FormatError(file, "there is no bag after @data; is the file cut off?")

    owners = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
    outer = {column.name: column.take(owners) for column in bags.columns()}
    names = list(outer)
    bag_name = reading.choose("bag", names, names[:1], file)
    usual = find_name(names[1:], LABEL_NAMES)
    label = reading.choose("label", names, [usual] if usual else names[1:][-1:], file)
    if bag_name is None:
        raise FormatError(file, f"the bag attribute cannot be {NO_COLUMN}")
    _refuse_repeated_ids(outer[bag_name], owners)
    features = [
        Column(name, cells, outer[bag_name].place, "number" if kind in _NUMERIC else "category")
        for (name, kind), cells in zip(header.inner.items(), np.concatenate(blocks).T, strict=True)
    ]
    # A question mark is how ARFF says that a value is missing.
    features = [
        replace(column, cells=np.where(column.cells == "?", "", column.cells))
        if column.declared == "category"
        else column
        for column in features
    ]
    groups = [column for name, column in outer.items() if name not in (bag_name, label)]
    labels = None if label is None else outer[label]
    return assemble_bags(file, outer[bag_name], labels, features, reading, groups)


def _refuse_repeated_ids(bag: Column, owners: np.ndarray) -> None:
    seen: dict[str, int] = {}
    for row, (name, owner) in enumerate(zip(bag.ids().tolist(), owners.tolist(), strict=True)):
        if seen.setdefault(name, owner) != owner:
            raise bag.error(row, f"bag {quote(name)} is listed twice")


def _read_header(file: str, lines: list[str]) -> _Header:
    header = _Header()
    attributes = header.outer
    for line, text in enumerate(lines, 1):
        keyword = text.split(maxsplit=1)[0].lower() if text else "%"
        if keyword == "@data":
            if not header.inner or len(header.outer) < 2:
                cause = "bags need an id and a relational attribute; save a flat table as CSV"
                raise FormatError(at(file, line), cause)
            header.end = line
            return header
        if keyword == "@end":
            attributes = header.outer
        elif attribute := _ATTRIBUTE.fullmatch(text):
            name, kind = _unquote(attribute[1]), attribute[2].split()[0].lower()
            if name in attributes or (kind == "relational" and header.relation):
                cause = f"{quote(name)} repeats a name, or is a second relational attribute"
                raise FormatError(at(file, line), cause)
            attributes[name] = kind
            check_limit(file, len(attributes), MAX_COLUMNS, "attributes or more")
            if kind == "relational":
                header.relation, attributes = name, header.inner
        elif keyword != "@relation" and not keyword.startswith("%"):
            raise FormatError(at(file, line), f"{quote(text)} is not an ARFF declaration")
    raise FormatError(at(file, len(lines)), "there is no @data section; is the file cut off?")


def _cells(text: str, count: int, place: str) -> list[str]:
    if text.startswith("{"):
        raise FormatError(place, "sparse rows are not supported; save the file in dense form")
    if "'" in text or '"' in text:
        cells, start = [], 0
        while cell := _CELL.match(text, start):
            cells.append(_unquote(cell[1].strip()))
            start = cell.end()
            if not cell[2]:
                break
        else:
            raise FormatError(place, "a quotation mark is never closed; is the file cut off?")
    else:
        cells = text.split(",")
    if len(cells) != count:
        raise FormatError(place, f"{len(cells):,} values stand where the header declares {count:,}")
    return cells


def _unquote(text: str) -> str:
    return re.sub(r"""\\(['"%\\])""", r"\1", text[1:-1]) if text[:1] in ("'", '"') else text
