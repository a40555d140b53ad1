"""Schedules as models: random instances to tune on, and how a model of 10,000 tasks fares.

python benches/model_schedules.py                      # time to a feasible schedule, and memory
python benches/model_schedules.py --tune shop --work 2 # the mean objective of some instances
"""

import argparse
import re
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import mean
from typing import Any

import numpy as np
from numpy.random import Generator

import hhcore as hh
from hhcore.model import Tasks
from memory import peak_megabytes


def _chain(tasks: Tasks, jobs: int) -> Any:
    """Puts the steps of each job in order, and returns the last of each."""
    steps = np.arange(len(tasks)).reshape(jobs, -1)
    tasks.precede(steps[:, :-1], steps[:, 1:])
    return steps[:, -1]


def _routes(rng: Generator, jobs: int, machines: int) -> Any:
    return np.argsort(rng.random((jobs, machines)), axis=1).ravel()


def job_shop(m: hh.Model, rng: Generator, jobs: int, machines: int, setup: int = 0) -> None:
    """Taillard's recipe."""
    tasks = m.tasks("start", rng.integers(1, 100, count := jobs * machines))
    _chain(tasks, jobs)
    setups = rng.integers(setup, size=(count, count)) if setup else None
    tasks.no_overlap(_routes(rng, jobs, machines), setups)
    m.minimise(tasks.end.max())


def flow_shop(m: hh.Model, rng: Generator, jobs: int, machines: int) -> None:
    tasks = m.tasks("start", rng.integers(1, 100, jobs * machines))
    _chain(tasks, jobs)
    tasks.no_overlap(np.tile(np.arange(machines), jobs))
    m.minimise(tasks.end.max())


def open_shop(m: hh.Model, rng: Generator, size: int) -> None:
    tasks = m.tasks("start", rng.integers(1, 100, size * size))
    tasks.no_overlap(np.arange(size * size) // size)
    tasks.no_overlap(np.arange(size * size) % size)
    m.minimise(tasks.end.max())


def tardy_shop(m: hh.Model, rng: Generator, jobs: int, machines: int) -> None:
    """The due dates and weights of Singer and Pinedo."""
    duration = rng.integers(1, 100, (jobs, machines))
    tasks = m.tasks("start", duration.ravel())
    late = tasks.end[_chain(tasks, jobs)] - (1.3 * duration.sum(axis=1)).astype(int)
    tasks.no_overlap(_routes(rng, jobs, machines))
    m.minimise(rng.choice([1, 2, 2, 2, 4], jobs) @ np.maximum(late, 0))


def deadline_shop(m: hh.Model, rng: Generator, jobs: int, machines: int) -> None:
    duration = rng.integers(1, 100, (jobs, machines))
    tasks = m.tasks("start", duration.ravel())
    urgent = _chain(tasks, jobs)[: jobs // 3]
    tasks.no_overlap(_routes(rng, jobs, machines))
    m.require(tasks.end[urgent] <= duration.sum(axis=1)[: jobs // 3] * 3 // 2)
    m.minimise(tasks.end.max())


def flexible_shop(m: hh.Model, rng: Generator, jobs: int, steps: int, machines: int) -> None:
    """Brandimarte's recipe: a step can run on up to five machines, some of which are in demand."""
    count, odds = jobs * steps, rng.random(machines) + 0.2
    ranks = np.argsort(np.argsort(rng.exponential(size=(count, machines)) / odds))
    duration = rng.integers(5, 20, ranks.shape) * (ranks < rng.integers(1, 6, (count, 1)))
    machine = m.choices("machine", count, machines, allowed=duration > 0)
    tasks = m.tasks("start", m.constant(duration)[np.arange(count), machine])
    _chain(tasks, jobs)
    tasks.no_overlap(machine)
    m.minimise(tasks.end.max())


def parallel_machines(m: hh.Model, rng: Generator, jobs: int, machines: int) -> None:
    """Unrelated machines with set-up times, after Vallada and Ruiz."""
    machine = m.choices("machine", jobs, machines)
    duration = m.constant(rng.integers(1, 100, (jobs, machines)))[np.arange(jobs), machine]
    tasks = m.tasks("start", duration)
    for own in range(machines):
        tasks.no_overlap(np.where(machine == own, 0, -1), rng.integers(1, 100, (jobs, jobs)))
    m.minimise(tasks.end.max())


def just_in_time(m: hh.Model, rng: Generator, jobs: int) -> None:
    duration = rng.integers(1, 100, jobs)
    tasks = m.tasks("start", duration)
    tasks.no_overlap()
    late = tasks.end - (duration.sum() * (0.2 + rng.random(jobs))).astype(int)
    early_cost, late_cost = rng.integers(1, 11, (2, jobs))
    m.minimise(early_cost @ np.maximum(-late, 0) + late_cost @ np.maximum(late, 0))


def _network(tasks: Tasks, rng: Generator) -> None:
    after = rng.integers(3, len(tasks), len(tasks) * 3 // 2)
    tasks.precede(np.maximum(after - 1 - rng.integers(40, size=len(after)), after % 3), after)


def project(m: hh.Model, rng: Generator, count: int, density: float, capacity: int) -> None:
    """Like the instances of PSPLIB, with four resources."""
    tasks = m.tasks("start", rng.integers(1, 11, count))
    _network(tasks, rng)
    demand = rng.integers(1, 11, (count, 4)) * (rng.random((count, 4)) < density)
    tasks.cumulative(demand, capacity + rng.integers(6, size=4))
    m.minimise(tasks.end.max())


def project_with_modes(m: hh.Model, rng: Generator, count: int) -> None:
    """Quicker modes take more of two crews, and of two budgets."""
    mode, each = m.choices("mode", count, 3), np.arange(count)
    tasks = m.tasks("start", m.constant(np.sort(rng.integers(1, 11, (count, 3))))[each, mode])
    _network(tasks, rng)
    demand = m.constant(-np.sort(-rng.integers(1, 11, (count, 3, 4)), axis=1))[each, mode]
    tasks.cumulative(demand[:, :2], 25)
    m.require(demand[:, 2:].sum(axis=0) <= 5 * count)
    m.minimise(tasks.end.max())


Recipe = tuple[Callable[..., None], *tuple[Any, ...]]
TUNING: list[Recipe] = [
    (job_shop, 20, 15),
    (job_shop, 30, 20),
    (flexible_shop, 20, 12, 12),
    (flexible_shop, 30, 8, 8),
    (project, 120, 0.5, 15),
    (project, 120, 1.0, 30),
    (job_shop, 15, 8, 40),
    (flow_shop, 20, 10),
    (open_shop, 10),
    (tardy_shop, 15, 10),
    (deadline_shop, 15, 10),
    (parallel_machines, 60, 6),
    (just_in_time, 50),
    (project_with_modes, 50),
]
LARGE: list[Recipe] = [
    (job_shop, 500, 20),
    (flexible_shop, 1000, 10, 40),
    (project, 10_000, 0.7, 40),
    (tardy_shop, 1000, 10),
]


def _made(recipe: Recipe, seed: int) -> hh.Model:
    make, *settings = recipe
    model = hh.Model("-".join(map(str, (make.__name__, *settings))))
    make(model, np.random.default_rng(seed), *settings)
    return model


def measure_large(number: int, seconds: float) -> None:
    began = time.perf_counter()
    model = _made(LARGE[number], number)
    first = hh.solve(model, calls=1, seed=11)
    taken = time.perf_counter() - began
    last = hh.solve(model, seconds=seconds, seed=11)
    print(
        f"{model.name}: stated and {'feasible' if first.feasible else 'INFEASIBLE'} in"
        f" {taken:.2f} s at {first.objective:.0f}; {last.objective:.0f} after {seconds:g} s;"
        f" {peak_megabytes():.0f} MB at most"
    )


def tune(pattern: str, work: float, seeds: int) -> None:
    for model in map(_made, TUNING, range(len(TUNING))):
        if re.search(pattern, model.name):
            solve, began = partial(hh.solve, model, work=work), time.process_time()
            results = [solve(seed=100 + seed) for seed in range(seeds)]
            pace = (time.process_time() - began) / sum(result.work for result in results)
            infeasible = "!" * sum(not result.feasible for result in results)
            objective = mean(result.objective for result in results)
            print(f"{model.name} {objective:.1f}{infeasible} ({pace:.2f} s a unit of work)")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure models of schedules.")
    parser.add_argument("--large", type=int, help="measure only this one of the large models")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--tune", metavar="PATTERN")
    parser.add_argument("--work", type=float, default=1)
    parser.add_argument("--seeds", type=int, default=2)
    given = parser.parse_args()
    if given.tune is not None:
        tune(given.tune, given.work, given.seeds)
    elif given.large is not None:
        measure_large(given.large, given.seconds)
    else:
        # Each has a process of its own, since the peak of memory never falls.
        for number in range(len(LARGE)):
            arguments = [f"--large={number}", f"--seconds={given.seconds}"]
            subprocess.run([sys.executable, __file__, *arguments], check=True)


if __name__ == "__main__":
    main()
