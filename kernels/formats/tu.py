"""TUDataset: parallel files in which line i describes node, edge or graph i."""

from dataclasses import replace

import numpy as np

from kernels.datasets import GraphDataset
from kernels.formats.columns import Column, Declared
from kernels.formats.errors import MAX_ITEMS, FormatError, check_limit
from kernels.formats.files import Files
from kernels.formats.graph_assembly import RawGraphs
from kernels.formats.options import Reading, sample
from kernels.formats.table import read_table

_INDICATOR = "_graph_indicator.txt"
TU_ENDINGS = ("_A.txt", _INDICATOR)


def read_tu(files: Files, reading: Reading) -> GraphDataset:
    prefixes = sorted(
        {name.removesuffix(end) for name in files for end in TU_ENDINGS if name.endswith(end)}
    )
    if len(prefixes) != 1:
        cause = f"there are several datasets, {sample(prefixes)}; read one at a time"
        raise FormatError("TUDataset", cause if prefixes else "NAME_A.txt is missing")
    prefix = prefixes[0]
    for end in TU_ENDINGS:
        if prefix + end not in files:
            raise FormatError(prefix + end, "this file is missing; give the whole folder or zip")

    def read(part: str, name: str, count: int | None = None, of: str = "") -> list[Column]:
        file = f"{prefix}_{part}.txt"
        if file not in files or ((count == 0 or part == "A") and not files[file].strip()):
            return []
        table = read_table(file, files[file], replace(reading, progress=lambda _: None), "no")
        columns = table.without()
        if count is not None and len(table) != count:
            cause = f"the file has {len(table):,} rows for {count:,} {of}; is one of them cut off?"
            raise columns[0].error(min(count, len(table) - 1), cause)
        names = [name] if len(columns) == 1 else [f"{name}_{n + 1}" for n in range(len(columns))]
        declared: Declared = "number" if name == "attribute" else "category"
        return [replace(c, name=n, declared=declared) for c, n in zip(columns, names, strict=True)]

    indicator, arcs = read("graph_indicator", "graph"), read("A", "node")
    reading.progress(0.5)
    if len(indicator) != 1:
        raise FormatError(prefix + _INDICATOR, "expected one graph id on each line")
    if len(arcs) not in (0, 2):
        raise FormatError(f"{prefix}_A.txt", "expected two node ids on each line")
    facts = read("graph_labels", "label")
    owners = _owners(indicator[0], len(facts[0].cells) if facts else None, prefix)
    count = len(facts[0].cells) if facts else owners.max() + 1
    check_limit(prefix + _INDICATOR, count, MAX_ITEMS, "graphs")
    ends = _ends(arcs, owners)

    def described(part: str, count: int, of: str) -> list[Column]:
        labels = read(f"{part}_labels", "label", count, of)
        return labels + read(f"{part}_attributes", "attribute", count, of)

    vertex_columns = described("node", len(owners), f"nodes in {prefix}{_INDICATOR}")
    planar = sum(column.declared == "number" for column in vertex_columns) == 2
    return RawGraphs(
        place=prefix,
        ids=np.arange(1, count + 1).astype(str),
        item_columns=facts + read("graph_attributes", "attribute", count, "graphs"),
        owners=owners,
        vertex_columns=vertex_columns,
        ends=ends,
        edge_columns=described("edge", len(ends), f"edges in {prefix}_A.txt"),
        axes=("attribute_1", "attribute_2") if planar else ("", ""),
    ).assemble(reading)


def _owners(indicator: Column, count: int | None, prefix: str) -> np.ndarray:
    graphs = indicator.integers()
    for row in np.flatnonzero(graphs < 1)[:1]:
        raise indicator.error(row, f"graph ids count from 1, but this one is {graphs[row]}")
    for row in np.flatnonzero(graphs > (count or np.inf))[:1]:
        cause = f"{prefix}_graph_labels.txt has only {count:,} rows; is it cut off?"
        raise indicator.error(row, f"this is graph {graphs[row]:,}, but {cause}")
    return graphs - 1


def _ends(arcs: list[Column], owners: np.ndarray) -> np.ndarray:
    if not arcs:
        return np.empty((0, 2), np.intp)
    ends = np.column_stack([column.integers() for column in arcs]) - 1
    for row in np.flatnonzero(((ends < 0) | (ends >= len(owners))).any(axis=1))[:1]:
        known = f"the graph indicator lists nodes 1 to {len(owners):,}"
        hint = "; is it cut off?" if ends[row].min() >= 0 else ""
        raise arcs[0].error(
            row, f"this edge is {tuple((ends[row] + 1).tolist())}, but {known}{hint}"
        )
    graphs = owners[ends]
    advice = "node ids must run on across the whole set, and not restart in each graph"
    # Ids that restart all stay below the largest graph's size, and come round again.
    if len(set(owners.tolist())) > 1 and ends.max() < np.bincount(owners).max():
        firsts = np.unique(ends, axis=0, return_index=True)[1]
        for row in np.setdiff1d(np.flatnonzero(ends[:, 0] != ends[:, 1]), firsts)[:1]:
            raise arcs[0].error(row, f"this edge was listed before; {advice}")
    for row in np.flatnonzero(graphs[:, 0] != graphs[:, 1])[:1]:
        first, second = graphs[row] + 1
        raise arcs[0].error(row, f"this edge joins graphs {first} and {second}; {advice}")
    return ends
