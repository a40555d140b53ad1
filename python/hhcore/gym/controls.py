"""What an agent's action sets, and what it is shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from .._search.search import Search
from .._support import checks
from ..errors import InputError
from ..select import Random
from ..stage import AcceptanceRule, check_rules

if TYPE_CHECKING:
    from .episode import Step

Observe = Callable[[Search, "Step | None"], Any]


class Action(NamedTuple):
    heuristic: int
    intensity: float
    depth: float
    #: The place of the rule that is to judge the move, or the verdict on the move before it.
    accept: int


@dataclass(frozen=True)
class Controls:
    """An environment and its trained policy share these, so that they cannot disagree.

    Where a field after `heuristics` is a tuple, the action picks one of its members.
    """

    #: Their names.
    heuristics: tuple[str, ...]
    intensity: float | tuple[float, ...]
    depth: float | tuple[float, ...]
    accept: AcceptanceRule | tuple[AcceptanceRule, ...] | Literal["agent"]
    observe: Observe | None

    @property
    def agent_decides(self) -> bool:
        return isinstance(self.accept, str)

    @property
    def sizes(self) -> dict[str, int]:
        """The parts of an action in their order, each with its number of options."""
        accept = (False, True) if self.agent_decides else self.accept
        parts = {"intensity": self.intensity, "depth": self.depth, "accept": accept}
        listed = {key: len(part) for key, part in parts.items() if isinstance(part, tuple)}
        return {"heuristic": len(self.heuristics), **listed}

    def read(self, action: Any) -> Action:
        # Agents give NumPy's scalars, and arrays or tensors.
        sizes, given = self.sizes, np.asarray(action)
        if given.size != len(sizes):
            parts = ", ".join(sizes)
            raise InputError(f"an action has one number for each of [{parts}], unlike {action!r}")
        places = {
            key: checks.whole(f"an action's {key}", place, 0, size - 1)
            for (key, size), place in zip(sizes.items(), given.ravel().tolist(), strict=True)
        }
        intensity, depth = (
            levels[places[key]] if isinstance(levels, tuple) else levels
            for key, levels in (("intensity", self.intensity), ("depth", self.depth))
        )
        return Action(places["heuristic"], intensity, depth, places.get("accept", 0))


def levels(name: str, given: float | Iterable[float]) -> float | tuple[float, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        return checks.number(name, given, 0, 1)
    if not (listed := tuple(checks.number(name, level, 0, 1) for level in given)):
        raise InputError(f"{name} needs a level, or a list as in {name}=[0.1, 0.5, 1]")
    return listed


def rules(
    given: AcceptanceRule | Sequence[AcceptanceRule] | Literal["agent"],
) -> AcceptanceRule | tuple[AcceptanceRule, ...] | Literal["agent"]:
    """With `"agent"` for a rule, the agent sees each move before it decides whether to keep it."""
    if not isinstance(given, Sequence):
        check_rules(Random(), given)
        return given
    if given == "agent":
        return "agent"
    if isinstance(given, str) or not given:
        raise InputError(f"accept must be a rule, a list of rules or 'agent', not {given!r}")
    for rule in given:
        check_rules(Random(), rule)
    return tuple(given)
