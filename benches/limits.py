"""Measure how well limits hold: overrun of seconds, Ctrl-C, memory, start-up, large tours."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import product

from tabulate import tabulate

import common
import hhcore as hh

HHCORE = [sys.executable, "-m", "hhcore"]
#: Each domain's largest benchmark instance.
LARGEST = {"sat": 5, "binpacking": 11, "flowshop": 8, "personnel": 9, "tsp": 8, "vrp": 5}
LARGEST |= {"knapsack": 5, "qap": 7, "maxcut": 7}
HARDEST = "tebha:intensity=1,depth=1"


def only(index: int, search: hh.Search) -> None:
    search.run(hh.select.Random(), hh.accept.AllMoves(), [index], intensity=1, depth=1)


def overrun(name: str) -> float:
    """The most seconds by which `auto`, TeBHA-HH or any one heuristic passes a limit."""
    problem = hh.load(name)
    runs = product(["auto", HARDEST], [0.002, 0.03, 0.3])
    late = [hh.solve(problem, strategy, seconds=s, seed=1).seconds - s for strategy, s in runs]
    limit = hh.solve(problem, "sr-ie", calls=0, seed=1).seconds + 0.03
    for index in range(len(problem.heuristics)):
        late.append(hh.solve(problem, partial(only, index), seconds=limit, seed=1).seconds - limit)
    return max(late)


def interrupt(name: str) -> float:
    """The seconds from Ctrl-C until the process has printed its result and gone."""
    with subprocess.Popen(
        [*HHCORE, "solve", name, "--strategy", HARDEST, "--seconds=60"],
        stdout=subprocess.PIPE,
        # A shell makes its background jobs ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        time.sleep(2.5)
        began = time.perf_counter()
        process.send_signal(signal.SIGINT)
        assert b"interrupted" in process.communicate()[0]
    return time.perf_counter() - began


def cost(command: list[str]) -> tuple[float, float]:
    """A process's seconds and peak megabytes."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def typical_cost(command: list[str]) -> tuple[float, float]:
    """The median run of five."""
    return sorted(cost(command) for _ in range(5))[2]


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--memory", metavar="INSTANCE", nargs="*", default=[], help="65 s each")
    options = parser.parse_args()

    # A child's peak counts from the size of its parent, so these come before anything is loaded.
    rows = [
        ("import hhcore", typical_cost([sys.executable, "-c", "import hhcore"])),
        ("hhcore --help", typical_cost([*HHCORE, "--help"])),
    ]
    for cities in (100_000, 1_000_000):
        first_tour = ["solve", f"tsp:n={cities}", "--strategy=sr-ie", "--calls=0"]
        rows.append((f"first tour of {cities:,} cities", cost([*HHCORE, *first_tour])))
    for name in options.memory:
        for seconds in (5, 60):
            run = ["solve", name, "--strategy=tebha", f"--seconds={seconds}", "--seed=1"]
            rows.append((f"{name} for {seconds} s", cost([*HHCORE, *run])))
    table = [(label, *figures) for label, figures in rows]
    print(tabulate(table, ["", "seconds", "peak MB"], floatfmt=".2f"), "\n", flush=True)

    names = [f"hyflex/{domain}/{LARGEST[domain]}" for domain in options.domains]
    table = [(name, 1e3 * overrun(name), 1e3 * interrupt(name)) for name in names]
    print(tabulate(table, ["", "overrun, ms", "Ctrl-C to exit, ms"], floatfmt=".1f"))


if __name__ == "__main__":
    main()
