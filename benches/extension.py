"""Run HyFlex's three extension domains and hhcore side by side: calls a second, and their effect.

HyFlex runs for a given time, and hhcore then makes as many calls as HyFlex did. The extension
ignores its seed, so its runs cannot be repeated.
"""

import json
from pathlib import Path
from statistics import fmean, geometric_mean

from tabulate import tabulate

import common
import hhcore as hh
import java

OUR_SEEDS = range(1, 16)


def report(domain: str, runs: dict[str, java.Run]) -> None:
    rows, speed_ups, within = [], [], 0
    for case, theirs in runs.items():
        index, strategy, *_ = case.split(",")
        problem, calls = hh.load(f"hyflex/{domain}/{index}"), int(theirs.calls)
        results = [
            hh.solve(problem, strategy, calls=calls, seed=seed, heuristics="classic")
            for seed in OUR_SEEDS
        ]
        seconds = fmean(result.seconds - result.trace[0].seconds for result in results)
        low, *_, high = sorted(result.objective for result in results)
        within += low <= theirs.best <= high
        speed_ups.append(theirs.seconds / seconds)
        rates = [round(calls / theirs.seconds, 1), round(calls / seconds), round(speed_ups[-1], 1)]
        rows.append([index, strategy, calls, theirs.best, low, high, *rates])
    headers = ["index", "strategy", "calls", "HyFlex", "hhcore low", "high"]
    print(tabulate(rows, [*headers, "HyFlex /s", "hhcore /s", "speed-up"], floatfmt=".10g"))
    print(
        f"{domain}: speed-up {geometric_mean(speed_ups):.0f}, at least {min(speed_ups):.0f};"
        f" HyFlex's value is within our range in {within} of {len(rows)}\n",
        flush=True,
    )


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("jars", type=Path, help="the folder of HyFlex's archives")
    parser.add_argument("--seconds", type=float, default=1, help="for each run (quick tier: 0.2)")
    parser.add_argument("--resume", action="store_true", help="reuse HyFlex's stored runs")
    parser.add_argument("--runs", type=Path, default=common.RESULTS / "extension-runs.json")
    options = parser.parse_args()

    common.pin_to_one_core()
    stored = json.loads(options.runs.read_text()) if options.runs.exists() else {}
    for domain in options.domains:
        if common.in_competition(domain):
            continue
        if not (options.resume and domain in stored):
            indices = range(len(common.benchmark(domain)))
            cases = [f"{i},{s},{options.seconds}s,1" for i in indices for s in ("sr-ie", "sr-na")]
            stored[domain] = java.run(options.jars, domain, cases)
            options.runs.parent.mkdir(exist_ok=True)
            options.runs.write_text(json.dumps(stored, indent=1))
        report(domain, {case: java.Run(*row) for case, row in stored[domain].items()})


if __name__ == "__main__":
    main()
