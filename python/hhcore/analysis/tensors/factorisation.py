"""A model of a log, as users hold it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from ..._support import checks
from ..._support.display import Listing, Sheet, one_line, printable
from ..._tensors.counts import MODES, Array
from .tally import Tally

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame, Series

    from ..._tensors.components import Components

#: A printed factor names its largest entries, up to this many, and none with less than this share.
MOST_NAMED, LEAST_NAMED = 3, 0.1
#: A printed span of the budget has the periods with at least this much of an even share.
LEAST_ACTIVE = 1 / 3


@printable
class Factorisation:
    """What `factorise` found. Its components are numbered from 1, by falling weight.

    Every factor has length 1, so the squares of its entries are shares that add up to 1. Those are
    what it prints and draws.
    """

    def __init__(self, tally: Tally, weigh: str, tensor: Array, model: Components) -> None:
        import pandas as pd

        # A component that the fit has no use for fades to nothing.
        rank = int(np.count_nonzero(model.weights))
        numbers = pd.RangeIndex(1, rank + 1, name="component")
        axes = [pd.Index(own, name=mode) for mode, own in zip(MODES, tally.labels, strict=True)]
        #: 1 minus the relative error of the model, as in equation 4 of the TeBHA-HH paper.
        self.fitness: float = model.fitness
        #: The weight of each component.
        self.weights: Series[float] = pd.Series(model.weights[:rank], numbers, name="weight")
        #: For `previous`, `current`, `period` and `effect`, a table with a column a component.
        self.factors: dict[str, DataFrame] = {
            mode: pd.DataFrame(factor[:, :rank], axis, numbers)
            for mode, axis, factor in zip(MODES, axes, model.factors, strict=True)
        }
        #: The array of length 1 that the model was fitted to. Its axes are the rows of `factors`.
        self.tensor: Array = tensor
        cells = np.nonzero(tally.moves)
        index = pd.MultiIndex.from_arrays(
            [axis[own] for axis, own in zip(axes, cells, strict=True)]
        )
        #: The plain number of `moves` and their `work`, for each cell that has any.
        self.counts: DataFrame = pd.DataFrame(
            {"moves": tally.moves[cells].astype(int), "work": tally.work[cells]}, index
        )
        totals = self.counts.sum().replace(0, 1)
        #: The shares of those `moves` and of that `work` that each component accounts for.
        self.shares: DataFrame = pd.DataFrame(
            [part[cells] @ self.counts / totals for part in self._parts()], numbers
        )
        self._subject, self._kept, self._made = tally.subject, tally.kept, tally.made
        self._weigh = weigh

    def basic_frame(self, component: int = 1) -> DataFrame:
        """A component's score for every pair, with the previous heuristics as rows."""
        import pandas as pd

        number = checks.whole("component", component, 1, len(self.weights))
        previous, current = (self.factors[mode][number] for mode in MODES[:2])
        return pd.DataFrame(np.outer(previous, current), previous.index, current.index)

    def plot(self) -> Figure:
        """Draw the shares of every factor, with a column for each component."""
        from .picture import draw

        return draw(self, f"{self._subject}: model fitness {self.fitness:.3f}")

    def __repr__(self) -> str:
        size = f"rank {len(self.weights)}, fitness {self.fitness:.3f}"
        return f"<Factorisation of {one_line(self._subject)}: {size}>"

    def _component(self, number: int) -> Array:
        columns = [factor[number].to_numpy() for factor in self.factors.values()]
        component: Array = self.weights[number] * reduce(np.multiply.outer, columns)
        return component

    def _parts(self) -> Iterator[Array]:
        """How much of each cell is each component's. What the model falls short of is nobody's."""
        whole = sum(map(self._component, self.weights.index), np.zeros_like(self.tensor))
        # The tensor holds roots, so the model explains the square of its ratio to a cell.
        scale = whole / np.square(np.maximum(whole, self.tensor)).clip(np.finfo(float).tiny)
        return (self._component(number) * scale for number in self.weights.index)

    def _sheet(self) -> Sheet:
        sample = f", in a sample of {self._kept:,} of {self._made:,} moves"
        fields = [
            ("log", self._subject),
            ("pairs", f"{self.counts['moves'].sum():,}{sample * (self._kept < self._made)}"),
            ("weighing", self._weigh),
            ("model fitness", f"{self.fitness:.3f}"),
        ]
        return Sheet(fields, above=[self._listing(number) for number in self.weights.index])

    def _listing(self, number: int) -> Listing:
        previous, current, period, effect = (self.factors[mode][number] ** 2 for mode in MODES)
        moves, work = self.shares.to_numpy()[number - 1]
        size = f"{_percent(moves)} of moves, {_percent(work)} of work"
        header = [f"component {number}", f"weight {self.weights[number]:.2f}; {size}"]
        rows = [
            ("previous", _leaders(previous)),
            ("current", _leaders(current)),
            ("period", _spans(period.to_numpy())),
            ("effect", _leaders(effect)),
        ]
        return Listing(header, rows)


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"


def _leaders(shares: Series[float]) -> str:
    largest = shares.nlargest(MOST_NAMED)
    named = largest[largest >= min(LEAST_NAMED, largest.max())]
    parts = [f"{label} {share:.0%}" for label, share in named.items()]
    rest = 1 - named.sum()
    return "; ".join(parts + [f"others {rest:.0%}"] * bool(rest >= LEAST_NAMED))


def _spans(shares: Array) -> str:
    is_active = shares * len(shares) >= LEAST_ACTIVE
    if is_active.all():
        return "throughout"
    edges = 100 * np.flatnonzero(np.diff(is_active, prepend=False, append=False)) / len(shares)
    spans = [f"{start:.3g}-{end:.3g}%" for start, end in edges.reshape(-1, 2)]
    if len(spans) > MOST_NAMED:
        return f"on and off within {edges[0]:.3g}-{edges[-1]:.3g}% of the budget"
    return f"mostly {' and '.join(spans)} of the budget"
