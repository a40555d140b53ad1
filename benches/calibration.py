"""Measure the seconds that a unit of work takes, which should be from 0.5 to 2."""

from time import perf_counter

from tabulate import tabulate

import common
import hhcore as hh

STRATEGIES = {"sr-ie": "classic", "sr-na": "classic", "tebha": "classic", "auto": "full"}


def by_heuristic(problem: hh.problems.Instance, work: float) -> dict[str, str]:
    """Each heuristic's seconds a unit, and microseconds a call, in turns within one search."""
    totals = [[0.0, 0.0, 0.0] for _ in problem.heuristics]

    def take_turns(search: hh.Search) -> None:
        while search.running:
            for index, total in enumerate(totals):
                before = perf_counter(), search.work, search.calls
                search.run(hh.select.Random(), hh.accept.ImprovingOrEqual(), [index], work=5e-4)
                for place, now in enumerate([perf_counter(), search.work, search.calls]):
                    total[place] += now - before[place]

    hh.solve(problem, take_turns, work=work, seed=1, heuristics="full")
    return {
        heuristic.name: f"{seconds / spent:.2f} ({1e6 * seconds / calls:.3g} us)"
        for heuristic, (seconds, spent, calls) in zip(problem.heuristics, totals, strict=True)
        if calls
    }


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--work", type=float, default=1, help="for each run (quick tier: 0.2)")
    parser.add_argument("--heuristics", action="store_true", help="show each heuristic instead")
    options = parser.parse_args()

    for domain in options.domains:
        columns: dict[str, dict[str, str]] = {}
        for name in common.benchmark(domain):
            problem = hh.load(name)
            if options.heuristics:
                columns[name] = by_heuristic(problem, options.work)
            else:
                results = [
                    hh.solve(problem, strategy, work=options.work, seed=1, heuristics=offered)
                    for strategy, offered in STRATEGIES.items()
                ]
                columns[name] = {r.strategy: f"{r.seconds / r.work:.2f}" for r in results}
        labels = dict.fromkeys(label for column in columns.values() for label in column)
        rows = [[label, *(column.get(label) for column in columns.values())] for label in labels]
        print(tabulate(rows, ["seconds a unit", *columns], disable_numparse=True), "\n", flush=True)


if __name__ == "__main__":
    main()
