"""The training and test instances, loaded and shown to be different."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...errors import InputError
from ...problems import Instance, load
from ..experiment import Experiment
from ..plan import Case, Entrant, Files, Task, as_table, cases_of, check_budgets, distinct
from .request import Tuning


class Arena(NamedTuple):
    """An instance to run on."""

    case: Case
    #: Gives a run's ranked objectives the signs by which less is better.
    minimised: Callable[[Sequence[float]], list[float]]

    @property
    def name(self) -> str:
        return self.case.row.name


def loaded(
    tuning: Tuning, experiment: Experiment, probes: list[Entrant]
) -> tuple[list[Arena], list[Arena]]:
    """The training instances and the test instances, which must all suit the `probes`."""
    files = Files(tuning._folder)

    def arenas(entries: Sequence[object]) -> list[Arena]:
        found = [arena for entry in entries for arena in _arenas(entry, experiment, files, probes)]
        check_budgets([Task(arena.case, probe, 1) for arena in found for probe in probes])
        by_name = {arena.name: arena for arena in found}
        return [by_name[case.row.name] for case in distinct("instances", [a.case for a in found])]

    with tuning._at("training"):
        training = arenas(tuning.training)
    with tuning._at("test"):
        test = arenas(tuning.test)
        seen = {key: own.name for own in training for key in (own.name, own.case.row.checksum)}
        for arena in test:
            if other := seen.get(arena.name) or seen.get(arena.case.row.checksum):
                alias = "" if other == arena.name else f", as {other}"
                raise InputError(
                    f"the test instance {arena.name} is among the training instances{alias};"
                    " a test needs instances that the tuning has not seen"
                )
    return training, test


def _arenas(
    entry: object, experiment: Experiment, files: Files, probes: list[Entrant]
) -> Iterator[Arena]:
    table = as_table(entry, "instance")
    if "target" in table:
        raise InputError("a tuning compares objectives at equal budgets, so it takes no target")
    for case in cases_of(entry, experiment, files, probes):
        if case.row.domain != "model":
            yield Arena(case, _negated if case.row.maximises else list)
        # Each objective of a model has a sense of its own, which only the model knows.
        elif isinstance(given := table["instance"], Instance):
            yield Arena(case, given._minimised)
        else:
            with files.opening(str(given).strip()) as path:
                model = load(path)
            yield Arena(case, model._minimised)


def _negated(objectives: Sequence[float]) -> list[float]:
    return [-value for value in objectives]
