"""The quality and speed of hh.Model.

The parts `suite`, `speed` and `tuning` need the suite of modelled problems: a folder with run.py,
meaning.py, instances.csv, problems/ and data/. Runs are kept in results/models.json, so the same
command resumes. Delete that file to measure changed code.
"""

import argparse
import csv
import json
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import mean, median
from types import SimpleNamespace
from typing import Any

import numpy as np
from filelock import FileLock
from tabulate import tabulate

import common
import hhcore as hh
import model_kinds
import model_tuning
from hhcore._support.writing import write_text
from memory import apart, peak_megabytes

GROUPS = {
    "arrays and orders": [
        *("assignment", "colouring", "exams", "line_balancing", "set_covering", "p_median"),
        *("atsp", "car_sequencing", "weighted_tardiness"),
    ],
    "routes": ["multi_depot", "orienteering", "pickup_delivery"],
    "schedules": ["jobshop", "flexible_jobshop", "rcpsp"],
}
#: OR-Tools counts by the better of these. CP-SAT runs all its methods only with several workers.
ORTOOLS_WORKERS = (1, 8)
NATIVE = ["tsp/2", "tsp/6", "qap/0", "qap/5", "maxcut/2", "maxcut/5", "knapsack/1", "knapsack/5"]


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.budget = {"work": options.work} if options.work else {"seconds": options.seconds}

    def remembered(self, key: str, measure: Callable[[], Any]) -> Any:
        """Two processes may share the file, if they measure different things."""
        path: Path = self.options.results

        def stored() -> dict[str, Any]:
            return dict(json.loads(path.read_text())) if path.exists() else {}

        key = f"{key} {self.budget}"
        if key not in stored():
            value = measure()
            with FileLock(f"{path}.lock"):
                write_text(path, json.dumps(stored() | {key: value}, indent=1))
        return stored()[key]

    def runs(self, name: str, run: Callable[[int], Any]) -> list[Any]:
        return [self.remembered(f"{name} {s}", partial(run, s)) for s in self.options.seeds]

    def objective(self, problem: Callable[[], Any], seed: int) -> float | None:
        return self.solved(problem(), seed)

    def solved(self, problem: Any, seed: int) -> float | None:
        result = hh.solve(problem, seed=seed, **self.budget)
        return result.objective if result.feasible else None

    def runner(self) -> Any:
        sys.path.insert(0, str(self.options.suite))
        return import_module("run")

    def rows(self, problems: list[str]) -> list[dict[str, str]]:
        wanted = [name for name in problems if name in (self.options.problems or problems)]
        with (self.options.suite / "instances.csv").open(newline="") as file:
            rows = list(csv.DictReader(file))
        return [row for name in wanted for row in rows if row["problem"] == name]

    def suite(self) -> None:
        runner = self.runner()

        def objectives(row: dict[str, str], seed: int) -> Any:
            settings = {"strategy": "auto", "workers": 1, "work": None, **self.budget}
            run = SimpleNamespace(seed=seed, **settings)
            return runner.with_hhcore(runner.problem_of(row), runner.data_of(row), run)

        def by_ortools(row: dict[str, str], workers: int) -> Any:
            run = SimpleNamespace(seconds=self.options.seconds, workers=workers)
            solve = partial(runner.with_ortools, runner.problem_of(row), runner.data_of(row), run)
            return self.remembered(f"{row['problem']}/{row['instance']} ortools {workers}", solve)

        def rivals(row: dict[str, str]) -> list[Any]:
            if self.options.ortools:
                return [by_ortools(row, workers) for workers in ORTOOLS_WORKERS]
            return [[float(value) for value in row["ortools_10s"].split()] or None]

        for group, problems in GROUPS.items():
            table, level = [], 0
            for row in self.rows(problems):
                gap = partial(runner.gap, runner.problem_of(row), row=row)
                found = self.runs(f"{row['problem']}/{row['instance']}", partial(objectives, row))
                middle = sorted(found, key=lambda own: (gap(own), own or []))[len(found) // 2]
                theirs = min(map(gap, rivals(row)))
                level += gap(middle) <= theirs + 1e-6
                shown = " ".join(f"{value:.7g}" for value in middle or [])
                names = row["problem"], row["instance"], shown, row["best_known"]
                table.append((*names, gap(middle), theirs, found.count(None)))
            if table:
                headers = ["problem", "instance", "median", "best known", "gap", "OR-Tools"]
                print(tabulate(table, [*headers, "infeasible"], "github", floatfmt=".2f"))
                print(f"\n{group}: mean gap {mean(row[4] for row in table):.2f}%;", end=" ")
                print(f"OR-Tools' {mean(row[5] for row in table):.2f}%;", end=" ")
                print(f"no worse than OR-Tools on {level} of {len(table)}\n")

    def speed(self) -> None:
        runner, table = self.runner(), []
        for row in self.rows([name for names in GROUPS.values() for name in names]):
            problem, data, began = runner.problem_of(row), runner.data_of(row), time.perf_counter()
            problem.model(model := hh.Model(), data)
            assert model.heuristics
            seconds, speed = time.perf_counter() - began, model.facts()["moves_per_second"]
            table.append((row["problem"], row["instance"], seconds, f"{speed:,}"))
        headers = ["problem", "instance", "seconds to build", "moves a second"]
        print(tabulate(table, headers, "github", floatfmt=".2f"), "\n")

    def tuning(self) -> None:
        def model(problem: str, data: Callable[[], dict[str, Any]]) -> hh.Model:
            module = self.runner().problem_of({"problem": problem})
            module.model(model := hh.Model(), SimpleNamespace(**data()))
            return model

        for problem, name, data in model_tuning.instances():
            if problem in (self.options.problems or [problem]):
                run = partial(self.objective, partial(model, problem, data))
                print(problem, name, self.runs(name, run))

    def native(self) -> None:
        table = []
        for name in (
            name for name in NATIVE if name.split("/")[0] in (self.options.problems or name)
        ):
            load = partial(hh.load, f"hyflex/{name}")
            restated = partial(model_kinds.restated, load)
            sides: dict[str, Callable[[], Any]] = {"native": load, "model": restated}
            native, model = (
                median(self.runs(f"{name} {side}", partial(self.objective, problem)))
                for side, problem in sides.items()
            )
            table.append((name, native, model, 100 * (model - native) / abs(native)))
        headers = ["instance", "native", "model", "percent worse"]
        print(tabulate(table, headers, "github", floatfmt=("", ".10g", ".10g", ".2f")), "\n")

    def others(self) -> None:
        table = []
        for kind in model_kinds.OTHERS:
            twins = kind()
            ours = self.runs(kind.__name__, partial(self.solved, twins.model))
            limit = self.options.rival_seconds
            theirs = self.remembered(f"{kind.__name__} {limit}", partial(twins.by_highs, limit))
            table.append((kind.__name__, *(None if None in ours else median(ours), *theirs)))
        print(tabulate(table, ["problem", "model", "HiGHS", "its bound"], "github"), "\n")

    def scale(self) -> None:
        table = [(f"{n:,}", f"{10 * n:,}", *apart(large_model, n)) for n in (10_000, 100_000)]
        print(tabulate(table, ["decisions", "terms", "seconds", "MB"], "github", floatfmt=".2f"))


def large_model(count: int) -> tuple[float, float]:
    """The seconds that it takes to trace, build and get a first solution, and the peak memory."""
    rng = np.random.default_rng(1)
    first, second = rng.integers(count, size=(2, 9 * count))
    weight, size = rng.integers(1, 100, 9 * count), rng.integers(1, 10, count)
    model, began = hh.Model(), time.perf_counter()
    part = model.choices("part", count, 10)
    model.require(np.bincount(part, size, minlength=10) <= 0.11 * size.sum(), "size")
    model.minimise((weight * (part[first] != part[second])).sum())
    hh.solve(model, calls=1, seed=1)
    return time.perf_counter() - began, peak_megabytes()


def main() -> None:
    parts = ["suite", "speed", "native", "scale", "others", "tuning"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts[:-1])
    parser.add_argument("--suite", type=Path, default=Path(__file__).parents[2] / "shared/suite")
    parser.add_argument("--problems", nargs="+", default=[], help="of the suite, or domains")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--seconds", type=float, default=10.0)
    parser.add_argument("--work", type=float, help="in place of seconds; it repeats under load")
    parser.add_argument("--ortools", action="store_true", help="run it, in place of stored values")
    parser.add_argument("--rival-seconds", type=float, default=30.0, help="for HiGHS")
    parser.add_argument("--results", type=Path, default=common.RESULTS / "models.json")
    options = parser.parse_args()
    options.results.parent.mkdir(parents=True, exist_ok=True)
    if options.ortools:
        common.pin_to_one_core()
    for part in options.parts:
        getattr(Bench(options), part)()


if __name__ == "__main__":
    main()
