"""Runs on the cores of this computer."""

import os
import signal
import threading
import time
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Any

import loky

from .. import _ctrl_c
from . import worker
from .plan import Task
from .store.rows import Outcome

#: There is a process for each core, so a library's own threads could only get in the way.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

DIED = "the worker process died: it crashed, ran out of memory or was killed"

#: A thread that was sending a large problem to a worker when that was killed may never end.
FEEDER_SECONDS = 1


def outcomes(tasks: list[Task], jobs: int | None) -> Generator[list[Outcome]]:
    """Yield runs as they end.

    Each process is a pool of its own. A pool fails as a whole, and this way a crash costs only the
    run that caused it.
    """
    waiting, foreign = iter(tasks), _feeders()
    pools: list[Any] = []
    busy: dict[Future[Outcome], tuple[int, worker.Order]] = {}

    def start(slot: int, task: Task) -> None:
        order = worker.order_for(task)
        with _ctrl_c.blocked_in_children():
            busy[pools[slot].submit(worker.perform, task.case.problem, order)] = slot, order

    def finish(future: Future[Outcome]) -> Outcome:
        slot, order = busy.pop(future)
        try:
            outcome = future.result()
        except loky.BrokenProcessPool:
            outcome = worker.failure(order, DIED)
            pools[slot].shutdown(kill_workers=True)
            pools[slot] = _pool()
        if following := next(waiting, None):
            start(slot, following)
        return outcome

    try:
        for slot, task in enumerate(islice(waiting, jobs or loky.cpu_count())):
            with _ctrl_c.deferred():
                pools.append(_pool())
                start(slot, task)
        while busy:
            with _ctrl_c.deferred():
                ended = [finish(future) for future in wait(busy, 0.05, FIRST_COMPLETED).done]
            if ended:
                yield ended
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=bool(busy))
        deadline = time.monotonic() + FEEDER_SECONDS
        for feeder in _feeders() - foreign:
            feeder.join(deadline - time.monotonic())


def _feeders() -> set[threading.Thread]:
    """The threads that feed pools, and free their semaphores after them.

    loky does not wait for these, and warns of a leak if Python exits in the middle of one.
    """
    return {thread for thread in threading.enumerate() if thread.name == "QueueFeederThread"}


def _pool() -> Any:
    return loky.ProcessPoolExecutor(1, initializer=_serve, initargs=[os.getpid()], env=ONE_THREAD)


def _serve(coordinator: int) -> None:
    """Leave Ctrl-C to the coordinator, and do not outlive it even if it is killed."""

    def watch() -> None:
        while os.getppid() == coordinator:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
