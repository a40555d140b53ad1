"""The fading tensor of a search's own moves, and what its components suggest."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._log import MoveLog
from ..._tensors import DECIMALS, components, counts
from ..._tensors.components import Components
from ..._tensors.counts import EFFECTS, Array, Columns

#: The tensor's two periods are the turns of each kind of acceptance.
NAIVE, STRICT = 0, 1
GAINS = [place for place, effect in enumerate(EFFECTS) if effect.startswith(("new best", "better"))]

#: Each fit goes on from the one before it, so a few iterations will do.
ITERATIONS = 8
#: A component's group has the heuristics with at least this much of its leading one's share.
MEMBERSHIP = 0.5
#: The part of the work that is shared evenly, so that a heuristic which fails now can return.
EVEN_PART = 0.3
#: A heuristic is taken to have made this many gains at the mean rate, beside those that were seen.
PRIOR_GAINS = 0.3


class Lesson(NamedTuple):
    #: The distinct groups of the components, as indices of heuristics.
    groups: list[tuple[int, ...]]
    #: Each heuristic's share of the work under improving-or-equal acceptance.
    shares: dict[int, float]
    fitness: float


class Memory:
    """Only the moves of `heuristics` enter it."""

    def __init__(self, heuristics: Sequence[int], rank: int, random: Callable[[], float]) -> None:
        self._heuristics = list(heuristics)
        shape = (len(heuristics), len(heuristics), 2, len(EFFECTS))
        self._moves, self._work = np.zeros(shape), np.zeros(shape)
        self._factors = components.random_start(shape, rank, random)

    def add(self, log: MoveLog, turns: Sequence[tuple[float, int]]) -> None:
        """`turns` has the search's work at the start of each turn of the log, and its period."""
        starts, periods = map(np.array, zip(*turns, strict=True))

        def period_of(columns: Columns) -> NDArray[np.intp]:
            found: NDArray[np.intp] = periods[starts.searchsorted(columns["total_work"]) - 1]
            return found

        own = np.ix_(self._heuristics, self._heuristics)
        moves, work = counts.count(log, 2, period_of)
        self._moves += moves[own]
        self._work += work[own]

    def fade(self, kept: float) -> None:
        self._moves *= kept
        self._work *= kept

    def lesson(self) -> Lesson | None:
        """None if it remembers no pair of moves."""
        tensor = np.sqrt(counts.balanced(self._moves))
        if not tensor.any():
            return None
        model = components.fit(tensor, self._factors, ITERATIONS)
        self._factors = model.factors
        shares = dict(zip(self._heuristics, self._shares().tolist(), strict=True))
        return Lesson(self._groups(model), shares, model.fitness)

    def _groups(self, model: Components) -> list[tuple[int, ...]]:
        shares = np.square(model.factors[counts.MODES.index("current")]).T[model.weights > 0]
        members = shares >= MEMBERSHIP * shares.max(axis=1, keepdims=True)
        groups = (tuple(np.compress(row, self._heuristics).tolist()) for row in members)
        return list(dict.fromkeys(groups))

    def _shares(self) -> Array:
        """By the root of gains per unit of work, as a dear heuristic's few gains may be large."""
        gains = self._moves[:, :, STRICT][..., GAINS].sum((0, 2))
        work = self._work[:, :, STRICT].sum((0, 2))
        work_per_gain = work.sum() / (gains.sum() + 1) or 1.0
        merits = np.sqrt((gains + PRIOR_GAINS) / (work + PRIOR_GAINS * work_per_gain))
        shares: Array = EVEN_PART / len(merits) + (1 - EVEN_PART) * merits / merits.sum()
        return shares.round(DECIMALS)
