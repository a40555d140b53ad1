"""The rules that users write for a stage, and what they are shown."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .accept import Acceptance
from .errors import InputError
from .select import Selection

if TYPE_CHECKING:
    from ._search.search import Search


class Proposal(NamedTuple):
    """A move that waits for a decision. Values are minimised."""

    heuristic: int
    current: float
    candidate: float
    #: The best value before this move.
    best: float
    #: What the move cost.
    work: float
    #: How far the stage has got, from 0 to 1.
    progress: float

    @classmethod
    def make(
        cls, search: Search, heuristic: int, *more: int, intensity: float = 0.2, depth: float = 0.2
    ) -> Proposal:
        """Apply a heuristic, or a chain that counts as its first one, and describe the move.

        This is for a strategy that consults rules without a stage. Its `progress` is the search's.
        """
        from ._search.bound import propose

        return propose(search, [heuristic, *more], intensity, depth)


#: A built-in rule, or a function from the stage's heuristics to one of them. If it has a method
#: `learn(proposal, accepted)`, that hears what came of each choice.
SelectionRule = Selection | Callable[[Sequence[int]], int]
#: A built-in rule, or a function that says whether to keep a move. If a rule of either kind has a
#: method `begin_stage(search)`, each stage calls that first.
AcceptanceRule = Acceptance | Callable[[Proposal], bool]


def check_rules(select: object, accept: object) -> None:
    for rule, kind in ((select, Selection), (accept, Acceptance)):
        if isinstance(rule, type):
            raise InputError(f"a rule is an object, not a class: write {rule.__name__}()")
        if not (isinstance(rule, kind) or callable(rule)):
            raise InputError(f"{rule!r} is no {kind.__name__.lower()} rule")
