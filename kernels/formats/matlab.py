"""MATLAB files with features, bag ids and labels, as variables or in a PRTools object."""

import io
import math
import warnings
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import loadmat

from kernels.datasets import BagDataset
from kernels.formats.bag_assembly import assemble_bags
from kernels.formats.columns import Column, as_cells
from kernels.formats.errors import MAX_COLUMNS, MAX_VALUES, FormatError, check_limit, quote
from kernels.formats.items import LABEL_NAMES
from kernels.formats.matlab_checks import check_elements
from kernels.formats.options import Reading, find_name, sample

_FEATURE_NAMES = ("features", "instances", "data", "x")
_BAG_NAMES = ("bag ids", "bag id", "bags", "bag", "ids")


def read_matlab(file: str, data: bytes, reading: Reading) -> BagDataset:
    variables = _load(file, data)
    names = list(variables)
    features = find_name(names, _FEATURE_NAMES)
    bag = reading.choose("bag", names, _BAG_NAMES, file)
    label = reading.choose("label", names, (*LABEL_NAMES, "bag labels"), file)
    if features is None or bag is None:
        cause = "expected the variables features, bag_ids and labels, but found"
        raise FormatError(file, f"{cause} {sample(names) if names else 'no plain array'}")

    bags = _vector(file, bag, variables[bag])
    count = len(bags.cells)
    matrix = variables[features]
    if matrix.dtype.kind not in "biuf" or matrix.ndim != 2 or count not in matrix.shape:
        cause = f"{quote(features)} must hold a row of numbers for each of the {count:,} bag ids"
        raise FormatError(file, cause)
    matrix = matrix.T if len(matrix) == count else matrix
    check_limit(file, len(matrix), MAX_COLUMNS, "features")
    columns = [
        Column(f"f{place}", values, lambda row: f"{file}, row {row + 1} of {features}", "number")
        for place, values in enumerate(matrix, 1)
    ]
    labels = None if label is None else _vector(file, label, variables[label])
    if labels is not None and len(labels.cells) != count:
        labels = _for_each_instance(labels, bags)
    return assemble_bags(file, bags, labels, columns, reading)


def _for_each_instance(labels: Column, bags: Column) -> Column:
    """One label a bag, in the order of the sorted ids, as MATLAB's `unique` gives them."""
    ids, owners = np.unique(bags.cells, return_inverse=True)
    if len(labels.cells) != len(ids):
        cause = f"{len(labels.cells):,} labels fit neither the instances nor the {len(ids):,} bags"
        raise labels.error(0, cause)
    return labels.take(owners)


def _vector(file: str, name: str, values: np.ndarray) -> Column:
    if values.dtype.kind not in "biufU" or not values.size or values.size != max(values.shape):
        raise FormatError(file, f"{quote(name)} must be a vector of numbers or of strings")
    cells = as_cells(values.ravel()) if values.dtype.kind == "U" else values.ravel().astype(float)
    return Column(name, cells, lambda row: f"{file}, entry {row + 1} of {name}")


def _load(file: str, data: bytes) -> dict[str, np.ndarray]:
    check_elements(file, data)
    try:
        with warnings.catch_warnings(action="error"):
            contents = loadmat(io.BytesIO(data))
        variables: dict[str, Any] = {}
        for name, value in contents.items():
            if getattr(value, "classname", None) in ("dataset", "prdataset"):
                variables |= _from_prtools(value[0, 0])
            elif not name.startswith("__"):
                variables[name] = value
        return {name: _dense(file, value) for name, value in variables.items()}
    except FormatError:
        raise
    except Exception as error:  # SciPy raises errors of any type on a damaged file.
        raise FormatError(file, f"the file is cut off or damaged ({error})") from error


def _from_prtools(dataset: Any) -> dict[str, Any]:
    # `nlab` counts from 1 into the class names, and is 0 for no label.
    classes = np.array(["", *np.ravel(dataset["lablist"][0, 0])])
    return {
        "features": dataset["data"],
        "bag_ids": dataset["ident"][0, 0]["milbag"],
        "labels": classes[dataset["nlab"].astype(int)],
    }


def _dense(file: str, value: Any) -> np.ndarray:
    if sparse.issparse(value):
        check_limit(file, math.prod(value.shape), MAX_VALUES, "values")
        value.check_format()
        return value.toarray()
    if value.dtype == object and all(np.size(cell) == 1 for cell in value.flat):
        return np.array([cell.item() for cell in value.flat])
    return np.asarray(value)
