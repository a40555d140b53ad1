"""Heuristic selection: which heuristic a stage applies next.

These objects are settings. Each stage begins with nothing learned.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from . import _native
from ._support import checks

if TYPE_CHECKING:
    from ._search.bound import Chooser
    from ._search.search import Search

__all__ = [
    "UCB",
    "ChoiceFunction",
    "GeneralisedRandomGradient",
    "Greedy",
    "Permutation",
    "QLearning",
    "Random",
    "RandomGradient",
    "Reinforcement",
    "Roulette",
    "Selection",
    "Tabu",
    "Thompson",
]


class Selection(ABC):
    """A built-in selection rule."""

    name: ClassVar[str]

    def __post_init__(self) -> None:
        self._recipe()

    @abstractmethod
    def _recipe(self) -> _native.Selection:
        """Check the settings, and give native code what it needs to build the rule."""

    def bind(self, search: Search) -> Chooser:
        """This rule at work on `search`, as a function from heuristics to one of them.

        It must be given the same heuristics each time. Its method `learn(proposal, accepted)` tells
        it what came of a move, whoever chose that.
        """
        from ._search.bound import Chooser

        return Chooser(self, search)


@dataclass(frozen=True)
class Random(Selection):
    """Chooses uniformly: the "simple random" of the literature."""

    name = "random"

    def _recipe(self) -> _native.Selection:
        return _native.Selection.random()


@dataclass(frozen=True)
class Permutation(Selection):
    """Goes round and round one random order."""

    name = "permutation"

    def _recipe(self) -> _native.Selection:
        return _native.Selection.permutation()


@dataclass(frozen=True)
class RandomGradient(Selection):
    """Keeps a random heuristic for as long as it improves."""

    name = "random-gradient"

    def _recipe(self) -> _native.Selection:
        return _native.Selection.random_gradient(1)


@dataclass(frozen=True)
class GeneralisedRandomGradient(Selection):
    """Keeps a random heuristic until `tau` calls in a row fail to improve."""

    name = "generalised-random-gradient"
    tau: int = 100

    def _recipe(self) -> _native.Selection:
        return _native.Selection.random_gradient(checks.whole("tau", self.tau, 1))


@dataclass(frozen=True)
class Greedy(Selection):
    """Tries every heuristic, or `samples` random ones, and proposes the best result."""

    name = "greedy"
    samples: int | None = None

    def _recipe(self) -> _native.Selection:
        samples = None if self.samples is None else checks.whole("samples", self.samples, 1)
        return _native.Selection.greedy(samples)


@dataclass(frozen=True)
class ChoiceFunction(Selection):
    """Weighs recent gains, alone and in pairs, against time unused (Drake et al. 2012)."""

    name = "choice-function"

    def _recipe(self) -> _native.Selection:
        return _native.Selection.choice_function()


@dataclass(frozen=True)
class Reinforcement(Selection):
    """Takes the highest utility: plus 1 on improving, else its square root (Nareyek 2003)."""

    name = "reinforcement"

    def _recipe(self) -> _native.Selection:
        return _native.Selection.reinforcement()


@dataclass(frozen=True)
class Tabu(Selection):
    """Reinforcement with a tabu list of heuristics that failed (Burke et al. 2003)."""

    name = "tabu"

    def _recipe(self) -> _native.Selection:
        return _native.Selection.tabu()


@dataclass(frozen=True)
class Roulette(Selection):
    """The roulette wheel of ALNS: a weight becomes `decay * weight + (1 - decay) * score`.

    The four scores are for a new best, an improvement, another accepted move and a rejected one.
    """

    name = "roulette"
    best: float = 5
    better: float = 2
    accepted: float = 1
    rejected: float = 0.5
    decay: float = 0.8

    def _recipe(self) -> _native.Selection:
        keys = ("best", "better", "accepted", "rejected")
        scores = [checks.number(key, getattr(self, key), 0, 1e100) for key in keys]
        return _native.Selection.roulette(scores, checks.number("decay", self.decay, 0, 1))


@dataclass(frozen=True)
class UCB(Selection):
    """Takes the highest rate of improving plus `exploration * sqrt(ln(all calls) / own calls)`."""

    name = "ucb"
    exploration: float = 2**0.5

    def _recipe(self) -> _native.Selection:
        return _native.Selection.ucb(checks.number("exploration", self.exploration, 0))


@dataclass(frozen=True)
class Thompson(Selection):
    """Samples each heuristic's rate of improving from its Beta posterior, and takes the highest."""

    name = "thompson"

    def _recipe(self) -> _native.Selection:
        return _native.Selection.thompson()


@dataclass(frozen=True)
class QLearning(Selection):
    """Learns which heuristic should follow which; explores with probability `epsilon`."""

    name = "q-learning"
    rate: float = 0.1
    discount: float = 0.5
    epsilon: float = 0.1

    def _recipe(self) -> _native.Selection:
        keys = ("rate", "discount", "epsilon")
        return _native.Selection.q_learning(
            *(checks.number(k, getattr(self, k), 0, 1) for k in keys)
        )
