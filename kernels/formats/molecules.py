"""SDF files and SMILES tables, through RDKit. Both give the same graph for the same molecule."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from rdkit import Chem, rdBase

from kernels.datasets import GraphDataset
from kernels.formats.columns import Column, as_cells
from kernels.formats.errors import MAX_ITEMS, FormatError, at, check_limit
from kernels.formats.files import Files, lines_of
from kernels.formats.graph_assembly import RawGraphs
from kernels.formats.items import ID_NAMES
from kernels.formats.molecule_policy import Molecule, standardize
from kernels.formats.options import Reading, find_name, plain_name, sample
from kernels.formats.records import Records
from kernels.formats.table import Table
from kernels.graphs.graph import MAX_ORDER

_MAX_SMILES_LENGTH = 10 * MAX_ORDER
_SHIFTED_COUNTS = re.compile(r"(?=.{35}V2000) *(\d{1,3}) (\d{3}) .*")
_TAG = re.compile(r">[^<]*<(.+)>")


def read_sdf(files: Files, reading: Reading) -> GraphDataset:
    facts = Records()
    blocks: list[str] = []
    for file, data in files.items():
        lines = lines_of(file, data)
        ends = [number for number, line in enumerate(lines) if line.startswith("$$$$")]
        check_limit(file, len(blocks) + len(ends), MAX_ITEMS, "molecules")
        rest = lines[ends[-1] + 1 :] if ends else lines
        if any(map(str.strip, rest)):
            if ends or not any(line.startswith("M  END") for line in rest):
                cause = "the last record does not end with $$$$; is the file cut off?"
                raise FormatError(at(file, len(lines)), cause)
            ends.append(len(lines))
        for start, end in zip([0, *(end + 1 for end in ends)], ends, strict=False):
            blocks.append("\n".join(lines[start:end]) + "\n")
            facts.add({"title": lines[start]} | _tags(lines[start:end]), file, start + 1)
    place = next(iter(files))
    if not blocks:
        raise FormatError(place, "the file is empty")
    columns = [column for column in facts.columns() if set(column.distinct) != {""}]
    records = Column("record", np.array(blocks, object), facts.place)
    return _assemble(place, records, _from_block, columns, reading)


def _from_block(block: str, sanitize: bool) -> Any:
    """Some programs put a space before numbers from 100 up, which shifts V2000's fixed columns."""
    lines = block.split("\n")
    if len(lines) > 3 and (counts := _SHIFTED_COUNTS.fullmatch(lines[3])):
        atoms, bonds = map(int, counts.groups())
        lines[3] = f"{atoms:3}{bonds:3}{'  0' * 8}999 V2000"
        table = slice(4 + atoms, 4 + atoms + bonds)
        lines[table] = ["".join(f"{cell:>3}" for cell in line.split()) for line in lines[table]]
    return Chem.MolFromMolBlock("\n".join(lines), sanitize)


def _tags(lines: list[str]) -> dict[str, str]:
    """Read apart from the molecule, so that an unparsable one is still known by its name."""
    tags: dict[str, str] = {}
    name = None
    end = next((at for at, line in enumerate(lines) if line.startswith("M  END")), len(lines))
    for line in lines[end + 1 :]:
        if name is None and (tag := _TAG.match(line[:1_000])):
            tags[name := tag[1]] = ""
        elif not line.strip():
            name = None
        elif name is not None:
            tags[name] += " " + line
    return tags


def read_smiles(table: Table, reading: Reading) -> GraphDataset:
    usual = [name for name in table.names if "smiles" in plain_name(name)]
    if not table.has_header:
        usual = [max(table.names, key=lambda name: _parsable(table.columns[name]))]
    name = reading.choose("smiles", table.names, ("smiles", *usual), table.file)
    if name is None:
        raise FormatError(table.file, f"choose the smiles column among {sample(table.names)}")
    check_limit(table.file, len(table), MAX_ITEMS, "molecules")
    return _assemble(table.file, table.columns[name], _from_smiles, table.without(name), reading)


def _from_smiles(text: str, sanitize: bool = True) -> Any:
    # RDKit would take whatever follows a space for a name, and stops at other letters.
    plain = text.isascii() and (len(text.split()) == 1 or text.endswith("|"))
    return Chem.MolFromSmiles(text, sanitize) if plain and len(text) <= _MAX_SMILES_LENGTH else None


def _parsable(column: Column) -> int:
    with rdBase.BlockLogs():
        return sum(_from_smiles(cell, False) is not None for cell in column.cells[:20].tolist())


def _ids(columns: Sequence[Column], place: str, reading: Reading) -> Column | None:
    unique = [c.name for c in columns if len(c.distinct) == len(c.cells) and "" not in c.distinct]
    named = [name for name in unique if re.search(r"(name|id)$", name, re.IGNORECASE)]
    words = [
        c.name for c in columns if c.name.isdecimal() and c.name in unique and not c.is_numeric
    ]
    usual = [find_name(unique, ID_NAMES) or "", *named, *words]
    # An id column with a gap or a repeat is still better than row numbers.
    usual.append(find_name([c.name for c in columns if not c.missing.all()], ID_NAMES) or "")
    name = reading.choose("id", [column.name for column in columns], [*filter(None, usual)], place)
    return next((column for column in columns if column.name == name), None)


def _assemble(
    place: str, texts: Column, parse: Callable[..., Any], facts: list[Column], reading: Reading
) -> GraphDataset:
    id_column = _ids(facts, place, reading)
    facts = [column for column in facts if column is not id_column]
    # A wrong choice of label is reported before the slow part.
    reading.choose("label", [column.name for column in facts], [], place)
    ids = np.arange(1, len(texts.cells) + 1).astype(str)
    if id_column:
        ids = replace(id_column, cells=np.where(id_column.cells == "", ids, id_column.cells)).ids()
    molecules: dict[int, Molecule] = {}
    unparsable = []
    with rdBase.BlockLogs():
        for row in reading.track(range(len(ids))):
            where = texts.place(row)
            molecule = standardize(parse(texts.cells[row], sanitize=False), where, reading.options)
            if molecule is None:
                unparsable.append(f"{ids[row]} ({where.rpartition(', ')[2]})")
            else:
                molecules[row] = molecule
    if not molecules:
        raise FormatError(texts.place(0), "RDKit cannot parse this molecule, nor any other")
    reading.report("Left out, since RDKit cannot parse them", unparsable, warn=True)
    unusual = [row for row, molecule in molecules.items() if molecule.unusual]
    reading.report("Molecules with an unusual valence or ring, kept as written", ids[unusual])
    stripped = [row for row, molecule in molecules.items() if molecule.stripped]
    reading.report("Molecules of which only the largest fragment is kept", ids[stripped])

    rows = np.array(list(molecules))
    facts = [column.take(rows) for column in facts]
    return _graphs(place, ids[rows], facts, list(molecules.values())).assemble(reading)


def _graphs(
    place: str, ids: np.ndarray, facts: list[Column], molecules: list[Molecule]
) -> RawGraphs:
    def column(name: str, parts: Iterable[Sequence[object]]) -> Column:
        return Column(name, as_cells([*chain.from_iterable(parts)]), lambda _: place, "category")

    if all(fact.name != "scaffold" for fact in facts):
        facts = [*facts, column("scaffold", ([molecule.scaffold] for molecule in molecules))]
    sizes = np.array([len(molecule.elements) for molecule in molecules])
    starts = np.cumsum(sizes) - sizes
    return RawGraphs(
        place=place,
        ids=ids,
        item_columns=facts,
        owners=np.repeat(np.arange(len(sizes)), sizes),
        vertex_columns=[
            column("element", (molecule.elements for molecule in molecules)),
            column("charge", (molecule.charges for molecule in molecules)),
        ],
        ends=np.concatenate([m.ends + start for m, start in zip(molecules, starts, strict=True)]),
        edge_columns=[column("type", (molecule.bond_types for molecule in molecules))],
    )
