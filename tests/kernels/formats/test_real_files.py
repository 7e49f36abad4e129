"""The counts are those of the files' publishers, or were counted apart from these readers."""

from collections import Counter
from zipfile import ZipFile

import networkx as nx
import numpy as np
import pytest
from scipy.io import arff

from kernels import read_bags, read_graphs
from kernels.formats.errors import FormatError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

AS_WRITTEN = {"hydrogens": "keep", "salts": "keep"}
GRAPHS = [
    ("tu/MUTAG", {}, {1: 125, -1: 63}, (10, 17.93, 28)),
    ("tu/MUTAG.zip", {}, {1: 125, -1: 63}, (10, 17.93, 28)),
    ("tu/PTC_MR", {}, {1: 152, -1: 192}, (2, 14.29, 64)),
    ("tu/BZR", {}, {1: 86, -1: 319}, (13, 35.75, 57)),
    ("tu/Letter-med", {}, dict.fromkeys(range(15), 150), (1, 4.67, 9)),
    ("tu/Letter-med.zip", {}, dict.fromkeys(range(15), 150), (1, 4.67, 9)),
    ("tu/AIDS.zip", {}, {0: 400, 1: 1600}, (2, 15.69, 95)),
    ("graphml", {}, {0: 125, 1: 63}, (10, 17.93, 28)),
    ("gxl/Letter-LOW.zip", {}, dict.fromkeys("AEFHIKLMNTVWXYZ", 150), (1, 4.68, 8)),
    ("mutagenesis", {"subset": 188}, {1: 125, -1: 63}, (14, 26.03, 40)),
    ("mutagenesis", {"subset": 42}, {1: 13, -1: 29}, (13, 23.83, 39)),
    ("molecules/ptc.sdf", AS_WRITTEN, {}, (2, 25.67, 109)),
    ("molecules/ptc.sdf", {"label": "PTC.CLASS.MR"}, {1: 152, -1: 192}, (2, 14.29, 64)),
]
BAGS = [
    *(
        (f"musk1/{name}", (47, 45), (476, 166), (2, 40))
        for name in ["clean1.data", "musk1.data", "musk1.csv", "musk1.arff", "musk1.mat"]
    ),
    ("musk1/musk1norm_matlab.mat", (47, 45), (476, 166), (2, 40)),
    ("elephant/elephant.csv", (100, 100), (1391, 230), (2, 13)),
    ("elephant/ImageElephant.arff", (100, 100), (1391, 230), (2, 13)),
    ("fox/fox_100x100_matlab.mat", (100, 100), (1320, 230), (2, 13)),
    ("mutagenesis/mutagenesis3_atoms.arff", (125, 63), (1618, 10), (5, 15)),
]


@pytest.mark.parametrize(("path", "options", "classes", "orders"), GRAPHS)
def test_graph_counts(data_folder, path, options, classes, orders):
    graphs = read_graphs(data_folder / path, **options)
    assert Counter(graphs.labels.tolist()) == classes
    assert (graphs.sizes.min(), graphs.sizes.mean().round(2), graphs.sizes.max()) == orders


@pytest.mark.parametrize(("path", "classes", "shape", "sizes"), BAGS)
def test_bag_counts(data_folder, path, classes, shape, sizes):
    bags = read_bags(data_folder / "mi" / path)
    assert tuple(np.unique(bags.labels, return_counts=True)[1][::-1]) == classes
    assert bags.instances.shape == shape
    assert (bags.sizes.min(), bags.sizes.max()) == sizes


def test_musk_is_the_same_in_every_layout(data_folder):
    folder = data_folder / "mi/musk1"
    rows, _ = arff.loadarff(folder / "musk1.arff")
    expected = [np.array(row["bag"].tolist()) for row in rows]
    for name in ("clean1.data", "musk1.csv", "musk1.arff", "musk1.mat"):
        bags = read_bags(folder / name).items
        assert all(np.array_equal(*pair) for pair in zip(bags, expected, strict=True))
    assert read_bags(folder / "clean1.data").digest == read_bags(folder / "musk1.arff").digest


def test_empty_fingerprints_are_listed_and_the_others_keep_their_labels(data_folder):
    with pytest.warns(UserWarning, match=r"without a vertex \(651\)"):
        graphs = read_graphs(data_folder / "tu/Fingerprint.zip")
    with ZipFile(data_folder / "tu/Fingerprint.zip") as archive:
        labels = np.loadtxt(archive.open("Fingerprint/Fingerprint_graph_labels.txt"), int)
    assert (len(graphs), graphs.sizes.mean().round(2)) == (2149, 7.06)
    assert np.array_equal(graphs.labels, labels[graphs.ids.astype(int) - 1])


def test_cuneiform_keeps_both_directions_of_its_edges(data_folder):
    graphs = read_graphs(data_folder / "tu/Cuneiform")
    assert (len(graphs), len(set(graphs.labels)), graphs.directed) == (267, 30, True)
    assert "".join(values.dtype.kind for values in graphs.vertex_columns.values()) == "UUfff"
    assert len(graphs.edge_ends) == len(
        np.loadtxt(data_folder / "tu/Cuneiform/Cuneiform_edge_labels.txt")
    )


def test_graphml_agrees_with_networkx_and_its_doubles_are_categories(data_folder):
    graphs = read_graphs(data_folder / "graphml")
    peer = nx.read_graphml(data_folder / "graphml/mutag/mutag_2.graphml")
    assert graphs.ids[1] == "mutag_2"
    labels = graphs.vertex_columns["label"][slice(*graphs.vertex_bounds[1:3])]
    assert labels.tolist() == [f"{label:g}" for _, label in peer.nodes(data="label")]
    ends = graphs.edge_ends[slice(*graphs.edge_bounds[1:3])].tolist()
    assert ends == sorted(sorted(int(end[1:]) for end in edge) for edge in peer.edges)


def test_splits_come_with_the_data(data_folder):
    molecules = read_graphs(data_folder / "mutagenesis", subset="188")
    assert sorted(Counter(molecules.item_columns["fold"]).values()) == [17] + [19] * 9
    assert list(molecules.vertex_columns) == ["element", "type", "charge"]
    assert (molecules.vertex_bounds[-1], len(molecules.edge_ends)) == (4893, 5243)
    activity = molecules.item_columns["act"].astype(float)
    assert np.array_equal(molecules.labels == 1, activity > 0)
    letters = read_graphs(data_folder / "gxl/Letter-LOW.zip")
    assert Counter(letters.item_columns["split"]) == {"train": 750, "validation": 750, "test": 750}


def test_every_smiles_of_bbbp_is_read(data_folder):
    molecules = read_graphs(data_folder / "molecules/BBBP.csv")
    assert Counter(molecules.labels.tolist()) == {1: 1567, 0: 483}
    assert any("largest fragment is kept (105)" in remark for remark in molecules.remarks)


def test_the_wrong_reader_names_the_right_one(data_folder):
    with pytest.raises(FormatError, match="use read_bags"):
        read_graphs(data_folder / "mi/musk1/musk1.csv")
