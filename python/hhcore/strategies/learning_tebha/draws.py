"""Lists that repeat heuristics, so that random selection draws each as often as it should."""

import math
from collections.abc import Mapping, Sequence

from ...heuristics import Usage

#: The entries of the heuristic that is drawn most often.
MOST_ENTRIES = 64


def by_shares(
    shares: Mapping[int, float], usage: Sequence[Usage], since: Sequence[Usage]
) -> list[int]:
    """Give each heuristic its share of the work, whatever its calls cost.

    One that is too dear for a single entry has one whenever it has had less than its share since
    the usage `since`. One that was never called counts as the cheapest, so it soon will be.
    """
    costs = {h: usage[h].work / usage[h].calls for h in shares if usage[h].calls}
    cheapest = min(costs.values(), default=1.0)
    weights = {h: share / costs.get(h, cheapest) for h, share in shares.items()}
    spent = {h: usage[h].work - since[h].work for h in shares}
    heaviest, total = max(weights.values()), math.fsum(spent.values())
    entries: list[int] = []
    for h, weight in weights.items():
        is_owed = spent[h] <= shares[h] * total
        entries += [h] * max(int(MOST_ENTRIES * (weight / heaviest)), is_owed)
    return entries


def mixed(group: Sequence[int], dose: float, others: Sequence[int]) -> list[int]:
    """About `dose` of the draws go to `group`, evenly, and the rest to `others`."""
    if dose == 1:
        return list(group)
    repeats = round(len(others) * dose / (1 - dose) / len(group))
    return [*others, *list(group) * max(1, repeats)]
