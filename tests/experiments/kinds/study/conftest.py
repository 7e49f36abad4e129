import pytest

from experiments.datasets.services import import_path
from tests.support.samples import write_bags, write_molecules


@pytest.fixture
def molecules(db, tmp_path, member):
    return import_path(write_molecules(tmp_path / "molecules.csv"), member, name="molecules")


@pytest.fixture
def bags(db, tmp_path, member):
    return import_path(write_bags(tmp_path / "bags.csv"), member, name="bags")
