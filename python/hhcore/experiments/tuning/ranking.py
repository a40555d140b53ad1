"""Comparing runs by their order alone, since instances share no scale, sign or sense."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple


class Standing(IntEnum):
    """How a run ended, the best first."""

    FEASIBLE = 0
    INFEASIBLE = 1
    FAILED = 2


class Mark(NamedTuple):
    """What counts of a run. Only a feasible one has objectives, so infeasible runs all tie."""

    standing: Standing
    #: The ranked objectives, with the signs by which less is better.
    costs: tuple[float, ...] = ()
    #: The same in the problem's own sense.
    objectives: tuple[float, ...] = ()


def doubled_ranks(marks: Sequence[Mark]) -> list[int]:
    """Of runs on one instance. Objectives that differ only by rounding errors tie."""
    from ...analysis import costs

    columns = defaultdict(list)
    for mark in marks:
        for place, cost in enumerate(mark.costs):
            columns[place].append(cost)
    levels = {place: costs.levels(column) for place, column in columns.items()}
    keys = [(m.standing, *(levels[at][cost] for at, cost in enumerate(m.costs))) for m in marks]
    order = {key: place for place, key in enumerate(sorted(set(keys)))}
    return costs.doubled_ranks([order[key] for key in keys])


def mean_ranks(marks: Mapping[str, Sequence[Mark]]) -> dict[str, float]:
    """Each strategy's rank among them all, from 1, averaged over instances and seeds.

    The strategies' lists hold the same instances and seeds in the same order. Only runs that share
    both are compared, as in Friedman's test and the races of Birattari and others (2002).
    """
    rows = [doubled_ranks(block) for block in zip(*marks.values(), strict=True)]
    totals = map(sum, zip(*rows, strict=True))
    return {name: total / (2 * len(rows)) for name, total in zip(marks, totals, strict=True)}


def count(marks: Sequence[Mark], standing: Standing) -> int:
    return sum(mark.standing == standing for mark in marks)
