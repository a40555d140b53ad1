"""A choice among options by what each has won for its cost."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

Option = TypeVar("Option", bound=Hashable)


class Wheel(Generic[Option]):
    """A roulette wheel. An option keeps its record while it is not on offer."""

    def __init__(self, random: Callable[[], float]) -> None:
        self._random = random
        self._wins: dict[Option, float] = defaultdict(float)
        self._costs: dict[Option, float] = defaultdict(float)

    def draw(self, options: Sequence[Option]) -> Option:
        """In proportion to the square of wins per cost.

        Each option is granted one win at the mean price, so a new one starts near the mean rate.
        """
        wins, costs = [self._wins[o] for o in options], [self._costs[o] for o in options]
        # Unlike `sum`, `fsum` gives the same in every version of Python.
        price = math.fsum(costs) / (math.fsum(wins) + 1) or 1.0
        rates = [(won + 1) / (cost + price) for won, cost in zip(wins, costs, strict=True)]
        bounds = list(accumulate(rate * rate for rate in rates))
        return options[bisect_left(bounds, self._random() * bounds[-1])]

    def credit(self, option: Option, wins: float, cost: float) -> None:
        self._wins[option] += wins
        self._costs[option] += cost

    def fade(self, kept: float) -> None:
        for record in (self._wins, self._costs):
            for option in record:
                record[option] *= kept
