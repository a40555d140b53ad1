"""The factors of a model, as a shaded table for each mode."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from ..._support.display import one_line
from ..canvas import WIDTH, canvas
from ..drawing import lettering

if TYPE_CHECKING:
    from pandas import DataFrame

    from .factorisation import Factorisation

TITLES = {
    "previous": "Previous heuristic",
    "current": "Current heuristic",
    "period": "Period of the budget",
    "effect": "Effect of the current move, and fate of its chain",
}
KEY = "A component is one pattern: read its column in all four tables. Each column adds up to 100%."
#: In inches: a row, the least and most for all rows of a table, its title and axis, and its cells.
ROW, LOWEST, HIGHEST, MARGIN, CELLS_WIDTH = 0.24, 1.0, 7.0, 0.9, 4.2
TITLE_AND_KEY = 0.7
#: Smaller shares are not written in their cells, and larger ones are written in white.
LEAST_WRITTEN, DARK = 0.02, 0.3
#: Under more components than this there is no room for their weights.
MOST_WEIGHTS = 10


def draw(model: Factorisation, title: str) -> Figure:
    rows = {mode: len(factor) for mode, factor in model.factors.items()}
    upper, lower = (
        float(np.clip(ROW * count, LOWEST, HIGHEST))
        for count in (rows["current"], max(rows["period"], rows["effect"]))
    )
    has_weights = len(model.weights) <= MOST_WEIGHTS
    with canvas(WIDTH, upper + lower + 2 * MARGIN + TITLE_AND_KEY) as figure:
        figure.suptitle(one_line(title))
        figure.supxlabel(KEY, fontsize=9)
        grid = figure.subplots(2, 2, height_ratios=[upper, lower])
        for axes, mode, height in zip(grid.flat, TITLES, [upper, upper, lower, lower], strict=True):
            _shares(axes, model.factors[mode], height)
            axes.set(title=TITLES[mode], xlabel="component" + " (weight)" * has_weights)
            if has_weights:
                labels = [f"{number}\n({weight:.2f})" for number, weight in model.weights.items()]
                axes.set_xticks(range(len(labels)), labels, fontsize=9)
            else:
                lettering.ticks(axes.xaxis, list(model.weights.index), CELLS_WIDTH)
    return figure


def _shares(axes: Axes, factor: DataFrame, height: float) -> None:
    shares = np.square(factor.to_numpy())
    # On a linear scale a factor that is spread evenly would be all but white.
    axes.imshow(
        shares, cmap="Greys", norm=PowerNorm(0.5, 0, 1), aspect="auto", interpolation="none"
    )
    axes.vlines(np.arange(1, shares.shape[1]) - 0.5, -0.5, len(shares) - 0.5, color="white")
    lettering.ticks(axes.yaxis, list(factor.index), height)
    cells = np.argwhere(shares >= LEAST_WRITTEN)
    boxes = [(x - 0.5, y - 0.5, x + 0.5, y + 0.5) for y, x in cells]
    written = shares[tuple(cells.T)]
    inks = ["white" if share > DARK else "black" for share in written]
    lettering.inside(axes, boxes, [f"{share:.0%}" for share in written], inks)
