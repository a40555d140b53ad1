"""Run HyFlex and hhcore side by side on equal calls: is hhcore faithful, and how much faster?"""

import csv
import json
from collections import defaultdict
from pathlib import Path
from statistics import fmean, geometric_mean, median
from typing import NamedTuple

from tabulate import tabulate

import common
import hhcore as hh
import java

OUR_SEEDS = range(1, 16)


class Case(NamedTuple):
    index_: int
    strategy: str
    calls: int

    def key(self, seed: int) -> str:
        return f"{self.index_},{self.strategy},{self.calls},{seed}"


def reference(path: Path, domain: str) -> dict[Case, list[float]]:
    """HyFlex's best objective in each case, for several seeds."""
    cases = defaultdict(list)
    with path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["domain"] == domain:
                case = Case(int(row["hyflex_index"]), row["strategy"], int(row["calls"]))
                cases[case].append(float(row["best"]))
    return cases


def run_hhcore(domain: str, case: Case) -> tuple[float, float]:
    """The median objective, and the mean seconds after the initial solution."""
    problem = hh.load(f"hyflex/{domain}/{case.index_}")
    results = [
        hh.solve(problem, case.strategy, calls=case.calls, seed=seed, heuristics="classic")
        for seed in OUR_SEEDS
    ]
    seconds = fmean(result.seconds - result.trace[0].seconds for result in results)
    return median(result.objective for result in results), seconds


def report(domain: str, cases: dict[Case, list[float]], times: dict[str, float]) -> None:
    rows, verdicts, speed_ups = [], [], []
    for case, theirs in cases.items():
        ours, seconds = run_hhcore(domain, case)
        # Two of HyFlex's personnel heuristics run by the wall clock, so there better is allowed.
        verdicts.append(ours <= max(theirs) and (ours >= min(theirs) or domain == "personnel"))
        row = [*case, min(theirs), max(theirs), ours, "yes" if verdicts[-1] else "NO", seconds]
        if timed := [time for key, time in times.items() if key.startswith(case.key(0)[:-1])]:
            speed_ups.append(fmean(timed) / seconds)
            row += [fmean(timed), speed_ups[-1]]
        rows.append(row)
    headers = ["index", "strategy", "calls", "HyFlex low", "high", "hhcore", "faithful"]
    print(tabulate(rows, [*headers, "hhcore s", "HyFlex s", "speed-up"], floatfmt=".6g"))
    speed = f", speed-up {geometric_mean(speed_ups):.1f}" if speed_ups else ""
    print(f"{domain}: faithful in {sum(verdicts)} of {len(verdicts)}{speed}\n", flush=True)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("reference", type=Path, help="the CSV of HyFlex's results at equal calls")
    parser.add_argument("--jars", type=Path, help="HyFlex's archives; without, Java is not run")
    parser.add_argument("--seeds", type=int, default=3, help="for timing HyFlex (quick tier: 1)")
    parser.add_argument("--resume", action="store_true", help="reuse HyFlex's stored times")
    parser.add_argument("--times", type=Path, default=common.RESULTS / "hyflex-times.json")
    options = parser.parse_args()

    if options.jars:
        common.pin_to_one_core()
    stored = json.loads(options.times.read_text()) if options.times.exists() else {}
    for domain in filter(common.in_competition, options.domains):
        cases = reference(options.reference, domain)
        times = stored.get(domain, {}) if options.resume else {}
        runs = [case.key(seed) for seed in range(1, options.seeds + 1) for case in cases]
        if options.jars and (missing := [run for run in runs if run not in times]):
            runs_made = java.run(options.jars, domain, missing)
            stored[domain] = times = times | {key: run.seconds for key, run in runs_made.items()}
            options.times.parent.mkdir(exist_ok=True)
            options.times.write_text(json.dumps(stored, indent=1))
        report(domain, cases, times)


if __name__ == "__main__":
    main()
