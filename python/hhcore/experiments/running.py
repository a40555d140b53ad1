"""The coordinator: it finds what the store lacks, hands that out, and writes what comes back."""

import os
import warnings
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, Self

from .._native import VERSION
from .._support import checks
from ..errors import InputError
from . import opened
from .experiment import Experiment
from .plan import Plan, Task, check_budgets
from .store.ledger import Ledger, placed
from .store.rows import InstanceRow, Outcome, RunRow, StrategyRow
from .store.writer import Writer

MAX_JOBS = 4096
#: The store has all warnings; this many different ones are shown.
MAX_SHOWN = 20


class Summary(NamedTuple):
    """The planned runs: those already in the store, those made now, and those that failed."""

    found: int
    finished: int
    failed: int

    def __str__(self) -> str:
        return f"{self.finished:,} runs made, {self.found:,} already there, {self.failed:,} failed"


class Crew(NamedTuple):
    """Where runs are made, and whether a bar shows them."""

    jobs: int | None
    scheduler: str | None
    progress: bool

    @classmethod
    def checked(cls, jobs: int | None, scheduler: str | None, progress: bool) -> Self:
        if jobs is not None:
            jobs = checks.whole("jobs", jobs, 1, MAX_JOBS)
            if scheduler is not None:
                raise InputError("give jobs or a scheduler, not both")
        return cls(jobs, scheduler, progress)


def run(
    experiment: Experiment | str | os.PathLike[str],
    store: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    shard: tuple[int, int] | None = None,
    progress: bool = True,
) -> Summary:
    """Make the runs of `experiment`, or of that TOML file, that `store` does not hold yet.

    They go to `jobs` processes, by default one for each core, or to the Dask scheduler at the
    address `scheduler`. With `shard=(i, n)` only the `i`-th of `n` parts is run, counted from 1.
    `progress` shows a bar if standard error is a terminal.

    Each run is written as it ends. One that fails is recorded with its error, and is tried again
    next time. Raises `InputError`, before anything runs, for a fault in the plan or a plan that
    contradicts the store; and later if the store cannot be written, or if runs see different
    contents of a file.
    """
    crew = Crew.checked(jobs, scheduler, progress)
    part, parts = shard or (1, 1)
    parts = checks.whole("the number of shards", parts, 1, 10**6)
    part = checks.whole("the shard", part, 1, parts)
    plan = Plan(experiment if isinstance(experiment, Experiment) else Experiment.read(experiment))

    with Writer(store) as writer:
        done = writer.finished()
        plan.adopt({instance for instance, _, _ in done})
        tasks = list(plan.tasks(part, parts))
        todo = [t for t in tasks if (t.case.row.name, t.entrant.row.name, t.run) not in done]
        check_budgets(todo)
        instances, strategies = [c.row for c in plan.cases], [e.row for e in plan.entrants]
        pairs = [(i.name, s.name, plan.runs) for i in instances for s in strategies]
        ledger = enter(writer, instances, strategies, pairs, plan.folder)
        failed = make(writer, ledger, plan.folder, todo, len(tasks), crew)
    return Summary(len(tasks) - len(todo), len(todo) - failed, failed)


def enter(
    writer: Writer,
    instances: list[InstanceRow],
    strategies: list[StrategyRow],
    pairs: list[tuple[str, str, int]],
    folder: Path,
) -> Ledger:
    """Add to the store's plan, unless that contradicts its runs or a file of theirs has changed."""
    with writer.transaction():
        writer.register(instances, strategies, pairs)
        ledger = Ledger(writer)
        names = {i.name for i in instances}, {s.name for s in strategies}
        ledger.check(*names, folder, opened.checksum)
    return ledger


def make(
    writer: Writer,
    ledger: Ledger,
    folder: Path,
    todo: list[Task],
    planned: int,
    crew: Crew,
    label: str = "",
) -> int:
    """Make and store `todo`, which is what is left of `planned` runs. Returns how many failed."""
    if not todo:
        return 0
    if others := ", ".join(sorted(writer.versions() - {VERSION})):
        notice = f"{writer.path} has runs of hhcore {others}; this is {VERSION}"
        warnings.warn(notice, stacklevel=3)
    outcomes = _agreeing(_outcomes(todo, crew.jobs, crew.scheduler), ledger, folder)
    return _coordinate(writer, outcomes, planned, len(todo), crew.progress, label)


def _outcomes(todo: list[Task], jobs: int | None, address: str | None) -> Generator[list[Outcome]]:
    if address is not None:
        from . import cluster

        return cluster.outcomes(todo, address)
    from . import local

    return local.outcomes(todo, jobs)


def _agreeing(
    outcomes: Generator[list[Outcome]], ledger: Ledger, folder: Path
) -> Generator[list[Outcome]]:
    """Stop at a run that saw another content of a file, but keep those that ended with it."""
    with closing(outcomes):
        for batch in outcomes:
            kept, refusal = [], None
            for row, record in batch:
                row = placed(row, folder)
                try:
                    ledger.enter(row.instance, row.strategy, row.files)
                    kept.append(Outcome(row, record))
                except InputError as error:
                    refusal = error
            yield kept
            if refusal:
                raise refusal


def _coordinate(
    writer: Writer,
    outcomes: Generator[list[Outcome]],
    planned: int,
    left: int,
    progress: bool,
    label: str,
) -> int:
    from tqdm import tqdm

    failed = 0
    told: set[tuple[str, str]] = set()
    bar = tqdm(
        total=planned,
        initial=planned - left,
        desc=label and f"{label}: ",
        bar_format="{desc}{percentage:3.0f}% |{bar}| {n}/{total} runs, {remaining} left{postfix}",
        # Instances differ in cost, so the mean rate predicts better than the latest.
        smoothing=0,
        leave=False,
        disable=None if progress else True,
    )
    with bar, closing(outcomes):
        for batch in outcomes:
            writer.add(batch)
            for row, _ in batch:
                if row.error is not None:
                    failed += 1
                    bar.set_postfix_str(f"{failed} failed", refresh=False)
                for notice in _news(row, told):
                    bar.clear()
                    warnings.warn(notice, stacklevel=4)
            bar.update(len(batch))
    return failed


def _news(row: RunRow, told: set[tuple[str, str]]) -> Iterator[str]:
    """A strategy's first failure, and each warning the first time that it is raised."""
    place = f"run {row.run} of {row.strategy} on {row.instance}"
    for warning in (row.warnings or "").splitlines():
        if ("warning", warning) not in told and len(told) < MAX_SHOWN:
            told.add(("warning", warning))
            yield f"{place} warned: {warning}"
    if row.error is not None and ("failure", row.strategy) not in told:
        told.add(("failure", row.strategy))
        yield f"{place} failed: {row.error.splitlines()[0]}"
