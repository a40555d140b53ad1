"""The same kind of argument takes the same forms everywhere."""

from dataclasses import replace

import numpy as np
import pytest

import hhcore as hh

TAKERS = {
    "solve": lambda problem: hh.solve(problem, calls=9, seed=1).solution,
    "gym": lambda problem: hh.gym.SearchEnv(problem).reset(seed=1)[1],
    "theory": lambda problem: hh.theory.expected_runtime(problem, "rls"),
}


@pytest.mark.parametrize("taker", TAKERS.values(), ids=TAKERS)
def test_a_problem_is_an_object_or_a_name(taker):
    assert taker("onemax:n=30") == taker(hh.problems.OneMax(30))
    for other in (np.zeros((900, 2)), None, hh.problems.TSP):
        with pytest.raises(hh.InputError, match="a problem is a path, a name, or an object"):
            taker(other)


def test_a_plot_takes_the_problem_of_its_result():
    result = hh.solve("tsp:n=20", calls=9, seed=1)
    figure = hh.plot("tsp:n=20", result)
    assert [axes.get_title() for axes in figure.axes] == ["Convergence", "Tour of 20 cities"]
    assert figure._repr_png_().startswith(b"\x89PNG")
    for other in ("flowshop:n=20", "tsp:n=19", "tsp:n=21"):
        with pytest.raises(hh.InputError, match=f"no result of {other}"):
            hh.plot(other, result)


def test_a_store_does_for_its_path_and_one_for_a_list(tmp_path):
    plan = hh.experiments.Experiment(instances=["sat:n=9"], strategies=["auto"], runs=1, calls=9)
    hh.experiments.run(plan, tmp_path / "runs.sqlite", jobs=1)
    store = hh.experiments.Store(tmp_path / "runs.sqlite")
    assert hh.experiments.run(replace(plan, runs=2), store, jobs=1) == (1, 1, 0)
    for number, form in enumerate([store, store.path, [store], [str(store.path)]]):
        assert hh.experiments.merge(form, tmp_path / f"{number}.sqlite") == 2
        assert len(hh.analysis.Comparison(form).objectives("sat:n=9", "auto")) == 2


def test_the_keys_of_an_experiment_may_be_in_capitals(tmp_path):
    path, text = tmp_path / "a.toml", 'Instances = ["Tour.tsp"]\nSTRATEGIES = ["auto"]\nRuns = 3\n'
    path.write_text(text)
    plan = hh.experiments.Experiment.read(path)
    assert (plan.instances, plan.strategies, plan.runs) == (["Tour.tsp"], ["auto"], 3)
    path.write_text(f"{text}runs = 4\n")
    with pytest.raises(hh.InputError, match="same key twice"):
        hh.experiments.Experiment.read(path)


def test_to_dict_is_what_json_prints(cli, tmp_path):
    path, problem = tmp_path / "routes.json", hh.load("vrp:n=9")
    printed = cli("solve", problem.name, "--calls=9", "--seed=1", "--output", path, "--json").json
    result = hh.solve(problem, calls=9, seed=1)
    assert printed["usage"] == result.to_dict()["usage"] == [row._asdict() for row in result.usage]
    checked = cli("check", problem.name, path, "--json").json
    assert problem.check(result.solution).to_dict().items() < checked.items()
