"""`auto` against the champions on 24 kinds of problem, at equal work and on equal heuristics.

The kinds are the nine built-in domains and the suite's fifteen models. Runs are kept in stores
under results/, so the same command resumes. Delete auto's stores to measure changed code.
"""

import argparse
import csv
import sys
from collections import Counter
from importlib import import_module
from math import inf
from pathlib import Path
from statistics import median_low
from typing import Any

from tabulate import tabulate

import common
import hhcore as hh
from hhcore.analysis import formula_one
from hhcore.experiments import Experiment, Store, run

STRATEGIES = ["auto", "ts-ils", "fs-ils", "adaphh", "tebha"]
DOMAINS = ["sat", "binpacking", "flowshop", "personnel", "tsp", "vrp", "knapsack", "qap", "maxcut"]
#: Three domains and five models, drawn by lot. No strategy is to be tuned on these.
SET_ASIDE = [
    *("flowshop", "tsp", "vrp"),
    *("atsp", "flexible_jobshop", "orienteering", "p_median", "set_covering"),
]
#: Objectives that agree to so many digits differ only by the order of a sum.
DIGITS = 11


def suite_rows(suite: Path) -> list[dict[str, str]]:
    with (suite / "instances.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def instances(kind: str, suite: Path) -> list[Any]:
    """Five of a domain, which in the extension is every second one, and three of a model."""
    if kind in DOMAINS:
        return common.benchmark(kind)[:: 1 if common.in_competition(kind) else 2]
    sys.path.insert(0, str(suite))
    runner, models = import_module("run"), []
    for row in suite_rows(suite):
        if row["problem"] == kind:
            models.append(hh.Model(f"{kind}/{row['instance']}"))
            runner.problem_of(row).model(models[-1], runner.data_of(row))
    return models


def medians(path: Path, seeds: int) -> dict[str, tuple[float, ...]]:
    """By instance, with lower better. An infeasible run counts as infinitely bad."""
    store, found = Store(path), dict[str, list[tuple[float, ...]]]()
    for row in (row for row in store.runs() if row.run <= seeds):
        first, *others = store.result(row.instance, row.strategy, row.run).objectives
        # The suite's lesser objectives are all minimised.
        values = [-first if row.maximises else first, *others] if row.feasible else [inf]
        found.setdefault(row.instance, []).append(tuple(float(f"{v:.{DIGITS}g}") for v in values))
    return {name: median_low(values) for name, values in found.items()}


def points(kind: str, options: argparse.Namespace) -> dict[str, float]:
    cases, by_instance = instances(kind, options.suite), dict[str, dict[str, tuple[float, ...]]]()
    settings = {"runs": options.seeds, "work": options.work, "heuristics": options.heuristics}
    for strategy in options.strategies:
        path = options.results / f"{strategy}-{kind}-{options.heuristics}-{options.work:g}.sqlite"
        plan = Experiment(instances=cases, strategies=[strategy], **settings)
        if run(plan, path, jobs=options.jobs).failed:
            raise SystemExit(f"runs failed; see {path}")
        for name, value in medians(path, options.seeds).items():
            by_instance.setdefault(name, {})[strategy] = value
    return formula_one(
        {s: inf if own[0] == inf else sorted(row.values()).index(own) for s, own in row.items()}
        for row in by_instance.values()
    )


def report(table: dict[str, dict[str, float]], strategies: list[str]) -> None:
    groups = {"set aside": [kind for kind in table if kind in SET_ASIDE], "all": list(table)}
    totals = {
        group: {s: sum(table[kind][s] for kind in kinds) for s in strategies}
        for group, kinds in groups.items()
    }
    rows = [[kind, *map(own.get, strategies)] for kind, own in (table | totals).items()]
    print(tabulate(rows, ["kind", *strategies], "github", floatfmt=".1f"), "\n")
    for strategy in strategies:
        places = Counter(place(strategy, own) for own in table.values())
        print(f"{strategy}: " + ", ".join(f"{name} on {n}" for name, n in sorted(places.items())))


def place(strategy: str, totals: dict[str, float]) -> str:
    own, others = totals[strategy], [total for s, total in totals.items() if s != strategy]
    if own >= max(others, default=own):
        return "first" if own > max(others, default=own) else "first with others"
    return "last" if own <= min(others) else "between"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--suite", type=Path, default=Path(__file__).parents[2] / "shared/suite")
    add("--kinds", nargs="+", help="domains, or problems of the suite (default: all)")
    add("--strategies", nargs="+", default=STRATEGIES)
    add("--seeds", type=int, default=11, help="quick tier: 1")
    add("--work", type=float, default=1.0)
    add("--heuristics", choices=["classic", "full"], default="classic")
    add("--jobs", type=int, help="runs at a time (default: one for each core)")
    add("--results", type=Path, default=common.RESULTS / "league", help="the folder of the stores")
    options = parser.parse_args()
    options.results.mkdir(parents=True, exist_ok=True)
    models = dict.fromkeys(row["problem"] for row in suite_rows(options.suite))
    kinds = options.kinds or [*DOMAINS, *models]
    report({kind: points(kind, options) for kind in kinds}, options.strategies)


if __name__ == "__main__":
    main()
