import csv
from itertools import combinations, product

import numpy as np
import pytest

import hhcore as hh

SQUARE = "5 4\n1 2 3\n2 3 1\n3 4 -2\n4 1 1.5\n"


@pytest.mark.parametrize(("objective", "sign"), [(None, 1), ("hyflex", -1)])
def test_a_file_and_arrays_give_one_cut(objective, sign, written):
    edges, weights = [[0, 1], [1, 2], [2, 3], [3, 0]], [3, 1, -2, 1.5]
    for problem in (
        hh.load(written(SQUARE), objective=objective),
        hh.problems.MaxCut(edges, weights, vertices=5, objective=objective),
    ):
        assert problem.evaluate([0, 1, 0, 1, 0]) == sign * 3.5
        result = hh.solve(problem, calls=10_000, target=sign * 4.5, seed=1)
        assert (result.objective, result.stopped_by) == (sign * 4.5, "target")


def test_a_small_graph_is_solved_to_its_optimum():
    edges = np.array(list(combinations(range(12), 2)))
    weights = np.random.default_rng(1).integers(-50, 100, len(edges))
    sides = np.array(list(product((0, 1), repeat=12)))
    best = ((sides[:, edges[:, 0]] != sides[:, edges[:, 1]]) @ weights).max()
    assert hh.solve(hh.problems.MaxCut(edges, weights), work=0.02, seed=1).objective == best


def test_a_graph_may_have_no_edge():
    assert hh.solve(hh.problems.MaxCut([], vertices=3), calls=200, seed=1).objective == 0


@pytest.mark.parametrize("text", ["1,-1,1,-1,-1", "1 0 1 0 0", "1\n-1\n+1\n-1\n-1\n", "[1, 3]"])
def test_a_solution_is_signs_or_flags_or_one_side(text, written):
    problem = hh.load(written(SQUARE))
    assert problem.read_solution(written(text)) == [1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("3 2\n1 2 1\n", 2, "after 1 of the header's 2"),
        ("3 1\n1 2 1\n2 3 1\n", 3, "goes on after"),
        ("3 2\n1 2 1\n2 4 1\n", 3, "from 1 to 3"),
        ("3 2\n1 2 1\n2 2 1\n", 3, "to itself"),
        ("3 3\n1 2 1\n2 3 1\n2 1 1\n", 4, "already on line 2"),
        ("3 2\n1 2 1\n2 3 inf\n", 3, "a weight"),
        ("2000000 1\n1 2 1\n", 1, "no edge"),
    ],
)
def test_bad_files_name_line_and_cause(text, line, cause, written):
    with pytest.raises(hh.InputError, match=cause) as caught:
        hh.load(written(text))
    assert caught.value.line == line


def test_published_cuts_have_their_values(shared, cli):
    folder = shared / "data/formats"
    with (folder / "expected.csv").open() as file:
        rows = [r for r in csv.DictReader(file) if r["domain"] == "maxcut" and r["solution_file"]]
    assert len(rows) == 6
    for row in rows:
        checked = cli("check", folder / row["file"], folder / row["solution_file"], "--json").json
        assert checked["objective"] == int(row["best_known"]), row
