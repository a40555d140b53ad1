"""Built-in rules and rules in Python, within one another."""

import gc
import weakref

import pytest

import hhcore as hh
from hhcore import accept, select
from hhcore.strategies.pairs import ACCEPTANCES, SELECTIONS

PROBLEM = hh.load("sat:n=60,m=400")


def run(strategy, problem=PROBLEM, calls=600):
    result = hh.solve(problem, strategy, calls=calls, seed=1)
    return result.solution, result.heuristics


def no_worse(move):
    return move.candidate <= move.current


def constrained():
    """Its values jump, since the weight of its constraint has to rise."""
    problem = hh.Problem(lambda rng: 0, lambda x: 1000 * x, violations=lambda x: max(0, 20 - x))
    problem.mutation(lambda x, rng, intensity: x + int(rng.integers(1, 4)))
    problem.mutation(lambda x, rng, intensity: x - int(rng.integers(1, 4)))
    return problem


COMBINATIONS = [
    lambda rule: accept.Mixed(0.1, rule),
    lambda rule: accept.Markov(rule, accept.Late(7), 0.1, 0.2),
    lambda rule: accept.PerHeuristic({0: accept.Naive(), 1: rule}, accept.Annealing()),
    lambda rule: accept.Markov(
        accept.Late(9), accept.Mixed(0.2, accept.PerHeuristic({0: accept.Late(4)}, rule)), 0.3, 0.1
    ),
]


@pytest.mark.parametrize("combine", COMBINATIONS)
@pytest.mark.parametrize("problem", [PROBLEM, constrained()], ids=["sat", "jumping"])
def test_a_function_within_a_combination_gives_the_native_run(combine, problem):
    own, native = (
        run(hh.SelectAccept(select.Random(), combine(rule)), problem, 3000)
        for rule in (no_worse, accept.ImprovingOrEqual())
    )
    assert own == native


def test_a_combination_with_a_function_has_a_lasting_name():
    rule = accept.Mixed(0.1, accept.PerHeuristic({2: no_worse}, accept.Late(3)))
    inner = "PerHeuristic(rules={2: no_worse}, otherwise=Late(length=3))"
    assert str(hh.SelectAccept(select.Random(), rule)) == f"random+Mixed(p=0.1, otherwise={inner})"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: accept.Mixed(0.1, accept.Late), r"write Late\(\)"),
        (lambda: accept.Mixed(2, no_worse), "p must be from 0 to 1"),
        (lambda: accept.Markov(no_worse, select.Random(), 0, 0), "no acceptance rule"),
        (lambda: accept.PerHeuristic({-1: no_worse}, no_worse), "an index must be"),
    ],
)
def test_a_wrong_combination_is_refused(make, cause):
    with pytest.raises(hh.InputError, match=cause):
        make()


def by_hand(selection, acceptance):
    def strategy(search):
        choose, keeps = selection.bind(search), acceptance.bind(search)
        while search.running:
            move = hh.Proposal.make(search, choose(search.indices()))
            kept = keeps(move)
            search.accept() if kept else search.reject()
            choose.learn(move, kept)
        search.details["jumps"] = search.jumps

    return strategy


@pytest.mark.parametrize(
    ("first", "second"),
    # A stage counts the work of choosing towards a move's, and the choice function weighs that.
    [(name, "late") for name in SELECTIONS if name not in ("greedy", "choice-function")]
    + [("roulette", name) for name in ACCEPTANCES],
)
def test_a_loop_that_consults_both_rules_gives_the_native_run(first, second):
    assert run(by_hand(SELECTIONS[first](), ACCEPTANCES[second]())) == run(f"{first}+{second}")


def test_a_consulted_rule_follows_jumps():
    def staged(search):
        late = accept.Late(30).bind(search)
        search.run(select.Random(), lambda move: late(move))

    looped = by_hand(select.Random(), accept.Late(30))
    assert hh.solve(constrained(), looped, calls=3000, seed=1).details["jumps"]
    runs = [run(s, constrained(), 3000) for s in (staged, looped, "random+late:length=30")]
    assert runs[0] == runs[1] == runs[2]


def test_a_rule_is_told_of_each_stage_and_can_cap_a_built_in_one():
    class Capped:
        stages, excess = 0, 0

        def begin_stage(self, search):
            self.stages, self.late = self.stages + 1, accept.Late(200).bind(search)

        def __call__(self, move):
            kept = move.candidate <= move.best + 2 and self.late(move)
            self.excess = max(self.excess, kept * (move.candidate - move.best))
            return kept

    rule = Capped()
    run(lambda s: [s.run(select.Random(), r, fraction=0.5) for r in (rule, accept.Mixed(0, rule))])
    assert (rule.stages, rule.excess) == (2, 2)


def test_a_bound_selection_rule_serves_a_stage():
    assert run(lambda s: s.run(select.UCB().bind(s), accept.Late())) == run("ucb+late")


def test_a_chain_is_one_proposal():
    problem = hh.Problem(lambda rng: 0, float)
    problem.mutation(lambda x, rng, intensity: x + 10 * intensity, cost=1)
    problem.mutation(lambda x, rng, intensity: x - 7, cost=2)
    moves = []
    run(lambda search: moves.append(hh.Proposal.make(search, 0, 1, intensity=0.5)), problem, 4)
    assert moves == [hh.Proposal(0, 0, -2, 0, pytest.approx(3), 0.5)]


@pytest.mark.parametrize(
    ("rule", "lists", "cause"),
    [
        (select.Greedy(), [[0, 1]], "only a stage can run it"),
        (select.UCB(), [[0, 1], [0, 2]], "bind one for each list"),
        (select.UCB(), [[]], "at least one heuristic"),
    ],
)
def test_what_a_bound_selection_rule_cannot_do_is_refused(rule, lists, cause):
    with pytest.raises(hh.InputError, match=cause):
        run(lambda search: [*map(rule.bind(search), lists)])


def test_binding_does_not_keep_a_search_alive():
    seen = []
    run(lambda search: seen.append(weakref.ref(search)) or accept.Late().bind(search))
    gc.collect()
    assert seen[0]() is None
