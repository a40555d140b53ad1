"""The TeBHA-HH that keeps learning. The tests of all strategies run it on every domain."""

import json
import math
from collections import Counter
from random import Random

import numpy as np
import pytest

import hhcore as hh
from hhcore.strategies.learning_tebha import draws
from hhcore.strategies.learning_tebha.wheel import Wheel

PROBLEM = hh.load("sat:n=100,m=700")


def run(strategy="learning-tebha", problem=PROBLEM, **settings):
    return hh.solve(
        problem, strategy, **{"seed": 1, "heuristics": "classic", "calls": 20_000, **settings}
    )


def outcome(result):
    return str(result.solution), result.work, result.usage, result.details


def moved(**moves):
    """A number to minimise, with these mutations of it."""
    problem = hh.Problem(lambda rng: 0, float)
    for name, move in moves.items():
        problem.mutation(lambda x, rng, intensity, move=move: move(x), name=name)
    return problem


@pytest.mark.parametrize("budget", [{"calls": 20_000}, {"calls": None, "work": 0.02}])
def test_a_seed_repeats_a_run_whether_or_not_it_is_logged(budget):
    log = hh.MoveLog()
    first, again, other = run(**budget), run(log=log, **budget), run(seed=2, **budget)
    assert outcome(first) == outcome(again) != outcome(other)
    assert np.count_nonzero(log.arrays()["heuristic"] >= 0) == first.calls


def test_it_revises_from_the_start_to_the_end():
    result = run(calls=None, work=0.05)
    details = json.loads(json.dumps(result.details, allow_nan=False))
    times = [revision["work"] / result.work for revision in details["revisions"]]
    assert times[0] < 0.02
    assert np.diff([*times, 1]).max() < 0.2
    for revision in details["revisions"]:
        assert 0 < revision["fitness"] <= 1
        assert sum(revision["shares"]) == pytest.approx(1, abs=1e-4)
        assert 1 <= len(revision["groups"]) <= hh.LearningTeBHA().rank
        assert all(group and {*group} <= {*details["heuristics"]} for group in revision["groups"])


def test_the_shares_follow_a_change_in_what_works():
    turn = -1500
    problem = moved(
        early=lambda x: x - 1 if x > turn else x + 1,
        late=lambda x: x + 1 if x > turn else x - 1,
        never=lambda x: x + 1,
    )
    shares = {
        forgetting: [
            revision["shares"]
            for revision in run(hh.LearningTeBHA(forgetting=forgetting), problem).details[
                "revisions"
            ]
        ]
        for forgetting in (0, 0.3)
    }
    first, last = shares[0.3][1], shares[0.3][-1]
    assert first[0] > 3 * max(first[1:])
    assert last[1] > 2 * max(last[0], last[2])
    assert last[0] < shares[0][-1][0]


def test_the_groups_are_heuristics_of_like_effect():
    problem = moved(up=lambda x: x + 1, idle=lambda x: x, leap=lambda x: x + 2, rest=lambda x: x)

    def groups(partition):
        details = run(hh.LearningTeBHA(rank=2, partition=partition), problem, calls=5000).details
        return {
            tuple(group) for revision in details["revisions"][-5:] for group in revision["groups"]
        }

    assert groups("tensor") == {("up", "leap"), ("idle", "rest")} != groups("random")


def test_it_leaves_an_optimum_that_holds_a_strict_search():
    """Each fourth number is a local optimum, and lower than the one before."""
    problem = hh.Problem(lambda rng: 0, lambda x: x % 4 - x // 4)
    problem.mutation(lambda x, rng, intensity: x + 1)
    assert run("sr-ie", problem, calls=2000).objective == 0
    assert run(problem=problem, calls=2000).objective < -50


@pytest.mark.parametrize("calls", [0, 1, 2, 9, 10, 40])
def test_a_tiny_budget_is_spent_exactly(calls):
    result = run(calls=calls)
    assert (result.calls, result.stopped_by) == (calls, "calls")
    assert result.details.keys() == {"heuristics", "cycles", "revisions"}
    assert hh.LearningTeBHA.explain(result.details)


def test_a_target_ends_it():
    point = run().trace[-2]
    result = run(target=point.objective)
    assert (result.stopped_by, result.calls) == ("target", point.calls)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", ["rank=1", "rank=100", "forgetting=1", "tolerance=0"])
def test_extreme_settings_still_learn(settings):
    result = run(f"learning-tebha:{settings}", calls=3000)
    assert result.objective < result.trace[0].objective
    assert all(math.isfinite(revision["fitness"]) for revision in result.details["revisions"])
    assert len(result.details["revisions"]) > 5


def test_it_runs_in_a_team_on_a_model_with_constraints():
    model = hh.Model()
    taken = model.booleans("taken", 12)
    model.require(taken.sum() == 4, "four")
    model.maximise(np.arange(12) @ taken)
    first, again = (run(problem=model, calls=3000, jobs=2) for _ in range(2))
    assert (first.objective, first.feasible) == (8 + 9 + 10 + 11, True)
    assert outcome(first) == outcome(again)


def test_an_error_in_a_move_comes_out_as_it_is():
    with pytest.raises(ZeroDivisionError):
        run(problem=moved(down=lambda x: x - 1 + 0 // (x + 50)))


def test_the_summary_names_what_was_learned(cli):
    arguments = "solve", "qap:n=20", "--strategy=learning-tebha", "--calls=3000", "--seed=1"
    last = cli(*arguments, "--json").json["details"]["revisions"][-1]
    assert f"naive group 1 {', '.join(last['groups'][0])}" in " ".join(cli(*arguments).out.split())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("rank=0", "rank must be a whole number from 1 to 100"),
        ("forgetting=2", "forgetting must be from 0 to 1"),
        ("tolerance=-1", "tolerance must be at least 0"),
        ("partition=best", "partition must be one of tensor, random"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(hh.InputError, match=message):
        run(f"learning-tebha:{settings}")


def test_draws_share_work_and_not_calls():
    def usage(*rows):
        return [hh.Usage("", "mutation", calls, work, 0, 0) for calls, work in rows]

    shares, unused = {0: 0.25, 1: 0.5, 2: 0.25}, usage(*[(0, 0.0)] * 3)
    now = usage((10, 10.0), (10, 80.0), (1, 1000.0))
    assert Counter(draws.by_shares(shares, now, unused)) == {0: 64, 1: 16}
    # The dear one has had nothing since `now`, so it is owed a draw.
    later = usage((20, 20.0), (20, 160.0), (1, 1000.0))
    assert Counter(draws.by_shares(shares, later, now)) == {0: 64, 1: 16, 2: 1}


def test_a_wheel_favours_what_pays_until_that_fades():
    wheel = Wheel(Random(1).random)
    wheel.credit("good", wins=200, cost=100)
    wheel.credit("poor", wins=100, cost=100)

    def share():
        return sum(wheel.draw(["good", "poor"]) == "good" for _ in range(4000)) / 4000

    assert share() == pytest.approx(4 / 5, abs=0.03)
    wheel.fade(0)
    assert share() == pytest.approx(1 / 2, abs=0.03)
