"""Whole tunings. In most, the settings decide the objective, so that the answer is known."""

import json
import shlex
from dataclasses import replace
from statistics import median

import pytest

import hhcore as hh
from hhcore.experiments import Store, Tuning, cluster, local, tune, worker

PROBLEMS = """
import hhcore as hh

def ladder(objective, rungs=60, **options):
    '''The solution is the number of steps taken, and each step is a new best.'''
    problem = hh.Problem(lambda rng: 0, objective, **options)
    problem.mutation(lambda x, rng, intensity: min(x + 1, rungs), name="step")
    return problem

tiny = ladder(lambda x: -1e-9 * x)
vast = ladder(lambda x: 2**60 + 256 * x, maximise=True)
ranked = ladder(lambda x: (7, -x))
negative = ladder(lambda x: x - 500, maximise=True)
far = ladder(lambda x: -99 if x < 3 else -x, violations=lambda x: max(0, 3 - x))
flat = ladder(lambda x: 1)
hopeless = ladder(lambda x: x, violations=lambda x: 1)
"""
STRATEGIES = """
def walk(search, steps):
    for _ in range(int(steps)):
        search.apply(0)
        search.accept()

def climb(search, steps: int = 1):
    walk(search, steps)

def peak(search, x: float = 0.0, y: float = 0.0):
    walk(search, 50 - 30 * abs(x - 0.7) - 30 * abs(y - 0.3))

def brittle(search, steps: int = 1):
    if steps == 3:
        raise ZeroDivisionError("three")
    walk(search, steps)

def fickle(search, steps: int = 1):
    '''More is better where the problem has a size of 1, and worse elsewhere.'''
    walk(search, steps if search.size == 1 else 10 - steps)

class Window:
    def __init__(self, Low: int = 1, High: int = 1):
        if Low > High:
            raise ValueError("Low is above High")
        self.steps = Low + High

    def __call__(self, search):
        walk(search, self.steps)
"""
SMALL = {"runs": 1, "final_runs": 1, "test_runs": 6, "finalists": 2}
NATIVE = Tuning(
    strategy="random+naive:worse=1,depth=0",
    settings={"worse": {"low": 0, "high": 1}, "intensity": {"low": 0.01, "high": 1, "log": True}},
    training=["qap:n=20,seed=1", "binpacking:n=60,seed=1"],
    test=["qap:n=20,seed=2", "binpacking:n=60,seed=2"],
    heuristics="classic",
    calls=20,
    trials=14,
    batch=9,
    **SMALL,
)


def at_once(tasks, _):
    yield [worker.perform(task.case.problem, worker.order_for(task)) for task in tasks]


@pytest.fixture
def here(monkeypatch):
    """Make the runs in this process, since starting workers would take most of the time."""
    monkeypatch.setattr(local, "outcomes", at_once)


@pytest.fixture
def ladders(here, tmp_path):
    """Write a file that tunes `steps` of `climb`, with these keys in place of the usual ones."""
    (tmp_path / "ladders.py").write_text(PROBLEMS)
    (tmp_path / "mine.py").write_text(STRATEGIES)

    def write(settings="steps = [1, 2, 3, 4]", training=("tiny",), test=("negative",), **keys):
        for key, names in {"training": training, "test": test}.items():
            keys[key] = [f"ladders.py:{name}" for name in names]
        keys = {"strategy": "mine.py:climb", "calls": 100, "trials": 4, **SMALL, **keys}
        lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
        (tmp_path / "tune.toml").write_text("\n".join([*lines, "[settings]", settings]))
        return tmp_path / "tune.toml"

    return write


def without_counts(tuned):
    return replace(tuned, runs=None)


@pytest.mark.parametrize("name", ["tiny", "vast", "ranked"])
def test_the_best_value_wins_at_any_scale_and_sense(ladders, store, name):
    tuned = tune(ladders(training=[name]), store)
    assert {t.settings["steps"]: t.rank for t in tuned.trials} == {1: 4, 2: 3, 3: 2, 4: 1}
    assert tuned.trials[0][:3] == (0, "mine.py:climb", {"steps": 1})
    assert (tuned.settings, tuned.conclusion, tuned.notes) == ({"steps": 4}, "gained", ())
    assert tuned.test == (("ladders.py:negative", (-499,), (-496,), 6, 0, 0, 2 / 2**6),)
    assert tuned.verdict == ("<", 2 / 2**6, 1)


def test_infeasible_runs_lose_whatever_their_objectives(ladders, store):
    tuned = tune(ladders(training=["far"]), store)
    assert {t.settings["steps"]: t.rank for t in tuned.trials} == {1: 3.5, 2: 3.5, 3: 2, 4: 1}
    assert (tuned.settings, tuned.trials[0].infeasible) == ({"steps": 4}, 2)


def test_each_objective_of_a_model_has_its_own_sense(ladders, store, tmp_path, monkeypatch):
    (tmp_path / "ladders.py").write_text(
        "import hhcore as hh\n"
        "def model(size):\n"
        "    m = hh.Model()\n"
        "    x = m.permutation('x', size)\n"
        "    m.minimise(x[0] // size)\n"
        "    m.maximise((x[1:] * x[:-1] % 97).sum())\n"
        "    return m\n"
        "small, large = model(20), model(30)\n"
    )
    (tmp_path / "mine.py").write_text(
        "import hhcore as hh\n"
        "def climb(search, idle: bool = True):\n"
        "    if not idle:\n"
        "        hh.SRIE()(search)\n"
    )
    tuning = Tuning.read(ladders("idle = [true, false]", ["small"], ["large"], trials=2, calls=20))
    # Seeds follow the instance's name, so it must not hold the temporary folder's.
    monkeypatch.chdir(tmp_path)
    tuned = tune(replace(tuning, test=[hh.load("ladders.py:large")]), store)
    assert (tuned.settings, tuned.conclusion) == ({"idle": False}, "gained")
    [row] = tuned.test
    assert row.winner[0] == row.start[0] == 0
    assert row.winner[1] > row.start[1]


def test_the_sampler_learns_where_the_best_values_are(ladders, store):
    ranges = "x = { low = 0, high = 1 }\ny = { low = 0, high = 1 }"
    tuned = tune(ladders(ranges, strategy="mine.py:peak", trials=33), store)
    misses = [abs(t.settings["x"] - 0.7) + abs(t.settings["y"] - 0.3) for t in tuned.trials]
    # Uniform draws miss by 0.58 on average.
    assert median(misses[-12:]) < 0.4
    assert tuned.settings == pytest.approx({"x": 0.7, "y": 0.3}, abs=0.15)


def test_a_lucky_trial_loses_the_final(ladders, store, monkeypatch):
    def lucky(tasks, jobs):
        """The first run with two steps does far better than two steps can."""
        for batch in at_once(tasks, jobs):
            yield [
                run._replace(row=run.row._replace(objective=-9.0))
                if run.row[1:3] == ("mine.py:climb:steps=2", 1)
                else run
                for run in batch
            ]

    monkeypatch.setattr(local, "outcomes", lucky)
    tuned = tune(ladders(), store)
    ranks = {t.settings["steps"]: (t.rank, t.final_rank) for t in tuned.trials}
    assert ranks == {1: (4, 3), 2: (1, 2), 3: (3, None), 4: (2, 1)}
    assert tuned.settings == {"steps": 4}


def test_the_test_instances_judge_the_winner_and_do_not_choose_it(ladders, store, tmp_path):
    with (tmp_path / "ladders.py").open("a") as file:
        file.write("one, two = (ladder(lambda x: -x, size=size) for size in (1, 2))\n")
    tuned = tune(ladders(strategy="mine.py:fickle", training=["one"], test=["two"]), store)
    assert (tuned.settings, tuned.conclusion) == ({"steps": 4}, "lost")
    assert "keep the start" in str(tuned)
    tested = {run.strategy for run in Store(store).runs() if run.instance == "ladders.py:two"}
    assert tested == {"mine.py:fickle", "mine.py:fickle:steps=4"}


def test_no_difference_is_no_gain(ladders, store):
    tuned = tune(ladders(test=["flat"]), store)
    assert (tuned.conclusion, tuned.verdict) == ("undecided", ("=", 1, 0.5))


@pytest.mark.parametrize(("name", "note"), [("flat", "same objectives"), ("hopeless", "feasible")])
def test_the_start_wins_a_tie(ladders, store, name, note):
    tuned = tune(ladders(training=[name]), store)
    assert (tuned.conclusion, tuned.verdict, tuned.test) == ("unchanged", None, ())
    assert tuned.strategy == tuned.start
    assert note in tuned.notes[0]


def test_refused_combinations_are_passed_over_until_none_is_left(ladders, store):
    ranges = "Low = { low = 1, high = 3, integer = true }\nHigh = [1, 2]"
    path = ladders(ranges.replace("3", "2"), strategy="mine.py:Window:Low=1,High=1", trials=9)
    tuned = tune(path, store)
    pairs = sorted((t.settings["Low"], t.settings["High"]) for t in tuned.trials)
    assert pairs == [(1, 1), (1, 2), (2, 2)]
    assert "after 3 trials" in tuned.notes[0]
    with pytest.raises(hh.InputError, match="Low is above High"):
        tune(ladders(ranges, strategy="mine.py:Window"), store)


@pytest.mark.filterwarnings("ignore:.*ZeroDivisionError")
def test_settings_that_fail_cannot_win(ladders, store, cli):
    path = ladders("steps = [1, 2, 3]", strategy="mine.py:brittle", trials=3)
    outcome = cli("tune", path, "--store", store, "--json")
    assert (outcome.status, outcome.json["settings"]) == (1, {"steps": 2})
    [broken] = [trial for trial in outcome.json["trials"] if trial["failed"]]
    assert (broken["settings"], broken["rank"], broken["final_rank"]) == ({"steps": 3}, 3, None)
    assert "1 of 3 trials failed in a run, and so could not win" in outcome.json["notes"]
    with pytest.raises(hh.InputError, match=r"compared with the start.*ZeroDivisionError: three"):
        tune(ladders(strategy="mine.py:brittle:steps=3"), store)


def test_the_command_prints_a_strategy_that_solve_takes(ladders, store, cli, tmp_path):
    path = ladders()
    [line] = [s for s in cli("tune", path, "--store", store).out.split("\n") if "--strategy" in s]
    flags = shlex.split(line)[1:]
    solved = cli("solve", f"{tmp_path}/ladders.py:negative", *flags, "--calls=99", "--json")
    assert solved.json["objective"] == -496
    assert cli("tune", path, "--store", store, "--json").json == tune(path, store).to_dict()


def test_changed_code_data_and_budgets_are_refused(ladders, store, tmp_path):
    tune(ladders(), store)
    with pytest.raises(hh.InputError, match="had the budget"):
        tune(ladders(calls=99), store)
    (tmp_path / "mine.py").write_text(STRATEGIES.replace("int(steps)", "int(steps) + 1"))
    with pytest.raises(hh.InputError, match="before its code changed"):
        tune(ladders(), store)
    (tmp_path / "mine.py").write_text(STRATEGIES)
    (tmp_path / "ladders.py").write_text(PROBLEMS.replace("x - 500", "x - 400"))
    with pytest.raises(hh.InputError, match="negative were made before the instance"):
        tune(ladders(), store)


def test_code_that_changes_between_batches_is_refused(ladders, store, tmp_path, monkeypatch):
    def editing(tasks, jobs):
        yield from at_once(tasks, jobs)
        (tmp_path / "mine.py").write_text(STRATEGIES.replace("int(steps)", "int(steps) + 1"))

    monkeypatch.setattr(local, "outcomes", editing)
    with pytest.raises(hh.InputError, match="before its code changed"):
        tune(ladders(), store)
    assert [run.strategy for run in Store(store).runs()] == ["mine.py:climb"]


def test_another_space_uses_only_its_own_trials_and_tells_of_the_second_test(ladders, store):
    tune(ladders(), store)
    path = ladders("steps = [1, 2, 3]", trials=3)
    again, fresh = tune(path, store), tune(path, store.with_name("fresh.sqlite"))
    assert without_counts(replace(again, notes=())) == without_counts(fresh)
    assert again.runs.found > 0
    assert "repeated test" in again.notes[0]


def test_more_trials_begin_with_the_earlier_ones(here, store):
    fewer, more = tune(replace(NATIVE, trials=12), store), tune(NATIVE, store)
    assert [t.strategy for t in more.trials[:12]] == [t.strategy for t in fewer.trials]
    assert more.runs.found >= 12 * len(NATIVE.training)
    assert more.trials == tune(NATIVE, store.with_name("fresh.sqlite")).trials
    assert all("depth=0" in trial.strategy for trial in more.trials)
    other = tune(replace(NATIVE, seed=2, trials=2), store.with_name("other.sqlite"))
    assert other.trials[1].settings != more.trials[1].settings


def test_interruptions_change_nothing(here, store, monkeypatch, contents):
    whole = tune(NATIVE, other := store.with_name("whole.sqlite"))

    def interrupted(tasks, jobs):
        yield from at_once(tasks[:-8:-1], jobs)
        raise KeyboardInterrupt

    monkeypatch.setattr(local, "outcomes", interrupted)
    for _ in range(whole.runs.finished):
        try:
            resumed = tune(NATIVE, store)
            break
        except KeyboardInterrupt:
            continue
    assert resumed == replace(whole, runs=(whole.runs.finished, 0, 0))
    assert contents(store) == contents(other)


def test_real_workers_and_a_kill_change_nothing(store, start, until, stored, monkeypatch):
    path = store.with_name("tune.toml")
    path.write_text(
        'strategy = "sr-na:worse=1"\ntraining = ["qap:n=20,seed=1"]\ntest = ["qap:n=20,seed=2"]\n'
        "calls = 20\ntrials = 4\nfinal_runs = 2\ntest_runs = 6\n"
        "settings.worse = { low = 0, high = 1 }\n"
    )
    process = start("hhcore", "tune", path, "--store", store, "--jobs", 1)
    until(lambda: stored(store))
    process.kill()
    process.wait()
    resumed = tune(path, store, jobs=2)
    assert resumed.runs.found > 0
    monkeypatch.setattr(local, "outcomes", at_once)
    assert without_counts(resumed) == without_counts(tune(path, store.with_name("whole.sqlite")))


def test_a_scheduler_gets_the_runs(store, monkeypatch):
    addresses = set()

    def outcomes(tasks, address):
        addresses.add(address)
        return at_once(tasks, None)

    monkeypatch.setattr(cluster, "outcomes", outcomes)
    monkeypatch.delattr(local, "outcomes")
    assert tune(replace(NATIVE, trials=2), store, scheduler="there").runs.finished > 0
    assert addresses == {"there"}


def test_the_start_may_be_an_object_and_a_subset_a_setting(here, store):
    settings = {"without": ["mutation", "local-search"], "restarts": [True, False]}
    tuning = replace(NATIVE, strategy=hh.FairShareILS(depth=0), settings=settings, trials=5)
    assert {trial.strategy for trial in tune(tuning, store).trials} == {
        "fs-ils:depth=0",
        *(
            f"fs-ils:depth=0,restarts={restarts},without={kind}"
            for restarts in ("true", "false")
            for kind in settings["without"]
        ),
    }
