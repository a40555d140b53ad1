"""The items by weight and profit, packed or not."""

import numpy as np
from matplotlib.axes import Axes

from ...problems import Instance

#: Of more items than this, an even sample is drawn.
MAX_POINTS = 20_000


def draw(axes: Axes, problem: Instance, solution: list[int]) -> None:
    arrays, packed = problem.arrays(), np.asarray(solution) == 1
    weights, profits = arrays["weights"], arrays["profits"]
    sampled = np.arange(len(packed)) % -(-len(packed) // MAX_POINTS) == 0
    size = float(np.clip(5000 / len(packed), 2, 40))
    for group, colour, label in ((~packed, "0.7", "left out"), (packed, "C0", "packed")):
        shown = group & sampled
        axes.scatter(weights[shown], profits[shown], size, colour, linewidths=0, label=label)
    axes.legend(loc="lower right")
    axes.set(xlabel="weight", ylabel="profit")
    axes.set_title(
        f"{packed.sum():,} of {len(packed):,} items packed, "
        f"weighing {weights[packed].sum():,.12g} of {arrays['capacity']:,.12g}"
    )
