"""The shape of a similarity matrix: how indefinite it is, and where its items lie."""

import numpy as np
from scipy.linalg import eigh


def spectrum(matrix: np.ndarray) -> np.ndarray:
    """The eigenvalues, largest first. Those within rounding of zero are zero."""
    values = np.linalg.eigvalsh(matrix)[::-1]
    noise = np.abs(values).max() * len(values) * np.finfo(float).eps
    return np.where(np.abs(values) > noise, values, 0)


def negative_mass(eigenvalues: np.ndarray) -> float:
    """The negative eigenvalues' share of the absolute sum: 0 for a kernel."""
    return float(np.abs(eigenvalues[eigenvalues < 0]).sum() / (np.abs(eigenvalues).sum() or 1))


def embedding(matrix: np.ndarray) -> np.ndarray:
    """(items, 2) coordinates on the first two kernel principal components."""
    centred = matrix - matrix.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    values, vectors = eigh(centred, subset_by_index=[len(matrix) - 2, len(matrix) - 1])
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), [0, 1]])
    return (vectors * signs * np.sqrt(np.maximum(values, 0)))[:, ::-1]
