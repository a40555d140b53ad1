"""The maximum cut from a list of edges."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .instance import Instance
from .plain import numeric

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class MaxCut(Instance, domain="maxcut"):
    """Split the vertices into two sides, so that the edges between the sides weigh most.

    `edges` has each undirected edge once, as a row of two vertices counted from 0. `weights` may be
    negative or decimals, and defaults to 1 an edge. `vertices` defaults to one more than the
    largest named. A solution is 0 or 1 a vertex.
    """

    def __init__(
        self,
        edges: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        vertices: int | None = None,
        objective: str | None = None,
    ) -> None:
        ends = numeric("edges", edges)
        # An empty list has no second dimension.
        ends = ends if ends.size else ends.reshape(0, 2)
        super().__init__("maxcut", objective, edges=ends, weights=weights, vertices=vertices)
