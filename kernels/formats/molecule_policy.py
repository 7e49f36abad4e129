"""The one policy for hydrogens, salts and atom order."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from rdkit import Chem

from kernels.formats.errors import check_limit
from kernels.formats.options import ReadOptions
from kernels.graphs.graph import MAX_ORDER

# Ring perception is slow on dense graphs, which no molecule is.
MAX_RINGS = 200
NO_RING = "acyclic"

_BOND_NAMES = {kind: name.lower() for name, kind in Chem.BondType.names.items()}
_STEPS = Chem.SanitizeFlags
# Bonds to metals stay as they were written.
_STRICT = _STEPS.SANITIZE_ALL ^ _STEPS.SANITIZE_CLEANUP_ORGANOMETALLICS
_LENIENT = _STRICT ^ _STEPS.SANITIZE_PROPERTIES ^ _STEPS.SANITIZE_KEKULIZE


@dataclass(frozen=True)
class Molecule:
    """`unusual`: it fails RDKit's valence or ring rules. `stripped`: it lost a fragment."""

    elements: list[str]
    charges: list[int]
    ends: np.ndarray
    bond_types: list[str]
    scaffold: str
    unusual: bool
    stripped: bool


def standardize(parsed: Any, place: str, options: ReadOptions) -> Molecule | None:
    """From an unsanitised RDKit molecule; None if RDKit can make no sense of it."""
    if parsed is None:
        return None
    check_limit(place, parsed.GetNumHeavyAtoms(), MAX_ORDER, "atoms")
    check_limit(place, parsed.GetNumBonds() - parsed.GetNumAtoms() + 1, MAX_RINGS, "rings")
    try:
        return _standardize(parsed, options)
    except (ValueError, RuntimeError):
        return None


def _standardize(parsed: Any, options: ReadOptions) -> Molecule:
    molecule = Chem.Mol(parsed)
    unusual = Chem.SanitizeMol(molecule, _STRICT, catchErrors=True) != _STEPS.SANITIZE_NONE
    if unusual:
        molecule = _perceived(parsed)
    # Stereochemistry is not part of the graph, and must not keep a hydrogen or sway the order.
    Chem.RemoveStereochemistry(molecule)
    if options.hydrogens != "keep" and molecule.GetNumHeavyAtoms():
        molecule = Chem.RemoveAllHs(molecule, sanitize=False)
    fragments = Chem.GetMolFrags(molecule, asMols=True, sanitizeFrags=False)
    stripped = options.salts == "strip" and len(fragments) > 1
    if stripped:
        molecule = max(
            fragments, key=lambda part: (part.GetNumHeavyAtoms(), Chem.MolToSmiles(part))
        )
    molecule = _perceived(molecule)
    scaffold = Chem.MolToSmiles(Chem.MurckoDecompose(molecule), isomericSmiles=False)
    if options.hydrogens == "add":
        molecule = Chem.AddHs(molecule)

    ranks = list(Chem.CanonicalRankAtoms(molecule, includeChirality=False, includeIsotopes=False))
    atoms = [molecule.GetAtomWithIdx(index) for index in np.argsort(ranks).tolist()]
    bonds = [molecule.GetBondWithIdx(index) for index in range(molecule.GetNumBonds())]
    ends = [(ranks[bond.GetBeginAtomIdx()], ranks[bond.GetEndAtomIdx()]) for bond in bonds]
    return Molecule(
        [atom.GetSymbol() for atom in atoms],
        [atom.GetFormalCharge() for atom in atoms],
        np.array(ends, np.intp).reshape(-1, 2),
        [_BOND_NAMES[bond.GetBondType()] for bond in bonds],
        scaffold or NO_RING,
        unusual,
        stripped,
    )


def _perceived(molecule: Any) -> Any:
    """With its rings and aromaticity known, whatever its valences."""
    molecule.UpdatePropertyCache(strict=False)
    Chem.SanitizeMol(molecule, _LENIENT)
    return molecule
