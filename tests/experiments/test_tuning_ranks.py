"""The score of a trial, and the test of the winner."""

from itertools import product
from math import inf

import pytest

from hhcore.experiments.tuning import judging, ranking
from hhcore.experiments.tuning.ranking import Mark, Standing


def solved(*costs):
    return Mark(Standing.FEASIBLE, costs, costs)


def test_the_order_of_runs():
    marks = [solved(1, 9), solved(1, inf), solved(2, 0), Mark(Standing.INFEASIBLE)]
    assert ranking.doubled_ranks([*marks, Mark(Standing.FAILED)]) == [2, 4, 6, 8, 10]


def test_a_rounding_error_leaves_the_decision_to_the_next_objective():
    assert ranking.doubled_ranks([solved(0.1 + 0.2, 1), solved(0.3, 2)]) == [2, 4]


def test_a_large_instance_counts_no_more_than_a_small_one():
    marks = {"a": map(solved, [0, 0.2, 0.2]), "b": map(solved, [1e9, 0.1, 0.1])}
    ranks = ranking.mean_ranks({name: list(own) for name, own in marks.items()})
    assert ranks == pytest.approx({"a": 5 / 3, "b": 4 / 3})


def test_the_p_value_is_exact_over_instances_of_different_scales():
    """If the strategies are alike, each of these 256 outcomes is as likely as any other."""
    pairs = [(1, 2), (3, 9), (4, 5), (0, 7), (-1e6, 5e6), (1e6, 2e6), (0, 9e6), (3e6, 4e6)]
    p_values = []
    for sides in product((0, 1), repeat=len(pairs)):
        winner = [solved(pair[side]) for pair, side in zip(pairs, sides, strict=True)]
        start = [solved(pair[1 - side]) for pair, side in zip(pairs, sides, strict=True)]
        p_values.append(judging.compared(["a", "b"], winner, start)[0].p)
    for p in set(p_values):
        assert sum(other <= p for other in p_values) / len(p_values) == p


def test_each_instance_has_its_medians_and_a_corrected_p_value():
    winner = [*map(solved, range(6)), *[solved(5)] * 6]
    start = [*[Mark(Standing.INFEASIBLE)] * 6, *map(solved, [4, 5, 5, 5, 5, 6])]
    _, rows = judging.compared(["a", "b"], winner, start)
    assert rows == [("a", None, (3,), 6, 0, 0, 2 * 2 / 2**6), ("b", (5,), (5,), 1, 4, 1, 1)]
