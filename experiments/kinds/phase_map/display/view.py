"""Which parameter goes where on a map's page."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from experiments.kinds.parameters import as_text
from experiments.kinds.phase_map.parameters import BuiltInParameters

MOST_PANELS = 4
MOST_CURVES = 8
FIRST_CHOICES = ("relevant_pos", "relevant_neg", "near_miss", "bag_kernel")


def symbol_of(name: str) -> str:
    field = BuiltInParameters.model_fields.get(name)
    extra: Any = field and field.json_schema_extra
    return (field and (extra["symbol"] or (field.title or "").lower())) or name


def label_of(name: str) -> str:
    field = BuiltInParameters.model_fields.get(name)
    label = (field and field.title) or name
    return label if symbol_of(name) == label.lower() else f"{label} {symbol_of(name)}"


def caption(name: str, value: Any) -> str:
    named = isinstance(value, str) and name != "cost"
    return value if named else f"{symbol_of(name)} = {as_text(value)}"


class View:
    """With `y`, maps in a panel for each value of `series`; without, a curve for each.

    Every other varying parameter has a selector, whose position is in `fixed`.
    """

    def __init__(self, axes: Mapping[str, list[Any]], options: Mapping[str, str]) -> None:
        self.axes = axes
        names = list(dict.fromkeys([*FIRST_CHOICES, *axes]))
        self.varying = [name for name in names if len(axes[name]) > 1]
        numeric = [name for name in self.varying if name != "cost" and self.is_numeric(name)]

        def choose(role: str, default: list[str], allowed: list[str]) -> str:
            chosen = options.get(role)
            return chosen if chosen in allowed else next(iter(default), "")

        self.x = choose("x", [*numeric, *self.varying, "relevant_pos"], self.varying)
        others = [name for name in self.varying if name != self.x]
        self.y = choose("y", [name for name in numeric if name != self.x], [*others, ""])
        rest = [name for name in others if name != self.y]
        few = [n for n in rest if len(axes[n]) <= (MOST_PANELS if self.y else MOST_CURVES)]
        # Satisfiability does not depend on the cost, so panels by cost would repeat themselves.
        self.series_choices = few
        series = choose("series", [name for name in few if name != "cost"], few)
        # A parameter with one value stands in where there is a single panel or curve.
        constant = [n for n in ["near_miss", *names] if len(axes[n]) == 1 and n != self.x]
        self.series = series or constant[0]
        self.fixed = {
            name: _position(options.get(f"at.{name}"), axes[name])
            for name in rest
            if name != self.series
        }

    def is_numeric(self, name: str) -> bool:
        return not any(isinstance(value, str) for value in self.axes[name])

    def value(self, name: str, series: int) -> Any:
        """Of a parameter that is on neither x nor y, in one panel or curve."""
        return self.axes[name][series if name == self.series else self.fixed.get(name, 0)]

    def positions(self, name: str) -> tuple[np.ndarray, bool]:
        """Where values are drawn, and whether that is at the values themselves.

        A map's cells are equally wide, so it draws unevenly spaced values at 0, 1, 2 and so on.
        """
        values = self.axes[name]
        if self.is_numeric(name) and len(values) > 1:
            steps = np.diff(values)
            if not self.y or np.allclose(steps, steps[0], rtol=1e-6, atol=0):
                return np.array(values, float), True
        return np.arange(len(values), dtype=float), False


def _position(text: str | None, values: list[Any]) -> int:
    texts = [as_text(value) for value in values]
    return texts.index(text) if text in texts else 0
