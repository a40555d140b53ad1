"""How much a log of moves slows a search of short calls.

The three kinds of run take turns, and each figure is the fastest of several, since other work on
the machine can only slow a run.
"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from tabulate import tabulate

import common
import hhcore as hh

CASES = [
    ("hyflex/sat/3", "sr-ie"),
    ("hyflex/binpacking/7", "fs-ils"),
    ("hyflex/maxcut/5", "adaphh"),
    ("hyflex/binpacking/1", "auto"),
]
CALLS, ROUNDS = 1_500_000, 7


def seconds(name: str, strategy: str, make_log: Callable[[], hh.MoveLog | None]) -> float:
    problem, began = hh.load(name), perf_counter()
    hh.solve(problem, strategy, calls=CALLS, seed=1, heuristics="classic", log=make_log())
    return perf_counter() - began


def main() -> None:
    common.pin_to_one_core()
    rows = []
    with TemporaryDirectory() as folder:
        logs: list[Callable[[], hh.MoveLog | None]]
        logs = [lambda: None, hh.MoveLog, lambda: hh.MoveLog(Path(folder, "log.npz"))]
        for case in CASES:
            rounds = [[seconds(*case, log) for log in logs] for _ in range(ROUNDS)]
            plain, *logged = map(min, zip(*rounds, strict=True))
            slowed = [f"{own / plain - 1:.0%}" for own in logged]
            rows.append([*case, round(1e6 * plain / CALLS, 2), *slowed])
    print(tabulate(rows, ["instance", "strategy", "µs a call", "in memory", "to a file"], "github"))


if __name__ == "__main__":
    main()
