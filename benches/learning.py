"""Train an apprentice on three domains, and try it on the other six.

The part `train` rewrites the apprentice that comes with hhcore. The parts `apprentice` and `tebha`
keep their runs in stores under results/, so the same command resumes.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from tabulate import tabulate

import common
import hhcore as hh
from hhcore.experiments import Experiment, Store, run
from hhcore.strategies.apprentice.apprentice import SHIPPED

EXPERT = "fs-ils"
#: None of them is in a benchmark.
TRAINING = {
    "sat": [f"hyflex/sat/{index}" for index in (0, 1, 6, 9)],
    "qap": ["qap:n=60", "qap:n=100", "qap:n=64,grid=1", "qap:n=120,grid=1"],
    "maxcut": [
        "maxcut:n=800",
        "maxcut:n=2000",
        "maxcut:n=1000,m=4000,signed=1",
        "maxcut:n=3000,m=6000",
    ],
}
TRAINING_WORK = 0.3


def logs(expert: str) -> Iterator[hh.MoveLog]:
    for name in (name for names in TRAINING.values() for name in names):
        log = hh.MoveLog()
        hh.solve(name, expert, work=TRAINING_WORK, seed=0, heuristics="classic", log=log)
        yield log


def compare(own: str, rivals: list[str], domains: list[str], options: argparse.Namespace) -> None:
    """Count the instances on which the median of `own` is lower than each rival's, and higher."""
    names = [name for domain in domains for name in common.benchmark(domain)]
    path, budget = options.results / "runs.sqlite", {"runs": options.seeds, "work": options.work}
    plan = Experiment(instances=names, strategies=[own, *rivals], heuristics="classic", **budget)
    if run(plan, path, jobs=options.jobs).failed:
        raise SystemExit(f"runs failed; see {path}")
    values: dict[tuple[str, str], list[float]] = {}
    for row in Store(path).runs():
        if row.run <= options.seeds and row.objective is not None:
            values.setdefault((row.instance, row.strategy), []).append(row.objective)
    medians = {key: float(f"{median(found):.11g}") for key, found in values.items()}
    groups = {domain: common.benchmark(domain) for domain in domains} | {"all": names}
    rows = []
    for group, members in groups.items():
        rows.append([group, len(members)])
        for rival in rivals:
            gaps = [
                (medians[n, own] - medians[n, rival]) / abs(medians[n, rival] or 1) for n in members
            ]
            signs = Counter((gap > 0) - (gap < 0) for gap in gaps)
            rows[-1].append(f"{signs[-1]} to {signs[1]}, {100 * median(gaps):+.2f}%")
        rows[-1].append(
            sum(medians[n, own] < min(medians[n, r] for r in rivals[:2]) for n in members)
        )
    headers = ["domain", "instances", *rivals, f"beats {' and '.join(rivals[:2])}"]
    print(f"{own}: instances better to worse, and the median difference")
    print(tabulate(rows, headers, "github"), "\n")


def main() -> None:
    parser = common.parser(__doc__)
    add = parser.add_argument
    add(
        "--parts",
        nargs="+",
        choices=["train", "apprentice", "tebha"],
        default=["apprentice", "tebha"],
    )
    add("--seeds", type=int, default=5, help="quick tier: 1")
    add("--work", type=float, default=1.0)
    add("--jobs", type=int, help="runs at a time (default: one for each core)")
    add("--results", type=Path, default=common.RESULTS / "learning", help="the store's folder")
    options = parser.parse_args()
    options.results.mkdir(parents=True, exist_ok=True)
    if "train" in options.parts:
        hh.Apprentice.fit(logs(EXPERT), SHIPPED)
    if "apprentice" in options.parts:
        unseen = [domain for domain in options.domains if domain not in TRAINING]
        compare("apprentice", ["sr-ie", "sr-na", EXPERT], unseen, options)
    if "tebha" in options.parts:
        compare(
            "learning-tebha",
            ["tebha", "learning-tebha:partition=random"],
            [*filter(common.in_competition, options.domains)],
            options,
        )


if __name__ == "__main__":
    main()
