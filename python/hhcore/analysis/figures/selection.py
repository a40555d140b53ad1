"""The instances and strategies that a figure shows, and what it must say of the rest."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeAlias

from ..._support.paths import Paths
from ...errors import InputError
from ..behaviour import Behaviour
from ..comparison import Comparison
from ..drawing.lettering import short
from ..wording import counted, listed

Runs: TypeAlias = Comparison | Paths
Names: TypeAlias = str | Iterable[str] | Mapping[str, str] | None

#: A note names at most this many instances or strategies.
MOST_NAMED = 3


class Selection:
    def __init__(self, runs: Runs, instances: Names, strategies: Names) -> None:
        self.runs = runs if isinstance(runs, Comparison) else Comparison(runs)
        domains = self.runs._by_domain(self.runs.instances)
        #: Both are by name, with the label.
        self.instances = _labelled("instance", instances, self.runs.instances, domains)
        self.strategies = _labelled("strategy", strategies, self.runs.strategies, {})
        #: A strategy keeps its look in a figure that has to leave others out.
        self.places = {name: place for place, name in enumerate(self.strategies)}
        self._left_out: list[str] = []

    def present(self, instance: str) -> list[str]:
        return [name for name in self.strategies if (instance, name) in self.runs._costs]

    def limit_strategies(self, most: int) -> None:
        if len(self.strategies) > most:
            cause = f"this figure has room for {most} strategies, not {len(self.strategies):,}"
            raise InputError(f"{cause}; choose some with strategies=[...]")
        if max(self.places[name] for name in self.strategies) >= most:
            self.places = {name: place for place, name in enumerate(self.strategies)}

    def keep_strategies(self, names: Collection[str], reason: str | None = None) -> None:
        """With a `reason`, the note names the others."""
        if reason:
            others = [label for name, label in self.strategies.items() if name not in names]
            self._note(others, reason)
        self.strategies = {name: label for name, label in self.strategies.items() if name in names}

    def leave_out(self, instances: Collection[str], reason: str) -> None:
        self._note([self.instances.pop(name) for name in instances], reason)

    def keep_common(self) -> None:
        """An average over instances must be over the same ones for every strategy."""
        partial = [i for i in self.instances if len(self.present(i)) < len(self.strategies)]
        if len(partial) == len(self.instances):
            raise InputError("there is no instance on which each of these strategies has a run")
        self.leave_out(partial, "where a strategy has no run")

    def keep_stored(self) -> Behaviour:
        """For a figure of what went on inside the runs."""
        behaviour = self.runs._behaviour
        stored = [name for name in self.strategies if name in self.runs._strategy_rows]
        empty = [i for i in self.instances if not set(stored) & set(self.present(i))]
        if behaviour is None or len(empty) == len(self.instances):
            raise InputError("this figure needs runs from a store; a CSV file has only results")
        self.keep_strategies(stored, "known only from CSV")
        self.leave_out(empty, "with no stored run")
        return behaviour

    def keep_present(self) -> None:
        """For a figure with a panel for each instance, whose key must name nothing undrawn."""
        present = {name for instance in self.instances for name in self.present(instance)}
        self.keep_strategies(present, "with no run")

    def families(self, behaviour: Behaviour) -> list[tuple[str, list[str]]]:
        """The instances that share heuristics, each group with its title."""
        return [
            (family if names[1:] else self.instances[names[0]], names)
            for family, names in behaviour.families(self.instances).items()
        ]

    def omissions(self) -> list[str]:
        pairs = [(instance, name) for instance in self.instances for name in self.strategies]
        planned = sum(self.runs._planned.get(pair, 0) for pair in pairs)
        missing = planned - sum(len(self.runs._costs.get(pair, ())) for pair in pairs)
        lost = f"Failed or unfinished: {missing:,} of {counted(planned, 'run')}."
        return [*self._left_out, *[lost] * (missing > 0)]

    def _note(self, labels: list[str], reason: str) -> None:
        if labels:
            self._left_out.append(f"Left out, {reason}: {listed(map(short, labels), MOST_NAMED)}.")


def _labelled(
    noun: str, given: Names, known: list[str], groups: Mapping[str, list[str]]
) -> dict[str, str]:
    if given is None:
        given = known
    if not isinstance(given, Iterable):
        raise InputError(f"give each {noun} by its name, not as {given!r}")
    labels, names = {}, set(known)
    for name in [given] if isinstance(given, str) else given:
        if not isinstance(name, str) or not (name in names or name in groups):
            raise InputError(
                f"no {noun} {name!r} has a finished run; there are {listed(known, 12)}"
            )
        if name in names:
            labels[name] = str(given[name]) if isinstance(given, Mapping) else name
        else:
            labels |= {member: member for member in groups[name]}
    if not labels:
        raise InputError(f"choose at least one {noun}")
    return labels
