"""Measure what a unit of each classic heuristic's work would cost in HyFlex, in seconds.

The first calls of the three champions are logged here, and made again in HyFlex. champions.py reads
the table that this writes.
"""

import csv
from pathlib import Path

import numpy as np
import pandas as pd

import common
import hhcore as hh
import java

TABLE = Path(__file__).with_name("hyflex_clock.csv")
CHAMPIONS = ["adaphh", "fs-ils", "ts-ils"]
#: For each instance and champion: the seconds in HyFlex, and more work here than those get through.
REPLAYS = {
    "sat": (3, 0.02),
    "binpacking": (4, 0.02),
    "flowshop": (3, 0.2),
    "personnel": (12, 1),
    "tsp": (4, 0.5),
    "vrp": (3, 0.2),
}
#: A heuristic with fewer calls on an instance gets its ratio over the whole domain.
FEWEST_CALLS = 3


def timed_calls(jars: Path, name: str, champion: str) -> pd.DataFrame:
    _, domain, index = name.split("/")
    (seconds, work), log = REPLAYS[domain], hh.MoveLog(limit=None)
    hh.solve(name, champion, work=work, seed=0, heuristics="classic", log=log)
    calls = log.to_frame().query("name != 'restore'").fillna({"intensity": 0, "depth": 0})
    # HyFlex's values will be others, so only a decision to take a loss is repeated blindly.
    is_loss_taken = calls.accepted & (calls.after > calls.current)
    follows = np.select([~calls.decided, is_loss_taken], [0, 1], 2)
    fields = zip(calls.heuristic, calls.intensity, calls.depth, follows, strict=True)
    times = java.replay(jars, domain, int(index), [" ".join(map(str, f)) for f in fields], seconds)
    return calls.head(len(times)).assign(seconds=times, instance=name).astype({"name": str})


def ratios(calls: pd.DataFrame, name: str) -> dict[str, float]:
    found = {}
    for heuristic in [*(h.name for h in hh.load(name)._offered("classic")), "restart"]:
        same = calls[calls.name == heuristic]
        here = same[same.instance == name]
        basis = here if len(here) >= FEWEST_CALLS else same if len(same) else calls
        found[heuristic] = max(1.0, basis.seconds.sum() / basis.work.sum())
    return found


def read() -> dict[str, dict[str, float]]:
    """By instance, then by heuristic in the order of their indices, with a restart last."""
    table: dict[str, dict[str, float]] = {}
    if TABLE.exists():
        with TABLE.open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                table.setdefault(row["instance"], {})[row["heuristic"]] = float(row["seconds"])
    return table


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("jars", type=Path, help="the folder of HyFlex's archives")
    options = parser.parse_args()
    for domain in filter(common.in_competition, options.domains):
        names = common.benchmark(domain)
        calls = pd.concat(timed_calls(options.jars, n, c) for n in names for c in CHAMPIONS)
        table = read() | {name: ratios(calls, name) for name in names}
        rows = [(name, *row) for name, own in table.items() for row in own.items()]
        frame = pd.DataFrame(rows, columns=["instance", "heuristic", "seconds"])
        frame.to_csv(TABLE, index=False, float_format="%.3g")
        print(f"{domain}: {len(calls):,} calls", flush=True)


if __name__ == "__main__":
    main()
