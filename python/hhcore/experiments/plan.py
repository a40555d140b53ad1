"""An experiment with everything loaded and checked, and the runs that it consists of."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from .. import budget, strategies
from .._search.search import Search
from .._support import checks
from ..errors import InputError, blaming
from ..heuristics import SETS
from ..problems import Instance, identity, load
from ..problems.loading import members
from ..scripts import Apart, Script
from ..strategies import configured, reading
from ..strategies.configured import Configured
from ..strategies.scripted import Scripted
from ..strategies.spelling import Spelling
from ..strategies.subset import Subset
from ..strategies.wrapper import Wrapper
from . import fingerprint, grids, names, parcel
from .experiment import Experiment
from .store.rows import InstanceRow, StrategyRow

LIMITS = ("seconds", "calls", "work")
#: Every other key of a strategy's table is a setting.
STRATEGY_KEYS = ("strategy", "name", "heuristics")
MAX_PLAN = 10**7


@dataclass(frozen=True)
class Case:
    """An instance with its budget. The problem is kept as a worker will get it."""

    row: InstanceRow
    problem: bytes
    #: For the first of a file's several instances, the name of the whole file.
    file: str | None = None


@dataclass(frozen=True)
class Entrant:
    row: StrategyRow
    strategy: bytes
    function: Callable[[Search], object]


class Task(NamedTuple):
    case: Case
    entrant: Entrant
    run: int


def seed_of(experiment_seed: int, instance: str, run: int) -> int:
    """The runs of an instance get consecutive seeds, so no two of them are the same."""
    digest = hashlib.sha256(f"{experiment_seed}:{instance}".encode()).digest()
    return (int.from_bytes(digest[:4], "big") + run) % 2**32


class Files:
    """Finds an experiment's files, and runs each Python file among them once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._modules: dict[Path, Apart] = defaultdict(Apart)

    @contextmanager
    def opening(self, name: str) -> Iterator[str]:
        located = names.located(name, self.folder)
        path = Path(located.rpartition(":")[0])
        with self.running([path] if path.suffix == ".py" else []):
            yield located

    def running(self, scripts: Sequence[Path]) -> AbstractContextManager[None]:
        return self._modules[scripts[0].parent] if scripts else nullcontext()


class Plan:
    def __init__(self, experiment: Experiment) -> None:
        self.runs = experiment.runs
        folder = experiment.source.parent if experiment.source else Path()
        self.folder = folder.resolve()
        files = Files(folder)
        with blaming(experiment.source or "the experiment"):
            self.entrants = distinct(
                "strategies",
                [
                    e
                    for entry in experiment.strategies
                    for e in entrants_of(entry, experiment, files)
                ],
            )
            self.cases = distinct(
                "instances",
                [
                    c
                    for entry in experiment.instances
                    for c in cases_of(entry, experiment, files, self.entrants)
                ],
            )
            if (size := self.runs * len(self.cases) * len(self.entrants)) > MAX_PLAN:
                raise InputError(f"that is {size:,} runs, and the limit is {MAX_PLAN:,}")

    def adopt(self, stored: Collection[str]) -> None:
        """A store of format 1 has the first instance of a file under the file's own name."""
        cases = [
            replace(case, row=case.row._replace(name=case.file))
            if case.file and case.file in stored and case.row.name not in stored
            else case
            for case in self.cases
        ]
        self.cases = distinct("instances", cases)

    def tasks(self, shard: int = 1, shards: int = 1) -> Iterator[Task]:
        """First runs come first, so that an unfinished experiment can already be compared.

        A shard gets all strategies of a run: they then meet on the same machine, and a new strategy
        moves no run to another shard. The rotation gives every shard a turn at every instance.
        """
        count = len(self.cases)
        for run, (place, case) in product(range(self.runs), enumerate(self.cases)):
            if (run * count + (place + run) % count) % shards == shard - 1:
                yield from (Task(case, entrant, run + 1) for entrant in self.entrants)


def check_budgets(tasks: list[Task]) -> None:
    """Refuse settings such as `t_p=30s` under a budget in calls."""
    pairs = {(task.entrant.row.name, task.case.row.budget): task.entrant for task in tasks}
    for (name, limits), entrant in pairs.items():
        if isinstance(entrant.function, strategies.Named):
            with blaming(name):
                entrant.function.prepare(limits)


_Named = TypeVar("_Named", Case, Entrant)


def distinct(what: str, items: list[_Named]) -> list[_Named]:
    by_name: dict[str, _Named] = {}
    for item in items:
        if by_name.setdefault(item.row.name, item).row != item.row:
            raise InputError(f"two different {what} are called {item.row.name!r}; give one a name")
    return list(by_name.values())


def as_table(entry: object, key: str) -> dict[str, Any]:
    table = checks.lowered(entry if isinstance(entry, Mapping) else {key: entry})
    if key not in table:
        raise InputError(f'a table needs the key {key}, as in {{ {key} = "...", ... }}')
    return table


def _limits(table: Mapping[str, Any], experiment: Experiment) -> budget.Budget:
    """An instance that has any limit of its own takes none from the experiment."""
    chosen = table if table.keys() & LIMITS else vars(experiment)
    seconds, calls, work = (chosen.get(key) for key in LIMITS)
    if seconds is None and calls is None and work is None:
        raise InputError("a run needs a budget: set work, seconds or calls")
    if calls is not None:
        checks.whole("calls", calls, 0, 2**63 - 1)
    return budget.checked(seconds, calls, work, table.get("target", experiment.target))


def _check_subsets(problem: Instance, entrants: list[Entrant]) -> None:
    """Refuse a strategy that asks for heuristics which the problem lacks."""
    offered = {name: problem._offered(name) for name in {e.row.heuristics for e in entrants}}
    for entrant in entrants:
        if isinstance(entrant.function, strategies.Named):
            entrant.function.subset(offered[entrant.row.heuristics])


def cases_of(
    entry: object, experiment: Experiment, files: Files, entrants: list[Entrant]
) -> Iterator[Case]:
    table = as_table(entry, "instance")
    known = ["instance", "name", "domain", "objective", "vehicles", *LIMITS, "target"]
    for key in table:
        checks.choice("a key of an instance", key, known)
    limits = _limits(table, experiment)

    def case(problem: Instance, usual: str, member: str = "") -> Case:
        stem = names.checked(table.get("name", usual))
        with blaming(name := stem + member):
            kind = (problem.domain, problem.objective_name, problem.maximises)
            row = InstanceRow(name, problem.checksum, *kind, experiment.seed, **vars(limits))
            code = identity.parts(problem) if identity.has_code(problem) else {}
            packed = parcel.packed(problem, code, [problem._script] if problem._script else [])
            _check_subsets(problem, entrants)
        return Case(row, packed, stem if member == "#1" else None)

    given = table["instance"]
    options = {key: names.checked(table[key]) for key in ("domain", "objective") if key in table}
    fleet = table.get("vehicles")
    if isinstance(given, str | os.PathLike):
        for name in names.expanded(names.checked(os.fspath(given)), files.folder):
            with files.opening(name) as path:
                found = [
                    case(load(path + member, **options, vehicles=fleet), name, member)
                    for member in members(path, **options)
                ]
            yield from found
    elif not isinstance(given, Instance):
        raise InputError(f"an instance is a name, a path or a problem, not {given!r}")
    elif options or fleet is not None:
        raise InputError(
            "domain, objective and vehicles are for an instance that is yet to be loaded"
        )
    else:
        yield case(given, given.name)


def entrants_of(entry: object, experiment: Experiment, files: Files) -> Iterator[Entrant]:
    table, grid = _divided(entry)
    given, label = table["strategy"], table.get("name")
    heuristics = table.get("heuristics", experiment.heuristics)
    checks.choice("heuristics", heuristics, SETS)

    def entrant(function: Callable[[Search], object], text: str) -> Entrant:
        usual = text if heuristics == experiment.heuristics else f"{text} [{heuristics}]"
        with blaming(name := names.checked(usual if label is None else label)):
            row = StrategyRow(name, *fingerprint.definition(function), heuristics)
            packed = parcel.packed(function, fingerprint.code(function), _scripts(function))
        return Entrant(row, packed, _without_files(function))

    if label is not None and (size := grids.size(grid)) > 1:
        raise InputError(f"the name {label!r} cannot stand for a grid of {size} strategies")
    if not isinstance(given, str):
        for function in grids.objects(given, grid):
            yield entrant(function, strategies.name_of(function))
        return
    for text in grids.texts(names.checked(given), grid, files.folder):
        spelling = Spelling.of(text, files.folder)
        with files.running(spelling.scripts):
            found = entrant(reading.strategy(spelling, strategies.STRATEGIES), text)
        yield found


def _divided(entry: object) -> tuple[dict[str, Any], dict[str, Any]]:
    """A table's own keys, and its grid, in which a user's keys keep their letter case."""
    given = entry if isinstance(entry, Mapping) else {"strategy": entry}
    own = {key: value for key, value in given.items() if str(key).lower() in STRATEGY_KEYS}
    return as_table(own, "strategy"), {str(key): given[key] for key in given if key not in own}


def _scripts(function: Callable[[Search], object]) -> list[Script]:
    if isinstance(function, Subset):
        return _scripts(function._inner())
    if isinstance(function, Configured):
        return configured.scripts(function.source)
    return [function.script] if isinstance(function, Scripted) else []


def _without_files(function: Callable[[Search], object]) -> Callable[[Search], object]:
    """The same strategy, which can be asked about a budget without its file being run again."""
    if isinstance(function, Wrapper):
        return function._around(_without_files(function._inner()))
    return function
