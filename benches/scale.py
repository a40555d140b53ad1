"""Measure loading, memory and the first solution, on files of a usual size and of ten times it."""

import argparse
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from tabulate import tabulate

import hhcore as hh
from memory import apart, peak_megabytes

Lines = Iterator[str]


def data(name: str) -> dict[str, Any]:
    return {key: array.tolist() for key, array in hh.load(name).arrays().items()}


def spaced(numbers: Iterable[object]) -> str:
    return " ".join(map(str, numbers))


def sat(n: int) -> Lines:
    literals = data(f"sat:n={n}")["literals"]
    yield f"p cnf {n} {len(literals) // 4}"
    yield from (spaced(literals[start : start + 4]) for start in range(0, len(literals), 4))


def binpacking(n: int) -> Lines:
    yield from map(str, [n, 150, *data(f"binpacking:n={n}")["sizes"]])


def flowshop(n: int) -> Lines:
    yield f"{n} 20 0 0 0"
    yield from map(spaced, zip(*data(f"flowshop:n={n},m=20")["times"], strict=True))


def personnel(n: int) -> Lines:
    yield "SECTION_HORIZON\n28\nSECTION_SHIFTS\nE,480,\nD,480,E\nL,480,E|D\nSECTION_STAFF"
    yield from (f"P{person},L=7,8640,5760,5,2,2,2" for person in range(n))
    yield "SECTION_SHIFT_ON_REQUESTS"
    yield from (f"P{k // 8},{k * 11 % 28},{'EDL'[k % 3]},2" for k in range(8 * n))
    yield "SECTION_COVER"
    yield from (f"{day},{shift},{n // 6},100,1" for day in range(28) for shift in "EDL")


def tsp(n: int) -> Lines:
    yield f"TYPE: TSP\nDIMENSION: {n}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION"
    cities = enumerate(data(f"tsp:n={n}")["coordinates"], 1)
    yield from (f"{city} {x:.0f} {y:.0f}" for city, (x, y) in cities)


def vrp(n: int) -> Lines:
    given = data(f"vrp:n={n}")
    yield f"VEHICLE\n{n} {given['capacity']}\nCUSTOMER"
    columns = [given[key] for key in ("coordinates", "demands", "time_windows", "service_times")]
    for site, (point, demand, window, service) in enumerate(zip(*columns, strict=True)):
        yield spaced([site, *point, demand, *window, service])


def knapsack(n: int) -> Lines:
    given = data(f"knapsack:n={n}")
    yield f"{n} {given['capacity']:.0f}"
    yield from (f"{p:.0f} {w:.0f}" for p, w in zip(given["profits"], given["weights"], strict=True))


def qap(n: int) -> Lines:
    given = data(f"qap:n={n}")
    yield from map(spaced, [[n], *given["flows"], *given["distances"]])


def maxcut(n: int) -> Lines:
    edges = data(f"maxcut:n={n},m={3 * n}")["edges"]
    yield f"{n} {len(edges)}"
    yield from (f"{u + 1} {v + 1} 1" for u, v in edges)


def unitation(n: int) -> Lines:
    yield f"unitation {n}"
    yield from map(str, data(f"unitation:n={n}")["values"])


class Domain(NamedTuple):
    lines: Callable[[int], Lines]
    #: About the largest of the field's common benchmark sets.
    usual: int
    unit: str


DOMAINS = {
    "sat": Domain(sat, 10_000, "variables"),
    "binpacking": Domain(binpacking, 5_000, "items"),
    "flowshop": Domain(flowshop, 500, "jobs on 20 machines"),
    "personnel": Domain(personnel, 50, "employees for 28 days"),
    "tsp": Domain(tsp, 20_000, "cities"),
    "vrp": Domain(vrp, 1_000, "customers"),
    "knapsack": Domain(knapsack, 10_000, "items"),
    "qap": Domain(qap, 150, "facilities"),
    "maxcut": Domain(maxcut, 10_000, "vertices of mean degree 6"),
    "unitation": Domain(unitation, 10_000, "bits"),
}


def write(path: Path, domain: str, size: int) -> None:
    path.write_text("\n".join(DOMAINS[domain].lines(size)))


def first_solution(path: Path, domain: str) -> tuple[float, float]:
    began = perf_counter()
    problem = hh.load(path, domain=domain)
    loaded = perf_counter() - began
    return loaded, hh.solve(problem, "sr-ie", calls=0, seed=1).seconds


def measure(path: Path, domain: str) -> tuple[float, float, float]:
    """The least seconds of three to load and to construct, and the peak megabytes of one."""
    first = first_solution(path, domain)
    megabytes = peak_megabytes()
    loading, constructing = zip(
        first, *(first_solution(path, domain) for _ in range(2)), strict=True
    )
    return min(loading), min(constructing), megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--domains", nargs="+", choices=DOMAINS, default=DOMAINS, metavar="NAME")
    parser.add_argument(
        "--factors", nargs="+", type=int, default=[1, 10], help="of the usual size (quick tier: 1)"
    )
    options = parser.parse_args()

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "instance")
        for name in options.domains:
            for size in (factor * DOMAINS[name].usual for factor in options.factors):
                apart(write, path, name, size)
                loading, constructing, peak = apart(measure, path, name)
                figures = [path.stat().st_size / 1e3, 1e3 * loading, 1e3 * constructing, peak]
                rows.append([f"`{name}`", f"{size:,} {DOMAINS[name].unit}", *figures])
    header = ["domain", "size", "file, kB", "loading, ms", "first solution, ms", "peak MB"]
    print(tabulate(rows, header, "github", floatfmt=["", "", ",.0f", ".1f", ".1f", ".0f"]))


if __name__ == "__main__":
    main()
