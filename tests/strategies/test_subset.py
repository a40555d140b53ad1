"""Every strategy can be kept to some of a problem's heuristics."""

import pytest

import hhcore as hh
from hhcore.strategies import STRATEGIES, named

PROBLEM = hh.load("flowshop:n=12")
NAMES = [heuristic.name for heuristic in PROBLEM.heuristics]
CROSSOVERS = [heuristic.name for heuristic in PROBLEM.heuristics if heuristic.kind == "crossover"]


def had(strategy, problem=PROBLEM, **options):
    result = hh.solve(problem, strategy, calls=60, seed=1, **options)
    assert sum(usage.calls for usage in result.heuristics) == result.calls > 0
    return [usage.name for usage in result.heuristics]


def walk(search):
    search.run(hh.select.Random(), hh.accept.Late(5))


@pytest.mark.parametrize("name", ["auto", "tebha", "adaphh", "fs-ils", "ts-ils", "rls", "ucb+late"])
def test_a_strategy_has_only_its_subset(name):
    assert had(f"{name}:only=best-move-pass+swap") == ["swap", "best-move-pass"]


def test_no_built_in_strategy_has_such_a_setting_of_its_own():
    assert not any({"only", "without"} & set(kind.defaults()) for kind in STRATEGIES.values())


def test_heuristics_go_by_name_kind_or_index():
    assert had("sr-ie:only=SWAP+0+crossover") == ["reinsert", "swap", *CROSSOVERS]
    assert had("sr-ie:without=crossover") == [name for name in NAMES if name not in CROSSOVERS]
    assert had("sr-ie:only=mutation,without=0+neh") == ["swap", "shuffle", "shuffle-some"]
    assert had(hh.Subset(walk, only=["swap", 0]), jobs=2) == ["reinsert", "swap"]


def test_the_whole_set_is_the_same_search():
    runs = [hh.solve(PROBLEM, s, calls=99, seed=1) for s in (walk, hh.Subset(walk, only=NAMES))]
    assert runs[0].heuristics == runs[1].heuristics


def test_text_and_object_agree():
    built = hh.Subset(hh.FairShareILS(temperature=0.3), only=["swap", 7], without="crossover")
    text = "fs-ils:temperature=0.3,only=swap+7,without=crossover"
    assert (named(text), str(built)) == (built, text)
    assert str(hh.Subset("random+late", only=1)) == "random+late:only=1"
    assert hh.solve(PROBLEM, hh.Subset(walk, only=1), calls=1).strategy == "walk:only=1"


def test_a_subset_of_a_subset_counts_within_it():
    nested = hh.Subset(hh.Subset(walk, only=0), without=0)
    assert (had(nested), str(nested)) == (["swap"], "(walk:only=0):without=0")


def test_a_users_file_and_moves_take_part(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import hhcore as hh\n"
        "few = hh.Subset('sr-na', only='Down+Far')\n"
        "def walk(search, worse=0.5): hh.SRNA(worse=worse)(search)\n"
    )
    problem = hh.Problem(lambda rng: 0, float)
    for name, step in [("Up", 1), ("Down", -1), ("Far", 9)]:
        problem.mutation(lambda x, rng, intensity, step=step: x + step, name=name)
    result = hh.solve(problem, f"{tmp_path}/mine.py:walk:only=Down,worse=1", calls=60)
    assert (result.objective, result.strategy[-22:]) == (-60, "walk:worse=1,only=Down")
    assert had(f"{tmp_path}/mine.py:few", problem) == ["Down", "Far"]
    assert had(f"{tmp_path}/mine.py:few:worse=0", problem) == ["Down", "Far"]
    assert had("sr-ie:without=crossover", problem) == ["Up", "Down", "Far"]


def test_the_inner_strategy_is_still_prepared_and_explained(cli):
    with pytest.raises(hh.InputError, match="needs a budget in seconds"):
        had("tebha:t_p=30s,only=mutation")
    done = cli("solve", "sat:n=40", "--strategy", "auto:without=crossover", "--calls", 99)
    assert "chains of moves" in done.out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("only=two-opt", r"'two-opt', which the problem lacks; it has mutation \(0 reinsert, 1 sw"),
        ("without=99", "99, which the problem lacks"),
        ("only=swap,without=mutation", "only=swap,without=mutation leaves no heuristic; it has"),
        ("only=swap+", "only needs heuristics"),
        ("only=", "only needs one value"),
    ],
)
def test_a_wrong_subset_is_explained(text, cause):
    with pytest.raises(hh.InputError, match=cause):
        had(f"auto:{text}")


@pytest.mark.parametrize("given", [{}, {"only": []}, {"only": [-1]}, {"without": [0.5]}])
def test_a_wrong_object_is_refused(given):
    with pytest.raises(hh.InputError, match=r"needs|index"):
        hh.Subset(walk, **given)


@pytest.mark.parametrize("given", [{"only": "swap"}, {"only": [0, 1]}, {"without": "crossover"}])
def test_a_subset_that_would_be_ignored_is_refused(given):
    with pytest.raises(hh.InputError, match="give it to solve"):
        had(lambda search: hh.Subset(walk, **given)(search))
