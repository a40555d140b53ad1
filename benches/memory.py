"""The peak memory of a job, on Linux."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


def peak_megabytes() -> float:
    """Of this whole process. `getrusage` would give its parent's peak, if that was higher."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def apart(job: Callable[..., T], *arguments: object) -> T:
    """In a new process, whose peak owes nothing to earlier jobs."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()
