"""Random instances of the suite's problems, for tuning on.

Each generator follows the recipe of the problem's public instances, as far as that is published.
"""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

Data = dict[str, Any]


def assignment(rng: Generator, agents: int, jobs: int, is_type_e: bool) -> Data:
    """Types D and E of Chu and Beasley, and of Laguna and others."""
    shape = (agents, jobs)
    if is_type_e:
        weight = (1 - 10 * np.log(1 - rng.random(shape))).astype(int)
        cost = (1000 / weight - 10 * rng.random(shape)).astype(int)
    else:
        weight = rng.integers(1, 101, shape)
        cost = 111 - weight + rng.integers(-10, 11, shape)
    return {"cost": cost, "weight": weight, "capacity": (0.8 * weight.sum(1) / agents).astype(int)}


def colouring(rng: Generator, vertices: int, density: float, planted: int, colours: int) -> Data:
    """A random graph, or as Leighton's, random cliques that a hidden colouring keeps apart."""
    adjacent = rng.random((vertices, vertices)) < (0 if planted else density)
    while np.triu(adjacent, 1).sum() < density * vertices**2 / 2 and planted:
        classes = rng.choice(planted, rng.integers(2, planted + 1), replace=False)
        clique = classes + planted * rng.integers(vertices // planted, size=len(classes))
        adjacent[np.ix_(clique, clique)] = True
    u, v = np.triu(adjacent, 1).nonzero()
    return {"vertices": vertices, "colours": colours, "u": u, "v": v}


def exams(rng: Generator, count: int, periods: int, students: int, taken: int) -> Data:
    """Students take popular exams near their subject, which a hidden timetable keeps apart."""
    hidden, popularity = rng.permutation(count) % (periods - 3), rng.lognormal(0, 1.1, count)
    together = np.zeros((count, count), int)
    for subject in rng.integers(count, size=students):
        odds = popularity * (np.exp(-abs(np.arange(count) - subject) / 12) + 0.004)
        chosen = rng.choice(count, 1 + rng.poisson(taken - 1), False, odds / odds.sum())
        for a, b in combinations(sorted({hidden[exam]: exam for exam in chosen}.values()), 2):
            together[a, b] += 1
    a, b = together.nonzero()
    return {"exams": count, "periods": periods, "a": a, "b": b, "students": together[a, b]}


def line_balancing(rng: Generator, tasks: int, longest: int, stations: int) -> Data:
    time = np.clip(rng.lognormal(np.log(longest / 5), 0.9, tasks), 1, longest).astype(int)
    after = rng.integers(1, tasks, int(2.2 * tasks))
    before = np.maximum(after - rng.geometric(0.12, len(after)), 0)
    cycle = max(int(time.sum() / stations * 1.002) + 1, int(time.max()))
    bound = stations * 3 // 2
    return {"time": time, "cycle": cycle, "before": before, "after": after, "stations": bound}


def set_covering(rng: Generator, rows: int, columns: int, density: float, dearest: int) -> Data:
    row, column = (rng.random((rows, columns)) < density).nonzero()
    return {"cost": rng.integers(1, dearest + 1, columns), "row": row, "column": column}


def p_median(rng: Generator, nodes: int, p: int) -> Data:
    u, v = np.triu_indices(nodes, 1)
    kept = (rng.random(len(u)) < 0.04) | (v == u + 1)
    length = rng.integers(1, 101, kept.sum())
    return {"nodes": nodes, "p": p, "u": u[kept], "v": v[kept], "length": length}


def atsp(rng: Generator, cities: int, skew: float) -> Data:
    """From the end of one job to the start of the next."""
    start = 1000 * rng.random((cities, 2))
    end = start + skew * rng.normal(size=(cities, 2))
    return {"distance": np.linalg.norm(end[:, None] - start, axis=2).astype(int)}


def car_sequencing(rng: Generator, cars: int, classes: int) -> Data:
    most, window = np.array([1, 2, 1, 2, 1]), np.array([2, 3, 3, 5, 5])
    while True:
        kinds = (rng.random((classes, 5)) < most / window).astype(int)
        needs = kinds[rng.integers(classes, size=(200, cars))]
        load = needs.mean(axis=1) * window / most
        tight = np.flatnonzero((load.max(axis=1) <= 1) & (load.mean(axis=1) > 0.93))
        if len(tight):
            return {"most": most, "window": window, "needs": needs[tight[0]]}


def weighted_tardiness(rng: Generator, jobs: int, tardiness: float, spread: float) -> Data:
    duration = rng.integers(1, 101, jobs)
    due = duration.sum() * (1 - tardiness + spread * (rng.random(jobs) - 0.5))
    return {"duration": duration, "weight": rng.integers(1, 11, jobs), "due": due.astype(int)}


def multi_depot(rng: Generator, customers: int, depots: int, each: int) -> Data:
    xy = np.vstack([rng.uniform(-100, 100, (customers, 2)), rng.uniform(-50, 50, (depots, 2))])
    demand, service = rng.integers(1, 26, (2, customers))
    depot = customers + np.repeat(np.arange(depots), each)
    limits = {"capacity": int(1.15 * demand.sum() / len(depot)), "limit": 520}
    return {"xy": xy, "demand": demand, "service": service, "depot": depot, **limits}


def pickup_delivery(rng: Generator, pairs: int, window: int, closing: int) -> Data:
    """Each request can be served by a vehicle of its own."""
    xy = np.vstack([rng.integers(0, 141, (2 * pairs, 2)), [70, 70]])
    pickup, delivery = np.arange(2 * pairs).reshape(2, pairs)
    xy[delivery] = np.clip(xy[pickup] + rng.integers(-30, 31, (pairs, 2)), 0, 140)
    ride = 10 + np.linalg.norm(xy[pickup] - xy[delivery], axis=1) + rng.integers(120, size=pairs)
    start = rng.uniform(100, closing - 110 - ride)
    middle, load = np.concatenate([start, start + ride]), rng.integers(1, 40, pairs)
    times = {
        "earliest": (middle - window / 2).clip(0).round(),
        "latest": np.ceil(middle + window / 2),
    }
    stops = {"xy": xy, "demand": np.append(load, -load), "service": np.full(2 * pairs, 10)}
    fleet = {"closing": closing, "vehicles": pairs // 2, "capacity": 200}
    return {"pickup": pickup, "delivery": delivery, **stops, **times, **fleet}


def jobshop(rng: Generator, jobs: int, machines: int) -> Data:
    machine = rng.permuted(np.tile(np.arange(machines), (jobs, 1)), axis=1)
    return {"duration": rng.integers(1, 100, machine.shape), "machine": machine}


def rcpsp(rng: Generator, tasks: int, density: float, capacity: int) -> Data:
    after = rng.integers(3, tasks, tasks * 3 // 2)
    before = np.maximum(after - 1 - rng.integers(40, size=len(after)), after % 3)
    demand = rng.integers(1, 11, (tasks, 4)) * (rng.random((tasks, 4)) < density)
    resources = {"demand": demand, "capacity": capacity + rng.integers(6, size=4)}
    return {"duration": rng.integers(1, 11, tasks), "before": before, "after": after, **resources}


_RECIPES: list[tuple[Callable[..., Data], *tuple[Any, ...]]] = [
    (assignment, 15, 180, False),
    (assignment, 20, 240, True),
    (colouring, 240, 0.5, 0, 42),
    (colouring, 450, 0.12, 0, 21),
    (colouring, 416, 0.168, 13, 30),
    (exams, 200, 22, 1000, 6),
    (exams, 600, 33, 14000, 4),
    (line_balancing, 160, 90, 55),
    (line_balancing, 280, 1300, 48),
    (set_covering, 320, 3200, 0.02, 1),
    (set_covering, 400, 4000, 0.05, 100),
    (p_median, 500, 160),
    (p_median, 800, 80),
    (atsp, 200, 40.0),
    (car_sequencing, 120, 24),
    (car_sequencing, 350, 24),
    (weighted_tardiness, 110, 0.6, 0.6),
    (weighted_tardiness, 200, 0.4, 0.4),
    (multi_depot, 240, 2, 12),
    (multi_depot, 330, 6, 5),
    (pickup_delivery, 100, 30, 700),
    (pickup_delivery, 180, 120, 1500),
    (jobshop, 20, 15),
    (jobshop, 30, 20),
    (rcpsp, 120, 0.5, 15),
    (rcpsp, 120, 1.0, 30),
]


def instances() -> list[tuple[str, str, Callable[[], Data]]]:
    """Each with its problem and its name."""
    return [
        (make.__name__, f"random-{seed}", partial(make, np.random.default_rng(seed), *settings))
        for seed, (make, *settings) in enumerate(_RECIPES)
    ]
