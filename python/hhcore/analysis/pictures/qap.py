"""An assignment, seen through how far the flows travel."""

import numpy as np
from matplotlib.axes import Axes

from ...problems import Instance

MAX_BINS = 40


def draw(axes: Axes, problem: Instance, solution: list[int]) -> None:
    arrays, apart = problem.arrays(), ~np.eye(problem.size, dtype=bool)
    flows = arrays["flows"][apart].astype(float)
    distances = arrays["distances"][np.ix_(solution, solution)][apart].astype(float)
    # Distances are whole, so bins of a whole width all cover equally many values.
    longest = int(distances.max(initial=0))
    width = longest // MAX_BINS + 1
    edges = np.arange(0, longest + width + 1, width) - 0.5
    pairs = np.histogram(distances, edges)[0]
    axes.stairs(np.histogram(distances, edges, weights=flows)[0], edges, fill=True, label="here")
    expected = pairs * flows.sum() / max(len(flows), 1)
    axes.stairs(expected, edges, color="black", label="in a random assignment")
    axes.legend(loc="upper right")
    axes.set(title="How far the flows travel", xlabel="distance", ylabel="flow")
