"""Routing problems written as models, beside the native domain and PyVRP. One core, and medians.

python benches/model_routes.py quality --data ../shared/data/formats/vrp
python benches/model_routes.py scan large
"""

import argparse
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

import hhcore as hh
from common import pin_to_one_core
from memory import peak_megabytes

BEST_KNOWN = {
    "X-n101-k25.vrp": 27591,
    "X-n303-k21.vrp": 21736,
    "R102.txt": 1466.6,
    "RC105.txt": 1513.7,
}
Arrays = dict[str, NDArray[Any]]


def distances(points: NDArray[Any]) -> NDArray[Any]:
    """A row at a time, so that a large matrix is the only large array."""
    matrix = np.empty((len(points), len(points)))
    for row, point in zip(matrix, points, strict=True):
        row[:] = np.linalg.norm(points - point, axis=1)
    return matrix


def in_units(problem: hh.problems.Instance) -> tuple[Arrays, int]:
    """Its arrays in whole numbers with the depot last, and how many make a unit of length."""
    arrays = {key: np.roll(a, -1, 0) if a.ndim else a for key, a in problem.arrays().items()}
    lengths, scale = distances(arrays["coordinates"]), 10 if "time_windows" in arrays else 1
    arrays["matrix"] = np.floor(10 * lengths) if scale == 10 else np.rint(lengths)
    for key in arrays.keys() & {"time_windows", "service_times"}:
        arrays[key] = scale * arrays[key]
    arrays.setdefault("vehicles", np.array(len(lengths) // 2))
    return {key: np.rint(a).astype(int) for key, a in arrays.items()}, scale


def model_of(a: Arrays) -> hh.Model:
    m, depot = hh.Model(), len(a["matrix"]) - 1
    routes = m.sequences("routes", depot, a["vehicles"])
    m.require(routes.total(a["demands"][:-1]) <= a["capacity"], "load")
    if "time_windows" in a:
        opens, closes = a["time_windows"].T
        times = routes.times(a["matrix"], a["service_times"][:-1], opens[:-1], depot, depot)
        m.require([times.start <= closes[:-1], times.finish <= closes[-1]], "window")
    m.minimise(routes.travel(a["matrix"], depot, depot).sum())
    return m


def with_pyvrp(a: Arrays, seconds: float, seed: int) -> dict[str, list[list[int]]]:
    """Its best routes, as a solution of the model."""
    import pyvrp
    from pyvrp.stop import MaxRuntime

    matrix: Any = a["matrix"]
    depot = len(matrix) - 1
    windows = [
        {"tw_early": x, "tw_late": y} for x, y in a.get("time_windows", np.zeros((0, 2))).tolist()
    ]
    windows = windows or [{}] * (depot + 1)
    stops = zip(a["demands"].tolist(), a["service_times"].tolist(), windows[:-1], strict=False)
    data = pyvrp.ProblemData(
        locations=[pyvrp.Location(x, y) for x, y in a["coordinates"].tolist()],
        clients=[
            pyvrp.Client(site, delivery=[demand], service_duration=service, **window)
            for site, (demand, service, window) in enumerate(stops)
        ],
        depots=[pyvrp.Depot(depot, **windows[-1])],
        vehicle_types=[pyvrp.VehicleType(int(a["vehicles"]), [int(a["capacity"])], **windows[-1])],
        distance_matrices=[matrix],
        duration_matrices=[matrix],
    )
    best = pyvrp.solve(data, MaxRuntime(seconds), seed, collect_stats=False).best
    routes = [[stop.idx for stop in route if stop.is_client()] for route in best.routes()]
    return {"routes": routes + [[]] * (int(a["vehicles"]) - len(routes))}


def quality(run: argparse.Namespace) -> None:
    print("| instance | best known | model | native domain | PyVRP |\n|---|---|---|---|---|")
    for name, best in BEST_KNOWN.items():
        problem = hh.load(run.data / name)
        arrays, scale = in_units(problem)
        model, seeds = model_of(arrays), range(run.first_seed, run.first_seed + run.seeds)
        found = [
            [hh.solve(model, seconds=run.seconds, seed=seed).solution for seed in seeds],
            [with_pyvrp(arrays, run.seconds, seed) for seed in seeds if find_spec("pyvrp")],
        ]
        ours, theirs = (
            [(c.objective or 0) / scale if c.feasible else np.inf for c in map(model.check, own)]
            for own in found
        )
        native = [hh.solve(problem, seconds=run.seconds, seed=seed).objective for seed in seeds]
        cells = [
            f"{median(own):g} ({median(own) / best - 1:.2%})" if own else "not installed"
            for own in (ours, native, theirs)
        ]
        print(f"| {Path(name).stem} | {best} | {' | '.join(cells)} |", flush=True)


def scan(_: argparse.Namespace) -> None:
    """Random moves of 200 stops, with a battery and a clock whose speed depends on the hour."""
    rng = np.random.default_rng(1)
    km = distances(rng.uniform(0, 100, (201, 2)))
    for count in (10, 1):
        m = hh.Model()
        routes, charges = m.sequences("routes", 200, count), m.constant(rng.random(201) < 0.2)

        def step(state: Any, here: Any, there: Any, m: Any = m, charges: Any = charges) -> Any:
            (left, clock), leg = state, m.constant(km)[here, there]
            left = np.where(charges[here], 150, left) - leg
            return left, clock + leg * np.where(clock < 120, 1.5, 1) + 5

        states = routes.scan(step, (150, 0), start=200, end=200)
        m.require([states.after[0] >= 0, states.final[0] >= 0, routes.sizes <= 240 // count])
        m.minimise(routes.travel(km, 200, 200).sum() + 0.1 * states.final[1].sum())
        speed = m.facts()["moves_per_second"]
        print(f"a scan over 200 stops in {count} lists: {speed:,} moves a second")


def large(run: argparse.Namespace) -> None:
    """5,000 stops with loads and windows. The peak of memory includes the caller's own matrix."""
    rng, stops = np.random.default_rng(1), 5000
    km = distances(np.vstack([rng.uniform(0, 100, (stops, 2)), [50, 50]]))
    opens, began = rng.uniform(80, 800, stops), time.perf_counter()
    m = hh.Model()
    routes = m.sequences("routes", stops, 400)
    m.require(routes.total(rng.integers(1, 20, stops)) <= 200, "load")
    m.require(routes.times(km, 10, opens, stops, stops).start <= opens + 120, "window")
    m.minimise(routes.travel(km, stops, stops).sum())
    assert m.size > stops
    built = time.perf_counter() - began
    result = hh.solve(m, seconds=max(run.seconds - built, 1), seed=run.first_seed)
    first = next((own.seconds for own in result.trace if own.feasible), np.inf)
    print(
        f"{stops:,} stops: built in {built:.1f} s, feasible after a further {first:.1f} s,"
        f" {result.objective:.0f} km after {time.perf_counter() - began:.1f} s,"
        f" in {peak_megabytes():.0f} MB"
    )


def main() -> None:
    parts = {part.__name__: part for part in (quality, scan, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--data", type=Path, default=Path("../shared/data/formats/vrp"))
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=1)
    run = parser.parse_args()
    pin_to_one_core()
    for name in run.parts:
        parts[name](run)


if __name__ == "__main__":
    main()
