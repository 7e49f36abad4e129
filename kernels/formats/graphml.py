"""GraphML: one or more graphs to a file."""

from kernels.datasets import GraphDataset
from kernels.formats.files import Files, stem, with_suffix
from kernels.formats.graph_collector import GraphCollector
from kernels.formats.graph_lists import list_graphs
from kernels.formats.options import Reading
from kernels.formats.xml_tree import Element, parse_xml

_NUMERIC = ("int", "long", "float", "double")


def read_graphml(files: Files, reading: Reading) -> GraphDataset:
    names = with_suffix(files, ".graphml", ".xml")
    collector = GraphCollector()
    for entry in reading.track(list_graphs(files, names, reading)):
        root = parse_xml(entry.file, files[entry.file])
        keys = _Keys(root, collector)
        for name, graph in graphs_in(root, "graphml"):
            number = collector.add_graph(
                name, keys.values(graph) | entry.facts, graph.file, graph.line
            )
            for node in graph.all("node"):
                collector.add_vertex(number, node["id"], keys.values(node), node.file, node.line)
            default = "true" if graph.get("edgedefault") == "directed" else "false"
            for edge in graph.all("edge"):
                directed = edge.get("directed", default) in ("true", "1")
                ends = edge["source"], edge["target"]
                collector.add_edge(number, ends, keys.values(edge), edge.file, edge.line, directed)
    return collector.raw(names[0] if len(names) == 1 else "GraphML").assemble(reading)


def graphs_in(root: Element, expected: str) -> list[tuple[str, Element]]:
    """A file's only graph is named after the file, since its own id is mostly just G."""
    graphs = root.all("graph")
    if root.tag != expected or not graphs:
        raise root.error(f"expected a {expected} element that holds a graph")
    for graph in graphs:
        for element in graph.walk():
            if element is not graph and element.tag in ("graph", "hyperedge", "rel"):
                raise element.error("nested graphs and hyperedges are not supported")
    if len(graphs) == 1:
        return [(stem(root.file), graphs[0])]
    return [(graph.get("id") or str(place), graph) for place, graph in enumerate(graphs, 1)]


class _Keys:
    """A file's attribute declarations."""

    def __init__(self, root: Element, collector: GraphCollector) -> None:
        self.keys = {key["id"]: key for key in root.all("key")}
        self.defaults: dict[str, dict[str, str]] = {"graph": {}, "node": {}, "edge": {}}
        for key in self.keys.values():
            for tag, records in [
                ("graph", collector.graphs),
                ("node", collector.vertices),
                ("edge", collector.edges),
            ]:
                if key.get("for", "all") in (tag, "all"):
                    if key.get("attr.type") in _NUMERIC:
                        records.declared[self.name(key)] = "number"
                    for default in key.all("default"):
                        self.defaults[tag] |= self.cell(key, default)

    @staticmethod
    def name(key: Element) -> str:
        return key.get("attr.name") or key["id"]

    def cell(self, key: Element, data: Element) -> dict[str, str]:
        # Editors such as yEd keep shapes and colours under these keys.
        if key.get("yfiles.type"):
            return {}
        return {
            self.name(key): data.text.lower() if key.get("attr.type") == "boolean" else data.text
        }

    def values(self, element: Element) -> dict[str, str]:
        values = dict(self.defaults[element.tag])
        for data in element.all("data"):
            if data["key"] not in self.keys:
                raise data.error("this data element's key is not declared")
            values |= self.cell(self.keys[data["key"]], data)
        return values
