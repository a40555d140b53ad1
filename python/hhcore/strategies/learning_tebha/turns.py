"""Playing the turns of a search, and logging the first ones of each round for its memory."""

import math
from collections.abc import Sequence
from contextlib import ExitStack

from ... import select
from ..._log import MoveLog
from ..._search.search import Search
from ...accept import Acceptance
from .memory import Memory

#: A turn of length 1 lasts for this share of the budget, or for this much work if that is less.
SHARE, WORK = 1e-3, 5e-4
#: A round's log ends after about this many moves, since Python must count them.
LOGGED_MOVES = 2000
#: A logged turn ends after this many, so that a log has turns of both kinds.
LOGGED_MOVES_OF_A_TURN = 400


class Turns:
    def __init__(self, search: Search, memory: Memory, intensity: float, depth: float) -> None:
        self.played = 0
        self._search, self._memory = search, memory
        self._intensity, self._depth = intensity, depth
        self._selection = select.Random()
        self._logging = ExitStack()
        self._log: MoveLog | None = None
        self._log_ends_at = 0
        self._logged: list[tuple[float, int]] = []

    @property
    def is_logging(self) -> bool:
        return self._log is not None

    @property
    def is_log_full(self) -> bool:
        return self._search.calls >= self._log_ends_at

    def begin_log(self) -> None:
        self._log = self._logging.enter_context(self._search.logged(MoveLog(limit=None)))
        self._log_ends_at, self._logged = self._search.calls + LOGGED_MOVES, []

    def end_log(self) -> None:
        """Hand the log to the memory, if it has any turn."""
        log = self._log
        self.close()
        if log is not None and self._logged:
            self._memory.add(log, self._logged)

    def close(self) -> None:
        self._log = None
        self._logging.close()

    def play(
        self,
        period: int,
        rule: Acceptance,
        entries: Sequence[int],
        *,
        length: int = 0,
        moves: int = 0,
    ) -> None:
        """Play a turn of `length`, or else of `moves` moves, which counts towards that period."""
        search = self._search
        seconds, calls, work = self._amounts(length) if length else (None, moves, None)
        if self._log is not None:
            self._logged.append((search.work, period))
            calls = min(calls or LOGGED_MOVES_OF_A_TURN, LOGGED_MOVES_OF_A_TURN)
        search.run(
            self._selection,
            rule,
            entries,
            seconds=seconds,
            calls=calls,
            work=work,
            intensity=self._intensity,
            depth=self._depth,
        )
        self.played += 1

    def _amounts(self, length: int) -> tuple[float | None, int | None, float]:
        seconds, calls, work = self._search.budget.amounts
        return (
            None if seconds is None else length * SHARE * seconds,
            None if calls is None else math.ceil(length * SHARE * calls),
            length * (WORK if work is None else min(WORK, SHARE * work)),
        )
