from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from kernels import AttributedGraph, sh_distance, sh_gram, sh_inner_product
from kernels.graphs.graph import MAX_ORDER
from kernels.graphs.inner_product import match_pairs, shares


def random_graph(generator, order, *, directed=True, density=1.0):
    edges = generator.normal(size=(order, order, 2))
    edges *= generator.random((order, order, 1)) < density
    edges = edges if directed else edges + edges.transpose(1, 0, 2)
    return AttributedGraph(generator.normal(size=(order, 3)), edges)


def relabelled(graph, labels):
    return AttributedGraph(graph.vertices[labels], graph.edges[labels][:, labels])


def adjacency_matrix(graph, order):
    """The paper's A(X), with the vertex attributes in channels of their own on the diagonal."""
    n, (p, q) = graph.order, graph.widths
    matrix = np.zeros((order, order, p + q))
    matrix[range(n), range(n), :p] = graph.vertices
    matrix[:n, :n, p:] = graph.edges
    return matrix


def scores(x, y, candidates):
    candidates = np.array(candidates)
    first, second = (adjacency_matrix(graph, candidates.shape[1]) for graph in (x, y))
    return np.einsum("ijc,kijc->k", first, second[candidates[:, :, None], candidates[:, None]])


def brute_force(x, y):
    return scores(x, y, list(permutations(range(max(x.order, y.order))))).max()


def unlabelled(graph):
    return AttributedGraph(np.ones((len(graph), 1)), nx.to_numpy_array(graph)[..., None])


@pytest.mark.parametrize("effort", ["fast", "default", "thorough"])
def test_small_pairs_equal_brute_force(effort):
    generator = np.random.default_rng(0)
    for trial in range(40):
        x, y = (
            random_graph(generator, order, directed=trial % 2, density=generator.random())
            for order in generator.integers(1, 8, 2)
        )
        matching = sh_inner_product(x, y, effort=effort)
        assert matching.optimal
        assert matching.value == pytest.approx(brute_force(x, y), rel=1e-12)
        assert matching.value == pytest.approx(scores(x, y, [matching.permutation])[0], rel=1e-12)


@pytest.mark.parametrize("orders", [(8, 8), (6, 8), (8, 7)])
def test_exact_solver_equals_brute_force_past_enumeration(orders):
    generator = np.random.default_rng(1)
    x, y = (random_graph(generator, order) for order in orders)
    matching = sh_inner_product(x, y, solver="exact")
    assert matching.optimal
    assert matching.value == pytest.approx(brute_force(x, y), rel=1e-12)


@pytest.mark.parametrize(("solver", "least"), [("auto", 0.98), ("hopfield", 0.9)])
def test_heuristics_come_close_to_the_optimum_and_never_pass_it(solver, least):
    generator = np.random.default_rng(2)
    graphs = [random_graph(generator, order) for order in generator.integers(7, 10, 12)]
    exact, found = sh_gram(graphs, solver="exact"), sh_gram(graphs, solver=solver)
    assert (found <= exact + 1e-12).all()
    assert (found / exact)[np.triu_indices(12, 1)].mean() > least


@pytest.mark.parametrize("solver", ["auto", "hopfield"])
def test_a_result_depends_on_its_pair_alone(solver):
    generator = np.random.default_rng(3)
    graphs = [
        random_graph(generator, order, directed=order % 2, density=0.3)
        for order in [0, 1, 4, 4, 4, 6, 13, 14, 14, 14, 21, 21]
    ]
    pairs = list(combinations(range(len(graphs)), 2))
    together = match_pairs(graphs, pairs, solver=solver, seed=5)
    for place, (i, j) in enumerate(pairs):
        alone = sh_inner_product(graphs[j], graphs[i], solver=solver, seed=5).inverse()
        assert alone.value == together[place].value
        assert alone.permutation.tolist() == together[place].permutation.tolist()
        assert alone.value == pytest.approx(scores(graphs[i], graphs[j], [alone.permutation])[0])


def test_ties_break_alike_in_any_batch():
    graphs = [unlabelled(nx.gnp_random_graph(n, 0.4, seed)) for n in (6, 15) for seed in range(6)]
    pairs = np.array(list(permutations(range(len(graphs)), 2)))
    together, part = match_pairs(graphs, pairs), match_pairs(graphs, pairs[::-7])
    assert np.array_equal(together.permutations[::-7], part.permutations)


def test_relabelling_changes_no_value():
    generator = np.random.default_rng(4)
    graphs = [unlabelled(nx.random_labeled_tree(order, seed=order)) for order in range(14, 22)]
    shuffled = [relabelled(graph, generator.permutation(graph.order)) for graph in graphs]
    assert np.array_equal(sh_gram(shuffled, graphs, effort="fast"), sh_gram(graphs, effort="fast"))


@pytest.mark.parametrize(
    "graph",
    [
        nx.random_regular_graph(3, 60, seed=1),
        nx.disjoint_union_all([nx.cycle_graph(length) for length in (3, 4, 5, 6, 6)]),
        nx.grid_2d_graph(6, 7),
        nx.hypercube_graph(5),
        nx.complete_graph(20),
        nx.petersen_graph(),
        nx.gn_graph(40, seed=1),
    ],
)
def test_a_relabelled_copy_scores_one(graph):
    x = unlabelled(graph)
    y = relabelled(x, np.random.default_rng(5).permutation(x.order))
    matching = sh_inner_product(x, y, effort="fast")
    assert (matching.value, matching.optimal) == (x.squared_norm, True)
    assert sh_distance(x, y) == 0


@pytest.mark.parametrize("solver", ["auto", "hopfield"])
def test_a_planted_permutation_is_recovered_under_noise(solver):
    generator = np.random.default_rng(6)
    x, noise = random_graph(generator, 40, density=0.3), random_graph(generator, 40)
    labels = generator.permutation(40)
    y = AttributedGraph(x.vertices + 0.3 * noise.vertices, x.edges + 0.3 * noise.edges)
    matching = sh_inner_product(relabelled(y, labels), x, solver=solver)
    assert matching.permutation.tolist() == labels.tolist()
    assert not matching.optimal


def test_gram_is_symmetric_and_obeys_cauchy_schwarz():
    generator = np.random.default_rng(7)
    graphs = [random_graph(generator, order) for order in (3, 9, 12, 12, 17)]
    gram = sh_gram(graphs, normalize=False)
    norms = np.array([np.linalg.norm(adjacency_matrix(graph, graph.order)) for graph in graphs])
    assert np.array_equal(gram, gram.T)
    assert np.diag(gram) == pytest.approx(norms**2)
    assert (gram <= np.outer(norms, norms) * (1 + 1e-12)).all()
    assert sh_gram(graphs[:2], graphs) == pytest.approx((gram / np.outer(norms, norms))[:2])


@pytest.mark.parametrize("solver", ["auto", "hopfield", "exact"])
def test_degenerate_graphs_give_no_nan(solver):
    graphs = [
        AttributedGraph(np.full((order, 1), vertex), np.full((order, order, 1), edge))
        for order, vertex, edge in [
            (0, 0, 0),
            (9, 0, 0),
            (1, 1, 0),
            (9, 1, 0),
            (9, 1, 1),
            (8, 0, 1),
        ]
    ]
    gram = sh_gram(graphs, graphs, solver=solver)
    assert np.diag(gram).tolist() == [1] * 6
    assert gram[0].tolist() == [1, 1, 0, 0, 0, 0]
    assert gram[2, 3] == pytest.approx(1 / 3)
    assert gram[4, 5] == pytest.approx(64 / np.sqrt(90 * 64))


def test_graphs_without_edges_are_an_assignment_problem():
    generator = np.random.default_rng(8)
    first, second = generator.normal(size=(20, 4)), generator.normal(size=(30, 4))
    x, y = (AttributedGraph(bag, np.zeros((len(bag), len(bag), 0))) for bag in (first, second))
    products = first @ second.T
    matching = sh_inner_product(x, y)
    assert matching.optimal
    assert matching.value == pytest.approx(products[linear_sum_assignment(-products)].sum())


@pytest.mark.parametrize("factor", [2.0**-200, 2.0**200])
def test_scale_is_a_factor(factor):
    generator = np.random.default_rng(9)
    x, y = random_graph(generator, 15), random_graph(generator, 18)
    scaled = AttributedGraph(factor * x.vertices, factor * x.edges)
    assert sh_inner_product(scaled, y).value == factor * sh_inner_product(x, y).value


def test_shares_sum_to_the_value_and_give_the_distance():
    generator = np.random.default_rng(10)
    x, y = random_graph(generator, 9), random_graph(generator, 14)
    matching = sh_inner_product(x, y)
    parts = shares(x, y, matching.permutation)
    assert parts.vertices.sum() + parts.edges.sum() == pytest.approx(matching.value)
    assert parts.vertices[2] == pytest.approx(x.vertices[2] @ y.vertices[matching.permutation[2]])
    assert not parts.edges[9:].any()
    squared = x.squared_norm - 2 * matching.value + y.squared_norm
    assert sh_distance(x, y) ** 2 == pytest.approx(squared)


@pytest.mark.parametrize(
    ("vertices", "edges", "message"),
    [
        (np.ones(3), np.ones((3, 3, 1)), r"vertices has shape \(3,\)"),
        (np.ones((3, 1)), np.ones((3, 2, 1)), r"3 vertices need \(3, 3, q\)"),
        (np.ones((1, 1)), [[[np.nan]]], "edges holds a value that is NaN"),
        ([[1e200]], [[[0]]], "too large"),
        (np.ones((MAX_ORDER + 1, 1)), [], "the limit is 500"),
    ],
)
def test_bad_graphs_are_refused(vertices, edges, message):
    with pytest.raises(ValueError, match=message):
        AttributedGraph(vertices, edges)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"solver": "exact"}, "13 vertices; the limit of the exact solver is 12"),
        ({"solver": "best"}, "solver must be one of"),
        ({"effort": "high"}, "effort must be one of"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_options_are_refused(options, message):
    graph = unlabelled(nx.path_graph(13))
    with pytest.raises(ValueError, match=message):
        sh_inner_product(graph, graph, **options)


def test_unlike_graphs_are_refused():
    graphs = [unlabelled(nx.path_graph(3)), random_graph(np.random.default_rng(0), 3)]
    with pytest.raises(ValueError, match=r"one has \(1, 1\) and another \(3, 2\)"):
        sh_gram(graphs)


def test_sh_is_indefinite_even_when_exact():
    edge_lists = ["01 02", "01 02 12", "01 02 03", "01 12 23", "01 02 12 23"]
    adjacency = [
        nx.to_numpy_array(nx.Graph(map(tuple, edges.split())))[..., None] for edges in edge_lists
    ]
    graphs = [AttributedGraph(np.zeros((len(edges), 0)), edges) for edges in adjacency]
    gram = sh_gram(graphs, normalize=False, solver="exact")
    assert gram.tolist() == [[brute_force(x, y) for y in graphs] for x in graphs]
    weights = np.array([1, -1, -1, -1, 2])
    assert weights @ gram @ weights == -2


@pytest.mark.parametrize(("name", "optimum"), [("nug12", 578), ("rou15", 354210)])
def test_thorough_search_solves_qaplib_instances(data_folder, name, optimum):
    order, *entries = map(int, (data_folder / "qaplib" / f"{name}.dat").read_text().split())
    first, second = np.reshape(entries, (2, order, order, 1))
    x, y = (AttributedGraph(np.zeros((order, 0)), edges) for edges in (first, -second))
    assert sh_inner_product(x, y, effort="thorough").value == -optimum
