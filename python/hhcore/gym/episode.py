"""A search that goes on by an agent's actions, in training and afterwards alike."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .._search import bound
from .._search.search import Search
from .._search.stage import Stage
from ..accept import AllMoves
from ..stage import Proposal
from .controls import Controls

#: What the default observation has after the last heuristic.
FEATURES = 6


class Step(NamedTuple):
    """The last move, and whether it was kept. That is None while it waits for the agent."""

    proposal: Proposal
    accepted: bool | None


class Episode:
    def __init__(self, search: Search, controls: Controls) -> None:
        self.search, self._controls = search, controls
        accept = controls.accept
        self._judges = [bound.judge(r, search) for r in accept] if isinstance(accept, tuple) else []
        rule = AllMoves() if isinstance(accept, tuple | str) else accept
        self._stage = Stage(search, self._choose, rule, range(len(search.heuristics)))
        self._heuristic = 0
        self._last: Step | None = None
        #: The sum and the number of the changes of value that the agent had to judge.
        self._total_change, self._changes = 0.0, 0
        self.is_over = False

    def _choose(self, _: object) -> int:
        return self._heuristic

    def act(self, given: Any, reward: Callable[[Search, Step], float] | None = None) -> float:
        """Make one move, and return its reward."""
        action, search, stage = self._controls.read(given), self.search, self._stage
        if self._last and self._last.accepted is None:
            stage.settle(self._last.proposal, bool(action.accept))
            # Values can jump only while no move waits, so they get their chance here.
            _ = search.running
        self._heuristic = action.heuristic
        move = stage.propose((action.intensity, action.depth))
        if self._controls.agent_decides:
            self._last = Step(move, None)
            self._note(abs(move.candidate - move.current))
        else:
            verdict = bool(self._judges[action.accept](move)) if self._judges else None
            self._last = Step(move, stage.settle(move, verdict))
        # Asking `running` may put the search's values on another scale than the step's.
        earned = float(reward(search, self._last)) if reward else 0.0
        self.is_over = not search.running
        if self.is_over and self._last.accepted is None:
            self._last = Step(move, stage.settle(move, move.candidate <= move.current))
        return earned

    def _note(self, change: float) -> None:
        if 0 < change < math.inf:
            self._total_change, self._changes = self._total_change + change, self._changes + 1

    def _loss(self, move: Proposal) -> float:
        """From 0 for none to 1, and a half for a loss of the mean change."""
        if not move.candidate > move.current:
            return 0.0
        loss = move.candidate - move.current
        return loss / (loss + self._total_change / self._changes) if loss < math.inf else 1.0

    def observation(self) -> Any:
        search, step = self.search, self._last
        if self._controls.observe:
            return self._controls.observe(search, step)
        seen = np.zeros(len(search.heuristics) + FEATURES, dtype=np.float32)
        if step:
            heuristic, current, candidate, best, *_ = step.proposal
            fate = self._loss(step.proposal) if self._controls.agent_decides else step.accepted
            seen[heuristic] = 1
            seen[-FEATURES:-2] = candidate < current, candidate > current, candidate < best, fate
        seen[-2:] = search.current <= search.best, search.used
        return seen
