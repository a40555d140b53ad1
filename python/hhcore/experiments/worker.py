"""One run, in whichever process it is sent to. Nothing here touches a file."""

import math
import pickle
import platform
import struct
import traceback
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from .._native import VERSION
from ..budget import Budget
from ..problems import Instance
from ..problems.plain import any_json
from ..solving import solve
from .plan import Task, seed_of
from .store.rows import Outcome, Record, RunRow


class Order(NamedTuple):
    """All that a worker needs apart from the problem, which is large and travels by itself."""

    instance: str
    strategy: str
    run: int
    seed: int
    budget: Budget
    heuristics: str
    function: bytes


def order_for(task: Task) -> Order:
    instance, strategy = task.case.row, task.entrant.row
    seed = seed_of(instance.experiment_seed, instance.name, task.run)
    key = (instance.name, strategy.name, task.run)
    return Order(*key, seed, instance.budget, strategy.heuristics, task.entrant.strategy)


def perform(problem: bytes, order: Order) -> Outcome:
    try:
        result = solve(
            _problem(problem),
            pickle.loads(order.function),
            **vars(order.budget),
            seed=order.seed,
            heuristics=order.heuristics,
        )
        if math.isnan(result.objective):
            raise ValueError("the objective is not a number")
        measured = (float(result.objective), bool(result.feasible), result.calls, result.work)
        record = Record(
            details=any_json(result.details),
            usage=any_json([row._asdict() for row in result.heuristics]),
            phases=any_json([row._asdict() for row in result.phases]),
            trace=struct.pack(f"<{5 * len(result.trace)}d", *chain(*result.trace)),
            solution=any_json(result.solution),
        )
    # A strategy may call sys.exit, and a panic in native code is no Exception either.
    except BaseException as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        return failure(order, f"{cause}\n{traceback.format_exc()}", platform.node())
    head = _head(order, platform.node())
    return Outcome(RunRow(*head, None, *measured, result.seconds, result.stopped_by), record)


def failure(order: Order, error: str, host: str | None = None) -> Outcome:
    return Outcome(RunRow(*_head(order, host), error.encode(errors="replace").decode()), None)


def _head(order: Order, host: str | None) -> tuple[str, str, int, int, str, str | None, str]:
    ended = datetime.now(UTC).isoformat(timespec="seconds")
    return order.instance, order.strategy, order.run, order.seed, VERSION, host, ended


@lru_cache(maxsize=2)
def _cached(pickled: bytes) -> Instance:
    problem: Instance = pickle.loads(pickled)
    return problem


def _problem(pickled: bytes) -> Instance:
    """A built-in problem never changes. Users' code might, so each run gets its own copy."""
    problem = _cached(pickled)
    return _cached.__wrapped__(pickled) if problem._moves else problem
