"""A method is a classifier on a measure of similarity."""

from collections.abc import Sequence
from typing import NamedTuple

from kernels.bags.gram import BAG_KERNELS
from kernels.learning.validation import SH_METHODS

AUTO = "auto"
AS_GIVEN = "as-given"
BASELINES = ("WL", "RWK", "size", "majority")


class Method(NamedTuple):
    classifier: str
    measure: str


_SIZE = {name: Method(name, "size") for name in ("size", "majority")}
# By the kind of dataset. The classifier SH is a plain kernel SVM.
METHODS = {
    "graphs": {
        **{name: Method(name, "SH") for name in SH_METHODS},
        **{name: Method("SH", name) for name in ("WL", "RWK")},
        **_SIZE,
    },
    "bags": {**{name: Method("SH", name) for name in BAG_KERNELS}, **_SIZE},
    "matrix": {
        **{name: Method(name, "normalised") for name in SH_METHODS},
        AS_GIVEN: Method("SH", AS_GIVEN),
        "majority": Method("majority", AS_GIVEN),
    },
}
GRAPH_METHODS = (*SH_METHODS, AS_GIVEN, AUTO, *BASELINES)
BAG_METHODS = (*BAG_KERNELS, AS_GIVEN, AUTO, "size", "majority")


def contenders(names: Sequence[str]) -> list[str]:
    """Those that `auto` chooses from."""
    return [name for name in names if name not in (AUTO, *BASELINES)]


def applicable(asked: Sequence[str], offered: Sequence[str], kind: str) -> list[str]:
    """The asked methods that suit a kind of dataset. `auto` alone brings all of its contenders."""
    suited = [name for name in offered if name in METHODS[kind] or name == AUTO]
    chosen = [name for name in suited if name in asked]
    if AUTO in chosen and not contenders(chosen):
        return contenders(suited) + chosen
    return chosen
