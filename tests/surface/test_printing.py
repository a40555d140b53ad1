"""Results as a terminal and a notebook show them."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

import hhcore as hh

NAME = "<b onclick=x>$1 & $2</b> Żółć"


def cells(item):
    """The rows of its HTML, which must be well formed and hold nothing but tables."""
    root = ElementTree.fromstring(item._repr_html_())
    assert {node.tag for node in root.iter()} <= {"div", "table", "tr", "th", "td"}
    rows = [[cell.text or "" for cell in row] for row in root.iter("tr")]
    assert all(cell in str(item) for row in rows for cell in row)
    assert "\n" not in repr(item)
    return rows


def countdown():
    problem = hh.Problem(lambda rng: 50, abs, name=NAME)
    problem.mutation(lambda x, rng, intensity: x - 1, name=NAME)
    return problem


def test_a_result_shows_users_names_as_text():
    rows = cells(hh.solve(countdown(), "sr-ie", calls=8, seed=1))
    assert rows[:2] == [["instance", f"{NAME} (python)"], ["objective", "42 (abs)"]]
    assert rows[-1][:3] == [NAME, "mutation", "8"]


def test_a_large_solution_is_only_glimpsed():
    result = hh.solve("binpacking:n=2000", calls=5, seed=1)
    assert max(map(len, str(result).splitlines())) < 100


def test_an_evaluation_lists_its_first_violations():
    problem = hh.load("taillard/51")
    assert ["feasible", "yes"] in cells(problem.check(range(50)))
    broken = problem.check([0] * 50)
    assert cells(broken)[-40:] == [[violation] for violation in broken.violations[:40]]
    assert str(broken).endswith(f"Not shown: rows {len(broken.violations) - 40}.")


def test_a_store_counts_its_runs(tmp_path):
    strategies = [{"strategy": "sr-ie", "name": NAME}, {"strategy": sys.exit, "name": "quits"}]
    plan = hh.experiments.Experiment(instances=["sat:n=9"], strategies=strategies, runs=4, calls=9)
    with pytest.warns(UserWarning, match="failed"):
        summary = hh.experiments.run(plan, tmp_path / "a?b#c %41.sqlite", jobs=1, shard=(1, 2))
    assert str(summary) == "2 runs made, 0 already there, 2 failed"
    store = hh.experiments.Store(tmp_path / "a?b#c %41.sqlite")
    assert cells(store)[-2:] == [[NAME, "2", "0", "4"], ["quits", "0", "2", "4"]]


def test_a_comparison_and_its_tests(tmp_path):
    rows = [
        f"i{instance},{name},{base + run},{name != 'never'}\n"
        for instance in range(12)
        for name, base in [(NAME, 10), ("old", 20), ("never", 0)]
        for run in range(7)
    ]
    path = tmp_path / "runs.csv"
    path.write_text("".join(["instance,strategy,objective,feasible\n", *rows]), "utf-8")
    runs = hh.analysis.Comparison([path])
    assert cells(runs)[2:4] == [
        ["median on", NAME, "old", "never"],
        ["i0", "13", "23", "infeasible"],
    ]
    assert cells(runs.friedman())[3] == [NAME, "1", "old, never"]
    assert cells(runs.signed_rank("i0", "old", NAME))[0] == ["the first is", "significantly worse"]


def test_runtimes():
    study = hh.theory.scaling("onemax", "rls", [1, 2], runs=4, seed=1, jobs=1)
    assert [row[:2] for row in cells(study)[-2:]] == [["1", "0.5"], ["2", "1.75"]]
    assert study.plot()._repr_png_().startswith(b"\x89PNG")
    assert cells(study.samples[1])[2][1].startswith(f"{study.samples[1].mean:g} +- ")
    assert cells(hh.theory.negative_drift("onemax:n=9", "rls", 0, 4))[-1] == ["time", "none"]
    assert cells(hh.theory.Finding("Theorem", "p < 1", ("a < b",), True))[-1] == ["a < b"]


def test_the_summary_of_auto_names_what_it_counts(cli):
    arguments = "solve", "sat:n=50", "--calls=9000", "--seed=1"
    details = cli(*arguments, "--json").json["details"]
    for search in ("strict", "cooling"):
        assert f"{search} search {details[search]:,} chains" in " ".join(
            cli(*arguments).out.split()
        )


def test_a_name_that_the_output_cannot_encode_is_escaped(tmp_path, monkeypatch):
    (tmp_path / "東京.cnf").write_text("p cnf 1 1\n1 0\n")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-m", "hhcore", "describe", tmp_path / "東京.cnf"]
    assert rb"\u6771\u4eac.cnf" in subprocess.run(command, capture_output=True, check=True).stdout
